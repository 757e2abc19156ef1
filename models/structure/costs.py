"""What a move can cost, whichever of the board's tiles it finds on its cells.

That turns a bound on the length of a plan into one on its cost, and back. The least cost must be 1 or more.
The horizon of a certificate's formula follows from it, so a release must not change it for any puzzle.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gridproof.models import deadline
from gridproof.models.errors import InputError, clipped, listed
from gridproof.models.moves import FIRST_MOVED, Move, cost_for, passes
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.structure import fact

_MOST_TRIED = 70_000  # ways to put tiles on a move's cells


class _Least(NamedTuple):
    """A lower bound on a move's cost, and tiles for which it costs just that, if some are known."""

    cost: int
    moved: tuple[int, ...] | None = None


def _places_read(node: tree.Node | None) -> set[int]:
    """Which of a move's cells, in reading order, a tree looks at. `a` and `b` may be either of the two."""
    cells = tree.cells_of(node) if node else set()
    places = {cell - FIRST_MOVED for cell in cells if cell >= FIRST_MOVED}
    return places | {0, 1} if any(cell < FIRST_MOVED for cell in cells) else places


def _layouts(tiles: Sequence[int], places: Sequence[int], size: int) -> Iterator[tuple[int, ...]]:
    """Each way to put some of these tiles in these places of a move."""
    stock = Counter(tiles)
    moved = [tiles[0]] * size
    for chosen in product(stock, repeat=len(places)):
        deadline.spend(size)
        if len(set(chosen)) == len(chosen) or all(chosen.count(tile) <= stock[tile] for tile in chosen):
            for place, tile in zip(places, chosen):
                moved[place] = tile
            yield tuple(moved)


def _least_sum(cost: tree.Node, tiles: Sequence[int]) -> int | None:
    """For a weighted sum of different cells: the greatest weights take the least tiles."""
    pairs, constant = tree.terms(cost)
    cells = [term.index for _, term in pairs if isinstance(term, tree.Cell)]
    if len(cells) < len(pairs) or len({cell < FIRST_MOVED for cell in cells}) > 1:
        return None
    weights = sorted((weight for weight, _ in pairs), reverse=True)
    gains = sum(weight * tile for weight, tile in zip(weights, tiles) if weight > 0)
    losses = sum(weight * tile for weight, tile in zip(reversed(weights), reversed(tiles)) if weight < 0)
    return constant + gains + losses


@lru_cache(1024)  # a batch asks about the same tiles on every board
def _least(cost: tree.Node, guard: tree.Node | None, size: int, tiles: tuple[int, ...]) -> _Least | None:
    """`tiles` are in rising order. None if the guard never lets the move be played."""
    places = sorted(_places_read(cost) | _places_read(guard))
    if len(set(tiles)) ** len(places) > _MOST_TRIED:
        as_sum = _least_sum(cost, tiles)
        low, _ = bounds(cost, [tiles] * (FIRST_MOVED + size))
        return _Least(low if as_sum is None else as_sum)
    value = evaluator(cost)
    test = evaluator(guard or tree.TRUE)
    allowed = (moved for moved in _layouts(tiles, places, size) if passes(test, moved))
    return min((_Least(cost_for(value, moved), moved) for moved in allowed), default=None)


@fact
def _least_by_move(problem: MoveProblem) -> list[tuple[Move, _Least]]:
    """For one move of each guard, cost and size."""
    tiles = tuple(sorted(problem.start))
    kinds = {
        (id(move.cost), id(move.guard), len(move.cells)): move
        for move in reversed(list(problem.allowed.values()))
    }
    found = [
        (move, _least(move.cost, move.guard, len(move.cells), tiles)) for move in kinds.values() if move.cost
    ]
    return [(move, least) for move, least in found if least is not None]


def least_cost(problem: MoveProblem) -> int:
    """No move that can be played costs less. It is 1 where moves have no costs."""
    if not problem.costs:
        return 1
    return max(1, min((least.cost for _, least in _least_by_move(problem)), default=1))


@fact
def _greatest_cost(problem: MoveProblem) -> int:
    """No move that can be played costs more."""
    highs = [
        bounds(move.cost, [problem.tiles] * (FIRST_MOVED + len(move.cells)))[1]
        for move, _ in _least_by_move(problem)
        if move.cost
    ]
    return max([1, *highs])


def fewest_moves(problem: MoveProblem, cost: int) -> int:
    """No plan with fewer moves costs this much."""
    return -(-cost // _greatest_cost(problem)) if problem.costs else cost


def horizon_for(problem: MoveProblem, limit: int | None, max_moves: int | None = None) -> int:
    """The most moves in a plan with these limits on its cost and on its length, of which one may be None."""
    if limit is None:
        assert max_moves is not None
        return max_moves
    affordable = limit // least_cost(problem)
    return affordable if max_moves is None else min(affordable, max_moves)


def require_positive_costs(problem: MoveProblem) -> None:
    """Refuse a puzzle in which a move might cost less than 1, as no search could then be bounded."""
    for move, least in _least_by_move(problem):
        if least.cost >= 1:
            continue
        subject = f"move_cost: the move {clipped(move.name)}"
        if least.moved is None:
            raise InputError(f"{subject} must cost at least 1, and its cost may be less; write max(1, ...)")
        places = sorted(_places_read(move.cost))
        tiles = listed([str(problem.tile(least.moved[place])) for place in places])
        when = f" on the tiles {tiles}" if tiles else ""
        is_looked_up = (
            least.cost == 0 and isinstance(move.cost, tree.If) and move.cost.otherwise == tree.FALSE
        )
        cause = " (an index out of range counts as 0)" if is_looked_up else ""
        raise InputError(f"{subject} costs {least.cost}{when}{cause}, but a move must cost at least 1")
