"""The guards and the costs of a problem's moves, as the models read them."""

from gridproof.models.moves import cost_on_board, guard_on_board
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree
from gridproof.models.structure import fact


@fact
def guards_on_board(problem: MoveProblem) -> list[tree.Node]:
    """The guard of each of `problem.moves`, as a test of the board before it."""
    return [guard_on_board(move) for move in problem.moves]


@fact
def costs_on_board(problem: MoveProblem) -> list[tree.Node]:
    """The cost of each of `problem.moves`, as a function of the board before it."""
    return [cost_on_board(move) for move in problem.moves]


def has_fixed_costs(problem: MoveProblem) -> bool:
    """Whether no move's cost looks at the tiles."""
    return all(isinstance(cost, tree.Const) for cost in problem.costs)
