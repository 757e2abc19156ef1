"""Fit a score to random walks out from the goal.

The weights are to tell the boards of such walks from those that only look as near: the boards to which a walk
downhill comes under the weights so far, as a beam would. This suits moves that soon stir the whole board.
"""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.solvers.moves.fitted import score_kernel as kernel
from gridproof.solvers.moves.fitted.planner import FIT
from gridproof.solvers.moves.fitted.score import Fitter, Pair
from gridproof.solvers.moves.terms import with_own_room
from gridproof.solvers.moves.terms_kernel import NONE

_PAIRS_A_CELL, _LEAST_PAIRS = 2, 64
_TRIAL_WALKS, _PARTNERS_A_WALK = 4000, 20  # from which the pairs are chosen
_TRIPS_A_TILE = 8  # on such a walk
_WALKERS = 64
_ROUNDS = 32  # over which the rate of learning falls from 1 to 0, for all the features together


class WalkFitter(Fitter):
    """Each weight is fitted on its own. A sample is one step of a walk."""

    def _close_pairs(self) -> list[Pair]:
        """Cells whose tiles travel together: two walks that agree in the one tend to agree in the other.

        Each cell's closest partner is taken before any cell's second, so that no corner gets all the pairs.
        """
        watched = self.kinds.watched
        share_moved = np.mean(self._sources[:, watched] != watched)
        boards = self._walked(range(self._size), _TRIAL_WALKS, round(_TRIPS_A_TILE / share_moved))[:, watched]
        together = np.zeros((len(watched), len(watched)))
        for offset in range(1, 1 + _PARTNERS_A_WALK):
            agreed = (boards == np.roll(boards, offset, axis=0)).astype(np.float32)
            together += agreed.T @ agreed
        closeness = together / (1 + np.outer(together.diagonal(), together.diagonal()))
        np.fill_diagonal(closeness, -1)
        places = np.argsort(np.argsort(-closeness, kind="stable"))  # of each partner, among those of one cell
        ones, others = np.triu_indices(len(watched), 1)
        order = np.lexsort((-closeness[ones, others], np.minimum(places, places.T)[ones, others]))
        count = max(_LEAST_PAIRS, _PAIRS_A_CELL * len(watched))
        return sorted((watched[ones[at]], watched[others[at]]) for at in order[:count])

    def _fitted(self, samples: int, seed: int) -> NDArray[Any]:
        kinds = len(self.kinds.values)
        weights = array("f", [0]) * (len(self.pairs) * kinds**2)
        goal = array("h", self.kinds.goal)
        walks = kernel.Walks(
            goal=goal,
            length=self.usual_length,
            walkers=goal * _WALKERS,
            rivals=goal * _WALKERS,
            last_moves=array("i", [NONE]) * _WALKERS,
            shuffled=goal[:],
            trial=goal[:],
            best=goal[:],
            chance=array("q", [seed]),
        )
        back = self._back._replace(terms=with_own_room(self._back.terms))
        fit = FIT.given(back, self._features(weights), walks)
        for left in range(_ROUNDS, 0, -1):
            fit(samples // _ROUNDS, left / _ROUNDS / len(self.pairs))
        return np.array(weights).reshape(-1, kinds, kinds)
