"""Where findings become a verdict: each answer is replayed, and each claim is held against the answers."""

from dataclasses import dataclass

from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Bound, Evidence, Fill, Finding, GaveUp, Impossible, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.verify.replay import Rejected, check_fill, check_plan
from gridproof.verify.results import Result, Status


@dataclass(frozen=True)
class Answer:
    """A fill or a plan that has passed the replay."""

    backend: str
    board: tuple[int, ...]
    cost: int | None
    moves: tuple[str, ...] | None = None


def replayed(problem: Problem, backend: str, finding: Fill | Plan) -> Answer:
    try:
        if isinstance(problem, FillProblem) and isinstance(finding, Fill):
            check_fill(problem, finding.board)
            return Answer(backend, finding.board, problem.cost_of(finding.board))
        if isinstance(problem, MoveProblem) and isinstance(finding, Plan):
            return Answer(backend, check_plan(problem, finding.moves), len(finding.moves), finding.moves)
        raise Rejected("it answers another kind of puzzle")
    except Rejected as fault:
        raise CheckFailed(f"the {backend} back end gave a wrong answer: {fault}") from None


class Ledger:
    def __init__(self, problem: Problem, known: Answer | None = None) -> None:
        self.problem, self.best = problem, known
        self.bound = Bound(0, "bound") if isinstance(problem, MoveProblem) else None
        self.impossible: Impossible | None = None
        self._claimant: str | None = None
        self._excuse: str | None = None

    def record(self, backend: str, finding: Finding) -> None:
        match finding:
            case Fill() | Plan():
                answer = replayed(self.problem, backend, finding)
                if self.best is None or (answer.cost or 0) < (self.best.cost or 0):
                    self.best = answer
            case Bound(cost) if self.impossible is None and (self.bound is None or cost > self.bound.cost):
                self.bound, self._claimant = finding, backend
            case Impossible():
                self.impossible, self._claimant = finding, backend
            case GaveUp(reason):
                self._claimant, self._excuse = self._claimant or backend, reason
        self._hold_claims()

    def _hold_claims(self) -> None:
        if (best := self.best) is None:
            return
        if self.impossible:
            raise CheckFailed(f"{self._claimant} calls the puzzle impossible, but {best.backend} solved it")
        if self.bound and best.cost is not None and best.cost < self.bound.cost:
            raise CheckFailed(
                f"{self._claimant} says that no answer costs under {self.bound.cost}, "
                f"but {best.backend} found one of cost {best.cost}"
            )

    @property
    def status(self) -> Status:
        if self.best is None:
            return "impossible" if self.impossible else "unknown"
        return "optimal" if self.bound and self.bound.cost == self.best.cost else "solved"

    @property
    def is_settled(self) -> bool:
        return self.status in ("optimal", "impossible") or (self.best is not None and self.best.cost is None)

    def result(self, overdue: str | None = None) -> Result:
        """`overdue` is the reason to give if time ran out."""
        best, bound = self.best, None if self.impossible else self.bound
        evidence: Evidence | None = bound.evidence if bound and self.status == "optimal" else None
        reason = None if self.is_settled else overdue or self._excuse
        if self.impossible:
            evidence, reason = self.impossible.evidence, self.impossible.reason
        return Result(
            status=self.status,
            board=self.problem.rows(best.board) if best else None,
            moves=list(best.moves) if best and best.moves is not None else None,
            cost=best.cost if best else None,
            lower_bound=bound.cost if bound else None,
            evidence=evidence,
            backend=best.backend if best else self._claimant,
            reason=reason,
        )
