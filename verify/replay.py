"""Judge an answer by the rules alone: a solver's plan goes through the same routine as a player's."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridproof.models import values
from gridproof.models.errors import clipped
from gridproof.models.faults import describe_fault
from gridproof.models.moves import Move, usual_name
from gridproof.models.problem import FillProblem, MoveProblem


class Rejected(Exception):
    """An answer or a certificate does not hold. The message says where and why."""


def check_fill(problem: FillProblem, board: Sequence[int]) -> None:
    if len(board) != problem.shape.size:
        raise Rejected(f"the board has {len(board)} cells, not {problem.shape.size}")
    for cell, (tile, given) in enumerate(zip(board, problem.givens)):
        if given is not None and tile != given:
            raise Rejected(f"{problem.shape.name(cell)} is {tile}, but {given} is given there")
        if not values.contains(problem.values, tile):
            allowed = values.describe(problem.values)
            raise Rejected(f"{problem.shape.name(cell)} is {tile}, but the values are {allowed}")
    if fault := describe_fault(problem, board):
        raise Rejected(fault)


def check_goal(problem: MoveProblem, board: Sequence[int]) -> None:
    for cell, tile in problem.wanted:
        if board[cell] != tile:
            found, wanted = problem.tile(board[cell]), problem.tile(tile)
            raise Rejected(f"{problem.shape.name(cell)} ends as {found}, where the target has {wanted}")
    if fault := describe_fault(problem, board):
        raise Rejected(f"on the final board {fault}")


def _playable(problem: MoveProblem, name: str, number: int, board: Sequence[int]) -> Move:
    move = problem.allowed.get(name) or problem.allowed.get(usual_name(name))
    if move is None:
        raise Rejected(f"move {number}, {clipped(name)!r}, is not an allowed move")
    if not problem.may_play(move, board):
        a, b = (problem.tile(board[cell]) for cell in move.cycle)
        raise Rejected(f"move {number}, {name}, swaps {a} and {b}, which the guard forbids")
    return move


def steps(problem: MoveProblem, plan: Sequence[str]) -> Iterator[tuple[int, ...]]:
    """The board after each move."""
    board = list(problem.start)
    for number, name in enumerate(plan, 1):
        _playable(problem, name, number, board).play(board)
        yield tuple(board)


def check_plan(problem: MoveProblem, plan: Sequence[str]) -> tuple[int, ...]:
    """The final board, which is a goal."""
    board, number = list(problem.start), 1
    for name, run in groupby(plan):  # a swap that may be played may be played again, so a run is one turn
        times = sum(1 for _ in run)
        _playable(problem, name, number, board).play(board, times)
        number += times
    check_goal(problem, board)
    return tuple(board)
