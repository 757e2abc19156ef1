"""`bound`, for the cost of a plan: the witness lists jobs that must be done, and no move does two of them.

A *cut* is a sum of cells that is wrong at the start and right at every goal, so some move must change it.
A *journey* gives each tile a weight in each row, or in each column, which is 0 wherever it may end. The total
weight must fall to 0, and one move lowers it only so much.
"""

import operator
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from gridproof.models.problem import MoveProblem
from gridproof.models.structure.costs import least_cost
from gridproof.verify.certificate import Proof
from gridproof.verify.evidence.equations import Equation, cell_weights, summed
from gridproof.verify.evidence.facts import goal_is_odd, require_gap, spare_tiles
from gridproof.verify.question import Question, index
from gridproof.verify.replay import Rejected

REDUCTIONS = {"cut": "cuts@1", "distance": "distance@1", "arc": "arcs@1", "length parity": "parity@1"}
AXES = ["rows", "columns"]


class Cut(NamedTuple):
    """The equation's left side is `found` at the start. Only these `moves` change it."""

    equation: Equation
    found: int
    moves: set[int]
    needs: int = 1


class Journey(NamedTuple):
    """Some `tiles` weigh `total` at the start. Only these `moves` lower that, each by at most `reach`."""

    kind: str
    axis: str
    tables: list[list[int]]
    tiles: list[int]
    total: int
    reach: int
    moves: set[int]
    needs: int


class Least(NamedTuple):
    """A plan has at least `length` moves, each of at least this `price`. Parity may have added one."""

    length: int
    price: int
    is_raised: bool


def _cut(problem: MoveProblem, step: Mapping[str, Any]) -> Cut:
    equation = summed(problem, step)
    weights = defaultdict(int, cell_weights(equation))
    found = sum(weight * problem.start[cell] for cell, weight in weights.items())
    if equation.modulus:
        found %= equation.modulus
    if found == equation.total:
        raise Rejected("it names a cut that is already right")
    moves = {
        number
        for number, move in enumerate(problem.moves)
        if any(weights[cell] != weights[cycle[0]] for cycle in move.cycles for cell in cycle)
    }
    return Cut(equation, found, moves)


def _require_weightless_ends(problem: MoveProblem, line_of: list[int], tables: list[list[int]]) -> None:
    """Each tile of the start has its table, which must be 0 in every line where the tile may end."""
    ends = defaultdict(set)
    for line, tile in zip(line_of, problem.target or [None] * len(line_of)):
        ends[tile].add(line)
    for tile in spare_tiles(problem):
        ends[tile] |= ends[None]
    if any(table[line] for tile, table in zip(problem.start, tables) for line in ends[tile]):
        raise Rejected("it gives a tile a weight where the tile may end")


def _journey(problem: MoveProblem, step: Mapping[str, Any]) -> Journey:
    line_of = [place[AXES.index(step["axis"])] for place in problem.shape.places]
    tables = [list(map(operator.index, table)) for table in step["tables"]]
    weights = [tables[index(step["tiles"][cell], len(tables), "a table")] for cell in range(len(line_of))]
    _require_weightless_ends(problem, line_of, weights)
    tiles = [tile for tile, table in zip(problem.start, weights) if any(table)]
    most_moving = len(tiles)
    if step["gap"] is not None:
        require_gap(problem, step["gap"])
        most_moving = 2 if step["gap"] in tiles else 1

    @cache
    def most_lost(before: int, after: int) -> int:
        return max(0, *(table[before] - table[after] for table in tables))

    losses = []  # by move: the most by which it can lower the total
    for move in problem.moves:
        by_trip = [most_lost(line_of[before], line_of[after]) for before, after in move.trips]
        losses.append(sum(sorted(by_trip, reverse=True)[:most_moving]))
    total = sum(table[line] for table, line in zip(weights, line_of))
    reach = max([1, *losses])
    moves = {number for number, loss in enumerate(losses) if loss}
    needs = (max(total, 0) + reach - 1) // reach
    return Journey(step["kind"], step["axis"], tables, tiles, total, reach, moves, needs)


def _has_wrong_parity(problem: MoveProblem, length: int) -> bool:
    """Where every move is an odd permutation, a plan is odd just if its length is."""
    if not all(move.is_odd for move in problem.moves):
        raise Rejected("it uses the parity of the length, but not every move is odd")
    return goal_is_odd(problem) != (length % 2 == 1)


def least(problem: MoveProblem, proof: Proof) -> tuple[list[Cut | Journey], Least]:
    """The jobs of the witness, and the bound that they give together."""
    kinds = [step["kind"] for step in proof.witness]
    if proof.reductions != list(dict.fromkeys(REDUCTIONS[kind] for kind in kinds)):
        raise Rejected("the reductions that it lists are not those of its witness")
    jobs: list[Cut | Journey] = []
    busy: set[int] = set()
    for step in proof.witness:
        if step["kind"] != "length parity":
            job = _cut(problem, step) if step["kind"] == "cut" else _journey(problem, step)
            if job.moves & busy:
                raise Rejected("it counts a move twice, for two jobs that the move can do at once")
            busy |= job.moves
            jobs.append(job)
    length = max(sum(job.needs for job in jobs), 0 if problem.is_goal(problem.start) else 1)
    is_raised = "length parity" in kinds and _has_wrong_parity(problem, length)
    return jobs, Least(length + 1 if is_raised else length, least_cost(problem), is_raised)


def check(question: Question, proof: Proof) -> list[Cut | Journey | Least]:
    """Confirm that every plan costs more than the limit."""
    if not isinstance(question.problem, MoveProblem) or question.limit is None:
        raise Rejected("no bound argument applies to the cost of a fill")
    jobs, bound = least(question.problem, proof)
    if bound.length * bound.price <= question.limit:
        raise Rejected(f"the bound is {bound.length * bound.price}, which is below the cost")
    return [*jobs, bound]
