"""A fault in something that was read, with its place."""

from collections.abc import Iterator
from contextlib import contextmanager

from gridproof.models.errors import InputError, RuleError


class ReadError(InputError):
    """`problem` stands at `line` of `source`, as far as those are known."""

    def __init__(self, problem: str, line: int | None = None, source: str | None = None) -> None:
        super().__init__(problem, line, source)
        self.problem = problem
        self.line = line
        self.source = source

    def __str__(self) -> str:
        line = None if self.line is None else f"line {self.line}"
        place = ", ".join(part for part in (self.source, line) if part)
        return f"{place}: {self.problem}" if place else self.problem


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Name the source in the errors of the block. One in a rule has its place already."""
    try:
        yield
    except RuleError:
        raise
    except ReadError as error:
        raise ReadError(error.problem, error.line, source) from None
    except InputError as error:
        raise ReadError(str(error), source=source) from None


@contextmanager
def trying_to(action: str) -> Iterator[None]:
    """Turn the system's errors in the block into a message that names the action, such as "write a.zip"."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {action}: {error.strerror}") from None
