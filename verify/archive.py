"""The certificate's file: a zip that is read in memory, within limits, and never unpacked or run."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import IO, Any, get_args

from gridproof.models.errors import InputError, clipped
from gridproof.verify.certificate import FORMAT, Certificate, Proof
from gridproof.verify.results import Evidence, Status

_CLAIM = "certificate.json"
_PREMISE = "premise"  # the key and the folder of a second proof
_FILES = {"formula": "formula.cnf", "lrat": "proof.lrat", "drat": "proof.drat", "table": "census.bin"}

_MOST_CLAIM_BYTES = 16 << 20
_MOST_BYTES = {"formula": 256 << 20, "lrat": 512 << 20, "drat": 512 << 20, "table": 256 << 20}
_MOST_RATIO = 100  # real members shrink about sixfold; far more than that is a zip bomb
_MOST_DIRECTORY_BYTES = 1 << 17
_MOST_RECIPE_STEPS = 100
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError)

_Test = Callable[[Any], bool]


def _of_type(*types: type) -> _Test:
    return lambda value: type(value) in types


def _list_of(test: _Test) -> _Test:
    return lambda value: isinstance(value, list) and all(map(test, value))


def _optional(test: _Test) -> _Test:
    return lambda value: value is None or test(value)


def _table_of(keys: Mapping[str, _Test]) -> _Test:
    return lambda value: isinstance(value, dict) and all(test(value.get(key)) for key, test in keys.items())


_INTEGER = _of_type(int)
_TEXTS = _list_of(_of_type(str))
_ROWS = _list_of(_list_of(_optional(_of_type(int, str))))

# Each key, with the test that its value must pass.
_ANSWER_KEYS = {"moves": _optional(_TEXTS), "board": _optional(_ROWS)}
_CLAIM_KEYS: dict[str, _Test] = {
    "puzzle": _of_type(dict),
    "start": _ROWS,
    "status": lambda value: value in get_args(Status),
    "cost": _optional(_INTEGER),
    **_ANSWER_KEYS,
    "lower_bound": _optional(_INTEGER),
    "unique": _optional(lambda value: value is True),
    "count": _optional(_INTEGER),
    "distances": _optional(_list_of(_INTEGER)),
    "others": _optional(_list_of(_table_of(_ANSWER_KEYS))),
    "clash": _optional(_table_of({"givens": _list_of(_INTEGER), "rules": _list_of(_INTEGER)})),
}
_PROOF_KEYS: dict[str, _Test] = {
    "evidence": _optional(lambda value: value in get_args(Evidence)),
    "reductions": _TEXTS,
    "recipe": _optional(lambda value: _TEXTS(value) and len(value) <= _MOST_RECIPE_STEPS),
    "witness": _optional(_list_of(_table_of({"kind": _of_type(str)}))),
}


def pack(certificate: Certificate) -> bytes:
    """The bytes of the certificate's file."""
    claim = {key: getattr(certificate, key) for key in ("format", *_CLAIM_KEYS)}
    keys = [{key: getattr(proof, key) for key in _PROOF_KEYS} for proof in certificate.proofs]
    claim |= keys[0] if keys else {"evidence": None, "reductions": [], "recipe": None}
    claim[_PREMISE] = keys[1] if len(keys) > 1 else None
    text = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in claim.items())
    members = {_CLAIM: f"{{\n{text}\n}}\n".encode()}
    for folder, proof in zip(("", f"{_PREMISE}/"), certificate.proofs):
        members |= {folder + name: getattr(proof, key) for key, name in _FILES.items()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            if data is not None:
                member = zipfile.ZipInfo(name)  # undated, so that the same proof gives the same file
                member.external_attr = 0o644 << 16  # the permissions that unzip gives the file
                archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()


def _read_member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes | None:
    """The member's bytes, or None if the archive has no such member."""
    copies = archive.namelist().count(name)
    if copies == 0:
        return None
    if copies > 1:
        raise InputError(f"it holds {name} twice")
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} must be stored or deflated")
    if member.file_size > most_bytes:
        raise InputError(f"{name} is past the limit of {most_bytes >> 20} MB")
    if member.file_size > _MOST_CLAIM_BYTES + _MOST_RATIO * member.compress_size:
        raise InputError(f"{name} would swell more than {_MOST_RATIO}-fold, which no real one does")
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # a size is given, since the header may lie about the data


def _read_claim(archive: zipfile.ZipFile) -> dict[str, Any]:
    data = _read_member(archive, _CLAIM, _MOST_CLAIM_BYTES)
    if data is None:
        raise InputError(f"it holds no {_CLAIM}")
    try:
        claim: dict[str, Any] = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{_CLAIM} is not JSON: {clipped(str(error), 100)}") from None
    version = claim.get("format") if isinstance(claim, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"{_CLAIM} names no format")
    if version > FORMAT:
        raise InputError(
            f"it has format {version}, and this gridproof reads up to {FORMAT}; upgrade to check it"
        )
    return claim


def _fields(table: Mapping[str, Any], keys: Mapping[str, _Test]) -> dict[str, Any]:
    """The values of these keys that are not null, each checked for its type."""
    for key, is_well_formed in keys.items():
        if not is_well_formed(table.get(key)):
            raise InputError(f"{key!r} in {_CLAIM} is missing or malformed")
    return {key: table[key] for key in keys if table.get(key) is not None}


def _read_certificate(archive: zipfile.ZipFile) -> Certificate:
    claim = _read_claim(archive)
    fields = _fields(claim, _CLAIM_KEYS)
    tables = {"": claim}
    if _fields(claim, {_PREMISE: _optional(_of_type(dict))}):
        tables[f"{_PREMISE}/"] = claim[_PREMISE]
    unread = "lrat" if claim["format"] == 1 else "drat"
    proofs = []
    for folder, table in tables.items():
        keys = _fields(table, _PROOF_KEYS)
        if "evidence" in keys:
            for key, name in _FILES.items():
                keys[key] = None if key == unread else _read_member(archive, folder + name, _MOST_BYTES[key])
            proofs.append(Proof(**keys))
    return Certificate(format=claim["format"], **fields, proofs=tuple(proofs))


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
            return _read_certificate(archive)
    except InputError:  # it is a ValueError too, and already says what is wrong
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"it is not a sound zip file ({clipped(str(error), 100)})") from None
