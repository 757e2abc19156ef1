"""A board in box-drawing characters, as lines of styled text."""

from dataclasses import dataclass

from rich import box
from rich.text import Text

from gridproof.models.shape import Tile
from gridproof.render.scene import Frame, Total
from gridproof.render.text import printable

_STYLES = {"given": "bold cyan", "moved": "bold yellow", "changed": "bold yellow"}
_SIGNS = {"given": "[{}]", "moved": "{}*", "changed": "{}*"}
_MOST_RULED = 9  # a larger board gets only a frame


@dataclass(frozen=True)
class Pen:
    """Without colour, marks are signs."""

    has_colour: bool
    has_unicode: bool

    def tile(self, tile: Tile | None, mark: str | None) -> Text:
        shown = "" if tile is None else printable(str(tile))
        if self.has_colour:
            return Text(shown, _STYLES.get(mark or "", ""))
        return Text(_SIGNS[mark].format(shown) if mark else shown)

    def _total(self, total: Total | None, before: str = "") -> Text:
        if total is None:
            return Text()
        sign = "!" * (total.is_wrong and not self.has_colour)
        return Text(before + total.text + sign, "red" if total.is_wrong else "dim")

    def board(self, frame: Frame) -> list[Text]:
        height, width, totals = frame.shape.height, frame.shape.width, frame.totals or {}
        rows = [
            [
                self.tile(tile, frame.mark if r * width + c in frame.marked else None)
                for c, tile in enumerate(row)
            ]
            for r, row in enumerate(frame.rows)
        ]
        below = [self._total(totals.get((height, column))) for column in range(width)]
        cell = max(1, *(item.cell_len for row in [*rows, below] for item in row))
        is_ruled, pen = max(height, width) <= _MOST_RULED, box.ROUNDED if self.has_unicode else box.ASCII2
        spans = [cell + 2] * width if is_ruled else [width * (cell + 1) + 1]
        rising, falling = (" ↗ ", " ↘ ") if self.has_unicode else (" / ", " \\ ")

        def line(items: list[Text], bar: str) -> Text:
            spare = (cell - item.cell_len for item in items)
            after = ((left, 0 if self.has_colour else left // 2) for left in spare)
            padded = (
                Text.assemble(" " * (left - right), item, " " * right)
                for item, (left, right) in zip(items, after)
            )
            inner = Text.assemble(" ", (bar, "dim"), " ") if is_ruled else Text(" ")
            return Text.assemble((bar, "dim"), " ", inner.join(padded), " ", (bar, "dim"))

        lines = [Text(printable(frame.caption), "bold")] * bool(frame.caption)
        lines.append(Text.assemble((pen.get_top(spans), "dim"), self._total(totals.get((-1, width)), rising)))
        for number, row in enumerate(rows):
            lines += [Text(pen.get_row(spans, "row"), "dim")] * (is_ruled and number > 0)
            lines.append(
                Text.assemble(line(row, pen.mid_vertical), self._total(totals.get((number, width)), " = "))
            )
        lines.append(
            Text.assemble((pen.get_bottom(spans), "dim"), self._total(totals.get((height, width)), falling))
        )
        return lines + [line(below, " ")] * any(below)
