"""Turn a kernel into object code that needs neither numba nor Python to run.

The entry point takes the address of the kernel's arguments, laid out as 64-bit words.
"""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy
from numba import extending, types
from numba.core import cgutils

from gridproof.runtime.kernels import CALLED, ENTRY, Kernel, Layout, helpers

_SETTINGS = {"error_model": "numpy", "_nrt": False}  # no exceptions and no allocation, so no runtime
_LIBRARY = ("llvm.", "mem", "exp", "log")  # what the code may still call


class Span(types.Type):  # type: ignore[misc]
    """An array as an address and a length. Items are read as 64 bits, so that widths never mix."""

    def __init__(self, item: Any) -> None:
        self.item = item
        self.wide = types.float64 if isinstance(item, types.Float) else types.int64
        super().__init__(f"Span({item})")


def _span_model(manager: Any, span: Span) -> Any:
    members = [("items", types.CPointer(span.item)), ("size", types.int64)]
    return extending.models.StructModel(manager, span, members)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.gep(builder.extract_value(arguments[0], 0), [index], inbounds=True)


def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    item = builder.load(_address(context, builder, signature, arguments))
    return context.cast(builder, item, signature.args[0].item, signature.return_type)


def _tail(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """`span[start:]`, which shares the items. As a base for several reads it spares index arithmetic."""
    items, size = cgutils.unpack_tuple(builder, arguments[0], 2)
    start = builder.extract_value(arguments[1], 0)
    return cgutils.make_anonymous_struct(builder, [builder.gep(items, [start]), builder.sub(size, start)])


def _type_of_read(span: Any, index: Any) -> Any:
    if isinstance(span, Span):
        return span if isinstance(index, types.SliceType) else span.wide
    return None


def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    item = context.cast(builder, arguments[2], signature.args[2], signature.args[0].item)
    builder.store(item, _address(context, builder, signature, arguments))


def _type_of_write(span: Any, index: Any, item: Any) -> Any:
    return types.none if isinstance(span, Span) else None


def _type_of_length(span: Any) -> Any:
    return types.int64 if isinstance(span, Span) else None


def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


# Teach numba the type of each operation on a span, and then the code for it.
extending.register_model(Span)(_span_model)
extending.type_callable(operator.getitem)(lambda _: _type_of_read)
extending.type_callable(operator.setitem)(lambda _: _type_of_write)
extending.type_callable(len)(lambda _: _type_of_length)
extending.lower_builtin(operator.getitem, Span, types.Any)(_read)
extending.lower_builtin(operator.getitem, Span, types.SliceType)(_tail)
extending.lower_builtin(operator.setitem, Span, types.Any, types.Any)(_write)
extending.lower_builtin(len, Span)(_length)


def _wrapping(instruction: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    return generate


# Numba tells LLVM that signed arithmetic never overflows, but hashes, tallies and random numbers must wrap.
for _instruction, _operators in {
    "add": (operator.add, operator.iadd),
    "sub": (operator.sub, operator.isub),
    "mul": (operator.mul, operator.imul),
}.items():
    for _operator in _operators:
        extending.lower_builtin(_operator, types.int64, types.int64)(_wrapping(_instruction))


def _generate_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


# numba does not know `int.bit_count`, which is one instruction.
_count_bits = extending.intrinsic(lambda _, number: (types.int64(types.int64), _generate_count))
extending.overload_method(types.Integer, "bit_count", jit_options=_SETTINGS)(
    lambda x: lambda x: _count_bits(x)
)


def _type_of(layout: Layout) -> Any:
    if isinstance(layout, tuple):
        return types.BaseTuple.from_types([_type_of(field) for field in layout[1:]], layout[0])
    scalars = {"int": types.int64, "float": types.float64}
    return scalars.get(layout) or Span(numba.from_dtype(numpy.dtype(layout)))


def _assemble(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_assemble(context, builder, f, words) for f in kind])
    if isinstance(kind, Span):
        items = builder.inttoptr(next(words), context.get_value_type(types.CPointer(kind.item)))
        return cgutils.make_anonymous_struct(builder, [items, next(words)])
    return builder.bitcast(next(words), context.get_value_type(kind))


@cache
def _register(helper: Kernel) -> None:
    extending.register_jitable(forceinline=helper not in CALLED, **_SETTINGS)(helper)


def _entry(kernel: Kernel, layout: Layout) -> Any:
    kind = _type_of(layout)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = (builder.load(cgutils.gep(builder, arguments[0], at)) for at in count())
        return _assemble(context, builder, kind, words)

    unpack = extending.intrinsic(lambda _, address: (kind(address), generate))
    for helper in helpers(kernel):
        _register(helper)
    signature = types.int64(types.CPointer(types.int64))
    return numba.cfunc(signature, **_SETTINGS)(lambda address: kernel(*unpack(address)))


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is not for kernels: in Python their integers would not wrap, and answers differ."""
    was_disabled = numba.config.DISABLE_JIT
    numba.config.DISABLE_JIT = False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = was_disabled


def object_code(kernel: Kernel, layout: Layout, machine: Any) -> bytes:
    """The kernel, for arguments of this layout, optimised for this machine."""
    with _jit_enabled():
        entry = _entry(kernel, layout)
    module = llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = ENTRY
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    for symbol in module.functions:
        if symbol.is_declaration and not symbol.name.startswith(_LIBRARY):
            raise TypeError(f"the kernel {kernel.__name__} may raise or allocate: it needs {symbol.name}")
    return bytes(machine.emit_object(module))
