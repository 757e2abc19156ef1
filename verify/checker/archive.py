"""A certificate's file: a zip that is read in memory, within limits, and never unpacked or run."""

import json
import zlib
from types import SimpleNamespace
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from .basics import Table, Unreadable, require

FORMAT, CLAIM = 3, "certificate.json"
FILES = {"formula": "formula.cnf", "lrat": "proof.lrat", "drat": "proof.drat", "table": "census.bin"}
# The form of each key's value: a type, a list or a table of forms, or a tuple of choices.
_ROWS = [[(int, str, None)]]
_ANSWER = {"moves": ([str], None), "board": (_ROWS, None)}
CLAIM_KEYS: Table = {"puzzle": dict, "start": _ROWS, "status": ("optimal", "solved", "impossible", "unknown")}
CLAIM_KEYS |= {"cost": (int, None), **_ANSWER, "lower_bound": (int, None), "unique": (True, None)}
CLAIM_KEYS |= {"count": (int, None), "distances": ([int], None), "others": ([_ANSWER], None)}
CLAIM_KEYS |= {"clash": ({"givens": [int], "rules": [int]}, None)}
PROOF_KEYS: Table = {"evidence": (str, None), "reductions": [str], "recipe": ([str], None)}
PROOF_KEYS |= {"witness": ([{"kind": str}], None)}


def _has_form(value: Any, form: Any) -> bool:
    if isinstance(form, tuple):
        return any(_has_form(value, choice) for choice in form)
    if isinstance(form, list):
        return isinstance(value, list) and all(_has_form(item, form[0]) for item in value)
    if isinstance(form, dict):
        return isinstance(value, dict) and all(_has_form(value.get(key), form[key]) for key in form)
    return type(value) is form or (type(value) is type(form) and value == form)


def _fields(table: Table, forms: Table) -> Table:
    for key, form in forms.items():
        require(_has_form(table.get(key), form), f"{key!r} in {CLAIM} is missing or malformed", Unreadable)
    return {key: table.get(key) or [] if key in ("others", "witness") else table.get(key) for key in forms}


def _member(archive: ZipFile, name: str) -> bytes | None:
    if name not in archive.namelist():
        return None
    member, most = archive.getinfo(name), 16 if name == CLAIM else 512
    require(archive.namelist().count(name) == 1, f"it holds {name} twice", Unreadable)
    require(member.compress_type in (ZIP_STORED, ZIP_DEFLATED), "it is not stored or deflated", Unreadable)
    require(member.file_size <= most << 20, f"{name} is past the limit of {most} MB", Unreadable)
    require(member.file_size <= 2**24 + 100 * member.compress_size, f"{name} swells too much", Unreadable)
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # a size is given, since the header may lie about the data


def unpack(file: IO[bytes]) -> Any:
    """Its form is checked here, and not yet its claim. Every number in it must be whole."""
    try:
        archive = ZipFile(file)
        claim = json.loads(_member(archive, CLAIM) or "{}", parse_float=int, parse_constant=int)
        require(_has_form(claim, {"format": int}), f"it holds no {CLAIM} that names a format", Unreadable)
        require(0 < claim["format"] <= FORMAT, "its format is unknown; upgrade to check it", Unreadable)
        proofs, unread = [], "lrat" if claim["format"] == 1 else "drat"
        for folder, table in ("", claim), ("premise/", _fields(claim, {"premise": (dict, None)})["premise"]):
            if table and (keys := _fields(table, PROOF_KEYS))["evidence"]:
                files = {key: _member(archive, folder + FILES[key]) for key in FILES if key != unread}
                proofs.append(SimpleNamespace(**keys, **files))
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError) as error:
        raise Unreadable(f"it is not a sound zip file of JSON ({error!s:.100})") from None
    return SimpleNamespace(**_fields(claim, CLAIM_KEYS), proofs=proofs, format=claim["format"])
