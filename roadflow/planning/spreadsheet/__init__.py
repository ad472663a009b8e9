"""A plan as rows and columns, and the way back."""
