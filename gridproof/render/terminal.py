"""Results drawn for a terminal. Only a terminal imports this, as rich takes a while to load.

Users' text goes in as `Text`, so nothing in it is taken for markup.
"""

import os
from collections.abc import Iterable, Iterator
from typing import Literal, TextIO

from rich import box
from rich.bar import Bar
from rich.cells import cell_len, chop_cells
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from gridproof.io.writing import spaced
from gridproof.models.errors import counted
from gridproof.models.shape import Rows
from gridproof.render import text
from gridproof.render.layout import Layout
from gridproof.render.ruled import Block, BoardStyle, side_by_side
from gridproof.render.scene import Frame, Scene, bare_frame
from gridproof.render.tables import entry_for
from gridproof.results import Census
from gridproof.verify.results import Certified, Crosscheck

_VERDICT_STYLES = {
    **dict.fromkeys(["optimal", "solved", "verified", "valid", "agree"], "bold green"),
    **dict.fromkeys(["impossible", "invalid", "rejected", "disagree", "error"], "bold red"),
    **dict.fromkeys(["unknown", "warning"], "bold yellow"),
}
_MOST_ROWS = 100  # of a board that is drawn
_MOST_MOVES = 2000  # that are listed
_GAP = 3  # columns between two boards
_CONTINUED = "      ... "  # before the rest of a line that was too long
_LONGEST_BAR = 50
_SHORTEST_BAR = 0.13  # just over an eighth of a column, the least that shows


def colour_system() -> Literal["auto"] | None:
    """No styles at all under NO_COLOR. Rich would still embolden, and the marks must then be signs."""
    return None if os.environ.get("NO_COLOR") else "auto"


def has_unicode(console: Console) -> bool:
    """Whether the console can show box-drawing characters."""
    return console.encoding.startswith("utf")


