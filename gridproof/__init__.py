"""Solve grid puzzles from a declarative description, and prove the answers.

>>> import gridproof
>>> gridproof.solve("sansu", [[1, 2, 3], [4, 5, 6], [7, 9, 8]]).cost
1

The names imported below are the public API. They load on first use, so that a worker or a command imports
only what it runs.
"""

import sys
from importlib import import_module
from types import ModuleType

TYPE_CHECKING = False  # importing `typing` would put off the command's handling of Ctrl-C
if TYPE_CHECKING:
    from typing import Any

    from gridproof.api.batching import batch
    from gridproof.api.comparing import compare
    from gridproof.api.generating import generate
    from gridproof.api.judging import check, judge
    from gridproof.api.modelling import model
    from gridproof.api.proving import checker, crosscheck, export, prove, verify
    from gridproof.api.solving import apply, candidates, census, count, puzzles, solve
    from gridproof.api.solving import list as list  # not in __all__, so that `import *` spares the built-in
    from gridproof.io.puzzles import load
    from gridproof.models.errors import CheckFailed, InputError
    from gridproof.models.puzzle import Puzzle
    from gridproof.results import (
        Applied,
        Candidates,
        Census,
        Comparison,
        Count,
        Entry,
        Generated,
        Improved,
        Judgement,
        Listing,
        Ruling,
    )
    from gridproof.verify.results import Crosscheck, Proved, Result, Verification

__all__ = [
    "Applied",
    "Candidates",
    "Census",
    "CheckFailed",
    "Comparison",
    "Count",
    "Crosscheck",
    "Entry",
    "Generated",
    "Improved",
    "InputError",
    "Judgement",
    "Listing",
    "Proved",
    "Puzzle",
    "Result",
    "Ruling",
    "Verification",
    "apply",
    "batch",
    "candidates",
    "census",
    "check",
    "checker",
    "compare",
    "count",
    "crosscheck",
    "export",
    "generate",
    "judge",
    "load",
    "model",
    "prove",
    "puzzles",
    "solve",
    "verify",
]

_EXPORTS = {
    "api.batching": ["batch"],
    "api.comparing": ["compare"],
    "api.generating": ["generate"],
    "api.judging": ["check", "judge"],
    "api.modelling": ["model"],
    "api.proving": ["checker", "crosscheck", "export", "prove", "verify"],
    "api.solving": ["apply", "candidates", "census", "count", "list", "puzzles", "solve"],
    "io.puzzles": ["load"],
    "models.errors": ["CheckFailed", "InputError"],
    "models.puzzle": ["Puzzle"],
    "verify.results": ["Crosscheck", "Proved", "Result", "Verification"],
    "results": __all__,  # all that are left
}


class _Package(ModuleType):
    def __getattr__(self, name: str) -> "Any":
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"gridproof.{module}"), name)
        raise AttributeError(f"module 'gridproof' has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        """Importing the subpackage `verify` must not hide the function of that name."""
        if name != "verify" or not isinstance(value, ModuleType):
            super().__setattr__(name, value)

    def __dir__(self) -> tuple[str, ...]:
        return (*__all__, "list")


sys.modules[__name__].__class__ = _Package
