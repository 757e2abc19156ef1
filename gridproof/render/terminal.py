"""Results drawn for a terminal. Only a terminal imports this, as rich takes a while to load.

Users' text goes in as `Text`, so nothing in it is taken for markup.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Literal, TextIO

from rich import box
from rich.bar import Bar
from rich.console import Console, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from gridproof.io.writing import spaced
from gridproof.models.errors import counted
from gridproof.models.shape import Rows
from gridproof.render import text
from gridproof.render.ruled import Pen
from gridproof.render.scene import Frame, Scene
from gridproof.results import Census
from gridproof.verify.results import Crosscheck

_VERDICTS = {
    **dict.fromkeys(["optimal", "solved", "verified", "valid", "agree"], "bold green"),
    **dict.fromkeys(["impossible", "invalid", "rejected", "disagree", "error"], "bold red"),
    **dict.fromkeys(["unknown", "warning"], "bold yellow"),
}
_MOST_ROWS, _GAP = 100, 3
_MOST_MOVES, _BAR_WIDTH = 2000, 24


class Terminal:
    def __init__(self, file: TextIO) -> None:
        # With NO_COLOR rich would still embolden, and the marks must then be signs.
        colours: Literal["auto"] | None = None if os.environ.get("NO_COLOR") else "auto"
        self.console = Console(file=file, color_system=colours, markup=False, emoji=False, highlight=False)
        self._pen = Pen(self.console.color_system is not None, self.console.encoding.startswith("utf"))

    def rendered(self, *parts: RenderableType, soft_wrap: bool = False) -> str:
        with self.console.capture() as capture:
            for part in parts:
                self.console.print(part, soft_wrap=soft_wrap)
        return "\n".join(line.rstrip() for line in capture.get().splitlines())

    def verdict(self, message: str) -> str:
        """With its first word in the colour of its news."""
        styled = Text(text.printable(message))
        word = message.replace(":", " ").replace(",", " ").partition(" ")[0]
        styled.stylize(_VERDICTS.get(word, ""), 0, len(word))
        return self.rendered(styled, soft_wrap=True)

    def live(self, message: str, share: float | None, seconds: float) -> str:
        """One line, with a bar if the share that is done is known."""
        spinner = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏" if self._pen.has_unicode else "-\\|/"
        lead: RenderableType = Text(spinner[int(seconds * 10) % len(spinner)], "cyan")
        if share is not None:
            lead = ProgressBar(1, share, _BAR_WIDTH, complete_style="cyan", finished_style="green")
        line = Table.grid(
            Column(width=1 if share is None else _BAR_WIDTH), Column(no_wrap=True), padding=(0, 1)
        )
        line.add_row(lead, Text(message))
        return self.rendered(line)

    def _lines(self, frame: Frame) -> list[Text] | None:
        """None if the terminal cannot hold it."""
        if frame.shape.height > _MOST_ROWS or 2 * frame.shape.width > self.console.width:
            return None
        lines = self._pen.board(frame)
        return lines if _width(lines) <= self.console.width else None

    def _shelf(self, boards: list[list[Text]]) -> str:
        widths = [_width(board) + _GAP for board in boards]
        rows = (
            Text().join(
                Text.assemble(line, " " * (width - line.cell_len)) for line, width in zip(lines, widths)
            )
            for lines in zip_longest(*boards, fillvalue=Text())
        )
        return self.rendered(*rows, soft_wrap=True)

    def boards(self, frames: Iterable[Frame]) -> Iterator[str]:
        """Side by side, a shelf at a time. One that is too large is written plainly."""
        shelf = list[list[Text]]()
        for frame in frames:
            lines = self._lines(frame)
            used = sum(_width(board) + _GAP for board in shelf)
            if shelf and (lines is None or used + _width(lines) > self.console.width):
                yield self._shelf(shelf) + "\n"
                shelf = []
            if lines is None:
                yield text.printable(f"{frame.caption}\n{spaced(frame.rows)}".lstrip("\n"))
            else:
                shelf.append(lines)
        if shelf:
            yield self._shelf(shelf)

    def grids(self, boards: Iterable[Rows], caption: str = "") -> Iterator[str]:
        return self.boards(Frame(rows, caption) for rows in boards)

    def answer(self, scene: Scene, has_steps: bool) -> Iterator[str]:
        result, ends = scene.result, scene.ends()
        yield from self.boards(scene.steps() if has_steps and result.moves is not None else ends)
        if (last := ends[-1]).marked and self._lines(last):
            yield self.rendered(Text.assemble(("key: ", "dim"), self._pen.tile(last.mark, last.mark)))
        if result.moves is not None:
            names = [
                *islice(scene.labels, _MOST_MOVES),
                *["... (pipe the output to get all)"] * (len(scene.labels) > _MOST_MOVES),
            ]
            heading = Text(counted(len(result.moves), "move") + ": " * bool(names), "bold")
            yield self.rendered(Text.assemble(heading, text.printable(" ".join(names))))
        elif result.cost is not None:
            yield self.rendered(Text(f"cost {result.cost}", "bold"))

    def census(self, result: Census) -> Iterator[str]:
        distances = result.distances or []
        chart = Table("moves", "boards", "", box=None, header_style="bold")
        for column in chart.columns[:2]:
            column.justify = "right"
        length = max(1, min(50, self.console.width - 14 - len(f"{max(distances):,}")))
        for distance, boards in enumerate(distances):
            share = max(length * boards / max(distances), 0.13)  # so that one board still shows
            bar = Bar(length, 0, share, width=length, color="cyan")
            chart.add_row(str(distance), f"{boards:,}", bar if self._pen.has_unicode else "#" * round(share))
        if result.unreachable:
            chart.add_row("never", f"{result.unreachable:,}", style="dim")
        yield self.rendered(chart)
        if result.board:
            yield from self.grids(
                [result.board], f"one of the hardest, at {counted(result.cost or 0, 'move')}"
            )

    def crosscheck(self, report: Crosscheck) -> Iterator[str]:
        verdict, *_ = lines = text.crosscheck(report).split("\n")
        table = Table("back end", "answered", "no answer", box=box.ROUNDED, border_style="dim")
        for column in table.columns[1:]:
            column.justify = "right"
        for name, boards in report.decided.items():
            table.add_row(name, f"{boards:,}", f"{report.boards - boards:,}")
        yield self.rendered(table)
        yield from map(text.printable, lines[1 + len(report.decided) :])
        yield self.verdict(verdict)


def _width(lines: list[Text]) -> int:
    return max(line.cell_len for line in lines)
