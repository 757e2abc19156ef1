"""How the beam scores a board on its way to a target, under any moves, guards and costs.

A board's *distance* is the sum of a price for each tile on its cell. Its score adds what its moves have cost
beyond the least that they could. A tile is named here by the cell that it starts in.

A board's notes hold what each move would add to its score. A move changes that only for the moves near it, so
a child copies the rest from its parent. Where one gap takes part in every move, just the gap's moves are
ranked, and there is nothing to copy.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.moves.terms_kernel import NONE, Lists, Terms, allows, of_moved
from gridproof.solvers.search.beam_kernel import NEVER, Board, Moves, advancing

HOME = -NEVER  # the score of a board that meets the target
DISTANCE, WRONG, DEPTH, LAST_MOVE, GAP_CELL, FIRST_CHANGE = range(6)  # the places of a board's notes
_MOST_CHANGE = 4000  # that a cost makes to a score, so that the child stays within the beam's histogram


class Graph(NamedTuple):
    """How the moves lie to each other."""

    moves: Moves
    undoing: Ints  # by move: the one that takes it back, or NONE
    near: Lists  # by move: those whose change it may alter
    at_cell: Lists  # the moves that take a tile from it


class Aim(NamedTuple):
    """What one beam is after."""

    prices: Ints  # by tile and then by cell
    wanted: Ints  # by cell: a kind of tile, or NONE
    kinds: Ints  # by tile. Tiles of one kind are alike to this beam
    least_cost: int
    price_of_cost: float  # of each unit beyond the least


class Tables(NamedTuple):
    graph: Graph
    terms: Terms
    aim: Aim


def _change_of_distance(tables: Tables, tiles: Ints, move: int) -> int:
    moves = tables.graph.moves
    aim = tables.aim
    change = 0
    for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
        source = moves.sources[trip]
        prices = aim.prices[tiles[source] * len(aim.wanted) :]
        change += prices[moves.ends[trip]] - prices[source]
    return change


def _changes_nothing(tables: Tables, tiles: Ints, move: int) -> bool:
    moves = tables.graph.moves
    kinds = tables.aim.kinds
    for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
        if kinds[tiles[moves.sources[trip]]] != kinds[tiles[moves.ends[trip]]]:
            return False
    return True


def _change(tables: Tables, board: Board, move: int) -> int:
    """What the move would add to the board's score, or NEVER."""
    terms = tables.terms
    change = _change_of_distance(tables, board.tiles, move)
    if change == 0 and _changes_nothing(tables, board.tiles, move):
        return NEVER
    if len(terms.program.operations) == 0:
        return change
    if not allows(terms, tables.graph.moves, board.tiles, move, board.notes[DEPTH] == 0):
        return NEVER
    if terms.costs[move] != NONE:
        excess = of_moved(terms, terms.costs[move], board.tiles, move, False) - tables.aim.least_cost
        change += int(min(excess * tables.aim.price_of_cost, _MOST_CHANGE))
    return change


def _move_of_child(tables: Tables, parent: Board, child: int) -> int:
    at_cell = tables.graph.at_cell
    gap_cell = parent.notes[GAP_CELL]
    return child if gap_cell == NONE else at_cell.items[at_cell.first[gap_cell] + child]


def _rank_children(tables: Tables, parent: Board, ranks: Ints) -> None:
    """First bring the changes up to date: all of them, or those near the last move."""
    graph = tables.graph
    changes = parent.notes[FIRST_CHANGE:]
    gap_cell = parent.notes[GAP_CELL]
    last_move = parent.notes[LAST_MOVE]
    undoing = NONE if last_move == NONE else graph.undoing[last_move]
    is_near = gap_cell == NONE and parent.notes[DEPTH] > 1
    count = len(ranks)
    if is_near:
        count = graph.near.first[last_move + 1] - graph.near.first[last_move]
    elif gap_cell != NONE:
        count = graph.at_cell.first[gap_cell + 1] - graph.at_cell.first[gap_cell]
        for child in range(count, len(ranks)):
            changes[child] = NEVER
    for at in range(count):
        child = graph.near.items[graph.near.first[last_move] + at] if is_near else at
        move = _move_of_child(tables, parent, child)
        changes[child] = NEVER if move == undoing else _change(tables, parent, move)
    for child in range(len(ranks)):
        ranks[child] = parent.score + changes[child]


def _score_child(tables: Tables, parent: Board, move: int, rank: int, child: Board) -> int:
    moves = tables.graph.moves
    aim = tables.aim
    notes = child.notes
    gap_cell = parent.notes[GAP_CELL]
    wrong = parent.notes[WRONG]
    notes[GAP_CELL] = gap_cell
    for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
        source = moves.sources[trip]
        end = moves.ends[trip]
        kind = aim.kinds[parent.tiles[source]]
        wrong += (aim.wanted[source] == kind) - (aim.wanted[end] == kind)  # a branch would be mispredicted
        if source == gap_cell:
            notes[GAP_CELL] = end
    notes[WRONG] = wrong
    notes[DISTANCE] = parent.notes[DISTANCE] + _change_of_distance(tables, parent.tiles, move)
    notes[DEPTH] = parent.notes[DEPTH] + 1
    notes[LAST_MOVE] = move
    if gap_cell == NONE:
        for at in range(FIRST_CHANGE, FIRST_CHANGE + len(tables.graph.undoing)):
            notes[at] = parent.notes[at]
    return HOME if wrong == 0 else rank


advance = advancing(_rank_children, _score_child, _move_of_child)
