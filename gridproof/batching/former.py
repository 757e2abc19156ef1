"""Results that were stored before a preset was rewritten.

A fingerprint digests the puzzle's text, so a new text would disown every stored result. The old text is kept
in `models/presets/former/`, and a result that has its fingerprint is still recognised. That result stands if
both texts set the same problem on its board. If not, it answers another question, and the board is solved
again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gridproof.batching.entries import Question
from gridproof.batching.inputs import Item
from gridproof.io.instances import InstanceReader
from gridproof.models.errors import InputError
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle, former_presets, from_toml, presets


class FormerResult(NamedTuple):
    """A stored result that was found under a preset's former text."""

    number: int
    fingerprint: int
    stands: bool


def _as_it_was(puzzle: Puzzle) -> Puzzle | None:
    """The former text of the preset that this puzzle builds on, with the same changes."""
    for name, text in former_presets().items():
        former = from_toml(text)
        present = from_toml(presets()[name])
        if puzzle.defaults.items() & present.defaults.items():
            return puzzle.replace(params={**former.params, **puzzle.params}, defaults=former.defaults)
    return None


def former_question(question: Question) -> Question | None:
    """The question as it was put under its preset's former text, if that has one."""
    puzzle = _as_it_was(question.puzzle)
    return None if puzzle is None else replace(question, puzzle=puzzle)


def _meaning(reader: InstanceReader, item: Item) -> tuple[Problem, list[object]] | None:
    """The problem on this board, apart from the wording of its rules. None if the board is refused."""
    try:
        problem = reader.instance(item.text, item.source).problem
    except InputError:
        return None
    return replace(problem, conditions=()), [condition.test for condition in problem.conditions]


def former_results(
    question: Question, inputs: Iterable[Item], stored: Iterable[dict[str, Any]]
) -> Iterator[FormerResult]:
    """Those of the stored results that answer the question as it was formerly put."""
    former = former_question(question)
    if former is None:
        return
    fingerprints = {result["index"]: int(result["fingerprint"], 16) for result in stored}
    if not fingerprints:
        return
    former_reader = former.reader()
    reader = question.reader()
    for number, item in enumerate(inputs):
        fingerprint = former.fingerprint(item)
        if fingerprints.get(number) == fingerprint:
            stands = item.is_fault or _meaning(former_reader, item) == _meaning(reader, item)
            yield FormerResult(number, fingerprint, stands)
