"""What a resumed batch finds: results from before a preset was rewritten, and certificates.

A fingerprint digests the puzzle's text, so a new text would disown every stored result. The old text is kept
in `models/presets/former/`, and a result that has its fingerprint is still recognised. That result stands if
both texts set the same problem on its board. If not, it answers another assignment, and the board is solved
again.

A batch may count on its own certificates, and must replace no other.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from gridproof.batching.entries import Assignment, certificate_path
from gridproof.batching.inputs import Item
from gridproof.io.instances import Instance, InstanceReader
from gridproof.models.errors import InputError
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle, former_presets, from_toml, presets
from gridproof.proving.verifying import difference
from gridproof.verify.certificate import problem_of, unpack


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


def former_question(assignment: Assignment) -> Assignment | None:
    """The assignment as it was put under its preset's former text, if that has one."""
    puzzle = _as_it_was(assignment.puzzle)
    return None if puzzle is None else replace(assignment, puzzle=puzzle)


def _meaning(reader: InstanceReader, item: Item) -> tuple[Problem, list[object]] | None:
    """The problem on this board, apart from the wording of its rules. None if the board is refused."""
    try:
        problem = reader.instance(item.text, item.source).problem
    except InputError:
        return None
    return replace(problem, conditions=()), [condition.test for condition in problem.conditions]


def former_results(
    assignment: Assignment, inputs: Iterable[Item], stored: Iterable[dict[str, Any]]
) -> Iterator[FormerResult]:
    """Those of the stored results that answer the assignment as it was formerly put."""
    former = former_question(assignment)
    if former is None:
        return
    fingerprints = {result["index"]: int(result["fingerprint"], 16) for result in stored}
    if not fingerprints:
        return
    former_reader = former.reader()
    reader = assignment.reader()
    for number, item in enumerate(inputs):
        fingerprint = former.fingerprint(item)
        if fingerprints.get(number) == fingerprint:
            stands = item.is_fault or _meaning(former_reader, item) == _meaning(reader, item)
            yield FormerResult(number, fingerprint, stands)


def _instances(readers: Sequence[InstanceReader], item: Item) -> list[Instance]:
    instances = []
    for reader in readers:
        with suppress(InputError):
            instances.append(reader.instance(item.text, item.source))
    return instances


def _why_foreign(path: Path, instances: Sequence[Instance]) -> str | None:
    """None if the file is what a batch writes for one of these."""
    try:
        with path.open("rb") as file:
            certificate = unpack(file)
        problem = problem_of(certificate)
    except (OSError, InputError) as error:
        return f"it cannot be read: {error}"
    if (certificate.unique, certificate.count, certificate.distances) != (None, None, None):
        return "it makes another claim"
    causes = [difference(instance, certificate, problem) for instance in instances]
    return causes[0] if all(causes) else None


def require_own_certificates(folder: Path, assignment: Assignment, inputs: Iterable[Item]) -> None:
    """Refuse a file that stands where a board's certificate belongs, and is something else."""
    readers = [each.reader() for each in (assignment, former_question(assignment)) if each]
    for index, item in enumerate(inputs):
        path = certificate_path(folder, index)
        instances = _instances(readers, item) if path.exists() and not item.is_fault else []
        cause = _why_foreign(path, instances) if instances else None
        if cause:
            raise InputError(
                f"{path} is not this batch's certificate for {item.source}: {cause}; "
                "give --prove another folder, or move that file away to have the board proved again"
            )
