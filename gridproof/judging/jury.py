"""Rule on a contestant's output, beside the jury's own answer if there is one.

Any valid answer is accepted, unless the optimum is required. Then the jury's answer stands for the optimum,
as it does in a contest, unless a brief search of our own can better it.
"""

from dataclasses import dataclass, replace

from gridproof.io.files import Unreadable
from gridproof.io.instances import BoardLike, Instance
from gridproof.judging.check import Malformed, answer_of, read_claim
from gridproof.models.errors import counted
from gridproof.models.problem import Problem
from gridproof.results import Ruling
from gridproof.solving.search import Search, Unfinished, has_answer
from gridproof.verify.ledger import Answer, Ledger
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result

_BRIEF_SECONDS = 1.0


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

    def _answer(self, text: BoardLike, strict: bool) -> Answer | None:
        """None if it says that there is no answer."""
        claim = read_claim(self.instance, text, self.notation, strict)
        return answer_of(self._problem, self.search, claim)

    def rule(self, output: BoardLike, own: BoardLike | None) -> Ruling:
        """The verdict on the output. `own` is the jury's answer, in any form that `check` reads."""
        try:
            reference = None if own is None else self._answer(own, strict=False)
        except (Rejected, Unfinished) as fault:
            return Ruling(verdict="jury error", reason=f"the jury's answer does not hold: {fault}")
        is_denied_by_jury = own is not None and reference is None
        try:
            answer = self._answer(output, strict=True)
            if answer is None:
                return self._on_denial(reference, is_denied_by_jury)
            if is_denied_by_jury:
                return Ruling(
                    verdict="jury error", reason="the jury says impossible, but this answer is valid"
                )
            return self._on_answer(answer, reference)
        except Unreadable as fault:  # it is missing, or far too long
            return Ruling(verdict="wrong format", reason=str(fault))
        except Malformed as fault:
            return Ruling(verdict="wrong format", reason=fault.cause)
        except Rejected as fault:
            return Ruling(verdict="wrong answer", reason=str(fault))
        except Unfinished as stop:
            return Ruling(verdict="jury error", reason=str(stop))

    def _on_denial(self, reference: Answer | None, is_denied_by_jury: bool) -> Ruling:
        search = self.search.with_options(max_moves=None)
        if is_denied_by_jury:
            search = search.within(_BRIEF_SECONDS)
        found = None if reference else search.settle(self._problem, until=has_answer)
        if found and found.board is not None and is_denied_by_jury:
            return Ruling(
                verdict="jury error", reason="the jury says impossible, but the puzzle has an answer"
            )
        if found is None or found.board is not None:
            raise Rejected("it says impossible, but the puzzle has an answer")
        if found.status == "unknown" and not is_denied_by_jury:
            raise Unfinished(f"whether the puzzle is impossible is unknown: {found.reason}")
        return Ruling(verdict="accepted", reason="the puzzle has no answer")

    def _best(self, known: Answer, must_decide: bool) -> Result:
        """A brief search. If it `must_decide`, it lasts until the known answer is bettered or proved best."""

        def is_bettered(ledger: Ledger) -> bool:
            return ledger.best is not known

        search = self.search.with_options(max_moves=None)
        best = search.within(_BRIEF_SECONDS).settle(self._problem, known=known)
        if must_decide and best.status != "optimal" and best.cost == self._problem.signed(known.cost):
            return search.settle(self._problem, known=known, until=is_bettered)
        return best

    def _worth(self, cost: int | None) -> str:
        problem = self._problem
        if self.instance.puzzle.is_fill or self.instance.puzzle.move_cost:
            return f"{'value' if problem.maximizes else 'cost'} {cost}"
        return counted(cost or 0, "move")

    def _on_answer(self, answer: Answer, reference: Answer | None) -> Ruling:
        problem = self._problem
        if answer.cost is None:
            return Ruling(verdict="accepted", reason="every rule holds")
        cost = problem.signed(answer.cost)
        ruling = Ruling(verdict="accepted", reason=self._worth(cost), cost=cost)
        if not self.require_optimal and not self.shows_optimum:
            return ruling

        known = min(filter(None, [answer, reference]), key=lambda each: each.cost or 0)
        best = self._best(known, must_decide=self.require_optimal and reference is None)
        ruling = replace(ruling, optimum=best.cost if best.status == "optimal" else None, bound=best.bound)
        if not self.require_optimal:
            return ruling
        if reference and best.cost != problem.signed(reference.cost):
            beaten = f"the jury's answer has {self._worth(problem.signed(reference.cost))}"
            return replace(
                ruling, verdict="jury error", reason=f"{beaten}, and one has {self._worth(best.cost)}"
            )
        if best.cost != cost:
            reason = f"it has {self._worth(cost)}, and a better answer has {self._worth(best.cost)}"
            return replace(ruling, verdict="wrong answer", reason=reason)
        if reference is None and best.status != "optimal":
            raise Unfinished(f"the answer is valid, but whether it is optimal is unknown: {best.reason}")
        return ruling
