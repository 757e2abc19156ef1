"""The certificates that a resumed batch finds. It may count on its own, and must replace no other."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from gridproof.batching.entries import Question, certificate_path
from gridproof.batching.former import former_question
from gridproof.batching.inputs import Item
from gridproof.io.instances import Instance, InstanceReader
from gridproof.models.errors import InputError
from gridproof.proving.subject import difference
from gridproof.verify.archive import unpack
from gridproof.verify.checker import problem_of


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


def require_own_certificates(folder: Path, question: Question, inputs: Iterable[Item]) -> None:
    """Refuse a file that stands where a board's certificate belongs, and is something else."""
    readers = [each.reader() for each in (question, former_question(question)) if each]
    for index, item in enumerate(inputs):
        path = certificate_path(folder, index)
        instances = _instances(readers, item) if path.exists() and not item.is_fault else []
        cause = _why_foreign(path, instances) if instances else None
        if cause:
            raise InputError(
                f"{path} is not this batch's certificate for {item.source}: {cause}; "
                "give --prove another folder, or move that file away to have the board proved again"
            )
