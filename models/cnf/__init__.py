"""Problems as CNF, built from named steps so that a checker can build the same clauses again.

A released step never loses a clause and never changes what a variable means, and that holds for the gates
and the arithmetic beneath it. Tuning adds a step or a version, or changes which steps a solver chooses.
"""
