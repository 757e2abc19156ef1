"""Solvable boards of a move puzzle: random ones, scrambles, and ones at a given distance."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random

from gridproof.generating.givens import NoBoard, final_board, random_fill
from gridproof.generating.walks import laid_on_target, walk_back
from gridproof.models.errors import counted
from gridproof.models.findings import NO_ARRANGEMENT, Plan
from gridproof.models.kinds import allowed_moves
from gridproof.models.permutations import count_orderings, orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.reductions.classes import merge_classes, real_tiles
from gridproof.models.reductions.group import group_size, parity_says_all
from gridproof.models.reductions.parity import parity_obstacle
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.linear import swap_sums
from gridproof.models.structure.moves import swaps_make_every_order
from gridproof.models.structure.shifts import find_shifts
from gridproof.solvers.census.layers import Layer, layer_at
from gridproof.solvers.census.ranked import MAX_BOARDS
from gridproof.solving.search import Search, Unfinished, has_answer
from gridproof.verify.ledger import replayed

_MOST_IN_CENSUS = 400_000
_MOST_REACHED_IN_CENSUS = 5_000_000
_MOST_LISTED = 5000
_MOST_STEPS = 100_000
_STALLS_BEFORE_RESTART = 30


class Scrambler:
    """Each method draws one board of the problem's tiles, whose rules must not name `start`."""

    def __init__(self, problem: MoveProblem, random: Random) -> None:
        self._problem = problem
        self._random = random
        self._known_goal: list[int] | None = None
        self._layer: tuple[int, Layer] | None = None  # the last that was asked for, with its distance
        obstacle = by_counting(problem)
        if obstacle:
            raise NoBoard(obstacle.reason)

    def _starting(self, board: list[int]) -> MoveProblem:
        return replace(self._problem, start=tuple(board))

    def _shuffled(self) -> list[int]:
        return self._random.sample(self._problem.start, len(self._problem.start))

    @cached_property
    def _classes(self) -> MoveProblem:
        return merge_classes(self._problem)

    def _has_at_most(self, boards: int) -> bool:
        return self._problem.shape.size <= 100 and count_orderings(self._classes.start) <= boards

    def _with_real_tiles(self, leaders: Sequence[int]) -> list[int]:
        return real_tiles(leaders, self._classes.start, self._problem.start, self._random)

    @cached_property
    def _few_goals(self) -> list[tuple[int, ...]] | None:
        """Every goal, as classes, if the boards are few enough to look at each."""
        if not self._has_at_most(_MOST_LISTED):
            return None
        return [board for board in orderings(self._classes.start) if self._classes.is_goal(board)]

    @cached_property
    def _with_always_as_rules(self) -> "Scrambler":
        conditions = self._problem.conditions + self._problem.always
        return Scrambler(replace(self._problem, conditions=conditions, always=()), self._random)

    def _goal(self, search: Search) -> list[int]:
        """One that meets `always` too, if there is such a one, as no move can end on any other."""
        goal = self._any_goal(search)
        if self._problem.broken_always(goal):
            with suppress(NoBoard):
                return self._with_always_as_rules._any_goal(search)
        return goal

    def _any_goal(self, search: Search) -> list[int]:
        problem = self._problem
        if not problem.conditions:
            return laid_on_target(problem, self._random)
        if self._few_goals is not None:
            if not self._few_goals:
                raise NoBoard(NO_ARRANGEMENT.reason)
            return self._with_real_tiles(self._random.choice(self._few_goals))
        if problem.target is None:  # then free swaps find one sooner than a fill does
            swaps = allowed_moves(problem.shape, "swap")
            free = replace(self._starting(self._shuffled()), allowed=swaps, always=())
            if swap_sums(free) and swaps_make_every_order(free):  # holes may cut the board in two
                return final_board(free, search.repeating().settle(free, until=has_answer))
        return random_fill(arrangement(problem), search, self._random)

    @cached_property
    def _mixes(self) -> bool:
        """Whether the moves make every permutation, or every even one."""
        problem = replace(self._problem, conditions=(), target=self._problem.start)
        shifts = find_shifts(problem)
        if shifts and min(problem.shape.height, problem.shape.width) > 1:
            return shifts.is_free
        return swaps_make_every_order(problem)

    def random(self, search: Search) -> list[int]:
        """A shuffle, if the moves can undo any; else a long walk, whose length varies in case of a period."""
        if not self._mixes:
            least = min(int(35 * self._problem.shape.size**1.5), _MOST_STEPS)
            steps = self._random.randrange(least, 2 * least)
            return self._walked(self._goal(search), steps, avoids=False)
        if self._known_goal is None or not self._problem.conditions:
            self._known_goal = self._goal(search)
        goal = tuple(self._known_goal)
        has_odd_move = any(move.is_odd for move in self._problem.moves)
        while True:
            board = self._shuffled()
            if has_odd_move or not parity_obstacle(replace(self._starting(board), target=goal)):
                return board

    def _walked(self, board: list[int], steps: int, avoids: bool = True) -> list[int]:
        plan = walk_back(self._problem, board, steps, self._random, avoids)
        replayed(self._starting(board), "generator", Plan(tuple(plan)))
        return board

    def scrambled(self, search: Search, steps: int) -> list[int]:
        """A board that so many moves solve, though fewer may."""
        goal = self._goal(search)
        for _ in range(20):  # a walk may end on another goal
            board = self._walked(goal.copy(), steps)
            if steps == 0 or not self._problem.is_goal(board):
                break
        return board

    def at_distance(self, search: Search, distance: int) -> list[int]:
        """Drawn from a census where the boards are few. It is for the caller to prove the distance."""
        problem, merged = self._problem, self._classes
        if not self._suits_a_census:
            return self._climbed(search, distance)
        if self._layer is None or self._layer[0] != distance:
            self._layer = distance, search.call("census", layer_at, merged, distance, search.request)
        _, layer = self._layer
        if not layer.numbers:
            hardest = self._about_hardest(layer.greatest)
            raise NoBoard(f"no {problem.shape} board of these tiles is at distance {distance}; {hardest}")
        return self._with_real_tiles(layer.board_numbered(self._random.choice(layer.numbers)))

    @cached_property
    def _suits_a_census(self) -> bool:
        """Whether the orderings are few, or else too many to rank while the moves reach only few of them."""
        merged = self._classes
        if self._has_at_most(_MOST_IN_CENSUS):
            return True
        if self._has_at_most(MAX_BOARDS) or only_goal(merged) is None or parity_says_all(merged):
            return False
        size = group_size(merged)
        return size is not None and size <= _MOST_REACHED_IN_CENSUS

    def _about_hardest(self, most: int) -> str:
        if most < 0:
            return "none can be solved"
        if self._problem.costs:
            return f"the hardest costs {most}"
        return f"the hardest takes {counted(most, 'move')}"

    def _climbed(self, search: Search, distance: int) -> list[int]:
        """A step back adds at most its cost to the distance, so walking what is missing never overshoots."""
        board = self._goal(search)
        reached = stalls = 0
        while reached < distance:
            if stalls == _STALLS_BEFORE_RESTART:
                board = self._goal(search)
                reached = stalls = 0
            farther = board.copy()
            missing = distance - reached
            plan = walk_back(self._problem, farther, min(missing, _MOST_STEPS), self._random, budget=missing)
            is_stuck = not plan and not self._problem.has_plain_moves  # as when each move costs too much
            if is_stuck and not search.overdue:
                stalls = _STALLS_BEFORE_RESTART
                continue
            result = search.settle(self._starting(farther))
            if result.status != "optimal" or result.cost is None or search.overdue:
                cause = search.overdue or result.reason
                raise Unfinished(f"no board was proved to be at distance {distance}: {cause}")
            stalls = 0 if result.cost > reached else stalls + 1
            if result.cost >= reached:
                board, reached = farther, result.cost
        return board
