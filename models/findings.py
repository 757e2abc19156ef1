"""What can be found out about a problem. An engine yields these, and none is believed unchecked."""

from dataclasses import dataclass, field
from typing import Any

from gridproof.models.errors import counted

Step = dict[str, Any]
Witness = list[Step]
"""An argument as JSON, which `gridproof.verify` checks without finding it again. Each step has a `kind`."""


@dataclass(frozen=True)
class Fill:
    """An answer to a fill puzzle."""

    board: tuple[int, ...]


@dataclass(frozen=True)
class Fills:
    """Many answers of a list at once, which are sooner sent and checked together."""

    boards: list[tuple[int, ...]]


@dataclass(frozen=True)
class Plan:
    """An answer to a move puzzle."""

    moves: tuple[str, ...]


@dataclass(frozen=True)
class Bound:
    """No answer costs less than `cost`. If that was argued and not searched for, `reductions` says how."""

    cost: int
    reductions: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Impossible:
    """There is no answer. If that was argued and not searched for, `reductions` says how."""

    reason: str
    reductions: tuple[str, ...] | None = None
    witness: Step | None = field(default=None, compare=False)

    @property
    def is_argued(self) -> bool:
        return self.reductions is not None


@dataclass(frozen=True)
class Hint:
    """A board that is nearly a fill, from which a model may start."""

    board: tuple[int, ...]


@dataclass(frozen=True)
class Stage:
    """What an engine is busy with, for the user to see. With None, it is searching again."""

    work: str | None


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
    """The engine stops here and claims nothing. If it `is_final`, no other could do better either."""

    reason: str
    is_final: bool = False


Claim = Bound | Impossible
Finding = Fill | Fills | Plan | Claim | Hint | Stage | Tally | Complete | GaveUp

NO_FILL = Impossible("no way to fill the board meets the rules")
OUT_OF_EFFORT = GaveUp("the effort limit was reached")
NO_ARRANGEMENT = Impossible("no arrangement of these tiles meets the rules")
LONGER_IS_CHEAPER = GaveUp("a plan with more moves than are allowed costs less", is_final=True)


def beyond_horizon(max_moves: int | None) -> GaveUp:
    """What to say once it is shown that every plan is longer than is allowed."""
    return GaveUp(
        f"no plan of at most {counted(max_moves or 0, 'move')} exists; a longer one may", is_final=True
    )
