"""`exhaustion`: the checker searches the whole space itself, as plainly as it can be done.

A move puzzle is searched by Dijkstra's algorithm, which is breadth first where every move costs 1, and a fill
by backtracking. Neither shares code with the solvers. For a fill, a witness may give the order of the cells,
and sums of equations, each of which decides the last of its cells.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from gridproof.models import values
from gridproof.models.errors import counted
from gridproof.models.findings import Witness
from gridproof.models.problem import FillProblem, MoveProblem
from gridproof.models.reductions import classes
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import Evaluator, evaluator
from gridproof.verify.certificate import Proof
from gridproof.verify.evidence.equations import cell_weights, summed
from gridproof.verify.question import Board, Disproved, Question, indices
from gridproof.verify.replay import Rejected

# These may grow, and never shrink: a certificate that passes today must always pass.
MOST_CELLS_STORED = 20_000_000
MOST_TRIES = 5_000_000

_BOARD_OVERHEAD = 10  # what storing a board takes beside its cells, counted in cells
_LONGEST_PREFIX = 99


class Searched(NamedTuple):
    """How many boards the search reached, or how many values it tried in the cells of a fill."""

    work: int


class TooLarge(Rejected):
    """The checker will not search so far, which says nothing against the claim."""

    def __str__(self) -> str:
        return "the space is too large to search by exhaustion"


def _neighbours(problem: MoveProblem, board: Board) -> Iterator[tuple[Board, int]]:
    """The boards that lie one move from this one, each with the cost of that move."""
    for move in problem.allowed.values():
        after = problem.after(move, board)
        if after is not None:
            yield after, problem.cost_of_move(move, board)


def _search_moves(problem: MoveProblem, limit: int | None, besides: frozenset[Board]) -> Searched:
    """Visit every board that costs at most `limit` to reach, and raise Disproved if one is a further goal."""
    least = {problem.start: 0}  # the least cost of each board, so far
    waiting = {0: [problem.start]}  # by cost
    costs = [0]  # a heap of the keys of `waiting`
    tries = 0
    while costs and (limit is None or costs[0] <= limit):
        cost = heappop(costs)
        layer = [board for board in waiting.pop(cost) if least[board] == cost]
        if any(problem.is_goal(board) and board not in besides for board in layer):
            way = f"at a cost of {cost}" if problem.costs else counted(cost, "move")
            raise Disproved(f"a goal lies {way} from the start")
        if cost == limit:
            break
        for board in layer:
            tries += len(problem.allowed)
            if len(least) * (len(board) + _BOARD_OVERHEAD) > MOST_CELLS_STORED or tries > 4 * MOST_TRIES:
                raise TooLarge
            for neighbour, price in _neighbours(problem, board):
                total = cost + price
                is_cheaper = neighbour not in least or total < least[neighbour]
                if is_cheaper and (limit is None or total <= limit):
                    least[neighbour] = total
                    if total not in waiting:
                        heappush(costs, total)
                    waiting.setdefault(total, []).append(neighbour)
    return Searched(len(least))


def _last_place(node: tree.Node, place_of: Mapping[int, int]) -> int:
    """The place in the order of the cells after which the node has a value."""
    return max((place_of[cell] for cell in tree.cells_of(node)), default=0)


def _early_tests(problem: FillProblem, place_of: Mapping[int, int]) -> Iterator[tree.Node]:
    """The conditions, and what each says of its first few items, which can be tested sooner."""
    for condition in problem.conditions:
        test = condition.test
        yield test
        if isinstance(test, tree.Equal | tree.Distinct):
            items = sorted(test.items, key=lambda item: _last_place(item, place_of))
            for count in range(2, min(len(items), _LONGEST_PREFIX + 1)):
                yield type(test)(tuple(items[:count]))


class _Choices:
    """The order of the cells, and the values that are worth trying in each."""

    def __init__(self, problem: FillProblem, witness: Witness) -> None:
        self._domains = problem.domains
        self.order: Sequence[int] = range(problem.shape.size)
        if witness:
            self.order = indices(witness[0]["cells"], problem.shape.size, "a cell")
        if len(self.order) < problem.shape.size:
            raise Rejected("its order leaves out a cell")
        self.place_of = {cell: place for place, cell in enumerate(self.order)}
        self._deciding = {}  # by cell: its weight, the other cells with theirs, and the total
        for step in witness[1:]:
            equation = summed(problem, {**step, "modulus": 0})
            weights = cell_weights(equation)
            last = max(weights, key=self.place_of.__getitem__)
            own_weight = weights.pop(last)
            self._deciding[last] = own_weight, list(weights.items()), equation.total

    def of(self, cell: int, board: Sequence[int]) -> Iterable[int]:
        """With the earlier cells as on this board."""
        if cell not in self._deciding:
            return self._domains[cell]
        own_weight, others, rest = self._deciding[cell]
        for other, weight in others:
            rest -= weight * board[other]
        value, remainder = divmod(rest, own_weight)
        return [value] if not remainder and values.contains(self._domains[cell], value) else []


def _search_fills(problem: FillProblem, besides: frozenset[Board], witness: Witness) -> Searched:
    """Try every value in every cell, in order, and raise Disproved if a further board meets the rules."""
    choices = _Choices(problem, witness)
    tests_at = defaultdict(list)
    for test in _early_tests(problem, choices.place_of):
        tests_at[_last_place(test, choices.place_of)].append(evaluator(test))
    if max(map(values.size, problem.domains)) > MOST_TRIES:
        raise TooLarge
    board = [0] * problem.shape.size
    untried = [iter(choices.of(choices.order[0], board))]  # for each cell, up to the current one
    tries = 0
    while untried:
        place = len(untried) - 1
        cell = choices.order[place]
        tests = tests_at[place]
        for value in untried[place]:
            board[cell] = value
            tries += 1
            if tries > MOST_TRIES:
                raise TooLarge
            if not _passes(tests, board):
                continue
            if place + 1 < len(board):
                untried.append(iter(choices.of(choices.order[place + 1], board)))
                break
            if tuple(board) not in besides:
                raise Disproved(f"the fill {problem.rows(board)} meets the rules")
        else:
            untried.pop()
    return Searched(tries)


def _passes(tests: Sequence[Evaluator], board: Sequence[int]) -> bool:
    for holds in tests:  # noqa: SIM110 (twice as fast as `all`, in the hottest loop)
        if not holds(board):
            return False
    return True


def check(question: Question, proof: Proof) -> Searched:
    """Confirm by search that the answer is no."""
    problem, limit, besides = question.problem, question.limit, question.besides
    if isinstance(problem, MoveProblem) and proof.reductions == [classes.NAME] and not besides:
        return _search_moves(classes.merge_classes(problem), limit, besides)
    if proof.reductions:
        raise Rejected(f"exhaustion can use only {classes.NAME}, and only for the cost of a move puzzle")
    if isinstance(problem, MoveProblem):
        return _search_moves(problem, limit, besides)
    return _search_fills(problem if limit is None else problem.costing_at_most(limit), besides, proof.witness)
