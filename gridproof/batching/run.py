"""Solve many boards, on every core or on a cluster, each with a line of its own."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from gridproof.batching.entries import Answerer, Assignment, Outcome, Task, certificate_path
from gridproof.batching.inputs import Inputs
from gridproof.batching.journal import Journal
from gridproof.batching.stored import require_own_certificates, standing_results
from gridproof.io.outputs import make_folder, write_whole
from gridproof.models import deadline
from gridproof.models.errors import CHECK_FAILED, InputError
from gridproof.runtime.cluster import Cluster
from gridproof.runtime.jobs import Crashed, Job, Reused, Runtime
from gridproof.runtime.processes import Processes
from gridproof.solving.search import Search
from gridproof.solving.solve import require_fill_for_least

_BYTES_A_BOARD = 250e6  # for the workers of an easy one, so that many cores do not pass the memory limit
_SHARE_FOR_PARSING = 0.25  # of a board's time limit. A fault that is not met by then shows on each board


@dataclass
class Totals:
    """How a batch went."""

    statuses: Counter[str] = field(default_factory=Counter)
    earlier: int = 0  # how many of the results are from the run that was resumed
    first_error: str | None = None
    has_failed_check: bool = False
    first_warning: str | None = None
    warned: int = 0  # how many of the results have a warning
    seconds: float = 0.0

    def add(self, outcome: Outcome) -> None:
        """Count one board."""
        self.statuses[outcome.status] += 1
        if outcome.warning:
            self.first_warning = self.first_warning or outcome.warning
            self.warned += 1
        if outcome.status == "error":
            self.first_error = self.first_error or outcome.reason
            # Only how the reason opens marks a failed check, as a stored line has nothing else.
            self.has_failed_check |= str(outcome.reason).startswith(CHECK_FAILED)


def require_sound(assignment: Assignment, search: Search, output: Path | None, resume: bool) -> None:
    """Fail once, rather than on every board."""
    clock = search.clock.anew(_SHARE_FOR_PARSING * search.clock.limit)
    with suppress(deadline.OutOfTime), deadline.kept_by(clock):
        _ = assignment.reader().grounder.names_start  # which parses the rules
    if resume and output is None:
        raise InputError("--resume finishes a results file, so it needs -o FILE")
    require_fill_for_least(assignment.puzzle, assignment.least)
    folder = assignment.certificates
    if assignment.evidence and not folder:
        raise InputError("--evidence is for certificates, so it needs --prove DIR")
    if folder and (assignment.unique or assignment.least):
        raise InputError("a certificate does not cover --unique or --least")
    if folder and not resume and any(folder.glob("[0-9]*.zip")):
        raise InputError(
            f"{folder} holds certificates already; give --prove another folder, "
            "or if they are from this very batch, finish it with --resume"
        )


def _jobs(assignment: Assignment, tasks: Iterable[Task], search: Search, is_done: bytearray) -> Iterator[Job]:
    """A job for each board that is still to do. It has one core and the whole time limit."""
    on_one_core = replace(search.aside(), has_limit=True).but(workers=1)
    answerer = Reused(Answerer(assignment, on_one_core))
    return (Job("batch", answerer, (task,)) for task in tasks if not is_done[task.number])


def solve_all(
    assignment: Assignment,
    inputs: Inputs,
    search: Search,
    each: Callable[[str], object] | None = None,
    output: Path | None = None,
    resume: bool = False,
    scheduler: str | None = None,
) -> Totals:
    """Write each board's line to `output`. `each` is given every line, those of the earlier run first."""
    require_sound(assignment, search, output, resume)
    fingerprints = array("Q", map(assignment.fingerprint, inputs))
    if not fingerprints:
        raise InputError("there is no board in the input")
    if resume and assignment.certificates:
        require_own_certificates(assignment.certificates, assignment, inputs)
    is_done = bytearray(len(fingerprints))
    totals = Totals()
    search.progress.total = search.progress.total or len(fingerprints)  # a comparison has several batches

    def report(outcome: Outcome) -> None:
        totals.add(outcome)
        search.progress.done += 1
        if each:
            each(outcome.line)

    with ExitStack() as stack:
        room = int(search.clock.memory.bytes / _BYTES_A_BOARD)
        runtime: Runtime = Processes(max(1, min(search.budget.cores, room)))
        returned = None
        if scheduler is not None:
            from gridproof.batching.returned import ReturnedOutcomes

            returned = ReturnedOutcomes(assignment)
            runtime = stack.enter_context(Cluster(scheduler))
        if assignment.certificates:
            make_folder(assignment.certificates)

        journal = stack.enter_context(closing(Journal(output, resume))) if output else None
        if journal and not journal.is_device:
            for keys in standing_results(journal, assignment, inputs, fingerprints):
                if not is_done[keys["index"]]:
                    is_done[keys["index"]] = True
                    totals.earlier += 1
                    report(Outcome.stored(keys))

        tasks = map(Task, count(), fingerprints, inputs)
        messages = runtime.run(_jobs(assignment, tasks, search, is_done), search.clock.anew())
        for job, message in stack.enter_context(closing(messages)):
            (task,) = job.arguments
            if isinstance(message, Crashed):
                outcome = Outcome.of(task, status="unknown", reason=f"the worker {message.cause}")
            else:
                outcome = returned.checked(task, message) if returned else message
            if outcome.certificate and assignment.certificates:  # first, so that no line names a missing one
                write_whole(certificate_path(assignment.certificates, task.number), outcome.certificate)
            if journal:
                journal.add(outcome.line)
            report(outcome)
    totals.seconds = search.clock.elapsed()
    return totals
