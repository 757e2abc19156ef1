"""Put every able back end to the same boards."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from gridproof.io.instances import Instance
from gridproof.models.errors import InputError
from gridproof.models.grounding import Grounder
from gridproof.models.problem import MoveProblem, Problem
from gridproof.progress import Progress
from gridproof.proving import samples
from gridproof.runtime.clock import Clock
from gridproof.solvers.lanes import warm_up
from gridproof.solvers.methods import CONSTRUCTIVE, CPSAT, DIRECT, SAT
from gridproof.solvers.portfolio import AUTO
from gridproof.solving.search import DEFAULT_SECONDS, Search
from gridproof.verify.crosscheck import compare
from gridproof.verify.results import Crosscheck, Result

_HOPELESS_HORIZON = 6  # moves, whatever they cost
_HOPELESS_EFFORT = 400_000


class Contender(NamedTuple):
    """A back end, and whether it runs with no reduction."""

    backend: str
    plain: bool = False

    def __str__(self) -> str:
        return f"{self.backend} (plain)" if self.plain else self.backend


CONTENDERS = (
    Contender(CONSTRUCTIVE),
    Contender(DIRECT),
    Contender(SAT),
    Contender(CPSAT),
    Contender(DIRECT, plain=True),  # a shared reduction could make the rest agree wrongly
)


def _run(
    search: Search, contender: Contender, seconds: float, problem: Problem, earlier: Mapping[str, Result]
) -> Result:
    warm_up(contender.backend, Clock(DEFAULT_SECONDS))  # or a short share could all go to importing
    search = replace(search, backend=contender.backend, clock=search.clock.anew(seconds))
    if contender.plain:
        search = search.with_options(plain=True)
    if any(result.status == "impossible" for result in earlier.values()):
        # A search by length would never end here, so it only looks for a short counterexample.
        search = search.with_options(effort=search.options.effort or _HOPELESS_EFFORT)
        is_by_length = isinstance(problem, MoveProblem) and contender.backend in (SAT, CPSAT)
        if is_by_length and search.options.max_moves is None:
            search = search.with_options(max_moves=_HOPELESS_HORIZON)
    return search.settle(problem)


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


def crosscheck(
    instance: Instance, search: Search, random: int | None = None, every: bool = False
) -> Crosscheck:
    """On the board, on `random` boards like it, or on `every` one. The back ends share each board's limit."""
    if random is not None and every:
        raise InputError("choose --random or --all, not both")
    if search.backend != AUTO:
        raise InputError("crosscheck runs every back end, so it takes no --backend")
    problems = _reporting(_problems(instance, search, random, every), search.progress, random)
    seconds = search.clock.limit / len(CONTENDERS)
    runs = {str(contender): partial(_run, search.aside(), contender, seconds) for contender in CONTENDERS}
    return replace(compare(problems, runs), seconds=search.clock.elapsed())
