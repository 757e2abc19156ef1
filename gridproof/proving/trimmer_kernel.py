"""Write, as LRAT text, those steps of the elaborator's log on which the last one rests."""

from typing import NamedTuple

from gridproof.proving.elaborator_kernel import END
from gridproof.runtime.kernels import Ints

_SPACE, _MINUS, _ZERO, _NEWLINE = b" -0\n"


class Steps(NamedTuple):
    """The clauses up to `premises` are the formula's, and the rest up to `last` are steps."""

    log: Ints  # for each step its literals, END, its hints from last to first, and END
    starts: Ints  # by number: where the step begins in the log
    renumbered: Ints  # by number: 0 if the step is not needed, and in the end its number in the text
    premises: int
    last: int


def _end_of_list(log: Ints, at: int) -> int:
    while log[at] != END:
        at += 1
    return at


def mark_needed(steps: Steps) -> int:
    """Mark the last step and, going backwards, the hints of each marked one. Counts their words."""
    words = 0
    steps.renumbered[steps.last] = 1
    for step in range(steps.last, steps.premises, -1):
        if steps.renumbered[step]:
            at = _end_of_list(steps.log, steps.starts[step]) + 1
            while steps.log[at] != END:
                steps.renumbered[steps.log[at]] = 1
                at += 1
            words += at - steps.starts[step] + 2
    return words


def _write_word(text: Ints, length: int, number: int) -> int:
    """Add a number that is not negative, and a space. Returns the new length of the text."""
    end = length + 1
    power = 10
    while power <= number:
        power *= 10
        end += 1
    for at in range(end - 1, length - 1, -1):
        text[at] = _ZERO + number % 10
        number //= 10
    text[end] = _SPACE
    return end + 1


def write_needed(steps: Steps, text: Ints) -> int:
    """Write the marked steps, numbered without gaps. Returns the length of the text."""
    log = steps.log
    length = 0
    number = steps.premises
    for step in range(steps.premises + 1, steps.last + 1):
        if not steps.renumbered[step]:
            continue
        number += 1
        steps.renumbered[step] = number
        length = _write_word(text, length, number)
        middle = _end_of_list(log, steps.starts[step])
        for at in range(steps.starts[step], middle):
            if log[at] & 1:
                text[length] = _MINUS
                length += 1
            length = _write_word(text, length, log[at] >> 1)
        length = _write_word(text, length, 0)
        for at in range(_end_of_list(log, middle + 1) - 1, middle, -1):
            hint = log[at]
            length = _write_word(text, length, hint if hint <= steps.premises else steps.renumbered[hint])
        length = _write_word(text, length, 0)
        text[length - 1] = _NEWLINE
    return length
