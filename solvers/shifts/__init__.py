"""Short plans for shift puzzles: a beam search, weaving for large boards, and the anytime loop over them."""
