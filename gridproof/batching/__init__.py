"""Solving many boards in one run, which can be resumed."""
