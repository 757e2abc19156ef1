"""Plans from the fitted beam, with each layer as wide as the time that is left allows."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

from gridproof.models.problem import MoveProblem
from gridproof.models.structure.shifts import Shift, Shifts
from gridproof.solvers.special.shifts.beam import Beam, Tables
from gridproof.solvers.special.shifts.homes import evened, nearest_homes, shortened
from gridproof.solvers.special.shifts.pace import Pace
from gridproof.solvers.special.shifts.score import score_for
from gridproof.solvers.special.shifts.weave import Weaver

_LEAST_WIDTH, _WORTH_SAVING = 20, 300
_LAST_LAYERS = 4  # these need little width, as the way home is plain by then
_PATIENCE = 30
_MOST_BYTES, _MOST_BYTES_A_SECOND = 600 * 2**20, 100 * 2**20  # the second keeps a contest's run under 256 MB
_WEAVING_SHARE, _WEAVINGS = 0.25, 10
_DRAFTS = 0.68, 0.98  # how much of the beam's way is kept


def paced_beam(
    tables: Tables,
    homes: list[int],
    pace: Pace,
    threads: int,
    seed: int,
    to_beat: int | None,
    goal_score: int | None = None,
) -> tuple[Beam, list[int]]:
    """The beam, and the best board of each layer up to the one with the best score."""
    guess = int(len(homes) ** 1.5 / 5.2) + 4
    if goal_score is not None:  # such a beam finishes soon or never
        guess = min(guess, _PATIENCE)
    expected = guess if to_beat is None else min(to_beat, 2 * guess)
    memory = min(_MOST_BYTES, _MOST_BYTES_A_SECOND * pace.steps_left / pace.speed) / threads
    capacity = min(2 * pace.steps_left / expected, memory / (tables.bytes_per_board + 4 * expected))
    beam, record, bests = Beam(tables, homes, max(_LEAST_WIDTH, int(capacity)), seed, goal_score), (0, 0), [0]
    while beam.count and not beam.is_home:
        if beam.depth + 1 == to_beat or beam.depth >= record[1] + _PATIENCE:
            break
        affordable = pace.steps_left // max(expected - _LAST_LAYERS - beam.depth, _LAST_LAYERS)
        width = min(beam.capacity, beam.count * len(tables.slots), max(_LEAST_WIDTH, affordable))
        beam.advance(width)
        pace.spend(width)
        bests.append(beam.best)
        record = min(record, (beam.best_score, beam.depth)) if beam.count else record
    return beam, bests[: record[1] + 1]


class Beams:
    """Where the beam stalls, or wanders as it does near the end on a large board, the weaver takes over.

    On a small board, an odd seed solves the inverse, which is as far from home and quite another search.
    """

    def __init__(
        self, problem: MoveProblem, shifts: Shifts, threads: int, weaver: Weaver, is_small: bool
    ) -> None:
        self._problem, self._shifts, self._threads = problem, shifts, threads
        self._weaver, self._is_small = weaver, is_small
        self._score = score_for(shifts, problem.target or ())
        self.speed = 7e7 / shifts.shape.size / (1 if shifts.is_by_one else len(shifts.lines) / 3)
        self.least_seconds = 0.004 if is_small else 2 * weaver.least_seconds

    @cached_property
    def _tables(self) -> tuple[Tables, Tables]:
        forth, backwards = Tables(self._shifts, self._score), self._shifts.backwards()
        is_same = backwards.names.keys() == self._shifts.names.keys()
        return forth, forth if is_same else Tables(backwards, self._score)

    def _homes(self, random: Random) -> list[int]:
        shape, start, target = self._shifts.shape, self._problem.start, self._problem.target or ()
        homes = shortened(shape, start, target, nearest_homes(shape, start, target), random)
        return evened(shape, start, target, homes) or homes if shape.size % 2 else homes

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[list[Shift]]:
        homes = self._homes(random := Random(seed))
        if is_inverse := seed % 2 == 1 and self._is_small and all(self._score.counts):
            homes = sorted(range(len(homes)), key=homes.__getitem__)
        searching = pace if self._is_small else pace.part(1 - _WEAVING_SHARE, self.speed)
        beam, bests = paced_beam(self._tables[is_inverse], homes, searching, self._threads, seed, to_beat)
        if beam.is_home:
            way = beam.way_to(beam.depth, beam.best)
            yield [self._shifts.undoing(shift) for shift in reversed(way)] if is_inverse else way
        has_stalled = not beam.is_home and beam.depth + 1 != to_beat and beam.capacity >= _WORTH_SAVING
        for _ in range(_WEAVINGS if not self._is_small or (has_stalled and not is_inverse) else 0):
            depth = int(random.uniform(*_DRAFTS) * len(bests))
            share = pace.part(_WEAVING_SHARE / _WEAVINGS, self._weaver.speed)
            yield from self._weaver.complete(beam.way_to(depth, bests[depth]), share, random.getrandbits(32))
            if pace.progress >= 1:
                return
