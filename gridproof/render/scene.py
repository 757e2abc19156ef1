"""What every drawing of an answer shows, be it in a terminal, in SVG or on a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from math import prod

from gridproof.io.instances import Instance
from gridproof.io.notation import names_in_notation
from gridproof.models import regions
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.models.shape import Place, Rows, Shape
from gridproof.render.layout import Layout, fixed_totals, layout_of
from gridproof.verify.replay import steps
from gridproof.verify.results import Result

Operation = Callable[[list[int]], int]
"""`sum` or `prod`."""

_MOST_DEPTH = 3  # how far into a condition a total is looked for
UNSHADED = "·"  # which tells a cell that is known to be light from a blank


@dataclass(frozen=True)
class Total:
    """The sum or product of a line, and whether it breaks a rule."""

    text: str
    is_wrong: bool


@dataclass(frozen=True)
class Square:
    """What one cell shows."""

    text: str
    mark: str | None
    is_dark: bool = False


@dataclass(frozen=True)
class Frame:
    """One board. `marked` cells are givens or moved tiles, as `mark` says. `note` goes below it.

    The place of a total lies one off the board.
    """

    rows: Rows
    layout: Layout
    caption: str = ""
    mark: str = "moved"
    marked: frozenset[int] = frozenset()
    totals: dict[Place, Total] = field(default_factory=dict)
    note: str = ""

    @property
    def shape(self) -> Shape:
        return self.layout.shape

    @cached_property
    def squares(self) -> dict[Place, Square]:
        """What stands in each place that is not a hole."""
        squares = {}
        for cell, (place, tile) in enumerate(zip(self.shape.places, self.shape.unfold(self.rows))):
            mark = self.mark if cell in self.marked else None
            if self.layout.is_shaded and tile in (None, 0, 1):
                text = self.layout.printed.get(place, UNSHADED if tile == 0 else "")
                squares[place] = Square(text, mark, is_dark=tile == 1)
            else:
                squares[place] = Square("" if tile is None else str(tile), mark)
        return squares


def bare_frame(rows: Rows, layout: Layout | None, caption: str = "") -> Frame:
    """A board with no marks and no totals. Without a layout, it is a plain rectangle."""
    return Frame(rows, layout or Layout(Shape.of(rows)), caption)


@dataclass(frozen=True)
class TotalledLine:
    """A line that the rules add up or multiply, and the conditions that are about it alone."""

    place: Place
    cells: regions.Region
    total: Operation
    conditions: list[Condition]


def _totals_in(node: tree.Node, depth: int = 0) -> Iterator[tuple[frozenset[int], Operation]]:
    """The plain sums and products of cells in an expression, each as its cells and its operation."""
    parts = tree.children(node)
    if isinstance(node, tree.Sum | tree.Product) and all(isinstance(part, tree.Cell) for part in parts):
        if isinstance(node, tree.Product):
            yield frozenset(tree.cells_of(node)), prod
        elif set(node.weights) == {1}:
            yield frozenset(tree.cells_of(node)), sum
    elif depth < _MOST_DEPTH and not isinstance(node, tree.Distinct):
        for part in parts:
            yield from _totals_in(part, depth + 1)


def _margin_places(shape: Shape) -> list[Place]:
    """Where the total of each line goes, in the order of `regions.lines`."""
    beside_rows = [(row, shape.width) for row in range(shape.height)]
    below_columns = [(shape.height, column) for column in range(shape.width)]
    past_diagonals = [(shape.height, shape.width), (-1, shape.width)]
    return beside_rows + below_columns + past_diagonals


def totalled_lines(problem: Problem, layout: Layout) -> list[TotalledLine]:
    """The rows, columns and diagonals whose totals the rules speak of. Tiles that are words have none.

    Nor has a board whose clues already stand before its lines.
    """
    if problem.labels or layout.across or layout.down:
        return []
    operations: dict[frozenset[int], Operation] = {}
    conditions_on: dict[frozenset[int], list[Condition]] = {}
    for condition in problem.conditions:
        found = dict(_totals_in(condition.test))
        operations.update(found)
        if len(found) == 1:
            (cells,) = found
            conditions_on.setdefault(cells, []).append(condition)
    lines = []
    for place, line in zip(_margin_places(problem.shape), regions.lines(problem.shape)):
        cells = frozenset(line)
        if cells and cells in operations and not _is_cage(line, layout):
            lines.append(TotalledLine(place, line, operations[cells], conditions_on.get(cells, [])))
    return [] if layout.is_shaded and _share_one_count(lines, problem) else lines


def _is_cage(line: regions.Region, layout: Layout) -> bool:
    """Whether the line is a region that has its total in its corner."""
    places = set(map(layout.shape.place, line))
    first = min(places)
    division = layout.cages or layout.walls
    if first not in layout.corners or first not in division:
        return False
    return places == {place for place, region in division.items() if region == division[first]}


def _share_one_count(lines: list[TotalledLine], problem: Problem) -> bool:
    """Whether the rules set all the lines to one number, which would say nothing about any of them."""
    sums, _ = fixed_totals(problem)
    counts = {sums.get(frozenset(line.cells)) for line in lines}
    return len(lines) > 1 and len(counts) == 1 and None not in counts


@dataclass(frozen=True)
class Failure:
    """Where someone's answer goes wrong. That is always after the last step that can be played."""

    cells: Sequence[int] = ()
    word: str | None = None  # that comes next, and is no move
    barred: str | None = None  # the move that comes next, and that the guard forbids
    is_last_move: bool = False  # whether the move that was played last is the bad one


