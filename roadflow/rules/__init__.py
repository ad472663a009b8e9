"""From a plan to references, prompts and verdicts. Pure functions, with no store, clock or model."""
