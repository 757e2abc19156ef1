"""One checker for each kind of evidence. Each confirms that the answer to a `Question` is no.

A checker returns the facts that it has found, from which the argument can be told, or raises Rejected.
"""