@dataclass(frozen=True)
class Scene:
    """A result with its puzzle. `result` names its moves in our own way, and `labels` as the user asked."""

    instance: Instance
    result: Result
    notation: str | None = None
    failure: Failure | None = None

    @property
    def problem(self) -> Problem:
        return self.instance.problem

    @property
    def start(self) -> Rows:
        return self.instance.reading.rows

    @cached_property
    def labels(self) -> list[str]:
        return names_in_notation(self.result.moves or (), self.notation)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.problem, self.instance.puzzle.params)

    @cached_property
    def start_codes(self) -> list[int | None]:
        """The code of each cell's first tile, or None for a blank."""
        tiles = self.problem.shape.unfold(self.start)
        return [None if tile is None else code for tile, code in zip(tiles, self.problem.codes(self.start))]

    @cached_property
    def lines(self) -> list[TotalledLine]:
        """The lines that have a total in the margin."""
        return totalled_lines(self.problem, self.layout)

    @cached_property
    def remarks(self) -> list[str]:
        """What a drawing does not show of its tiles, as it puts none in quotes."""
        has_numbers = any(len(label) > 1 and label[0] in "+-0123456789" for label in self.problem.labels)
        if has_numbers and self.instance.puzzle.target in (None, "sorted"):
            return ["The tiles are text, not numbers, so 10 is ordered before 2."]
        return []

    @property
    def has_costs(self) -> bool:
        """Whether a plan's cost is something other than its length."""
        return isinstance(self.problem, MoveProblem) and bool(self.problem.costs)

    @cached_property
    def cost_notes(self) -> list[str]:
        """The cost of each move of the plan, with the total so far. Empty unless moves have costs."""
        if not self.has_costs:
            return []
        assert isinstance(self.problem, MoveProblem)
        costs = list(self.problem.costs_along(self.result.moves or ()))
        return [f"cost {cost}, total {total}" for cost, total in zip(costs, accumulate(costs))]

    def frame(self, board: Sequence[int], caption: str, mark: str, marked: Sequence[int]) -> Frame:
        """A full board, with its totals worked out."""
        totals = {
            line.place: Total(
                str(self.problem.tile(line.total([board[cell] for cell in line.cells]))),
                not all(condition.holds(board) for condition in line.conditions),
            )
            for line in self.lines
        }
        return Frame(self.problem.rows(board), self.layout, caption, mark, frozenset(marked), totals)

    def _opening(self) -> Frame:
        if isinstance(self.problem, MoveProblem):
            return self.frame(self.problem.start, "start", "moved", ())
        given = [cell for cell, tile in enumerate(self.problem.givens) if tile is not None]
        return Frame(self.start, self.layout, "start", "given", frozenset(given))

    def ends(self) -> list[Frame]:
        """The start and the end. A fill shows its start by its givens, and no answer has only a start."""
        if self.result.board is None:
            return [self._opening()]
        final = self.problem.codes(self.result.board)
        before = self.start_codes
        if isinstance(self.problem, FillProblem) and list(self.problem.givens) == before:
            given = [cell for cell, tile in enumerate(before) if tile is not None]
            return [self.frame(final, "", "given", given)]
        moved = [cell for cell, tile in enumerate(final) if tile != before[cell]]
        mark = "changed" if self.result.moves is None else "moved"
        last = self.frame(final, "end", mark, moved)
        return [self._opening(), last] if moved else [last]

    def steps(self) -> Iterator[Frame]:
        """The start, and the board after each move of the plan."""
        assert isinstance(self.problem, MoveProblem)
        yield self._opening()
        moves = self.result.moves or []
        for number, (name, label, board) in enumerate(zip(moves, self.labels, steps(self.problem, moves)), 1):
            frame = self.frame(board, f"{number}. {label}", "moved", self.problem.allowed[name].cells)
            yield replace(frame, note=self.cost_notes[number - 1]) if self.has_costs else frame
