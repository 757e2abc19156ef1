"""`bound` and `parity`, for a puzzle with no answer: the witness is one step, which names the obstacle.

An obstacle proves nothing but impossibility. Beside an answer that has been replayed, it could only be a
fault.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gridproof.models import values
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.verify.certificate import Proof
from gridproof.verify.evidence.equations import Equation, summed
from gridproof.verify.evidence.facts import goal_is_odd, only_board, require_gap
from gridproof.verify.evidence.group import outside_group
from gridproof.verify.question import Question, index, indices
from gridproof.verify.replay import Rejected

_Step = Mapping[str, Any]


class Crowding(NamedTuple):
    """These cells must differ, and have fewer values between them."""

    cells: list[int]
    values: int


class Shortage(NamedTuple):
    """No tile enters or leaves these cells, and the target needs more of a tile there than they have."""

    cells: list[int]
    tile: int
    has: int
    needs: int


class Rotation(NamedTuple):
    """The moves only turn this ring of cells, and no turn of it matches the target."""

    cells: list[int]


class Parity(NamedTuple):
    """No move changes the parity of the permutation plus the colour of the gap's cell, if there is a gap."""

    is_odd: bool
    gap: int | None
    colours: tuple[int, int]  # at the start, and at the goal


def _require(holds: object, step: _Step) -> None:
    if not holds:
        raise Rejected(f"its witness of the kind {step['kind']!r} does not hold")


def _false_rule(problem: Problem, step: _Step) -> Condition:
    condition = problem.conditions[index(step["rule"], len(problem.conditions), "a rule")]
    _require(condition.test == tree.FALSE, step)
    return condition


def _contradiction(problem: Problem, step: _Step) -> Equation:
    """The premises add up to say that 0 is some other number."""
    equation = summed(problem, step)
    _require(equation.total and not equation.weights, step)
    return equation


def _crowding(problem: FillProblem, step: _Step) -> Crowding:
    cells = [index(cell, problem.shape.size, "a cell") for cell in step["cells"]]
    if len(cells) > 1:
        test = problem.conditions[step["rule"]].test
        _require(
            isinstance(test, tree.Distinct) and Counter(map(tree.Cell, cells)) <= Counter(test.items), step
        )
    if any(problem.givens[cell] is None for cell in cells):
        available = values.size(problem.values)
    else:
        available = len({value for cell in cells for value in problem.domains[cell]})
    _require(available < len(cells), step)
    return Crowding(cells, available)


def _shortage(problem: MoveProblem, step: _Step) -> Shortage:
    cells = set(indices(step["cells"], problem.shape.size, "a cell"))
    trips = (trip for move in problem.moves for trip in move.trips)
    _require(all((before in cells) == (after in cells) for before, after in trips), step)
    has = Counter(problem.start[cell] for cell in cells)
    needs = Counter(tile for cell, tile in problem.wanted if cell in cells)
    tile = step["tile"]
    _require(has[tile] < needs[tile], step)
    return Shortage(sorted(cells), int(tile), has[tile], needs[tile])


def _rotation(problem: MoveProblem, step: _Step) -> Rotation:
    ring = indices(step["cells"], problem.shape.size, "a cell")
    _require(ring, step)
    for move in problem.moves:
        goes_to = dict(move.trips)
        after = [goes_to.get(cell, cell) for cell in ring]
        turn = ring.index(after[0])
        _require(after == ring[turn:] + ring[:turn], step)
    wanted = dict(problem.wanted)
    tiles = [problem.start[cell] for cell in ring]
    for turn in range(len(ring)):
        turned = tiles[turn:] + tiles[:turn]
        _require(any(wanted.get(cell, tile) != tile for cell, tile in zip(ring, turned)), step)
    return Rotation(ring)


def _parity(problem: MoveProblem, step: _Step) -> Parity:
    """Either every move is even, or each is a swap, so odd, and changes the colour of the gap's cell."""
    is_odd = goal_is_odd(problem)
    gap = step["gap"]
    if gap is None:
        _require(is_odd and not any(move.is_odd for move in problem.moves), step)
        return Parity(is_odd, None, (0, 0))
    require_gap(problem, gap)
    colours = [(row + column) % 2 for row, column in problem.shape.places]
    _require(all(colours[move.cells[0]] != colours[move.cells[1]] for move in problem.moves), step)
    at_start = colours[problem.start.index(gap)]
    at_goal = colours[(only_board(problem) or []).index(gap)]
    _require(is_odd != (at_start != at_goal), step)
    return Parity(is_odd, int(gap), (at_start, at_goal))


class _Kind(NamedTuple):
    check: Callable[[Any, _Step], object]
    applies_to: type | tuple[type, ...]
    evidence: str
    reduction: str


KINDS = {
    "false rule": _Kind(_false_rule, (FillProblem, MoveProblem), "bound", "counting@1"),
    "contradiction": _Kind(_contradiction, (FillProblem, MoveProblem), "bound", "counting@1"),
    "crowding": _Kind(_crowding, FillProblem, "bound", "counting@1"),
    "missing tile": _Kind(_shortage, MoveProblem, "bound", "counting@1"),
    "trapped tile": _Kind(_shortage, MoveProblem, "parity", "parity@1"),
    "rotation": _Kind(_rotation, MoveProblem, "parity", "parity@1"),
    "parity": _Kind(_parity, MoveProblem, "parity", "parity@1"),
    "group": _Kind(outside_group, MoveProblem, "parity", "group@1"),
}


def check(question: Question, proof: Proof) -> object:
    """Confirm that the problem has no answer at all."""
    if question.limit is not None or question.besides:
        raise Rejected("an obstacle can show that there is no answer, but not that one is optimal or alone")
    if len(proof.witness) != 1:
        raise Rejected(f"no {proof.evidence} argument applies to this puzzle")
    [step] = proof.witness
    kind = KINDS[step["kind"]]
    if (proof.evidence, proof.reductions) != (kind.evidence, [kind.reduction]):
        raise Rejected("the evidence and the reductions that it lists are not those of its witness")
    _require(isinstance(question.problem, kind.applies_to), step)
    return kind.check(question.problem, step)
