"""A fill whose cells are any rational numbers, and whose rules are linear equations.

On a board, a whole number is an integer and any other is text, such as "4/11" or "0.5". The code of a tile is
the number itself. So where other problems have only integers, this one may have fractions.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.rules.evaluate import Board
from gridproof.models.shape import Rows, Tile

VALUES = "rationals"  # in place of an expression, as the puzzle's `values`
SOME_VALUES = range(-(2**60), 2**60)  # for what needs only a sample, or a size for its numbers
MOST_CELLS = 2500

_WRITTEN = re.compile(r"-?[0-9]{1,400}(\.[0-9]{1,400}|/[1-9][0-9]{0,399})")


def number_of(tile: Tile | None) -> Fraction | None:
    """None for a blank, and for a text that is no fraction or decimal."""
    is_number = isinstance(tile, int) or (tile is not None and _WRITTEN.fullmatch(tile))
    return Fraction(tile or 0) if is_number else None


def _as_decimal(number: Fraction) -> str | None:
    """None unless it is exact."""
    for places in range(1, number.denominator.bit_length() + 1):
        if 10**places % number.denominator == 0:
            whole, part = divmod(int(abs(number) * 10**places), 10**places)
            return f"{'-' * (number < 0)}{whole}.{part:0{places}}"
    return None


def written(number: Fraction, as_decimal: bool) -> Tile:
    """The tile for a number. One that has no exact decimal is a fraction."""
    if number.denominator == 1:
        return int(number)
    return (as_decimal and _as_decimal(number)) or str(number)


@dataclass(frozen=True, kw_only=True)
class RationalProblem(FillProblem):
    """It `has_decimals` if its givens were written so."""

    has_decimals: bool = False

    def allows(self, code: int) -> bool:
        return True

    def tile(self, code: int) -> Tile:
        return written(Fraction(code), self.has_decimals)

    def codes(self, rows: Rows) -> tuple[int, ...]:
        return cast(tuple[int, ...], tuple(number_of(tile) or 0 for tile in self.shape.unfold(rows)))

    def rows(self, board: Board) -> list[list[Tile]]:
        """All in fractions, if any one has to be."""
        tiles: list[Any] = [self.tile(code) for code in board]
        if any("/" in str(tile) for tile in tiles):
            tiles = [written(Fraction(code), as_decimal=False) for code in board]
        return self.shape.fold(tiles)


def require_integers(problem: Problem, why: str) -> None:
    """Refuse what has no meaning over the rationals. `why` goes on from "so"."""
    if isinstance(problem, RationalProblem):
        raise InputError(f"the cells may be any rational numbers, so {why}")
