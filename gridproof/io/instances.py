"""From a puzzle and a board in any form, to a grounded problem."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from gridproof.io.boards import Reading, described, is_in_doubt, read_lone_target, read_target, read_tiles
from gridproof.io.clues import Clues, Flagged, clues_in, names_in, require_used
from gridproof.io.errors import ReadError, naming
from gridproof.io.files import describe, read_text
from gridproof.io.fills import FillReader
from gridproof.io.many import Piece, split_boards
from gridproof.io.maps import doubts_about_maps, is_map_text, with_maps_read
from gridproof.io.meaning import Interpreter
from gridproof.io.needs import Needs
from gridproof.io.reader.marks import Marks
from gridproof.io.reader.proposals import Doubt, Note
from gridproof.io.reader.words import as_integer
from gridproof.io.unset_holes import HOLES_ADVICE, USUAL_HOLE, about_usual_hole, shows_usual_hole
from gridproof.models import values
from gridproof.models.errors import InputError, RuleError, clipped, listed
from gridproof.models.grounding import Grounder, ground_puzzle
from gridproof.models.keys import texts_in
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows, Shape, flatten
from gridproof.models.structure.moves import find_gap
from gridproof.results import Generated

_SEVERAL = "it holds several boards; use batch to solve each, or give --size if it is one board"
_MOST_MASKED = 1 << 16  # characters, in telling whether a text holds several boards
_SIDES_TRIED = (3, 4, 6, 9, 16, 26, 36)  # for the texts that a board of unknown size may hold
_NUMBER = re.compile(r"[-+]?(?:\d+[.,/]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?%?")

PathLike = str | os.PathLike[str]
BoardLike = PathLike | Iterable[Any] | Generated
"""Text, the path of a file, nested lists, an array, a dictionary, or what `generate` returned."""


@dataclass(frozen=True)
class Instance:
    """A puzzle on one board. As in a certificate, `puzzle` has no board, and its target and maps are rows."""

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


def _sorted_as_text(puzzle: Puzzle, reading: Reading) -> tuple[Note, ...]:
    """One slip makes every tile text. That is worth a word even where the numbers keep their order."""
    if puzzle.target != "sorted" or not reading.first_text:
        return ()
    tiles = sorted(map(str, reading.shape.unfold(reading.rows)))
    numbers = [tile for tile in tiles if _NUMBER.fullmatch(tile) or as_integer(tile) is not None]
    is_alphabet = len(numbers) < len(tiles) - 1 and max(map(len, tiles)) == 1  # such as 0 to 9 and A to F
    if 2 * len(numbers) <= len(tiles) or is_alphabet:
        return ()
    line, tile = reading.first_text
    return (
        Note(line, f"{clipped(tile)!r} is not an integer, so all tiles are sorted as text", Doubt.SLIGHT),
    )


class InstanceReader:
    """Reads any number of boards or instances for one puzzle.

    `format` and `blank` are the options of those names, and `flagged` is what other options have set.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        format: str | None = None,
        blank: str | None = None,
        flagged: Flagged | None = None,
        is_literal: bool = False,
    ) -> None:
        self._written = puzzle
        if any(map(is_map_text, puzzle.params.values())):
            puzzle = puzzle.replace(params=with_maps_read(puzzle.params))
        self.puzzle = puzzle
        self._size = Shape.parse(puzzle.size) if puzzle.size else None
        self._format = format
        self._blank = None if blank is None else str(blank)
        self._flagged = flagged or Flagged()
        self._is_literal = is_literal
        self._last: tuple[str, InstanceReader] | None = None  # the reader for the last instance's clues
        self._needs = Needs(puzzle)
        self.grounder = Grounder(puzzle.replace(board=None))
        self._interpreter = Interpreter(self.grounder, self._flagged, is_literal)
        if not puzzle.is_fill and format not in (None, "grid"):
            raise InputError(f"the format {format!r} is for fill puzzles")
        if not puzzle.is_fill and blank is not None:
            raise InputError("a move puzzle has no blanks; for a gap, name its tile in the guard")
        if blank is not None and self._blank == puzzle.holes:
            raise InputError(f"{self._blank!r} cannot mark both a blank and a hole")

    def instance(self, board: BoardLike | None, source: str = "the board") -> Instance:
        """The puzzle grounded on this board or instance, or with None on the board that it implies."""
        return self._opened(board, source, needs_board=True)

    def any_instance(self, board: BoardLike | None) -> Instance:
        """For the verbs that range over many boards, and need only a shape and a set of tiles."""
        return self._opened(board, "the board", needs_board=False)

    def _opened(self, board: Any, source: str, needs_board: bool) -> Instance:
        is_toml = False
        if isinstance(board, os.PathLike):
            is_toml = Path(board).suffix.lower() == ".toml"
            source = describe(Path(board))
            board = read_text(Path(board))
        elif isinstance(board, Generated):
            rows = board.board or []
            board = {"board": rows, "params": board.params} if board.params else rows
        with naming(source):
            clues = clues_in(board, is_toml)
            reader = self._for_clues(clues) if clues else self
        if clues:
            board = clues.board
            if board is None and needs_board and not has_board(reader.puzzle):
                lack = 'a "board" or a "size"' if self.puzzle.is_fill else 'a "board"'
                raise ReadError(f"this instance needs {lack}", source=source)
        if board is None and reader.puzzle.board is None and not needs_board:
            board = reader._any_board()
        instance = reader._of_board(board, source)
        warnings = [f"{source}: {warning}" for warning in clues.warnings()] if clues else []
        warnings += reader._about_maps(instance.problem.shape)
        if not warnings:
            return instance
        return replace(
            instance, warning="; ".join(filter(None, [instance.warning, *warnings])), is_in_doubt=True
        )

    # Instances and their maps

    @cached_property
    def _names(self) -> set[str]:
        return names_in(self.puzzle)

    def _like(self, puzzle: Puzzle) -> "InstanceReader":
        return InstanceReader(puzzle, self._format, self._blank, self._flagged, self._is_literal)

    def _for_clues(self, clues: Clues) -> "InstanceReader":
        """The reader for the puzzle with an instance's size and parameters."""
        clues = clues.without(self._flagged)
        key = repr((clues.size, clues.params, clues.board is None))
        if self._last and self._last[0] == key:
            return self._last[1]
        require_used(clues.params, self._names, {*self.puzzle.params, *self.puzzle.defaults})
        puzzle = self._written.replace(size=clues.size or self.puzzle.size)
        puzzle = puzzle.replace(params={**puzzle.params, **clues.params})
        reader = self._like(puzzle)
        if clues.board is None and puzzle.board is None and puzzle.size is None:
            size = reader._size_of_maps(clues)
            reader = self._like(puzzle.replace(size=size))
        self._last = key, reader
        return reader

    def _size_of_maps(self, clues: Clues) -> str | None:
        """Lists of clues may be equally long by chance, so a map must be used as one, or else be square."""
        extents = self._needs.extents
        names = [name for name in extents if name in self._needs.maps]
        names = names or [
            name for name in clues.text_maps if name in extents and len(set(extents[name])) == 1
        ]
        sizes = {name: "{}x{}".format(*extents[name]) for name in names}
        if len(set(sizes.values())) > 1:
            found = listed([f"{name} is {size}" for name, size in sizes.items()])
            raise InputError(f"it has no size, and its maps do not agree on one: {found}")
        return next(iter(sizes.values()), None)

    @cached_property
    def _doubts_about_maps(self) -> list[str]:
        return list(doubts_about_maps(self._written.params))

    def _about_maps(self, shape: Shape) -> Iterator[str]:
        """A rule that looks up each cell in a map would not notice a title row, or a column of labels."""
        yield from self._doubts_about_maps
        for name, (height, width) in self._needs.extents.items():
            if (height > shape.height or width > shape.width) and name in self._needs.maps:
                yield f"parameter {name!r} is {height}x{width}, which is larger than the {shape} board"

    # Boards

    def _of_board(self, board: Any, source: str) -> Instance:
        given = self.puzzle.board if board is None else board
        try:
            return self._instance(given, source)
        except InputError as error:
            if isinstance(board, str) and self._holds_several(board):
                raise ReadError(_SEVERAL, source=source) from None
            if isinstance(error, ReadError) and self._may_have_unset_holes(given):
                raise ReadError(f"{error.problem}; {HOLES_ADVICE}", error.line, error.source) from None
            raise

    def _holds_several(self, text: str) -> bool:
        """Masking a huge text would be slow, and its beginning tells as much."""
        has_marks = self._marks.hole is not None or bool(self._marks.values)
        return self._split(text[:_MOST_MASKED] if has_marks else text) is not None

    def _may_have_unset_holes(self, board: Any) -> bool:
        if self.puzzle.holes is not None or self._marks.has(USUAL_HOLE):
            return False
        return shows_usual_hole(board, self._marks.values)

    def several_boards(self, text: str) -> Iterator[Piece] | None:
        """The boards of a text that cannot be one, if it holds two or more."""
        pieces = self._split(text)
        return pieces if pieces and self._shape_of(text) is None else None

    def _split(self, text: str) -> Iterator[Piece] | None:
        marks = self._marks
        pieces = split_boards(marks.masked(text), lambda own: self._shape_of(marks.unmasked(own)), self._size)
        return pieces and (Piece(line, marks.unmasked(own)) for line, own in pieces)

    def _shape_of(self, text: str) -> Shape | None:
        with suppress(InputError):
            return self._instance(text, "the board").problem.shape.rectangle
        return None

    def _instance(self, board: Any, source: str) -> Instance:
        with naming(source):
            reading = self.read(board)
            own_notes = reading.notes + about_usual_hole(self.puzzle, board, reading)
            self._require_hole_is_no_value(reading.shape)
        # A target's text is read in the light of the board, so it may differ from board to board.
        target = None if self.puzzle.target in (None, "sorted") else read_target(self.puzzle.target, reading)
        try:
            puzzle, problem = self._interpreter.grounded(
                reading, target.rows if target else None, board, source
            )
        except InputError:
            if reading.first_text and not self._takes_text(reading.shape):
                line, tile = reading.first_text
                cause = f"{clipped(tile)!r} is not an integer, and the rules need numbers"
                raise ReadError(cause, line, source) from None
            raise
        notes = {
            source: own_notes + _sorted_as_text(puzzle, reading),
            "the target": target.notes if target else (),
        }
        warning = "; ".join(described(name, own) for name, own in notes.items() if own)
        return Instance(puzzle, reading, problem, warning or None, any(map(is_in_doubt, notes.values())))

    def _require_hole_is_no_value(self, shape: Shape) -> None:
        number = as_integer(self.puzzle.holes or "")
        if number is None or not self.puzzle.is_fill:
            return
        if values.contains(self.grounder.allowed_values(shape), number):
            raise InputError(f"{number} marks a hole, so it cannot be a value; give --holes another mark")

    def _any_board(self) -> Rows:
        shape = self._size or Shape.parse(self.puzzle.usual_size or "3x3")
        if self.puzzle.target is not None and self.puzzle.target != "sorted":
            target = read_lone_target(self.puzzle.target, self._size, self._marks)
            shape = Shape.of(target, self.puzzle.holes)
            if "?" not in shape.unfold(target):
                return target
        tiles = [None] * shape.size if self.puzzle.is_fill else range(1, shape.size + 1)
        return shape.fold(tiles)

    @cached_property
    def _marks(self) -> Marks:
        if not self.puzzle.is_fill:
            return Marks(self.puzzle.holes, has_any_text=True)
        return Marks(self.puzzle.holes, frozenset(self._text_values()))

    def _text_values(self) -> Iterator[str]:
        """The values may depend on the size, which is not known before the board is read."""
        has_quotes = any(quote in text for text in self.puzzle.expressions for quote in "'\"")
        if not has_quotes and not any(texts_in(self.puzzle.params)):
            return
        for shape in [self._size] if self._size else [Shape(side, side) for side in _SIDES_TRIED]:
            with suppress(RuleError):
                texts = self.grounder.allowed_texts(shape)
                if not texts:
                    return
                yield from texts

    def read(self, board: Any) -> Reading:
        """The rows of a board, which is not grounded yet."""
        puzzle, size = self.puzzle, self._size
        if board is None and size and puzzle.is_fill:
            return Reading(size.fold([None] * size.size), marks=self._marks)
        if board is None:
            lack = "there is none" + (", nor a size for an empty one" if puzzle.is_fill else "")
            raise InputError(lack)
        if not puzzle.is_fill:
            return read_tiles(board, size, self._needs.takes_text, self._gap, puzzle.holes)
        if self._marks.values:
            self._require_blank_is_no_value()
        allowed = self.grounder.allowed_values
        return FillReader(
            allowed, size, self._format, self._blank, self._needs.takes_shape, self._marks
        ).read(board)

    def _require_blank_is_no_value(self) -> None:
        if self._blank in self._marks.values:
            raise InputError(f"{self._blank!r} is a value, so it cannot mark a blank")

    def _gap(self, rows: Rows) -> int | None:
        """The tile for the one None among these numbers, if the guard makes that tile the gap."""
        tiles = [tile for tile in flatten(rows) if not isinstance(tile, str)]
        for tile in (0, len(tiles)) if self.puzzle.guard else ():
            board = [[tile if own is None else own for own in row] for row in rows]
            with suppress(InputError):
                problem = ground_puzzle(self.puzzle.replace(target="sorted"), board)
                assert isinstance(problem, MoveProblem)
                can_move = any(problem.may_swap(tile, other) for other in problem.tiles)
                if can_move and find_gap(problem) == tile:
                    return tile
        return None

    def _takes_text(self, shape: Shape) -> bool:
        """False where the puzzle grounds on numbers, and not on text."""
        numbers = shape.fold(range(shape.size))
        texts = shape.fold([f"t{tile}" for tile in range(shape.size)])
        return _grounds(self.puzzle, texts) or not _grounds(self.puzzle, numbers)
