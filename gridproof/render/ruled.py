"""A board for a terminal, with its caption above it, and its clues and totals in the margins.

A wall is heavy. Where there are cages as well, only their borders have light lines, and a wall that runs
through a cage is dashed.
"""

from dataclasses import dataclass
from itertools import product

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from gridproof.models.shape import Place
from gridproof.render.layout import Layout
from gridproof.render.scene import UNSHADED, Frame, Total
from gridproof.render.text import printable

NONE, LIGHT, HEAVY, DASHED = range(4)

# By the lines that go up, down, left and right.
_JUNCTIONS = dict(
    zip(
        product((NONE, LIGHT, HEAVY), repeat=4),
        " ╶╺╴─╼╸╾━╷╭┍╮┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵╰┕╯┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋",
    )
)
_FLAT, _UPRIGHT = " ─━╍", " │┃╏"  # by the kind of line
_HOLE, _DARK = "░", "█"
_IN_ASCII = str.maketrans("─━╍│┃╏░█·↗↘", "-=~|#:/@./\\")

_STYLES = {"given": "bold cyan", "moved": "bold yellow", "changed": "bold yellow"}
_SIGNS = {"given": "[{}]", "moved": "{}*", "changed": "{}*"}
_MOST_RULED = 9  # a larger board gets only a frame, unless it has regions


def _line_between(layout: Layout, one: Place, other: Place) -> int:
    """The kind of line between two places that share a side. Either may be off the board."""
    shape = layout.shape
    if not any(0 <= row < shape.height and 0 <= column < shape.width for row, column in (one, other)):
        return NONE
    is_in_cage = one in layout.cages and layout.cages[one] == layout.cages.get(other)
    if layout.walls.get(one) != layout.walls.get(other):
        return DASHED if is_in_cage else HEAVY
    return NONE if is_in_cage else LIGHT


@dataclass(frozen=True)
class Block:
    """Something drawn, and the columns that it takes. With the width given, rich never wraps or cuts it."""

    content: RenderableType
    width: int


def side_by_side(blocks: list[Block], gap: int = 0) -> Block:
    """The blocks in a row, with their tops level."""
    widths = [block.width + gap for block in blocks]
    widths[-1] -= gap
    grid = Table.grid(*(Column(width=width) for width in widths))
    grid.add_row(*(block.content for block in blocks))
    return Block(grid, sum(widths))


