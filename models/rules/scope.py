"""The names that a rule can use on one board."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from difflib import get_close_matches

from gridproof.models.errors import InputError
from gridproof.models.rules import board
from gridproof.models.rules.context import Context
from gridproof.models.rules.functions import FUNCTIONS
from gridproof.models.rules.operands import Mistake, Operand
from gridproof.models.shape import Shape

_CELL = re.compile(r"r[0-9]+c[0-9]+")
_ADVICE_ON_NAMES = {
    "set": "use distinct(...) or equal(...); to count different values, sum(v in cells for v in range(10))",
    "columns": "did you mean 'cols'?",
    "board": "did you mean 'grid'?",
    "tuple": "write a list in square brackets",
    "int": "a condition already counts as 0 or 1",
    "true": "did you mean True?",
    "false": "did you mean False?",
}


class Scope:
    """What each name stands for. A parameter hides a built-in name, and a region is made only when named.

    Without `board_names`, as for `values` and `guard`, the cells and regions cannot be named.
    """

    def __init__(
        self,
        shape: Shape,
        context: Context,
        parameters: Mapping[str, Operand],
        board_names: board.BoardNames | None = None,
    ) -> None:
        self.shape = shape
        self.context = context
        self.parameters = parameters
        self._board = board_names
        self._known: dict[str, Operand] = {"height": shape.height, "width": shape.width}
        self._known.update(FUNCTIONS, **parameters)

    def having(self, names: Mapping[str, Operand]) -> "Scope":
        """This scope with further names. The two share their context."""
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
        if name in board.NAMES or name == "start" or _CELL.fullmatch(name):
            return self._on_board(name)
        if name in ("a", "b") and "moved" in self._known:
            raise Mistake(f"{name} is only for a move of two cells, which is a swap; for any move, use moved")
        raise Mistake(f"unknown name {name!r}; {self._advice(name, local_names)}")

    def _on_board(self, name: str) -> Operand:
        if self._board is None:
            raise Mistake(f"{name} cannot be named here, where the board is out of sight")
        if name in board.NAMES:
            return self._board.named(name)
        try:
            return self._board.cells[self.shape.cell(name)]
        except InputError as error:
            raise Mistake(str(error)) from None

    def _advice(self, name: str, local_names: Iterable[str]) -> str:
        """The name may be a slip, or a parameter that this run has left out."""
        if name in _ADVICE_ON_NAMES:
            return _ADVICE_ON_NAMES[name]
        known = {*self._known, "n", *local_names, *(board.NAMES if self._board else ())}
        as_parameter = f"give it under [params] in an instance, or with --set {name[:100]}=..."
        for spelling in name[:100], name[:100].lower():
            for near in get_close_matches(spelling, sorted(known), n=1, cutoff=0.8):
                return f"did you mean {near!r}?"
        for near in get_close_matches(name[:100], sorted(known), n=1):
            return f"did you mean {near!r}? If it is a parameter, {as_parameter}"
        return f"if it is a parameter, {as_parameter}"
