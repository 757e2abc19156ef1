"""Recognise a puzzle whose every move shifts a whole row or column, whatever its moves are called."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from gridproof.models import regions
from gridproof.models.frontier import Frontier
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.shape import Shape
from gridproof.models.structure import fact
from gridproof.models.structure.goal import goal_is_target

Shift = tuple[int, int]
"""A line, with the rows numbered first, and how far it goes right or down: from 1 to its length less 1."""


@cache
def _fewest_steps(length: int, steps: tuple[int, ...]) -> Mapping[int, tuple[int, ...]]:
    """For each amount that these steps can shift a line by, the fewest of them that add up to it."""
    amounts = Frontier([0], lambda amount: [(amount + step) % length for step in steps])
    ways: dict[int, tuple[int, ...]] = {}
    for amount in amounts:
        before = amounts.parents[amount]
        ways[amount] = () if before is None else (*ways[before], (amount - before) % length)
    return ways


@dataclass(frozen=True)
class Shifts:
    """The moves of a shift puzzle, as lines and amounts."""

    shape: Shape
    names: Mapping[Shift, str]  # the allowed moves, in the order of the problem's

    @cached_property
    def lines(self) -> Sequence[regions.Region]:
        """The cells of each row, and then of each column."""
        return [*regions.rows(self.shape), *regions.cols(self.shape)]

    @cached_property
    def is_by_one(self) -> bool:
        """Whether every move shifts its line by one place, one way or the other."""
        return all(amount in (1, len(self.lines[line]) - 1) for line, amount in self.names)

    @cached_property
    def spellings(self) -> list[Mapping[int, tuple[int, ...]]]:
        """By line, and by each amount that it can go: the fewest allowed amounts that add up to that."""
        steps: list[list[int]] = [[] for _ in self.lines]
        for line, amount in self.names:
            steps[line].append(amount)
        return [_fewest_steps(len(cells), tuple(amounts)) for cells, amounts in zip(self.lines, steps)]

    @property
    def is_free(self) -> bool:
        """Whether every line can be shifted by any amount, in one move or in several."""
        return all(len(ways) == len(cells) for ways, cells in zip(self.spellings, self.lines))

    def spelled(self, plan: Iterable[Shift]) -> list[Shift]:
        """The same effect in allowed moves. Parallel shifts commute, so a line's are added up first."""
        return [
            (line, step)
            for run in self._parallel_runs(plan)
            for line, total in run.items()
            for step in self.spellings[line][total]
        ]

    def _parallel_runs(self, plan: Iterable[Shift]) -> list[dict[int, int]]:
        """The plan as runs of rows and runs of columns, each with how far its lines go in all."""
        height = self.shape.height
        runs: list[dict[int, int]] = []
        for line, amount in plan:
            is_row = line < height
            continues_run = runs and is_row == (next(iter(runs[-1])) < height)
            if not continues_run:
                runs.append({})
            run = runs[-1]
            total = (run.pop(line, 0) + amount) % len(self.lines[line])
            if total:
                run[line] = total
            elif not run:
                runs.pop()  # the run has cancelled out, so the one before it may go on
        return runs

    def undoing(self, shift: Shift) -> Shift:
        """The shift that takes this one back. The puzzle need not allow it."""
        line, amount = shift
        return line, -amount % len(self.lines[line])

    def backwards(self) -> "Shifts":
        """The moves that undo these, each under the name of the one that it undoes."""
        return Shifts(self.shape, {self.undoing(shift): name for shift, name in self.names.items()})

    def play(self, board: Sequence[int], plan: Iterable[Shift]) -> list[int]:
        """The board after the plan, as a new list."""
        board = list(board)
        for line, amount in plan:
            cells = self.lines[line]
            stride = 1 if line < self.shape.height else self.shape.width
            place = slice(cells[0], cells[-1] + 1, stride)
            tiles = board[place]
            board[place] = tiles[-amount:] + tiles[:-amount]
        return board


@fact
def find_shifts(problem: Problem) -> Shifts | None:
    """None unless shifts are to reach a target, with no further rule, no hole, guard or `always`."""
    if not isinstance(problem, MoveProblem) or problem.target is None or not problem.moves:
        return None
    if not goal_is_target(problem) or problem.is_restricted or problem.shape.holes:
        return None
    line_of: dict[object, int] = {
        (cells,): line for line, cells in enumerate(Shifts(problem.shape, {}).lines)
    }
    if any(move.cycles not in line_of for move in problem.moves):
        return None
    names = {(line_of[move.cycles], move.turns[0]): move.name for move in problem.moves}
    is_one_name_each = len(names) == len(problem.moves)  # which fails if two differ only in cost
    return Shifts(problem.shape, names) if is_one_name_each else None