class Terminal:
    """Draws for one terminal. Each drawing is given as pieces of text, and the caller prints them."""

    def __init__(self, file: TextIO) -> None:
        self.console = Console(
            file=file, color_system=colour_system(), markup=False, emoji=False, highlight=False
        )
        self._style = BoardStyle(
            has_colour=self.console.color_system is not None, has_unicode=has_unicode(self.console)
        )

    def rendered(self, content: RenderableType, soft_wrap: bool = False) -> str:
        """What rich would print, without spaces at the ends of lines."""
        with self.console.capture() as capture:
            self.console.print(content, soft_wrap=soft_wrap)
        return "\n".join(line.rstrip() for line in capture.get().splitlines())

    def verdict(self, message: str) -> str:
        """The message, with its first word coloured if that is good news or bad."""
        styled = Text(text.printable(message))
        first_word = message.replace(":", " ").replace(",", " ").partition(" ")[0]
        styled.stylize(_VERDICT_STYLES.get(first_word, ""), 0, len(first_word))
        return self.rendered(styled, soft_wrap=True)

    def folded(self, message: str) -> Iterator[str]:
        """A verdict and its details. Long lines are broken here, so that the rest cannot pose as ours."""
        width = self.console.width
        for number, line in enumerate(text.printable(message).split("\n")):
            first = line if cell_len(line) <= width else chop_cells(line, width)[0]
            yield first if number else self.verdict(first)
            if first != line:
                rest = chop_cells(line[len(first) :], max(width - len(_CONTINUED), 2))
                yield "\n".join(_CONTINUED + piece for piece in rest)

    def paragraphs(self, paragraphs: Iterable[str]) -> Iterator[str]:
        """Prose, with its lines broken between words."""
        return (f"\n{self.rendered(Text(text.one_line(paragraph)))}" for paragraph in paragraphs)

    def _drawn(self, frame: Frame) -> Block | None:
        """The board's drawing, or None if the terminal cannot hold it."""
        if frame.shape.height > _MOST_ROWS or 2 * frame.shape.width > self.console.width:
            return None
        board = self._style.board(frame, self.console.width)
        return board if board.width <= self.console.width else None

    def _row_of_boards(self, boards: list[Block]) -> str:
        return self.rendered(side_by_side(boards, _GAP).content)

    def boards(self, frames: Iterable[Frame]) -> Iterator[str]:
        """Boards side by side, a row of them at a time. One that is too large is written plainly."""
        row: list[Block] = []
        for frame in frames:
            board = self._drawn(frame)
            room = self.console.width - sum(earlier.width + _GAP for earlier in row)
            if row and (board is None or board.width > room):
                yield self._row_of_boards(row) + "\n"
                row = []
            if board is None:
                yield text.printable("\n".join(filter(None, [frame.caption, spaced(frame.rows), frame.note])))
            else:
                row.append(board)
        if row:
            yield self._row_of_boards(row)

    def grids(self, boards: Iterable[Rows], caption: str = "", layout: Layout | None = None) -> Iterator[str]:
        """Boards with no marks and no totals."""
        return self.boards(bare_frame(rows, layout, caption) for rows in boards)

    def answer(self, scene: Scene, has_steps: bool) -> Iterator[str]:
        """The start and the end, or every step; then a key to the marks, and the moves or the cost."""
        result = scene.result
        ends = scene.ends()
        yield from self.boards(scene.steps() if has_steps and result.moves is not None else ends)
        last = ends[-1]
        if last.marked and self._drawn(last):
            yield self.rendered(Text.assemble(("key: ", "dim"), self._style.tile(last.mark, last.mark)))
        if result.moves is not None:
            yield self._plan(scene)
        elif result.cost is not None:
            worth = "value" if scene.problem.maximizes else "cost"
            yield self.rendered(Text(f"{worth} {result.cost}", "bold"))

    def _plan(self, scene: Scene) -> str:
        labels = scene.labels
        heading = counted(len(labels), "move")
        if scene.has_costs:
            heading += f", cost {scene.result.cost}"
        if labels:
            heading += ": "
        listed = " ".join(labels[:_MOST_MOVES])
        if len(labels) > _MOST_MOVES:
            listed += " ... (pipe the output to get all)"
        return self.rendered(Text.assemble((heading, "bold"), text.printable(listed)))

    def census(self, result: Census | Certified, layout: Layout | None = None) -> Iterator[str]:
        """A bar chart of the boards at each distance, and one of the hardest."""
        distances = result.distances or []
        most = max(distances)
        room = self.console.width - 14 - len(f"{most:,}")  # beside the two columns of numbers
        longest = max(1, min(_LONGEST_BAR, room))
        columns = [Column(result.unit or "", justify="right"), Column("boards", justify="right"), Column()]
        chart = Table(*columns, box=None, header_style="bold")
        for distance, boards in enumerate(distances):
            if not boards:  # costs can leave gaps
                continue
            length = max(longest * boards / most, _SHORTEST_BAR)
            chart.add_row(str(distance), f"{boards:,}", self._bar(length, longest))
        if result.unreachable:
            chart.add_row("never", f"{result.unreachable:,}", style="dim")
        yield self.rendered(chart)
        if result.board:
            hardest = f"cost {result.cost}" if result.unit == "cost" else counted(result.cost or 0, "move")
            which = "the farthest so far" if result.status == "unknown" else "the hardest"
            yield from self.grids([result.board], f"one of {which}, at {hardest}", layout)

    def _bar(self, length: float, longest: int) -> RenderableType:
        if self._style.has_unicode:
            return Bar(longest, 0, length, width=longest, color="cyan")
        return "#" * round(length)

    def crosscheck(self, report: Crosscheck) -> Iterator[str]:
        """A table of what each method found, then any disagreements, and the verdict last."""
        if report.runs:
            numbers = [Column(key, justify="right") for key in ("cost", "bound", "seconds")]
            table = Table("method", "status", *numbers, box=box.ROUNDED, border_style="dim")
            for run in report.runs:
                table.add_row(*map(entry_for, run.values()))
            yield self.rendered(table)
        yield from map(text.printable, text.crosscheck_details(report))
        yield self.verdict(text.crosscheck_verdict(report))
