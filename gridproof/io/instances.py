"""From a puzzle and a board in any form, to a grounded problem."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gridproof.io.boards import Reading, described, is_in_doubt, read_like, read_tiles
from gridproof.io.errors import ReadError, naming
from gridproof.io.files import describe, read_text
from gridproof.io.fills import FillReader
from gridproof.io.many import Piece, split_boards
from gridproof.io.reader.proposals import Doubt, Note
from gridproof.io.reader.words import as_integer
from gridproof.models.errors import InputError, clipped
from gridproof.models.grounding import Grounder, ground_puzzle
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows, Shape, Tile, flatten
from gridproof.models.structure.moves import find_gap
from gridproof.results import Generated

_SEVERAL = "it holds several boards; use batch to solve each, or give --size if it is one board"
_NUMBER = re.compile(r"[-+]?(?:\d+[.,/]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?%?")

PathLike = str | os.PathLike[str]
BoardLike = PathLike | Iterable[Any] | Generated
"""Text, the path of a file, nested lists, an array, or what `generate` returned."""


@dataclass(frozen=True)
class Instance:
    """A puzzle on one board. As in a certificate, `puzzle` has no board, and its target is rows."""

    puzzle: Puzzle
    reading: Reading
    problem: Problem
    warning: str | None = None  # what was left out of the board's text, or perhaps not read as it was meant
    is_in_doubt: bool = False  # whether the warning has anything of the second kind


def has_board(puzzle: Puzzle) -> bool:
    """Whether the puzzle implies a board: its own, or an empty one."""
    return puzzle.board is not None or (puzzle.is_fill and puzzle.size is not None)


def _grounds(puzzle: Puzzle, board: Rows) -> bool:
    try:
        ground_puzzle(puzzle.replace(target=puzzle.target and "sorted"), board)
    except InputError:
        return False
    return True


def _read_target(target: Any, reading: Reading) -> Reading:
    try:
        with naming("the target"):
            return read_like(target, reading, wildcard="?")
    except InputError as error:
        fault = error
    with suppress(InputError):  # the likeliest cause is a target of another size
        own = Shape.of(read_tiles(_marked(target), None).rows)
        needed = Shape.of(reading.rows)
        if own != needed:
            fault = InputError(f"the target is {own}, but the board is {needed}; --target gives another")
    raise fault


def _sorted_as_text(puzzle: Puzzle, reading: Reading) -> tuple[Note, ...]:
    """One slip or one fraction makes every tile text, and text sorts 10 before 2."""
    if puzzle.target != "sorted" or not reading.first_text:
        return ()
    tiles = sorted(map(str, flatten(reading.rows)))
    numbers = [tile for tile in tiles if _NUMBER.fullmatch(tile) or as_integer(tile) is not None]
    is_alphabet = len(numbers) < len(tiles) - 1 and max(map(len, tiles)) == 1  # such as 0 to 9 and A to F
    if 2 * len(numbers) <= len(tiles) or is_alphabet:
        return ()
    line, tile = reading.first_text
    return (
        Note(line, f"{clipped(tile)!r} is not an integer, so all tiles are sorted as text", Doubt.SLIGHT),
    )


class InstanceReader:
    """Reads any number of boards for one puzzle. `format` and `blank` are the options of those names."""

    def __init__(self, puzzle: Puzzle, format: str | None = None, blank: str | None = None) -> None:
        self.puzzle = puzzle
        self._size = Shape.parse(puzzle.size) if puzzle.size else None
        self._format = format
        self._blank = None if blank is None else str(blank)
        self._target: Rows | None = None  # as last read, for which `grounder` was made
        self.grounder = Grounder(puzzle.replace(board=None))
        if not puzzle.is_fill and format not in (None, "grid"):
            raise InputError(f"the format {format!r} is for fill puzzles")
        if not puzzle.is_fill and blank is not None:
            raise InputError("a move puzzle has no blanks; for a hole, name its tile in the guard")

    def instance(self, board: BoardLike | None, source: str = "the board") -> Instance:
        """The puzzle grounded on this board, or with None on the board that it implies."""
        if isinstance(board, os.PathLike):
            source = describe(Path(board))
            board = read_text(Path(board))
        elif isinstance(board, Generated):
            board = board.board or []
        try:
            return self._instance(self.puzzle.board if board is None else board, source)
        except InputError:
            if isinstance(board, str) and split_boards(board, self._shape_of, self._size):
                raise ReadError(_SEVERAL, source=source) from None
            raise

    def several_boards(self, text: str) -> Iterator[Piece] | None:
        """The boards of a text that cannot be one, if it holds two or more."""
        pieces = split_boards(text, self._shape_of, self._size)
        return pieces if pieces and self._shape_of(text) is None else None

    def _shape_of(self, text: str) -> Shape | None:
        with suppress(InputError):
            return self._instance(text, "the board").problem.shape
        return None

    def _instance(self, board: Any, source: str) -> Instance:
        with naming(source):
            reading = self.read(board)
        target_notes = self._adopt_target(reading)
        try:
            problem = self.grounder(reading.rows)
        except InputError:
            if reading.first_text and not self._takes_text(Shape.of(reading.rows)):
                line, tile = reading.first_text
                cause = f"{clipped(tile)!r} is not an integer, and the rules need numbers"
                raise ReadError(cause, line, source) from None
            raise
        puzzle = self.grounder.puzzle
        notes = {source: reading.notes + _sorted_as_text(puzzle, reading), "the target": target_notes}
        warning = "; ".join(described(name, own) for name, own in notes.items() if own)
        return Instance(puzzle, reading, problem, warning or None, any(map(is_in_doubt, notes.values())))

    def any_instance(self, board: BoardLike | None) -> Instance:
        """For the verbs that range over many boards, and need only a shape and a set of tiles."""
        if board is not None or self.puzzle.board is not None:
            return self.instance(board)
        shape = self._size or Shape.parse(self.puzzle.usual_size or "3x3")
        if self.puzzle.target is not None and self.puzzle.target != "sorted":
            target = self._target_as_board()
            if "?" not in flatten(target):
                return self.instance(target)
            shape = Shape.of(target)
        tiles = [None] * shape.size if self.puzzle.is_fill else range(1, shape.size + 1)
        return self.instance(shape.fold(tiles))

    def read(self, board: Any) -> Reading:
        """The rows of a board, which is not grounded yet."""
        puzzle, size = self.puzzle, self._size
        if board is None and size and puzzle.is_fill:
            return Reading(size.fold([None] * size.size))
        if board is None:
            raise InputError("there is none" + (", nor a size for an empty one" if puzzle.is_fill else ""))
        if not puzzle.is_fill:
            return read_tiles(board, size, cache(self._takes_text), self._hole)
        return FillReader(self.grounder.allowed_values, size, self._format, self._blank, self._takes).read(
            board
        )

    def _adopt_target(self, reading: Reading) -> tuple[Note, ...]:
        """A target's text is read in the light of the board, so it may differ from board to board."""
        if self.puzzle.target is None or self.puzzle.target == "sorted":
            return ()
        target = _read_target(self.puzzle.target, reading)
        rows = target.rows
        if rows != self._target:
            self._target = rows
            self.grounder = Grounder(self.puzzle.replace(board=None, target=rows))
        return target.notes

    def _target_as_board(self) -> Rows:
        target: Any = self.puzzle.target
        if self._size:
            any_tiles = Reading(self._size.fold(["?"] * self._size.size), first_text=(1, "?"))
            target = _read_target(target, any_tiles).rows
        with naming("the target"):
            return read_tiles(_marked(target), self._size).rows

    def _hole(self, rows: list[list[Tile | None]]) -> int | None:
        """The tile for the one None among these numbers, if the guard makes that tile a hole."""
        tiles = flatten(rows)
        for tile in (0, len(tiles)) if self.puzzle.guard else ():
            board = [[tile if own is None else own for own in row] for row in rows]
            with suppress(InputError):
                problem = ground_puzzle(self.puzzle.replace(target="sorted"), board)
                assert isinstance(problem, MoveProblem)
                can_move = any(problem.may_swap(tile, other) for other in problem.tiles)
                if can_move and find_gap(problem) == tile:
                    return tile
        return None

    def _takes(self, shape: Shape) -> bool:
        return _grounds(self.puzzle, shape.fold([None] * shape.size))

    def _takes_text(self, shape: Shape | None = None) -> bool:
        """False where the puzzle grounds on numbers, and not on text."""
        shape = shape or self._size or Shape(3, 3)
        numbers = shape.fold(range(shape.size))
        texts = [[f"t{tile}" for tile in row] for row in numbers]
        return _grounds(self.puzzle, texts) or not _grounds(self.puzzle, numbers)


def _marked(target: Any) -> Any:
    """The target with `?` for each None."""
    if isinstance(target, tuple | list):
        return list(map(_marked, target))
    return "?" if target is None else target
