"""The Python API: the commands as functions. Each takes a puzzle, a board, and the options as keywords."""
