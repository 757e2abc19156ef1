"""Notice a board that has holes, where the puzzle names no mark for them.

A row that opens with `#` would then pass for a comment or a ruler, and any other hole for a tile of text.
"""

from collections.abc import Iterator
from typing import Any

from gridproof.io.boards import Reading
from gridproof.io.errors import ReadError
from gridproof.io.reader.marks import WORD, Marks
from gridproof.io.reader.proposals import Doubt, Note
from gridproof.models.puzzle import Puzzle

USUAL_HOLE = "#"
HOLES_ADVICE = f"if {USUAL_HOLE} marks a hole, say so with --holes '{USUAL_HOLE}'"


def _holed_rows(text: str, values: frozenset[str]) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that has a `#`, and else only what cells hold."""
    marks = Marks(USUAL_HOLE, values)
    for number, line in enumerate(text.splitlines(), 1):
        words = WORD.findall(line) if USUAL_HOLE in line else []
        if words and all(map(marks.is_cells, words)):
            yield number, words


def shows_usual_hole(board: Any, values: frozenset[str]) -> bool:
    """Whether a `#` stands among the cells of a board in any form."""
    if isinstance(board, str):
        return f'"{USUAL_HOLE}"' in board or any(_holed_rows(board, values))
    return isinstance(board, list | tuple) and any(shows_usual_hole(part, values) for part in board)


def _about_tile(puzzle: Puzzle, line: int, first_text: str) -> tuple[Note, ...]:
    """The tile is surely meant if a target or a rule names it."""
    if puzzle.target not in (None, "sorted") or any(USUAL_HOLE in text for text in puzzle.expressions):
        return ()
    doubt = Doubt.SLIGHT if first_text == USUAL_HOLE else Doubt.NONE
    return (Note(line, f"read {USUAL_HOLE} as a tile; {HOLES_ADVICE}", doubt),)


def about_usual_hole(puzzle: Puzzle, board: Any, reading: Reading) -> tuple[Note, ...]:
    """A note if the board seems to have holes. A fill that may have lost a row is refused."""
    if puzzle.holes is not None or reading.marks.has(USUAL_HOLE):
        return ()
    if reading.first_text and any(USUAL_HOLE in row for row in reading.rows):
        return _about_tile(puzzle, *reading.first_text)
    if not isinstance(board, str) or USUAL_HOLE not in board:
        return ()
    for line, words in _holed_rows(board, reading.marks.values):
        cells = "".join(words) if reading.is_packed else words
        if len(cells) != len(reading.rows[0]):
            continue
        if puzzle.is_fill:
            raise ReadError("this may be a comment, or a row", line)
        return (Note(line, f"this is not read as a row; {HOLES_ADVICE}", Doubt.SLIGHT),)
    return ()
