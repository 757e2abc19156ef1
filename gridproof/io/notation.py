"""Other people's ways to write a shift. gridproof's own is that of Codeforces: `R2`, with lines from 1."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.kinds import Description, kinds_of
from gridproof.verify.results import Result

AnyResult = TypeVar("AnyResult", bound=Result)

NOTATIONS = ("codeforces", "codewars", "loopover")
SHIFT_KINDS = ("shift", "shift-any")

_EXAMPLES = {"codeforces": "R1 or U3", "codewars": "R0 or U2", "loopover": "1R0 or -1C2"}
_FIRST_LINE = {"codeforces": 1, "codewars": 0, "loopover": 0}

# A direction, a line and perhaps an amount: R2 or R2x3.
_LETTERED = re.compile(r"(?i)([LRUD])([0-9]{1,6})(?:x([1-9][0-9]{0,2}))?")
# A sign, an amount, R for a row or C for a column, and a line: -1C2.
_SIGNED = re.compile(r"(?i)([-+−]?)([1-9][0-9]{0,2})([RC])([0-9]{1,6})")


def require_notation(notation: str | None, moves: Description | None) -> None:
    """Refuse a notation that is unknown, or that is asked of a puzzle whose `moves` are not shifts."""
    if notation is None:
        return
    if notation not in NOTATIONS:
        raise InputError(f"unknown notation {clipped(repr(notation))}; {suggest(str(notation), NOTATIONS)}")
    kinds = kinds_of(moves)
    if not kinds or any(kind not in SHIFT_KINDS for kind in kinds):
        raise InputError(
            "a notation says how shifts are written, and this puzzle's moves are not shifts alone"
        )


def _lettered(letter: str, line: int, amount: int) -> str:
    return f"{letter}{line}x{amount}" if amount > 1 else f"{letter}{line}"


def _split_lettered(parts: re.Match[str]) -> tuple[str, int, int]:
    """The letter, the line and the amount."""
    return parts[1].upper(), int(parts[2]), int(parts[3] or 1)


def _written(name: str, notation: str) -> str:
    """One of our shifts, as the notation writes it."""
    parts = _LETTERED.fullmatch(name)
    assert parts is not None
    letter, our_line, amount = _split_lettered(parts)
    line = our_line - 1 + _FIRST_LINE[notation]
    if notation != "loopover":
        return _lettered(letter, line, amount)
    sign = "-" if letter in "LU" else ""
    axis = "R" if letter in "LR" else "C"
    return f"{sign}{amount}{axis}{line}"


def names_in_notation(names: Iterable[str], notation: str | None) -> list[str]:
    """Our names of moves, written in the notation."""
    return [name if notation is None else _written(name, notation) for name in names]


def in_notation(result: AnyResult, notation: str | None) -> AnyResult:
    """The result with its moves written in the notation."""
    if notation is None or result.moves is None:
        return result
    return replace(result, moves=names_in_notation(result.moves, notation))


def _split_signed(parts: re.Match[str]) -> tuple[str, int, int]:
    """Our letter for the direction, the line and the amount."""
    sign, amount, axis, line = parts.groups()
    forward, backward = ("R", "L") if axis.upper() == "R" else ("D", "U")
    letter = forward if sign in ("", "+") else backward
    return letter, int(line), int(amount)


def read_shift(text: str, notation: str, by_one: bool) -> list[str]:
    """Our names for a shift in the notation. Where lines move only by one, loopover's `2R0` is two moves."""
    is_signed = notation == "loopover"
    parts = (_SIGNED if is_signed else _LETTERED).fullmatch(text)
    if parts is None:
        example = _EXAMPLES[notation]
        raise InputError(f"{clipped(text)!r} is not a shift in {notation} notation, such as {example}")
    letter, line, amount = _split_signed(parts) if is_signed else _split_lettered(parts)
    our_line = line + 1 - _FIRST_LINE[notation]
    if is_signed and by_one:
        return [_lettered(letter, our_line, 1)] * amount
    return [_lettered(letter, our_line, amount)]
