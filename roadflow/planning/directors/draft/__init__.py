"""The draft director: ordinary coverage from a screenplay's structure alone, with no model."""
