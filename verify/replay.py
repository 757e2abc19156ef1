"""Judge an answer by the rules alone: a solver's plan goes through the same routine as a player's."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from gridproof.models.errors import clipped, listed
from gridproof.models.faults import describe_broken, describe_fault
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.verify.checker.basics import Rejected as Rejected


def check_fill(problem: FillProblem, board: Sequence[int]) -> None:
    """Raise Rejected unless the board keeps the givens, uses allowed values and meets every rule."""
    if len(board) != problem.shape.size:
        raise Rejected(f"the board has {len(board)} cells, not {problem.shape.size}")
    for cell, (tile, given) in enumerate(zip(board, problem.givens)):
        is_changed = given is not None and tile != given
        if is_changed or not problem.allows(tile):
            shown = "no value of the puzzle" if problem.labels and tile < 0 else problem.tile(tile)
            if given is not None and is_changed:
                cause = f"{problem.tile(given)} is given there"
            else:
                cause = f"the values are {problem.described_values}"
            raise Rejected(f"{problem.shape.name(cell)} is {shown}, but {cause}")
    fault = describe_fault(problem, board)
    if fault:
        raise Rejected(fault)


def check_fills(problem: FillProblem, boards: Sequence[Sequence[int]]) -> None:
    """As `check_fill` on each. A condition is tested once for all the boards that agree on its cells."""
    is_sound = set(map(len, boards)) == {problem.shape.size} and all(
        all(given in (None, tile) and problem.allows(tile) for tile in set(tiles))
        for given, tiles in zip(problem.givens, zip(*boards))
    )
    for condition in problem.conditions if is_sound else ():
        seen = map(itemgetter(*tree.cells_of(condition.test) or [0]), boards)
        is_sound = is_sound and all(map(condition.holds, dict(zip(seen, boards)).values()))
    for board in [] if is_sound else boards:
        check_fill(problem, board)


def check_goal(problem: MoveProblem, board: Sequence[int]) -> None:
    """Raise Rejected unless the board matches the target and meets every rule."""
    for cell, tile in problem.wanted:
        if board[cell] != tile:
            found, wanted = problem.tile(board[cell]), problem.tile(tile)
            raise Rejected(f"{problem.shape.name(cell)} ends as {found}, where the target has {wanted}")
    fault = describe_fault(problem, board)
    if fault:
        raise Rejected(f"on the final board {fault}")


def check_answer(problem: Problem, board: Sequence[int]) -> None:
    """Raise Rejected unless the board is a fill, or the puzzle's own tiles laid out as a goal."""
    if isinstance(problem, FillProblem):
        check_fill(problem, board)
    elif sorted(board) == sorted(problem.start):
        check_goal(problem, board)
    else:
        raise Rejected("the final board has other tiles than the start")


def _play(problem: MoveProblem, name: str, number: int, board: list[int], times: int = 1) -> None:
    """Play the move of this name, or raise Rejected. `number` is its place in the plan."""
    move = problem.move_named(name)
    if move is None:
        raise Rejected(f"move {number}, {clipped(name)!r}, is not an allowed move")
    if not problem.may_play(move, board):
        tiles = listed([str(problem.tile(board[cell])) for cell in move.cells])
        verb = "swaps" if move.is_swap else "moves"
        raise Rejected(f"move {number}, {name}, {verb} {tiles}, which the guard forbids")
    move.play(board, times)
    broken = problem.broken_always(board)
    if broken:
        raise Rejected(f"after move {number}, {name}, {describe_broken(problem, broken, board)}")


def steps(problem: MoveProblem, plan: Sequence[str]) -> Iterator[tuple[int, ...]]:
    """The board after each move."""
    board = list(problem.start)
    for number, name in enumerate(plan, 1):
        _play(problem, name, number, board)
        yield tuple(board)


def play_plan(problem: MoveProblem, plan: Sequence[str]) -> tuple[int, ...]:
    """The board after the plan. Raises Rejected for a move that is not allowed."""
    board = list(problem.start)
    if problem.is_restricted:
        runs = ((name, 1) for name in plan)
    else:  # nothing can stop a move, so a run of one is played at once
        runs = ((name, len(list(run))) for name, run in groupby(plan))
    number = 1
    for name, times in runs:
        _play(problem, name, number, board, times)
        number += times
    return tuple(board)


def check_plan(problem: MoveProblem, plan: Sequence[str]) -> tuple[int, ...]:
    """Play the plan and return the final board. Raises Rejected for a wrong move, or if that is no goal."""
    board = play_plan(problem, plan)
    check_goal(problem, board)
    return board
