"""Short plans for any moves, by beam search to a target."""
