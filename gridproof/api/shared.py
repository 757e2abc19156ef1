"""What the functions do before and after their task."""

import warnings
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from gridproof.api.pictures import Pictures, drawing, for_notebook
from gridproof.io.files import require_apart
from gridproof.io.instances import Instance, prepare, prepare_tiles
from gridproof.io.keywords import (
    BoardLike,
    Keywords,
    PathLike,
    as_path,
    require_known,
)
from gridproof.io.notation import in_notation
from gridproof.io.overrides import overridden
from gridproof.io.puzzles import PuzzleLike
from gridproof.solving.search import Search
from gridproof.verify.results import Result


def begin(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    options: Keywords,
    of_tiles: bool = False,
    known: type = Keywords,
) -> tuple[Instance, Search]:
    require_known(options, known)
    instance = (prepare_tiles if of_tiles else prepare)(overridden(puzzle, options), board, options)
    if instance.warning:
        warnings.warn(instance.warning, stacklevel=3)
    return instance, Search.of(options)


def optional_path(name: str, value: PathLike | None) -> Path | None:
    return None if value is None else as_path(name, value)


def pictures_at(
    html: PathLike | None, svg: PathLike | None, read: Iterable[object], output: Path | None = None
) -> Pictures:
    """They may not overwrite each other, the other output, or what is read."""
    pictures = Pictures(optional_path("html", html), optional_path("svg", svg))
    require_apart([output, pictures.html, pictures.svg], read)
    return pictures


def drawn(instance: Instance, result: Result, pictures: Pictures, notation: str | None = None) -> Result:
    pictures.write(instance, result, notation)
    return drawing(in_notation(result, notation), partial(for_notebook, instance, result, notation))
