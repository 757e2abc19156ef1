"""One checker for each kind of evidence; `gridproof.verify.checker` has the table of them.

A checker confirms that the problem has no answer of cost at most `limit`, or with None no answer at all.
It returns the reason in words, or raises Rejected.
"""
