"""Two beams under one fitted score, which meet.

A beam from the start soon comes to boards that look nearly solved, and may then wander for long. So a beam
first goes out from the goal, and keeps just such boards: those that score least for their distance.
"""

import sys
from array import array

import numpy as np
from numpy.typing import NDArray

from gridproof.solvers.moves.fitted.score import Fitter
from gridproof.solvers.schedule.meter import Pace
from gridproof.solvers.search.beam import Beam, draw_keys, room_within

_BACKWARD_SHARE = 0.25  # of the steps
_BACKWARD_DEPTH = 0.4  # of the length of a plan
_FORWARD_DEPTH = 0.85  # the same, at which the beams usually meet
_MOST_LENGTHS = 4  # after so many times that length, a beam has lost its way
_MOST_MEETING_PLACES = 2**23
_LAYERS_AFTER_MEETING = 4  # in which a shorter way may still be met


class _Outskirts:
    """The boards of a beam from the goal, in a lossy table by their hashes. The nearest keeps its place."""

    def __init__(self, beam: Beam, pace: Pace, depth: int) -> None:
        self._beam = beam
        size = min(_MOST_MEETING_PLACES, 2 << (beam.capacity * depth).bit_length())
        self._hashes = np.zeros(size, np.int64)
        self._numbers = np.zeros(size, np.int32)  # a board's depth times the capacity, plus its index
        self._enter_layer()
        while beam.count and beam.depth < depth:
            beam.advance_within(pace, layers_left=depth - beam.depth)
            self._enter_layer()
        beam.drop_boards()

    def _hashes_and_places(self, beam: Beam) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        hashes = np.asarray(beam.layer.hashes)[: beam.count]
        return hashes, (hashes >> 32) & (len(self._hashes) - 1)

    def _enter_layer(self) -> None:
        hashes, places = self._hashes_and_places(self._beam)
        free = np.flatnonzero(self._hashes[places] == 0)
        self._hashes[places[free]] = hashes[free]
        self._numbers[places[free]] = self._beam.depth * self._beam.capacity + free

    def way_through(self, beam: Beam) -> list[int] | None:
        """The shortest from the start of the other beam, through a board of its layer that is here."""
        hashes, places = self._hashes_and_places(beam)
        met = np.flatnonzero(self._hashes[places] == hashes)
        if len(met) == 0:
            return None
        index = int(met[self._numbers[places[met]].argmin()])
        depth, own_index = divmod(int(self._numbers[places[index]]), self._beam.capacity)
        return beam.way_to(beam.depth, index) + self._beam.way_to(depth, own_index)[::-1]


class Meeting:
    """One try."""

    def __init__(self, fitter: Fitter, weights: "array[int]", seed: int) -> None:
        self._fitter = fitter
        self._weights = weights
        self._keys = draw_keys(fitter.kinds.goal, seed)

    def _beam(self, pace: Pace, depth: int, is_backward: bool) -> Beam:
        board = self._fitter.kinds.goal if is_backward else self._fitter.kinds.start
        room = room_within(pace, depth)
        return self._fitter.beam(self._weights, board, self._keys, room, is_backward)

    def _outskirts(self, pace: Pace, depth: int) -> _Outskirts:
        return _Outskirts(self._beam(pace, depth, is_backward=True), pace, depth)

    def way(self, pace: Pace, too_long: int | None) -> list[int] | None:
        """The numbers of the moves of a plan, if one is found within the pace."""
        length = min(self._fitter.usual_length, too_long or sys.maxsize)
        outskirts = self._outskirts(pace.part(_BACKWARD_SHARE, pace.speed), 1 + int(_BACKWARD_DEPTH * length))
        depth = 1 + int(_FORWARD_DEPTH * length)
        beam = self._beam(pace, depth, is_backward=False)
        last_depth = min(_MOST_LENGTHS * length, too_long or sys.maxsize)
        ways = []
        while beam.count and beam.depth < last_depth:
            way = outskirts.way_through(beam)
            if way is not None:
                ways.append(way)
                last_depth = min(last_depth, len(way), beam.depth + _LAYERS_AFTER_MEETING)
            beam.advance_within(pace, layers_left=max(depth - beam.depth, depth // 4 + 1))
        return min(ways, key=len, default=None)
