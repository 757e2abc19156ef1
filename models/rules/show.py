"""A grounded rule as text that a person can find on the board."""

from collections.abc import Sequence
from functools import cached_property

from gridproof.models import regions
from gridproof.models.errors import clipped
from gridproof.models.rules import build, tree
from gridproof.models.shape import Shape
from gridproof.models.values import describe

_MOST_SHOWN = 12  # items of one list
_SMALLEST_NAMED_BLOCK = 6  # fewer cells are easier to read one by one


class RulePrinter:
    """Writes trees as text, with cells as r1c2 and whole lines by name. `labels` names any tiles of text."""

    def __init__(self, shape: Shape, labels: Sequence[str] = ()) -> None:
        self.shape = shape
        self.labels = labels

    @cached_property
    def _region_names(self) -> dict[frozenset[int], str]:
        named = [
            *((line, f"column {number}") for number, line in enumerate(regions.cols(self.shape), 1)),
            *((line, f"row {number}") for number, line in enumerate(regions.rows(self.shape), 1)),
            *zip(regions.diagonals(self.shape), ("the diagonal", "the antidiagonal")),
            (range(self.shape.size), "cells"),
        ]
        return {frozenset(line): name for line, name in named if len(line) > 1}

    def region(self, items: Sequence[tree.Node]) -> str | None:
        """The name of the line or block whose cells the items are, if there is one."""
        cells = frozenset(item.index for item in items if isinstance(item, tree.Cell))
        if len(cells) != len(items):
            return None
        return self._region_names.get(cells) or self._block(cells)

    def _block(self, cells: frozenset[int]) -> str | None:
        """The cells by their corners, if they fill a rectangle."""
        if len(cells) < _SMALLEST_NAMED_BLOCK:
            return None
        rows, columns = zip(*map(self.shape.place, cells))
        area = (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1)
        if len(cells) != area:
            return None
        return f"{self.shape.name(min(cells))} to {self.shape.name(max(cells))}"

    def __call__(self, node: tree.Node) -> str:
        """The tree as text, cut short if it is long."""
        return clipped(self._text(node), 200)

    def _text(self, node: tree.Node) -> str:
        match node:
            case tree.Const(value):
                return str(value) if value.bit_length() < 200 else f"a number of {value.bit_length()} bits"
            case tree.Cell(index):
                return self.shape.name(index)
            case tree.Sum():
                return self._sum(node)
            case tree.Product(items):
                name = self.region(items)
                return f"prod({name})" if name else self._joined(" * ", items)
            case tree.Quotient(item, divisor):
                return f"{self._operand(item)} // {divisor}"
            case tree.Remainder(item, divisor):
                return f"{self._operand(item)} % {divisor}"
            case tree.Max((item, _, _)) if node == build.absolute(item):
                return f"abs({self(item)})"
            case tree.If(test, then, otherwise):
                return f"{self._operand(then)} if {self(test)} else {self._operand(otherwise)}"
            case tree.Equal((left, right)):
                return self._compared(left, "==", right)
            case tree.Distinct((left, right)):
                return self._compared(left, "!=", right)
            case tree.AtMost(left, right):
                return self._compared(left, "<=", right)
            case tree.Not(tree.AtMost(left, right)):
                return self._compared(right, "<", left)
            case tree.Member(item, values):
                return f"{self(item)} in ({describe(values)})"
            case tree.Prime(item):
                return f"is_prime({self(item)})"
            case tree.Not(item):
                return f"not {self._operand(item)}"
            case tree.AllOf(items):
                return self._joined(" and ", items)
            case tree.AnyOf(items):
                return self._joined(" or ", items)
            case tree.Element(index, items):
                return f"[{self._joined(', ', items)}][{self(index)}]"
            case tree.Find(items, value):
                return f"the index of {self._side(value, items[0])} in {self._list(items)}"
            case tree.Ranked(items, rank):
                return f"sorted({self._list(items)})[{rank}]"
            case tree.Runs(items, lengths):
                return f"runs({self._flags(items)}) == {list(lengths)}"
            case tree.Connected(items):
                return f"connected({self._flags(items)})"
        function = type(node).__name__.lower()  # max, equal or distinct
        arguments = self.region(node.items) or self._joined(", ", node.items)
        return f"{function}({arguments})"

    def _list(self, items: Sequence[tree.Node]) -> str:
        return self.region(items) or f"[{self._joined(', ', items)}]"

    def _flags(self, flags: Sequence[tree.Node]) -> str:
        """Tests of the cells of a line are known by that line."""
        cells = {cell for flag in flags for cell in tree.cells_of(flag)}
        name = self.region([tree.Cell(cell) for cell in cells]) if len(cells) == len(flags) else None
        return name or self._joined(", ", flags)

    def _operand(self, node: tree.Node) -> str:
        """The node in brackets, unless it is one word or one call."""
        text = self(node)
        is_call = text.endswith(")") and text.split("(")[0].isidentifier() and text.count("(") == 1
        return text if " " not in text or is_call else f"({text})"

    def _joined(self, joint: str, items: Sequence[tree.Node]) -> str:
        write = self._operand if joint == " * " else self._clause
        shown = [write(item) for item in items[:_MOST_SHOWN]]
        if len(items) > _MOST_SHOWN:
            shown.append("...")
        return joint.join(shown)

    def _clause(self, node: tree.Node) -> str:
        """The node as an item of a list or of 'and' or 'or', where a comparison needs no brackets."""
        return self._operand(node) if isinstance(node, tree.AllOf | tree.AnyOf | tree.If) else self(node)

    def _compared(self, left: tree.Node, sign: str, right: tree.Node) -> str:
        return f"{self._side(left, right)} {sign} {self._side(right, left)}"

    def _side(self, node: tree.Node, other: tree.Node) -> str:
        """One side of a comparison. On a board of text, a constant that faces a cell is a tile."""
        if self.labels and isinstance(node, tree.Const) and isinstance(other, tree.Cell):
            return repr(self.labels[node.value])
        return self._operand(node) if isinstance(node, tree.Test | tree.If) else self(node)

    def _sum(self, node: tree.Sum) -> str:
        name = self.region(node.items) if set(node.weights) == {1} else None
        if name:
            parts = [f"sum({name})"]
        else:
            shown = zip(node.weights[:_MOST_SHOWN], node.items)
            parts = [_coefficient(weight) + self._operand(item) for weight, item in shown]
            if len(node.items) > _MOST_SHOWN:
                parts.append("...")
        if node.constant:
            parts.append(str(node.constant))
        return " + ".join(parts).replace("+ -", "- ")


def _coefficient(weight: int) -> str:
    """What stands before a term of this weight."""
    return {1: "", -1: "-"}.get(weight, f"{weight} * ")
