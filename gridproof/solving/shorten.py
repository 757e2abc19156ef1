"""Make a player's own plan cheaper, by changes to one part of it at a time.

What a move costs, and whether it may be played, depend only on the board that it finds. So any part of a plan
can give way to other moves that lead from the same board to the same board, and the rest stands as it was.

1. Where the plan comes back to a board, the moves between cancel. It ends at the first goal that it meets.
2. Moves on the same cells are brought together, and merged into the cheapest repetition of one move. A guard
   and a cost see only the move's own tiles, so a move may pass those with which it shares no cell. `always`
   sees the whole board, and under it no move passes another.
3. Each stretch of a few moves is a small problem, from one board to another, for the ordinary search.

A changed plan is kept only if it has been replayed, and costs less.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from gridproof.models import deadline
from gridproof.models.errors import InputError, Unsupported, counted
from gridproof.models.findings import Plan
from gridproof.models.moves import Move, played, without_detours
from gridproof.models.problem import MoveProblem
from gridproof.solvers.schedule.registry import DIRECT
from gridproof.solving.search import Search
from gridproof.verify.ledger import Answer, replayed
from gridproof.verify.replay import check_plan

SOURCE = "from"  # what a result names as its back end, if no search has beaten the plan

_SHARE_OF_TIME = 0.25  # the rest is for the search of the whole problem
_SECONDS_WITH_NO_LIMIT = 1.0
_STRETCH_LENGTHS = (4, 6, 8, 12, 16, 24)
_STRETCH_EFFORT = 20_000

_Board = tuple[int, ...]


def as_answer(problem: MoveProblem, search: Search, plan: Sequence[Move]) -> Answer:
    """The player's plan, replayed. Raises Rejected if it does not solve the problem."""
    if not search.settings.allows(len(plan)):
        most = search.settings.max_moves
        raise InputError(f"--from: the plan has {counted(len(plan), 'move')}, and --max-moves allows {most}")
    names = tuple(move.name for move in plan)
    return Answer(SOURCE, check_plan(problem, names), problem.cost_of_plan(names), names)


def _runs(problem: MoveProblem, plan: Sequence[Move]) -> list[list[Move]]:
    """The plan as runs of moves on the same cells. A move joins the last run that it cannot pass."""
    runs: list[list[Move]] = []
    last_run_on: dict[int, int] = {}
    for move in plan:
        deadline.spend(len(move.cells))
        last = len(runs) - 1 if problem.always else max(last_run_on.get(cell, -1) for cell in move.cells)
        if last >= 0 and set(runs[last][0].cells) == set(move.cells):
            runs[last].append(move)
        else:
            last_run_on.update(dict.fromkeys(move.cells, len(runs)))
            runs.append([move])
    return runs


class _Shortener:
    """`best` is a replayed answer at every moment, so the work may be stopped at any."""

    def __init__(self, problem: MoveProblem, search: Search, given: Answer) -> None:
        self._problem = problem
        self._search = search
        self.best = given

    @property
    def _plan(self) -> list[Move]:
        return [self._problem.allowed[name] for name in self.best.moves or ()]

    def _offer(self, plan: Sequence[Move]) -> bool:
        """Keep the plan if it is better, and say whether it was."""
        answer = replayed(self._problem, SOURCE, Plan(tuple(move.name for move in plan)))
        is_better = (answer.cost or 0) < (self.best.cost or 0) and self._search.settings.allows(len(plan))
        if is_better:
            self.best = answer
        return is_better

    @cached_property
    def _moves_on(self) -> dict[frozenset[int], list[Move]]:
        moves = defaultdict(list)
        for move in self._problem.moves:
            deadline.spend(len(move.cells))
            moves[frozenset(move.cells)].append(move)
        return moves

    def _repetitions(self, move: Move, board: _Board, most: int) -> Iterator[tuple[list[Move], _Board]]:
        """The move played once, twice and so on while it is allowed, each with the board after it."""
        for times in range(1, most + 1):
            deadline.spend(len(board))
            after = self._problem.after(move, board)
            if after is None:
                return
            board = after
            yield [move] * times, board

    def _merged_run(self, run: list[Move], start: _Board, end: _Board) -> list[Move]:
        if start == end:
            return []
        if len(run) == 1 and not self._problem.costs:
            return run
        ways = [run]
        for move in self._moves_on[frozenset(run[0].cells)]:
            ways += [way for way, board in self._repetitions(move, start, len(run)) if board == end]
        stretch = replace(self._problem, start=start)
        return min(ways, key=lambda way: stretch.cost_of_plan([move.name for move in way]))

    def _merged(self) -> list[Move]:
        plan = []
        board = self._problem.start
        for run in _runs(self._problem, self._plan):
            end = played(board, run)
            plan += self._merged_run(run, board, end)
            board = end
        return plan

    def cancel_and_merge(self) -> None:
        """Each of the two may make room for the other."""
        self._offer(without_detours(self._problem.start, self._plan, self._problem.is_goal))
        while self._offer(self._merged()):
            self._offer(without_detours(self._problem.start, self._plan, self._problem.is_goal))

    def _solved_stretch(self, start: _Board, moves: list[Move], is_last: bool) -> tuple[list[Move], bool]:
        """The best moves in place of these, and whether that is proved. The last may reach any goal."""
        end = played(start, moves)
        stretch = replace(self._problem, start=start)
        if not is_last:
            stretch = replace(stretch, conditions=(), target=end)
        names = tuple(move.name for move in moves)
        known = Answer(SOURCE, end, stretch.cost_of_plan(names), names)
        search = self._search.but(
            backend=DIRECT,
            effort=_STRETCH_EFFORT,
            workers=1,
            max_moves=None if stretch.costs else len(moves) - 1,
        )
        result = search.settle(stretch, known=known)
        return [stretch.allowed[name] for name in result.moves or ()], result.status == "optimal"

    def solve_stretches(self, length: int) -> bool:
        """Solve stretches that overlap by half. Says whether any was settled, so that longer ones may be."""
        plan = self._plan
        board = self._problem.start
        first = 0
        has_settled = False
        while first < len(plan) - 1 and self._search.clock.remaining():
            old = plan[first : first + length]
            new, is_settled = self._solved_stretch(board, old, is_last=first + length >= len(plan))
            has_settled = has_settled or is_settled
            if new != old and self._offer(plan[:first] + new + plan[first + length :]):
                plan = self._plan
            else:
                board = played(board, old[: length // 2])
                first += length // 2
        return has_settled


def shortened(problem: MoveProblem, search: Search, given: Answer) -> Answer:
    """An answer that costs no more than the given one. It takes only a part of the search's time."""
    seconds = search.clock.remaining() * _SHARE_OF_TIME if search.has_limit else _SECONDS_WITH_NO_LIMIT
    brief = search.aside().within(seconds)
    shortener = _Shortener(problem, brief, given)
    with suppress(deadline.OutOfTime), deadline.kept_by(brief.clock):
        shortener.cancel_and_merge()
    with suppress(Unsupported):
        for length in _STRETCH_LENGTHS:
            is_whole_plan = length >= len(shortener.best.moves or ())
            if is_whole_plan or not shortener.solve_stretches(length):
                break
    return shortener.best
