"""Replay a certificate's answers, and say what is then left to prove."""

from dataclasses import replace

from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.verify.certificate import Certificate
from gridproof.verify.evidence.facts import only_board
from gridproof.verify.question import Board, Question, indices
from gridproof.verify.replay import Rejected, check_fill, check_plan
from gridproof.verify.results import Grid


def _replayed(problem: Problem, rows: Grid | None, moves: list[str] | None) -> tuple[Board, int | None]:
    """The answer's board, and its cost as one to be minimized. Raises Rejected if it is no answer."""
    if rows is None:
        raise Rejected("it holds no final board")
    if isinstance(problem, FillProblem):
        if list(map(len, rows)) != [problem.shape.width] * problem.shape.height:
            raise Rejected(f"its board is not {problem.shape}")
        board = problem.codes(rows)
        check_fill(problem, board)
        cost = problem.cost_of(board)
    else:
        board = check_plan(problem, moves or [])
        cost = problem.cost_of_plan(moves or [])
    if problem.rows(board) != rows or (moves is None) != isinstance(problem, FillProblem):
        raise Rejected("its moves do not lead to its board")
    return board, cost


def _answers(problem: Problem, certificate: Certificate) -> dict[Board, int | None]:
    """The different final boards of the certificate's answers, each with its cost."""
    if certificate.status in ("impossible", "unknown"):
        answer = certificate.board, certificate.moves, certificate.cost
        if answer != (None, None, None) or certificate.others:
            raise Rejected("it claims to have no answer, and holds one")
        return {}
    board, cost = _replayed(problem, certificate.board, certificate.moves)
    if problem.signed(cost) != certificate.cost:
        raise Rejected(f"it states the cost {certificate.cost}, but its answer costs {problem.signed(cost)}")
    others = dict(_replayed(problem, other.get("board"), other.get("moves")) for other in certificate.others)
    return others | {board: cost}


def _only_the_clash(problem: Problem, clash: dict[str, list[int]]) -> Problem:
    """With fewer givens and rules. If this has no fill, the whole has none."""
    if not isinstance(problem, FillProblem):
        raise Rejected("only a fill has givens and rules that clash")
    cells = set(indices(clash["givens"], problem.shape.size, "a cell"))
    rules = indices(clash["rules"], len(problem.conditions), "a rule")
    return replace(
        problem,
        givens=tuple(given if cell in cells else None for cell, given in enumerate(problem.givens)),
        conditions=tuple(problem.conditions[rule] for rule in rules),
    )


def _about_cost(problem: Problem, certificate: Certificate) -> list[Question]:
    """What the status and the lower bound claim."""
    has_cost = isinstance(problem, MoveProblem) or problem.cost is not None
    cost = problem.signed(certificate.cost)
    bound = certificate.lower_bound
    if bound is not None and (not has_cost or problem.maximizes):
        raise Rejected("it claims a lower bound, but the puzzle has no cost to minimize")
    if certificate.status == "impossible" and bound is None:
        return [Question(_only_the_clash(problem, certificate.clash) if certificate.clash else problem)]
    if certificate.clash:
        raise Rejected("it names givens and rules that clash, but does not claim that there is no answer")
    if certificate.status == "optimal" and bound in (None, cost):
        if cost is None:
            raise Rejected("it claims an optimum, but the puzzle has no cost")
        return [Question(problem, cost - 1)]
    if certificate.status == "solved" and bound is None:
        return []
    if bound is None or certificate.status not in ("solved", "unknown"):
        raise Rejected("its lower bound does not go with its status")
    if cost is not None and cost < bound:
        raise Rejected(f"it claims that no answer costs less than {bound}, and holds one of cost {cost}")
    return [Question(problem, bound - 1)]


def _about_others(
    problem: Problem, certificate: Certificate, answers: dict[Board, int | None]
) -> list[Question]:
    """What `unique` and `count` claim: that there is no answer besides these."""
    # For a fill with a cost, the two count other things.
    if certificate.unique and certificate.count is not None:
        raise Rejected("it claims both uniqueness and a count")
    claimed = 1 if certificate.unique else certificate.count
    if len(answers) != claimed:
        raise Rejected(f"it claims {claimed} different answers, and holds {len(answers)}")
    if certificate.status == "impossible":
        return []
    if isinstance(problem, FillProblem) and (problem.cost is None or not certificate.unique):
        return [Question(problem, None, frozenset(answers))]
    optimum = problem.signed(certificate.cost)
    if certificate.status != "optimal" or set(answers.values()) != {optimum}:
        raise Rejected("it counts the best answers, and not all of its own are optimal")
    if isinstance(problem, MoveProblem) and only_board(problem):
        return []
    return [Question(problem, optimum, frozenset(answers))]


def questions(problem: Problem, certificate: Certificate) -> list[Question]:
    """The claim holds if the answer to each of these is no. Raises Rejected if it cannot hold."""
    answers = _answers(problem, certificate)
    about_cost = _about_cost(problem, certificate)
    if certificate.unique is None and certificate.count is None:
        return about_cost
    if certificate.status == "unknown":
        raise Rejected("it counts the answers, and does not know whether there is one")
    return _about_others(problem, certificate, answers) + about_cost
