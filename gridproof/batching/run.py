"""`batch`: many boards, on every core or on a cluster, each with a line of its own."""

import json
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any

from gridproof.batching.entries import Answerer, Outcome, Question, Task, certificate_path, outcome
from gridproof.batching.inputs import Inputs, Item
from gridproof.batching.journal import Journal
from gridproof.io.files import make_folder, write_whole
from gridproof.io.instances import InstanceReader
from gridproof.models.errors import CHECK_FAILED, InputError
from gridproof.runtime.cluster import Cluster
from gridproof.runtime.farm import Work, farm
from gridproof.runtime.worker import Crashed
from gridproof.solving.search import Search


@dataclass
class Totals:
    statuses: Counter[str] = field(default_factory=Counter)
    earlier: int = 0  # of them, from the run that was resumed
    first_error: str | None = None
    has_failed_check: bool = False

    def add(self, status: str, keys: Callable[[], dict[str, Any]]) -> None:
        self.statuses[status] += 1
        if status == "error":
            reason = str(keys().get("reason"))
            self.first_error = self.first_error or reason
            self.has_failed_check |= reason.startswith(CHECK_FAILED)


def _fingerprinter(question: Question) -> Callable[[Item], int]:
    """Of all that decides what a result means. Limits and back ends may change when a batch is resumed."""
    puzzle = question.puzzle.replace(description=None, board=None).to_dict()
    asked = question.reading, question.notation, question.unique, question.least, bool(question.certificates)
    common = blake2b(json.dumps([puzzle, asked], sort_keys=True, default=str).encode(), digest_size=8)

    def fingerprint(item: Item) -> int:
        (digest := common.copy()).update(item.text.encode(errors="surrogatepass"))
        return int.from_bytes(digest.digest())

    return fingerprint


def _require_sound(question: Question, output: Path | None, resume: bool) -> None:
    """Fail once, rather than on every board."""
    _ = InstanceReader(question.puzzle, question.reading).grounder.names_start  # which parses the rules
    if resume and output is None:
        raise InputError("--resume finishes a results file, so it needs -o FILE")
    if question.least and not question.puzzle.is_fill:
        raise InputError("--least asks for the least fill, and this is a move puzzle")
    if question.evidence and not question.certificates:
        raise InputError("--evidence is for certificates, so it needs --prove DIR")
    if question.certificates and (question.unique or question.least):
        raise InputError("a certificate does not cover --unique or --least")
    if question.certificates and not resume and any(question.certificates.glob("[0-9]*.zip")):
        raise InputError(
            f"{question.certificates} holds certificates already; use --resume, or another folder"
        )


def batch(
    question: Question,
    inputs: Inputs,
    search: Search,
    each: Callable[[str], object] | None = None,
    output: Path | None = None,
    resume: bool = False,
    scheduler: str | None = None,
) -> Totals:
    """`each` is given every line, those of the earlier run first. A board has a core and the whole limit."""
    _require_sound(question, output, resume)
    fingerprint, totals, progress = _fingerprinter(question), Totals(), search.progress
    fingerprints = array("Q", map(fingerprint, inputs))
    if not fingerprints:
        raise InputError("there is no board in the input")
    is_done = bytearray(len(fingerprints))
    progress.total = len(fingerprints)

    def tasks() -> Iterator[Task]:
        for index, item in zip(range(len(is_done)), inputs):
            if not is_done[index]:
                yield Task(index, fingerprint(item), item)

    with ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(Cluster(scheduler))
        if question.certificates:
            make_folder(question.certificates)
        journal = stack.enter_context(closing(Journal(output, resume))) if output else None
        for keys in journal.earlier(fingerprints) if journal else ():
            if not is_done[keys["index"]]:
                is_done[keys["index"]] = True
                totals.add(keys["status"], keys.copy)
                if each:
                    each(json.dumps(keys))
        progress.done = totals.earlier = totals.statuses.total()

        work = Work(Answerer, question, replace(search.aside(), has_limit=True).with_options(workers=1))
        results = cluster.farm(work, tasks()) if cluster else farm(work, tasks(), search.options.cores)
        for task, result in stack.enter_context(closing(results)):
            line = _kept(task, result, question, totals)
            if journal:
                journal.add(line)
            if each:
                each(line)
            progress.done += 1
    return totals


def _kept(task: Task, result: Outcome | Crashed, question: Question, totals: Totals) -> str:
    """The line to write. A certificate is written first, so that no line names one that is missing."""
    if isinstance(result, Crashed):
        result = outcome(task, status="unknown", reason=f"the worker {result.cause}")
    if result.certificate and question.certificates:
        write_whole(certificate_path(question.certificates, task.number), result.certificate)
    line = result.line
    totals.add(result.status, lambda: json.loads(line))
    return line
