"""`exhaustion`: the checker searches the whole space itself, as plainly as it can be done.

A move puzzle is searched by Dijkstra's algorithm, which is breadth first where every move costs 1, and a fill
by backtracking. Neither shares code with the solvers.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush

from gridproof.models import values
from gridproof.models.errors import counted
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import classes
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.verify.certificate import Certificate
from gridproof.verify.replay import Rejected

# These may grow, and never shrink: a certificate that passes today must always pass.
MOST_CELLS_STORED = 20_000_000
MOST_TRIES = 5_000_000

_BOARD_OVERHEAD = 10  # what storing a board takes beside its cells, counted in cells
_LONGEST_PREFIX = 99

_Board = tuple[int, ...]


class TooLarge(Rejected):
    """The checker will not search so far, which says nothing against the claim."""

    def __str__(self) -> str:
        return "the space is too large to search by exhaustion"


def _neighbours(problem: MoveProblem, board: _Board) -> Iterator[tuple[_Board, int]]:
    """The boards that lie one move from this one, each with the cost of that move."""
    for move in problem.allowed.values():
        after = problem.after(move, board)
        if after is not None:
            yield after, problem.cost_of_move(move, board)


def _search_moves(problem: MoveProblem, limit: int | None) -> str:
    """Visit every board that costs at most `limit` to reach, and raise Rejected if one is a goal."""
    least = {problem.start: 0}  # the least cost of each board, so far
    waiting = {0: [problem.start]}  # by cost
    costs = [0]  # a heap of the keys of `waiting`
    tries = 0
    while costs and (limit is None or costs[0] <= limit):
        cost = heappop(costs)
        layer = [board for board in waiting.pop(cost) if least[board] == cost]
        if any(map(problem.is_goal, layer)):
            way = f"at a cost of {cost}" if problem.costs else counted(cost, "move")
            raise Rejected(f"a goal lies {way} from the start")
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
    return f"the moves reach only {counted(len(least), 'board')}, and none is a goal"


def _last_cell(node: tree.Node) -> int:
    """The cell after which the node has a value, when cells are filled in order."""
    return max(tree.cells_of(node), default=0)


def _early_tests(problem: FillProblem) -> Iterator[tree.Node]:
    """The conditions, and what each says of its first few items, which can be tested sooner."""
    for condition in problem.conditions:
        test = condition.test
        yield test
        if isinstance(test, tree.Equal | tree.Distinct):
            items = sorted(test.items, key=_last_cell)
            for count in range(2, min(len(items), _LONGEST_PREFIX + 1)):
                yield type(test)(tuple(items[:count]))


def _search_fills(problem: FillProblem) -> str:
    """Try every value in every cell, in order, and raise Rejected if a full board meets the rules."""
    tests_at = defaultdict(list)
    for test in _early_tests(problem):
        tests_at[_last_cell(test)].append(evaluator(test))
    if max(map(values.size, problem.domains)) > MOST_TRIES:
        raise TooLarge
    board = [0] * problem.shape.size
    untried = [iter(problem.domains[0])]  # the values that are left for each cell, up to the current one
    for _ in range(MOST_TRIES):
        if not untried:
            return "every way to fill the board breaks a rule"
        cell = len(untried) - 1
        value = next(untried[cell], None)
        if value is None:
            untried.pop()
            continue
        board[cell] = value
        if all(holds(board) for holds in tests_at[cell]):
            if cell + 1 == len(board):
                raise Rejected(f"the fill {problem.rows(board)} meets the rules")
            untried.append(iter(problem.domains[cell + 1]))
    raise TooLarge


def check(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    """Confirm by search that no answer costs at most `limit`, or with None that there is none."""
    if isinstance(problem, MoveProblem) and certificate.reductions == [classes.NAME]:
        return _search_moves(classes.merge_classes(problem), limit)
    if certificate.reductions:
        raise Rejected(f"exhaustion can use only {classes.NAME}, and only on a move puzzle")
    if isinstance(problem, MoveProblem):
        return _search_moves(problem, limit)
    return _search_fills(problem if limit is None else problem.costing_at_most(limit))
