"""A board as text that reads back as the same board, with no flag."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from gridproof.io.boards import Reading, read_tiles
from gridproof.io.tile_order import misordered
from gridproof.models.errors import InputError
from gridproof.models.shape import Rows, Shape, Tile, flatten


def _field(tile: Tile | None, blank: str) -> str:
    """Text with a space or a separator in it is quoted, so that it stays one tile."""
    if isinstance(tile, str) and re.search(r"[\s,;|]", tile) and '"' not in tile:
        return f'"{tile}"'
    return blank if tile is None else str(tile)


def spaced(rows: Rows, gap: str = " ") -> str:
    """One row a line. A blank is a dot, unless that marks the holes."""
    blank = "_" if any("." in row for row in rows) else "."
    return "\n".join(gap.join(_field(tile, blank) for tile in row) for row in rows)


def _quoted(rows: Rows) -> str:
    """With every tile in quotes, as in CSV."""
    doubled = [[str(tile).replace('"', '""') for tile in row] for row in rows]
    return "\n".join(" ".join(f'"{tile}"' for tile in row) for row in doubled)


def _first_that_reads_back(
    forms: Iterable[str], rows: Rows, readers: Sequence[Callable[[str], Reading]]
) -> str:
    """The first form that every reader takes for these rows with nothing to warn of, or else JSON."""
    board = [list(row) for row in rows]
    for text in forms:
        readings = (read(text) for read in readers)
        with suppress(InputError):
            if all(not reading.notes and reading.rows == board for reading in readings):
                return text
    return json.dumps({"board": board})


def written(rows: Rows, readers: Sequence[Callable[[str], Reading]], is_packed: bool = False) -> str:
    """The plainest form that every reader takes for this board: rows, a size line and rows, or else JSON."""
    shape = Shape.of(rows)
    plain = spaced(rows)
    forms = [plain, f"{shape.height} {shape.width}\n{plain}"]
    if misordered([tile for tile in flatten(rows) if isinstance(tile, str)]):
        forms = [_quoted(rows)]  # or they would be refused
    elif is_packed:
        forms.insert(0, spaced(rows, gap=""))
    return _first_that_reads_back(forms, rows, readers)


def final_board(rows: Rows, hole: str | None = None) -> str:
    """The board of an answer, whose reader knows its shape. Tiles that look like markup are quoted."""
    if not any(isinstance(tile, str) and tile != hole for tile in flatten(rows)):
        return spaced(rows)
    read = partial(read_tiles, size=Shape.of(rows), hole=hole)
    return _first_that_reads_back([spaced(rows), _quoted(rows)], rows, [read])
