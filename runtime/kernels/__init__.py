"""Run hot loops as machine code, which numba compiles once and the user's cache folder keeps.

A kernel is a plain Python function that returns an integer. It takes integers, floats, `array.array`s and
named tuples of those, and may call other such functions by their bare names. So a general loop can be a
closure over the special functions that it calls. Compiled, a kernel releases the GIL, its integers wrap at
64 bits, and its indices are unchecked and may not be negative. A small job can call it as it stands.

Importing numba and reading its own cache takes most of a second, which is half of a contest's time. So the
cache holds bare object code, and loading that needs only LLVM.
"""

import ctypes
import hashlib
import inspect
import struct
import threading
from array import array
from collections.abc import Callable, MutableSequence
from pathlib import Path
from time import monotonic
from typing import Any

from gridproof.runtime.kernels import store

Ints = MutableSequence[int]
Kernel = Callable[..., int]
Layout = str | tuple[Any, ...]
"""An argument's type: 'int', 'float', an array's type code, or a tuple's class and its fields' layouts."""

ENTRY = "run_kernel"

listeners: list[Callable[[str | None], None]] = []
"""Each is told what one-time work begins, and None when it ends. That work counts toward no time limit."""

_lock = threading.Lock()
_compile_times: list[float] = []
_loaded: dict[tuple[Kernel, Layout], tuple[Callable[[int], int], object]] = {}


def announce(work: str | None) -> None:
    """Tell the listeners."""
    for listener in listeners:
        listener(work)


def seconds_preparing() -> float:
    """How long this process has spent compiling so far."""
    return sum(_compile_times)


def zeros(typecode: str, size: int) -> "array[int]":
    """An array that a kernel can take."""
    return array(typecode, [0]) * size


def helpers(kernel: Kernel) -> list[Kernel]:
    """The kernel, and every function of its package that it may call."""
    package = kernel.__module__.partition(".")[0]
    found = [kernel]
    for function in found:
        for named in _named_by(function):
            is_ours = inspect.isfunction(named) and named.__module__.partition(".")[0] == package
            if is_ours and named not in found:
                found.append(named)
    return found


def _named_by(function: Kernel) -> list[Any]:
    """The values of the names that a function takes from its module, or from the function around it."""
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    names = function.__globals__
    return enclosed + [names[name] for name in function.__code__.co_names if name in names]


def _flatten(value: Any, words: list[int]) -> Layout:
    """Append the value as 64-bit words; an array is its address and its length."""
    if isinstance(value, array):
        words += value.buffer_info()
        return value.typecode
    if isinstance(value, int):
        words.append(value)
        return "int"
    if isinstance(value, float):
        words += struct.unpack("q", struct.pack("d", value))
        return "float"
    return (type(value), *[_flatten(field, words) for field in value])


def _source_name(kernel: Kernel) -> str:
    files = {*map(inspect.getfile, helpers(kernel)), __file__, str(Path(__file__).with_name("compiler.py"))}
    return f"{kernel.__name__}-{_digest([Path(file).read_bytes() for file in sorted(files)])}"


def _digest(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


def is_cached(kernel: Kernel) -> bool:
    """A quick guess, which loads nothing."""
    return store.holds(_source_name(kernel))


def _compile(kernel: Kernel, layout: Layout, machine: Any, title: str, name: str) -> bytes:
    """The code is stored before the work is said to end, as the process may be stopped right after."""
    announce(f"compiling {title}, which happens once")
    began = monotonic()
    try:
        from gridproof.runtime.kernels.compiler import object_code

        code = object_code(kernel, layout, machine)
        store.write(name, code)
        return code
    finally:
        _compile_times.append(monotonic() - began)
        announce(None)


def _load(kernel: Kernel, layout: Layout, title: str) -> tuple[Callable[[int], int], object]:
    """The entry point, and the engine that owns its memory."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}
    machine = llvm.Target.from_default_triple().create_target_machine(**processor, opt=3, jit=True)
    name = f"{_source_name(kernel)}-{_digest((layout, processor, machine.triple, llvm.llvm_version_info))}"
    code = store.read(name)
    if code is None:
        code = _compile(kernel, layout, machine, title, name)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(engine.get_function_address(ENTRY)), engine


class Compiled:
    """A kernel as machine code, which is loaded or compiled at the first call."""

    def __init__(self, kernel: Kernel, title: str, *first: Any) -> None:
        self._kernel = kernel
        self._title = title
        self._first = first
        self._words: list[int] = []
        self._layouts = [_flatten(argument, self._words) for argument in first]

    @property
    def is_loaded(self) -> bool:
        """Whether a call has already paid for loading it."""
        return any(kernel is self._kernel for kernel, _ in list(_loaded))

    def given(self, *first: Any) -> "Compiled":
        """With these as its first arguments, laid out once. Their arrays must then keep their lengths."""
        return Compiled(self._kernel, self._title, *self._first, *first)

    def __call__(self, *arguments: Any) -> int:
        words = self._words.copy()
        layout = (tuple, *self._layouts, *[_flatten(argument, words) for argument in arguments])
        key = self._kernel, layout
        if key not in _loaded:
            with _lock:
                if key not in _loaded:  # another thread may have held the lock to load it
                    _loaded[key] = _load(self._kernel, layout, self._title)
        entry, _ = _loaded[key]
        packed = array("q", words)
        address, _ = packed.buffer_info()
        return entry(address)
