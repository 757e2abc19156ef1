"""Game IDs of Sixteen, Fifteen and Twiddle, in Simon Tatham's collection. They give the width first."""

import re
from typing import NamedTuple

from gridproof.io.errors import ReadError
from gridproof.models.errors import counted

_GAME_ID = re.compile(
    r"(?m)^[ \t]*\"?(?:https?://[^\s#]*#|(?i:game id):? *)?(?P<width>[1-9]\d{0,2})x(?P<height>[1-9]\d{0,2})"
    r"(?:n(?P<block>\d{1,3}))?(?P<flags>r?o?)(?:m\d{1,9})?"
    r"(?:(?P<seed>(?:#|%23)\w++)|(?::|%3A) ?(?P<tiles>\d[\duldr]*+(?:, ?\d++)*+))[,;\" \t\r]*$"
)
_OPENING = re.compile(r"(?<![\w\"'])[1-9]\d{0,2}x[1-9]\d{0,2}(?:n\d{1,3})?r?o?(?:m\d{1,9})?:\d+,\d")


class Game(NamedTuple):
    """`block` is the side of the blocks that Twiddle turns."""

    name: str
    block: int | None = None


def _tiles(found: re.Match[str]) -> list[str]:
    return found["tiles"].replace(" ", "").split(",")


def _as_rows(found: re.Match[str]) -> str:
    line = found.string.count("\n", 0, found.start()) + 1
    if found["seed"]:
        raise ReadError(
            "this is a random seed, which holds no board; copy the game ID, which has a colon", line
        )
    if "o" in found["flags"]:
        raise ReadError("in this variant of Twiddle the tiles have a direction, and ours have none", line)
    width, height, tiles = int(found["width"]), int(found["height"]), _tiles(found)
    if len(tiles) != width * height:
        raise ReadError(
            f"this game ID is for {width * height} tiles, and has {counted(len(tiles), 'tile')}", line
        )
    rows = [",".join(tiles[at : at + width]) for at in range(0, len(tiles), width)]
    return f"[[{'],['.join(rows)}]]"


def without_game_ids(text: str) -> str:
    """With rows in brackets in the place of each. Lines keep their numbers."""
    if "x" not in text:
        return text
    text = _GAME_ID.sub(_as_rows, text)
    stray = _OPENING.search(text)
    if stray:
        raise ReadError("a game ID must stand alone on one line", text.count("\n", 0, stray.start()) + 1)
    return text


def game_of(board: object) -> Game | None:
    """The game whose ID the board is. Only Twiddle's has a block, and only Fifteen's a 0."""
    found = _GAME_ID.search(board) if isinstance(board, str) and "x" in board else None
    if found is None or found["seed"]:
        return None
    if found["block"]:
        return Game("Twiddle", int(found["block"]))
    return Game("Fifteen" if "0" in _tiles(found) else "Sixteen")
