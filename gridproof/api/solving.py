"""The functions that find answers."""

import builtins
from collections.abc import Callable
from functools import partial
from typing import Unpack

from gridproof.api.pictures import drawing
from gridproof.api.shared import begin, drawn, pictures_at
from gridproof.counting import census as _census
from gridproof.counting import listing as _listing
from gridproof.counting import parts as _parts
from gridproof.io.keywords import (
    AnswerKeywords,
    BoardLike,
    Keywords,
    PathLike,
)
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError
from gridproof.models.puzzle import presets
from gridproof.render import svg as _svg
from gridproof.results import Census, Count, Listing
from gridproof.solving import solve as _solve
from gridproof.verify.results import Grid, Result


def solve(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    unique: bool = False,
    least: bool = False,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    **options: Unpack[AnswerKeywords],
) -> Result:
    """One checked answer. `unique` asks whether it is the only one, and `least` for the least fill."""
    pictures, (instance, search) = (
        pictures_at(html, svg, [puzzle, board]),
        begin(puzzle, board, options, known=AnswerKeywords),
    )
    pictures.require_room(instance)
    return drawn(instance, _solve.solve(instance, search, unique, least), pictures, options.get("notation"))


def count(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    each: Callable[[Grid], object] | None = None,
    scheduler: str | None = None,
    **options: Unpack[Keywords],
) -> Count:
    """How many fills there are, or final boards of optimal plans. `each` is given them as they are found."""
    instance, search = begin(puzzle, board, options)
    if scheduler is not None and each:
        raise InputError("a cluster only counts, so `each` cannot go with a scheduler")
    if scheduler is not None:
        return _parts.count(instance.problem, search, up_to_symmetry, limit, scheduler)
    return _listing.count(instance.problem, search, up_to_symmetry, limit, each)


def list(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    limit: int | None = None,
    **options: Unpack[Keywords],
) -> Listing:
    """The boards that `count` counts."""
    boards: builtins.list[Grid] = []
    counted = count(puzzle, board, up_to_symmetry=up_to_symmetry, limit=limit, each=boards.append, **options)
    return drawing(Listing(**counted.to_dict(), boards=boards), partial(_svg.first_boards, boards))


def census(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    svg: PathLike | None = None,
    **options: Unpack[Keywords],
) -> Census:
    """How many boards of a move puzzle lie at each distance. The tiles are the board's, or else 1 to N."""
    pictures, (instance, search) = (
        pictures_at(None, svg, [puzzle, board]),
        begin(puzzle, board, options, of_tiles=True),
    )
    pictures.write_census(result := _census.census(instance.problem, search))
    return drawing(result, partial(_svg.census, result))


def puzzles() -> dict[str, str]:
    """The TOML text of each preset, by name."""
    return presets()
