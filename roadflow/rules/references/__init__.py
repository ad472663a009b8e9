"""Which pictures a still is sent, and in what role. Pure rules over the plan's fields."""
