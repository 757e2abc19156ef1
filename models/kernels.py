"""Compile hot loops with numba, once, and keep them in the user's cache folder.

A kernel is plain Python over arrays, so a small job can run it as it stands and never import numba.
"""

import hashlib
import inspect
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

Kernel = Callable[..., Any]

listeners: list[Callable[[str | None], None]] = []
"""Each is told what one-time work begins, and None when it ends. That work counts toward no time limit."""

_SEAL = "checksum"
_lock = threading.Lock()  # numba's cache folder is a global setting


def announce(work: str | None) -> None:
    for listener in listeners:
        listener(work)


def cache_folder() -> Path:
    if chosen := os.environ.get("GRIDPROOF_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "gridproof"


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.nb?")):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _is_intact(folder: Path) -> bool:
    """Cached machine code is run unchecked, so a damaged file must never reach numba."""
    try:
        return (folder / _SEAL).read_bytes() == _checksum(folder).encode()
    except OSError:
        return False


def _jit(kernel: Kernel, signature: str, folder: Path | None) -> Kernel:
    import numba

    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        jitted: Kernel = numba.njit(signature, cache=folder is not None, nogil=True)(kernel)
        return jitted
    finally:
        numba.config.CACHE_DIR = before


def _compile_into(kernel: Kernel, signature: str, home: Path) -> Kernel:
    """Build beside the cache and rename, so that another process sees the whole entry or none of it."""
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=home.parent, prefix="draft-"))
    except OSError:
        return _jit(kernel, signature, None)
    try:
        jitted = _jit(kernel, signature, draft)
        with suppress(OSError):
            (draft / _SEAL).write_text(_checksum(draft))
            if not _is_intact(home):
                shutil.rmtree(home, ignore_errors=True)
                draft.rename(home)
        return jitted
    except OSError:
        return _jit(kernel, signature, None)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@cache
def compiled(kernel: Kernel, signature: str, title: str) -> Kernel:
    """The kernel as machine code. It may call the other functions of its own module."""
    import llvmlite.binding
    import numba.extending

    source = Path(inspect.getfile(kernel))
    features = llvmlite.binding.get_host_cpu_features().flatten()
    key = (
        source,
        source.stat().st_mtime,
        source.read_bytes(),
        signature,
        numba.__version__,
        sys.version,
        features,
    )
    home = cache_folder() / f"{kernel.__name__}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"
    with _lock:
        for helper in vars(sys.modules[kernel.__module__]).values():
            if inspect.isfunction(helper) and helper.__module__ == kernel.__module__ and helper is not kernel:
                numba.extending.register_jitable(helper)
        if _is_intact(home):
            with suppress(OSError, RuntimeError):  # numba refuses even to read a folder that it cannot write
                return _jit(kernel, signature, home)
        announce(f"compiling {title}, which happens once")
        try:
            return _compile_into(kernel, signature, home)
        finally:
            announce(None)
