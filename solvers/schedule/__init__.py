"""Which engines run, where, and for how long."""
