"""group@1: no product of the moves takes the start to the target.

Argument. Every plan is a product of moves, so it is an element of the group that they generate. A stabiliser
chain holds that whole group, and a search of the chain passes over only elements that leave some orbit short
of a tile that the target needs there. If the search ends with nothing, there is no plan. Guards, `always` and
rules only take plans away, so the same holds with them.

Side condition: the puzzle has a target and at most 256 cells, and the search ends within its fixed budget.
It is not tried where the moves make every permutation or every even one, as parity@1 says all there is then.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from gridproof.models.chain import Chain, OverBudget, carrying, chain_of, mixed_elements
from gridproof.models.findings import Impossible
from gridproof.models.permutations import MOST_CELLS, Permutation, move_permutations, orbits_of
from gridproof.models.primes import primes_between
from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact

NAME = "group@1"

_ELEMENTS_LOOKED_AT = 100  # for a long cycle, which about one in ten has


@lru_cache(32)
def _makes_every_even_order(generators: tuple[Permutation, ...], size: int) -> bool:
    """True only if the group does, and then nearly always on boards of 8 cells or more.

    By Jordan's theorem, it is enough that the group has one orbit, and that some element has a cycle whose
    length is a prime above half of the cells and at most all but three.
    """
    if len(orbits_of(generators, size)) > 1:
        return False
    primes = set(primes_between(size // 2 + 1, size - 3))
    elements = islice(mixed_elements(generators), _ELEMENTS_LOOKED_AT)
    return any(len(cycle) in primes for element in elements for cycle in orbits_of([element], size))


def parity_says_all(problem: MoveProblem) -> bool:
    """Whether the moves plainly reach every board against which parity@1 has nothing, guards aside."""
    if all(move.is_swap for move in problem.moves):
        return True
    size = problem.shape.size
    return size <= MOST_CELLS and _makes_every_even_order(move_permutations(problem), size)


def group_size(problem: MoveProblem) -> int | None:
    """How many permutations the moves generate. None if that is too much work to find."""
    size = problem.shape.size
    if size > MOST_CELLS:
        return None
    generators = move_permutations(problem)
    chain = chain_of(generators, b"".join(orbits_of(generators, size)))
    return chain.size if chain else None


def _searched(problem: MoveProblem, target: Sequence[int | None]) -> tuple[Chain, Permutation | None]:
    """A chain whose search ends within the budget, and what the search finds. May raise OverBudget.

    Equal tiles in one orbit can hide a fault in a later one behind many choices. So each gets to be first.
    """
    size = problem.shape.size
    if size > MOST_CELLS:
        raise OverBudget
    generators = move_permutations(problem)
    orbits = orbits_of(generators, size)
    for first in [place for place, orbit in enumerate(orbits) if len(orbit) > 1] or [0]:
        chain = chain_of(generators, b"".join(orbits[first:] + orbits[:first]))
        if chain is None:
            break
        with suppress(OverBudget):
            return chain, carrying(chain, problem.start, target)
    raise OverBudget


def solving_element(problem: MoveProblem, target: Sequence[int | None]) -> Permutation | None:
    """A product of moves that takes the start to the target, or None if none does. May raise OverBudget."""
    return _searched(problem, target)[1]


@fact
def group_obstacle(problem: MoveProblem) -> Impossible | None:
    """Why no plan reaches the target, if the group of the moves shows that."""
    if problem.target is None or parity_says_all(problem):
        return None
    with suppress(OverBudget):
        chain, element = _searched(problem, problem.target)
        if element is None:
            reason = "no permutation in the group that the moves generate takes the board to the target"
            return Impossible(reason, (NAME,), {"kind": "group", "levels": chain.strong_generators()})
    return None
