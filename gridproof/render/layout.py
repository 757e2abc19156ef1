"""What a picture shows beside the tiles: holes, the borders of regions, and clues.

All of it is read from the structure of the rules, so a new genre is drawn without being known.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gridproof.models import regions
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.regions import Region
from gridproof.models.rules import tree
from gridproof.models.shape import Place, Shape

Division = Mapping[Place, int]
"""The number of the region that each place is in. A place may be in none."""
Clues = Mapping[Place, str]
"""The numbers that go before a stretch of cells, with spaces between: in a hole, or in row or column -1."""
Segment = tuple[float, float, float, float]
"""From one x and y to another, where a cell is 1 wide and 1 high."""

_CAGE_INSET = 0.1  # of a cell
_SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))


@dataclass(frozen=True)
class Layout:
    """Regions have heavy `walls`, and those of a second partition are `cages`. `corners` has their totals.

    A board that `is_shaded` shows 1 as a dark cell, and `printed` is the text on such a board's cells.
    """

    shape: Shape
    walls: Division = field(default_factory=dict)
    cages: Division = field(default_factory=dict)
    corners: Mapping[Place, str] = field(default_factory=dict)
    across: Clues = field(default_factory=dict)
    down: Clues = field(default_factory=dict)
    is_shaded: bool = False
    printed: Mapping[Place, str] = field(default_factory=dict)

    @property
    def left(self) -> dict[int, str]:
        """The clue to the left of each row that has one."""
        return {row: clue for (row, column), clue in self.across.items() if column < 0}

    @property
    def above(self) -> dict[int, list[str]]:
        """The numbers above each column that has any."""
        return {column: clue.split() for (row, column), clue in self.down.items() if row < 0}

    @cached_property
    def in_holes(self) -> dict[Place, tuple[str, str]]:
        """If any hole has a clue, those in each: for the cells below it, and for the cells to its right."""
        holes = sorted(self.shape.holes)
        clues = {hole: (self.down.get(hole, ""), self.across.get(hole, "")) for hole in holes}
        return clues if any(map(any, clues.values())) else {}

    def borders(self, width: float = 1, height: float = 1) -> dict[str, str]:
        """SVG paths, for cells of this size. The cells have an edge if there are holes to tell them from."""
        edge = dict.fromkeys(self.shape.places, 0) if self.shape.holes else {}
        return {
            "edge": path_of(_outline(edge), width, height),
            "cages": path_of(_outline(self.cages, _CAGE_INSET), width, height),
            "walls": path_of(_outline(self.walls), width, height),
        }


def _outline(division: Division, inset: float = 0) -> Iterator[Segment]:
    """The border of each region, drawn so far inside it."""
    for (row, column), region in division.items():
        for down, right in _SIDES:
            if division.get((row + down, column + right)) == region:
                continue
            ends: list[float] = []
            for along_y, along_x in ((right, down), (-right, -down)):
                reach = 0.5
                if division.get((row + along_y, column + along_x)) != region:
                    reach -= inset  # an outer corner
                elif division.get((row + along_y + down, column + along_x + right)) == region:
                    reach += inset  # an inner corner
                ends.append(column + 0.5 + right * (0.5 - inset) + along_x * reach)
                ends.append(row + 0.5 + down * (0.5 - inset) + along_y * reach)
            yield ends[0], ends[1], ends[2], ends[3]


def path_of(segments: Iterator[Segment], width: float, height: float) -> str:
    """The segments as the data of an SVG path, for cells of this size. Two regions share their border."""
    ordered = (sorted([(x1, y1), (x2, y2)]) for x1, y1, x2, y2 in segments)
    pieces = (
        f"M{x1 * width:g} {y1 * height:g}L{x2 * width:g} {y2 * height:g}" for (x1, y1), (x2, y2) in ordered
    )
    return "".join(dict.fromkeys(pieces))


def _is_plain_sum(node: tree.Node) -> bool:
    return isinstance(node, tree.Sum) and set(node.weights) == {1} and node.constant == 0


def fixed_totals(problem: Problem) -> tuple[dict[frozenset[int], int], dict[frozenset[int], int]]:
    """The sums and the products that the rules set to a number, each by its cells."""
    sums: dict[frozenset[int], int] = {}
    products: dict[frozenset[int], int] = {}
    if problem.labels:
        return sums, products
    for condition in problem.conditions:
        test = condition.test
        if not isinstance(test, tree.Equal):
            continue
        numbers = [item.value for item in test.items if isinstance(item, tree.Const)]
        for item in test.items if numbers else ():
            if not all(isinstance(part, tree.Cell) for part in tree.children(item)):
                continue
            if isinstance(item, tree.Cell) or _is_plain_sum(item):
                sums[frozenset(tree.cells_of(item))] = numbers[0]
            elif isinstance(item, tree.Product):
                products[frozenset(tree.cells_of(item))] = numbers[0]
    return sums, products


def _drawn_partitions(problem: Problem) -> list[list[Region]]:
    """At most two. One whose regions are of one size, as boxes are, comes first."""
    partitions = [[region for region in partition if region] for partition in problem.partitions]
    dividing = [found for found in partitions if found and len(found[0]) < problem.shape.size]
    different = {frozenset(found): found for found in dividing}
    return sorted(different.values(), key=lambda found: len(set(map(len, found))) > 1)[:2]


def _division(shape: Shape, partition: Sequence[Region]) -> Division:
    return {shape.place(cell): number for number, region in enumerate(partition) for cell in region}


def _corners(problem: Problem, partitions: list[list[Region]]) -> dict[Place, str]:
    """The total of each region, in its first cell. A total that all of a partition share is no clue."""
    sums, products = fixed_totals(problem)
    texts = {cells: f"{total}x" for cells, total in products.items()}
    texts.update({cells: str(total) for cells, total in sums.items()})
    corners: dict[Place, str] = {}
    for partition in partitions:
        totals = {problem.shape.place(region[0]): texts.get(frozenset(region)) for region in partition}
        if len(totals) == 1 or len(set(totals.values())) > 1:
            corners.update({place: total for place, total in totals.items() if total})
    return corners


def _sums_of_stretches(problem: Problem) -> tuple[Clues, Clues] | None:
    """The sum before each stretch between holes, if each has one, and they are not just the lines' sums."""
    shape = problem.shape
    if not shape.holes:
        return None
    sums, _ = fixed_totals(problem)
    across: dict[Place, str] = {}
    down: dict[Place, str] = {}
    directions = [(across, regions.across(shape), 0, 1), (down, regions.down(shape), 1, 0)]
    for clues, stretches, up, left in directions:
        for stretch in stretches:
            if frozenset(stretch) not in sums:
                return None
            row, column = shape.place(stretch[0])
            clues[row - up, column - left] = str(sums[frozenset(stretch)])
    totals = {*across.values(), *down.values()}
    return (across, down) if len(totals) > 1 else None


