"""Named, argued shortcuts that keep the optimum. Each reads its side condition off the problem itself.

Reductions of a move puzzle combine because all of them hold for one plan: the shortest plan over tile
classes that comes first in the order of `problem.moves`, padded at its end with idle steps.

Certificates name these with a version. What a released version derives never changes.
"""

DROPPING_ANSWERS = frozenset({"classes@1", "order@1", "waves@1", "histories@1", "seams@1", "detours@1"})
"""These keep some best answer and not all, so a further constraint can make them false."""

EVERY = DROPPING_ANSWERS | {
    *("cuts@1", "distance@1", "arcs@1", "parity@1", "tracks@1"),
    *("totals@1", "counting@1", "group@1", "arrangement@1", "ends@1", "cycles@1"),
}
"""All that a user can leave out. That includes tracks@1, which is only a smaller encoding."""
