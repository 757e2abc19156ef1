"""The board of a fill whose cells are any rational numbers. A letter on it is a blank that has a name."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from gridproof.io.boards import Reading, as_rational, converted
from gridproof.io.reader.marks import Marks
from gridproof.io.reader.proposals import Doubt, Expected, Note
from gridproof.io.reader.stages import chosen_grid
from gridproof.io.reader.words import is_blank
from gridproof.models.shape import Place, Shape, Tile

_USUAL_BLANKS = "xX"


def read_rationals(
    board: Any, size: Shape | None, blank: str | None, takes_shape: Callable[[Shape], bool], marks: Marks
) -> Reading:
    """The givens, with None for each blank and each letter."""

    def is_letter(field: str) -> bool:
        return len(field) == 1 and field.isalpha() and field != blank and not marks.is_hole(field)

    def is_open(field: str) -> bool:
        return not marks.has(field) and (field == blank or is_letter(field) or is_blank(field))

    def tile(field: str) -> Tile | None:
        if marks.is_hole(field):
            return marks.hole
        return None if is_open(field) else as_rational(field, ", nor a letter or a blank")

    grid = chosen_grid(board, Expected(size, is_open, lambda: False, takes_shape, marks, is_rational=True))
    letters: dict[str, list[Place]] = {}
    for row, line in enumerate(grid.lines):
        for column, field in enumerate(line.fields):
            if is_letter(field):
                letters.setdefault(field, []).append((row, column))
    notes = grid.notes
    for letter in _USUAL_BLANKS:
        if len(letters.get(letter, ())) > 1 and len(letters) == 1:
            message = f"read {letter} as one unknown; if each is a blank, say so with --blank {letter}"
            notes += (Note(grid.lines[letters[letter][0][0]].number, message, Doubt.SLIGHT),)
    return Reading(converted(grid.lines, tile), notes=notes, marks=marks, is_rational=True, letters=letters)


def rules_of_letters(reading: Reading) -> list[str]:
    """They say that one letter has one value."""
    names = ([f"r{row + 1}c{column + 1}" for row, column in places] for places in reading.letters.values())
    return [f"{one} == {other}" for cells in names for one, other in pairwise(cells)]
