"""Run hot loops as machine code, which numba compiles once and the user's cache folder keeps.

A kernel is a plain Python function that returns an integer. It takes integers, floats, `array.array`s and
named tuples of those, and may call the functions that its module defines or imports. Compiled, it releases
the GIL, its integers wrap at 64 bits, and its indices are unchecked and may not be negative. A small job
can call it as it stands.

Importing numba and reading its own cache takes most of a second, which is half of a contest's time. So the
cache holds bare object code, and loading that needs only LLVM.
"""

import ctypes
import hashlib
import inspect
import struct
import sys
import threading
from array import array
from collections.abc import Callable, MutableSequence
from pathlib import Path
from typing import Any

from gridproof.models.kernels import store

Ints = MutableSequence[int]
Kernel = Callable[..., int]
Layout = str | tuple[Any, ...]
"""An argument's type: 'int', 'float', an array's type code, or a tuple's class and its fields' layouts."""

ENTRY = "run_kernel"

listeners: list[Callable[[str | None], None]] = []
"""Each is told what one-time work begins, and None when it ends. That work counts toward no time limit."""

_lock = threading.Lock()
_loaded: dict[tuple[Kernel, Layout], tuple[Callable[[int], int], object]] = {}


def announce(work: str | None) -> None:
    for listener in listeners:
        listener(work)


def zeros(typecode: str, size: int) -> "array[int]":
    return array(typecode, [0]) * size


def helpers(kernel: Kernel) -> list[Kernel]:
    package = kernel.__module__.partition(".")[0]
    names = vars(sys.modules[kernel.__module__]).values()
    return [f for f in names if inspect.isfunction(f) and f.__module__.partition(".")[0] == package]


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


def _load(kernel: Kernel, layout: Layout, title: str) -> tuple[Callable[[int], int], object]:
    """The entry point, and the engine that owns its memory."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}
    machine = llvm.Target.from_default_triple().create_target_machine(**processor, opt=3, jit=True)
    files = {*map(inspect.getfile, helpers(kernel)), __file__, str(Path(__file__).with_name("compiler.py"))}
    key = [Path(file).read_bytes() for file in sorted(files)], layout, processor, machine.triple
    name = (
        f"{kernel.__name__}-{hashlib.sha256(repr((key, llvm.llvm_version_info)).encode()).hexdigest()[:16]}"
    )
    if (code := store.read(name)) is None:
        announce(f"compiling {title}, which happens once")
        try:
            from gridproof.models.kernels.compiler import object_code

            store.write(name, code := object_code(kernel, layout, machine))
        finally:
            announce(None)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(engine.get_function_address(ENTRY)), engine


def compiled(kernel: Kernel, title: str) -> Kernel:
    """The kernel as machine code. It is loaded, or compiled, at the first call."""

    def call(*arguments: Any) -> int:
        words: list[int] = []
        layout = _flatten(arguments, words)
        if (kernel, layout) not in _loaded:
            with _lock:
                if (kernel, layout) not in _loaded:
                    _loaded[kernel, layout] = _load(kernel, layout, title)
        packed = array("q", words)
        return _loaded[kernel, layout][0](packed.buffer_info()[0])

    return call
