"""What a certificate holds. `gridproof.verify.archive` reads and writes its file."""

from dataclasses import dataclass, field
from typing import Any

from gridproof.models.findings import Witness
from gridproof.models.shape import Tile
from gridproof.verify.results import Evidence, Grid, Status

FORMAT = 2


@dataclass(frozen=True, kw_only=True)
class Proof:
    """The evidence for one question. The last four are files."""

    evidence: Evidence
    reductions: list[str] = field(default_factory=list)
    recipe: list[str] | None = None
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
