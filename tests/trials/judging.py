"""Force one method on one case, and hold all that it says against the brute force."""

from collections import Counter
from dataclasses import replace

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Bound, Complete, Fill, GaveUp, Impossible, Plan, Tally
from gridproof.models.reductions import EVERY
from gridproof.models.structure.costs import least_cost
from gridproof.solvers.lanes import run_method
from gridproof.solvers.method import Yields
from gridproof.solvers.methods import ANYTIME, CPSAT, DIRECT, SAT
from gridproof.solvers.options import Options, OutOfEffort
from tests import oracle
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


def name_of(method):
    """Such as "direct list search.backtrack.list_answers". One that stands in two lines has one name."""
    run = getattr(method.run, "func", method.run)
    module = run.__module__.removeprefix("gridproof.solvers.").removeprefix("special.")
    return f"{method.backend} {method.yields.name.lower()} {module}.{run.__name__}"


def _is_in_reach(method, case):
    if case.is_large:
        return method.yields is Yields.ANSWERS
    if case.is_fill:
        return True
    is_listing = method.yields in (Yields.LIST, Yields.PLANS)
    if case.optimum is None:
        return not is_listing
    is_short = case.optimum // least_cost(case.problem) <= _LONGEST_LISTED
    return is_short or not (is_listing or method.backend in (CPSAT, SAT))


def _any_reductions(method, random, options):
    """With all reductions, with none, or without one or two, as far as the method allows."""
    fewer = replace(options, without=frozenset(random.sample(sorted(EVERY), random.randint(1, 2))))
    drawn = random.choice([options, options, fewer, replace(options, plain=True)])
    return drawn if method.serves(method.yields, drawn) else options


def _for_plans(method, case, random, options):
    """A limit on the moves near the optimum, or what another method might have found by now."""
    if case.optimum is None:
        if method.backend == DIRECT and random.random() < 0.8:
            return replace(options, effort=_EFFORT_IN_VAIN)
        return replace(options, max_moves=random.randint(2, 4))
    longest = case.optimum // least_cost(case.problem)
    if method.yields is not Yields.OPTIMUM:
        is_limited = case.problem.costs and random.random() < 0.7
        most_moves = random.choice(sorted(map(len, case.plans))[:2]) if is_limited else None
        return replace(options, optimum=case.optimum, max_moves=most_moves)
    if longest <= _LONGEST_LISTED and random.random() < 0.25:
        return replace(options, max_moves=max(0, min(map(len, case.plans)) + random.randint(-1, 1)))
    is_told = random.random() < 0.4
    return replace(options, is_solvable=is_told, lower_bound=random.randint(0, case.optimum) * is_told)


def _may_be_slow(method, case):
    """With its memory cut, a search in Python may have no guide and try every sequence of moves."""
    if case.is_fill or method.backend != DIRECT or case.optimum is None:
        return False
    return case.optimum > _LONGEST_UNLIMITED * least_cost(case.problem)


def _options(method, case, random, workers):
    options = _any_reductions(method, random, Options(workers=workers, seed=random.randrange(1000)))
    if not case.is_fill and method.yields is not Yields.ANSWERS:
        options = _for_plans(method, case, random, options)
    if method.yields is Yields.ANSWERS or method.backend == ANYTIME or _may_be_slow(method, case):
        return replace(options, effort=options.effort or _EFFORT)
    return options


def _findings(method, problem, options, random):
    """With whether it ran to its end, and met no limit. A count may be taken in parts."""
    shares = [options]
    if method.yields is Yields.COUNT and random.random() < 0.5:
        parts = random.choice([2, 3, 7])
        workers = [options.workers, *random.choices(WORKERS, k=parts - 1)]
        shares = [replace(options, part=(part, parts), workers=workers[part]) for part in range(parts)]
    findings = []
    try:
        for share in shares:
            for finding in run_method(method, problem, share):
                findings.append(finding)
    except (OutOfEffort, Unsupported):
        return findings, False
    # CP-SAT's presolve gives a false optimum now and then, which the second search is there to dispute.
    is_disputed = any(isinstance(last, GaveUp) and "disagree" in last.reason for last in findings[-1:])
    return findings, not is_disputed


