"""Rule on a contestant's output, beside the jury's own answer if there is one.

Any valid answer is accepted, unless the optimum is required. Then the jury's answer stands for the optimum,
as it does in a contest, unless a brief search of our own can better it. Beside a jury's answer, every search
that bears on the verdict is a steady one, and none that is left open makes a jury error.

The jury's brief searches have the same outcome on every machine, however busy it is. They count steps and not
seconds. They run as plain Python on one core, so none waits for a compiler.
"""

from collections.abc import Generator
from dataclasses import dataclass, replace

from gridproof.io.answers import FEW_CELLS, Claim
from gridproof.io.files import Unreadable
from gridproof.io.instances import BoardLike, Instance
from gridproof.judging.check import Malformed, Unrouted, answer_of, judge_impossible, read_claim
from gridproof.models.errors import counted
from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem, Problem
from gridproof.results import Ruling
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.registry import ENGINES
from gridproof.solvers.schedule.turns import Refused, Turns
from gridproof.solving.search import Search, Unfinished, has_answer
from gridproof.verify.ledger import Answer, Ledger
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result

_IN_PYTHON = "shift-sort", "swap-sort", "lo-shu", "backtracking", "breadth-first", "deepening", "a-star"
_WORK = 1_500_000  # up to a second or two, where a step costs one unit for each move or cell
_SECONDS_TO_SHOW = 1.0  # for an optimum that is only shown
_LEAST_LIMIT = 100_000  # on the moves of an output


class _SteadySearch(Search):
    def findings(self, problem: Problem, request: Request) -> Generator[tuple[str, Finding], None, None]:
        entries = [entry for entry in ENGINES if entry.name in _IN_PYTHON]
        for backend, finding in Turns(entries, problem, request):
            if not isinstance(finding, Refused):
                yield backend, finding


def _jury_error(reason: str) -> Ruling:
    return Ruling(verdict="jury error", reason=reason)


