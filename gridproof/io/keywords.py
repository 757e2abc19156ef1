"""The keywords that the verbs share. Each is the command-line option of the same name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from gridproof.models.errors import InputError, suggest
from gridproof.results import Generated

PathLike = str | os.PathLike[str]
BoardLike = PathLike | Iterable[Any] | Generated
"""Text, the path of a file, nested lists, an array, or what `generate` returned."""


class PuzzleKeywords(TypedDict, total=False):
    size: str | int | tuple[int, int] | None
    rule: str | Sequence[str] | None  # added to the puzzle's own
    rules: Sequence[str] | None  # the same
    params: Mapping[str, Any] | None
    values: str | range | Sequence[int] | None
    minimize: str | None
    moves: str | Mapping[str, Sequence[str]] | None
    guard: str | None
    forbid: str | Sequence[str] | None  # added to the puzzle's own
    target: BoardLike | None
    blank: str | None
    format: str | None


class Keywords(PuzzleKeywords, total=False):
    backend: str | None
    time_limit: float | None
    workers: int | None
    seed: int | None
    effort: int | None
    max_moves: int | None
    plain: bool | None


class AnswerKeywords(Keywords, total=False):
    """For the verbs that write or read a plan."""

    notation: str | None


class GenerateKeywords(AnswerKeywords, total=False):
    scramble: int | None
    distance: int | None
    svg: PathLike | None


def require_known(keywords: Mapping[str, Any], known: Any = Keywords) -> None:
    for name in keywords.keys() - known.__optional_keys__:
        raise InputError(f"unknown option {name!r}; {suggest(name, known.__optional_keys__)}")


def as_path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be the path of a file, not {value!r}")
    return Path(value)


def whole_number(name: str, value: Any, least: int, most: int = 2**31 - 1) -> int | None:
    if value is not None and not (hasattr(value, "__index__") and least <= value <= most):
        raise InputError(f"{name} must be an integer from {least} to {most:,}, not {value!r}")
    return None if value is None else int(value)
