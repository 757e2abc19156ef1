"""Deal the engines to workers, and pass on what they find. Nothing here checks it.

The engines that can pause share one worker, and take turns. One that cannot, such as a solver of a model, has
a worker of its own, and its outlook says when that starts. With one core, or under `--effort`, all share one.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from gridproof.models.errors import Unsupported
from gridproof.models.findings import GaveUp, Plan
from gridproof.models.problem import MoveProblem
from gridproof.runtime import calls
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Crashed, Job
from gridproof.runtime.processes import Processes
from gridproof.solvers.request import AUTO, Request, Settings, Wanted
from gridproof.solvers.schedule.engine import first_unmet
from gridproof.solvers.schedule.meter import Outlook
from gridproof.solvers.schedule.registry import CONSTRUCTIVE, DIRECT, Registered, allowed_by, refusal_by
from gridproof.solvers.schedule.turns import Refused, Turns

# The seconds after which a worker of its own starts, unless all the earlier ones have ended by then.
_DELAYS = {Outlook.SURE: 0.0, Outlook.GOOD: 0.0, Outlook.FAIR: 0.35, Outlook.POOR: 1.0, Outlook.REMOTE: inf}


@dataclass(frozen=True)
class Team:
    """The engines of one worker. With a poor outlook, it runs in the background, on spare time."""

    entries: Sequence[Registered]
    outlook: Outlook = Outlook.GOOD

    @property
    def name(self) -> str:
        backends = [entry.backend for entry in self.entries]
        return DIRECT if DIRECT in backends else backends[0]

    def job(self, problem: Any, request: Request) -> Job:
        """The request is sent only as the worker starts, so a late one knows what the others have found."""
        return Job(
            self.name,
            take_turns,
            (self.entries, problem, request),
            setup=self.entries[0].engine.setup if self.entries[0].is_one_shot else None,
            delay=_DELAYS[self.outlook],
            is_background=self.outlook is Outlook.POOR,
        )


def take_turns(entries: Sequence[Registered], problem: Any, request: Request) -> Iterator[tuple[str, Any]]:
    """The findings of these engines, in this process."""
    return iter(Turns(entries, problem, request))


def at_once(entries: Sequence[Registered], problem: Any, request: Request) -> Registered | None:
    """An engine that ends sooner than a worker starts, so that the shortest time limit has an answer.

    It runs in the caller's process, where nothing can stop it.
    """
    settings = request.settings
    if settings.plain or settings.backend not in (AUTO, CONSTRUCTIVE, DIRECT):
        return None
    if settings.wanted is not Wanted.OPTIMUM and isinstance(problem, MoveProblem):
        return None  # few boards may still have countless plans
    for entry in entries:
        if entry.at_once is None:
            continue
        is_brief = first_unmet([*entry.needs, entry.at_once], problem) is None
        if is_brief and entry.outlook_on(problem, request):
            return entry
    return None


def teams(entries: Sequence[Registered], problem: Any, request: Request) -> list[Team]:
    """In the order in which they start."""
    entries = [entry for entry in entries if first_unmet(entry.needs, problem) is None]
    has_one_worker = request.budget.cores == 1 or request.budget.effort is not None
    sharing = [entry for entry in entries if has_one_worker or not entry.is_one_shot]
    outlooks = [(entry, entry.outlook_on(problem, request)) for entry in entries if entry not in sharing]
    dealt = [Team([entry], outlook) for entry, outlook in outlooks if outlook]
    if sharing:
        has_favourite = any(team.outlook is Outlook.GOOD for team in dealt)
        dealt.insert(0, Team(sharing, Outlook.FAIR if has_favourite else Outlook.GOOD))
    return sorted(dealt, key=lambda team: _DELAYS[team.outlook])


def _report_schedule(dealt: Sequence[Team]) -> None:
    """For `--stats`: the outlook of each engine that has a worker of its own, whether or not that starts."""
    for team in dealt if len(dealt) > 1 else []:
        first = team.entries[0]
        if first.is_one_shot:
            calls.Call(first.backend, first.name, team.outlook.name.lower(), outcome="scheduled").report()


def _in_workers(entries: Sequence[Registered], problem: Any, request: Request) -> Iterator[tuple[str, Any]]:
    """It ends with one Refused if every engine refuses."""
    if calls.is_recorded() and request.settings.backend == AUTO:
        _report_schedule(teams(entries, problem, request))
    started = 0
    refusals: list[Refused] = []
    # The remote ones are dealt only once all the others have ended, when they may have no outlook left.
    for are_remote in False, True:
        dealt = [
            team
            for team in teams(entries, problem, request)
            if (team.outlook is Outlook.REMOTE) == are_remote
        ]
        started += len(dealt)
        jobs = [team.job(problem, request) for team in dealt]
        with closing(Processes(len(jobs)).run(jobs, request.budget.clock)) as messages:
            for job, message in messages:
                match message:
                    case Crashed(cause):
                        yield job.name, GaveUp(f"the {job.name} back end {cause}")
                    case _, Refused() as refusal:
                        refusals.append(refusal)
                    case _:
                        yield message
        if not request.budget.clock.remaining():
            return
    if len(refusals) == started:
        yield "", Refused({backend: limit for each in refusals for backend, limit in each.limits.items()})


def findings(
    entries: Sequence[Registered], problem: Any, request: Request
) -> Generator[tuple[str, Any], None, None]:
    """Each finding of these engines, with its back end. Raises Unsupported if they all refuse."""
    has_searched = False
    first = at_once(entries, problem, request)
    limits: Mapping[str, str] = {}
    if first:
        untimed = request.but(clock=Clock(), settle_after=None)
        for backend, finding in list(take_turns([first], problem, untimed)):
            if isinstance(finding, Refused):
                limits = finding.limits
            else:
                yield backend, finding
                request.learn(finding, problem)
        has_searched = not limits
    # The constructions are alternatives, so one speaks for all.
    has_built = first is not None and first.backend == CONSTRUCTIVE
    others = [
        each for each in entries if each is not first and not (has_built and each.backend == CONSTRUCTIVE)
    ]
    for backend, finding in _in_workers(others, problem, request):
        if not isinstance(finding, Refused):
            yield backend, finding  # first, so that the caller's check speaks of a wrong one
            if request.settings.wanted is Wanted.OPTIMUM:
                request.learn(finding, problem)
        elif not has_searched:
            reason = refusal_by(entries, problem, request, {**limits, **finding.limits})
            yield DIRECT, _last_word(reason, problem, request)


def _last_word(reason: str, problem: Any, request: Request) -> Plan | GaveUp:
    """Once every engine has refused. It raises Unsupported, unless there is an answer all the same."""
    if request.settings.wanted is Wanted.OPTIMUM and request.settings.backend == AUTO:
        if isinstance(problem, MoveProblem) and problem.is_goal(problem.start):
            return Plan(())
        if request.known.has_answer:
            return GaveUp(reason)
    raise Unsupported(reason)


def _import_engines(entries: Sequence[Registered]) -> None:
    for entry in entries:
        _ = entry.engine


def warm_up(backend: str, clock: Clock) -> None:
    """Have a worker ready for a search by this back end alone. A fault will show when that search runs."""
    team = Team(allowed_by(Settings(backend=backend)))
    job = replace(team.job(None, Request()), function=_import_engines, arguments=(team.entries,))
    list(Processes(1).run([job], clock))
