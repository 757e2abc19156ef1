"""The planners that fit a score to the puzzle. The other modules do the work, and need numpy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Stage
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.structure import fact
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import only_goal
from gridproof.runtime.kernels import Compiled
from gridproof.solvers.backends.drivers import Late
from gridproof.solvers.moves.exact.pieces import find_blocks
from gridproof.solvers.moves.factor.planner import NOT_ONLY_SWAPS
from gridproof.solvers.moves.fitted import score_kernel as kernel
from gridproof.solvers.moves.planning import planner_engine
from gridproof.solvers.schedule.engine import TARGET, Need
from gridproof.solvers.schedule.meter import Pace

if TYPE_CHECKING:
    from gridproof.solvers.moves.fitted.score import Fitter

_MOST_MOVES = 400
_MOST_WEIGHTS = 2_000_000
_MOST_EDGES_A_CELL = 8  # of the move graph, counted both ways, on which games are to teach a score
_MOST_SHARE_STIRRED = 0.25  # of the cells, by one move of such a game
_FITTING_SHARE = 0.25  # at most, of a try
_SAMPLES = [2**power for power in range(12, 24)]  # that a fit may take
_SECONDS_A_FEATURE = 8e-9  # of a sample

FIT = Compiled(kernel.fit, "the fitting of a score")
ADVANCE = Compiled(kernel.advance, "the beam search under a fitted score")

BY_WALKS = Late("gridproof.solvers.moves.fitted.walks", "WalkFitter")
BY_GAMES = Late("gridproof.solvers.moves.fitted.games", "GameFitter")


class Kinds(NamedTuple):
    """The tiles, numbered in the order of the goal. Where the moves carry some cells along together, as they
    do the stickers of a cube's corner, a tile's companions are part of its kind, and one cell speaks for all.
    """

    values: list[int]  # by kind
    start: list[int]
    goal: list[int]
    watched: list[int]  # a cell of each block that some move stirs


@fact
def _kinds(problem: MoveProblem) -> Kinds | None:
    """None unless there is one goal, which has the kinds of the start."""
    goal = only_goal(problem)
    if goal is None:
        return None
    blocks = find_blocks(len(goal), tuple(tuple(move.trips) for move in problem.moves))
    at_start, at_goal = (
        [(tile, *sorted(board[other] for other in block)) for tile, block in zip(board, blocks)]
        for board in (problem.start, goal)
    )
    if Counter(at_start) != Counter(at_goal):
        return None
    numbers = {kind: number for number, kind in enumerate(dict.fromkeys(at_goal))}
    watched = {blocks[source][0] for move in problem.moves for source, _ in move.trips}
    start, end = ([numbers[kind] for kind in board] for board in (at_start, at_goal))
    return Kinds([tile for tile, *_ in numbers], start, end, sorted(watched))


class FittedPlanner:
    """Each thread fits a score of its own, for as long as its share of the try allows."""

    least_seconds = 0.1

    def __init__(self, problem: MoveProblem, make_fitter: Late = BY_WALKS) -> None:
        self._make_fitter = make_fitter
        self._problem = merge_classes(problem)
        self.speed = 2e8 / (100 + sum(len(move.trips) for move in problem.moves))  # boards a second, as timed

    @cached_property
    def _fitter(self) -> "Fitter | None":
        """None if the kernel cannot take the rules."""
        kinds = _kinds(self._problem)
        with suppress(Unsupported):
            return self._make_fitter(self._problem, kinds) if kinds else None
        return None

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str] | Stage]:
        from gridproof.solvers.moves.fitted.beams import Meeting

        fitter = self._fitter
        if fitter is None:
            return
        seconds = _FITTING_SHARE * pace.size_in_steps / self.speed
        affordable = seconds / (_SECONDS_A_FEATURE * len(fitter.pairs))
        samples = max((each for each in _SAMPLES if each <= affordable), default=_SAMPLES[0])
        thread = seed % pace.threads
        # A longer fit will do as well, unless the run must repeat whatever the cache holds.
        enough = [samples] if pace.is_counted else _SAMPLES[_SAMPLES.index(samples) :]
        weights = next(filter(None, (fitter.stored(each, thread) for each in reversed(enough))), None)
        if weights is None:
            yield Stage("fitting a score")
            weights = fitter.weights(samples, thread)
            yield Stage(None)
        rest = pace.part(1 - min(pace.progress, 2 * _FITTING_SHARE), self.speed)
        too_long = None if to_beat is None else ceil(to_beat / least_cost(self._problem))
        way = Meeting(fitter, weights, seed).way(rest, too_long)
        plan = [self._problem.moves[move].name for move in way or ()]
        if way is not None and self._problem.is_solved_by(plan):  # two boards may, rarely, share a hash
            yield plan


def _takes(problem: MoveProblem) -> bool:
    kinds = _kinds(merge_classes(problem)) if len(problem.moves) <= _MOST_MOVES else None
    return kinds is not None and 0 < 3 * len(kinds.watched) * len(kinds.values) ** 2 <= _MOST_WEIGHTS


def _suits_games(problem: MoveProblem) -> bool:
    """Their boards are shuffled with no regard to a guard. Where a move stirs much, walks teach more."""
    size = problem.shape.size
    edges = {trip for move in problem.moves for trip in move.trips}
    are_local = all(len(move.trips) <= _MOST_SHARE_STIRRED * size for move in problem.moves)
    return are_local and not problem.is_restricted and len(edges) <= _MOST_EDGES_A_CELL * size


_NEEDS = [TARGET, NOT_ONLY_SWAPS, Need(_takes, "it needs one goal, and not too many moves or kinds of tile")]
_engine = partial(
    planner_engine,
    setup_seconds=0.15,  # to import numpy
    relies_on=[classes.NAME],
    outdone_by=["shift-beam", "weaving"],
)

ENGINE = _engine(FittedPlanner, FIT, needs=_NEEDS)
SELF_PLAY = _engine(
    partial(FittedPlanner, make_fitter=BY_GAMES),
    ADVANCE,
    needs=[*_NEEDS, Need(_suits_games, "it needs no guard or `always`, and moves that each stir few cells")],
)
