"""As much of a contestant's answer as can be played, for a page that shows where it goes wrong."""

from contextlib import suppress
from dataclasses import replace

from gridproof.io.answers import Claim
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.results import Judgement
from gridproof.solving.search import Search
from gridproof.verify.replay import Rejected, steps

_ROUTING_SECONDS = 2.0


def _swaps_to(problem: MoveProblem, search: Search, board: tuple[int, ...]) -> list[str]:
    """An answer that shows only its board names no swaps, so the page plays some that lead there."""
    if sorted(board) != sorted(problem.start):
        return []
    routed = replace(problem, conditions=(), target=board)
    brief = search.aside().anew().within(_ROUTING_SECONDS).with_options(max_moves=None)
    return brief.settle(routed).moves or []


def playable(problem: Problem, search: Search, claim: Claim | None, judgement: Judgement) -> Judgement:
    """The judgement, with the moves before the first bad one and the board after them."""
    if claim is None or claim.is_impossible:
        return judgement
    if isinstance(problem, FillProblem):
        board = problem.codes(claim.board or [])
        return replace(judgement, board=problem.rows(board) if problem.rows(board) == claim.board else None)
    plan = claim.moves
    if plan is None:
        plan = _swaps_to(problem, search, problem.codes(claim.board or []))
    played = 0
    board = problem.start
    with suppress(Rejected):
        for board in steps(problem, plan):  # noqa: B007 (the last is wanted)
            played += 1
    names = [move.name for move in map(problem.move_named, plan[:played]) if move]
    return replace(judgement, board=problem.rows(board), moves=names)
