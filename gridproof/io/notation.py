"""Other people's ways to write a shift. gridproof's own is that of Codeforces: `R2`, with lines from 1."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.kinds import Description, kinds_of
from gridproof.models.problem import MoveProblem
from gridproof.models.shape import Shape
from gridproof.verify.results import AnyResult

NOTATIONS = ("codeforces", "codewars", "loopover")
SHIFT_KINDS = ("shift", "shift-any")

_EXAMPLES = {"codeforces": "R1 or U3", "codewars": "R0 or U2", "loopover": "1R0 or -1C2"}
FIRST_LINE = {"codeforces": 1, "codewars": 0, "loopover": 0}

# A direction, a line and perhaps an amount: R2 or R2x3.
_LETTERED = re.compile(r"(?i)([LRUD])([0-9]{1,6})(?:x([1-9][0-9]{0,2}))?")
# The dialect of github.com/janispritzkau/loopover: a sign, an amount, R for a row or C for a column, and a
# line, as in -1C2. A column goes down. The amount is 1 and the line 0 if left out, and with a prime the line
# is counted from the far side.
_SIGNED = re.compile(r"(?i)([-+−]?)([0-9]{0,3})([RC])([0-9]{0,6})(['’′]?)")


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
    line = our_line - 1 + FIRST_LINE[notation]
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


def _read_signed(parts: re.Match[str], shape: Shape, by_one: bool) -> list[str]:
    sign, digits, axis, place, prime = parts.groups()
    is_row = axis.upper() == "R"
    forward, backward = ("R", "L") if is_row else ("D", "U")
    lines, length = (shape.height, shape.width) if is_row else (shape.width, shape.height)
    letter = forward if sign in ("", "+") else backward
    line = lines - int(place or 0) if prime else int(place or 0) + 1
    amount = int(digits or 1)
    if by_one:
        return [_lettered(letter, line, 1)] * amount
    if amount > 1 and 1 <= line <= lines:
        amount %= length
    return [_lettered(letter, line, amount)] if amount else []


def read_shift(text: str, notation: str, shape: Shape, by_one: bool = False) -> list[str]:
    """Our names for a shift in the notation. Where lines move only by one, loopover's `2R0` is two moves."""
    is_signed = notation == "loopover"
    parts = (_SIGNED if is_signed else _LETTERED).fullmatch(text)
    if parts is None:
        example = _EXAMPLES[notation]
        raise InputError(f"{clipped(text)!r} is not a shift in {notation} notation, such as {example}")
    if is_signed:
        return _read_signed(parts, shape, by_one)
    letter, line, amount = _split_lettered(parts)
    return [_lettered(letter, line + 1 - FIRST_LINE[notation], amount)]


def counts_from_far_side(text: str) -> bool:
    """Whether it is a shift in loopover notation whose line depends on the size of the board."""
    parts = _SIGNED.fullmatch(text)
    return parts is not None and bool(parts[5])


def shift_reader(
    problem: MoveProblem, notation: str | None, as_written: bool = False
) -> Callable[[str], list[str]]:
    """What gives our names for a word of a plan. Each different word is read only once."""
    if notation is None:
        return lambda word: [word]
    by_one = not as_written and not any("x" in name for name in problem.allowed)
    return cache(partial(read_shift, notation=notation, shape=problem.shape, by_one=by_one))


def own_name(word: str, notation: str, shape: Shape) -> str:
    """Our name for one shift in the notation."""
    names = read_shift(word, notation, shape)
    if not names:
        raise InputError(f"{clipped(word)!r} leaves its line as it is, so it is no move")
    return names[0]
