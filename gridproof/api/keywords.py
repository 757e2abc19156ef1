"""The keywords that the verbs share. Each is the command-line option of the same name."""

import os
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, TypedDict

from gridproof.io.instances import BoardLike, PathLike
from gridproof.models.errors import InputError, suggest
from gridproof.models.kinds import Description
from gridproof.solvers.schedule import registry
from gridproof.verify.results import CHECKABLE, Evidence


class PuzzleKeywords(TypedDict, total=False):
    """Those that change the puzzle, or say how its board is read."""

    size: str | int | tuple[int, int] | None
    rule: str | Sequence[str] | None  # added to the puzzle's own
    rules: Sequence[str] | None  # the same
    params: Mapping[str, Any] | None  # a Path stands for the board in that file
    holes: str | None
    values: str | range | Sequence[int] | Sequence[str] | None
    minimize: str | None  # replaces the puzzle's `maximize` too
    maximize: str | None  # and the reverse
    moves: Description | None
    inverses: bool | None
    guard: str | None
    move_cost: str | int | None
    always: str | Sequence[str] | None  # added to the puzzle's own
    forbid: str | Sequence[str] | None  # added to the puzzle's own
    target: BoardLike | None
    blank: str | None
    format: str | None


class LimitKeywords(PuzzleKeywords, total=False):
    """Those, and the limits that every verb keeps."""

    time_limit: float | None
    memory_limit: float | None


class CensusKeywords(LimitKeywords, total=False):
    """For a verb that has one way to search."""

    workers: int | None
    plain: bool | None
    without: str | Sequence[str] | None


class EngineKeywords(CensusKeywords, total=False):
    """Those, and the ones that set the engines up."""

    seed: int | None
    effort: int | None
    sat_solver: PathLike | None
    cpsat: Mapping[str, object] | None


class SearchKeywords(EngineKeywords, total=False):
    """Those, and the choice of a back end."""

    backend: str | None


class CrosscheckKeywords(EngineKeywords, total=False):
    """For `crosscheck`, which runs every back end."""

    max_moves: int | None


class Keywords(SearchKeywords, total=False):
    """For a search for plans, which may be limited in length."""

    max_moves: int | None


class AnswerKeywords(Keywords, total=False):
    """For the verbs that also write or read a plan."""

    notation: str | None


class BatchKeywords(AnswerKeywords, total=False):
    """For `batch`."""

    output: PathLike | None
    resume: bool
    prove: PathLike | None  # the folder for the certificates
    evidence: str | None
    unique: bool
    least: bool
    stats: bool
    scheduler: str | None


class PlayKeywords(LimitKeywords, total=False):
    """For `apply`, which searches for nothing."""

    max_moves: int | None
    notation: str | None


class GenerateKeywords(SearchKeywords, total=False):
    """For `generate`."""

    notation: str | None
    scramble: int | None
    distance: int | range | str | None  # such as "0-5"
    layout: str | None  # "kattis"
    from_givens: bool | None
    svg: PathLike | None
    force: bool | None


BACKENDS = registry.BACKENDS
_MOST_COST = 2**200
_GREATEST_LIMIT = 1e9  # in place of infinity


def require_known(keywords: Mapping[str, Any], known: Any) -> None:
    """Refuse a keyword that is not in the typed dictionary `known`."""
    for name in keywords:
        if name in AnswerKeywords.__optional_keys__ - known.__optional_keys__:
            raise InputError(f"this verb has no use for the option {name!r}")
        if name not in known.__optional_keys__:
            raise InputError(f"unknown option {name!r}; {suggest(name, known.__optional_keys__)}")


def as_path(name: str, value: Any) -> Path:
    """The value of the keyword `name`, which must be a path."""
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be the path of a file, not {value!r}")
    return Path(value)


def optional_path(name: str, value: Any) -> Path | None:
    """The same for a keyword that may be left out."""
    return None if value is None else as_path(name, value)


def whole_number(name: str, value: Any, least: int, most: int = 2**31 - 1) -> int | None:
    """The value, which must be None or an integer in this range."""
    if value is None:
        return None
    if not (hasattr(value, "__index__") and least <= value <= most):
        raise InputError(f"{name} must be an integer from {least} to {most:,}, not {value!r}")
    return int(value)


def positive_number(name: str, value: Any, unit: str) -> float | None:
    """The value, which must be None or above 0."""
    if value is None:
        return None
    is_number = isinstance(value, Real)
    if not (is_number and value > 0):
        raise InputError(f"{name} must be a positive number of {unit}, not {value!r}")
    return float(min(value, _GREATEST_LIMIT))


def as_cost(name: str, value: Any) -> int | None:
    """The value, which must be None or an integer that a cost could be."""
    return whole_number(name, value, -_MOST_COST, _MOST_COST)


def as_evidence(value: Any) -> Evidence | None:
    """The value, which must be None or a kind of evidence that a certificate can hold."""
    if value is not None and value not in CHECKABLE:
        raise InputError(f"unknown evidence {value!r}; {suggest(str(value), CHECKABLE)}")
    evidence: Evidence | None = value
    return evidence
