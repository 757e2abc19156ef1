"""Searches that choose a set of values for each line, and put them in order last."""
