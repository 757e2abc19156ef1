"""Results as SVG, for a file or for Jupyter. It has no script and no style sheet, so any page can hold it."""

import textwrap
from collections.abc import Sequence
from html import escape
from math import ceil
from typing import NamedTuple
from unicodedata import east_asian_width

from gridproof.models.errors import clipped, counted
from gridproof.models.shape import Rows, flatten
from gridproof.render import text
from gridproof.render.scene import Frame, Scene
from gridproof.results import Census

# Colours.
_INK = "#1f2933"
_FAINT = "#66727f"
_WRONG = "#c2281d"
_PAPER = "#ffffff"
_BAR = "#4c8fd6"
_TILE = "#eef1f5"
_MARKS = {"given": "#c5dff8", "moved": "#ffdf94", "changed": "#ffdf94"}

# Lengths, in pixels. Text cannot be measured here, so the widths of letters are estimates.
_CELL = 38
_MARGIN = 20
_LINE = 20
_GAP = 6  # between the drawing and the text above or below it
_LETTER = 9.5  # in a tile
_SMALL_LETTER = 7.6  # in a title or a note
_SMALL_SCALE = 0.8  # of a caption or a total, against a tile
_WIDEST = 760
_NARROWEST = 340  # of a picture that has text
_LONGEST_BAR = 300

_MOST_STEPS = 11  # of a plan that is drawn move by move
_MOST_CELLS_OF_STEPS = 64
_MOST_LISTED = 24  # boards
_MOST_NAMED = 60  # moves


class _Drawing(NamedTuple):
    """SVG elements, and the room that they take from the origin."""

    elements: list[str]
    width: float
    height: float


def _text(
    x: float,
    y: float,
    content: object,
    size: int = 14,
    colour: str = _INK,
    anchor: str | None = None,
    is_bold: bool = False,
) -> str:
    attributes = f'x="{x:g}" y="{y:g}" font-size="{size}" fill="{colour}"'
    if anchor:
        attributes += f' text-anchor="{anchor}"'
    if is_bold:
        attributes += ' font-weight="bold"'
    return f"<text {attributes}>{escape(text.printable(str(content)))}</text>"


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="4" fill="{colour}"/>'


def _length(content: str) -> float:
    """About how wide the text is in a tile. An East Asian character counts twice."""
    return _LETTER * sum(2 if east_asian_width(char) in "WF" else 1 for char in text.printable(content))


def _tiles(frame: Frame, labels: list[str], cell_width: float, top: float) -> list[str]:
    """A box for each cell, with its label."""
    width = frame.shape.width
    elements = []
    for cell, label in enumerate(labels):
        row, column = divmod(cell, width)
        x, y = column * cell_width, top + row * _CELL
        is_marked = cell in frame.marked
        colour = _MARKS[frame.mark] if is_marked else _TILE
        elements.append(_box(x + 1, y + 1, cell_width - 2, _CELL - 2, colour))
        if label:
            elements.append(
                _text(x + cell_width / 2, y + 24.5, label, 16, anchor="middle", is_bold=is_marked)
            )
    return elements


def _totals(frame: Frame, cell_width: float, top: float) -> list[str]:
    """The totals, each at its place in a margin."""
    elements = []
    for (row, column), total in frame.totals.items():
        if row < 0:
            y = top - 4
        elif row == frame.shape.height:
            y = top + row * _CELL + 15
        else:
            y = top + row * _CELL + 23
        is_beside = column == frame.shape.width
        x = column * cell_width + 5 if is_beside else (column + 0.5) * cell_width
        anchor = "start" if is_beside else "middle"
        colour = _WRONG if total.is_wrong else _FAINT
        elements.append(_text(x, y, total.text, 12, colour, anchor, is_bold=total.is_wrong))
    return elements


def _board(frame: Frame) -> _Drawing:
    """One board, with its caption, its totals and its note."""
    height, width = frame.shape.height, frame.shape.width
    labels = ["" if tile is None else clipped(str(tile), 24) for tile in flatten(frame.rows)]
    below = [total.text for (row, column), total in frame.totals.items() if row == height and column < width]
    cell_width = max(_CELL, 10 + _length(max(labels + below, key=len)))
    has_line_above = frame.caption or (-1, width) in frame.totals
    top = _LINE + 4 if has_line_above else 4

    elements = [_text(1, 14, frame.caption, 13, is_bold=True)] if frame.caption else []
    elements += _tiles(frame, labels, cell_width, top)
    elements += _totals(frame, cell_width, top)

    right_margin = max((8 + _SMALL_SCALE * _length(total.text) for total in frame.totals.values()), default=0)
    bottom_margin = _LINE if frame.totals else 0
    whole_width = max(width * cell_width + right_margin, _SMALL_SCALE * _length(frame.caption))
    whole_height = top + height * _CELL + bottom_margin
    if frame.note:
        elements.append(_text(1, whole_height + 15, frame.note, 13))
        whole_width = max(whole_width, _SMALL_SCALE * _length(frame.note))
        whole_height += _LINE
    return _Drawing(elements, whole_width, whole_height)


