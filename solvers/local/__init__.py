"""Local search: quick answers to large puzzles. It never claims that there is none, or none better."""
