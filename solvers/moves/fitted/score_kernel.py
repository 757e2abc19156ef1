"""The inner loops of the fitted score: fitting its weights, and ranking the children of a beam's board.

The score is a sum of *features*. Each reads the tiles in two cells, which may be the same cell, and has a
weight for each two kinds of tile. These kernels run only compiled.
"""

from math import exp
from typing import Any, NamedTuple

from gridproof.runtime.kernels import Ints, not_inlined
from gridproof.runtime.kernels.chance import draw
from gridproof.solvers.moves.terms_kernel import NONE, Lists, Terms, allows
from gridproof.solvers.search.beam_kernel import NEVER, Board, Moves, advancing, play

LAST_MOVE = 0  # the place in a board's notes
_MOVES_OF_A_RIVAL = 3  # that it tries, to take the best
_DRAWS_A_MOVE = 4  # so many draws for each move that there is, before a board is taken to have none


class Direction(NamedTuple):
    """The moves, or the moves undone."""

    moves: Moves
    undoing: Ints  # by move: the one that takes it back, or NONE
    terms: Terms
    gap: int  # the tile that takes part in every move, or NONE
    at_cell: Lists  # the moves that may be played with the gap in that cell. With no gap, cell 0 has them all
    changes: Lists  # by move: each feature that it changes, and the two cells from which that gets its tiles


def _gap_cell(direction: Direction, tiles: Ints) -> int:
    cell = 0
    while direction.gap != NONE and tiles[cell] != direction.gap:
        cell += 1
    return cell


class Features(NamedTuple):
    kinds: int  # of tile
    cells: Ints  # two for each feature
    weights: Any  # by feature, and then by its two tiles: floats while they are fitted, and then integers


def _place(features: Features, feature: int, tiles: Ints) -> int:
    """Of the weight that counts on this board."""
    one, other = tiles[features.cells[2 * feature]], tiles[features.cells[2 * feature + 1]]
    return (feature * features.kinds + one) * features.kinds + other


def _score(features: Features, tiles: Ints) -> float:
    total = 0.0
    for feature in range(len(features.cells) // 2):
        total += features.weights[_place(features, feature, tiles)]
    return total


def _add_to_weights(features: Features, tiles: Ints, amount: float) -> None:
    for feature in range(len(features.cells) // 2):
        features.weights[_place(features, feature, tiles)] += amount


class Walks(NamedTuple):
    """Boards that walk out from the goal, each with a *rival* that walks downhill from a shuffled board."""

    goal: Ints
    length: int  # of a walk
    walkers: Ints  # boards, end to end
    rivals: Ints
    last_moves: Ints  # by walker
    shuffled: Ints  # a board that walks at random for ever
    trial: Ints  # room for a board
    best: Ints
    chance: Ints


def _copy(source: Ints, end: Ints, size: int) -> None:
    for cell in range(size):
        end[cell] = source[cell]


@not_inlined
def _step(back: Direction, walks: Walks, tiles: Ints, last_move: int) -> int:
    """Play a random move into `trial`, and say which. Half the time it is the last again, for a line that
    turns only a place at a time would otherwise seldom go far."""
    cell = _gap_cell(back, tiles)
    first = back.at_cell.first[cell]
    count = back.at_cell.first[cell + 1] - first
    barred = NONE if last_move == NONE else back.undoing[last_move]
    for attempt in range(_DRAWS_A_MOVE * count):
        move = back.at_cell.items[first + draw(walks.chance, count)]
        if attempt == 0 and last_move != NONE and draw(walks.chance, 2):
            move = last_move
        if move != barred and allows(back.terms, back.moves, tiles, move, False):
            play(back.moves, len(walks.goal), tiles, move, walks.trial)
            return move
    _copy(tiles, walks.trial, len(walks.goal))
    return NONE


def _go_downhill(back: Direction, features: Features, walks: Walks, rival: Ints) -> float:
    """The rival's new score."""
    least = 1e30
    for _ in range(_MOVES_OF_A_RIVAL):
        _step(back, walks, rival, NONE)
        score = _score(features, walks.trial)
        if score < least:
            least = score
            _copy(walks.trial, walks.best, len(walks.goal))
    _copy(walks.best, rival, len(walks.goal))
    return least


def fit(back: Direction, features: Features, walks: Walks, samples: int, rate: float) -> int:
    """Logistic regression by stochastic gradients, on the odds that a walker scores less than its rival."""
    size = len(walks.goal)
    for _ in range(samples):
        number = draw(walks.chance, len(walks.last_moves))
        walker, rival = walks.walkers[number * size :], walks.rivals[number * size :]
        _step(back, walks, walks.shuffled, NONE)
        _copy(walks.trial, walks.shuffled, size)
        if draw(walks.chance, walks.length) == 0:
            _copy(walks.goal, walker, size)
            walks.last_moves[number] = NONE
        if draw(walks.chance, walks.length) == 0:
            _copy(walks.shuffled, rival, size)
        walks.last_moves[number] = _step(back, walks, walker, walks.last_moves[number])
        _copy(walks.trial, walker, size)
        lead = _go_downhill(back, features, walks, rival) - _score(features, walker)
        amount = rate / (1 + exp(min(lead, 50.0)))
        _add_to_weights(features, walker, -amount)
        _add_to_weights(features, rival, amount)
    return 0


class Tables(NamedTuple):
    direction: Direction
    features: Features
    counting: Ints  # room for the weight that each feature has on the parent


def _rank_children(tables: Tables, parent: Board, ranks: Ints) -> None:
    direction, features, changes = tables.direction, tables.features, tables.direction.changes
    for feature in range(len(tables.counting)):
        tables.counting[feature] = features.weights[_place(features, feature, parent.tiles)]
    last_move = parent.notes[LAST_MOVE]
    barred = NONE if last_move == NONE else direction.undoing[last_move]
    for move in range(len(ranks)):
        ranks[move] = NEVER
    cell = _gap_cell(direction, parent.tiles)
    for place in range(direction.at_cell.first[cell], direction.at_cell.first[cell + 1]):
        move = direction.at_cell.items[place]
        if move == barred or not allows(
            direction.terms, direction.moves, parent.tiles, move, last_move == NONE
        ):
            continue
        rank = parent.score
        at = changes.first[move]
        while at < changes.first[move + 1]:
            feature = changes.items[at]
            one, other = parent.tiles[changes.items[at + 1]], parent.tiles[changes.items[at + 2]]
            rank += features.weights[(feature * features.kinds + one) * features.kinds + other]
            rank -= tables.counting[feature]
            at += 3
        ranks[move] = rank


def _score_child(tables: Tables, parent: Board, move: int, rank: int, child: Board) -> int:
    child.notes[LAST_MOVE] = move
    return rank


advance = advancing(_rank_children, _score_child)
