"""Puzzles whose moves are swaps: a construction, a beam search, and IDA* under the bound of the cuts."""
