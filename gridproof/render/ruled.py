"""A board as a rich table, with its caption above it and its totals in the margins."""

from dataclasses import dataclass

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from gridproof.models.shape import Tile
from gridproof.render.scene import Frame, Total
from gridproof.render.text import printable

_STYLES = {"given": "bold cyan", "moved": "bold yellow", "changed": "bold yellow"}
_SIGNS = {"given": "[{}]", "moved": "{}*", "changed": "{}*"}
_MOST_RULED = 9  # a larger board gets only a frame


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

    def tile(self, tile: Tile | None, mark: str | None) -> Text:
        """The tile on one line, with its mark if it has one."""
        shown = "" if tile is None else printable(str(tile)).replace("\n", r"\n").replace("\t", r"\t")
        if mark is None:
            return Text(shown)
        if self.has_colour:
            return Text(shown, _STYLES[mark])
        return Text(_SIGNS[mark].format(shown))

    def board(self, frame: Frame) -> Block:
        """The whole drawing of one board."""
        shape = frame.shape
        is_ruled = max(shape.height, shape.width) <= _MOST_RULED
        tiles = self._tiles(frame)
        column_totals = [self._total(frame.totals.get((shape.height, x))) for x in range(shape.width)]
        cell_width = max(1, *(item.cell_len for row in [*tiles, column_totals] for item in row))
        rows = [self._padded(row, cell_width) for row in tiles]

        body = self._ruled(rows, cell_width) if is_ruled else self._framed(rows)
        margin = self._right_margin(frame, is_ruled)
        if margin.width:
            body = side_by_side([body, margin])
        parts = [body.content]
        caption = Text(printable(frame.caption), "bold")
        if caption:
            parts.insert(0, caption)
        if any(column_totals):
            gap = Text("   " if is_ruled else " ")
            parts.append(Text.assemble("  ", gap.join(self._padded(column_totals, cell_width))))
        if frame.note:
            parts.append(Text(frame.note))
        return Block(Group(*parts), max(body.width, caption.cell_len, len(frame.note)))

    @property
    def _box(self) -> box.Box:
        return box.ROUNDED if self.has_unicode else box.ASCII2

    def _tiles(self, frame: Frame) -> list[list[Text]]:
        width = frame.shape.width
        return [
            [
                self.tile(tile, frame.mark if y * width + x in frame.marked else None)
                for x, tile in enumerate(row)
            ]
            for y, row in enumerate(frame.rows)
        ]

    def _total(self, total: Total | None, prefix: str = "") -> Text:
        if total is None:
            return Text()
        if not total.is_wrong:
            return Text(prefix + total.text, "dim")
        sign = "" if self.has_colour else "!"
        return Text(prefix + total.text + sign, "red")

    def _padded(self, items: list[Text], width: int) -> list[Text]:
        """Set to the right, as numbers are; or centred, where signs stand on either side of them."""
        padded = []
        for item in items:
            spare = width - item.cell_len
            after = 0 if self.has_colour else spare // 2
            padded.append(Text.assemble(" " * (spare - after), item, " " * after))
        return padded

    def _ruled(self, rows: list[list[Text]], cell_width: int) -> Block:
        """With lines between the cells."""
        columns = [Column(width=cell_width, no_wrap=True) for _ in rows[0]]
        table = Table(*columns, box=self._box, border_style="dim", show_header=False, show_lines=True)
        for row in rows:
            table.add_row(*row)
        return Block(table, len(columns) * (cell_width + len(" | ")) + 1)

    def _framed(self, rows: list[list[Text]]) -> Block:
        """With a line around the board alone. A row is one text, as rich is slow over thousands of cells."""
        lines = [Text(" ").join(row) for row in rows]
        width = lines[0].cell_len + len("|  |")
        return Block(Panel(_stacked(lines), self._box, border_style="dim", width=width), width)

    def _right_margin(self, frame: Frame, is_ruled: bool) -> Block:
        """The total of each row beside it, and those of the diagonals at the corners that they point to."""
        height, width = frame.shape.height, frame.shape.width
        rising, falling = (" ↗ ", " ↘ ") if self.has_unicode else (" / ", " \\ ")
        lines = [self._total(frame.totals.get((-1, width)), rising)]
        for y in range(height):
            if is_ruled and y > 0:
                lines.append(Text())  # beside the rule between two rows
            lines.append(self._total(frame.totals.get((y, width)), " = "))
        lines.append(self._total(frame.totals.get((height, width)), falling))
        return Block(_stacked(lines), max(line.cell_len for line in lines))


def _stacked(lines: list[Text]) -> Text:
    return Text("\n", no_wrap=True).join(lines)
