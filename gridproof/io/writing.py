"""A board as text that reads back as the same board, with no flag."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from gridproof.io.boards import Reading
from gridproof.models.errors import InputError
from gridproof.models.shape import Rows, Shape


def _field(tile: int | str | None) -> str:
    """Text with a space or a separator in it is quoted, so that it stays one tile."""
    if isinstance(tile, str) and re.search(r"[\s,;|]", tile) and '"' not in tile:
        return f'"{tile}"'
    return "." if tile is None else str(tile)


def spaced(rows: Rows, gap: str = " ") -> str:
    """One row a line, with `gap` between the tiles and a dot for a blank."""
    return "\n".join(gap.join(map(_field, row)) for row in rows)


def written(rows: Rows, readers: Sequence[Callable[[str], Reading]], is_packed: bool = False) -> str:
    """The plainest form that every reader takes for this board: rows, a size line and rows, or else JSON."""
    shape = Shape.of(rows)
    wanted = [list(row) for row in rows]
    plain = spaced(rows)
    forms = [plain, f"{shape.height} {shape.width}\n{plain}"]
    if is_packed:
        forms.insert(0, spaced(rows, gap=""))
    for text in forms:
        with suppress(InputError):
            if all(read(text).rows == wanted for read in readers):
                return text
    return json.dumps({"board": wanted})
