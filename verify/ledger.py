"""Where findings become a verdict.

Each answer is replayed, and each claim is held against the answers. Only the ledger gives a status, and only
it says what evidence a status has: a claim that names an argument is worked out again, and any other rests on
the solver's word. Costs here are to be minimized, and only a result has the puzzle's own sign.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from gridproof.models.errors import CheckFailed
from gridproof.models.findings import Bound, Claim, Fill, Finding, GaveUp, Impossible, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.arguments import by_counting, by_group, by_parity, lower_bound
from gridproof.verify.replay import Rejected, check_fill, check_fills, check_plan
from gridproof.verify.results import Evidence, Result, Status


@dataclass(frozen=True)
class Answer:
    """A fill or a plan that has passed the replay."""

    backend: str
    board: tuple[int, ...]
    cost: int | None
    moves: tuple[str, ...] | None = None


def replayed(problem: Problem, backend: str, finding: Fill | Plan) -> Answer:
    """The finding as an answer. Raises CheckFailed if it is none."""
    try:
        if isinstance(problem, FillProblem) and isinstance(finding, Fill):
            check_fill(problem, finding.board)
            return Answer(backend, finding.board, problem.cost_of(finding.board))
        if isinstance(problem, MoveProblem) and isinstance(finding, Plan):
            board = check_plan(problem, finding.moves)
            return Answer(backend, board, problem.cost_of_plan(finding.moves), finding.moves)
        raise Rejected("it answers another kind of puzzle")
    except Rejected as fault:
        raise CheckFailed(f"the {backend} back end gave a wrong answer: {fault}") from None


def require_fills(problem: Problem, backend: str, boards: Sequence[Sequence[int]]) -> None:
    """Raises CheckFailed unless each is an answer."""
    try:
        if not isinstance(problem, FillProblem):
            raise Rejected("it answers another kind of puzzle")
        check_fills(problem, boards)
    except Rejected as fault:
        raise CheckFailed(f"the {backend} back end gave a wrong answer: {fault}") from None


def _evidence_for(problem: Problem, backend: str | None, claim: Claim) -> Evidence:
    """What a method's claim rests on. Raises CheckFailed if it names an argument that does not give it."""
    if claim.reductions is None:
        return "solver"
    if isinstance(claim, Bound):
        if isinstance(problem, MoveProblem) and lower_bound(problem, claim.reductions).cost >= claim.cost:
            return "bound"
    elif claim == by_counting(problem):
        return "bound"
    elif claim == by_parity(problem) or claim == by_group(problem):
        return "parity"
    fault = f"the reductions {list(claim.reductions)} do not give what it claims"
    raise CheckFailed(f"the {backend} back end gave a wrong argument: {fault}")


class Ledger:
    """The best answer and the strongest claim so far. `known` is an answer to begin with."""

    def __init__(self, problem: Problem, known: Answer | None = None) -> None:
        self.problem = problem
        self.best = known
        self.bound = Bound(0, reductions=()) if isinstance(problem, MoveProblem) else None
        self.impossible: Impossible | None = None
        self._claimant: str | None = None  # the back end behind the strongest claim
        self._excuse: str | None = None  # why the last back end to give up did so

    def record(self, backend: str, finding: Finding) -> None:
        """Take in a finding. Raises CheckFailed if it is wrong, or if it contradicts an earlier one."""
        match finding:
            case Fill() | Plan():
                answer = replayed(self.problem, backend, finding)
                if self.best is None or (answer.cost or 0) < (self.best.cost or 0):
                    self.best = answer
            case Bound(cost) if self.impossible is None and (self.bound is None or cost > self.bound.cost):
                self.bound = finding
                self._claimant = backend
            case Impossible():
                self.impossible = finding
                self._claimant = backend
            case GaveUp(reason):
                self._claimant = self._claimant or backend
                self._excuse = reason
        if self.best is not None:
            self._hold_claims_against(self.best)

    def _hold_claims_against(self, best: Answer) -> None:
        if self.impossible:
            raise CheckFailed(f"{self._claimant} calls the puzzle impossible, but {best.backend} solved it")
        if self.bound and best.cost is not None and best.cost < self.bound.cost:
            raise CheckFailed(
                f"{self._claimant} says that no answer costs under {self.bound.cost}, "
                f"but {best.backend} found one of cost {best.cost}"
            )

    @property
    def status(self) -> Status:
        """An answer is `optimal` only once a bound meets its replayed cost."""
        if self.best is None:
            return "impossible" if self.impossible else "unknown"
        return "optimal" if self.bound and self.bound.cost == self.best.cost else "solved"

    @property
    def is_settled(self) -> bool:
        """Whether no further finding could change the verdict."""
        has_no_cost = self.best is not None and self.best.cost is None
        return has_no_cost or self.status in ("optimal", "impossible")

    def _evidence(self) -> Evidence | None:
        claim: Claim | None = self.bound if self.status == "optimal" else self.impossible
        return None if claim is None else _evidence_for(self.problem, self._claimant, claim)

    def _reason(self, overdue: str | None) -> str | None:
        if self.impossible:
            return self.impossible.reason
        return None if self.is_settled else overdue or self._excuse

    def result(self, overdue: str | None = None) -> Result:
        """The verdict as it stands. `overdue` is the reason to give if time ran out."""
        best = self.best
        bound = self.problem.signed(self.bound.cost) if self.bound and not self.impossible else None
        return Result(
            status=self.status,
            board=self.problem.rows(best.board) if best else None,
            moves=list(best.moves) if best and best.moves is not None else None,
            cost=self.problem.signed(best.cost) if best else None,
            lower_bound=None if self.problem.maximizes else bound,
            upper_bound=bound if self.problem.maximizes else None,
            evidence=self._evidence(),
            backend=best.backend if best else self._claimant,
            reason=self._reason(overdue),
            by_argument=self.impossible is not None and self.impossible.is_argued,
        )
