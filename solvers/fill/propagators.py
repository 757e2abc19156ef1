"""Narrow what cells may hold. Each propagator removes only values that no fill can have.

A propagator yields its narrowings one at a time. The search applies each before it asks for the next, and
asks for no more once a domain is empty. A propagator need not remove all that it could, nor notice every
broken rule, because the search puts each finished board to the rules themselves.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from gridproof.models.rules import tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.rules.evaluate import Evaluator, evaluator
from gridproof.models.structure.linear import CONSTANT, Row
from gridproof.models.values import Values, between

_NODES_A_STEP = 6  # of a tree, so that an effort buys about the same time whatever the rules

Narrowings = Iterator[tuple[int, Values]]
"""(cell, what is left for it). An empty domain, for any cell, means that there is no fill."""


@dataclass(frozen=True)
class Propagator:
    """`run` takes the domains of all cells. It is worth running again when one of `cells` has narrowed."""

    cells: Collection[int]
    run: Callable[[Sequence[Values]], Narrowings]
    steps: int = 1  # of effort, for one run


def linear(row: Row, is_equation: bool) -> Propagator:
    """The row is zero, or else at most zero.

    With every term at its lowest, the sum is `least`. So no term can rise above its lowest by more than
    `-least`. In an equation, likewise, none can fall below its highest by more than `most`.
    """
    terms = [(cell, weight) for cell, weight in row.items() if cell != CONSTANT]
    cells = [cell for cell, _ in terms]
    constant = row.get(CONSTANT, 0)

    def run(domains: Sequence[Values]) -> Narrowings:
        least = most = constant
        term_bounds = []
        for cell, weight in terms:
            low = weight * domains[cell][0]
            high = weight * domains[cell][-1]
            if weight < 0:
                low, high = high, low
            least += low
            most += high
            term_bounds.append((low, high))
        if least > 0 or (is_equation and most < 0):
            yield cells[0], ()
        slack = min(-least, most) if is_equation else -least
        for (cell, weight), (low, high) in zip(terms, term_bounds):
            if high - low > slack:
                new_low = high - most if is_equation else low
                new_high = low - least
                yield cell, _with_term_between(domains[cell], weight, new_low, new_high)

    return Propagator(cells, run)


def _with_term_between(domain: Values, weight: int, low: int, high: int) -> Values:
    """The values that, times the weight, lie from `low` to `high`."""
    if weight < 0:
        low, high = high, low
    rounded_up = -(-low // weight)
    return between(domain, rounded_up, high // weight)


def all_different(cells: Sequence[int], constants: Collection[int]) -> Propagator:
    """The cells and the constants all differ. The domains must be small enough to list.

    A value that is taken leaves every open cell. The open cells then need as many values as there are of
    them. If they have just that many, each value must be used, so one with a single place goes there.
    """

    def run(domains: Sequence[Values]) -> Narrowings:
        open_cells = [cell for cell in cells if len(domains[cell]) > 1]
        taken = {domains[cell][0] for cell in cells if len(domains[cell]) == 1}
        taken.update(constants)
        is_taken_twice = len(taken) < len(cells) - len(open_cells) + len(constants)
        if is_taken_twice:
            yield cells[0], ()
        places: Counter[int] = Counter()  # by value: how many open cells may hold it
        for cell in open_cells:
            if not taken.isdisjoint(domains[cell]):
                yield cell, tuple(value for value in domains[cell] if value not in taken)
            places.update(domains[cell])
        if len(places) < len(open_cells):
            yield cells[0], ()
        if len(places) == len(open_cells):
            singles = {value for value, count in places.items() if count == 1}
            if singles:
                yield from _place_singles(singles, open_cells, domains)

    return Propagator(cells, run)


def _place_singles(singles: set[int], cells: Sequence[int], domains: Sequence[Values]) -> Narrowings:
    """Each of these values must go in the one cell that may hold it, and no cell can take two."""
    for cell in cells:
        forced = singles.intersection(domains[cell])
        if len(forced) == 1:
            yield cell, tuple(forced)
        elif forced:
            yield cell, ()


def general(test: tree.Node) -> Propagator:
    """Any test. Try each value of the last open cell, if they are listed. Until then, go by intervals."""
    cells = sorted(tree.cells_of(test))
    holds = evaluator(test)

    def run(domains: Sequence[Values]) -> Narrowings:
        open_cells = [cell for cell in cells if domains[cell][0] != domains[cell][-1]]
        cell = open_cells[0] if open_cells else cells[0]
        if len(open_cells) > 1 or isinstance(domains[cell], range):
            _, may_hold = bounds(test, domains)
            if not may_hold:
                yield cell, ()
        else:
            kept = _passing_values(holds, cell, domains)
            if len(kept) < len(domains[cell]):
                yield cell, kept

    nodes = sum(len(tree.children(node)) for node in tree.nodes_of([test]))
    return Propagator(cells, run, steps=1 + nodes // _NODES_A_STEP)


def _passing_values(holds: Evaluator, cell: int, domains: Sequence[Values]) -> tuple[int, ...]:
    """The cell's values that pass a test whose other cells each have one value."""
    board = [domain[0] for domain in domains]
    kept = []
    for value in domains[cell]:
        board[cell] = value
        if holds(board):
            kept.append(value)
    return tuple(kept)
