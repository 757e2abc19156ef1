"""What an engine is told besides the problem: the settings, the budget, and what is known so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from gridproof.models import reductions
from gridproof.models.findings import Bound, Fill, Hint, Plan
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.runtime.children import available_cores
from gridproof.runtime.clock import Clock

AUTO = "auto"


class Wanted(Enum):
    """What a request is for."""

    OPTIMUM = auto()  # answers and bounds until they meet, or that there is no answer
    LIST = auto()  # every fill, or a plan to each final board that plans of the known best cost reach
    PLANS = auto()  # every plan of the known best cost, over `problem.moves`
    COUNT = auto()  # how many fills there are


@dataclass(frozen=True)
class Settings:
    """What is asked, and what may be used to answer it."""

    wanted: Wanted = Wanted.OPTIMUM
    most_answers: int | None = None  # of a list
    part: tuple[int, int] = (0, 1)  # of a count: which share, of how many
    max_moves: int | None = None
    backend: str = AUTO
    seed: int = 0
    plain: bool = False  # use no reduction
    without: frozenset[str] = frozenset()  # reductions, engines and back ends to leave out
    sat_solver: str | None = None  # a solver of PySAT, or the absolute path of a program
    cpsat: Mapping[str, str] = field(default_factory=dict)  # parameters, with their values as text

    @property
    def left_out(self) -> frozenset[str]:
        """All that is not to be used."""
        return self.without | reductions.EVERY if self.plain else self.without

    def allows(self, length: int) -> bool:
        """Whether a plan may be so long."""
        return self.max_moves is None or length <= self.max_moves


@dataclass(frozen=True)
class Budget:
    """What may be spent. The parent process keeps the limits on time and memory, by killing workers."""

    clock: Clock = field(default_factory=Clock)
    settle_after: float | None = None  # seconds, after which any answer will do
    effort: int | None = None  # the steps of each engine, or the conflicts of each call of a solver
    workers: int | None = None

    @property
    def cores(self) -> int:
        """How many cores to use: as many as were asked for, or else all."""
        return self.workers or available_cores()


@dataclass
class Known:
    """What has been found so far. The engines of a worker share one, so each sees what the others find."""

    bound: int | None = None
    best_cost: int | None = None
    has_answer: bool = False
    hint: tuple[int, ...] | None = None

    @property
    def lower_bound(self) -> int:
        """No plan costs less."""
        return self.bound or 0

    @property
    def is_settled(self) -> bool:
        """Whether no answer can be better than one that is known."""
        if self.best_cost is None:
            return self.has_answer
        return self.bound is not None and self.best_cost <= self.bound


@dataclass(frozen=True)
class Request:
    """`Request().but(seed=1, workers=2)` is the short way to make one."""

    settings: Settings = field(default_factory=Settings)
    budget: Budget = field(default_factory=Budget)
    known: Known = field(default_factory=Known)

    def but(self, **changes: Any) -> "Request":
        """A copy with these fields changed, each in the part that has it. It learns apart from this one."""
        parts: list[Any] = []
        for part in self.settings, self.budget, self.known:
            own = {name: changes.pop(name) for name in changes.keys() & vars(part).keys()}
            parts.append(type(part)(**vars(part) | own) if own or part is self.known else part)
        if changes:
            raise TypeError(f"a request has no {', '.join(changes)}")
        return Request(*parts)

    def learn(self, finding: object, problem: object) -> None:
        """Take in what a finding can tell the engines."""
        known = self.known
        match finding:
            case Bound(cost) if known.bound is None or cost > known.bound:
                known.bound = cost
            case Hint(board):
                known.hint = board
            case Plan(moves) if isinstance(problem, MoveProblem):
                self.learn_of_answer(problem.cost_of_plan(moves))
            case Fill(board) if isinstance(problem, FillProblem):
                self.learn_of_answer(problem.cost_of(board))

    def learn_of_answer(self, cost: int | None) -> None:
        """An answer to a fill may have no cost. From now on, `settle_after` is a time limit."""
        known = self.known
        known.has_answer = True
        if known.best_cost is None or (cost is not None and cost < known.best_cost):
            known.best_cost = cost
        if self.budget.settle_after is not None:
            self.budget.clock.limit = self.budget.settle_after
