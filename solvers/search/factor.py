"""Plans for any moves, by writing the permutation that solves the board as a product of them.

`factor_tables` has words that bring one tile home and spare the tiles before it. The shortest for each tile
in turn make a plan. A beam does better: it tries many words for each tile, and keeps the boards for which
the tables promise the shortest rest. Guards, costs and rules play no part here.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from heapq import nsmallest
from math import isqrt
from operator import itemgetter
from threading import Lock
from typing import NamedTuple

from gridproof.models.chain import OverBudget
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Finding
from gridproof.models.permutations import (
    IDENTITY,
    MOST_CELLS,
    Permutation,
    inverse,
    move_permutations,
    padded,
)
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.group import solving_element
from gridproof.models.structure.goal import only_goal
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Options
from gridproof.solvers.search.anytime import Planner
from gridproof.solvers.search.factor_tables import Tables
from gridproof.solvers.search.factor_words import MOST_LETTERS, Element, TooLong
from gridproof.solvers.search.pace import Pace
from gridproof.solvers.special.construction import constructed

_FIRST_BREADTH = 100
_MOST_WORDS = 400_000  # in all the levels
_FIRST_TRIES = 20  # of words, at each level
_WIDTH_OVER_WORDS = 4  # the boards of the beam, for each word that one of them tries
_ATTEMPTS = 3
_STEPS_A_SECOND = 4e6  # a step takes a board through one level
_STEPS_A_WORD = 120  # to widen a level by one
_STEPS_A_TRY = 6  # besides those through the later levels
_LEAST_SECONDS = 0.02
_TABLES_SHARE = 0.5  # of a try
_HOPELESS = 1.5  # times the cost to beat


class _Level(NamedTuple):
    """Each dictionary is by the cell in which the tile of `cell` stands."""

    cell: int
    best: dict[int, tuple[int, Permutation]]  # a cost, and what the word does
    words: dict[int, list[Element]]


class Factoriser:
    """The tables for one set of moves, and the search over them. Threads may share it."""

    def __init__(self, moves: Sequence[Permutation], size: int) -> None:
        self._tables = Tables(moves, size)
        self._alphabet = self._tables.alphabet
        self._lock = Lock()
        self.levels: list[_Level] = []
        self.widen(_FIRST_BREADTH)

    def widen(self, breadth: int) -> None:
        """Let each level have so many words, if that is at least twice as many as it has."""
        with self._lock:
            if breadth >= 2 * self._tables.breadth:
                self._tables.widen(breadth)
                self._read_tables()

    def _read_tables(self) -> None:
        tables = self._tables
        levels = []
        for level, (cell, best) in enumerate(zip(tables.order, tables.best)):
            if len(best) > 1:
                costs = {source: (self._alphabet.cost(word), each) for source, (word, each) in best.items()}
                levels.append(_Level(cell, costs, {**tables.by_source(level), cell: [best[cell]]}))
        self.levels = levels

    def plan(self, board: Permutation, tries: int) -> list[int] | None:
        """Moves that sort the board, by a beam that tries about so many words at each level."""
        for _ in range(_ATTEMPTS):
            word = self._beam(board, tries)
            if word is not None:
                return self._alphabet.plan(word)
            with self._lock:
                self._tables.complete()
                self._read_tables()
        return None

    def _beam(self, board: Permutation, tries: int) -> str | None:
        alphabet = self._alphabet
        levels = self.levels
        width = isqrt(_WIDTH_OVER_WORDS * tries)
        beam = [("", board)]
        for depth, level in enumerate(levels):
            later = levels[depth + 1 :]
            reached: dict[Permutation, tuple[int, str, Permutation]] = {}
            for word, before in beam:
                for step, permutation in level.words.get(before.index(level.cell), [])[: tries // len(beam)]:
                    after = permutation.translate(before)
                    longer = alphabet.joined(word, step)
                    promise = alphabet.cost(longer) + _cost_of_rest(after, later)
                    if after not in reached or promise < reached[after][0]:
                        reached[after] = promise, longer, after
            beam = [(word, after) for _, word, after in nsmallest(width, reached.values(), key=itemgetter(0))]
        return next((word for word, after in beam if after == IDENTITY), None)


def _cost_of_rest(board: Permutation, levels: Sequence[_Level]) -> int:
    """By the best word of each level."""
    total = 0
    for cell, best, _ in levels:
        source = board.index(cell)
        if source != cell:
            if source not in best:
                return MOST_LETTERS
            cost, permutation = best[source]
            total += cost
            board = permutation.translate(board)
    return total


_building = Lock()


@lru_cache(4)  # the boards of a batch, and the layouts of one board, share their moves
def _factoriser_for(moves: tuple[Permutation, ...], size: int) -> Factoriser | None:
    with suppress(TooLong):
        return Factoriser(moves, size)
    return None


def _factoriser(problem: MoveProblem) -> Factoriser | None:
    with _building:
        return _factoriser_for(move_permutations(problem), problem.shape.size)


def _homes(problem: MoveProblem, board: Sequence[int]) -> Permutation | None:
    """For each cell, where its tile is to go. Equal tiles are given homes that the moves can reach."""
    goal = only_goal(problem)
    if goal and len(problem.tiles) == len(goal):
        return padded([goal.index(tile) for tile in board])
    with suppress(OverBudget):
        element = solving_element(replace(problem, start=tuple(board)), problem.target or ())
        return inverse(element) if element else None
    return None


def fits(problem: MoveProblem) -> bool:
    """Whether `factorise` takes the problem."""
    return problem.target is not None and problem.shape.size <= MOST_CELLS


def factorise(problem: MoveProblem, board: Sequence[int], tries: int = _FIRST_TRIES) -> list[str] | None:
    """Moves that take a board of the problem's tiles to its target, if guards are ignored.

    None proves nothing. The first call for a set of moves builds their tables. More `tries` shorten the plan.
    """
    if all(board[cell] == tile for cell, tile in problem.wanted):
        return []
    homes = _homes(problem, board) if fits(problem) and problem.moves else None
    factoriser = _factoriser(problem) if homes else None
    if homes is None or factoriser is None:
        return None
    with suppress(TooLong):
        plan = factoriser.plan(homes, tries)
        return None if plan is None else [problem.moves[place].name for place in plan]
    return None


FITS = Need(fits, f"it factorises only on boards of at most {MOST_CELLS} cells")


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """One plan, from the first tables."""
    plan = factorise(problem, problem.start)
    if plan is None:
        raise Unsupported("it found no product of the moves that reaches the target")
    yield from constructed(plan, options)


class _FactorPlanner:
    """Each try widens the tables and the beam as far as its share allows."""

    speed = _STEPS_A_SECOND
    least_seconds = _LEAST_SECONDS

    def __init__(self, problem: MoveProblem) -> None:
        self._problem = problem
        self._turn = Lock()
        self._last_cost = 0

    def plans(self, pace: Pace, seed: int, to_beat: int | None) -> Iterator[Sequence[str]]:
        is_hopeless = to_beat is not None and self._last_cost > _HOPELESS * to_beat
        if is_hopeless or not self._turn.acquire(blocking=False):  # Python runs one thread at a time
            return
        try:
            yield from self._try(pace)
        finally:
            self._turn.release()

    def _try(self, pace: Pace) -> Iterator[Sequence[str]]:
        problem = self._problem
        factoriser = _factoriser(problem)
        if factoriser is None:
            return
        levels = len(factoriser.levels)
        words = min(int(_TABLES_SHARE * pace.steps_left / _STEPS_A_WORD), _MOST_WORDS)
        with suppress(TooLong):
            factoriser.widen(words // levels)
        pace.spend(words * _STEPS_A_WORD)
        steps_a_try = levels * (_STEPS_A_TRY + levels // 2)
        tries = _FIRST_TRIES
        while True:
            plan = factorise(problem, problem.start, tries)
            pace.spend(tries * steps_a_try)
            if plan is None:
                return
            self._last_cost = problem.cost_of_plan(plan)
            yield plan
            affordable = pace.steps_left // steps_a_try
            if affordable < 2 * tries:
                return
            tries = min(affordable, 8 * tries)


def planners(problem: MoveProblem, threads: int) -> list[Planner]:
    """The factoriser, unless the moves are all swaps, for which it has no short plans."""
    if fits(problem) and not all(move.is_swap for move in problem.moves):
        return [_FactorPlanner(problem)]
    return []
