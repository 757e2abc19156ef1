"""Force one method on one case, and hold all that it says against the brute force."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from gridproof.models.findings import OUT_OF_EFFORT, Bound, Complete, Fill, GaveUp, Impossible, Plan, Tally
from gridproof.models.reductions import EVERY
from gridproof.models.structure.costs import least_cost
from gridproof.solvers.request import AUTO, Wanted
from gridproof.solvers.schedule.registry import CPSAT, DIRECT, ENGINES, SAT
from gridproof.solvers.schedule.turns import Refused, Turns
from tests import oracle
from tests.support import asked, one_by_one
from tests.trials.thresholds import lowered

WORKERS = 1, 2, 3, 8
_LONGEST_LISTED = 6  # moves; a longer plan takes too long to list, or for a model to find
_LONGEST_UNLIMITED = 5  # moves
_EFFORT = 10_000
_EFFORT_IN_VAIN = 1500  # of a search by length, on a puzzle that has no plan

SOLVED = "solved"
RULED_OUT = "ruled out"
GAVE_UP = "gave up"
ARGUED = "argued"  # an argument came first, so the method itself never ran


class Method(NamedTuple):
    """Some engines, and what they are asked for."""

    name: str
    backend: str
    wanted: Wanted
    entries: list

    @property
    def proves(self):
        return any(entry.proves for entry in self.entries)

    def serves(self, problem, request):
        return any(entry.outlook_on(problem, request) for entry in self.entries)

    def findings(self, problem, request):
        return [
            each for _, found in Turns(self.entries, problem, request.but()) for each in one_by_one(found)
        ]


# Each engine alone, for all that it serves. Then engines that take turns, and learn from one another.
# `glance` takes only boards past the brute force, and is the search of `deepening`. `set-count` takes only
# squares, and has tests of its own.
METHODS = [
    Method(f"{entry.name} {wanted.name.lower()}", entry.backend, wanted, [entry])
    for entry in ENGINES
    for wanted in Wanted
    if entry.engine.run_for(wanted)
    and (entry.name, wanted) != (CPSAT, Wanted.COUNT)
    and entry.name not in ("glance", "set-count")
]
METHODS += [
    Method(
        "direct by turns", DIRECT, Wanted.OPTIMUM, [entry for entry in ENGINES if entry.backend == DIRECT]
    ),
    Method("all by turns", AUTO, Wanted.OPTIMUM, ENGINES),
]


def _is_in_reach(method, case):
    if case.is_large:
        return not method.proves
    if case.is_fill:
        return True
    is_listing = method.wanted in (Wanted.LIST, Wanted.PLANS)
    if case.optimum is None:
        return not is_listing
    is_short = case.optimum // least_cost(case.problem) <= _LONGEST_LISTED
    return is_short or not (is_listing or method.backend in (CPSAT, SAT))


def _any_reductions(method, problem, random, request):
    """With all reductions, with none, or without one or two, as far as the method allows."""
    fewer = request.but(without=frozenset(random.sample(sorted(EVERY), random.randint(1, 2))))
    drawn = random.choice([request, request, fewer, request.but(plain=True)])
    return drawn if method.serves(problem, drawn) else request


def _for_plans(method, case, random, request):
    """A limit on the moves near the optimum, or what another engine might have found by now."""
    if case.optimum is None:
        if method.backend == DIRECT and random.random() < 0.8:
            return request.but(effort=_EFFORT_IN_VAIN)
        return request.but(max_moves=random.randint(2, 4))
    longest = case.optimum // least_cost(case.problem)
    if method.wanted is not Wanted.OPTIMUM:
        is_limited = case.problem.costs and random.random() < 0.7
        most_moves = random.choice(sorted(map(len, case.plans))[:2]) if is_limited else None
        return request.but(best_cost=case.optimum, has_answer=True, max_moves=most_moves)
    if longest <= _LONGEST_LISTED and random.random() < 0.25:
        return request.but(max_moves=max(0, min(map(len, case.plans)) + random.randint(-1, 1)))
    if random.random() < 0.4:
        return request.but(
            bound=random.randint(0, case.optimum), best_cost=case.optimum + random.randint(1, 3)
        )
    return request


def _may_be_slow(method, case):
    """A search in Python may have no guide, and try every sequence of moves.

    A rule on the way may put a route's goal out of reach. With costs, `max_moves` may end a search late.
    """
    if method.name.partition(" ")[0].endswith("-routes"):
        return "always" in case.keys or "guard" in case.keys
    if case.is_fill or method.backend != DIRECT:
        return False
    if case.optimum is None:
        return bool(case.problem.costs)
    return case.optimum > _LONGEST_UNLIMITED * least_cost(case.problem)


def _request(method, case, problem, random, request):
    request = _any_reductions(method, problem, random, request.but(seed=random.randrange(1000)))
    if not case.is_fill and method.proves:
        request = _for_plans(method, case, random, request)
    if not method.proves or method.backend == AUTO or _may_be_slow(method, case):
        return request.but(effort=request.budget.effort or _EFFORT)
    return request


def _findings(method, problem, request, random):
    """With whether it ran to its end, and met no limit. A count may be taken in parts."""
    shares = [request]
    if method.wanted is Wanted.COUNT and random.random() < 0.5:
        parts = random.choice([2, 3, 7])
        workers = [request.budget.workers, *random.choices(WORKERS, k=parts - 1)]
        shares = [request.but(part=(part, parts), workers=workers[part]) for part in range(parts)]
    findings = [finding for share in shares for finding in method.findings(problem, share)]
    reasons = " ".join(finding.reason for finding in findings if isinstance(finding, GaveUp))
    assert "crashed" not in reasons, reasons
    # CP-SAT's presolve gives a false optimum now and then, which the second search is there to dispute.
    limits = OUT_OF_EFFORT.reason, "cannot go on", "disagree"
    is_refused = any(isinstance(finding, Refused) for finding in findings)
    return findings, not is_refused and not any(limit in reasons for limit in limits)


def _cost_of_answer(case, finding):
    """It must be an answer."""
    if isinstance(finding, Plan):
        cost = oracle.cost_of(case.keys, case.board, finding.moves)
        assert cost is not None, "its plan is no answer"
        return cost
    cells = case.cells(finding.board if isinstance(finding, Fill) else finding.example)
    assert case.is_fill_of_it(cells) if case.is_large else cells in case.answers, "its fill is no answer"
    return None if case.is_large else case.answers[cells]


def _require_true(case, findings, request):
    """Gives the cost of each answer."""
    answers = [finding for finding in findings if isinstance(finding, Fill | Plan | Tally)]
    costs = [_cost_of_answer(case, answer) for answer in answers]
    plans = [answer.moves for answer in answers if isinstance(answer, Plan)]
    assert all(request.settings.allows(len(plan)) for plan in plans), "its plan is too long"
    for finding in findings:
        if isinstance(finding, Impossible):
            assert not case.is_large and not case.answers, f"false: {finding}"
        if isinstance(finding, Bound):
            known = costs if case.is_large else [case.optimum]
            assert all(cost is None or finding.cost <= cost for cost in known), f"false: {finding}"
    return costs


def _optimal_plans(case, request):
    """Those that are short enough, in the names that the methods use."""
    names = {move.name for move in case.problem.moves}
    return [plan for plan in case.plans if names.issuperset(plan) and request.settings.allows(len(plan))]


def _require_all_listed(method, case, findings, request):
    plans = [finding.moves for finding in findings if isinstance(finding, Plan)]
    if method.wanted is Wanted.COUNT:
        total = sum(finding.fills for finding in findings if isinstance(finding, Tally))
        assert total == len(case.answers), f"it counts {total} of {len(case.answers)}"
    elif method.wanted is Wanted.PLANS:
        assert Counter(plans) == Counter(_optimal_plans(case, request))
    elif case.is_fill:
        fills = [case.cells(finding.board) for finding in findings if isinstance(finding, Fill)]
        assert Counter(fills) == Counter(list(case.answers))
    else:
        boards = {oracle.replay(case.keys, case.board, plan) for plan in plans}
        expected = {oracle.replay(case.keys, case.board, plan) for plan in _optimal_plans(case, request)}
        assert boards == expected


def _has_settled(case, findings, costs, request):
    """Whether it has an answer, and if there is a cost, a bound that meets it."""
    if not costs or case.optimum is None:
        return bool(costs)
    bounds = [finding.cost for finding in findings if isinstance(finding, Bound)]
    least_of_any = [] if case.is_fill else [request.known.lower_bound]
    return min(costs) == max(bounds + least_of_any, default=None)


def _must_settle(method, case, request):
    """An engine that sees only part of the puzzle need not. Nor need one that cannot keep to a length."""
    if case.is_fill:
        return True
    if method.name.startswith(("goal-search", "sat-routes")) or (
        case.problem.tests and method.name.startswith("shift-search")
    ):
        return False
    if request.settings.max_moves is None:
        return bool(case.answers)
    is_compiled = method.name.startswith(("dijkstra", "pattern-search"))
    return bool(case.answers and _optimal_plans(case, request)) and not (is_compiled and case.problem.costs)


def _judge(method, case, findings, request, has_ended):
    costs = _require_true(case, findings, request)
    last = findings[-1] if findings else None
    if isinstance(last, Impossible):
        return ARGUED if last.is_argued else RULED_OUT
    if not method.proves:
        return SOLVED if costs else GAVE_UP
    if method.wanted is Wanted.OPTIMUM:
        has_settled = _has_settled(case, findings, costs, request)
        assert has_settled or not has_ended or not _must_settle(method, case, request), "it stops short"
        return SOLVED if has_settled else GAVE_UP
    if not has_ended:
        return GAVE_UP
    assert isinstance(last, Complete)
    _require_all_listed(method, case, findings, request)
    return SOLVED if case.answers else RULED_OUT


def trial(method, case, random, workers):
    """How it went, or None if the method does not take the case. Raises AssertionError if it errs."""
    if case.problem is None or (case.is_fill and method.wanted is Wanted.PLANS):
        return None
    is_listing = case.is_fill and method.wanted in (Wanted.LIST, Wanted.COUNT)
    # A copy has none of the facts that were found under other thresholds.
    problem = replace(case.problem, cost=None) if is_listing else replace(case.problem)
    with lowered(random):
        request = asked(backend=method.backend, wanted=method.wanted, workers=workers)
        if not method.serves(problem, request) or not _is_in_reach(method, case):
            return None
        request = _request(method, case, problem, random, request)
        try:
            findings, has_ended = _findings(method, problem, request, random)
            return _judge(method, case, findings, request, has_ended)
        except Exception as fault:
            fault.add_note(f"{method.name}\n{case}\n{request}")
            raise
