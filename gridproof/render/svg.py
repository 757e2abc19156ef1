"""Boards and answers as SVG, for a file or for Jupyter."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from gridproof.models.errors import clipped
from gridproof.models.shape import Rows
from gridproof.render import text
from gridproof.render.canvas import (
    FAINT,
    INK,
    LINE,
    MARGIN,
    PAPER,
    Drawing,
    box,
    document,
    label,
    length_of,
    moved,
    stroke,
)
from gridproof.render.layout import Layout, path_of
from gridproof.render.scene import Frame, Scene, bare_frame

# Colours.
_WRONG = "#c2281d"
_TILE = "#eef1f5"
_MARKS = {"given": "#c5dff8", "moved": "#ffdf94", "changed": "#ffdf94"}
_DARK = "#364250"
_DARK_MARKS = {"given": "#1d5a9b", "changed": "#8a6100"}
_TOUR = "#9cc3ec"

# Lengths, in pixels.
_CELL = 38
_CAGED_CELL = 46  # which has room for a total in its corner
_CLUE_LINE = 15
_SMALL_SCALE = 0.8  # of a caption or a total, against a tile
_WIDEST = 760

_MOST_STEPS = 11  # of a plan that is drawn move by move
_MOST_CELLS_OF_STEPS = 64
_MOST_LISTED = 24  # boards
_MOST_NAMED = 60  # moves
_SHORTEST_TOUR = 8  # cells; fewer often line up by chance
_KINGS_REACH = 2  # as a squared distance


class _Cell(NamedTuple):
    """The size of each cell of a board."""

    width: float
    height: float

    def filled(self, row: int, column: int, colour: str) -> str:
        return box(column * self.width + 1, row * self.height + 1, self.width - 2, self.height - 2, colour)


def _boxes(frame: Frame, cell: _Cell) -> list[str]:
    elements = []
    for (row, column), square in frame.squares.items():
        if square.is_dark:
            colour = _DARK_MARKS.get(square.mark or "", _DARK)
        else:
            colour = _MARKS.get(square.mark or "", _TILE)
        elements.append(cell.filled(row, column, colour))
    return elements


def _labels(frame: Frame, cell: _Cell) -> list[str]:
    elements = []
    for (row, column), square in frame.squares.items():
        if square.text:
            x = (column + 0.5) * cell.width
            y = (row + 0.5) * cell.height + (8 if frame.layout.corners else 5.5)
            colour = PAPER if square.is_dark else INK
            elements.append(label(x, y, clipped(square.text, 24), 16, colour, "middle", bool(square.mark)))
    return elements


def _tour(frame: Frame, cell: _Cell) -> list[str]:
    """A line through the cells, if their numbers count up by a king's steps or by equal leaps."""
    tiles = frame.shape.unfold(frame.rows)
    places = {tile: place for tile, place in zip(tiles, frame.shape.places) if isinstance(tile, int)}
    if len(places) < max(len(tiles), _SHORTEST_TOUR) or max(places) - min(places) >= len(places):
        return []
    tour = [places[number] for number in sorted(places)]
    leaps = {(r - s) ** 2 + (c - d) ** 2 for (r, c), (s, d) in pairwise(tour)}
    if len(leaps) > 1 and max(leaps) > _KINGS_REACH:
        return []
    steps = ((c + 0.5, r + 0.5, d + 0.5, s + 0.5) for (r, c), (s, d) in pairwise(tour))
    return stroke(path_of(steps, *cell), _TOUR, 2)


def _borders(layout: Layout, cell: _Cell) -> list[str]:
    """The edge of a board with holes, the regions, and their totals."""
    paths = layout.borders(*cell)
    elements = stroke(paths["edge"], FAINT, 1.5)
    elements += stroke(paths["cages"], FAINT, 1, 'stroke-dasharray="3 2"')
    elements += stroke(paths["walls"], INK, 2.5)
    for (row, column), total in layout.corners.items():
        x = column * cell.width
        y = row * cell.height
        elements.append(box(x + 2, y + 2, 4 + 0.65 * length_of(total), 13, _TILE))
        elements.append(label(x + 4, y + 13, total, 11))
    return elements


def _clues(layout: Layout, cell: _Cell) -> list[str]:
    """The clues to the left of the board, above it, and in its holes."""
    elements = []
    for row, clue in layout.left.items():
        elements.append(label(-6, (row + 0.5) * cell.height + 4.5, clue, 13, anchor="end"))
    for column, numbers in layout.above.items():
        x = (column + 0.5) * cell.width
        for at, number in enumerate(numbers, 1 - len(numbers)):
            elements.append(label(x, at * _CLUE_LINE - 6, number, 13, anchor="middle"))
    for (row, column), (below, beside) in layout.in_holes.items():
        x = column * cell.width
        y = row * cell.height
        elements.append(cell.filled(row, column, _DARK))
        if below or beside:
            elements += stroke(f"M{x + 3:g} {y + 3:g}l{cell.width - 6:g} {cell.height - 6:g}", FAINT, 1)
        if below:
            elements.append(label(x + 4, y + cell.height - 5, below, 12, PAPER))
        if beside:
            elements.append(label(x + cell.width - 4, y + 15, beside, 12, PAPER, "end"))
    return elements


