"""What a puzzle is. Nothing here imports a solver library."""
