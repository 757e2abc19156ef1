"""The names that a rule can use on one board."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy

from gridproof.models import deadline, regions
from gridproof.models.errors import suggest
from gridproof.models.rules.functions import FUNCTIONS
from gridproof.models.rules.operands import Budget, Mistake, Operand, Text, as_int, word_of
from gridproof.models.rules.tree import Cell, Const
from gridproof.models.shape import Shape

_REGIONS: dict[str, Callable[[Shape], list[regions.Region]]] = {
    "grid": regions.rows,
    "rows": regions.rows,
    "cols": regions.cols,
    "diagonals": regions.diagonals,
    "broken_diagonals": regions.broken_diagonals,
    "lines": regions.lines,
    "neighbours": regions.neighbours,
}
_BOARD_NAMES = {*_REGIONS, "cells", "blocks", "windows"}
BUILT_IN = {*_BOARD_NAMES, *FUNCTIONS, "height", "width", "n", "start"}
_ADVICE_ON_NAMES = {
    "set": "use distinct(...) or equal(...)",
    "columns": "did you mean 'cols'?",
    "board": "did you mean 'grid'?",
    "list": "write a list in square brackets",
    "int": "a condition already counts as 0 or 1",
    "true": "did you mean True?",
    "false": "did you mean False?",
}


class Scope:
    """What each name stands for on one board. A region is made only when a rule first names it.

    `labels` lists, in order, every tile and quoted text of a board whose tiles are not numbers.
    Where `sees_board` is false, as for `values` and `guard`, the cells and regions cannot be named.
    """

    def __init__(
        self, shape: Shape, names: Mapping[str, Operand], labels: Sequence[str] = (), sees_board: bool = True
    ) -> None:
        self.shape = shape
        self.sees_board = sees_board
        self.budget = Budget(shape.size)
        self._codes = {label: code for code, label in enumerate(labels)}
        self._known: dict[str, Operand] = {"height": shape.height, "width": shape.width, **FUNCTIONS, **names}
        if sees_board:
            self._known.update(blocks=self._blocks, windows=self._windows)

    def text(self, literal: str) -> Text:
        """The tile that a quoted text stands for."""
        if self._codes:
            return Text(Const(self._codes[literal]), literal)
        if word_of(self._known.get("move")) is None:
            raise Mistake("this board's tiles are numbers, so write them without quotes")
        return Text(None, literal)

    def having(self, names: Mapping[str, Operand]) -> "Scope":
        """This scope with further names. The two spend one budget."""
        wider = copy(self)
        wider._known = {**self._known, **names}
        return wider

    def lookup(self, name: str, local_names: Iterable[str]) -> Operand:
        """What a name stands for. `local_names` serve only as suggestions when it is unknown."""
        if name not in self._known:
            self._known[name] = self._make(name, local_names)
        return self._known[name]

    def _make(self, name: str, local_names: Iterable[str]) -> Operand:
        if name == "n":
            if not self.shape.is_square:
                raise Mistake(f"n is the side of a square, and this board is {self.shape}")
            return self.shape.height
        if name in BUILT_IN and not self.sees_board:
            raise Mistake(f"{name} cannot be named here, where the board is out of sight")
        if name == "cells":
            return [Text(Cell(cell)) if self._codes else Cell(cell) for cell in range(self.shape.size)]
        if name in _REGIONS:
            return self._tiles(_REGIONS[name](self.shape))
        if name in ("a", "b") and "moved" in self._known:
            raise Mistake(f"{name} is only for a move of two cells, which is a swap; for any move, use moved")
        advice = _ADVICE_ON_NAMES.get(name) or suggest(name, {*self._names(), *local_names})
        raise Mistake(f"unknown name {name!r}; {advice}")

    def _names(self) -> set[str]:
        names = {*self._known, "n"}
        return names | _BOARD_NAMES if self.sees_board else names

    def _tiles(self, found: list[regions.Region]) -> list[list[Operand]]:
        """The regions, with the operand of each cell in place of its number."""
        cells = self.lookup("cells", ())
        deadline.spend(sum(map(len, found)))
        return [[cells[cell] for cell in region] for region in found]

    def _box_sides(self, height: Operand, width: Operand) -> tuple[int, int]:
        sides = as_int(height, "a height"), as_int(width, "a width")
        if min(sides) < 1:
            raise Mistake("the height and the width must be at least 1")
        return sides

    # A rule may pass h, w and wrap as keywords, so those names are part of the language.

    def _blocks(self, budget: Budget, h: Operand, w: Operand) -> Operand:
        height, width = self._box_sides(h, w)
        if self.shape.height % height or self.shape.width % width:
            raise Mistake(f"blocks of {height}x{width} do not tile a {self.shape} board")
        budget.spend(4 * self.shape.size)
        return self._tiles(regions.blocks(self.shape, height, width))

    def _windows(self, budget: Budget, h: Operand, w: Operand, wrap: Operand = False) -> Operand:
        height, width = self._box_sides(h, w)
        budget.spend((3 + height * width) * self.shape.size)
        wraps = bool(as_int(wrap, "wrap"))
        return self._tiles(regions.windows(self.shape, height, width, wraps))
