"""Write down what the reductions have found, in the solvers' terms. Obstacles bring their own witnesses."""

from collections.abc import Container, Iterable, Sequence
from math import lcm

from gridproof.models.findings import Step, Witness
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import EVERY, arcs, arguments, counting, cuts, distance, group, parity
from gridproof.models.reductions.totals import SharedSum, shared_sums
from gridproof.models.rules import tree
from gridproof.models.structure.elimination import eliminate, search_order
from gridproof.models.structure.linear import CONSTANT, Row, as_row
from gridproof.models.structure.moves import find_gap
from gridproof.models.structure.tiles import known_tiles
from gridproof.verify.certificate import Proof
from gridproof.verify.checker.claims import reductions_of
from gridproof.verify.results import Evidence

_MOST_ELIMINATED = 100  # cells; a larger fill is past exhaustion in any order


def cut_step(lines: Sequence[cuts.FixedSum], modulus: int, shared: Sequence[SharedSum]) -> Step:
    """A line's share of the total is known only times the number of shares, so all lines are scaled alike."""
    shares = {
        place: next(each for each in shared if line.item in each.sums)
        for place, line in enumerate(lines)
        if line.rule is None
    }
    scale = lcm(*(share.parts for share in shares.values()))
    premises: list[Sequence[object]] = []
    for place, line in enumerate(lines):
        if place in shares:
            premises += shares[place].premises(line.item, scale // shares[place].parts)
        else:
            premises.append([scale, "rule", line.rule, line.place])
    return {"kind": "cut", "premises": premises, "modulus": scale * modulus}


def journey_step(problem: MoveProblem, axis: str, weights: Sequence[Sequence[int]]) -> Step:
    """`weights` has a table for each cell of the start. Tiles that have the same table share it."""
    places: dict[tuple[int, ...], int] = {}
    tiles = [places.setdefault(tuple(table), len(places)) for table in weights]
    return {
        "kind": "distance",
        "axis": axis,
        "gap": find_gap(problem),
        "tables": list(places),
        "tiles": tiles,
    }


def arc_step(problem: MoveProblem, axis: str, ring: arcs.Ring, arc: int) -> Step:
    """A tile weighs 1 while it is on the wrong side of the arc."""
    lines = range(len(ring.holding))
    by_tile = {tile: [ring.astray(tile, line) >> arc & 1 for line in lines] for tile in problem.tiles}
    step = journey_step(problem, axis, [by_tile[tile] for tile in problem.start])
    return {**step, "kind": "arc", "gap": None}


def _distances(problem: MoveProblem, found: distance.Distance) -> Witness:
    """The journeys of all tiles together, or of the farthest alone if that takes longer."""
    start = problem.start
    farthest = max(range(len(start)), key=lambda cell: found.of_tile(start[cell], cell))
    together = found.of_totals(found.rows.total(start), found.cols.total(start))
    is_alone = found.of_tile(start[farthest], farthest) > together
    options = []
    for name, axis in ("rows", found.rows), ("columns", found.cols):
        weights = [axis.hops[tile] for tile in start]
        moves = axis.total(start) / axis.reach
        if is_alone:
            weightless = [0] * len(weights[0])
            weights = [table if cell == farthest else weightless for cell, table in enumerate(weights)]
            moves = weights[farthest][axis.line[farthest]]
        if moves:
            options.append((moves, journey_step(problem, name, weights)))
    if not found.adds:
        options = sorted(options, key=lambda option: option[0])[-1:]
    return [step for _, step in options]


def bound_proof(problem: MoveProblem, using: Container[str] = EVERY) -> tuple[int, Proof]:
    """The best lower bound on the cost that these reductions give, and its proof."""
    bound = arguments.lower_bound(problem, using)
    used = bound.reductions or ()
    witness: Witness = []
    if cuts.NAME in used or (cuts.NAME in using and not used):  # one wrong cut says why the start is no goal
        shared = list(shared_sums(problem))
        witness += [cut_step(cut.lines, cut.modulus, shared) for cut in cuts.wrong_cuts(problem)]
    if distance.NAME in used and (found := distance.find_distance(problem)):
        witness += _distances(problem, found)
    if arcs.NAME in used:
        for axis, ring in zip(("columns", "rows"), arcs.find_rings(problem) or ()):
            needs = ring.needs(problem.start)
            if any(needs):
                witness.append(arc_step(problem, axis, ring, needs.index(max(needs))))
    if parity.NAME in used:
        witness.append({"kind": "length parity"})
    return bound.cost, Proof(evidence="bound", reductions=reductions_of(witness, False), witness=witness)


def obstacle_proof(problem: Problem, evidence: Evidence, without: Iterable[str] = ()) -> Proof | None:
    """The proof of impossibility that is of this kind, `bound` or `parity`, if there is one."""
    of_other_kind = [counting.NAME] if evidence == "parity" else [parity.NAME, group.NAME]
    obstacle = arguments.find_obstacle(problem, {*without, *of_other_kind})
    if obstacle is None or obstacle.witness is None:
        return None
    return Proof(evidence=evidence, reductions=list(obstacle.reductions or ()), witness=[obstacle.witness])


def _linear_premises(problem: FillProblem) -> list[tuple[tuple[str | int, ...], Row]]:
    """The name of each equality that is linear in the cells, and its row."""
    sides: dict[tuple[str | int, ...], tuple[tree.Node, tree.Node]] = {}
    for rule, condition in enumerate(problem.conditions):
        if isinstance(condition.test, tree.Equal):
            *items, last = condition.test.items
            sides |= {("rule", rule, place): (item, last) for place, item in enumerate(items)}
    rows = [(name, row) for name, pair in sides.items() if (row := as_row(*pair))]
    tiles = known_tiles(problem)
    if rows and tiles is not None:
        rows.append((("total", 1), dict.fromkeys(range(problem.shape.size), 1) | {CONSTANT: -sum(tiles)}))
    return rows


def _free_cells_first(problem: FillProblem, rows: Sequence[Row]) -> list[int]:
    """The givens, and then each time the cell that decides most others, followed by those."""
    cells = range(problem.shape.size)

    def with_decided(chosen: list[int]) -> list[int]:
        order = [*chosen, *(cell for cell in cells if cell not in chosen)]
        equations = eliminate(rows, order) or {}
        known = {CONSTANT, *chosen}
        return chosen + [
            cell
            for cell in order[len(chosen) :]
            if cell in equations and all(key == cell or key in known for key in equations[cell])
        ]

    preferred = list(dict.fromkeys([*search_order(rows), *cells]))
    order = with_decided([cell for cell in cells if problem.givens[cell] is not None])
    while len(order) < len(cells):
        order = max((with_decided([*order, cell]) for cell in preferred if cell not in order), key=len)
    return order


def search_witness(problem: FillProblem) -> Witness:
    """For exhaustion: an order of the cells in which equations soon decide some, and those equations."""
    premises = _linear_premises(problem) if problem.shape.size <= _MOST_ELIMINATED else []
    if not premises:
        return []
    order = _free_cells_first(problem, [row for _, row in premises])
    names = {CONSTANT - 1 - place: name for place, (name, _) in enumerate(premises)}
    tracked = [row | {key: 1} for key, (_, row) in zip(names, premises)]
    witness: Witness = [{"kind": "order", "cells": order}]
    for row in (eliminate(tracked, order) or {}).values():
        multiples = [[times, *names[key]] for key, times in row.items() if key in names]
        witness.append({"kind": "equation", "premises": multiples})
    return witness
