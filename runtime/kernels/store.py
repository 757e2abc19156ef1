"""The user's cache folder. Whatever goes wrong there costs only the time to make an entry again."""

import hashlib
import inspect
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

_SEAL_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    """Where compiled kernels and tables are kept."""
    chosen = os.environ.get("GRIDPROOF_CACHE")
    if chosen:
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("gridproof", appauthor=False)


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def name_for(kind: str, key: object, *code: Any) -> str:
    """A name that changes with the key, and with the source files of these modules or classes."""
    sources = [Path(inspect.getfile(each)).read_bytes() for each in code]
    return f"{kind}-{hashlib.sha256(repr((key, sources)).encode()).hexdigest()[:32]}"


def holds(prefix: str) -> bool:
    """Whether the name of some entry begins so."""
    with suppress(OSError):
        return any(cache_folder().glob(f"{prefix}*"))
    return False


def read(name: str) -> bytes | None:
    """None unless the entry is whole: machine code runs unchecked, so a damaged file must never load."""
    try:
        sealed = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    content = sealed[_SEAL_BYTES:]
    return content if sealed[:_SEAL_BYTES] == _seal(name, content) else None


def write(name: str, content: bytes) -> None:
    """It needs no draft, which a killed worker would leave behind: `read` refuses a part of an entry."""
    with suppress(OSError):
        folder = cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_seal(name, content) + content)
