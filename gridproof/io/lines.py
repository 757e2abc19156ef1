"""What the stages of the board reader share: a line of fields, and what is known of the board beforehand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from gridproof.io.errors import ReadError
from gridproof.models.errors import InputError
from gridproof.models.shape import MAX_SIDE, Shape

MOST_FIELDS = 3 * MAX_SIDE**2 + 10_000  # a board as triples, and some words around it
TOO_LARGE = f"it is past the limit of {MAX_SIDE}x{MAX_SIDE}"

_INTEGER = re.compile(r"([-+]?[0-9]{1,400})(?:[.,]0+|\.)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([, '])[0-9]{3}(?:\1[0-9]{3}){0,9}")
_SCIENTIFIC = re.compile(r"[-+]?[0-9](?:\.([0-9]{1,20}))?[eE]\+([0-9]{1,2})")


@dataclass(frozen=True)
class Line:
    number: int
    fields: list[str]
    separator: str = " "
    is_set_off: bool = False  # a ruler follows this line alone, as after the head of a table
    has_stub: bool = False  # a bar follows the first field alone, as after the label of a row

    def error(self, problem: str) -> InputError:
        return ReadError(problem, self.number)

    def doubt(self, one: str, other: str, flag: str = "--size") -> InputError:
        """Where a text can be read in two ways, the message names both and the flag that decides."""
        return self.error(f"this may be {one} or {other}; say which with {flag}")

    def holding(self, fields: list[str]) -> "Line":
        return replace(self, fields=fields)


@dataclass(frozen=True)
class Expected:
    """The functions are asked only where the text leaves a doubt."""

    size: Shape | None = None
    has_blanks: bool = False  # so an empty field may be a cell
    takes_text: Callable[[], bool] = lambda: True
    takes_shape: Callable[[int, int], bool] = lambda height, width: True


def extent(lines: Sequence[Line]) -> tuple[int, int]:
    return len(lines), max((len(line.fields) for line in lines), default=0)


def as_integer(field: str) -> int | None:
    """Spreadsheets write 8 as 8.0, 8,0 or 8E+00, and 1234 as 1,234."""
    if field.isascii() and field.isdigit() and len(field) <= 400:
        return int(field)
    if found := _GROUPED.fullmatch(field):
        return int(field.replace(found[1], ""))
    if found := _INTEGER.fullmatch(field):
        return int(found[1])
    # A spreadsheet rounds a long number to a few digits, and numpy one that is too long for a float.
    if (found := _SCIENTIFIC.fullmatch(field)) and int(found[2]) <= min(15, max(2, len(found[1] or ""))):
        return int(number) if (number := Fraction(field)).denominator == 1 else None
    return None
