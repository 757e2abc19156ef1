"""Fills whose rules are sums: the classical magic squares, a local search, and a compiled count."""
