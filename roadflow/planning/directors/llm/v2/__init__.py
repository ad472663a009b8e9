"""Pack v2's director. It extends v1's, and writes the bible in parts."""
