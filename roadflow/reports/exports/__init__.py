"""An episode's stills in the forms that a crew takes away: PDF, workbook, timeline and archive."""
