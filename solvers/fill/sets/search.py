"""Find fills by choosing a set of values for each line, each time for the line that has the fewest left.

Two lines share just as many values as cells. The value of a cell is in the sets of its own lines and in no
other, so once all are chosen, nothing is left to put in order.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

import numpy as np

from gridproof.models.problem import FillProblem
from gridproof.models.structure.tiles import givens_clash
from gridproof.solvers.fill.sets.lines import find_lines
from gridproof.solvers.fill.sets.listing import Masks, sets_meeting
from gridproof.solvers.schedule.meter import Meter

Line = frozenset[int]

_SETS_A_STEP = 5000


def _first_choices(problem: FillProblem) -> dict[Line, Masks]:
    """Each has its line's givens, and no other."""
    rank_of = {value: rank for rank, value in enumerate(problem.values)}
    free = [rank for value, rank in rank_of.items() if value not in problem.givens]
    listed: dict[object, Masks] = {}
    choices = {}
    for line, totals in find_lines(problem).totals.items():
        given = tuple(rank_of[tile] for cell in sorted(line) if (tile := problem.givens[cell]) is not None)
        key = totals, len(line), given
        if key not in listed:
            listed[key] = sets_meeting(totals, len(line) - len(given), free, given)
        choices[line] = listed[key]
    return choices


def _fitting(masks: Masks, line: Line, domains: Sequence[int]) -> Masks:
    """The sets that have each value which a cell of the line is left with, and none that no cell may take."""
    required = reduce(or_, (domains[cell] for cell in line if domains[cell].bit_count() == 1), 0)
    barred = ~reduce(or_, (domains[cell] for cell in line)) % 2**64
    fitting: Masks = masks[masks & np.uint64(required | barred) == np.uint64(required)]
    return fitting


def _narrowed(
    choices: Mapping[Line, Masks], chosen: Line, mask: int, domains: Sequence[int]
) -> dict[Line, Masks] | None:
    """The choices of the other lines. None if one has none left."""
    narrowed = {}
    for line, masks in choices.items():
        if line != chosen:
            shared = np.bitwise_count(masks & np.uint64(mask))
            narrowed[line] = _fitting(masks[shared == len(line & chosen)], line, domains)
            if not len(narrowed[line]):
                return None
    return narrowed


def _completions(
    choices: Mapping[Line, Masks], domains: Sequence[int], meter: Meter
) -> Iterator[Sequence[int]]:
    """What each cell may hold, for each way to choose the sets that are left."""
    if not choices:
        yield domains
        return
    choices = dict(sorted(choices.items(), key=lambda choice: len(choice[1])))  # so a dead end shows soonest
    line = next(iter(choices))
    work = 1 + sum(map(len, choices.values())) / _SETS_A_STEP
    for mask in choices[line].tolist():
        meter.spend(work)
        after = [domain & (mask if cell in line else ~mask) for cell, domain in enumerate(domains)]
        narrowed = _narrowed(choices, line, mask, after) if all(after) else None
        if narrowed is not None:
            yield from _completions(narrowed, after, meter)


def fills(problem: FillProblem, meter: Meter) -> Iterator[tuple[int, ...]]:
    """Every fill, for lines that tell each blank from every other cell."""
    if givens_clash(problem, range(problem.shape.size)):
        return
    bit_of = {value: 1 << rank for rank, value in enumerate(problem.values)}
    free = sum(bit for value, bit in bit_of.items() if value not in problem.givens)
    first = [free if tile is None else bit_of[tile] for tile in problem.givens]
    for domains in _completions(_first_choices(problem), first, meter):
        if all(domain.bit_count() == 1 for domain in domains):
            board = tuple(problem.values[domain.bit_length() - 1] for domain in domains)
            if not problem.broken_condition(board):
                yield board
