"""`exhaustion`: the checker searches the whole space itself, as plainly as it can be done."""

from collections import defaultdict
from collections.abc import Iterator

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


class TooLarge(Rejected):
    """The checker will not search so far, which says nothing against the claim."""

    def __str__(self) -> str:
        return "the space is too large to search by exhaustion"


def _search_moves(problem: MoveProblem, limit: int | None) -> str:
    seen, front, depth, tries = {problem.start}, [problem.start], 0, 0
    while front and (limit is None or depth <= limit):
        if any(map(problem.is_goal, front)):
            raise Rejected(f"a goal lies {counted(depth, 'move')} from the start")
        boards, front, depth = front if depth != limit else [], [], depth + 1
        for board in boards:
            tries += len(problem.allowed)
            if len(seen) * (len(board) + 10) > MOST_CELLS_STORED or tries > 4 * MOST_TRIES:
                raise TooLarge
            for move in problem.allowed.values():
                if problem.may_play(move, board):
                    move.play(cells := list(board))
                    if (after := tuple(cells)) not in seen:
                        seen.add(after)
                        front.append(after)
    return f"the moves reach only {counted(len(seen), 'board')}, and none is a goal"


def _early_tests(problem: FillProblem) -> Iterator[tree.Node]:
    """The conditions, and what each says of its first few items, which can be tested sooner."""
    for condition in problem.conditions:
        yield (test := condition.test)
        if isinstance(test, tree.Equal | tree.Distinct):
            items = sorted(test.items, key=lambda item: max(tree.cells_of(item), default=0))
            yield from (type(test)(tuple(items[:count])) for count in range(2, min(len(items), 100)))


def _search_fills(problem: FillProblem) -> str:
    due = defaultdict(list)  # each test waits for its last cell
    for test in _early_tests(problem):
        due[max(tree.cells_of(test), default=0)].append(evaluator(test))
    if max(map(values.size, problem.domains)) > MOST_TRIES:
        raise TooLarge
    board, untried = [0] * problem.shape.size, [iter(problem.domains[0])]
    for _ in range(MOST_TRIES):
        if not untried:
            return "every way to fill the board breaks a rule"
        cell = len(untried) - 1
        if (value := next(untried[cell], None)) is None:
            untried.pop()
            continue
        board[cell] = value
        if all(holds(board) for holds in due[cell]):
            if cell + 1 == len(board):
                raise Rejected(f"the fill {problem.rows(board)} meets the rules")
            untried.append(iter(problem.domains[cell + 1]))
    raise TooLarge


def check(problem: Problem, limit: int | None, certificate: Certificate) -> str:
    if isinstance(problem, MoveProblem) and certificate.reductions == [classes.NAME]:
        return _search_moves(classes.merge_classes(problem), limit)
    if certificate.reductions:
        raise Rejected(f"exhaustion can use only {classes.NAME}, and only on a move puzzle")
    if isinstance(problem, MoveProblem):
        return _search_moves(problem, limit)
    return _search_fills(problem if limit is None else problem.costing_at_most(limit))
