"""From a puzzle and a board in any form, to a grounded problem."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridproof.io.boards import Reading, read_like, read_tiles
from gridproof.io.errors import ReadError, naming
from gridproof.io.files import describe, read_text, require_no_file_name
from gridproof.io.fills import FillReader
from gridproof.io.keywords import BoardLike, PuzzleKeywords
from gridproof.io.lines import as_integer
from gridproof.models.errors import InputError, clipped
from gridproof.models.grounding import Grounder, ground_puzzle
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows, Shape, flatten
from gridproof.results import Generated


@dataclass(frozen=True)
class Instance:
    """`puzzle` has no board of its own any more, and its target is rows, as a certificate needs it."""

    puzzle: Puzzle
    reading: Reading
    problem: Problem
    warning: str | None = None  # the board was read, but perhaps not as it was meant


def has_board(puzzle: Puzzle) -> bool:
    """Whether the puzzle implies a board: its own, or an empty one."""
    return puzzle.board is not None or (puzzle.is_fill and puzzle.size is not None)


def _grounds(puzzle: Puzzle, board: Rows) -> bool:
    try:
        ground_puzzle(puzzle.replace(target=puzzle.target and "sorted"), board)
    except InputError:
        return False
    return True


def _read_target(target: Any, reading: Reading) -> Rows:
    try:
        with naming("the target"):
            return read_like(target, reading, wildcard="?")
    except InputError as error:
        fault, needed = str(error), Shape.of(reading.rows)
    with suppress(InputError):
        if (own := Shape.of(read_tiles(_marked(target), None).rows)) != needed:
            fault = f"the target is {own}, but the board is {needed}; --target gives another"
    raise InputError(fault)


def _warning(puzzle: Puzzle, source: str, reading: Reading) -> str | None:
    """One slip makes every tile text, and text sorts 10 before 2."""
    if puzzle.target != "sorted" or not reading.first_text:
        return None
    tiles = sorted(map(str, flatten(reading.rows)))
    numbers = [number for number in map(as_integer, tiles) if number is not None]
    is_alphabet = numbers == sorted(numbers) and len(numbers) < len(tiles) - 1 and max(map(len, tiles)) == 1
    if 2 * len(numbers) <= len(tiles) or is_alphabet:
        return None
    line, tile = reading.first_text
    return f"{source}, line {line}: {clipped(tile)!r} is not an integer, so all tiles are sorted as text"


class InstanceReader:
    """Prepares any number of boards for one puzzle, which must be overridden already."""

    def __init__(self, puzzle: Puzzle, keywords: PuzzleKeywords) -> None:
        self._puzzle, self._size = puzzle, Shape.parse(puzzle.size) if puzzle.size else None
        self._format, self._blank = keywords.get("format"), keywords.get("blank")
        self._target: Rows | None = None
        self.grounder = Grounder(puzzle.replace(board=None))
        if not puzzle.is_fill and self._format not in (None, "grid"):
            raise InputError(f"the format {self._format!r} is for fill puzzles")
        if not puzzle.is_fill and self._blank is not None:
            raise InputError("a move puzzle has no blanks; for a hole, name its tile in the guard")

    def __call__(self, board: BoardLike | None, source: str = "the board") -> Instance:
        if isinstance(board, os.PathLike):
            source, board = describe(Path(board)), read_text(Path(board))
        board = board.board or [] if isinstance(board, Generated) else board
        with naming(source):
            reading = self.read(self._puzzle.board if board is None else board)
        if (target := self._puzzle.target) is not None and target != "sorted":
            rows = _read_target(target, reading)
            if rows != self._target:
                self._target, self.grounder = rows, Grounder(self._puzzle.replace(board=None, target=rows))
        puzzle = self.grounder.puzzle
        try:
            return Instance(puzzle, reading, self.grounder(reading.rows), _warning(puzzle, source, reading))
        except InputError:
            shape = Shape.of(reading.rows)
            if reading.first_text and not self._takes_text(shape):
                line, tile = reading.first_text
                problem = f"{clipped(tile)!r} is not an integer, and the rules need numbers"
                raise ReadError(problem, line, source) from None
            raise

    def read(self, board: Any) -> Reading:
        puzzle, size = self._puzzle, self._size
        if board is None and size and puzzle.is_fill:
            return Reading(size.fold([None] * size.size))
        if board is None:
            raise InputError("there is none" + (", nor a size for an empty one" if puzzle.is_fill else ""))
        if not puzzle.is_fill:
            return read_tiles(board, size, self._takes_text)
        blank = None if self._blank is None else str(self._blank)
        return FillReader(self.grounder.allowed_values, size, self._format, blank, self._takes).read(board)

    def _takes(self, shape: Shape) -> bool:
        return _grounds(self._puzzle, shape.fold([None] * shape.size))

    def _takes_text(self, shape: Shape | None = None) -> bool:
        """False where the puzzle grounds on numbers, and not on text."""
        numbers = (shape := shape or self._size or Shape(3, 3)).fold(range(shape.size))
        texts = [[f"t{tile}" for tile in row] for row in numbers]
        return _grounds(self._puzzle, texts) or not _grounds(self._puzzle, numbers)


def prepare(puzzle: Puzzle, board: BoardLike | None, keywords: PuzzleKeywords) -> Instance:
    require_no_file_name(board)
    return InstanceReader(puzzle, keywords)(board)


def prepare_tiles(puzzle: Puzzle, board: BoardLike | None, keywords: PuzzleKeywords) -> Instance:
    """For the verbs that range over many boards, and need only a shape and a set of tiles."""
    if board is not None or puzzle.board is not None:
        return prepare(puzzle, board, keywords)
    size = Shape.parse(puzzle.size) if puzzle.size else None
    if puzzle.target is not None and puzzle.target != "sorted":
        any_tiles = size and Reading(size.fold(["?"] * size.size), first_text=(1, "?"))
        named = _marked(_read_target(puzzle.target, any_tiles) if any_tiles else puzzle.target)
        with naming("the target"):
            target = read_tiles(named, size).rows
        if "?" not in flatten(target):
            return prepare(puzzle, target, keywords)
        size = Shape.of(target)
    shape = size or Shape(3, 3)
    tiles = [None] * shape.size if puzzle.is_fill else range(1, shape.size + 1)
    return prepare(puzzle, shape.fold(tiles), keywords)


def _marked(target: Any) -> Any:
    """The target with `?` for each None."""
    if isinstance(target, tuple | list):
        return list(map(_marked, target))
    return "?" if target is None else target
