"""Play a given plan, forwards or backwards."""

from collections.abc import Sequence
from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.errors import InputError
from gridproof.models.grounding import ground_puzzle
from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.goal import only_goal
from gridproof.results import Applied
from gridproof.verify.replay import play_plan


def move_problem(instance: Instance, asker: str) -> MoveProblem:
    """The instance's problem. `asker` is the command or option that has no meaning for a fill."""
    if not isinstance(instance.problem, MoveProblem):
        raise InputError(f"{asker} is about plans of moves, and this is a fill puzzle, which has no moves")
    return instance.problem


def _starting_at(instance: Instance, board: Sequence[int]) -> Instance:
    """The puzzle is grounded again, since its rules may name `start`."""
    rows = instance.problem.rows(board)
    reading = replace(instance.reading, rows=[[*row] for row in rows])
    return replace(instance, reading=reading, problem=ground_puzzle(instance.puzzle, rows))


def at_goal(instance: Instance) -> Instance:
    """The instance that starts at the goal: the one that the target leaves, or else its own start."""
    problem = move_problem(instance, "apply")
    goal = only_goal(problem) or problem.start
    if not problem.is_goal(goal):
        raise InputError("this puzzle has no one goal to start from, so give a board")
    return instance if goal == problem.start else _starting_at(instance, goal)


def before(instance: Instance, plan: Sequence[Move]) -> Instance:
    """The instance from whose start the plan leads to this one's, if its moves are allowed on the way."""
    board = list(move_problem(instance, "apply").start)
    for move in reversed(plan):
        move.inverse().play(board)
    return _starting_at(instance, board)


def played(instance: Instance, plan: Sequence[Move]) -> Applied:
    """The board after the plan. Raises Rejected for a move that the guard or `always` does not allow."""
    problem = move_problem(instance, "apply")
    names = [move.name for move in plan]
    board = play_plan(problem, names)
    return Applied(
        status="applied",
        board=problem.rows(board),
        moves=names,
        cost=problem.cost_of_plan(names),
        reaches_goal=problem.is_goal(board),
    )
