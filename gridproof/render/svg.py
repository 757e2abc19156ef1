"""Results as SVG, for a file or for Jupyter. It has no script and no style sheet, so any page can hold it."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from unicodedata import east_asian_width

from gridproof.models.errors import clipped, counted
from gridproof.models.shape import Rows, flatten
from gridproof.render import text
from gridproof.render.scene import Frame, Scene
from gridproof.results import Census

_INK, _FAINT, _WRONG, _PAPER, _BAR = "#1f2933", "#66727f", "#c2281d", "#ffffff", "#4c8fd6"
_TILE, _MARKS = "#eef1f5", {"given": "#c5dff8", "moved": "#ffdf94", "changed": "#ffdf94"}
_CELL, _MARGIN, _LINE, _LETTER = 38, 20, 20, 9.5
_WIDEST, _NARROWEST = 760, 340
_MOST_STEPS, _MOST_CELLS_OF_STEPS, _MOST_LISTED, _MOST_NAMED = 11, 64, 24, 60


def _text(x: float, y: float, content: object, size: int = 14, colour: str = _INK, more: str = "") -> str:
    shown = escape(text.printable(str(content)))
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}" fill="{colour}"{more}>{shown}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="4" fill="{colour}"/>'


def _length(content: object) -> float:
    return _LETTER * sum(1 + (east_asian_width(c) in "WF") for c in text.printable(str(content)))


def _board(frame: Frame) -> tuple[list[str], float, float]:
    """Its elements, its width and its height."""
    height, width, totals = frame.shape.height, frame.shape.width, frame.totals or {}
    tiles = ["" if tile is None else clipped(str(tile), 24) for tile in flatten(frame.rows)]
    below = [total.text for (row, column), total in totals.items() if row == height and column < width]
    cell = max(_CELL, 10 + _length(max(tiles + below, key=len)))
    top = _LINE * (bool(frame.caption) or (-1, width) in totals) + 4
    parts = [_text(1, 14, frame.caption, 13, more=' font-weight="bold"')] * bool(frame.caption)
    for at, tile in enumerate(tiles):
        x, y, is_marked = at % width * cell, top + at // width * _CELL, at in frame.marked
        fill = _MARKS[frame.mark] if is_marked else _TILE
        parts.append(_box(x + 1, y + 1, cell - 2, _CELL - 2, fill))
        style = ' text-anchor="middle"' + ' font-weight="bold"' * is_marked
        parts += [_text(x + cell / 2, y + 24.5, tile, 16, more=style)] * bool(tile)
    for (row, column), total in totals.items():
        y = top + (-4 if row < 0 else row * _CELL + (15 if row == height else 23))
        x, anchor = (width * cell + 5, "start") if column == width else ((column + 0.5) * cell, "middle")
        style = f' text-anchor="{anchor}"' + ' font-weight="bold"' * total.is_wrong
        parts.append(_text(x, y, total.text, 12, _WRONG if total.is_wrong else _FAINT, style))
    beside = max((8 + 0.8 * _length(total.text) for total in totals.values()), default=0)
    return (
        parts,
        max(width * cell + beside, 0.8 * _length(frame.caption)),
        top + height * _CELL + _LINE * bool(totals),
    )


def _shelves(frames: Sequence[Frame]) -> tuple[list[str], float, float]:
    boards = list(map(_board, frames))
    across, down = max(board[1] for board in boards) + _MARGIN, max(board[2] for board in boards) + _MARGIN
    columns = max(1, min(len(boards), int(_WIDEST // across)))
    shelves = -(-len(boards) // columns)
    columns = -(-len(boards) // shelves)  # as even as they can be
    parts = []
    for at, (elements, _, _) in enumerate(boards):
        parts += [
            f'<g transform="translate({at % columns * across:g} {at // columns * down:g})">',
            *elements,
            "</g>",
        ]
    return parts, columns * across - _MARGIN, shelves * down - _MARGIN


def _page(title: str | None, body: tuple[list[str], float, float], notes: Sequence[str]) -> str:
    parts, width, height = body
    width = max(width, _NARROWEST * bool(title or notes))

    def wrapped(paragraph: str) -> Iterator[str]:
        yield from textwrap.wrap(text.printable(clipped(paragraph, 1000)), int(width / 7.6) + 1)

    head, foot = list(wrapped(title or "")), [line for note in notes for line in wrapped(note)]
    top = _MARGIN + _LINE * len(head) + 6 * bool(head)
    bottom = top + height + 6 * bool(foot)
    across, down = round(width + 2 * _MARGIN), round(bottom + _LINE * len(foot) + _MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
            f'viewBox="0 0 {across} {down}" font-family="system-ui, Arial, sans-serif" role="img">',
            f"<title>{escape(' '.join(head or foot or ['A board']))}</title>",
            _box(0, 0, across, down, _PAPER),
            *(_text(_MARGIN, _MARGIN + 12 + _LINE * at, line) for at, line in enumerate(head)),
            f'<g transform="translate({_MARGIN} {top})">',
            *parts,
            "</g>",
            *(_text(_MARGIN, bottom + 14 + _LINE * at, line, 13, _FAINT) for at, line in enumerate(foot)),
            "</svg>\n",
        ]
    )


def answer(scene: Scene) -> str:
    """A short plan is drawn move by move."""
    result, names = scene.result, scene.labels
    is_short = 0 < len(names) <= _MOST_STEPS and scene.problem.shape.size <= _MOST_CELLS_OF_STEPS
    notes = [" ".join([*names[:_MOST_NAMED], *["..."] * (len(names) > _MOST_NAMED)])] * (not is_short)
    notes.append(text.claim(result) if result.board else text.no_answer(result))
    return _page(scene.description, _shelves(list(scene.steps()) if is_short else scene.ends()), notes)


def boards(listed: Sequence[Rows], description: str | None = None) -> str | None:
    """Such as a worksheet. Where some cells are blank, the others are givens."""
    frames = []
    for number, rows in enumerate(listed, 1):
        given = {cell for cell, tile in enumerate(flatten(rows)) if tile is not None}
        marked = frozenset(given if None in flatten(rows) else ())
        frames.append(Frame(rows, f"{number}." * (len(listed) > 1), "given", marked))
    return _page(description, _shelves(frames), []) if frames else None


def first_boards(listed: Sequence[Rows]) -> str | None:
    more = f"The first {_MOST_LISTED} of {len(listed):,}" if len(listed) > _MOST_LISTED else None
    return boards(listed[:_MOST_LISTED], more)


def census(result: Census) -> str | None:
    if not result.distances:
        return None
    parts = []
    for distance, count in enumerate(result.distances):
        y, length = _LINE * distance, max(1, 300 * count / max(result.distances))
        parts += [
            _text(24, y + 14, distance, 13, more=' text-anchor="end"'),
            _box(32, y + 2, length, _LINE - 4, _BAR),
            _text(38 + round(length), y + 14, f"{count:,}", 12, _FAINT),
        ]
    notes = [f"{counted(result.unreachable or 0, 'board')} cannot be solved."] * bool(result.unreachable)
    width = 340 + _length(f"{max(result.distances):,}")
    return _page(
        "Boards by the fewest moves that solve them", (parts, width, _LINE * len(result.distances)), notes
    )
