"""Puzzles whose moves shift whole lines: a construction, ever shorter plans, and IDA* under the arcs."""
