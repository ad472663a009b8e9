"""Checks a location's plates against what its sources say. It informs people, and never feeds a gate."""