def _runs_of_lines(problem: Problem) -> tuple[Clues, Clues]:
    """The lengths of the runs that the rules ask of whole rows and columns."""
    tests = (condition.test for condition in problem.conditions)
    runs = {frozenset(tree.cells_of(test)): test.lengths for test in tests if isinstance(test, tree.Runs)}
    clues = {cells: " ".join(map(str, lengths)) or "0" for cells, lengths in runs.items()}
    rows = map(frozenset, regions.rows(problem.shape))
    columns = map(frozenset, regions.cols(problem.shape))
    across = {(row, -1): clues[cells] for row, cells in enumerate(rows) if cells in clues}
    down = {(-1, column): clues[cells] for column, cells in enumerate(columns) if cells in clues}
    return across, down


def _is_map(value: Any, shape: Shape) -> bool:
    """Whether a parameter has a number, a text or nothing for each place."""
    if not isinstance(value, list | tuple) or len(value) != shape.height:
        return False
    if not all(isinstance(row, list | tuple) and len(row) == shape.width for row in value):
        return False
    return all(isinstance(item, int | str | None) for row in value for item in row)


def _printed(problem: Problem, params: Mapping[str, Any]) -> dict[Place, str]:
    """The first map among the parameters that is not already drawn as regions."""
    shape = problem.shape
    for value in params.values():
        if not _is_map(value, shape):
            continue
        labels = {cell: label for cell, label in enumerate(shape.unfold(value)) if label is not None}
        members: dict[object, list[int]] = {}
        for cell, label in labels.items():
            members.setdefault(label, []).append(cell)
        if tuple(map(tuple, members.values())) not in problem.partitions:
            return {shape.place(cell): str(label) for cell, label in labels.items()}
    return {}


def layout_of(problem: Problem, params: Mapping[str, Any]) -> Layout:
    """How to draw boards of this problem, whose puzzle has these parameters."""
    shape = problem.shape
    partitions = _drawn_partitions(problem)
    numbers = problem.values if isinstance(problem, FillProblem) and not problem.labels else ()
    is_shaded = tuple(numbers[:3]) == (0, 1)
    across, down = _sums_of_stretches(problem) or _runs_of_lines(problem)
    has_runs = is_shaded and bool(across or down)  # whose lists may chance to have the shape of a map
    return Layout(
        shape,
        walls=_division(shape, partitions[0]) if partitions else {},
        cages=_division(shape, partitions[1]) if len(partitions) > 1 else {},
        corners=_corners(problem, partitions) if partitions else {},
        across=across,
        down=down,
        is_shaded=is_shaded,
        printed=_printed(problem, params) if is_shaded and not has_runs else {},
    )
