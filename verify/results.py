"""The verdicts that the checks give. The attributes are the keys of the commands' JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from gridproof.models.shape import Tile

Evidence = Literal["refutation", "bound", "parity", "search", "exhaustion", "table", "solver"]
CHECKABLE: tuple[Evidence, ...] = ("bound", "parity", "search", "refutation", "exhaustion")
Status = Literal["optimal", "solved", "impossible", "unknown"]
Metric = Literal["STM", "MTM"]
Grid = list[list[Tile]]


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a command finds. It can be printed as JSON, and may draw itself in Jupyter."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __getstate__(self) -> dict[str, Any]:
        """Only the fields are pickled, and not the function that draws."""
        return self.to_dict()

    def _repr_svg_(self) -> str | None:
        """Jupyter asks for this. The API leaves a `_draw` on each result that has a picture."""
        draw: Callable[[], str | None] | None = getattr(self, "_draw", None)
        return draw() if draw else None


@dataclass(frozen=True, kw_only=True)
class Result(Report):
    """An answer, or why there is none. `optimal` has a cost that is proved best, and `solved` has not.

    If the puzzle maximizes, `cost` is the value, and its bound is `upper_bound` instead of `lower_bound`.
    With `by_argument`, the verdict needed no search, and `backend` only says whose turn it was. `explanation`
    is the argument in words, a paragraph to an item, and `stats` has a row for each solver call, if they were
    asked for. With the explanation of a fill that has one answer come its `deductions`. `unknowns` has the
    value of each letter on a board of rationals.
    """

    status: Status
    board: Grid | None = None
    moves: list[str] | None = None
    cost: int | None = None
    lower_bound: int | None = None
    upper_bound: int | None = None
    evidence: Evidence | None = None
    backend: str | None = None
    reason: str | None = None
    seconds: float = 0.0
    unique: bool | None = None
    second: Grid | None = None
    by_argument: bool | None = None
    metric: Metric | None = None
    explanation: list[str] | None = None
    deductions: list[dict[str, Any]] | None = None
    unknowns: dict[str, Tile] | None = None
    stats: list[dict[str, Any]] | None = None

    @property
    def bound(self) -> int | None:
        """The cost that no answer betters: whichever of the two bounds there is."""
        return self.lower_bound if self.upper_bound is None else self.upper_bound


AnyResult = TypeVar("AnyResult", bound=Result)


@dataclass(frozen=True, kw_only=True)
class Certified(Result):
    """With the further claims that a certificate can make. The keys are those of a count and of a census.

    A certificate is `standalone` if the small checker can check it, without the rest of gridproof.
    """

    standalone: bool | None = None
    count: int | None = None
    distances: list[int] | None = None
    unreachable: int | None = None
    unit: Literal["moves", "cost"] | None = None


@dataclass(frozen=True, kw_only=True)
class Proved(Certified):
    """`certificate` is the file that was written. With an answer and no file, the claim was false."""

    certificate: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verification(Certified):
    """What a certificate establishes about `puzzle` and `start`. If not `verified`, `reason` says why.

    If it was asked for, `trusted` has each `file` whose code ran, with its `lines` and those that were
    `used`.
    """

    verified: bool
    puzzle: dict[str, Any] | None = None
    start: list[list[Tile | None]] | None = None
    reductions: list[str] | None = None
    trusted: list[dict[str, Any]] | None = None


@dataclass(frozen=True, kw_only=True)
class Crosscheck(Report):
    """`decided` counts the boards that each run answered, and `compared` those that two or more did.

    The runs `agree` if some board was compared, and there are no `disagreements`.
    `argued` counts those on which some run gave the answer of a shared argument, and did not search. `runs`
    has each `method` with its `status`, `cost`, `bound` and `seconds`, as totals if there are several boards.
    `drawn` says what boards those were.
    """

    agree: bool
    boards: int
    compared: int = 0
    decided: dict[str, int] = field(default_factory=dict)
    statuses: dict[str, int]
    distances: list[int] | None = None
    disagreements: list[str] = field(default_factory=list)
    seconds: float = 0.0
    argued: int = 0
    runs: list[dict[str, Any]] = field(default_factory=list)
    drawn: str | None = None
