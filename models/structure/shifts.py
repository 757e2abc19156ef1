"""Recognise a puzzle whose every move shifts a whole row or column, whatever its moves are called."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from gridproof.models import regions
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.shape import Shape
from gridproof.models.structure import fact

Shift = tuple[int, int]
"""A line, with the rows numbered first, and how far it goes right or down: from 1 to its length less 1."""


@cache
def _fewest_steps(length: int, steps: tuple[int, ...]) -> Mapping[int, tuple[int, ...]]:
    ways: dict[int, tuple[int, ...]] = {0: ()}
    for amount in (queue := [0]):
        for step in steps:
            if (reached := (amount + step) % length) not in ways:
                ways[reached] = (*ways[amount], step)
                queue.append(reached)
    return ways


@dataclass(frozen=True)
class Shifts:
    shape: Shape
    names: Mapping[Shift, str]  # the allowed moves, in the order of the problem's

    @cached_property
    def lines(self) -> Sequence[regions.Region]:
        return [*regions.rows(self.shape), *regions.cols(self.shape)]

    @cached_property
    def is_by_one(self) -> bool:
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
        runs: list[dict[int, int]] = []
        for line, amount in plan:
            if not runs or (next(iter(runs[-1])) < self.shape.height) != (line < self.shape.height):
                runs.append({})
            if total := (runs[-1].pop(line, 0) + amount) % len(self.lines[line]):
                runs[-1][line] = total
            elif not runs[-1]:
                runs.pop()
        return [
            (line, step)
            for run in runs
            for line, total in run.items()
            for step in self.spellings[line][total]
        ]

    def undoing(self, shift: Shift) -> Shift:
        return shift[0], -shift[1] % len(self.lines[shift[0]])

    def backwards(self) -> "Shifts":
        """The moves that undo these, each under the name of the one that it undoes."""
        return Shifts(self.shape, {self.undoing(shift): name for shift, name in self.names.items()})

    def play(self, board: Sequence[int], plan: Iterable[Shift]) -> list[int]:
        board, width = list(board), self.shape.width
        for line, amount in plan:
            cells = self.lines[line]
            place = slice(cells[0], cells[-1] + 1, 1 if line < self.shape.height else width)
            tiles = board[place]
            board[place] = tiles[-amount:] + tiles[:-amount]
        return board


@fact
def find_shifts(problem: Problem) -> Shifts | None:
    """None unless the puzzle is to reach a target by shifts, with no rule and no guard."""
    if not isinstance(problem, MoveProblem) or problem.target is None or problem.conditions or problem.guard:
        return None
    numbers = {line: number for number, line in enumerate(Shifts(problem.shape, {}).lines)}
    if not problem.moves or any(move.cycle not in numbers for move in problem.moves):
        return None
    names = {(numbers[move.cycle], move.step % len(move.cycle)): move.name for move in problem.moves}
    return Shifts(problem.shape, names)
