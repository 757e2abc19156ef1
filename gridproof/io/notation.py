"""Other people's ways to write a shift. gridproof's own is that of Codeforces: `R2`, with lines from 1."""

import re
from dataclasses import replace
from typing import TypeVar

from gridproof.models.errors import InputError, clipped, suggest
from gridproof.verify.results import Result

R = TypeVar("R", bound=Result)

NOTATIONS = ("codeforces", "codewars", "loopover")

_EXAMPLES = {"codeforces": "R1 or U3", "codewars": "R0 or U2", "loopover": "1R0 or -1C2"}
_LETTERED = re.compile(r"(?i)([LRUD])([0-9]{1,6})(?:x([1-9][0-9]{0,2}))?")
_SIGNED = re.compile(r"(?i)([-+−]?)([1-9][0-9]{0,2})([RC])([0-9]{1,6})")


def require_notation(notation: str | None, moves: object) -> None:
    if notation is not None and notation not in NOTATIONS:
        raise InputError(f"unknown notation {clipped(repr(notation))}; {suggest(str(notation), NOTATIONS)}")
    if notation is not None and moves not in ("shift", "shift-any"):
        raise InputError("a notation says how shifts are written, and this puzzle's moves are not shifts")


def _lettered(letter: str, line: int, amount: int) -> str:
    return f"{letter}{line}" + f"x{amount}" * (amount > 1)


def _written(name: str, notation: str) -> str:
    parts = _LETTERED.fullmatch(name)
    assert parts is not None
    letter, line, amount = parts[1].upper(), int(parts[2]), int(parts[3] or 1)
    if notation == "loopover":
        return f"{-amount if letter in 'LU' else amount}{'R' if letter in 'LR' else 'C'}{line - 1}"
    return _lettered(letter, line - (notation == "codewars"), amount)


def in_notation(result: R, notation: str | None) -> R:
    if notation is None or result.moves is None:
        return result
    return replace(result, moves=[_written(name, notation) for name in result.moves])


def read_shift(text: str, notation: str, by_one: bool) -> list[str]:
    """Our names for it. Where lines move only by one, loopover's `2R0` is two moves."""
    if notation == "loopover" and (parts := _SIGNED.fullmatch(text)):
        letter = {"R": "RL", "C": "DU"}[parts[3].upper()][parts[1] not in ("", "+")]
        amount, line = int(parts[2]), int(parts[4]) + 1
        return [_lettered(letter, line, 1)] * amount if by_one else [_lettered(letter, line, amount)]
    if notation != "loopover" and (parts := _LETTERED.fullmatch(text)):
        return [_lettered(parts[1].upper(), int(parts[2]) + (notation == "codewars"), int(parts[3] or 1))]
    raise InputError(
        f"{clipped(text)!r} is not a shift in {notation} notation, such as {_EXAMPLES[notation]}"
    )
