"""The CP-SAT models. They are the one part of `models` that imports a solver library."""
