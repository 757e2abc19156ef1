"""From a puzzle, a board and the options that override them, to a grounded problem."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from gridproof.io.boards import FillReader, Reading, read_like, read_tiles
from gridproof.io.files import describe, read_text
from gridproof.io.notation import read_shift, require_notation
from gridproof.io.puzzles import PuzzleLike, load
from gridproof.models.errors import InputError, suggest
from gridproof.models.grounding import allowed_values, ground_puzzle
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.parser import parse
from gridproof.models.shape import Shape, flatten
from gridproof.tasks.keywords import BoardLike, PuzzleKeywords

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    """`puzzle` has no board of its own any more, and its target is rows, as a certificate needs it."""

    puzzle: Puzzle
    reading: Reading
    problem: Problem


def _texts(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def overridden(puzzle: PuzzleLike, keywords: PuzzleKeywords) -> Puzzle:
    base, given = load(puzzle), dict[str, Any](keywords)
    changes = {
        key: given[key]
        for key in ("size", "values", "minimize", "moves", "guard")
        if given.get(key) is not None
    }
    if isinstance(target := given.get("target"), os.PathLike):
        target = read_text(Path(target))
    if not isinstance(params := given.get("params") or {}, Mapping):
        raise InputError("params must map names to values")
    forbid = _texts(given.get("forbid"))
    require_notation(notation := given.get("notation"), changes.get("moves", base.moves))
    if notation is not None:
        forbid = [name for text in forbid for name in read_shift(str(text), notation, by_one=False)]
    changed = base.replace(
        **changes,
        target=base.target if target is None else target,
        rules=[*base.rules, *_texts(given.get("rule")), *_texts(given.get("rules"))],
        forbid=[*base.forbid, *forbid],
        params={**base.params, **params},
    )
    if new_names := params.keys() - base.params.keys():
        texts = [*changed.rules, *changed.require, changed.values, changed.minimize, changed.guard]
        for name in new_names - {name for text in texts if text for name in parse("rule", text).names()}:
            raise InputError(f"no rule uses a parameter {name!r}; {suggest(name, base.params)}")
    return changed


def _naming(source: str, read: Callable[[], T]) -> T:
    try:
        return read()
    except InputError as error:
        if "\n" in str(error):  # it points into the puzzle's own text
            raise
        raise InputError(f"{source}{', ' if str(error).startswith('line ') else ': '}{error}") from None


def has_board(puzzle: Puzzle) -> bool:
    """Whether the puzzle implies a board: its own, or an empty one."""
    return puzzle.board is not None or (puzzle.is_fill and puzzle.size is not None)


def _read(puzzle: Puzzle, board: BoardLike | None, keywords: PuzzleKeywords) -> tuple[str, Reading]:
    source, size = "the board", Shape.parse(puzzle.size) if puzzle.size else None
    if isinstance(board, os.PathLike):
        source, board = describe(Path(board)), read_text(Path(board))
    elif isinstance(board, str) and "." in board[1:-1] and os.path.isfile(board):
        raise InputError(f"the text {board!r} names a file; to read that file, pass pathlib.Path({board!r})")
    if board is None and (board := puzzle.board) is None:
        if size is None or not puzzle.is_fill:
            raise InputError("a board is needed" + (", or a size for an empty one" if puzzle.is_fill else ""))
        return source, Reading(size.fold([None] * size.size))
    if puzzle.is_fill:
        blank = None if keywords.get("blank") is None else str(keywords.get("blank"))
        reader = FillReader(partial(allowed_values, puzzle), size, keywords.get("format"), blank)
        return source, _naming(source, partial(reader.read, board))
    if keywords.get("format") not in (None, "grid"):
        raise InputError(f"the format {keywords.get('format')!r} is for fill puzzles")
    return source, _naming(source, partial(read_tiles, board, size))


def prepare(puzzle: Puzzle, board: BoardLike | None, keywords: PuzzleKeywords) -> Setting:
    """The puzzle must be overridden already."""
    source, reading = _read(puzzle, board, keywords)
    target = puzzle.target
    if target is not None and target != "sorted":
        target = _naming("the target", partial(read_like, target, reading, wildcard="?"))
    puzzle = puzzle.replace(board=None, target=target)
    try:
        return Setting(puzzle, reading, ground_puzzle(puzzle, reading.rows))
    except InputError:
        if reading.first_text and _takes_numbers(puzzle, reading):
            raise InputError(
                f"{source}, {reading.first_text} is not an integer, and the rules need numbers"
            ) from None
        raise


def _takes_numbers(puzzle: Puzzle, reading: Reading) -> bool:
    """Whether the only trouble is that the tiles are text."""
    ranks = {tile: rank for rank, tile in enumerate(dict.fromkeys(flatten(reading.rows)))}
    numbered = [[ranks[tile] for tile in row] for row in reading.rows]
    with suppress(InputError):
        ground_puzzle(puzzle.replace(target=puzzle.target and "sorted"), numbered)
        return True
    return False


def prepare_tiles(puzzle: Puzzle, board: BoardLike | None, keywords: PuzzleKeywords) -> Setting:
    """For the verbs that range over many boards, and need only a shape and a set of tiles."""
    if board is not None or puzzle.board is not None:
        return prepare(puzzle, board, keywords)
    size = Shape.parse(puzzle.size) if puzzle.size else None
    if puzzle.target is not None and puzzle.target != "sorted":
        named = puzzle.target if isinstance(puzzle.target, str) else _marked(puzzle.target)
        target = _naming("the target", partial(read_tiles, named, size)).rows
        if "?" not in flatten(target):
            return prepare(puzzle, target, keywords)
        size = Shape.of(target)
    shape = size or Shape(3, 3)
    tiles = [None] * shape.size if puzzle.is_fill else range(1, shape.size + 1)
    return prepare(puzzle, shape.fold(tiles), keywords)


def _marked(target: Any) -> Any:
    """The target with `?` for each None."""
    if isinstance(target, tuple):
        return list(map(_marked, target))
    return "?" if target is None else target
