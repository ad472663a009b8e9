"""Measures the review on sketches with planted faults, through a vision model that is reached by files."""
