"""Fill a pattern's table by searching backwards from the goal, a level at a time.

An index has a digit for each piece of the pattern: the rank of its cell within its orbit.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints, lowest_bit

FAR = 255  # an entry that is this far from the goal or farther, or that cannot reach it


class Pattern(NamedTuple):
    """Tables by piece and rank are `cells` wide."""

    cells: int
    radices: Ints  # by piece
    strides: Ints  # by piece
    cell_at: Ints  # by piece and rank
    is_end: Ints  # by piece and rank
    moves: int
    steps_back: Ints  # by piece, rank and move: what taking the move back adds to the index
    charges: Ints  # by piece and move; each is at least 1
    reach: int  # no move may carry more pieces
    adds: int  # a move pays the charges of all the pieces that it carries, and not only the greatest
    ranks: Ints  # room for the digits of an index


class Gap(NamedTuple):
    """Sets of cells, as masks, for a search that knows where the gap is."""

    ends: int
    neighbours: Ints  # by cell
    rank_of: Ints  # by cell
    seen: Ints  # by index: where the gap has been
    layer: Ints  # by index: where it arrives at this level
    next_layer: Ints


def _read_ranks(pattern: Pattern, index: int) -> None:
    for piece in range(len(pattern.radices)):
        rest = index // pattern.radices[piece]
        pattern.ranks[piece] = index - rest * pattern.radices[piece]
        index = rest


def _cell_of(pattern: Pattern, piece: int) -> int:
    return pattern.cell_at[piece * pattern.cells + pattern.ranks[piece]]


def _is_goal(pattern: Pattern, index: int) -> bool:
    if not pattern.is_end[index % pattern.radices[0]]:
        return False
    _read_ranks(pattern, index)
    for piece in range(len(pattern.radices)):
        if not pattern.is_end[piece * pattern.cells + pattern.ranks[piece]]:
            return False
        for earlier in range(piece):
            if _cell_of(pattern, earlier) == _cell_of(pattern, piece):
                return False
    return True


def _mark_goals(pattern: Pattern, entries: Ints) -> None:
    for index in range(len(entries)):
        entries[index] = 0 if _is_goal(pattern, index) else FAR


def _take_moves_back(pattern: Pattern, entries: Ints, index: int, level: int) -> int:
    """Lower the entries from which one move leads here. Gives the greatest level that it wrote."""
    _read_ranks(pattern, index)
    deepest = 0
    for move in range(pattern.moves):
        before = index
        carried = total = greatest = 0
        for piece in range(len(pattern.radices)):
            step = pattern.steps_back[(piece * pattern.cells + pattern.ranks[piece]) * pattern.moves + move]
            is_carried = step != 0
            charge = pattern.charges[piece * pattern.moves + move] * is_carried  # a branch would be a guess
            before += step
            carried += is_carried
            total += charge
            greatest = max(greatest, charge)
        farther = level + (total if pattern.adds else greatest)
        if carried <= pattern.reach and farther < entries[before]:
            entries[before] = farther
            deepest = max(deepest, farther)
    return deepest


def _region(gap: Gap, cells: int, free: int) -> int:
    """The free cells that the gap can reach from these, moving no piece of the pattern."""
    region = unvisited = cells & free
    while unvisited:
        added = gap.neighbours[lowest_bit(unvisited)] & free & ~region
        unvisited = unvisited & (unvisited - 1) | added
        region |= added
    return region


def _slide_into_gap(pattern: Pattern, gap: Gap, index: int, arrivals: int) -> None:
    _read_ranks(pattern, index)
    free = -1
    for piece in range(len(pattern.radices)):
        free &= ~(1 << _cell_of(pattern, piece))
    region = _region(gap, arrivals, free)
    gap.seen[index] |= region
    for piece in range(len(pattern.radices)):
        cell = _cell_of(pattern, piece)
        exits = gap.neighbours[cell] & region
        while exits:
            step = gap.rank_of[lowest_bit(exits)] - pattern.ranks[piece]
            gap.next_layer[index + step * pattern.strides[piece]] |= 1 << cell
            exits &= exits - 1


def _spread_with_gap(pattern: Pattern, gap: Gap, entries: Ints, level: int) -> int:
    """Each slide of a piece costs 1, and an entry is the least over the places of the gap."""
    deepest = 0
    for index in range(len(entries)):
        if level == 0 and entries[index] == 0:
            gap.layer[index] = gap.ends
        if gap.layer[index]:
            arrivals = gap.layer[index] & ~gap.seen[index]
            gap.layer[index] = 0
            if arrivals:
                entries[index] = min(entries[index], level)
                _slide_into_gap(pattern, gap, index, arrivals)
                deepest = level + 1
    return deepest


def spread(pattern: Pattern, gap: Gap, entries: Ints, level: int) -> int:
    """Go one move back from every entry of this level, and give the deepest level that was reached.

    Levels are taken in turn from 0. The gap is followed if it has room for that.
    """
    if level == 0:
        _mark_goals(pattern, entries)
    if len(gap.seen):
        return _spread_with_gap(pattern, gap, entries, level)
    deepest = 0
    for index in range(len(entries)):
        if entries[index] == level:
            deepest = max(deepest, _take_moves_back(pattern, entries, index, level))
    return deepest
