"""Versioned packs of fixed wording, and the prompts composed from them."""
