"""One board of a batch, from its text to its line of JSON. This runs in a warm worker."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gridproof.batching.equivalent import EquivalentBoards
from gridproof.batching.inputs import Item
from gridproof.io.errors import ReadError
from gridproof.io.instances import Instance, InstanceReader
from gridproof.io.keywords import AnswerKeywords, PuzzleKeywords
from gridproof.io.notation import in_notation
from gridproof.models.errors import CHECK_FAILED, CheckFailed, InputError
from gridproof.models.problem import MoveProblem
from gridproof.models.puzzle import Puzzle
from gridproof.results import Entry
from gridproof.solving.search import Search
from gridproof.solving.solve import solve
from gridproof.verify.results import Result

_MOST_CELLS = 16  # larger boards never meet their like


@dataclass(frozen=True)
class Question:
    """What is asked of every board. With `certificates`, a folder, each is proved."""

    puzzle: Puzzle
    reading: PuzzleKeywords
    notation: str | None = None
    unique: bool = False
    least: bool = False
    certificates: Path | None = None
    evidence: str | None = None

    @classmethod
    def of(
        cls,
        puzzle: Puzzle,
        keywords: AnswerKeywords,
        unique: bool,
        least: bool,
        certificates: Path | None,
        evidence: str | None,
    ) -> "Question":
        reading = PuzzleKeywords(blank=keywords.get("blank"), format=keywords.get("format"))
        return cls(
            puzzle, reading, keywords.get("notation"), bool(unique), bool(least), certificates, evidence
        )


class Task(NamedTuple):
    number: int
    fingerprint: int
    item: Item


class Outcome(NamedTuple):
    status: str
    line: str
    certificate: bytes | None = None


def certificate_path(folder: Path, index: int) -> Path:
    return folder / f"{index}.zip"


def outcome(task: Task, proof: bytes | None = None, **keys: Any) -> Outcome:
    entry = Entry(index=task.number, source=task.item.source, fingerprint=f"{task.fingerprint:016x}", **keys)
    return Outcome(entry.status, json.dumps({"index": entry.index, **entry.to_dict()}), proof)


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
    def __init__(self, question: Question, search: Search) -> None:
        self._question, self._search = question, search
        self._prepare = InstanceReader(question.puzzle, question.reading)
        is_plain = search.backend != "auto" or search.options.plain or question.unique or question.least
        self._twins = None if is_plain else EquivalentBoards()

    def __call__(self, task: Task) -> Outcome:
        if task.item.is_fault:
            return outcome(task, status="error", reason=task.item.text)
        try:
            instance = self._prepare(task.item.text, task.item.source)
            result, certificate = self._answer(instance, self._search.anew())
        except InputError as error:
            return outcome(task, status="error", reason=_placed(error, task.item))
        except CheckFailed as error:
            return outcome(task, status="error", reason=f"{CHECK_FAILED}: {error}")
        keys = in_notation(result, self._question.notation).to_dict() | {"warning": instance.warning}
        if certificate and self._question.certificates:
            keys["certificate"] = str(certificate_path(self._question.certificates, task.number))
        return outcome(task, certificate, **keys)

    def _answer(self, instance: Instance, search: Search) -> tuple[Result, bytes | None]:
        question, problem = self._question, instance.problem
        if question.certificates:
            from gridproof.proving.certify import certified

            return certified(instance, search, question.evidence)

        def afresh() -> Result:
            return solve(instance, search, question.unique, question.least)

        if self._twins and isinstance(problem, MoveProblem) and problem.shape.size <= _MOST_CELLS:
            return self._twins.solve(problem, search, afresh), None
        return afresh(), None
