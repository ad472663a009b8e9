"""All that knows of Dagster or of processes."""
