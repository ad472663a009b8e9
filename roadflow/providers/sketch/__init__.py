"""The keyless renderer. Only `model` is imported from outside, and it loads Pillow on first use."""