@dataclass(frozen=True)
class Jury:
    """The rules of judging for one test. With `shows_optimum`, that is sought even if not required."""

    instance: Instance
    search: Search
    require_optimal: bool = False
    notation: str | None = None
    shows_optimum: bool = False

    @property
    def _problem(self) -> Problem:
        return self.instance.problem

    def _steady_search(self, is_brief: bool = True) -> Search:
        problem = self._problem
        moves = len(problem.moves) if isinstance(problem, MoveProblem) else 0
        effort = 1 + _WORK // max(moves, problem.shape.size)
        return _SteadySearch(Request()).but(effort=effort if is_brief else None).repeating()

    def _replayed(self, claim: Claim) -> Answer | None:
        """None if it says that there is no answer. On few cells, the swaps to a board are always found."""
        search = self._steady_search(is_brief=self._problem.shape.size > FEW_CELLS)
        return answer_of(self._problem, search.but(max_moves=self.search.settings.max_moves), claim)

    def _reference(self, claim: Claim) -> Answer | None:
        """The jury is believed that its swaps exist, unless it shows that they do not."""
        try:
            return self._replayed(claim)
        except Unrouted as doubt:
            return doubt.answer

    def _most_moves(self, own: Claim | None) -> int:
        """Ample for any honest plan, and few enough to be replayed in seconds."""
        shape = self._problem.shape
        jury_moves = len(own.moves or ()) if own else 0
        ample = max(_LEAST_LIMIT, 2 * jury_moves, shape.size * (shape.height + shape.width) // 2)
        return max(ample, self.search.settings.max_moves or 0)

    def _answer(self, claim: Claim, reference: Answer | None) -> Answer | None:
        """The contestant's. If it shows only a board, the jury's answer may spare a search for its swaps."""
        if reference is not None and claim.moves is None and claim.cost is not None:
            spare = claim.cost - (reference.cost or 0)
            if spare > 0 and self.require_optimal:
                raise Rejected(self._beaten(claim.cost, reference.cost))
            is_same_board = self._problem.codes(claim.board or []) == reference.board
            can_spare = spare == 0 or (spare > 0 and spare % 2 == 0 and bool(reference.cost))
            if is_same_board and can_spare and self.search.settings.allows(claim.cost):
                return replace(reference, cost=claim.cost)
        try:
            return self._replayed(claim)
        except Unrouted:
            swaps = counted(claim.cost or 0, "swap")
            raise Malformed(
                f"no way to its board in {swaps} was found; list the swaps in its place"
            ) from None

    def rule(self, output: BoardLike, own: BoardLike | None) -> Ruling:
        """The verdict on the output. `own` is the jury's answer, in any form that `check` reads."""
        try:
            own_claim = None if own is None else read_claim(self.instance, own, self.notation, strict=False)
            reference = self._reference(own_claim) if own_claim else None
        except Rejected as fault:
            return _jury_error(f"the jury's answer does not hold: {fault}")
        is_denied_by_jury = own is not None and reference is None
        try:
            claim = read_claim(self.instance, output, self.notation, True, self._most_moves(own_claim))
            answer = self._answer(claim, reference)
            if answer is None:
                return self._on_denial(reference, is_denied_by_jury)
            if is_denied_by_jury:
                return _jury_error("the jury says impossible, but this answer is valid")
            return self._on_answer(answer, reference)
        except Unreadable as fault:  # it is missing, or far too long
            return Ruling(verdict="wrong format", reason=str(fault))
        except Malformed as fault:
            return Ruling(verdict="wrong format", reason=fault.cause)
        except Rejected as fault:
            return Ruling(verdict="wrong answer", reason=str(fault))
        except Unfinished as stop:
            return _jury_error(str(stop))

    @property
    def _full_search(self) -> Search:
        return self.search.but(max_moves=None)

    def _on_denial(self, reference: Answer | None, is_denied_by_jury: bool) -> Ruling:
        if reference is not None:
            raise Rejected("it says impossible, but the puzzle has an answer")
        if not is_denied_by_jury:
            judge_impossible(self._full_search.settle(self._problem, until=has_answer))
        elif self._steady_search().settle(self._problem, until=has_answer).board is not None:
            return _jury_error("the jury says impossible, but the puzzle has an answer")
        return Ruling(verdict="accepted", reason="the puzzle has no answer")

    def _worth(self, cost: int | None) -> str:
        problem = self._problem
        if self.instance.puzzle.is_fill or self.instance.puzzle.move_cost:
            return f"{'value' if problem.maximizes else 'cost'} {cost}"
        return counted(cost or 0, "move")

    def _beaten(self, cost: int | None, better: int | None) -> str:
        return f"it has {self._worth(cost)}, and a better answer has {self._worth(better)}"

    def _best(self, known: Answer, must_decide: bool) -> Result:
        """A brief search. If it `must_decide`, it lasts until the known answer is bettered or proved best."""

        def is_bettered(ledger: Ledger) -> bool:
            return ledger.best is not known

        best = self._steady_search().settle(self._problem, known=known)
        if must_decide and best.status != "optimal" and best.cost == self._problem.signed(known.cost):
            return self._full_search.settle(self._problem, known=known, until=is_bettered)
        return best

    def _as_required(self, ruling: Ruling, best: Result, reference: Answer | None) -> Ruling:
        """The ruling on a valid answer, where only the best are accepted."""
        jury_cost = self._problem.signed(reference.cost) if reference else None
        if reference and best.cost != jury_cost:
            reason = f"the jury's answer has {self._worth(jury_cost)}, and one has {self._worth(best.cost)}"
            return replace(ruling, verdict="jury error", reason=reason)
        if best.cost != ruling.cost:
            return replace(ruling, verdict="wrong answer", reason=self._beaten(ruling.cost, best.cost))
        if reference is None and best.status != "optimal":
            raise Unfinished(f"the answer is valid, but whether it is optimal is unknown: {best.reason}")
        return ruling

    def _on_answer(self, answer: Answer, reference: Answer | None) -> Ruling:
        if answer.cost is None:
            return Ruling(verdict="accepted", reason="every rule holds")
        cost = self._problem.signed(answer.cost)
        ruling = Ruling(verdict="accepted", reason=self._worth(cost), cost=cost)
        known = min(filter(None, [answer, reference]), key=lambda each: each.cost or 0)
        best = None
        if self.require_optimal:
            best = self._best(known, must_decide=reference is None)
            ruling = self._as_required(ruling, best, reference)
        if self.shows_optimum and (best is None or best.status != "optimal"):
            best = self._full_search.within(_SECONDS_TO_SHOW).settle(self._problem, known=known)
        if best is None:
            return ruling
        return replace(ruling, optimum=best.cost if best.status == "optimal" else None, bound=best.bound)
