"""A smaller planning encoding for shift puzzles of distinct tiles: follow each tile's row and column.

A tile's column changes when its row is shifted, and its row when its column is. The moves decide every
track, so no clause has to keep two tiles out of one cell.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from gridproof.models.cnf.encoding import Encoding, Timeline, Tracks, need
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant
from gridproof.models.cnf.plan_steps import add_step, horizon_of
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arcs import Ring, find_rings
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import find_shifts

NAME = "tracks@1"

_Shifting = Mapping[int, Mapping[int, Literal]]  # by amount, then by line


def has_tracks(problem: MoveProblem) -> bool:
    return len(problem.tiles) == problem.shape.size and bool(find_shifts(problem) and only_goal(problem))


def _shifting(problem: MoveProblem, played: Sequence[Literal]) -> tuple[_Shifting, _Shifting]:
    """One step's moves of rows, and of columns."""
    shifts, height = need(find_shifts(problem), "shifts"), problem.shape.height
    axes: tuple[dict[int, dict[int, Literal]], ...] = defaultdict(dict), defaultdict(dict)
    for (line, amount), playing in zip(shifts.names, played):
        axes[line >= height][amount][line - height * (line >= height)] = playing
    return axes[0], axes[1]


def _carried(formula: Formula, crossing: Table, shifting: _Shifting) -> dict[int, Literal]:
    """By amount, 0 included: whether the line that the tile is in goes so far."""
    going = {}
    for amount, lines in shifting.items():
        going[amount] = goes = formula.helper()
        formula.add(-goes, *lines.values())
        for line, there in crossing.items():
            formula.add(-there, -lines.get(line, FALSE), goes)
            formula.add(-there, lines.get(line, FALSE), -goes)
        for line, playing in lines.items():
            formula.add(-goes, -playing, crossing.get(line, FALSE))
    return {0: -formula.any_of(going.values()), **going}


def _next_place(formula: Formula, place: Table, going: dict[int, Literal], length: int, name: str) -> Table:
    reached = sorted({(at + amount) % length for at in place for amount in going})
    after = {at: formula.new(name.format(at + 1)) for at in reached}
    for at, here in after.items():
        sources = [place.get((at - amount) % length, FALSE) for amount in going]
        formula.add(-here, *sources)
        for goes, there in zip(going.values(), sources):
            formula.add(-goes, -there, here)
            formula.add(-goes, there, -here)
            formula.add(goes, -there, -here)
    formula.exactly_one(list(after.values()))
    return after


def tracks_1(encoding: Encoding) -> None:
    encoding.before_cells()
    problem, formula, horizon = encoding.move_problem(), encoding.formula, horizon_of(encoding)
    need(has_tracks(problem), "shifts, distinct tiles and one goal board")
    shape, timeline = problem.shape, Timeline([], encoding.played)
    lengths = shape.width, shape.height
    now = {tile: [*map(constant, divmod(cell, shape.width)[::-1])] for cell, tile in enumerate(problem.start)}
    tracks = Tracks([now], [])
    for step in range(1, horizon + 1):
        formula.expect(12 * shape.size * len(problem.moves))
        axes = _shifting(problem, add_step(formula, problem, timeline))
        going = {t: [_carried(formula, now[t][1 - axis], axes[axis]) for axis in (0, 1)] for t in now}
        now = {
            tile: [
                _next_place(
                    formula, place, ways, length, f"tile {number} is in {word} {{}} after step {step}"
                )
                for place, ways, length, word in zip(now[tile], going[tile], lengths, ("column", "row"))
            ]
            for number, tile in enumerate(now, 1)
        }
        tracks.places.append(now)
        tracks.going.append(going)
    for cell, tile in enumerate(only_goal(problem) or ()):
        for place, home in zip(now[tile], divmod(cell, shape.width)[::-1]):
            formula.add(place.get(home, FALSE))
    encoding.timeline, encoding.tracks = timeline, tracks


def _detours(formula: Formula, tracks: Tracks, axis: int, ring: Ring) -> list[list[Literal]]:
    """For each arc, a literal for each step and each of its ends: a tile goes astray there."""
    length = len(ring.holding)
    detours: list[list[Literal]] = [[] for _ in range(ring.arcs)]
    for places, going in zip(tracks.places, tracks.going):
        carried: dict[tuple[int, int, tuple[int, int]], Literal] = {}
        wrong: dict[tuple[int, int], Literal] = {}
        for tile, ways in going.items():
            for amount, goes in list(ways[axis].items())[1:]:
                for line, there in places[tile][axis].items():
                    if is_new := (key := (line, amount, ring.ends[tile])) not in carried:
                        carried[key] = formula.helper()
                    formula.add(-goes, -there, carried[key])
                    arcs = ring.astray(tile, (line + amount) % length) & ~ring.astray(tile, line)
                    for arc in range(ring.arcs * is_new):
                        if arcs >> arc & 1:
                            if (end := (arc, ring.holding[line] >> arc & 1)) not in wrong:
                                wrong[end] = formula.helper()
                                detours[arc].append(wrong[end])
                            formula.add(-carried[key], wrong[end])
    return detours


def _count_up(formula: Formula, first: int, literals: Sequence[Literal], at_least: Sequence[Literal]) -> None:
    """Make `at_least[k]` true if `first` and the true literals add up to k. The last entry is FALSE."""
    reached = [TRUE]
    for literal in literals:
        before, reached = [*reached, FALSE], [TRUE]
        for count in range(1, min(len(before), len(at_least) - first)):
            reached.append(now := formula.helper())
            formula.add(-before[count], now)
            formula.add(-before[count - 1], -literal, now)
    for count, literal in enumerate(reached, first):
        formula.add(-literal, at_least[max(0, min(count, len(at_least) - 1))])


def arcs_1(encoding: Encoding) -> None:
    """A tile that goes astray costs one more shift than its arc needs, and the horizon has few to spare."""
    (problem, timeline), formula = encoding.planned(), encoding.formula
    tracks = need(encoding.tracks, f"{NAME} before it")
    rings = need(find_rings(problem), "shifts and a target")
    formula.about("the arcs")
    bounds = [ring.bound(problem.start) for ring in rings]
    if (slack := len(timeline.played) - sum(bounds)) < 0:
        formula.add(FALSE)
        return
    extra = [
        [
            TRUE,
            *(formula.new(f"{word} shift {n} times more than the arcs need") for n in range(1, slack + 1)),
            FALSE,
        ]
        for word in ("rows", "columns")
    ]
    for idling, idle in enumerate([TRUE, *reversed(timeline.idle)][: slack + 2]):
        for more in range(slack - idling + 2):
            formula.add(-idle, -extra[0][more], -extra[1][slack - idling + 1 - more])
    for axis, ring in enumerate(rings):
        formula.expect(4 * ring.arcs * len(timeline.played) * (slack + bounds[axis]))
        for needed, detours in zip(ring.needs(problem.start), _detours(formula, tracks, axis, ring)):
            _count_up(formula, needed - bounds[axis], detours, extra[axis])
