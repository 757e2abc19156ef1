"""Counting and listing answers, and the census of a move puzzle."""
