"""The certificate file: a zip that is read in memory, within limits, and never unpacked or run."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any, get_args

from gridproof.models.errors import InputError, clipped
from gridproof.models.shape import Tile
from gridproof.verify.results import Evidence, Grid, Status

FORMAT = 1

# The members of the zip.
_CLAIM = "certificate.json"
FORMULA = "formula.cnf"
PROOF = "proof.drat"

MOST_BYTES = {_CLAIM: 16 << 20, FORMULA: 256 << 20, PROOF: 512 << 20}
_MOST_RATIO = 100  # real members shrink about sixfold; far more than that is a zip bomb
_MOST_DIRECTORY_BYTES = 1 << 17
_MOST_RECIPE_STEPS = 100
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError)


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """A claim and its evidence. Only `puzzle` and `start` are trusted: they are what the rest is about."""

    puzzle: dict[str, Any]
    start: list[list[Tile | None]]
    status: Status
    cost: int | None = None
    moves: list[str] | None = None
    board: Grid | None = None
    evidence: Evidence | None = None
    reductions: list[str] = field(default_factory=list)
    recipe: list[str] | None = None
    formula: bytes | None = None
    proof: bytes | None = None


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and all(tile is None or type(tile) in (int, str) for tile in value)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and all(_is_row(row) for row in value)


# Each key of the claim, with the test that its value must pass.
_KEYS: dict[str, Callable[[Any], bool]] = {
    "puzzle": lambda value: isinstance(value, dict),
    "start": _is_rows,
    "status": lambda value: value in ("optimal", "solved", "impossible"),
    "cost": lambda value: value is None or type(value) is int,
    "moves": lambda value: value is None or _is_texts(value),
    "board": lambda value: value is None or _is_rows(value),
    "evidence": lambda value: value is None or value in get_args(Evidence),
    "reductions": _is_texts,
    "recipe": lambda value: value is None or (_is_texts(value) and len(value) <= _MOST_RECIPE_STEPS),
}


def pack(certificate: Certificate) -> bytes:
    """The bytes of the certificate's file."""
    claim = {"format": FORMAT, **{key: getattr(certificate, key) for key in _KEYS}}
    text = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in claim.items())
    members = {_CLAIM: f"{{\n{text}\n}}\n".encode(), FORMULA: certificate.formula, PROOF: certificate.proof}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            if data is not None:
                member = zipfile.ZipInfo(name)  # undated, so that the same proof gives the same file
                member.external_attr = 0o644 << 16  # the permissions that unzip gives the file
                archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes | None:
    """The member's bytes, or None if the archive has no such member."""
    copies = archive.namelist().count(name)
    if copies == 0:
        return None
    if copies > 1:
        raise InputError(f"it holds {name} twice")
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} must be stored or deflated")
    if member.file_size > MOST_BYTES[name]:
        raise InputError(f"{name} is past the limit of {MOST_BYTES[name] >> 20} MB")
    if member.file_size > MOST_BYTES[_CLAIM] + _MOST_RATIO * member.compress_size:
        raise InputError(f"{name} would swell more than {_MOST_RATIO}-fold, which no real one does")
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # a size is given, since the header may lie about the data


def _parse_claim(data: bytes | None) -> dict[str, Any]:
    """The fields of a Certificate that the JSON member holds, each checked for its type."""
    if data is None:
        raise InputError(f"it holds no {_CLAIM}")
    try:
        claim = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{_CLAIM} is not JSON: {clipped(str(error), 100)}") from None
    version = claim.get("format") if isinstance(claim, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"{_CLAIM} names no format")
    if version > FORMAT:
        raise InputError(
            f"it has format {version}, and this gridproof reads up to {FORMAT}; upgrade to check it"
        )
    for key, is_well_formed in _KEYS.items():
        if not is_well_formed(claim.get(key)):
            raise InputError(f"{key!r} in {_CLAIM} is missing or malformed")
    return {key: claim.get(key) for key in _KEYS}


class _GuardedFile:
    """A file that refuses long reads until the zip's directory is read, as that is held in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.is_directory_read = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if not self.is_directory_read and size > _MOST_DIRECTORY_BYTES:
            raise InputError("it lists far more members than a certificate has")
        return self._file.read(size)


def unpack(file: IO[bytes]) -> Certificate:
    """Read a certificate's file, or raise InputError. Its form is checked here, and not yet its claim."""
    guarded: Any = _GuardedFile(file)
    try:
        with zipfile.ZipFile(guarded) as archive:
            guarded.is_directory_read = True
            claim = _parse_claim(_read_member(archive, _CLAIM))
            formula = _read_member(archive, FORMULA)
            proof = _read_member(archive, PROOF)
            return Certificate(**claim, formula=formula, proof=proof)
    except InputError:  # it is a ValueError too, and already says what is wrong
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"it is not a sound zip file ({clipped(str(error), 100)})") from None
