"""Script revisions: from one draft to the next, keeping the plan and people's work on it."""
