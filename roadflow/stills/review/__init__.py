"""Reviews of takes: what is asked about each, buying the answers, and the findings that views show."""
