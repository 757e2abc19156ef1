"""One board of a batch, from its text to its line of JSON. This runs in a warm worker."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gridproof.batching.equivalent import Twins
from gridproof.batching.inputs import Item
from gridproof.io.instances import Preparer, Setting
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


class Ticket(NamedTuple):
    number: int
    fingerprint: int
    item: Item


class Outcome(NamedTuple):
    status: str
    line: str
    certificate: bytes | None = None


def certificate_path(folder: Path, index: int) -> Path:
    return folder / f"{index}.zip"


def outcome(ticket: Ticket, proof: bytes | None = None, **keys: Any) -> Outcome:
    entry = Entry(
        index=ticket.number, source=ticket.item.source, fingerprint=f"{ticket.fingerprint:016x}", **keys
    )
    return Outcome(entry.status, json.dumps({"index": entry.index, **entry.to_dict()}), proof)


def _placed(fault: str, item: Item) -> str:
    """Within one line of JSON, the reader's lines are the board's rows."""
    if not fault.startswith(item.source):
        return f"{item.source}: {fault}"
    if "\n" in item.text or not item.text.startswith(("{", "[")):
        return fault
    return item.source + re.sub(
        r"^, line (?:1(?=:)|(\d+))", lambda at: f", row {at[1]}" if at[1] else "", fault[len(item.source) :]
    )


class Answerer:
    def __init__(self, question: Question, search: Search) -> None:
        self._question, self._search = question, search
        self._prepare = Preparer(question.puzzle, question.reading)
        is_plain = search.backend != "auto" or search.options.plain or question.unique or question.least
        self._twins = None if is_plain else Twins()

    def __call__(self, ticket: Ticket) -> Outcome:
        if ticket.item.is_fault:
            return outcome(ticket, status="error", reason=ticket.item.text)
        try:
            setting = self._prepare(ticket.item.text, ticket.item.source)
            result, certificate = self._answer(setting, self._search.anew())
        except InputError as error:
            return outcome(ticket, status="error", reason=_placed(str(error), ticket.item))
        except CheckFailed as error:
            return outcome(ticket, status="error", reason=f"{CHECK_FAILED}: {error}")
        keys = in_notation(result, self._question.notation).to_dict() | {"warning": setting.warning}
        if certificate and self._question.certificates:
            keys["certificate"] = str(certificate_path(self._question.certificates, ticket.number))
        return outcome(ticket, certificate, **keys)

    def _answer(self, setting: Setting, search: Search) -> tuple[Result, bytes | None]:
        question, problem = self._question, setting.problem
        if question.certificates:
            from gridproof.proving.certify import certified

            return certified(setting, search, question.evidence)

        def afresh() -> Result:
            return solve(setting, search, question.unique, question.least)

        if self._twins and isinstance(problem, MoveProblem) and problem.shape.size <= _MOST_CELLS:
            return self._twins.solve(problem, search, afresh), None
        return afresh(), None
