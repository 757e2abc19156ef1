"""What a resumed batch finds: results from before a preset was rewritten, and certificates.

A fingerprint digests the puzzle's text, so a new text would disown every stored result. The old text is kept
in `models/presets/former/`, and a result that has its fingerprint is still recognised. That result stands if
both texts set the same problem on its board. If not, it answers another assignment, and the board is solved
again.

A batch may count on its own certificates, and must replace no other.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from gridproof.batching.entries import Assignment, certificate_path
from gridproof.batching.inputs import Item
from gridproof.batching.journal import Journal, is_current
from gridproof.io.instances import Instance, InstanceReader
from gridproof.models.errors import InputError
from gridproof.models.problem import Problem
from gridproof.models.puzzle import former_presets, from_toml, presets
from gridproof.proving.verifying import difference
from gridproof.verify.certificate import problem_of, unpack


def _under_former_text(assignment: Assignment) -> Assignment | None:
    """The same assignment on the former text of the preset that its puzzle builds on, if there is one."""
    puzzle = assignment.puzzle
    for name, text in former_presets().items():
        former = from_toml(text)
        present = from_toml(presets()[name])
        if puzzle.defaults.items() & present.defaults.items():
            changed = puzzle.replace(params={**former.params, **puzzle.params}, defaults=former.defaults)
            return replace(assignment, puzzle=changed)
    return None


def _instance(reader: InstanceReader, item: Item) -> Instance | None:
    """None if there is no board, or if it is refused."""
    with suppress(InputError):
        return None if item.is_fault else reader.instance(item.text, item.source)
    return None


def _meaning(reader: InstanceReader, item: Item) -> tuple[Problem, list[object]] | None:
    """The problem on this board, apart from the wording of its rules."""
    instance = _instance(reader, item)
    if instance is None:
        return None
    problem = instance.problem
    return replace(problem, conditions=()), [condition.test for condition in problem.conditions]


def standing_results(
    journal: Journal, assignment: Assignment, inputs: Iterable[Item], fingerprints: "array[int]"
) -> Iterator[dict[str, Any]]:
    """The stored results that stand, be they for this assignment or for its preset's former text."""
    expected = fingerprints[:]
    outdated = set()
    former = _under_former_text(assignment)
    stored = {keys["index"]: int(keys["fingerprint"], 16) for keys in journal.stored()} if former else {}
    if former and stored:
        former_reader = former.reader()
        reader = assignment.reader()
        for number, item in enumerate(inputs):
            if stored.get(number) == former.fingerprint(item):
                expected[number] = stored[number]
                if _meaning(former_reader, item) != _meaning(reader, item):
                    outdated.add(number)
    if assignment.certificates:
        for keys in journal.stored():
            names_one = keys.get("certificate") and is_current(keys, expected)
            if names_one and not certificate_path(assignment.certificates, keys["index"]).exists():
                outdated.add(keys["index"])
    return journal.earlier(expected, outdated)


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
    readers = [each.reader() for each in (assignment, _under_former_text(assignment)) if each]
    for index, item in enumerate(inputs):
        path = certificate_path(folder, index)
        found = [_instance(reader, item) for reader in readers] if path.exists() else []
        instances = list(filter(None, found))
        cause = _why_foreign(path, instances) if instances else None
        if cause:
            raise InputError(
                f"{path} is not this batch's certificate for {item.source}: {cause}; "
                "give --prove another folder, or move that file away to have the board proved again"
            )
