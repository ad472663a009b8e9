"""The only code that uses Dagster's private modules. Read all of it when the pin on Dagster moves."""
