"""A grounded rule as text that a person can find on the board."""

from collections.abc import Sequence
from functools import cached_property

from gridproof.models import regions
from gridproof.models.errors import clipped
from gridproof.models.rules import build, tree
from gridproof.models.shape import Shape
from gridproof.models.values import describe

_MOST_SHOWN = 12


class Shower:
    """Names cells as r1c2, and whole lines by name. `labels` names the tiles of a board of text."""

    def __init__(self, shape: Shape, labels: Sequence[str] = ()) -> None:
        self.shape, self.labels = shape, labels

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
        cells = frozenset(item.index for item in items if isinstance(item, tree.Cell))
        return self._region_names.get(cells) or self._block(cells) if len(cells) == len(items) else None

    def _block(self, cells: frozenset[int]) -> str | None:
        """A rectangle, by its corners."""
        rows, columns = ({divmod(cell, self.shape.width)[axis] for cell in cells} for axis in (0, 1))
        if len(cells) < 6 or len(cells) != (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1):
            return None
        return f"{self.shape.name(min(cells))} to {self.shape.name(max(cells))}"

    def __call__(self, node: tree.Node) -> str:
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
                return f"prod({name})" if (name := self.region(items)) else self._joined(" * ", items)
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
        return f"{type(node).__name__.lower()}({self.region(node.items) or self._joined(', ', node.items)})"

    def _operand(self, node: tree.Node) -> str:
        text = self(node)
        is_call = text.endswith(")") and text.split("(")[0].isidentifier() and text.count("(") == 1
        return text if " " not in text or is_call else f"({text})"

    def _joined(self, joint: str, items: Sequence[tree.Node]) -> str:
        shown = map(self._operand if joint == " * " else self._clause, items[:_MOST_SHOWN])
        return joint.join([*shown, *["..."] * (len(items) > _MOST_SHOWN)])

    def _clause(self, node: tree.Node) -> str:
        return self._operand(node) if isinstance(node, tree.AllOf | tree.AnyOf | tree.If) else self(node)

    def _compared(self, left: tree.Node, sign: str, right: tree.Node) -> str:
        def side(node: tree.Node, other: tree.Node) -> str:
            if self.labels and isinstance(node, tree.Const) and isinstance(other, tree.Cell):
                return repr(self.labels[node.value])
            return self._operand(node) if isinstance(node, tree.Test | tree.If) else self(node)

        return f"{side(left, right)} {sign} {side(right, left)}"

    def _sum(self, node: tree.Sum) -> str:
        if set(node.weights) == {1} and (name := self.region(node.items)):
            parts = [f"sum({name})"]
        else:
            parts = [
                {1: "", -1: "-"}.get(weight, f"{weight} * ") + self._operand(item)
                for weight, item in zip(node.weights[:_MOST_SHOWN], node.items)
            ] + ["..."] * (len(node.items) > _MOST_SHOWN)
        return " + ".join(parts + [str(node.constant)] * bool(node.constant)).replace("+ -", "- ")
