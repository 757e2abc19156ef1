"""What every drawing of an answer shows, be it in a terminal, in SVG or on a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from gridproof.models import regions
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.models.shape import Rows, Shape, flatten
from gridproof.verify.replay import steps
from gridproof.verify.results import Result

Place = tuple[int, int]
"""A row and a column. Those of a margin lie one off the board."""


@dataclass(frozen=True)
class Total:
    text: str
    is_wrong: bool


@dataclass(frozen=True)
class Frame:
    """One board. `marked` cells are givens or moved tiles, as `mark` says."""

    rows: Rows
    caption: str = ""
    mark: str = "moved"
    marked: frozenset[int] = frozenset()
    totals: dict[Place, Total] | None = None

    @property
    def shape(self) -> Shape:
        return Shape.of(self.rows)


@dataclass(frozen=True)
class TotalledLine:
    """A line that the rules add up or multiply, and the conditions that are about it alone."""

    place: Place
    cells: regions.Region
    total: Callable[[list[int]], int]
    conditions: list[Condition]


def _totalled(node: tree.Node, depth: int = 0) -> Iterator[tuple[frozenset[int], Callable[[list[int]], int]]]:
    parts = tree.children(node)
    if isinstance(node, tree.Sum | tree.Product) and all(isinstance(part, tree.Cell) for part in parts):
        if isinstance(node, tree.Product) or set(node.weights) == {1}:
            yield frozenset(tree.cells_of(node)), prod if isinstance(node, tree.Product) else sum
    elif depth < 3 and not isinstance(node, tree.Distinct):
        for part in parts:
            yield from _totalled(part, depth + 1)


def totalled_lines(problem: Problem) -> list[TotalledLine]:
    height, width = problem.shape.height, problem.shape.width
    places = [*((row, width) for row in range(height)), *((height, column) for column in range(width))]
    places += [(height, width), (-1, width)]  # where the diagonals point
    totals, alone = {}, dict[frozenset[int], list[Condition]]()
    for condition in problem.conditions if not problem.labels else ():
        totals.update(found := dict(_totalled(condition.test)))
        if len(found) == 1:
            alone.setdefault(min(found), []).append(condition)
    return [
        TotalledLine(place, line, totals[cells], alone.get(cells, []))
        for place, line in zip(places, regions.lines(problem.shape))
        if (cells := frozenset(line)) in totals
    ]


@dataclass(frozen=True)
class Scene:
    """`result` names its moves in gridproof's own way, and `labels` as the user asked."""

    problem: Problem
    start: Rows
    result: Result
    labels: Sequence[str] = ()
    description: str | None = None

    @cached_property
    def lines(self) -> list[TotalledLine]:
        return totalled_lines(self.problem)

    def frame(self, board: Sequence[int], caption: str, mark: str, marked: Sequence[int]) -> Frame:
        totals = {
            line.place: Total(
                str(line.total([board[cell] for cell in line.cells])),
                not all(condition.holds(board) for condition in line.conditions),
            )
            for line in self.lines
        }
        return Frame(self.problem.rows(board), caption, mark, frozenset(marked), totals)

    def _opening(self) -> Frame:
        if isinstance(self.problem, MoveProblem):
            return self.frame(self.problem.start, "start", "moved", ())
        given = [cell for cell, tile in enumerate(self.problem.givens) if tile is not None]
        return Frame(self.start, "start", "given", frozenset(given))

    def ends(self) -> list[Frame]:
        """The start and the end. A fill shows its start by its givens, and no answer has only a start."""
        if self.result.board is None:
            return [self._opening()]
        final, before = self.problem.codes(self.result.board), flatten(self.start)
        if isinstance(self.problem, FillProblem) and list(self.problem.givens) == before:
            return [self.frame(final, "", "given", [c for c, tile in enumerate(before) if tile is not None])]
        moved = [cell for cell, tile in enumerate(flatten(self.result.board)) if tile != before[cell]]
        last = self.frame(final, "end", "moved" if self.result.moves is not None else "changed", moved)
        return [self._opening(), last] if moved else [last]

    def steps(self) -> Iterator[Frame]:
        assert isinstance(self.problem, MoveProblem)
        yield self._opening()
        moves = self.result.moves or []
        for number, (name, label, board) in enumerate(zip(moves, self.labels, steps(self.problem, moves)), 1):
            yield self.frame(board, f"{number}. {label}", "moved", self.problem.allowed[name].cycle)
