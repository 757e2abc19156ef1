"""Fit a score by playing games: narrow beams on shuffled boards, under the weights so far.

In each layer, the board that led farthest should have scored less than its rivals. A few games can teach that
only to a few weights, so tiles share a weight wherever they lie alike to their homes in the move graph. This
suits moves that each stir a small part of the board.
"""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.solvers.moves.fitted.score import Fitter, Pair
from gridproof.solvers.moves.route.tables import move_graph
from gridproof.solvers.search.beam import Room, draw_keys

Array = NDArray[Any]

_MOST_GAMES = 80  # more teach next to nothing
_WIDTH = 100
_PATIENCE = 10  # layers
_RIVALS = 11
_PLAIN_LAYERS = 3  # at the end of a game, which teach nothing
_SHUFFLING = 8  # moves, for each that a plan usually has
_FAR = 3  # moves from home, past which a tile's part in a pair is the same
_RIDGE = 15.0  # holds a weight that the games say little about near its first value
_EASES = 100  # so many grades tell how many shortest ways lead home
_SCALE = 32  # whole-number weights per unit of log odds


def tallies(numbers: Array, size: int) -> Array:
    """For each row: how often it has each number below `size`."""
    places = numbers + size * np.arange(len(numbers))[:, None]
    return np.bincount(places.ravel(), minlength=len(numbers) * size).astype(np.float32).reshape(-1, size)


def softmax_slopes(groups: Array, weights: Array) -> tuple[Array, Array]:
    """The gradient and the curvature of the log likelihood that each group's first board scores least.

    `groups` says how often each weight counts on each board, less how often it does on that first board.
    """
    logits = -(groups @ weights.astype(groups.dtype))
    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    expected = np.einsum("gr,grw->gw", chances, groups)
    spread = (groups * np.sqrt(chances)[..., None]).reshape(-1, len(weights))
    return expected.sum(0, float), spread.T @ spread - expected.T @ expected


class GameFitter(Fitter):
    """A sample is one board of a game's beam."""

    def _close_pairs(self) -> list[Pair]:
        edges = {(min(trip), max(trip)) for move in self._problem.moves for trip in move.trips}
        return sorted(edge for edge in edges if set(edge) <= set(self.kinds.watched))

    def _ways_home(self) -> tuple[Array, Array]:
        """By cell and kind: the distance to the nearest home, and the number of shortest ways to it."""
        moves = self._problem.moves
        graph = move_graph(self._size, tuple(tuple(move.trips) for move in moves), (1.0,) * len(moves))
        distances = np.minimum(graph.distances, self._size).astype(int)
        is_home = np.equal(self.kinds.goal, np.c_[range(len(self.kinds.values))])  # by kind and cell
        homes = np.where(is_home, distances[:, None], np.inf).argmin(axis=2)
        return np.take_along_axis(distances, homes, 1), np.take_along_axis(graph.ways, homes, 1)

    def _shared_weights(self) -> tuple[Array, Array]:
        """The number of the weight for each feature and its two tiles, and a first guess at each weight."""
        distances, ways = self._ways_home()
        ones, others = np.transpose(self.pairs)

        def stances(cells: Array, partners: Array) -> Any:
            """How far a tile is from home, and whether it would be nearer in the other cell of its pair."""
            return (
                3 * np.minimum(distances[cells], _FAR) + np.sign(distances[partners] - distances[cells]) + 1
            )

        # Features that are alike get the same mark, which is negative for a pair.
        first, second = stances(ones, others)[:, :, None], stances(others, ones)[:, None, :]
        marks = -1 - 3 * (_FAR + 1) * np.minimum(first, second) - np.maximum(first, second)
        eases = np.rint(2 * np.log1p(ways)).clip(max=_EASES - 1)
        marks[ones == others] = (_EASES * distances + eases)[self.kinds.watched, :, None]
        distinct, numbers = np.unique(marks, return_inverse=True)
        far, ease = np.divmod(distinct.clip(min=0), _EASES)
        guesses = 0.7 * np.maximum(far - (ease - 1) / 4, far / 2) ** 1.2  # much as `route` prices a tile
        return numbers.reshape(marks.shape), guesses

    def _play(self, board: list[int], weights: Array, random: np.random.Generator) -> list[Array]:
        """The boards of one game. Each layer gives the one that led farthest, and then its rivals."""
        whole = array("h", np.rint(_SCALE * weights).astype(np.int16).tobytes())
        beam = self.beam(whole, board, draw_keys(board, seed=0), Room(_WIDTH), is_backward=False)
        layers = []
        while beam.should_go_on(_PATIENCE):
            beam.advance(_WIDTH)
            layers.append(np.reshape(beam.layer.tiles[: beam.count * self._size], (-1, self._size)))
        depth = beam.depth if beam.is_home else beam.record_depth
        winners = [index for index, _ in beam.lineage(depth, beam.bests[depth])][:-_PLAIN_LAYERS]
        draws = random.integers(_WIDTH**2, size=_RIVALS)
        return [layer[[winner, *draws % len(layer)]] for layer, winner in zip(layers, winners)]

    def _fitted(self, samples: int, seed: int) -> Array:
        """After each game comes one step of Newton's method, with the curvature of all the games so far."""
        numbers, weights = self._shared_weights()
        ones, others = np.transpose(self.pairs)
        curvature = _RIDGE * np.eye(len(weights))
        random = np.random.default_rng(seed)
        games = min(_MOST_GAMES, 1 + samples // (_WIDTH * (self.usual_length + _PATIENCE)))
        for start in self._walked(self.kinds.goal, games, _SHUFFLING * self.usual_length, seed).tolist():
            boards = np.array(self._play(start, weights[numbers], random), int).reshape(-1, self._size)
            counting = numbers[range(len(ones)), boards[:, ones], boards[:, others]]
            groups = tallies(counting, len(weights)).reshape(-1, 1 + _RIVALS, len(weights))
            gradient, added = softmax_slopes(groups - groups[:, :1], weights)
            curvature += added
            weights += np.linalg.solve(curvature, gradient)
        fitted: Array = weights[numbers]
        return fitted
