"""The ways in which a check can fail, and how its hot loops run."""

from array import array
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from typing import Any

Ints = MutableSequence[int]
Table = dict[str, Any]  # a step of a witness, the keys of a puzzle, or the facts that a check has found


class Rejected(Exception):
    """An answer or a certificate does not hold. The message says where and why."""


class Disproved(Rejected):
    """There is an answer that the certificate denies."""


class TooLarge(Rejected):
    """The checker will not do so much work, which says nothing against the claim."""


class Unreadable(Exception):
    """The file or its puzzle cannot be read, or its evidence needs the full `verify`."""


def require(holds: object, fault: str, kind: type[Exception] = Rejected) -> None:
    if not holds:
        raise kind(fault)


def indices(values: Iterable[Any], count: int, what: str) -> list[int]:
    """What a certificate lists, if those are different numbers from 0 to `count` - 1."""
    listed = list(values)
    numbers = {value for value in listed if type(value) is int and 0 <= value < count}
    require(len(numbers) == len(listed), f"it names {what} twice, or one that the puzzle lacks")
    return listed


class Machine:
    """It runs everything as it stands. That of `gridproof verify` compiles kernels, and uses every core."""

    def __init__(self) -> None:
        self.tables: dict[Any, Ints] = {}  # of patterns, which the boards of a puzzle share

    def kernel(self, function: Callable[..., int], microseconds: float, *first: Any) -> Callable[..., int]:
        """A *kernel* takes integers and arrays. A slice of one of its arrays shares the items."""
        return lambda *rest: function(*first, *[memoryview(x) if isinstance(x, array) else x for x in rest])

    def each(self, function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        return list(map(function, items))

    def pause(self, microseconds: float) -> None:
        """A long check tells of its work now and then, so that other work can have a turn."""

    def numbers(self, text: bytes) -> Ints:
        return array("i", (int(word) for line in text.splitlines() for word in line.split()))

    def check_model(self, question: Any, proof: Any) -> Table:
        raise Unreadable("its formula is one of gridproof's models, so it needs the full `gridproof verify`")
