"""Lay out a move puzzle for `pattern_search_kernel`."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate

from gridproof.models.moves import Move, cost_on_board, guard_on_board
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import order
from gridproof.models.rules import build, tree
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import goal_is_target
from gridproof.solvers.moves.exact.pattern_search_kernel import WORD, Rules
from gridproof.solvers.moves.exact.pieces import find_gaps
from gridproof.solvers.search.program import assemble

MOST_COST = 2**60


def _in_words(masks: Iterable[int], words: int) -> "array[int]":
    return array("q", [mask >> WORD * word & (1 << WORD) - 1 for mask in masks for word in range(words)])


def _move_order(problem: MoveProblem) -> order.Order:
    """With too many moves for the whole of it, a swap is still never taken back at once."""
    if len(problem.moves) <= order.MOST_MOVES:
        return order.move_order(problem)
    blocks = [1 << index if move.is_swap else 0 for index, move in enumerate(problem.moves)]
    return order.Order(blocks, [0] * len(blocks))


def _price(problem: MoveProblem, move: Move) -> tree.Node:
    """Its cost, or 0 where the guard forbids it. A guard on pairs is left to a table."""
    if problem.is_guarded_by_pairs:
        return cost_on_board(move)
    return build.choice(guard_on_board(move), cost_on_board(move), tree.Const(0))


def _fixed(price: tree.Node) -> int:
    return price.value if isinstance(price, tree.Const) and 0 < price.value <= MOST_COST else 0


def _may_swap(problem: MoveProblem, tiles: Sequence[int]) -> "array[int]":
    if problem.guards and problem.is_guarded_by_pairs:
        return array("B", [one != other and problem.may_swap(one, other) for one in tiles for other in tiles])
    return array("B", [one != other for one in tiles for other in tiles])


def rules_of(problem: MoveProblem, tiles: Sequence[int]) -> Rules:
    """`tiles` has the tile of each piece. Raises Unsupported if the rules cannot be compiled."""
    trips = [move.trips for move in problem.moves]
    words = len(trips) // WORD + 1
    moves_at = [0] * len(tiles)
    for index, move in enumerate(problem.moves):
        for cell in move.cells:
            moves_at[cell] |= 1 << index
    move_order = _move_order(problem)
    gaps = find_gaps(problem)

    always = [condition.test for condition in problem.always]
    goal = [] if goal_is_target(problem) else [condition.test for condition in problem.conditions]
    prices = [_price(problem, move) for move in problem.moves]
    routines = [*always, *goal, *([] if all(map(_fixed, prices)) else prices)]
    wanted_tiles = [tile for _, tile in problem.wanted]
    return Rules(
        cells=len(tiles),
        first_trip=array("i", accumulate(map(len, trips), initial=0)),
        sources=array("i", [start for each in trips for start, _ in each]),
        targets=array("i", [end for each in trips for _, end in each]),
        prices=array("q", map(_fixed, prices)),
        least=least_cost(problem),
        may_swap=_may_swap(problem, tiles),
        words=words,
        every_move=_in_words([(1 << len(trips)) - 1], words),
        gaps=array("i", [piece for piece, tile in enumerate(tiles) if tile in gaps]),
        moves_at=_in_words(moves_at, words),
        blocks=_in_words(move_order.blocks, words),
        keeps=_in_words(move_order.keeps, words),
        wanted_cells=array("i", [cell for cell, _ in problem.wanted]),
        wanted_tiles=array("q", wanted_tiles),
        first_goal_test=len(always),
        first_price=len(always) + len(goal),
        program=assemble(routines, tiles),
    )
