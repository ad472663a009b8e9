"""Several machines: what a worker is told and must have, its launcher, and the move to shared servers."""
