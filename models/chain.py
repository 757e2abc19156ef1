"""A stabiliser chain: the group that some permutations generate, in a form that can be searched.

The cells are taken in some order. The *level* of a cell is the subgroup that leaves all earlier cells alone.
It keeps one element for each cell whose tile that subgroup can fetch to its own. Every element of the group
is then, in just one way, a product of one kept element from each level.

By Schreier's lemma, a level's generators and kept elements give generators of the next level. This is
Knuth's form of the Schreier-Sims algorithm, which tries every one of those, so the chain is exact.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count, islice, pairwise
from math import prod
from random import Random

from gridproof.models.permutations import IDENTITY, Permutation, inverse, orbits_of, padded

_MOST_STEPS = 6_000_000  # through one level each, to build a chain
_MOST_TRIED = 20_000  # kept elements, in one search of a chain
_MIXED_GENERATORS = 3
_STIRS_A_GENERATOR = 10


class OverBudget(Exception):
    """The work was cut short, and shows nothing."""


@dataclass
class Level:
    """`fetchers` has, for each cell whose tile the level can bring to `cell`, an element that does so."""

    cell: int
    fetchers: dict[int, Permutation]
    generators: list[Permutation] = field(default_factory=list)


def mixed_elements(generators: Sequence[Permutation]) -> Iterator[Permutation]:
    """Endless elements of the group that look random, and are the same in every run."""
    random = Random(0)
    pool = [*generators, IDENTITY, IDENTITY]
    product = IDENTITY
    stirs = 0
    while True:
        place = stirs % len(pool)
        other = place - 1 - int(random.random() * (len(pool) - 1))
        pool[place] = pool[other].translate(pool[place])
        product = pool[place].translate(product)
        stirs += 1
        if stirs > _STIRS_A_GENERATOR * len(pool):
            yield product


class Chain:
    """`order` lists every cell of the board. Raises OverBudget if the group is too much work."""

    def __init__(self, generators: Sequence[Permutation], order: Sequence[int]) -> None:
        self._levels = [Level(cell, {cell: IDENTITY}) for cell in order]
        self._steps = 0
        # A few mixed elements mostly generate the whole group, which keeps each level's generators few.
        for generator in [*islice(mixed_elements(generators), _MIXED_GENERATORS), *generators]:
            self._include(generator, 0)
        self.moving = [level for level in self._levels if len(level.fetchers) > 1]

    @property
    def size(self) -> int:
        """How many elements the group has."""
        return prod(len(level.fetchers) for level in self._levels)

    def _holds(self, element: Permutation, depth: int) -> bool:
        """Whether kept elements from this depth on undo the element."""
        for level in self._levels[depth:]:
            source = element.index(level.cell)
            if source != level.cell:
                if source not in level.fetchers:
                    return False
                element = level.fetchers[source].translate(element)
        return True

    def _include(self, generator: Permutation, depth: int) -> None:
        """Add an element that leaves the earlier cells alone. The levels from here on are exact after it."""
        self._steps += len(self._levels) - depth
        if self._steps > _MOST_STEPS:
            raise OverBudget
        if self._holds(generator, depth):
            return
        level = self._levels[depth]
        level.generators.append(generator)
        products = [fetcher.translate(generator) for fetcher in level.fetchers.values()]
        for product in products:  # the list grows, until each generator has met each kept element
            source = product[level.cell]
            if source in level.fetchers:
                self._include(level.fetchers[source].translate(inverse(product)), depth + 1)
            else:
                level.fetchers[source] = product
                products += [product.translate(other) for other in level.generators]

    def strong_generators(self) -> list[tuple[int, list[list[int]]]]:
        """Each cell that its level moves, with the few generators that the level needs beside later ones."""
        size = len(self._levels)
        chosen: list[Permutation] = []
        levels = []
        for level in reversed(self._levels):
            own = []
            orbit = bytes([level.cell])
            for source, fetcher in level.fetchers.items():
                if source not in orbit:
                    own.append(list(fetcher[:size]))
                    chosen.append(fetcher)
                    [orbit] = (cells for cells in orbits_of(chosen, size) if level.cell in cells)
            if own:
                levels.append((level.cell, own))
        return levels[::-1]

    @cached_property
    def new_orbits(self) -> list[list[bytes]]:
        """The group's orbits, and then those that are new after each level that moves its cell."""
        size = len(self._levels)
        orbits = [orbits_of(level.generators, size) for level in self.moving] + [orbits_of([], size)]
        return [sorted(set(later).difference(earlier)) for earlier, later in pairwise([[], *orbits])]


@lru_cache(32)  # the boards of a batch, and the layouts of one board, share their moves
def chain_of(generators: tuple[Permutation, ...], order: bytes) -> Chain | None:
    """None if it is too much work."""
    try:
        return Chain(generators, order)
    except OverBudget:
        return None


def carrying(chain: Chain, start: Sequence[int], target: Sequence[int | None]) -> Permutation | None:
    """An element that takes the start to the target, or None if there is none. May raise OverBudget.

    It tries each kept element of each level, while every orbit of the next holds the tiles that it needs.
    After the last level each cell is an orbit, so a board that is left then matches the target.
    Where tiles differ and the target names them all, there is never a choice, and so no budget to pass.
    """
    codes = {tile: code for code, tile in enumerate(dict.fromkeys(start))}
    if any(tile is not None and tile not in codes for tile in target):
        return None
    first_board = padded([codes[tile] for tile in start])
    wanted = [None if tile is None else codes[tile] for tile in target]
    needs = []  # by depth: the orbits that are new there, each with a tile and its copies
    for orbits in chain.new_orbits:
        stock = Counter((orbit, wanted[cell]) for orbit in orbits for cell in orbit)
        needs.append([(orbit, tile, copies) for (orbit, tile), copies in stock.items() if tile is not None])
    tries = count(1)

    def search(done: Permutation, depth: int) -> Permutation | None:
        if next(tries) > _MOST_TRIED:
            raise OverBudget
        board = done.translate(first_board)
        if any(orbit.translate(board).count(tile) < copies for orbit, tile, copies in needs[depth]):
            return None
        if depth == len(chain.moving):
            return done
        level = chain.moving[depth]
        for source, fetcher in level.fetchers.items():
            if wanted[level.cell] in (None, board[source]):
                found = search(fetcher.translate(done), depth + 1)
                if found:
                    return found
        return None

    return search(IDENTITY, 0)
