"""Seeded puzzles, put to every method and every recogniser, and held against the brute force.

The tests here run a quick slice. `python -m tests.trials` goes on for as long as it is asked to.
"""
