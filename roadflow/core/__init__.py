"""Plumbing that knows nothing about films."""
