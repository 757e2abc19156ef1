"""What a certificate holds, and its file. The checker has the code that reads one."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import IO, Any

from gridproof.models.errors import InputError
from gridproof.models.findings import Witness
from gridproof.models.grounding import ground_puzzle
from gridproof.models.problem import Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Tile
from gridproof.verify.checker import archive
from gridproof.verify.checker.archive import CLAIM, CLAIM_KEYS, FILES, FORMAT, PROOF_KEYS
from gridproof.verify.checker.basics import Unreadable
from gridproof.verify.results import Evidence, Grid, Status


@dataclass(frozen=True, kw_only=True)
class Proof:
    """The evidence for one question. The last four are files."""

    evidence: Evidence
    reductions: list[str] = field(default_factory=list)
    recipe: list[str] | None = None  # of a formula that is one of the models, and not the checker's own
    witness: Witness = field(default_factory=list)
    formula: bytes | None = None
    lrat: bytes | None = None
    drat: bytes | None = None  # for other checkers, and for format 1, which has no LRAT
    table: bytes | None = None


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """A claim and its evidence. Only `puzzle` and `start` are trusted: they are what the rest is about.

    `others` are the further answers of a count, each a `board` and its `moves`. `clash` lists the `givens`
    and the `rules` that already leave no fill. There is a proof for each question that the claim raises.
    """

    format: int = FORMAT
    puzzle: dict[str, Any]
    start: list[list[Tile | None]]
    status: Status
    cost: int | None = None
    moves: list[str] | None = None
    board: Grid | None = None
    lower_bound: int | None = None
    unique: bool | None = None
    count: int | None = None
    distances: list[int] | None = None
    others: list[dict[str, Any]] = field(default_factory=list)
    clash: dict[str, list[int]] | None = None
    proofs: tuple[Proof, ...] = ()

    @property
    def is_standalone(self) -> bool:
        """Whether the checker can check it alone, without the rest of gridproof."""
        return self.format == FORMAT and all(proof.recipe is None for proof in self.proofs)


def problem_of(certificate: Certificate) -> Problem:
    """What the certificate is about, as the solvers read it. Raises InputError for a bad puzzle."""
    puzzle = Puzzle(**certificate.puzzle)
    if puzzle.board is not None:
        raise InputError("its puzzle has a board of its own, beside the start")
    return ground_puzzle(puzzle, certificate.start)


def pack(certificate: Certificate, readme: str | None = None) -> bytes:
    """The bytes of the certificate's file."""
    claim = {key: getattr(certificate, key) for key in ("format", *CLAIM_KEYS)}
    keys = [{key: getattr(proof, key) for key in PROOF_KEYS} for proof in certificate.proofs]
    claim |= keys[0] if keys else {"evidence": None, "reductions": [], "recipe": None}
    claim["premise"] = keys[1] if len(keys) > 1 else None
    text = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in claim.items())
    members = {"README.txt": readme.encode() if readme else None, CLAIM: f"{{\n{text}\n}}\n".encode()}
    for folder, proof in zip(("", "premise/"), certificate.proofs):
        members |= {folder + name: getattr(proof, key) for key, name in FILES.items()}
    return zipped(members, zipfile.ZIP_DEFLATED)


def zipped(members: dict[str, bytes | None], method: int) -> bytes:
    """The members are undated, so that the same ones give the same file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for name, data in members.items():
            if data is not None:
                member = zipfile.ZipInfo(name)
                member.external_attr = 0o644 << 16  # the permissions that unzip gives the file
                file.writestr(member, data, method, compresslevel=3)
    return buffer.getvalue()


def unpack(file: IO[bytes]) -> Certificate:
    """Read a certificate's file, or raise InputError. Its form is checked here, and not yet its claim."""
    try:
        found = archive.unpack(file)
    except Unreadable as error:
        raise InputError(str(error)) from None
    return Certificate(**vars(found) | {"proofs": tuple(Proof(**vars(proof)) for proof in found.proofs)})
