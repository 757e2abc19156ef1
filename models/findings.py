"""What a back end can report. A back end is a generator of these, and none is believed unchecked."""

from dataclasses import dataclass
from typing import Literal

Evidence = Literal["refutation", "bound", "parity", "exhaustion", "solver"]
CHECKABLE: tuple[Evidence, ...] = ("bound", "parity", "refutation", "exhaustion")  # cheapest first


@dataclass(frozen=True)
class Fill:
    board: tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    moves: tuple[str, ...]


@dataclass(frozen=True)
class Bound:
    """No answer costs less than `cost`."""

    cost: int
    evidence: Evidence = "solver"


@dataclass(frozen=True)
class Impossible:
    reason: str
    evidence: Evidence = "solver"


@dataclass(frozen=True)
class Hint:
    """A board that is nearly a fill, from which a model may start."""

    board: tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    """A count has found this many more fills, and `example` is one of them."""

    fills: int
    example: tuple[int, ...]


@dataclass(frozen=True)
class Complete:
    """A listing has now reported every answer."""


@dataclass(frozen=True)
class GaveUp:
    """The back end stops here and claims nothing."""

    reason: str


Finding = Fill | Plan | Bound | Impossible | Hint | Tally | Complete | GaveUp

NO_FILL = Impossible("no way to fill the board meets the rules")
OUT_OF_EFFORT = GaveUp("the effort limit was reached")
