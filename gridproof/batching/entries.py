"""One board of a batch, from its text to its line of JSON. This runs in a warm worker."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gridproof.batching.equivalent import MOST_CELLS, EquivalentBoards
from gridproof.batching.inputs import Item
from gridproof.io.clues import Flagged, clues_in
from gridproof.io.errors import ReadError
from gridproof.io.instances import Instance, InstanceReader
from gridproof.io.notation import in_notation
from gridproof.models import deadline
from gridproof.models.errors import CHECK_FAILED, CheckFailed, InputError
from gridproof.models.problem import MoveProblem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Shape
from gridproof.results import Entry
from gridproof.runtime import calls
from gridproof.runtime.clock import Clock
from gridproof.solvers.request import AUTO
from gridproof.solvers.schedule.workers import warm_up
from gridproof.solving.forbidden import stand_in_warning
from gridproof.solving.metric import with_metric
from gridproof.solving.search import Search
from gridproof.solving.solve import solve
from gridproof.verify.results import Evidence, Result

if TYPE_CHECKING:
    from gridproof.proving.certify import Made


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """What is asked of every board. With `certificates`, a folder, each is proved."""

    puzzle: Puzzle
    format: str | None
    blank: str | None
    notation: str | None
    unique: bool = False
    least: bool = False
    certificates: Path | None = None
    evidence: Evidence | None = None
    flagged: Flagged = field(default_factory=Flagged)
    stats: bool = False

    def reader(self) -> InstanceReader:
        """A reader for the boards."""
        return InstanceReader(self.puzzle, self.format, self.blank, self.flagged)

    @cached_property
    def _meaning(self) -> bytes:
        puzzle = self.puzzle.replace(description=None, board=None, usual_size=None).to_dict()
        reading = {"blank": self.blank, "format": self.format}
        asked = reading, self.notation, self.unique, self.least, bool(self.certificates)
        return json.dumps([puzzle, asked], sort_keys=True, default=str).encode()

    def fingerprint(self, item: Item) -> int:
        """A digest of all that decides what a result means. Stored results hold it, so it never changes.

        Limits and back ends are left out, since they may change when a batch is resumed.
        """
        text = item.text + self._own_keys(item)
        digest = blake2b(self._meaning + text.encode(errors="surrogatepass"), digest_size=8)
        return int.from_bytes(digest.digest())

    def _own_keys(self, item: Item) -> str:
        """Which of an instance's keys count. Its text does not tell, since the options win over it.

        A size that can only confirm the rows of the board changes nothing, and is left out.
        """
        if item.is_fault or not ("size" in item.text or "params" in item.text):
            return ""
        try:
            clues = clues_in(item.text)
        except InputError:
            return ""
        if clues is None:
            return ""
        clues = clues.without(self.flagged)
        has_own_size = clues.size is not None and (self.puzzle.size is not None or not clues.has_rows)
        return json.dumps([has_own_size, sorted(clues.params)]) if has_own_size or clues.params else ""


class Task(NamedTuple):
    """A board, with its place among the inputs."""

    number: int
    fingerprint: int
    item: Item


class Outcome(NamedTuple):
    """A board's line, what the summary needs to know of it, and the bytes of its certificate."""

    line: str
    status: str
    reason: str | None = None
    certificate: bytes | None = None
    warning: str | None = None

    @classmethod
    def of(cls, task: Task, **keys: Any) -> "Outcome":
        """The outcome whose line has these keys of an Entry."""
        fingerprint = f"{task.fingerprint:016x}"
        entry = Entry(index=task.number, source=task.item.source, fingerprint=fingerprint, **keys)
        line = json.dumps({"index": entry.index, **entry.to_dict()})
        return cls(line, entry.status, entry.reason, warning=entry.warning)

    @classmethod
    def stored(cls, keys: dict[str, Any]) -> "Outcome":
        """The outcome of an earlier run."""
        return cls(json.dumps(keys), keys["status"], str(keys.get("reason")))


def entry_on(line: str) -> Entry:
    """The result that a line holds. One from another release may have further keys."""
    return Entry(
        **{key: value for key, value in json.loads(line).items() if key in Entry.__dataclass_fields__}
    )


def certificate_path(folder: Path, index: int) -> Path:
    """Where the certificate of the board with this index goes."""
    return folder / f"{index}.zip"


def _placed(error: InputError, item: Item) -> str:
    """The error with its place. Within one line of JSON, the reader's lines are the board's rows."""
    if not isinstance(error, ReadError) or error.source != item.source:
        return f"{item.source}: {error}"
    is_json_line = item.text.startswith(("{", "[")) and "\n" not in item.text
    if not is_json_line:
        return str(error)
    row = "" if error.line in (None, 1) else f", row {error.line}"
    return f"{item.source}{row}: {error.problem}"


class Answerer:
    """The function of a batch's jobs. A worker keeps it, and with it the grounded rules and the verdicts."""

    def __init__(self, assignment: Assignment, search: Search) -> None:
        self._assignment = assignment
        self._search = search
        self._equivalent = EquivalentBoards()
        self._stand_ins: dict[Shape, str | None] = {}  # the warning about forbidden moves
        has_further_question = assignment.unique or assignment.least or assignment.stats
        self._may_share = (
            search.settings.backend == AUTO and not search.settings.left_out and not has_further_question
        )

    @cached_property
    def _reader(self) -> InstanceReader:
        return self._assignment.reader()

    def __call__(self, task: Task) -> Outcome:
        if task.item.is_fault:
            return Outcome.of(task, status="error", reason=task.item.text)
        search = self._search.anew()
        record = calls.Record() if self._assignment.stats else None
        if record and search.settings.backend != AUTO:  # so that no board is timed with the solver's import
            warm_up(search.settings.backend, Clock())
            search = search.anew()
        try:
            with deadline.kept_by(search.clock):
                instance = self._reader.instance(task.item.text, task.item.source)
            with calls.heard_by(record):
                result, made = self._answer(instance, search)
        except deadline.OutOfTime as late:
            return Outcome.of(task, status="unknown", reason=str(late), seconds=late.seconds)
        except InputError as error:
            return Outcome.of(task, status="error", reason=_placed(error, task.item))
        except CheckFailed as error:
            return Outcome.of(task, status="error", reason=f"{CHECK_FAILED}: {error}")
        keys = in_notation(with_metric(result, instance), self._assignment.notation).to_dict()
        if record:
            keys["stats"] = record.rows()
        if made and self._assignment.certificates:
            keys["certificate"] = str(certificate_path(self._assignment.certificates, task.number))
            keys["standalone"] = made.standalone
        outcome = Outcome.of(task, warning=self._warning(instance), **keys)
        return outcome._replace(certificate=made.data if made else None)

    def _warning(self, instance: Instance) -> str | None:
        shape = instance.problem.shape
        if shape not in self._stand_ins:
            self._stand_ins[shape] = stand_in_warning(instance.puzzle, shape, self._assignment.notation)
        return "; ".join(filter(None, [instance.warning, self._stand_ins[shape]])) or None

    def _answer(self, instance: Instance, search: Search) -> tuple[Result, "Made | None"]:
        assignment, problem = self._assignment, instance.problem
        if assignment.certificates:
            from gridproof.proving.certify import certified
            from gridproof.proving.claims import Demand

            return certified(instance, search, Demand(evidence=assignment.evidence))
        afresh = partial(solve, instance, search, assignment.unique, assignment.least)
        if self._may_share and isinstance(problem, MoveProblem) and problem.shape.size <= MOST_CELLS:
            return replace(self._equivalent.solve(problem, afresh), seconds=search.clock.elapsed()), None
        return afresh(), None
