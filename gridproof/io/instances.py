"""From a puzzle and a board in any form, to a grounded problem."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from gridproof.io.boards import Reading, described, is_in_doubt, read_lone_target, read_target, read_tiles
from gridproof.io.clues import Clues, Flagged, clues_in, names_in, require_used
from gridproof.io.errors import ReadError, naming
from gridproof.io.files import describe, read_text
from gridproof.io.fills import FillReader
from gridproof.io.many import Piece, split_boards
from gridproof.io.maps import doubts_about_maps, is_map_text, with_maps_read
from gridproof.io.meaning import Interpreter, gap_tile
from gridproof.io.needs import Needs
from gridproof.io.pitfalls import HOLES_ADVICE, about_usual_hole, may_have_unset_holes
from gridproof.io.rationals import read_rationals
from gridproof.io.reader.marks import Marks
from gridproof.io.reader.words import as_integer
from gridproof.io.tile_order import about_text_order
from gridproof.models import values
from gridproof.models.errors import InputError, RuleError, listed
from gridproof.models.grounding import Grounder
from gridproof.models.keys import texts_in
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows, Shape
from gridproof.results import Generated

_SEVERAL = "it holds several boards; use batch to solve each, or give --size if it is one board"
_MOST_MASKED = 1 << 16  # characters, in telling whether a text holds several boards
_SIDES_TRIED = (3, 4, 6, 9, 16, 26, 36)  # for the texts that a board of unknown size may hold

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
        self._last_reader: tuple[str, InstanceReader] | None = None  # after the clues that it is for
        self._last_target: tuple[object, Reading] | None = None  # after the kind of board that it is for
        self._needs = Needs(puzzle)
        self.grounder = Grounder(puzzle.replace(board=None))
        self._interpreter = Interpreter(self.grounder, self._flagged, is_literal)
        if (not puzzle.is_fill or puzzle.is_rational) and format not in (None, "grid"):
            raise InputError(f"the format {format!r} is for fill puzzles{' of integers' * puzzle.is_fill}")
        if not puzzle.is_fill and blank is not None:
            raise InputError("a move puzzle has no blanks; for a gap, name its tile in the guard")
        if blank is not None and self._blank == puzzle.holes:
            raise InputError(f"{self._blank!r} cannot mark both a blank and a hole")

    def instance(
        self, board: BoardLike | None, source: str = "the board", needs_board: bool = True
    ) -> Instance:
        """The puzzle grounded on this board or instance, or with None on the board that it implies.

        Without `needs_board`, a shape and a set of tiles will do, as for a verb that ranges over many boards.
        """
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
        warnings = [f"{source}: {warning}" for warning in clues.warnings] if clues else []
        warnings += reader._about_maps(instance.problem.shape)
        if not warnings:
            return instance
        warning = "; ".join(filter(None, [instance.warning, *warnings]))
        return replace(instance, warning=warning, is_in_doubt=True)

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
        if self._last_reader and self._last_reader[0] == key:
            return self._last_reader[1]
        require_used(clues.params, self._names, {*self.puzzle.params, *self.puzzle.defaults})
        puzzle = self._written.replace(size=clues.size or self.puzzle.size)
        puzzle = puzzle.replace(params={**puzzle.params, **clues.params})
        reader = self._like(puzzle)
        if clues.board is None and puzzle.board is None and puzzle.size is None:
            size = reader._size_of_maps(clues)
            reader = self._like(puzzle.replace(size=size))
        self._last_reader = key, reader
        return reader

    def _size_of_maps(self, clues: Clues) -> str | None:
        """Lists of clues may be equally long by chance, so a map must be used as one, or else be square."""
        extents = self._needs.extents
        names = [name for name in extents if name in self._needs.maps]
        text_maps = [name for name, value in clues.params.items() if is_map_text(value)]
        names = names or [name for name in text_maps if name in extents and len(set(extents[name])) == 1]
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
            if isinstance(error, ReadError) and may_have_unset_holes(given, self._marks):
                raise ReadError(f"{error.problem}; {HOLES_ADVICE}", error.line, error.source) from None
            raise

    def _holds_several(self, text: str) -> bool:
        """Masking a huge text would be slow, and its beginning tells as much."""
        has_marks = self._marks.hole is not None or bool(self._marks.values)
        return self._split(text[:_MOST_MASKED] if has_marks else text) is not None

    def several_boards(self, text: str) -> Iterator[Piece] | None:
        """The boards of a text that cannot be one, if it holds two or more."""
        pieces = self._split(text)
        return pieces if pieces and self._shape_of(text) is None else None

    def _split(self, text: str) -> Iterator[Piece] | None:
        marks = self._marks
        pieces = split_boards(marks.masked(text), lambda own: self._shape_of(marks.unmasked(own)), self._size)
        return pieces and (Piece(line, marks.unmasked(own)) for line, own in pieces)

    def _shape_of(self, text: str) -> Shape | None:
        """Stacked squares also parse as one tall board. Only the puzzle can tell that they are none."""
        with suppress(InputError):
            return self._instance(text, "the board").problem.shape.rectangle
        return None

    def _instance(self, board: Any, source: str) -> Instance:
        with naming(source):
            reading = self.read(board)
            notes = reading.notes + about_usual_hole(self.puzzle, board, reading)
            self._require_hole_is_no_value(reading.shape)
        target = self._target(reading)
        puzzle, problem = self._interpreter.grounded(reading, target.rows if target else None, board, source)
        notes += about_text_order(puzzle, reading)
        target_notes = target.notes if target else ()
        by_source = (source, notes), ("the target", target_notes)
        warning = "; ".join(described(name, own) for name, own in by_source if own)
        return Instance(puzzle, reading, problem, warning or None, is_in_doubt(notes + target_notes))

    def _target(self, start: Reading) -> Reading | None:
        """A target is read in the light of the board, so it is read again for a board of another kind."""
        if self.puzzle.target in (None, "sorted"):
            return None
        kind = start.shape, start.gap, start.texts
        if self._last_target is None or self._last_target[0] != kind:
            self._last_target = kind, read_target(self.puzzle.target, start)
        return self._last_target[1]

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
            return Reading(size.fold([None] * size.size), marks=self._marks, is_rational=puzzle.is_rational)
        if board is None:
            lack = "there is none" + (", nor a size for an empty one" if puzzle.is_fill else "")
            raise InputError(lack)
        if not puzzle.is_fill:
            return read_tiles(board, size, self._needs.takes_text, partial(gap_tile, puzzle), puzzle.holes)
        if puzzle.is_rational:
            return read_rationals(board, size, self._blank, self._needs.takes_shape, self._marks)
        if self._blank in self._marks.values:
            raise InputError(f"{self._blank!r} is a value, so it cannot mark a blank")
        allowed, takes_shape = self.grounder.allowed_values, self._needs.takes_shape
        return FillReader(allowed, size, self._format, self._blank, takes_shape, self._marks).read(board)
