"""What the verbs answer, beyond the verdicts of `gridproof.verify`. Each attribute is a key of the JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from gridproof.models.shape import Tile
from gridproof.verify.results import Grid, Report, Result, Status


@dataclass(frozen=True, kw_only=True)
class Improved(Result):
    """An answer that began as the user's own plan. `moves_saved` is negative if it is longer."""

    moves_saved: int
    cost_saved: int


@dataclass(frozen=True, kw_only=True)
class Applied(Result):
    """A plan that was played. `reaches_goal` is about the board at its end, even if `board` is its start."""

    status: Literal["applied", "invalid", "unknown"]  # type: ignore[assignment]
    reaches_goal: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Count(Result):
    """`count` is None if time ran out, and `complete` is false if time or a limit ended the count.

    `counted` says what the answers are, and `symmetries` names those by which answers were taken as one.
    `unit` says whether the `cost` of a move puzzle is a number of moves.
    """

    count: int | None = None
    complete: bool = False
    counted: Literal["fills", "final boards", "plans"] | None = None
    symmetries: list[str] | None = None
    unit: Literal["moves", "cost"] | None = None


@dataclass(frozen=True, kw_only=True)
class Listing(Count):
    """The `boards`, or the `plans` if those were asked for. Iterating over it gives the same."""

    boards: list[Grid] = field(default_factory=list)
    plans: list[list[str]] | None = None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.boards if self.plans is None else self.plans)


@dataclass(frozen=True, kw_only=True)
class Candidates(Result):
    """For each cell, the sorted values that some fill gives it, and in a hole the mark.

    `candidates` is None unless the status is `solved`. With `ignores_cost`, the puzzle has a cost, and fills
    that are not the best count too.
    """

    candidates: Sequence[Sequence[list[Tile] | str]] | None = None
    ignores_cost: bool = False


@dataclass(frozen=True, kw_only=True)
class Census(Result):
    """`distances[d]` boards lie at d, in `unit`. `board` is one of the hardest, and `cost` its distance.

    If the status is `unknown`, these are the distances that were finished, and a board of the last.
    """

    distances: list[int] | None = None
    unreachable: int | None = None
    unit: Literal["moves", "cost"] = "moves"


@dataclass(frozen=True, kw_only=True)
class Judgement(Result):
    """The verdict on someone's answer. `cost` is theirs, and `gap` is how far it lies from the bound."""

    verdict: Literal["invalid", "valid", "optimal", "unknown"]
    gap: int | None = None


@dataclass(frozen=True, kw_only=True)
class Ruling(Report):
    """The verdict on a program's output for one test. `seconds` is how long the program ran.

    `optimum` is None unless it is known. `bound` is the cost that no answer betters.
    """

    test: str | None = None
    verdict: Literal[
        "accepted", "wrong answer", "wrong format", "time limit", "output limit", "crash", "jury error"
    ]
    seconds: float | None = None
    cost: int | None = None
    optimum: int | None = None
    bound: int | None = None
    reason: str


@dataclass(frozen=True, kw_only=True)
class Entry(Result):
    """The result for one board of a batch. `fingerprint` ties it to that board and puzzle, for a resume."""

    status: Status | Literal["error"]  # type: ignore[assignment]
    index: int
    source: str | None = None
    fingerprint: str | None = None
    certificate: str | None = None
    standalone: bool | None = None
    warning: str | None = None


@dataclass(frozen=True, kw_only=True)
class Comparison(Report):
    """`runs` are the rows of the CSV, and `table` has a row for each variant and back end.

    The runs `agree` unless one's answer contradicts another's claim. `errors` are about the boards that no
    back end could take.
    """

    agree: bool
    runs: list[dict[str, Any]]
    table: list[dict[str, Any]]
    disagreements: list[str]
    errors: list[str]


@dataclass(frozen=True, kw_only=True)
class Generated(Report):
    """A board to be solved. `solved`: it has an answer. `optimal`: `cost` is its distance.

    `params` are those that an instance gave, without which the board is not the whole puzzle. With `seed`,
    the same call makes the same boards again.
    """

    index: int
    status: Status
    board: list[list[Tile | None]] | None = None
    cost: int | None = None
    reason: str | None = None
    params: dict[str, Any] | None = None
    seed: int | None = None
