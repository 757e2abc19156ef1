"""Tiles that are not all integers are texts, and texts sort "10" before "2". That must surprise nobody."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from gridproof.io.boards import Reading
from gridproof.io.errors import ReadError
from gridproof.io.reader.proposals import Doubt, Note
from gridproof.io.reader.words import KEYBOARD, as_integer
from gridproof.models.errors import clipped
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules import tree
from gridproof.models.shape import Rows

_DECIMAL = re.compile(r"[-+]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,2})?", re.ASCII)
_FRACTION = re.compile(r"[-+]?\d{1,40}/[1-9]\d{0,39}", re.ASCII)
_NUMBER_IN_TEXT = re.compile(r"(?P<sign>(?<!\w)-\W?)?(?P<digits>\d{1,40}(?:,\d{3}\b){0,9}(?:\.\d{1,20})?)")
_LIKE_A_NUMBER = re.compile(r"[-+]?(?:\d+[.,/]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?%?")
_HEXADECIMAL = re.compile("[0-9A-F]+|[0-9a-f]+")
_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_ORDERING_NODES = tree.AtMost | tree.Max | tree.Ranked | tree.Sum


def _texts(reading: Reading) -> list[str]:
    return list(map(str, reading.shape.unfold(reading.rows)))


def _value(tile: str, has_decimal_commas: bool) -> Fraction | None:
    plain = tile.translate(KEYBOARD).replace("," if has_decimal_commas else ".", ".")
    if _DECIMAL.fullmatch(plain) or _FRACTION.fullmatch(plain):
        return Fraction(plain)
    integer = as_integer(tile)
    return None if integer is None else Fraction(integer)


def sorted_by_value(reading: Reading, source: str) -> Rows | None:
    """The target that "sorted" stands for, if every tile is a number such as 1.5, 1,5 or 3/2."""
    tiles = _texts(reading)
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
    return reading.shape.fold(sorted(tiles, key=value_of.__getitem__))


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


def _are_quoted(tiles: Collection[str], board: Any) -> bool:
    """Whether the tiles with a digit all stood in quotes by choice, as the texts in a program's lists do.

    An array has made texts of its tiles by itself, and a spreadsheet quotes whatever has a comma.
    """
    if not isinstance(board, str | list | tuple):
        return False
    written = board if isinstance(board, str) else repr(board)
    is_csv = '","' in written and "[" not in written
    quoted = [text for text in _QUOTED.findall(written) if not (is_csv and "," in text)]
    return sum(map(_has_digit, quoted)) >= sum(map(_has_digit, tiles))


def _orders_tiles(problem: MoveProblem) -> bool:
    """Whether a rule, a guard or a cost on these tiles of text asks which of two is the greater."""
    nodes = (node for node in tree.nodes_of(problem.tests) if isinstance(node, _ORDERING_NODES))
    return any(isinstance(child, tree.Cell) for node in nodes for child in tree.children(node))


def require_plain_order(reading: Reading, board: Any, source: str, puzzle: Puzzle, problem: Problem) -> None:
    """Refuse tiles whose order counts, and is another as text than by their numbers."""
    if reading.first_text is None or not isinstance(problem, MoveProblem):
        return
    tiles = _texts(reading)
    pair = misordered(tiles)
    if pair is None or _are_quoted(tiles, board):
        return
    if puzzle.target == "sorted" or _orders_tiles(problem):
        line, tile = reading.first_text
        earlier, later = map(clipped, pair)
        cause = f"{clipped(tile)!r} is not an integer, and as text {earlier!r} comes before {later!r}"
        remedy = "give their order with --target" if puzzle.target == "sorted" else "write them as integers"
        raise ReadError(f"{cause}; {remedy}, or put them in quotes to order them as text", line, source)


def about_text_order(puzzle: Puzzle, reading: Reading) -> tuple[Note, ...]:
    """One slip makes every tile text. That is worth a word even where the numbers keep their order."""
    if puzzle.target != "sorted" or not reading.first_text:
        return ()
    tiles = _texts(reading)
    numbers = [tile for tile in tiles if _LIKE_A_NUMBER.fullmatch(tile) or as_integer(tile) is not None]
    is_alphabet = len(numbers) < len(tiles) - 1 and max(map(len, tiles)) == 1  # such as 0 to 9 and A to F
    if 2 * len(numbers) <= len(tiles) or is_alphabet:
        return ()
    line, tile = reading.first_text
    message = f"{clipped(tile)!r} is not an integer, so all tiles are sorted as text"
    return (Note(line, message, Doubt.SLIGHT),)
