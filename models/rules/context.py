"""What grounding carries along: a budget of work, the codes of texts, and what keeps Python from raising."""

import ast
from collections.abc import Mapping, Sequence

from gridproof.models import deadline
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import Interval, combine
from gridproof.models.rules.operands import (
    Filtered,
    Guarded,
    Maybe,
    Mistake,
    Operand,
    Table,
    Text,
    as_known_list,
    check_bits,
    length,
)
from gridproof.models.values import MAX_VALUE, Values

MAX_WORK = 2_000_000
WORK_PER_CELL = 20

_ANY_TILE = range(-MAX_VALUE, MAX_VALUE + 1)

Watched = Mapping[ast.AST, list[Operand]]
"""Parts of expressions, each with a list that gets what the part stands for, whenever it is reached."""


class Context:
    """For the expressions of one board. `words` are its texts in order, and `tiles` what a cell can hold.

    The budget is about one unit for each item made or visited. Work is charged before it is done, so that a
    refusal comes before the time or the memory is spent.

    `needs` are the tests that must hold for the evaluation so far to have raised no error.
    """

    def __init__(
        self,
        cells: int,
        words: Sequence[str] = (),
        tiles: Values | None = None,
        watched: Watched | None = None,
    ) -> None:
        self.watched = watched or {}
        self.left = self._limit = MAX_WORK + WORK_PER_CELL * cells
        self.words = words
        self.tiles = tiles or _ANY_TILE
        self.needs: list[tree.Node] = []
        self._codes = {word: tree.Const(code) for code, word in enumerate(words)}
        self._bounds: dict[int, tuple[tree.Node, Interval]] = {}  # by id; holding the node keeps that unique

    def spend(self, units: int) -> None:
        """Charge for some work, and refuse the rule if the budget does not cover it."""
        self.left -= units
        if self.left < 0:
            raise Mistake(f"the rules grow past the limit of {self._limit:,} items on this board")
        deadline.spend(units)

    def sequence(self, operand: Operand) -> Sequence[Operand]:
        """The operand, which must be a list of known length or a constant text. Each item is charged for."""
        if isinstance(operand, Text) and operand.word is not None:
            self.spend(4 * len(operand.word))
            return list(map(self.text, operand.word))
        items = as_known_list(operand)
        self.spend(length(items))
        return items

    def guarded(self, operand: Operand) -> list[Guarded]:
        """The items of any list, filtered or not, each with its test. Each item is charged for."""
        if isinstance(operand, Filtered):
            self.spend(4 * len(operand.items))
            return operand.items
        return [(tree.TRUE, item) for item in self.sequence(operand)]

    def text(self, word: str) -> Text:
        """A constant text as an operand."""
        return Text(self._codes.get(word), word)

    def operand(self, value: object) -> Operand:
        """A parameter's value as an operand."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Mapping):
            entries = {key: self.operand(item) for key, item in value.items()}
            return Table(list(map(self.text, entries)), entries)
        return tuple(map(self.operand, value)) if isinstance(value, tuple) else value

    def bounds(self, node: tree.Node) -> Interval:
        """An interval that holds every value of the node."""
        if isinstance(node, tree.Cell):
            return self.tiles[0], self.tiles[-1]
        if id(node) not in self._bounds:
            parts = [self.bounds(child) for child in tree.children(node)]
            self.spend(1 + len(parts))
            if isinstance(node, tree.Product):
                check_bits(sum(max(-low, high).bit_length() for low, high in parts))
            self._bounds[id(node)] = node, combine(node, parts)
        return self._bounds[id(node)][1]

    def need(self, test: tree.Node) -> None:
        """Note that Python raises an error here unless the test holds."""
        if test != tree.TRUE:
            self.needs.append(test)

    def take_needs(self, kept: int) -> tree.Node:
        """Take off all needs but the first `kept`, as one test."""
        if len(self.needs) == kept:
            return tree.TRUE
        taken = {id(test): test for test in self.needs[kept:]}
        del self.needs[kept:]
        self.spend(len(taken))
        return build.all_of(taken.values())

    def not_none(self, operand: Operand) -> Operand:
        """The operand, for a use in which None is an error."""
        if not isinstance(operand, Maybe):
            return operand
        self.need(operand.test)
        return operand.item
