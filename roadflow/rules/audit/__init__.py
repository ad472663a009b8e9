"""The residue audit: finds code and prompts that take meaning from prose instead of from fields."""
