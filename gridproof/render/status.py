"""A line at the foot of a terminal that is drawn again and again, with a spinner or a bar."""

from typing import TextIO

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Column, Table
from rich.text import Text

from gridproof.render.terminal import colour_system, has_unicode

_BAR_WIDTH = 24


class _ConsoleWithCursor(Console):
    """It never hides the cursor, since a process that is killed could not show it again."""

    def show_cursor(self, show: bool = True) -> bool:
        return False


class StatusLine:
    """Rich's live display, which leaves nothing behind. Whoever else writes must first `hide` it."""

    def __init__(self, file: TextIO) -> None:
        console = _ConsoleWithCursor(file=file, color_system=colour_system())
        self._spinner = Spinner("dots" if has_unicode(console) else "line", style="cyan")
        # Redirection would send the answers to this terminal, though standard output may be a pipe.
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )

    def show(self, message: str, share: float | None) -> None:
        """Draw the message after a bar, or after a spinner if the share that is done is not known."""
        lead: Spinner | ProgressBar = self._spinner
        if share is not None:
            lead = ProgressBar(1, share, _BAR_WIDTH, complete_style="cyan", finished_style="green")
        line = Table.grid(Column(), Column(no_wrap=True), padding=(0, 1))
        line.add_row(lead, Text(message))
        self._live.start()
        self._live.update(line, refresh=True)

    def hide(self) -> None:
        """Erase the line, if it is shown."""
        self._live.stop()
