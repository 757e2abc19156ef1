"""Check what a cluster returns for a board, against the board that was sent.

An answer is replayed, an argument is worked out again, and a certificate is verified. A claim whose evidence
is `solver` has nothing to check, here as on one machine.
"""

import io
import json

from gridproof.batching.entries import Assignment, Outcome, Task
from gridproof.io.instances import Instance
from gridproof.io.notation import read_shift
from gridproof.models.errors import CHECK_FAILED, InputError
from gridproof.models.findings import Bound, Impossible
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.reductions.arguments import argue
from gridproof.proving.verifying import verify_file
from gridproof.results import Entry
from gridproof.verify.replay import Rejected, check_answer, check_plan
from gridproof.verify.results import Grid


def _check_rows(problem: Problem, rows: Grid) -> None:
    board = problem.codes(rows)
    check_answer(problem, board)
    if problem.rows(board) != rows:
        raise Rejected("its board has another shape")


def _replay(problem: Problem, entry: Entry, notation: str | None) -> None:
    if entry.board is None:
        if entry.status in ("optimal", "solved"):
            raise Rejected("it holds no answer")
        return
    if entry.status == "impossible":
        raise Rejected("it claims that there is no answer, and holds one")
    _check_rows(problem, entry.board)
    if isinstance(problem, FillProblem):
        cost = problem.signed(problem.cost_of(problem.codes(entry.board)))
    else:
        plan = entry.moves or []
        if notation:
            plan = [name for move in plan for name in read_shift(move, notation, problem.shape)]
        if problem.rows(check_plan(problem, plan)) != entry.board:
            raise Rejected("its moves do not lead to its board")
        cost = problem.cost_of_plan(plan)
    if cost != entry.cost:
        raise Rejected(f"it states the cost {entry.cost}, but its answer costs {cost}")


def _check_claims(problem: Problem, entry: Entry) -> None:
    side = "upper" if problem.maximizes else "lower"
    if (entry.lower_bound if problem.maximizes else entry.upper_bound) is not None:
        raise Rejected("its bound is on the wrong side")
    cost = problem.signed(entry.cost)
    bound = problem.signed(entry.bound)
    if entry.status == "optimal" and (cost is None or bound != cost):
        raise Rejected(f"it claims an optimum that its {side} bound does not meet")
    if cost is not None and bound is not None and bound > cost:
        beyond = "below" if problem.maximizes else "above"
        raise Rejected(f"its {side} bound is {beyond} the cost of its answer")
    if entry.second is not None:
        _check_rows(problem, entry.second)
    has_another = entry.second not in (None, entry.board)
    if entry.unique is not None and entry.unique == has_another:
        raise Rejected("its second answer does not bear out what it says of uniqueness")


def _check_argument(problem: Problem, entry: Entry) -> None:
    """Without a certificate, any evidence but the solver's word is an argument that needs no search."""
    claim = argue(problem)
    if entry.status == "impossible":
        holds = isinstance(claim, Impossible)
    else:
        holds = isinstance(claim, Bound) and claim.cost == entry.cost
    if not holds:
        raise Rejected(f"no argument shows that it is {entry.status}")


def _check_certificate(instance: Instance, entry: Entry, data: bytes | None) -> None:
    if data is None:
        raise Rejected("its certificate is missing")
    proved = verify_file(io.BytesIO(data))
    sent = json.loads(json.dumps([instance.puzzle.to_dict(), instance.reading.rows]))
    if [proved.puzzle, proved.start] != sent:
        raise Rejected("its certificate is for another puzzle or board")
    if not proved.verified:
        raise Rejected(proved.reason)
    if (proved.status, proved.cost, proved.evidence) != (entry.status, entry.cost, entry.evidence):
        raise Rejected("its certificate proves something else")


class ReturnedOutcomes:
    """The checks for one batch."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._reader = assignment.reader()

    def checked(self, task: Task, outcome: Outcome) -> Outcome:
        """The outcome if it holds, and otherwise a failed check in its place."""
        try:
            self._check(task, outcome)
        except (Rejected, InputError) as fault:
            cause = str(fault)
        except (ValueError, TypeError, AttributeError, IndexError):
            cause = "it is malformed"
        else:
            return outcome
        reason = f"{CHECK_FAILED}: the cluster gave a wrong result for {task.item.source}: {cause}"
        return Outcome.of(task, status="error", reason=reason)

    def _check(self, task: Task, outcome: Outcome) -> None:
        entry = Entry(**json.loads(outcome.line))
        if (entry.index, entry.fingerprint) != (task.number, f"{task.fingerprint:016x}"):
            raise Rejected("it is for another board")
        if entry.status != outcome.status:
            raise Rejected("it has two statuses")
        is_open = entry.status in ("error", "unknown")
        if is_open and outcome.certificate:
            raise Rejected("it has a certificate, and no verdict")
        if is_open and entry.board is None:
            return
        instance = self._reader.instance(task.item.text, task.item.source)
        _replay(instance.problem, entry, self._assignment.notation)
        _check_claims(instance.problem, entry)
        if is_open:
            return
        if self._assignment.certificates:
            _check_certificate(instance, entry, outcome.certificate)
        elif entry.evidence not in (None, "solver"):
            _check_argument(instance.problem, entry)
