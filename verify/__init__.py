"""Why answers are believed. Nothing here imports a solver library, or anything from `gridproof.solvers`."""
