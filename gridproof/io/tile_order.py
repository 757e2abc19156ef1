"""Tiles that are not all integers are texts, and texts sort "10" before "2". That must surprise nobody."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from gridproof.io.errors import ReadError
from gridproof.io.reader.words import KEYBOARD, as_integer
from gridproof.models.errors import clipped
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree

_DECIMAL = re.compile(r"[-+]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,2})?", re.ASCII)
_FRACTION = re.compile(r"[-+]?\d{1,40}/[1-9]\d{0,39}", re.ASCII)
_NUMBER_IN_TEXT = re.compile(r"(?P<sign>(?<!\w)-\W?)?(?P<digits>\d{1,40}(?:,\d{3}\b){0,9}(?:\.\d{1,20})?)")
_HEXADECIMAL = re.compile("[0-9A-F]+|[0-9a-f]+")
_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_ORDERING_NODES = tree.AtMost | tree.Max | tree.Ranked | tree.Sum


def _value(tile: str, has_decimal_commas: bool) -> Fraction | None:
    plain = tile.translate(KEYBOARD).replace("," if has_decimal_commas else ".", ".")
    if _DECIMAL.fullmatch(plain) or _FRACTION.fullmatch(plain):
        return Fraction(plain)
    integer = as_integer(tile)
    return None if integer is None else Fraction(integer)


def sorted_by_value(tiles: Collection[str], source: str) -> list[str] | None:
    """None unless every tile is a number, such as 1.5, 1,5 or 3/2."""
    has_decimal_commas = any("," in tile and as_integer(tile) is None for tile in tiles)
    value_of = {}
    tile_of: dict[Fraction, str] = {}
    for tile in dict.fromkeys(tiles):
        value = _value(tile, has_decimal_commas)
        if value is None:
            return None
        value_of[tile] = value
        tile_of.setdefault(value, tile)
    for tile, value in value_of.items():
        if tile_of[value] != tile:
            cause = f"{clipped(tile_of[value])!r} and {clipped(tile)!r} are equal, so they cannot be sorted"
            raise ReadError(f"{cause}; write them alike, or give their order with --target", source=source)
    return sorted(tiles, key=value_of.__getitem__)


def _padded(number: re.Match[str]) -> str:
    """Digits that sort as the number does."""
    size = int(Fraction(number["digits"].replace(",", "")) * 10**20)
    return str(2 * 10**90 + (-size if number["sign"] else size))


def misordered(tiles: Collection[str]) -> tuple[str, str] | None:
    """Two tiles, of which the first comes earlier as text, and later by the numbers in it."""
    as_text = sorted(set(tiles))
    if len(set(map(len, as_text))) == 1 and _HEXADECIMAL.fullmatch("".join(as_text)):
        return None
    by_numbers = sorted(as_text, key=lambda tile: _NUMBER_IN_TEXT.sub(_padded, tile.translate(KEYBOARD)))
    return next((pair for pair in zip(as_text, by_numbers) if pair[0] != pair[1]), None)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def are_quoted(tiles: Collection[str], board: Any) -> bool:
    """Whether the tiles with a digit all stood in quotes by choice, as the texts in a program's lists do.

    An array has made texts of its tiles by itself, and a spreadsheet quotes whatever has a comma.
    """
    if not isinstance(board, str | list | tuple):
        return False
    written = board if isinstance(board, str) else repr(board)
    is_csv = '","' in written and "[" not in written
    quoted = [text for text in _QUOTED.findall(written) if not (is_csv and "," in text)]
    return sum(map(_has_digit, quoted)) >= sum(map(_has_digit, tiles))


def orders_tiles(problem: MoveProblem) -> bool:
    """Whether a rule, a guard or a cost on these tiles of text asks which of two is the greater."""
    nodes = (node for node in tree.nodes_of(problem.tests) if isinstance(node, _ORDERING_NODES))
    return any(isinstance(child, tree.Cell) for node in nodes for child in tree.children(node))
