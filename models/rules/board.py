"""The names and functions by which a rule sees the board."""

from collections.abc import Callable
from functools import cached_property

from gridproof.models import deadline, regions
from gridproof.models.errors import counted
from gridproof.models.regions import Region
from gridproof.models.rules import build, lookups, tree
from gridproof.models.rules.context import Context
from gridproof.models.rules.operands import (
    Mistake,
    Operand,
    Text,
    as_int,
    as_node,
    as_test,
    comparable,
    is_list,
    length,
)
from gridproof.models.shape import Shape

_REGIONS: dict[str, Callable[[Shape], list[Region]]] = {
    "rows": regions.rows,
    "cols": regions.cols,
    "diagonals": regions.diagonals,
    "broken_diagonals": regions.broken_diagonals,
    "lines": regions.lines,
    "neighbours": regions.neighbours,
    "across": regions.across,
    "down": regions.down,
}
_MEMBERS = ("cells", "grid", "positions", "blocks", "windows", "around", "regions", "where", "connected")
NAMES = {*_REGIONS, *_MEMBERS}

_OUT_OF_REACH = 2  # a place so far off the board has no cell beside it


def shape_of_map(operand: Operand) -> tuple[int, int] | None:
    """The height and the width of a list of equally long lists."""
    if not isinstance(operand, list | tuple) or not all(map(is_list, operand)):
        return None
    widths = set(map(length, operand))
    return (len(operand), widths.pop()) if len(widths) == 1 else None


class BoardNames:
    """Each of `_MEMBERS` is what a rule means by that name. A rule may pass their arguments as keywords.

    `partitions` collects the ways in which the rules have divided the board, for pictures to show.
    """

    def __init__(self, shape: Shape, has_text: bool) -> None:
        self._shape = shape
        self._has_text = has_text
        self._found: dict[tree.Node, tuple[tree.Node, Operand]] = {}  # by value: `where`'s need and place
        self.partitions: dict[tuple[Region, ...], None] = {}

    def named(self, name: str) -> Operand:
        """What one of `NAMES` stands for."""
        return self._tiles(_REGIONS[name](self._shape)) if name in _REGIONS else getattr(self, name)

    @cached_property
    def _nodes(self) -> tuple[tree.Node, ...]:
        return tuple(map(tree.Cell, range(self._shape.size)))

    @cached_property
    def cells(self) -> list[Operand]:
        return list(map(Text, self._nodes) if self._has_text else self._nodes)

    @property
    def grid(self) -> Operand:
        return self._shape.fold_with(self.cells, None)

    @property
    def positions(self) -> Operand:
        return self._shape.places

    def _tiles(self, found: list[Region]) -> list[list[Operand]]:
        """The regions, with the operand of each cell in place of its number."""
        deadline.spend(sum(map(len, found)))
        cells = self.cells
        return [[cells[cell] for cell in region] for region in found]

    def blocks(self, context: Context, h: Operand, w: Operand) -> Operand:
        height, width = _box_sides(h, w)
        if self._shape.height % height or self._shape.width % width:
            raise Mistake(f"blocks of {height}x{width} do not tile a {self._shape} board")
        context.spend(4 * self._shape.size)
        found = regions.blocks(self._shape, height, width)
        self.partitions[tuple(found)] = None
        return self._tiles(found)

    def windows(self, context: Context, h: Operand, w: Operand, wrap: Operand = False) -> Operand:
        height, width = _box_sides(h, w)
        context.spend((3 + height * width) * self._shape.rectangle.size)
        wraps = bool(as_int(wrap, "wrap"))
        return self._tiles(regions.windows(self._shape, height, width, wraps))

    def around(self, context: Context, r: Operand, c: Operand, diagonal: Operand = False) -> Operand:
        """The cells beside a place, which may depend on the board."""
        shape = self._shape
        has_corners = bool(as_int(diagonal, "diagonal"))

        def in_row(row: int) -> Operand:
            def beside(column: int) -> Operand:
                context.spend(10)
                return [self.cells[cell] for cell in regions.around(shape, row, column, has_corners)]

            return lookups.by_number(context, as_node(c), -_OUT_OF_REACH, shape.width + 1, beside)

        return lookups.by_number(context, as_node(r), -_OUT_OF_REACH, shape.height + 1, in_row)

    def regions(self, context: Context, labels: Operand) -> Operand:
        """Each label of a map with its cells, in order of first appearance."""
        self._require_own_shape(context, labels)
        context.spend(4 * self._shape.size)
        members: dict[Operand, list[int]] = {}
        for cell, (row, column) in enumerate(self._shape.places):
            label = labels[row][column]
            if label is None:
                continue
            if lookups.key_of(label) is None:
                raise Mistake(f"the label of {self._shape.name(cell)} must be a constant number or text")
            members.setdefault(label, []).append(cell)
        found = [tuple(cells) for cells in members.values()]
        self.partitions[tuple(found)] = None
        return list(zip(members, self._tiles(found)))

    def _require_own_shape(self, context: Context, labels: Operand) -> None:
        shape = self._shape
        if not isinstance(labels, list | tuple) or not all(map(is_list, context.sequence(labels))):
            raise Mistake("this needs a map: a text of several lines, or a list of rows")
        found = shape_of_map(labels)
        if found is None:
            for number, row in enumerate(labels, 1):
                if length(row) != shape.width:
                    count = counted(length(row), "label")
                    raise Mistake(f"row {number} of this map has {count}, but the board is {shape}")
        height, width = found or (0, 0)
        if (height, width) != (shape.height, shape.width):
            raise Mistake(f"this map is {height}x{width}, but the board is {shape}")

    def where(self, context: Context, value: Operand) -> Operand:
        """The row and the column of the first cell that holds the value."""
        if isinstance(value, Text) and value.code is None:
            value = Text(tree.Const(-1))  # which is no tile's code
        _, node = comparable([self.cells[0], context.not_none(value)])
        if isinstance(node, tree.Const | tree.Cell) and node in self._found:
            is_found, place = self._found[node]
        else:
            is_found, place = self._where(context, node)
            if isinstance(node, tree.Const | tree.Cell):  # larger trees are slow to hash
                self._found[node] = is_found, place
        context.need(is_found)
        return place

    def _where(self, context: Context, value: tree.Node) -> tuple[tree.Node, Operand]:
        shape = self._shape
        context.spend(3 * shape.size)
        cell = tree.Find(self._nodes, value)
        is_found = build.at_most(cell, tree.Const(shape.size - 1))
        return is_found, lookups.by_number(context, cell, 0, shape.size - 1, shape.place)

    def connected(self, context: Context, flags: Operand) -> Operand:
        """Whether the cells whose condition holds form at most one piece."""
        tests = context.sequence(flags)
        if length(tests) != self._shape.size:
            count = counted(self._shape.size, "cell")
            raise Mistake(f"this needs a condition for each of the {count}, and has {length(tests):,}")
        context.spend(10 * len(tests))
        return build.connected(map(as_test, tests), regions.neighbours(self._shape))


def _box_sides(height: Operand, width: Operand) -> tuple[int, int]:
    sides = as_int(height, "a height"), as_int(width, "a width")
    if min(sides) < 1:
        raise Mistake("the height and the width must be at least 1")
    return sides
