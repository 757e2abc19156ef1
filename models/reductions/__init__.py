"""Named, argued shortcuts that keep the optimum. Each reads its side condition off the problem itself.

Reductions of a move puzzle combine because all of them hold for one plan: the shortest plan over tile
classes that comes first in the order of `problem.moves`, padded at its end with idle steps.

Certificates name these with a version. What a released version derives never changes.
"""
