"""Compare what several back ends say of the same boards. The back ends are handed in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from gridproof.models.errors import CheckFailed, Unsupported
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.shape import Rows
from gridproof.verify.results import Crosscheck, Result

Run = Callable[[Problem, Mapping[str, Result]], Result]
"""Solves a problem and replays the answer. It sees the results so far, only to know how far to search."""

_MOST_DISAGREEMENTS = 20
_MOST_TALLIED = 32_000  # the tally has an entry for every cost up to the greatest


def disagreement(results: Mapping[str, Result]) -> str | None:
    """A claim that another back end's answer contradicts, if any. Answers were replayed, and are facts."""
    for (claimant, claim), (finder, found) in permutations(results.items(), 2):
        if found.board is None:
            continue
        if claim.status == "impossible":
            return f"{claimant} says impossible, but {finder} has an answer"
        if claim.lower_bound is not None and found.cost is not None and found.cost < claim.lower_bound:
            return f"{claimant} says at least {claim.lower_bound}, but {finder} found cost {found.cost}"
        if claim.upper_bound is not None and found.cost is not None and found.cost > claim.upper_bound:
            return f"{claimant} says at most {claim.upper_bound}, but {finder} found cost {found.cost}"
    return None


def _consensus(results: Mapping[str, Result]) -> Result:
    """The result that says the most."""
    ranks = {"optimal": 0, "impossible": 0, "solved": 1, "unknown": 2}
    return min(results.values(), key=lambda result: ranks[result.status], default=Result(status="unknown"))


def _run_all(problem: Problem, runs: Mapping[str, Run]) -> tuple[dict[str, Result], str | None]:
    """The result of each back end that takes the problem, and what went wrong, if anything did."""
    results: dict[str, Result] = {}
    for name, run in runs.items():
        try:
            results[name] = run(problem, results)
        except Unsupported:
            continue
        except CheckFailed as failure:
            return results, str(failure)
    return results, disagreement(results)


def _start_of(problem: Problem) -> Rows:
    if isinstance(problem, MoveProblem):
        return problem.rows(problem.start)
    return problem.rows_with_blanks(problem.givens)


def _by_cost(costs: Counter[int]) -> list[int] | None:
    if not costs or max(costs) > _MOST_TALLIED:
        return None
    return [costs[cost] for cost in range(max(costs) + 1)]


@dataclass
class _Totals:
    """What one method has found, over the boards that it took. A total that lacks a board is None."""

    statuses: Counter[str] = field(default_factory=Counter)
    cost: int | None = 0
    bound: int | None = 0
    seconds: float = 0.0
    remark: str | None = None  # on the last board, such as why its answer is not proved optimal

    def add(self, result: Result) -> None:
        self.statuses[result.status] += 1
        self.cost = None if self.cost is None or result.cost is None else self.cost + result.cost
        self.bound = None if self.bound is None or result.bound is None else self.bound + result.bound
        self.seconds += result.seconds
        self.remark = result.reason if result.status == "solved" else None

    def row(self, method: str, boards: int) -> dict[str, Any]:
        statuses = [
            status if boards == 1 else f"{count:,} {status}" for status, count in self.statuses.items()
        ]
        if boards == 1 and self.remark:
            statuses.append(self.remark)
        seconds = round(self.seconds, 4)
        return {
            "method": method,
            "status": ", ".join(statuses),
            "cost": self.cost,
            "bound": self.bound,
            "seconds": seconds,
        }


def compare(problems: Iterable[Problem], runs: Mapping[str, Run]) -> Crosscheck:
    """Solve each problem on every back end, and tally the results. It stops after many disagreements."""
    statuses = Counter[str]()
    costs = Counter[int]()
    disagreements: list[str] = []
    totals = defaultdict[str, _Totals](_Totals)
    compared = 0
    argued = 0
    for problem in problems:
        results, fault = _run_all(problem, runs)
        for name, result in results.items():
            totals[name].add(result)
        if sum(result.status != "unknown" for result in results.values()) > 1:
            compared += 1
        if any(result.by_argument for result in results.values()):
            argued += 1
        if fault:
            statuses["disputed"] += 1
            disagreements.append(f"on {_start_of(problem)}: {fault}")
            if len(disagreements) == _MOST_DISAGREEMENTS:
                break
        else:
            agreed = _consensus(results)
            statuses[agreed.status] += 1
            if agreed.status == "optimal" and agreed.moves is not None:
                costs[agreed.cost or 0] += 1
    return Crosscheck(
        agree=compared > 0 and not disagreements,
        boards=statuses.total(),
        compared=compared,
        decided={name: total.statuses.total() - total.statuses["unknown"] for name, total in totals.items()},
        statuses=dict(statuses),
        distances=_by_cost(costs),
        disagreements=disagreements,
        argued=argued,
        runs=[total.row(method, statuses.total()) for method, total in totals.items()],
    )
