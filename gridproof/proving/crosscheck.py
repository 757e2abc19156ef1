"""`crosscheck`: put every able back end to the same boards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from gridproof.generating import samples
from gridproof.io.instances import Instance
from gridproof.io.keywords import whole_number
from gridproof.models.errors import InputError
from gridproof.models.grounding import Grounder
from gridproof.models.problem import MoveProblem, Problem
from gridproof.runtime.clock import DEFAULT_SECONDS, Clock
from gridproof.solvers.backends import CONSTRUCTIVE, CPSAT, DIRECT, SAT, Backend
from gridproof.solving.progress import Progress
from gridproof.solving.search import Search, Unfinished
from gridproof.verify.crosscheck import compare
from gridproof.verify.results import Crosscheck, Result

Contender = tuple[Backend, bool]
"""A back end, and whether it runs with no reduction. A shared reduction could make the rest agree wrongly."""

CONTENDERS: Sequence[Contender] = [
    *((backend, False) for backend in (CONSTRUCTIVE, DIRECT, SAT, CPSAT)),
    (DIRECT, True),
]
_HOPELESS_HORIZON = 6
_HOPELESS_EFFORT = 400_000


def _run(
    search: Search, contender: Contender, share: float, problem: Problem, earlier: Mapping[str, Result]
) -> Result:
    backend, plain = contender
    with suppress(Unfinished):  # or a short share could go to importing, on every board
        replace(search, clock=Clock(DEFAULT_SECONDS)).call(
            backend.name, "gridproof.solvers.backends:warm_up", backend
        )
    search = replace(search, backend=backend.name, lanes=[[backend]], clock=Clock(share))
    search = search.with_options(plain=plain or search.options.plain)
    if any(result.status == "impossible" for result in earlier.values()):
        # A search by length would never end here, so it only looks for a short counterexample.
        search = search.with_options(effort=search.options.effort or _HOPELESS_EFFORT)
        if isinstance(problem, MoveProblem) and backend in (SAT, CPSAT) and search.options.max_moves is None:
            search = search.with_options(max_moves=_HOPELESS_HORIZON)
    return search.settle(problem)


def _counting(problems: Iterable[Problem], progress: Progress, total: int | None) -> Iterator[Problem]:
    progress.total = total
    for progress.done, problem in enumerate(problems):
        progress.stage = None if total else f"board {progress.done + 1:,}"
        yield problem


def crosscheck(
    instance: Instance,
    search: Search,
    random: int | None = None,
    every: bool = False,
    contenders: Sequence[Contender] = CONTENDERS,
) -> Crosscheck:
    """The time limit is for each board, and the back ends share it equally."""
    if random is not None and every:
        raise InputError("choose --random or --all, not both")
    if search.backend != "auto":
        raise InputError("crosscheck runs every back end, so it takes no --backend")
    problems: Iterable[Problem] = [instance.problem]
    if every or whole_number("the number of boards", random, 1):
        boards = (
            samples.all_boards(instance.problem) if every else samples.random_boards(instance.problem, search)
        )
        problems = map(Grounder(instance.puzzle), islice(boards, random))
    problems = _counting(problems, search.progress, random)
    search = search.aside()
    share = search.clock.limit / len(contenders)
    runs = {b.name + " (plain)" * plain: partial(_run, search, (b, plain), share) for b, plain in contenders}
    return replace(compare(problems, runs), seconds=search.clock.elapsed())
