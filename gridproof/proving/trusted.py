"""Measure which of gridproof's code a verdict rests on, by noting each function that the check calls."""

import ast
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from gridproof.runtime import kernels

_COMPILER = Path(kernels.__file__).with_name("compiler.py")


def _forget_cached_results() -> None:
    """Otherwise a function that an earlier call has answered would not be seen to run."""
    for name, module in list(sys.modules.items()):
        if name.startswith("gridproof."):
            for value in vars(module).values():
                if hasattr(type(value), "cache_clear"):
                    value.cache_clear()


def _unused_lines(text: str, called: set[int]) -> int:
    """How many lines belong to functions that never ran. A function is known by its first line."""
    unused: set[int] = set()
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first not in called:
                unused.update(range(first, (node.end_lineno or first) + 1))
    return len(unused)


class Coverage:
    """It sees the calls that are made while it is `running`."""

    def __init__(self) -> None:
        self._called: dict[CodeType, str] = {}  # with the name of its module
        self._compiled: set[kernels.Kernel] = set()

    def _note(self, frame: FrameType, event: str, argument: object) -> None:
        if event == "call":
            self._called[frame.f_code] = frame.f_globals.get("__name__", "")
            if frame.f_code is kernels.Compiled.__init__.__code__:
                self._compiled.update(kernels.helpers(frame.f_locals["kernel"]))

    @contextmanager
    def running(self) -> Iterator[None]:
        _forget_cached_results()
        sys.setprofile(self._note)
        try:
            yield
        finally:
            sys.setprofile(None)

    def files(self) -> list[dict[str, Any]]:
        """Each `file` in which code ran, its `lines`, and how many of those are `used`.

        A line is used unless it is in a function that was never called. Machine code counts as a run of its
        source, and of all of our compiler.
        """
        called = self._called | {kernel.__code__: kernel.__module__ for kernel in self._compiled}
        first_lines = defaultdict(set)
        for code, module in called.items():
            is_ours = module.startswith("gridproof.") and module != __name__
            if is_ours and code.co_flags & inspect.CO_NEWLOCALS:
                first_lines[module].add(code.co_firstlineno)
        paths = {module: Path(str(sys.modules[module].__file__)) for module in first_lines}
        if self._compiled:
            paths[f"{kernels.__name__}.compiler"] = _COMPILER
        files = []
        for module, path in sorted(paths.items()):
            text = path.read_text(encoding="utf-8")
            lines = text.count("\n")
            unused = 0 if path == _COMPILER else _unused_lines(text, first_lines[module])
            name = module.removeprefix("gridproof.").replace(".", "/")
            ending = "/__init__.py" if path.name == "__init__.py" else ".py"
            files.append({"file": name + ending, "lines": lines, "used": lines - unused})
        return files
