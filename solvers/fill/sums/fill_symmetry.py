"""Permutations of a fill's blanks that are shown to keep its rules, and so map fills to fills.

Where all blanks differ, no such permutation but the identity leaves a fill as it was. So the fills fall into
classes as large as the group, and it is enough to count one of each.

The permutations are guessed from the shape of the board, and each is tested against the rules. To pick one
fill of each class, take the first blank, and ask that it hold less than every blank that the group can send
it to. That leaves only the members that fix this blank. Do the same with those and the next blank, and so on.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from gridproof.models import regions
from gridproof.models.frontier import Frontier
from gridproof.models.shape import Shape
from gridproof.models.structure.linear import CONSTANT, Row
from gridproof.solvers.fill.sums.linear_fill import LinearFill

Permutation = tuple[int, ...]  # of all cells; those that are given stay put

_MOST_MEMBERS = 1200
_MOST_SIDE = 5  # for trying every order of the lines


def _rolled(lines: list[int]) -> list[int]:
    return lines[1:] + lines[:1]


def _first_two_traded(lines: list[int]) -> list[int]:
    return [*reversed(lines[:2]), *lines[2:]]


def _candidates(shape: Shape) -> Iterator[Sequence[int]]:
    """Turns and mirrors, rolls, trades of two lines, and one order given to both rows and columns."""

    def cells(row_order: Sequence[int], column_order: Sequence[int]) -> list[int]:
        return [row * shape.width + column for row in row_order for column in column_order]

    rows = list(range(shape.height))
    columns = list(range(shape.width))
    yield from regions.symmetries(shape)
    if shape.holes:
        return
    yield cells(_rolled(rows), columns)
    yield cells(rows, _rolled(columns))
    yield cells(_first_two_traded(rows), columns)
    yield cells(rows, _first_two_traded(columns))
    if shape.is_square and shape.width <= _MOST_SIDE:
        for order in permutations(rows):
            yield cells(order, order)


def _keeps_rows(image: Permutation, rows: list[Row]) -> bool:
    """Whether each row, with its cells moved, is again one of the rows."""
    known = {frozenset(row.items()) for row in rows}
    for row in rows:
        moved = {CONSTANT if cell == CONSTANT else image[cell]: weight for cell, weight in row.items()}
        if frozenset(moved.items()) not in known:
            return False
    return True


def _keeps_rules(image: Permutation, fill: LinearFill) -> bool:
    """Whether it sends each blank to a blank with the same domain, and each rule to a rule."""
    return (
        all(fill.domains.get(image[cell]) == domain for cell, domain in fill.domains.items())
        and _keeps_rows(image, fill.equations)
        and _keeps_rows(image, fill.limits)
        and all(frozenset(image[cell] for cell in group) in fill.groups for group in fill.groups)
    )


def _generated(generators: list[Permutation]) -> set[Permutation] | None:
    """The group that they generate, unless it is too large."""

    def products(member: Permutation) -> list[Permutation]:
        return [tuple(generator[cell] for cell in member) for generator in generators]

    identity = tuple(range(len(generators[0])))
    members = set(islice(Frontier([identity], products), _MOST_MEMBERS + 1))
    return members if len(members) <= _MOST_MEMBERS else None


def symmetry_group(fill: LinearFill) -> set[Permutation]:
    """Perhaps not the whole group, which loses only speed. Just the identity, unless all blanks differ."""
    identity = tuple(range(fill.shape.size))
    group = {identity}
    if not fill.all_differ:
        return group
    generators: list[Permutation] = []
    for candidate in _candidates(fill.shape):
        image = tuple(end if cell in fill.domains else cell for cell, end in enumerate(candidate))
        if image in group or not _keeps_rules(image, fill):
            continue
        larger = _generated([*generators, image])
        if larger is not None:
            group = larger
            generators.append(image)
    return group


def tie_breaks(group: set[Permutation], order: Sequence[int]) -> Iterator[Row]:
    """Limits that just one fill of each class meets: each blank is the least of those it could trade with."""
    for cell in order:
        orbit = {member[cell] for member in group}
        for other in sorted(orbit - {cell}):
            yield {cell: 1, other: -1, CONSTANT: 1}  # cell - other + 1 <= 0
        group = {member for member in group if member[cell] == cell}
