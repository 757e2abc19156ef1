"""Put every able back end to the same boards."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice

from gridproof.crosschecking import samples
from gridproof.crosschecking.stretches import by_stretches
from gridproof.io.instances import Instance
from gridproof.models.errors import InputError, Unsupported
from gridproof.models.grounding import Grounder
from gridproof.models.problem import MoveProblem, Problem
from gridproof.progress import Progress
from gridproof.runtime.clock import Clock
from gridproof.solvers.schedule.registry import CONSTRUCTIVE, CPSAT, DIRECT, SAT
from gridproof.solvers.schedule.workers import warm_up
from gridproof.solving.search import DEFAULT_SECONDS, Search, has_answer
from gridproof.verify.crosscheck import compare
from gridproof.verify.results import Crosscheck, Result

_BACKENDS = CONSTRUCTIVE, DIRECT, SAT, CPSAT
_HOPELESS_HORIZON = 6  # moves, whatever they cost
_HOPELESS_EFFORT = 400_000
_BY_STRETCHES = "by stretches"


def _run(search: Search, problem: Problem, earlier: Mapping[str, Result]) -> Result:
    backend = search.settings.backend
    warm_up(backend, Clock(DEFAULT_SECONDS))  # or a short share could all go to importing
    search = search.anew()
    if any(result.status == "impossible" for result in earlier.values()):
        # A search by length would never end here, so it only looks for a short counterexample.
        search = search.but(effort=search.budget.effort or _HOPELESS_EFFORT)
        is_by_length = isinstance(problem, MoveProblem) and backend in (SAT, CPSAT)
        if is_by_length and search.settings.max_moves is None:
            search = search.but(max_moves=_HOPELESS_HORIZON)
    return replace(search.settle(problem), seconds=search.clock.elapsed())


def _long_plan(problem: MoveProblem, search: Search, earlier: Mapping[str, Result]) -> list[str] | None:
    """The construction's plan. Without one, any plan will do where the back ends could not be compared."""
    if CONSTRUCTIVE in earlier and earlier[CONSTRUCTIVE].moves:
        return earlier[CONSTRUCTIVE].moves
    verdicts = [
        result for name, result in earlier.items() if result.status != "unknown" and _BY_STRETCHES not in name
    ]
    if len(verdicts) > 1 or any(result.status == "impossible" for result in verdicts):
        return None
    plans = [result.moves for result in earlier.values() if result.moves]
    return (
        plans[0] if plans else search.within(search.clock.limit / 2).settle(problem, until=has_answer).moves
    )


def _run_by_stretches(
    search: Search, backend: str, is_sparing: bool, problem: Problem, earlier: Mapping[str, Result]
) -> Result:
    """With `is_sparing`, only for a model that could not settle the whole board."""
    search = search.anew()
    has_settled = backend in earlier and earlier[backend].status != "unknown"
    is_passed_over = backend in search.settings.without or (is_sparing and has_settled)
    if is_passed_over or not isinstance(problem, MoveProblem):
        raise Unsupported("it has no plan to follow")
    plan = _long_plan(problem, search, earlier)
    if not plan:
        raise Unsupported("it has no plan to follow")
    return replace(by_stretches(backend, problem, plan, search), seconds=search.clock.elapsed())


def _problems(instance: Instance, search: Search, random: int | None, every: bool) -> Iterable[Problem]:
    grounder = Grounder(instance.puzzle)
    if every:
        boards = samples.all_boards(instance.problem, grounder.names_start)
    elif random:
        boards = islice(samples.random_boards(instance.problem, search), random)
    else:
        return [instance.problem]
    return map(grounder, boards)


def _reporting(problems: Iterable[Problem], progress: Progress, total: int | None) -> Iterator[Problem]:
    progress.total = total
    for done, problem in enumerate(problems):
        progress.done = done
        progress.stage = None if total else f"board {done + 1:,}"
        yield problem


def crosscheck(instance: Instance, search: Search, random: int | None, every: bool) -> Crosscheck:
    """On the board, on `random` boards like it, or on `every` one. The back ends share each board's limit."""
    if random is not None and every:
        raise InputError("choose --random or --all, not both")
    problems = _reporting(_problems(instance, search, random, every), search.progress, random)
    # The plain search has a share too. The construction needs none of its own, which leaves two for the
    # stretches of a plan.
    shares = len(_BACKENDS) + (2 if isinstance(instance.problem, MoveProblem) else 1)
    share = search.aside().but(clock=search.clock.anew(search.clock.limit / shares))
    runs = {backend: partial(_run, share.but(backend=backend)) for backend in _BACKENDS}
    # A shared reduction could make the rest agree wrongly.
    runs[f"{DIRECT} (plain)"] = partial(_run, share.but(backend=DIRECT, plain=True))
    has_many = every or random is not None
    for backend in SAT, CPSAT:
        runs[f"{backend} {_BY_STRETCHES}"] = partial(_run_by_stretches, share, backend, has_many)
    drawn = None
    if has_many:
        drawn = (samples.about_all_boards if every else samples.about_random_boards)(instance.problem)
    return replace(compare(problems, runs), drawn=drawn, seconds=search.clock.elapsed())
