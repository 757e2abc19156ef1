"""The bound of `gridproof.models.reductions.arcs`, kept up through a plan that is encoded in tracks.

Each ring's worst arc needs so many shifts, and the *slack* is what the horizon has left after both rings.
A *detour* is a tile that goes astray as it crosses an end of an arc. It has to cross back, so the arc
needs one shift more for each detour. Where that takes an arc past its ring's bound, the ring has *extra*
shifts. The extra shifts of rows, those of columns and the idle steps must all fit in the slack.
"""

from collections.abc import Sequence

from gridproof.models.cnf import track_steps
from gridproof.models.cnf.encoding import Axis, Encoding, Timeline, need
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Table
from gridproof.models.reductions.arcs import Ring, find_rings
from gridproof.models.reductions.order import members

_AtLeast = Sequence[Literal]
"""A count in unary: entry k is true if the count is at least k. The first is TRUE, and the last FALSE."""


def arcs_1(encoding: Encoding) -> None:
    """No arc has more detours than the horizon has shifts to spare for it."""
    problem, timeline = encoding.planned()
    formula = encoding.formula
    tracks = need(encoding.tracks, f"{track_steps.NAME} before it")
    rings = need(find_rings(problem), "shifts and a target")
    formula.about("the arcs")
    horizon = len(timeline.played)
    slack = horizon - sum(ring.bound(problem.start) for ring in rings)
    if slack < 0:
        formula.add(FALSE)
        return
    extras = [_extra_shifts(formula, word, slack) for word in ("rows", "columns")]
    _fit_in_slack(formula, timeline, extras, slack)
    # It is the shifts of rows that take tiles from column to column, and the other way round.
    for ring, axis, extra_shifts in zip(rings, tracks, extras):
        bound = ring.bound(problem.start)
        formula.expect(4 * ring.arcs * horizon * (slack + bound))
        for needed, detours in zip(ring.needs(problem.start), _detours_by_arc(formula, ring, axis)):
            _count_up(formula, needed - bound, detours, extra_shifts)


def _extra_shifts(formula: Formula, word: str, slack: int) -> _AtLeast:
    possible = [formula.new(f"{word} shift {n} times more than the arcs need") for n in range(1, slack + 1)]
    return [TRUE, *possible, FALSE]


def _fit_in_slack(formula: Formula, timeline: Timeline, extras: Sequence[_AtLeast], slack: int) -> None:
    """Forbid each way in which idle steps and extra shifts add up to one more than the slack."""
    extra_row_shifts, extra_column_shifts = extras
    too_many = slack + 1
    idle_at_least = [TRUE, *reversed(timeline.idle)]  # idle steps come last
    for idle_steps, are_idle in enumerate(idle_at_least[: too_many + 1]):
        shifts = too_many - idle_steps
        for of_rows in range(shifts + 1):
            formula.add(-are_idle, -extra_row_shifts[of_rows], -extra_column_shifts[shifts - of_rows])


def _detours_by_arc(formula: Formula, ring: Ring, axis: Axis) -> list[list[Literal]]:
    """For each arc, literals that are each forced true by a different detour."""
    by_arc: list[list[Literal]] = [[] for _ in range(ring.arcs)]
    for lines, amounts in zip(axis.lines, axis.amounts):
        for (arc, _), detour in _detours_of_step(formula, ring, lines, amounts).items():
            by_arc[arc].append(detour)
    return by_arc


def _detours_of_step(
    formula: Formula, ring: Ring, lines: dict[int, Table], amounts: dict[int, Table]
) -> dict[tuple[int, bool], Literal]:
    """By arc, and by whether the tile leaves the arc or enters it: this step takes a tile astray so.

    A *trip* is a line, an amount, and where the tile may end. Those decide which arcs the tile goes astray
    for, so all the tiles that make the same trip share one variable.
    """
    detours: dict[tuple[int, bool], Literal] = {}
    trips: dict[tuple[int, int, tuple[int, int]], Literal] = {}

    def add_detours(tile: int, line: int, amount: int, is_made: Literal) -> None:
        next_line = (line + amount) % len(ring.holding)
        newly_astray = ring.astray(tile, next_line) & ~ring.astray(tile, line)
        for arc in members(newly_astray):
            leaves = bool(ring.holding[line] >> arc & 1)
            if (arc, leaves) not in detours:
                detours[arc, leaves] = formula.helper()
            formula.add(-is_made, detours[arc, leaves])

    for tile, tile_amounts in amounts.items():
        for amount, goes in tile_amounts.items():
            if amount == 0:
                continue
            for line, is_in_line in lines[tile].items():
                trip = line, amount, ring.ends[tile]
                is_new = trip not in trips
                if is_new:
                    trips[trip] = formula.helper()
                formula.add(-goes, -is_in_line, trips[trip])
                if is_new:
                    add_detours(tile, line, amount, trips[trip])
    return detours


def _count_up(formula: Formula, first: int, literals: Sequence[Literal], at_least: _AtLeast) -> None:
    """Make `at_least[k]` true if `first`, which may be negative, and the true literals add up to k.

    This is a sequential counter with only the clauses that push a count up.
    """
    too_many = len(at_least) - 1
    most_counted = too_many - first
    reached = [TRUE]  # by k: at least k of the literals so far are true
    for seen, literal in enumerate(literals, 1):
        before = [*reached, FALSE]
        reached = [TRUE]
        for count in range(1, min(seen, most_counted) + 1):
            now = formula.helper()
            formula.add(-before[count], now)
            formula.add(-before[count - 1], -literal, now)
            reached.append(now)
    for total, is_reached in enumerate(reached, first):
        if total > 0:
            formula.add(-is_reached, at_least[total])
