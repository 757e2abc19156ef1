"""Short plans for any moves, from a score that is fitted to the puzzle at hand."""