def _cost_of_answer(case, finding):
    """It must be an answer."""
    if isinstance(finding, Plan):
        cost = oracle.cost_of(case.keys, case.board, finding.moves)
        assert cost is not None, "its plan is no answer"
        return cost
    cells = case.cells(finding.board if isinstance(finding, Fill) else finding.example)
    assert case.is_fill_of_it(cells) if case.is_large else cells in case.answers, "its fill is no answer"
    return None if case.is_large else case.answers[cells]


def _require_true(case, findings, options):
    """Gives the cost of each answer."""
    answers = [finding for finding in findings if isinstance(finding, Fill | Plan | Tally)]
    costs = [_cost_of_answer(case, answer) for answer in answers]
    plans = [answer.moves for answer in answers if isinstance(answer, Plan)]
    assert all(options.allows(len(plan)) for plan in plans), "its plan is too long"
    for finding in findings:
        if isinstance(finding, Impossible):
            assert not case.is_large and not case.answers, f"false: {finding}"
        if isinstance(finding, Bound):
            known = costs if case.is_large else [case.optimum]
            assert all(cost is None or finding.cost <= cost for cost in known), f"false: {finding}"
    return costs


def _optimal_plans(case, options):
    """Those that are short enough, in the names that the methods use."""
    names = {move.name for move in case.problem.moves}
    return [plan for plan in case.plans if names.issuperset(plan) and options.allows(len(plan))]


def _require_all_listed(method, case, findings, options):
    plans = [finding.moves for finding in findings if isinstance(finding, Plan)]
    if method.yields is Yields.COUNT:
        total = sum(finding.fills for finding in findings if isinstance(finding, Tally))
        assert total == len(case.answers), f"it counts {total} of {len(case.answers)}"
    elif method.yields is Yields.PLANS:
        assert Counter(plans) == Counter(_optimal_plans(case, options))
    elif case.is_fill:
        fills = [case.cells(finding.board) for finding in findings if isinstance(finding, Fill)]
        assert Counter(fills) == Counter(list(case.answers))
    else:
        boards = {oracle.replay(case.keys, case.board, plan) for plan in plans}
        expected = {oracle.replay(case.keys, case.board, plan) for plan in _optimal_plans(case, options)}
        assert boards == expected


def _has_settled(case, findings, costs, options):
    """Whether it has an answer, and if there is a cost, a bound that meets it."""
    if not costs or case.optimum is None:
        return bool(costs)
    bounds = [finding.cost for finding in findings if isinstance(finding, Bound)]
    least_of_any = [] if case.is_fill else [0, options.lower_bound]
    return min(costs) == max(bounds + least_of_any, default=None)


def _must_settle(method, case, options):
    if method.backend == ANYTIME:
        return False
    if case.is_fill:
        return True
    return bool(case.answers) and (options.max_moves is None or bool(_optimal_plans(case, options)))


def _judge(method, case, findings, options, has_ended):
    costs = _require_true(case, findings, options)
    last = findings[-1] if findings else None
    if isinstance(last, Impossible):
        return ARGUED if last.is_argued else RULED_OUT
    if method.yields is Yields.ANSWERS:
        return SOLVED if costs else GAVE_UP
    if method.yields is Yields.OPTIMUM:
        has_settled = _has_settled(case, findings, costs, options)
        assert has_settled or not has_ended or not _must_settle(method, case, options), "it stops short"
        return SOLVED if has_settled else GAVE_UP
    if not has_ended:
        return GAVE_UP
    assert isinstance(last, Complete)
    _require_all_listed(method, case, findings, options)
    return SOLVED if case.answers else RULED_OUT


def trial(method, case, random, workers):
    """How it went, or None if the method does not take the case. Raises AssertionError if it errs."""
    if case.problem is None:
        return None
    is_listing = case.is_fill and method.yields in (Yields.LIST, Yields.COUNT)
    # A copy has none of the facts that were found under other thresholds.
    problem = replace(case.problem, cost=None) if is_listing else replace(case.problem)
    with lowered(random):
        if not method.takes(problem) or not _is_in_reach(method, case):
            return None
        options = _options(method, case, random, workers)
        try:
            findings, has_ended = _findings(method, problem, options, random)
            return _judge(method, case, findings, options, has_ended)
        except Exception as fault:
            fault.add_note(f"{name_of(method)}\n{case}\n{options}")
            raise