@dataclass(frozen=True)
class BoardStyle:
    """How a terminal can draw boards. Without colour, marks are signs; without Unicode, lines are ASCII."""

    has_colour: bool
    has_unicode: bool

    def tile(self, tile: str, mark: str | None) -> Text:
        """The tile on one line, with its mark if it has one."""
        shown = printable(tile).replace("\n", r"\n").replace("\t", r"\t")
        if mark is None:
            return Text(shown)
        if self.has_colour:
            return Text(shown, _STYLES[mark])
        return Text(_SIGNS[mark].format(shown))

    def board(self, frame: Frame, room: int) -> Block:
        """The whole drawing of one board. It has no lines if they need more than `room` columns."""
        is_small = max(frame.shape.height, frame.shape.width) <= _MOST_RULED
        if is_small or frame.layout.walls:
            ruled = self._board(frame, is_ruled=True)
            if ruled.width <= room:
                return ruled
        return self._board(frame, is_ruled=False)

    def _board(self, frame: Frame, is_ruled: bool) -> Block:
        shape = frame.shape
        layout = frame.layout
        contents = {place: self._content(frame, place) for place in shape.rectangle.places}
        column_totals = [self._total(frame.totals.get((shape.height, x))) for x in range(shape.width)]
        above = _clues_above(layout)
        items = [*contents.values(), *column_totals, *(clue for row in above for clue in row)]
        corners = [len(total) - 2 for total in layout.corners.values()]  # on a line, with no padding
        cell_width = max(1, *corners, *(item.cell_len for item in items))
        rows = [
            [self._cell(frame, (y, x), contents[y, x], cell_width, is_ruled) for x in range(shape.width)]
            for y in range(shape.height)
        ]

        body = self._ruled(rows, layout, cell_width) if is_ruled else self._framed(rows)
        left = _left_margin(layout, is_ruled)
        blocks = [left, body, self._right_margin(frame, is_ruled)]
        body = side_by_side([block for block in blocks if block.width])

        def by_columns(row: list[Text]) -> Text:
            gap = Text("   " if is_ruled else " ")
            indent = " " * (left.width + 2)
            return Text.assemble(indent, gap.join(self._padded(item, cell_width) for item in row))

        caption = Text(printable(frame.caption), "bold")
        parts: list[RenderableType] = [caption] if caption else []
        parts += map(by_columns, above)
        parts.append(body.content)
        if any(column_totals):
            parts.append(by_columns(column_totals))
        if frame.note:
            parts.append(Text(frame.note))
        return Block(Group(*parts), max(body.width, caption.cell_len, len(frame.note)))

    def _drawable(self, signs: str) -> str:
        """Our own signs, as this terminal can show them."""
        return signs if self.has_unicode else signs.translate(_IN_ASCII)

    def _stroke(self, signs: str, line: int) -> Text:
        return Text(self._drawable(signs), "dim" if line == LIGHT else "")

    def _junction(self, *lines: int) -> Text:
        """Where the lines that go up, down, left and right meet."""
        weights = tuple(min(line, HEAVY) for line in lines)
        return self._stroke(_JUNCTIONS[weights] if self.has_unicode else " +#"[max(weights)], max(lines))

    def _content(self, frame: Frame, place: Place) -> Text:
        """What is written in a cell or a hole."""
        square = frame.squares.get(place)
        if square is None:
            clues = frame.layout.in_holes.get(place, ())
            return Text("\\".join(clues) if any(clues) else "")
        if not square.is_dark:
            is_dot = frame.layout.is_shaded and square.text == UNSHADED
            return self.tile(self._drawable(UNSHADED) if is_dot else square.text, square.mark)
        content = self.tile(square.text or self._drawable(_DARK), square.mark)
        if square.text:
            content.stylize("reverse")
        return content

    def _cell(self, frame: Frame, place: Place, content: Text, width: int, is_ruled: bool) -> Text:
        """The content, filled out to the lines on either side."""
        square = frame.squares.get(place)
        if square is None:
            filler = Text(self._drawable(_HOLE), "dim")
        elif square.is_dark:
            filler = Text(self._drawable(_DARK), content.style)
        else:
            filler = Text(" ")
        padded = self._padded(content, width, filler)
        return Text.assemble(filler, padded, filler) if is_ruled else padded

    def _total(self, total: Total | None, prefix: str = "") -> Text:
        if total is None:
            return Text()
        if not total.is_wrong:
            return Text(prefix + total.text, "dim")
        sign = "" if self.has_colour else "!"
        return Text(prefix + total.text + sign, "red")

    def _padded(self, item: Text, width: int, filler: Text | None = None) -> Text:
        """Set to the right, as numbers are; or centred, where signs stand on either side of them."""
        filler = filler or Text(" ")
        spare = width - item.cell_len
        after = 0 if self.has_colour else spare // 2
        before = spare - after
        return Text.assemble(
            (filler.plain * before, filler.style), item, (filler.plain * after, filler.style)
        )

    def _ruled(self, rows: list[list[Text]], layout: Layout, cell_width: int) -> Block:
        """With lines between the cells."""
        drawn = []
        for y, row in enumerate(rows):
            drawn.append(self._line_above(y, layout, cell_width + 2))
            pieces = []
            for x, cell in enumerate([*row, Text()]):
                line = _line_between(layout, (y, x - 1), (y, x))
                pieces += [self._stroke(_UPRIGHT[line], line), cell]
            drawn.append(Text.assemble(*pieces))
        drawn.append(self._line_above(len(rows), layout, cell_width + 2))
        return Block(_stacked(drawn), drawn[0].cell_len)

    def _line_above(self, y: int, layout: Layout, length: int) -> Text:
        """The line above a row. The total of a region is written on it, over the region's first cell."""
        pieces = []
        for x in range(layout.shape.width + 1):
            up = _line_between(layout, (y - 1, x - 1), (y - 1, x))
            down = _line_between(layout, (y, x - 1), (y, x))
            left = _line_between(layout, (y - 1, x - 1), (y, x - 1))
            right = _line_between(layout, (y - 1, x), (y, x))
            pieces.append(self._junction(up, down, left, right))
            if x < layout.shape.width:
                total = layout.corners.get((y, x), "")
                pieces.append(Text(total, "green"))
                pieces.append(self._stroke(_FLAT[right] * (length - len(total)), right))
        return Text.assemble(*pieces)

    def _framed(self, rows: list[list[Text]]) -> Block:
        """With a line around the board alone. A row is one text, as rich is slow over thousands of cells."""
        joined = [Text(" ").join(row) for row in rows]
        width = joined[0].cell_len + len("|  |")
        return Block(Panel(_stacked(joined), border_style="dim", width=width), width)

    def _right_margin(self, frame: Frame, is_ruled: bool) -> Block:
        """The total of each row beside it, and those of the diagonals at the corners that they point to."""
        height, width = frame.shape.height, frame.shape.width
        totals = [self._total(frame.totals.get((y, width)), " = ") for y in range(height)]
        first = self._total(frame.totals.get((-1, width)), self._drawable(" ↗ "))
        last = self._total(frame.totals.get((height, width)), self._drawable(" ↘ "))
        return _margin(first, totals, last, is_ruled)


def _margin(first: Text, beside_rows: list[Text], last: Text, is_ruled: bool) -> Block:
    """A text beside the board's top line, each of its rows, and its bottom line."""
    texts = [first]
    for y, beside in enumerate(beside_rows):
        if is_ruled and y > 0:
            texts.append(Text())  # beside the line between two rows
        texts.append(beside)
    texts.append(last)
    return Block(_stacked(texts), max(text.cell_len for text in texts))


def _left_margin(layout: Layout, is_ruled: bool) -> Block:
    clues = layout.left
    width = max((len(clue) + 1 for clue in clues.values()), default=0)
    beside_rows = [Text(clues.get(y, "").rjust(width - 1).ljust(width)) for y in range(layout.shape.height)]
    return _margin(Text(), beside_rows, Text(), is_ruled)


def _clues_above(layout: Layout) -> list[list[Text]]:
    """The clues of the columns as rows, with each column's last number next to the board."""
    above = layout.above
    columns = [above.get(x, []) for x in range(layout.shape.width)]
    depth = max(map(len, columns))
    padded = [[""] * (depth - len(column)) + column for column in columns]
    return [list(map(Text, row)) for row in zip(*padded)]


def _stacked(texts: list[Text]) -> Text:
    return Text("\n", no_wrap=True).join(texts)