def _in_rows(frames: Sequence[Frame]) -> _Drawing:
    """Boards side by side, in as few rows as will hold them, and those as even as they can be."""
    drawings = [_board(frame) for frame in frames]
    across = max(drawing.width for drawing in drawings) + _MARGIN
    down = max(drawing.height for drawing in drawings) + _MARGIN
    most_columns = max(1, int(_WIDEST // across))
    rows = ceil(len(drawings) / most_columns)
    columns = ceil(len(drawings) / rows)
    elements = []
    for at, drawing in enumerate(drawings):
        row, column = divmod(at, columns)
        elements += [
            f'<g transform="translate({column * across:g} {row * down:g})">',
            *drawing.elements,
            "</g>",
        ]
    return _Drawing(elements, columns * across - _MARGIN, rows * down - _MARGIN)


def _wrapped(paragraph: str, width: float) -> list[str]:
    return textwrap.wrap(text.printable(clipped(paragraph, 1000)), int(width / _SMALL_LETTER) + 1)


def _document(title: str | None, body: _Drawing, notes: Sequence[str]) -> str:
    """The whole SVG: the drawing on white paper, with the title above it and the notes below."""
    width = max(body.width, _NARROWEST) if title or notes else body.width
    head = _wrapped(title or "", width)
    foot = [line for note in notes for line in _wrapped(note, width)]
    top = _MARGIN + _LINE * len(head) + (_GAP if head else 0)
    bottom = top + body.height + (_GAP if foot else 0)
    across = round(width + 2 * _MARGIN)
    down = round(bottom + _LINE * len(foot) + _MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
            f'viewBox="0 0 {across} {down}" font-family="system-ui, Arial, sans-serif" role="img">',
            f"<title>{escape(' '.join(head or foot or ['A board']))}</title>",
            _box(0, 0, across, down, _PAPER),
            *(_text(_MARGIN, _MARGIN + 12 + _LINE * at, line) for at, line in enumerate(head)),
            f'<g transform="translate({_MARGIN} {top})">',
            *body.elements,
            "</g>",
            *(_text(_MARGIN, bottom + 14 + _LINE * at, line, 13, _FAINT) for at, line in enumerate(foot)),
            "</svg>\n",
        ]
    )


def answer(scene: Scene) -> str:
    """A short plan move by move. Any other answer as its start and end, with the first moves listed."""
    result, labels = scene.result, scene.labels
    claim = text.claim(result) if result.board else text.no_answer(result)
    is_short = 0 < len(labels) <= _MOST_STEPS and scene.problem.shape.size <= _MOST_CELLS_OF_STEPS
    if is_short:
        return _document(scene.description, _in_rows(list(scene.steps())), [claim, *scene.remarks])
    listed = " ".join(labels[:_MOST_NAMED])
    if len(labels) > _MOST_NAMED:
        listed += " ..."
    return _document(scene.description, _in_rows(scene.ends()), [listed, claim, *scene.remarks])


def boards(listed: Sequence[Rows], description: str | None = None) -> str | None:
    """Numbered boards, such as a worksheet. Where some cells are blank, the others are marked as givens."""
    frames = []
    for number, rows in enumerate(listed, 1):
        tiles = flatten(rows)
        given = [cell for cell, tile in enumerate(tiles) if tile is not None] if None in tiles else []
        caption = f"{number}." if len(listed) > 1 else ""
        frames.append(Frame(rows, caption, "given", frozenset(given)))
    return _document(description, _in_rows(frames), []) if frames else None


def first_boards(listed: Sequence[Rows]) -> str | None:
    """As many of the boards as suit a notebook, with a title that says so if there are more."""
    title = f"The first {_MOST_LISTED} of {len(listed):,}" if len(listed) > _MOST_LISTED else None
    return boards(listed[:_MOST_LISTED], title)


def census(result: Census) -> str | None:
    """A bar chart of the boards at each distance, or None if the census has no figures."""
    if not result.distances:
        return None
    most = max(result.distances)
    elements = []
    bars = [(distance, count) for distance, count in enumerate(result.distances) if count]  # costs leave gaps
    for at, (distance, count) in enumerate(bars):
        y = _LINE * at
        length = max(1, _LONGEST_BAR * count / most)
        elements += [
            _text(24, y + 14, distance, 13, anchor="end"),
            _box(32, y + 2, length, _LINE - 4, _BAR),
            _text(38 + round(length), y + 14, f"{count:,}", 12, _FAINT),
        ]
    chart = _Drawing(elements, 40 + _LONGEST_BAR + _length(f"{most:,}"), _LINE * len(bars))
    notes = [f"{counted(result.unreachable, 'board')} cannot be solved."] if result.unreachable else []
    measure = "least cost that solves" if result.unit == "cost" else "fewest moves that solve"
    return _document(f"Boards by the {measure} them", chart, notes)
