"""How many boards lie at each distance from a goal."""
