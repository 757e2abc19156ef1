"""Beam search on a shift puzzle, with each layer as wide as the time that is left allows."""

from collections.abc import Sequence

from gridproof.models.permutations import is_odd
from gridproof.models.structure.shifts import Shift
from gridproof.runtime import kernels
from gridproof.solvers.moves.shifts import beam_kernel as kernel
from gridproof.solvers.moves.shifts.tables import ScoreTables
from gridproof.solvers.schedule.meter import Pace
from gridproof.solvers.search.beam import Beam, Room, Scorer, draw_keys, hash_of, room_within
from gridproof.solvers.search.beam_kernel import Board

_BINS = 8192
_SEEN = 2**17  # repeats of a board mostly arise close together, so a set that fits the CPU's cache will do

_PATIENCE = 30  # layers
_LAST_LAYERS = 4  # these need little width, as the way home is plain by then
_MOST_BYTES_A_SECOND = 100 * 2**20  # this keeps a contest's run under 256 MB

ADVANCE = kernels.Compiled(kernel.advance, "the beam search")


class ShiftBeam(Beam):
    """`homes` says in which cell each cell's tile is to end. Scores count from the start's, which is 0.

    Where many boards are goals, `homes` only indexes the tables' codes, and a goal is known by its score.
    """

    def __init__(
        self, tables: ScoreTables, homes: Sequence[int], room: Room, seed: int, goal_score: int | None = None
    ) -> None:
        self._shift_of_move = tables.shift_of_move
        self._goal_score = goal_score
        tiles = [tables.codes[home] for home in homes]
        keys = draw_keys(tiles, seed)
        start = Board(tiles, kernel.first_notes(is_odd(homes)), score=0, hash=hash_of(keys, tiles))
        scorer = Scorer(ADVANCE.given(tables.for_kernel()), note_type="h", bins=_BINS, most_seen=_SEEN)
        super().__init__(scorer, tables.moves, keys, start, room, goal_hash=hash_of(keys, tables.codes))

    @property
    def is_home(self) -> bool:
        if self._goal_score is None:
            return super().is_home
        return self.count > 0 and self.best_score == self._goal_score

    def plan_to_best(self, depth: int) -> list[Shift]:
        """The shifts from the start to the best board of any layer."""
        return [self._shift_of_move[move] for move in self.way_to_best(depth)]


def _expected_depth(cells: int, to_beat: int | None, has_many_goals: bool) -> int:
    guess = int(cells**1.5 / 5.2) + 4  # about the length of the beam's plan for a random board
    if has_many_goals:  # such a beam finishes soon or never
        guess = min(guess, _PATIENCE)
    return guess if to_beat is None else min(to_beat, 2 * guess)


def paced_beam(
    tables: ScoreTables,
    homes: list[int],
    pace: Pace,
    seed: int,
    to_beat: int | None,
    goal_score: int | None = None,
) -> ShiftBeam:
    """A beam that has run until it came home or gave up."""
    depth = _expected_depth(len(homes), to_beat, has_many_goals=goal_score is not None)
    room = room_within(pace, depth)
    most_bytes = min(room.most_bytes, _MOST_BYTES_A_SECOND * pace.steps_left / pace.speed / pace.threads)
    beam = ShiftBeam(tables, homes, room._replace(most_bytes=most_bytes), seed, goal_score)
    while beam.should_go_on(_PATIENCE, to_beat):
        beam.advance_within(pace, layers_left=max(depth - _LAST_LAYERS - beam.depth, _LAST_LAYERS))
    return beam
