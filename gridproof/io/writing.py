"""A board as text that reads back as the same board, with no flag."""

import json
from collections.abc import Callable
from contextlib import suppress

from gridproof.models.errors import InputError
from gridproof.models.shape import Rows, Shape


def _field(tile: int | str | None) -> str:
    return "." if tile is None else str(tile)


def spaced(rows: Rows, gap: str = " ") -> str:
    return "\n".join(gap.join(map(_field, row)) for row in rows)


def written(rows: Rows, read: Callable[[str], Rows], is_packed: bool = False) -> str:
    """The plainest form that `read` takes for this board: rows, a size line and rows, or else JSON."""
    shape, wanted = Shape.of(rows), [list(row) for row in rows]
    plain = spaced(rows)
    for text in [*[spaced(rows, "")] * is_packed, plain, f"{shape.height} {shape.width}\n{plain}"]:
        with suppress(InputError):
            if read(text) == wanted:
                return text
    return json.dumps({"board": wanted})
