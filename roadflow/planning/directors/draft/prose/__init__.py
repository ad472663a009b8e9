"""All the reading of words that the draft director does. It writes what it finds into fields, and feeds no gate."""
