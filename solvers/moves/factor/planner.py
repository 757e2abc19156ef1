"""Plans for any moves, by writing the permutation that solves the board as a product of them.

`tables` has words that bring one tile home and spare the tiles before it. The shortest for each tile
in turn make a plan. A beam does better: it tries many words for each tile, and keeps the boards for which
the tables promise the shortest rest. Guards, costs and rules play no part here.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from heapq import nsmallest
from math import inf, isqrt
from operator import itemgetter
from threading import Lock
from typing import NamedTuple

from gridproof.models.chain import OverBudget
from gridproof.models.errors import Unsupported
from gridproof.models.permutations import (
    IDENTITY,
    MOST_CELLS,
    Permutation,
    inverse,
    move_permutations,
    padded,
)
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import group
from gridproof.models.reductions.group import solving_element
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.moves import find_orbits
from gridproof.solvers.moves.construction import construction_engine
from gridproof.solvers.moves.factor.tables import WordTables
from gridproof.solvers.moves.factor.words import MOST_LETTERS, Element, TooLong
from gridproof.solvers.moves.planning import planner_engine
from gridproof.solvers.request import AUTO, Request
from gridproof.solvers.schedule.engine import TARGET, Need, cells_up_to
from gridproof.solvers.schedule.meter import Outlook, Pace

_FIRST_BREADTH = 100  # words for each level
_WIDENING = 4
_MOST_WORDS = 500_000  # in all the levels
_FIRST_TRIES = 64  # of words, at each level
_MORE_TRIES = 8  # from one beam to the next
_WIDTH_OVER_WORDS = 16  # the boards of the beam, for each word that one of them tries
_DISCOUNT = 0.9  # from level to level, as the words for the far ones will mostly be others

STEPS_A_SECOND = 4e6  # a step takes a board through one level
_STEPS_A_PAIR = 500  # of cells in one orbit, to build the first tables
_STEPS_A_WORD = 80  # to widen a level by one
_STEPS_A_TRY = 6  # besides those through the later levels
LEAST_SECONDS = 0.02
_MOST_SHARES_TO_BUILD = 8  # a try that is shorter than this part of the building leaves it to a later one
_TABLES_SHARE = 0.4  # of a try
_BEAM_SHARE = 0.8  # of what is left of a try, since a beam that is cut short gives nothing
_HOPELESS = 1.5  # times the cost to beat


class _Level(NamedTuple):
    """Each dictionary is by the cell in which the tile of `cell` stands."""

    cell: int
    best: dict[int, tuple[int, Permutation]]  # a cost, and what the word does
    words: dict[int, list[Element]]


class _Factoriser:
    """The search over one set of tables. It changes nothing, so threads and boards may share it."""

    def __init__(self, tables: WordTables) -> None:
        self.tables = tables
        self.levels = []
        for level, (cell, best) in enumerate(zip(tables.order, tables.best)):
            if len(best) > 1:
                costs = {source: (tables.alphabet.cost(word), each) for source, (word, each) in best.items()}
                self.levels.append(_Level(cell, costs, {**tables.by_source(level), cell: [best[cell]]}))

    def word(self, board: Permutation, tries: int) -> str | None:
        """One that sorts the board, by a beam that tries about so many words at each level."""
        width = min(isqrt(_WIDTH_OVER_WORDS * tries), tries)
        beam = [("", board)]
        for depth in range(len(self.levels)):
            best = nsmallest(width, self._onward(beam, depth, tries), key=itemgetter(0))
            shortest = {after: word for _, word, after in reversed(best)}
            beam = [(word, after) for after, word in shortest.items()]
        return next((word for word, after in beam if after == IDENTITY), None)

    def _onward(self, beam: Sequence[Element], depth: int, tries: int) -> Iterator[tuple[float, str, bytes]]:
        """Each board that has one more tile home, after the cost that it promises and the word so far."""
        alphabet = self.tables.alphabet
        level, *later = self.levels[depth:]
        for word, before in beam:
            for step, permutation in level.words.get(before.index(level.cell), [])[: tries // len(beam)]:
                after = permutation.translate(before)
                longer = alphabet.joined(word, step)
                yield alphabet.cost(longer) + _cost_of_rest(after, later), longer, after


def _cost_of_rest(board: Permutation, levels: Sequence[_Level]) -> float:
    """By the best word of each level."""
    total = 0.0
    weight = 1.0
    for cell, best, _ in levels:
        source = board.index(cell)
        if source != cell:
            if source not in best:
                return MOST_LETTERS
            cost, permutation = best[source]
            total += weight * cost
            board = permutation.translate(board)
        weight *= _DISCOUNT
    return total


_building = Lock()


@lru_cache(8)  # the boards of a batch, and the layouts of one board, share their moves
def _built(moves: tuple[Permutation, ...], size: int, widenings: int) -> _Factoriser | None:
    """None if the words grow too long."""
    with suppress(TooLong):
        if widenings == 0:
            return _Factoriser(WordTables(moves, size).widened(_FIRST_BREADTH))
        narrower = _built(moves, size, widenings - 1)
        return narrower and _Factoriser(narrower.tables.widened(_FIRST_BREADTH * _WIDENING**widenings))
    return None


def _factoriser(problem: MoveProblem, widenings: int) -> _Factoriser | None:
    with _building:
        return _built(move_permutations(problem), problem.shape.size, widenings)


def _homes(problem: MoveProblem, board: Sequence[int]) -> Permutation | None:
    """For each cell, where its tile is to go. Equal tiles are given homes that the moves can reach."""
    goal = only_goal(problem)
    if goal and len(problem.tiles) == len(goal):
        return padded([goal.index(tile) for tile in board])
    with suppress(OverBudget):
        element = solving_element(replace(problem, start=tuple(board)), problem.target or ())
        return inverse(element) if element else None
    return None


def factorise(
    problem: MoveProblem, board: Sequence[int], tries: int = _FIRST_TRIES, widenings: int = 0
) -> list[str] | None:
    """Moves that take a board of the problem's tiles to its target, if guards are ignored.

    None proves nothing. The first call for a set of moves builds their tables. More `tries` and `widenings`
    of the tables give shorter plans.
    """
    if all(board[cell] == tile for cell, tile in problem.wanted):
        return []
    homes = _homes(problem, board) if problem.moves and problem.shape.size <= MOST_CELLS else None
    if homes is None:
        return None
    for widened in widenings, widenings + 1:  # now and then, tables lack a word that the board needs
        factoriser = _factoriser(problem, widened)
        word = factoriser.word(homes, tries) if factoriser else None
        if factoriser and word is not None:
            with suppress(TooLong):
                return [problem.moves[place].name for place in factoriser.tables.alphabet.plan(word)]
    return None


def _product(problem: MoveProblem) -> list[str]:
    """One plan, from the first tables."""
    plan = factorise(problem, problem.start)
    if plan is None:
        raise Unsupported("it found no product of the moves that reaches the target")
    return plan


class FactorPlanner:
    """Each try widens the tables and the beam as far as its share allows."""

    speed = STEPS_A_SECOND
    least_seconds = LEAST_SECONDS

    def __init__(self, problem: MoveProblem) -> None:
        self._problem = problem
        self._steps_to_build = _STEPS_A_PAIR * sum(len(orbit.cells) ** 2 for orbit in find_orbits(problem))
        self._widenings = 0
        self._least_cost = inf  # of its own plans

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        if seed % pace.threads:  # Python runs one thread at a time
            return
        if self._least_cost == inf:
            shares = _MOST_SHARES_TO_BUILD if to_beat is None else 1
            if shares * pace.size_in_steps >= self._steps_to_build:
                yield from self._plan(_FIRST_TRIES)
        is_hopeful = self._least_cost < (inf if to_beat is None else _HOPELESS * to_beat)
        factoriser = _factoriser(self._problem, 0) if is_hopeful and self._problem.moves else None
        if factoriser and factoriser.levels:
            self._widen(pace, len(factoriser.levels))
            yield from self._beams(pace.part(1 - min(pace.progress, 1), self.speed), len(factoriser.levels))

    def _plan(self, tries: int) -> Iterator[Sequence[str]]:
        plan = factorise(self._problem, self._problem.start, tries, self._widenings)
        if plan is not None:
            self._least_cost = min(self._least_cost, self._problem.cost_of_plan(plan))
            yield plan

    def _widen(self, pace: Pace, levels: int) -> None:
        while True:
            words = levels * _FIRST_BREADTH * _WIDENING ** (self._widenings + 1)
            steps = words * _STEPS_A_WORD
            if words > _MOST_WORDS or steps > _TABLES_SHARE * pace.steps_left:
                return
            self._widenings += 1
            _factoriser(self._problem, self._widenings)
            pace.spend(steps)

    def _beams(self, pace: Pace, levels: int) -> Iterator[Sequence[str]]:
        """Ever wider ones, so that the narrow ones tell how wide the last can be."""
        steps_a_try = levels * (_STEPS_A_TRY + levels // 2)
        tries = _FIRST_TRIES
        while True:
            affordable = int(_BEAM_SHARE * pace.steps_left / steps_a_try)
            if affordable < 2 * tries:
                return
            tries = affordable if affordable < 2 * _MORE_TRIES * tries else _MORE_TRIES * tries
            yield from self._plan(tries)
            pace.spend(tries * steps_a_try)


def _has_more_than_swaps(problem: MoveProblem) -> bool:
    return not all(move.is_swap for move in problem.moves)


def _only_if_asked_for(problem: MoveProblem, request: Request) -> Outlook | None:
    """Under `auto` the planner finds the same plan, and can wait for its turn to build the tables."""
    return None if request.settings.backend == AUTO else Outlook.SURE


NOT_ONLY_SWAPS = Need(_has_more_than_swaps, "for swaps it has no short plans")
CONSTRUCTION = construction_engine(
    _product, cells_up_to(MOST_CELLS), relies_on=[group.NAME], outlook=_only_if_asked_for
)
ENGINE = planner_engine(
    FactorPlanner,
    None,
    setup_seconds=0.05,
    needs=[TARGET, NOT_ONLY_SWAPS],
    relies_on=[group.NAME],
    outdone_by=["shift-beam", "weaving", "round-trips"],
)
