"""What a vision model is asked about a picture, and how its answers are set against the plan."""
