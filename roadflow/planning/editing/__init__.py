"""People's edits: pure operations on the project's plans, and the one path that stores them."""
