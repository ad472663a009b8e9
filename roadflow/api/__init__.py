"""The use cases, and the public Python API. The command line only calls these."""
