"""Permutations of a fill's blanks that are shown to keep its rules, and so map fills to fills.

Where all blanks differ, no such permutation but the identity leaves a fill as it was. So the fills fall into
classes as large as the group, and it is enough to count one of each.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from gridproof.models import regions
from gridproof.models.frontier import Frontier
from gridproof.models.shape import Shape
from gridproof.models.structure.linear import CONSTANT, Row
from gridproof.solvers.special.sums.linear_fill import LinearFill

Permutation = tuple[int, ...]  # of all cells; those that are given stay put

_MOST_MEMBERS = 1200
_MOST_SIDE = 5  # for trying every order of the lines


def _candidates(shape: Shape) -> Iterator[Sequence[int]]:
    """Turns and mirrors, rolls, trades of two lines, and one order given to both rows and columns."""
    yield from regions.symmetries(shape)
    rows, columns = list(range(shape.height)), list(range(shape.width))
    orders = [(rows[1:] + rows[:1], columns), (rows, columns[1:] + columns[:1])]
    orders += [(rows[1::-1] + rows[2:], columns), (rows, columns[1::-1] + columns[2:])]
    if shape.is_square and shape.width <= _MOST_SIDE:
        orders += [(list(order), list(order)) for order in permutations(rows)]
    for down, across in orders:
        yield [row * shape.width + column for row in down for column in across]


def _keeps(fill: LinearFill, image: Sequence[int]) -> bool:
    def is_closed(rows: list[Row]) -> bool:
        known = {frozenset(row.items()) for row in rows}
        moved = (((c if c == CONSTANT else image[c], weight) for c, weight in row.items()) for row in rows)
        return all(frozenset(row) in known for row in moved)

    return (
        all(fill.domains.get(image[cell]) == domain for cell, domain in fill.domains.items())
        and is_closed(fill.equations)
        and is_closed(fill.limits)
        and is_closed([dict.fromkeys(group, 1) for group in fill.groups])
    )


def _generated(generators: list[Permutation]) -> set[Permutation] | None:
    """The group that they generate, unless it is too large."""

    def products(member: Permutation) -> list[Permutation]:
        return [tuple(generator[cell] for cell in member) for generator in generators]

    identity = tuple(range(len(generators[0])))
    members = set(islice(Frontier([identity], products), _MOST_MEMBERS + 1))
    return members if len(members) <= _MOST_MEMBERS else None


def symmetry_group(fill: LinearFill) -> set[Permutation]:
    """Perhaps not the whole group, which loses only speed."""
    group, generators = {tuple(range(fill.shape.size))}, list[Permutation]()
    for order in _candidates(fill.shape) if fill.all_differ else ():
        image = tuple(end if cell in fill.domains else cell for cell, end in enumerate(order))
        if image not in group and _keeps(fill, image) and (larger := _generated([*generators, image])):
            group = larger
            generators.append(image)
    return group


def tie_breaks(group: set[Permutation], order: Sequence[int]) -> Iterator[Row]:
    """Limits that just one fill of each class meets: each blank is the least of those it could trade with."""
    for cell in order:
        yield from ({cell: 1, other: -1, CONSTANT: 1} for other in sorted({g[cell] for g in group} - {cell}))
        group = {member for member in group if member[cell] == cell}
