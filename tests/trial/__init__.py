"""A trial of the newest pack on a language model that is reached through files. See `python -m tests.trial -h`."""
