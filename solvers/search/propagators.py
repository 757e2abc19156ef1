"""Narrow what cells may hold. Each propagator removes only values that no fill can have."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from gridproof.models.rules import tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure.linear import CONSTANT, Row
from gridproof.models.values import Values, between

Narrowings = Iterator[tuple[int, Values]]
"""(cell, what is left for it). An empty domain, for any cell, means that there is no fill."""


@dataclass(frozen=True)
class Propagator:
    cells: Collection[int]
    run: Callable[[Sequence[Values]], Narrowings]


def linear(row: Row, is_equation: bool) -> Propagator:
    """The row is zero, or else at most zero."""
    pairs = [(cell, weight) for cell, weight in row.items() if cell != CONSTANT]
    constant = row.get(CONSTANT, 0)

    def run(domains: Sequence[Values]) -> Narrowings:
        least = most = constant
        spans = []
        for cell, weight in pairs:
            low, high = weight * domains[cell][0], weight * domains[cell][-1]
            if weight < 0:
                low, high = high, low
            least, most = least + low, most + high
            spans.append((low, high))
        if least > 0 or (is_equation and most < 0):
            yield pairs[0][0], ()
        room = min(-least, most) if is_equation else -least
        for (cell, weight), (low, high) in zip(pairs, spans):
            if high - low > room:
                ends = (high - most if is_equation else low, low - least)
                first, last = ends if weight > 0 else ends[::-1]
                yield cell, between(domains[cell], -(-first // weight), last // weight)

    return Propagator([cell for cell, _ in pairs], run)


def all_different(cells: Sequence[int], constants: Collection[int]) -> Propagator:
    """For cells whose domains are listed."""

    def run(domains: Sequence[Values]) -> Narrowings:
        open_cells = [cell for cell in cells if len(domains[cell]) > 1]
        taken = {domains[cell][0] for cell in cells if len(domains[cell]) == 1}.union(constants)
        if len(taken) + len(open_cells) < len(cells) + len(constants):
            yield cells[0], ()
        places: Counter[int] = Counter()
        for cell in open_cells:
            if not taken.isdisjoint(domains[cell]):
                yield cell, tuple(value for value in domains[cell] if value not in taken)
            places.update(domains[cell])
        if len(places) < len(open_cells):
            yield cells[0], ()
        if len(places) == len(open_cells):  # every value is needed, so one with a single place goes there
            lonely = {value for value, count in places.items() if count == 1}
            for cell in open_cells if lonely else ():
                if own := lonely.intersection(domains[cell]):
                    yield cell, tuple(own) if len(own) == 1 else ()

    return Propagator(cells, run)


def general(test: tree.Node) -> Propagator:
    """Try each value of the last open cell; until then, go by intervals."""
    cells, holds = sorted(tree.cells_of(test)), evaluator(test)

    def run(domains: Sequence[Values]) -> Narrowings:
        open_cells = [cell for cell in cells if domains[cell][0] != domains[cell][-1]] or cells[:1]
        if len(open_cells) > 1 or isinstance(domains[cell := open_cells[0]], range):
            if not bounds(test, domains)[1]:
                yield cells[0], ()
            return
        board, kept = [domain[0] for domain in domains], []
        for value in domains[cell]:
            board[cell] = value
            if holds(board):
                kept.append(value)
        if len(kept) < len(domains[cell]):
            yield cell, tuple(kept)

    return Propagator(cells, run)
