"""A score of how far a board is from the goal, fitted from the moves and the goal alone.

It weighs the tile in each cell, and the two tiles in each of some pairs of cells. So equal tiles need no
homes of their own.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from functools import cached_property
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.models.moves import Move
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.runtime.kernels import store, zeros
from gridproof.solvers.moves.factor.gap import likely_gap
from gridproof.solvers.moves.fitted import score_kernel as kernel
from gridproof.solvers.moves.fitted.planner import ADVANCE, Kinds
from gridproof.solvers.moves.terms import as_lists, terms_of, undone, with_own_room
from gridproof.solvers.moves.terms_kernel import NONE, Terms
from gridproof.solvers.search.beam import Beam, Room, Scorer, as_moves, hash_of, undoings
from gridproof.solvers.search.beam_kernel import Board, Keys

Pair = tuple[int, int]

_LENGTH_OVER_LEAST = 2  # of a plan, over what a count of the boards says that most need
_USUAL_CHANGE = 60  # in whole numbers, that a move makes to the score
_LEAST_SAMPLES_STORED = 2**19
_BINS = 2**13
_CHOICES = 6
_MOST_SEEN = 2**23


class Fitter(ABC):
    """What all the scores of one puzzle share. Raises Unsupported if the kernel cannot take the rules."""

    def __init__(self, problem: MoveProblem, kinds: Kinds) -> None:
        self.kinds = kinds
        self._problem = problem
        self._size = problem.shape.size
        backwards = [move.inverse() for move in problem.moves]
        self._sources = np.array([move.sources(self._size) for move in backwards])
        self.pairs = [(cell, cell) for cell in kinds.watched] + self._close_pairs()
        terms = terms_of(problem, kinds.values)
        self._forth = self._direction(problem.moves, terms)
        self._back = self._direction(backwards, undone(terms, problem))

    @abstractmethod
    def _close_pairs(self) -> list[Pair]:
        """The cells whose tiles are weighed together."""

    @abstractmethod
    def _fitted(self, samples: int, seed: int) -> NDArray[Any]:
        """The weights, by feature and then by its two tiles."""

    def _direction(self, moves: Sequence[Move], terms: Terms) -> kernel.Direction:
        gap_cell = likely_gap(self._problem)
        gap = NONE if gap_cell is None else self.kinds.start[gap_cell]
        if self.kinds.start.count(gap) == 1:
            cells = range(self._size)
            at_cell = [[number for number, move in enumerate(moves) if cell in move.cells] for cell in cells]
        else:
            gap, at_cell = NONE, [list(range(len(moves)))]
        trips = [move.trips for move in moves]
        changes = as_lists([self._changes(move) for move in moves])
        return kernel.Direction(as_moves(trips), undoings(trips), terms, gap, as_lists(at_cell), changes)

    def _walked(self, board: Sequence[int], walks: int, length: int, seed: int = 0) -> NDArray[Any]:
        """The boards that so many random walks make of one, guards aside. Half the moves repeat the last."""
        random = np.random.default_rng(seed)
        boards = np.tile(board, (walks, 1))
        moves = random.integers(len(self._sources), size=walks)
        for _ in range(length):
            others = random.integers(len(self._sources), size=walks)
            moves = np.where(random.random(walks) < 0.5, moves, others)
            boards = np.take_along_axis(boards, self._sources[moves], axis=1)
        return boards

    @cached_property
    def usual_length(self) -> int:
        """A guess at that of a plan, from the number of boards and the moves that each allows."""
        goal = [self.kinds.values[kind] for kind in self.kinds.goal]
        branching = sum(self._problem.may_play(move, goal) for move in self._problem.moves)
        boards = count_orderings([self.kinds.goal[cell] for cell in self.kinds.watched])
        return 2 + int(_LENGTH_OVER_LEAST * log(boards) / log(max(2, branching - 1)))

    def _features(self, weights: Any) -> kernel.Features:
        cells = array("h", [cell for pair in self.pairs for cell in pair])
        return kernel.Features(len(self.kinds.values), cells, weights)

    def _in_whole_numbers(self, weights: NDArray[Any]) -> "array[int]":
        ones, others = np.transpose(self.pairs)

        def scores(length: int) -> Any:
            boards = self._walked(self.kinds.goal, 200, length)
            return weights[range(len(weights)), boards[:, ones], boards[:, others]].sum(axis=1)

        usual_change = np.abs(scores(self.usual_length + 1) - scores(self.usual_length)).mean()
        scaled = weights * (_USUAL_CHANGE / max(usual_change, 1e-6))
        return array("h", np.rint(scaled).clip(-(2**14), 2**14).astype(np.int16).tobytes())

    @cached_property
    def _stored_name(self) -> str:
        """It changes with the puzzle and with this code, but not with the start."""
        key = self._back, self.kinds.goal, self.pairs, self.usual_length
        return store.name_for("score", key, Fitter, type(self), kernel)

    def stored(self, samples: int, seed: int) -> "array[int] | None":
        """The weights, if the cache has them."""
        stored = store.read(f"{self._stored_name}-{samples}-{seed}")
        return None if stored is None else array("h", stored)

    def weights(self, samples: int, seed: int) -> "array[int]":
        """Fit them, and keep them in the cache if that takes long."""
        weights = self._in_whole_numbers(self._fitted(samples, seed))
        if samples >= _LEAST_SAMPLES_STORED:
            store.write(f"{self._stored_name}-{samples}-{seed}", weights.tobytes())
        return weights

    def _changes(self, move: Move) -> list[int]:
        sources = move.sources(self._size)
        changes: list[int] = []
        for feature, (one, other) in enumerate(self.pairs):
            if (sources[one], sources[other]) != (one, other):
                changes += feature, sources[one], sources[other]
        return changes

    def beam(
        self, weights: "array[int]", board: list[int], keys: Keys, room: Room, is_backward: bool
    ) -> Beam:
        """Scores count from that of its first board."""
        direction, end = (self._back, self.kinds.start) if is_backward else (self._forth, self.kinds.goal)
        direction = direction._replace(terms=with_own_room(direction.terms))
        tables = kernel.Tables(direction, self._features(weights), counting=zeros("i", len(self.pairs)))
        scorer = Scorer(ADVANCE.given(tables), "i", _BINS, _MOST_SEEN, choices=_CHOICES)
        first = Board(board, [NONE], 0, hash_of(keys, board))
        return Beam(scorer, direction.moves, keys, first, room, goal_hash=hash_of(keys, end))