def _totals(frame: Frame, cell: _Cell) -> list[str]:
    """The totals, each at its place in a margin."""
    elements = []
    for (row, column), total in frame.totals.items():
        if row < 0:
            y = -4.0
        elif row == frame.shape.height:
            y = row * cell.height + 15
        else:
            y = (row + 0.5) * cell.height + 4
        is_beside = column == frame.shape.width
        x = column * cell.width + 5 if is_beside else (column + 0.5) * cell.width
        anchor = "start" if is_beside else "middle"
        colour = _WRONG if total.is_wrong else FAINT
        elements.append(label(x, y, total.text, 12, colour, anchor, is_bold=total.is_wrong))
    return elements


def _cell_of(frame: Frame) -> _Cell:
    """Wide enough for every tile, and for every total below a column."""
    height, width = frame.shape.height, frame.shape.width
    labels = [clipped(square.text, 24) for square in frame.squares.values()]
    below = [total.text for (row, column), total in frame.totals.items() if row == height and column < width]
    side = _CAGED_CELL if frame.layout.corners else _CELL
    return _Cell(max(side, 10 + length_of(max(labels + below, key=len))), side)


def _board(frame: Frame) -> Drawing:
    """One board, with its caption, its clues, its totals and its note."""
    height, width = frame.shape.height, frame.shape.width
    layout = frame.layout
    cell = _cell_of(frame)
    has_line_above = frame.caption or (-1, width) in frame.totals
    top = LINE + 4 if has_line_above else 4
    top += _CLUE_LINE * max(map(len, layout.above.values()), default=0)
    left = max((6 + 0.7 * length_of(clue) for clue in layout.left.values()), default=0)

    board = _boxes(frame, cell)
    if frame.mark == "given":  # a fill; on a board of moves, a sorted row is no tour
        board += _tour(frame, cell)
    board += _clues(layout, cell)
    board += _borders(layout, cell)
    board += _labels(frame, cell)
    board += _totals(frame, cell)
    elements = [label(1, 14, frame.caption, 13, is_bold=True)] if frame.caption else []
    elements += moved(board, left, top)

    totals = [total.text for total in frame.totals.values()]
    right_margin = 8 + _SMALL_SCALE * max(map(length_of, totals)) if totals else 0
    bottom_margin = LINE if frame.totals else 0
    whole_width = max(left + width * cell.width + right_margin, _SMALL_SCALE * length_of(frame.caption))
    whole_height = top + height * cell.height + bottom_margin
    if frame.note:
        elements.append(label(1, whole_height + 15, frame.note, 13))
        whole_width = max(whole_width, _SMALL_SCALE * length_of(frame.note))
        whole_height += LINE
    return Drawing(elements, whole_width, whole_height)


def _in_rows(frames: Sequence[Frame]) -> Drawing:
    """Boards side by side, in as few rows as will hold them, and those as even as they can be."""
    drawings = [_board(frame) for frame in frames]
    across = max(drawing.width for drawing in drawings) + MARGIN
    down = max(drawing.height for drawing in drawings) + MARGIN
    most_columns = max(1, int(_WIDEST // across))
    rows = ceil(len(drawings) / most_columns)
    columns = ceil(len(drawings) / rows)
    elements = []
    for at, drawing in enumerate(drawings):
        row, column = divmod(at, columns)
        elements += moved(drawing.elements, column * across, row * down)
    return Drawing(elements, columns * across - MARGIN, rows * down - MARGIN)


def answer(scene: Scene) -> str:
    """A short plan move by move. Any other answer as its start and end, with the first moves listed."""
    result, labels = scene.result, scene.labels
    claim = text.claim(result) if result.board else text.no_answer(result)
    description = scene.instance.puzzle.description
    is_short = 0 < len(labels) <= _MOST_STEPS and scene.problem.shape.size <= _MOST_CELLS_OF_STEPS
    if is_short:
        return document(description, _in_rows(list(scene.steps())), [claim, *scene.remarks])
    listed = " ".join(labels[:_MOST_NAMED])
    if len(labels) > _MOST_NAMED:
        listed += " ..."
    return document(description, _in_rows(scene.ends()), [listed, claim, *scene.remarks])


def boards(
    listed: Sequence[Rows], description: str | None = None, layout: Layout | None = None
) -> str | None:
    """Numbered boards, such as a worksheet. Where some cells are blank, the others are marked as givens."""
    frames = []
    for number, rows in enumerate(listed, 1):
        frame = bare_frame(rows, layout, f"{number}." if len(listed) > 1 else "")
        tiles = frame.shape.unfold(rows)
        given = [cell for cell, tile in enumerate(tiles) if tile is not None] if None in tiles else []
        frames.append(replace(frame, mark="given", marked=frozenset(given)))
    return document(description, _in_rows(frames), []) if frames else None


def first_boards(listed: Sequence[Rows], layout: Layout | None = None) -> str | None:
    """As many of the boards as suit a notebook, with a title that says so if there are more."""
    title = f"The first {_MOST_LISTED} of {len(listed):,}" if len(listed) > _MOST_LISTED else None
    return boards(listed[:_MOST_LISTED], title, layout)
