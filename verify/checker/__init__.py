"""The checker of gridproof's certificates. It needs only Python 3.10, and shares no code with the solvers.

Start near the end, at `establish`, which says what a certificate has to show. Each kind of evidence has a
part of its own, which opens with its argument. The parts up to `Question` say what a puzzle means.
"""
