"""The inner loop of the enumeration: one blank is filled at each step, and then that step's checks are run.

A board holds places in the program's list of tiles.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.fill.sums.count_kernel import record
from gridproof.solvers.search.depth_first import NO_CHILD, Tree
from gridproof.solvers.search.program_kernel import Program, run


class Steps(NamedTuple):
    """A step's routines are tests, but for the last, which is a lower bound on the cost."""

    program: Program
    cells: Ints  # by step
    first_routine: Ints  # by step, with one more entry to close the last
    first_group: Ints  # likewise
    groups: Ints  # of cells that differ: those that hold each step's cell
    most_cost: Ints  # one number, which threads share


class Path(NamedTuple):
    """Where one thread stands, and what it has found."""

    board: Ints
    untried: Ints  # by step: the first value that is left to try
    is_used: Ints  # by group, and then by value
    slots: Ints
    items: Ints
    fills: Ints  # room for the boards that are kept
    stops_when_full: int
    totals: Ints  # as `record` keeps them


def _expand(steps: Steps, path: Path, depth: int, left: int) -> None:
    path.untried[depth] = 0


def _is_free(steps: Steps, path: Path, depth: int, value: int) -> bool:
    for at in range(steps.first_group[depth], steps.first_group[depth + 1]):
        if path.is_used[steps.groups[at] * len(steps.program.tiles) + value]:
            return False
    return True


def _passes(steps: Steps, path: Path, depth: int) -> bool:
    last = steps.first_routine[depth + 1] - 1
    for routine in range(steps.first_routine[depth], last + 1):
        value = run(steps.program, routine, path.board, path.slots, path.items)
        if value > steps.most_cost[0] if routine == last else value == 0:
            return False
    return True


def _next_child(steps: Steps, path: Path, depth: int) -> int:
    for value in range(path.untried[depth], len(steps.program.tiles)):
        path.board[steps.cells[depth]] = value
        if _is_free(steps, path, depth, value) and _passes(steps, path, depth):
            path.untried[depth] = value + 1
            return value
    return NO_CHILD


def _mark(steps: Steps, path: Path, depth: int, is_used: int) -> None:
    value = path.board[steps.cells[depth]]
    for at in range(steps.first_group[depth], steps.first_group[depth + 1]):
        path.is_used[steps.groups[at] * len(steps.program.tiles) + value] = is_used


def _enter(steps: Steps, path: Path, depth: int, value: int) -> None:
    _mark(steps, path, depth, 1)


def _leave(steps: Steps, path: Path, depth: int) -> None:
    _mark(steps, path, depth, 0)


def _is_found(steps: Steps, path: Path) -> bool:
    return record(path.board, path.fills, path.totals) and path.stops_when_full != 0


TREE = Tree(_expand, _next_child, _enter, _leave, _is_found)
