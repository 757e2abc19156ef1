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
from collections.abc import Callable, Iterator, MutableSequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from time import monotonic
from types import CodeType
from typing import Any, TypeVar

from gridproof.runtime.kernels import store

Ints = MutableSequence[int]
Kernel = Callable[..., int]
Layout = str | tuple[Any, ...]
"""An argument's type: 'int', 'float', an array's type code, or a tuple's class and its fields' layouts."""

F = TypeVar("F", bound=Callable[..., Any])

ENTRY = "run_kernel"
CALLED: set[Kernel] = set()

listeners: list[Callable[[str | None], None]] = []
"""Each is told what one-time work begins, and None when it ends. That work counts toward no time limit."""

_lock = threading.Lock()
_preparing_times: list[float] = []
_loaded: dict[tuple[Kernel, Layout], tuple[Callable[[int], int], object]] = {}


def announce(work: str | None) -> None:
    """Tell the listeners."""
    for listener in listeners:
        listener(work)


@contextmanager
def preparing(work: str) -> Iterator[None]:
    """Announce one-time work, and time it. It may not hold other such work."""
    announce(work)
    began = monotonic()
    try:
        yield
    finally:
        _preparing_times.append(monotonic() - began)
        announce(None)


def seconds_preparing() -> float:
    """How long this process has spent on one-time work so far."""
    return sum(_preparing_times)


def not_inlined(helper: F) -> F:
    """For a large helper that several places call. A copy in each would take long to compile."""
    CALLED.add(helper)
    return helper


def zeros(typecode: str, size: int) -> "array[int]":
    """An array that a kernel can take."""
    return array(typecode, [0]) * size


def lowest_bit(mask: int) -> int:
    """The place of the lowest bit that is set. A kernel may call it."""
    return ((mask & -mask) - 1).bit_count()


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
    """The values that a function takes from a module, from the function around it, or as defaults."""
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    names = _names_in(function.__code__)
    values = enclosed + [function.__globals__[name] for name in names if name in function.__globals__]
    for value in values:
        if inspect.ismodule(value):
            members = [vars(value)[name] for name in names if name in vars(value)]
            values += [member for member in members if not inspect.ismodule(member) or member not in values]
    return [*values, *(function.__defaults__ or ())]


def _names_in(code: CodeType) -> list[str]:
    """The global names and the attributes that the code uses, with those of the functions within it."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *[name for each in inner for name in _names_in(each)]]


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
    """A name that changes with the kernel's source, and with any value that is compiled into it."""
    functions = helpers(kernel)
    files = {*map(inspect.getfile, functions), __file__, str(Path(__file__).with_name("compiler.py"))}
    sources = [Path(file).read_bytes() for file in sorted(files)]
    values = [_described(value) for function in functions for value in _named_by(function)]
    return f"{kernel.__name__}-{_digest((sources, values))}"


def _described(value: Any) -> object:
    """What the compiler sees of a value or a layout, in a form that reads the same in every process."""
    if isinstance(value, tuple):
        return [_described(type(value)), *map(_described, value)]
    if isinstance(value, type):
        return value.__qualname__, getattr(value, "_fields", None)
    if inspect.isfunction(value):
        return value.__module__, value.__qualname__
    return value.__name__ if inspect.ismodule(value) else value


@cache
def _compiler_versions() -> list[str]:
    """From the packages' records, since importing numba is slow."""
    from importlib.metadata import version

    return [version("numba"), version("llvmlite")]


def _digest(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


def any_loaded() -> bool:
    """Whether this process has paid for loading LLVM."""
    return bool(_loaded)


def _load(kernel: Kernel, layout: Layout, title: str) -> tuple[Callable[[int], int], object]:
    """The entry point, and the engine that owns its memory."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = {"cpu": llvm.get_host_cpu_name(), "features": ""}
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        processor["features"] = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_default_triple().create_target_machine(**processor, opt=3, jit=True)
    build = _described(layout), processor, machine.triple, llvm.llvm_version_info, _compiler_versions()
    name = f"{_source_name(kernel)}-{_digest(build)}"
    code = store.read(name)
    if code is None:
        with preparing(f"compiling {title}, which happens once"):
            from gridproof.runtime.kernels.compiler import object_code

            code = object_code(kernel, layout, machine)
            store.write(name, code)  # before the work is said to end, as the process may then be stopped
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

    @property
    def is_cached(self) -> bool:
        """A quick guess, which loads nothing."""
        return store.holds(_source_name(self._kernel))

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
