"""The board: static pages of an episode's stills, sheets and plates."""
