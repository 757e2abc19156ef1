"""The verbs. Each hands the findings of `gridproof.solvers` to the checks of `gridproof.verify`."""
