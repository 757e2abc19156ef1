"""Lay out a fill of distinct values and its linear rules for the local search."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from math import log
from random import Random

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.problem import FillProblem
from gridproof.models.structure.linear import CONSTANT, MOST_SUM, LinearForm, with_givens
from gridproof.runtime import kernels
from gridproof.runtime.kernels import Ints, zeros
from gridproof.solvers.special.sums import local_kernel as kernel

_MOST_SPAN = 2**20
_BROKEN, _PER_LOG = 60, 10  # a rule's penalty: that it is broken at all weighs most
_NOISE, _TENURE = 40, 4

_search = kernels.Compiled(kernel.search, "the local search")


def _lists(rows: Sequence[Sequence[tuple[int, int]]]) -> tuple[Ints, Ints, Ints]:
    """Where each row begins, and the two halves of its pairs."""
    firsts, seconds = (array("q", [pair[half] for row in rows for pair in row]) for half in (0, 1))
    return array("q", accumulate(map(len, rows), initial=0)), firsts, seconds


class Landscape:
    """What the walks share."""

    def __init__(self, problem: FillProblem, form: LinearForm) -> None:
        self.givens = givens = problem.givens
        self.blanks = [cell for cell, given in enumerate(givens) if given is None]
        if problem.values[-1] - problem.values[0] >= _MOST_SPAN:
            raise Unsupported("its values lie too far apart")
        free = sorted(set(problem.values) - set(givens))
        if len(free) != values.size(problem.values) - len(givens) + len(self.blanks) or len(free) < len(
            self.blanks
        ):
            raise Unsupported("the givens clash")
        rows = [with_givens(row, givens) for row in form.equations + form.limits]
        largest = max(-free[0], free[-1], 1)
        if any(sum(map(abs, row.values())) * largest > MOST_SUM for row in rows):
            raise Unsupported("its sums are too large")
        slot_of = {cell: slot for slot, cell in enumerate(self.blanks)}
        self.members = [[(slot_of[cell], w) for cell, w in row.items() if cell != CONSTANT] for row in rows]
        self.constants = [row.get(CONSTANT, 0) for row in rows]
        touching: list[list[tuple[int, int]]] = [[] for _ in free]
        for rule, members in enumerate(self.members):
            for slot, weight in members:
                touching[slot].append((rule, weight))
        self.rules = kernel.Rules(
            *_lists(self.members),
            *_lists(touching),
            signs=array("q", [-1] * len(form.equations) + [0] * len(form.limits)),
            values=array("q", free),
            ranks=array("i", [bisect_left(free, value) for value in range(free[0], free[-1] + 1)]),
            penalties=array(
                "h", [0] + [round(_BROKEN + _PER_LOG * log(size)) for size in range(1, kernel.PENALTIES)]
            ),
            noise=_NOISE,
            tenure=_TENURE,
        )
        self.work = 1 + sum(len(members) ** 2 for members in self.members) // len(rows)
        """About how many swaps a step weighs."""


class Walk:
    def __init__(self, landscape: Landscape, seed: int) -> None:
        self._landscape, free, random = landscape, landscape.rules.values, Random(seed)
        held = random.sample(range(len(free)), len(free))
        errors = [
            constant + sum(weight * free[held[slot]] for slot, weight in members)
            for constant, members in zip(landscape.constants, landscape.members)
        ]
        self._walk = kernel.Walk(
            held=array("i", held),
            holder=array("i", sorted(range(len(free)), key=held.__getitem__)),
            errors=array("q", errors),
            broken=zeros("i", len(errors) + 1),
            rested=zeros("q", len(free)),
            closest=array("i", held),
            random=array("q", [random.getrandbits(63)]),
            state=array("q", [0, len(errors) + 1]),
        )
        self._search = _search.given(landscape.rules, self._walk)

    def proceed(self, steps: int) -> bool:
        """Whether every linear rule now holds."""
        return self._search(steps) == 0

    @property
    def closest(self) -> tuple[int, ...]:
        """The board that broke fewest rules."""
        chosen = (self._landscape.rules.values[rank] for rank in self._walk.closest)
        return tuple(next(chosen) if given is None else given for given in self._landscape.givens)
