"""The ways in which a request can fail, and the wording that their messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

CHECK_FAILED = "gridproof's own check failed, so no answer is given"


class InputError(ValueError):
    """The puzzle, the board or an option cannot be used. The message names the place and the cause."""


class RuleError(InputError):
    """A mistake in the text of a rule. The message names the rule, and points at the place in it."""

    def __init__(self, problem: str, excerpt: Sequence[str] = ()) -> None:
        super().__init__(problem, excerpt)
        self.problem = problem
        self.excerpt = excerpt  # the lines that show the place

    def __str__(self) -> str:
        return "\n".join([self.problem, *self.excerpt])


class Unsupported(InputError):
    """The input is sound, but this method cannot take it."""


class SolverFailed(Exception):
    """Someone else's solver gave nothing that can be used. The message says what it did."""


class CheckFailed(RuntimeError):
    """A back end gave an answer that gridproof's own check rejects. This is a fault in gridproof."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    choices = sorted(known)
    for spelling in word[:100], word[:100].lower():
        near = get_close_matches(spelling, choices, n=1)
        if near:
            return f"did you mean {near[0]!r}?"
    return f"the choices are {listed(choices, most=40)}" if choices else "there are none"


def listed(items: Sequence[str], most: int = 12) -> str:
    """'a, b and c', cut short after `most` items."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    all_but_last = ", ".join(items[:-1])
    last = items[-1] if items else ""
    return " and ".join(part for part in (all_but_last, last) if part)


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in '1 move' or '1,200 moves'."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def clipped(text: str, most: int = 60) -> str:
    """The text, cut to `most` characters that end in '...' if it is longer."""
    return text if len(text) <= most else text[: most - 3] + "..."
