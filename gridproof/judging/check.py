"""Judge someone else's answer, as a contest's checker does."""

import json
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gridproof.io.answers import Claim, most_bytes, read_answer
from gridproof.io.boards import described, is_in_doubt, read_final_board
from gridproof.io.files import Unreadable, decode, read_text
from gridproof.io.instances import BoardLike, Instance
from gridproof.io.plans import as_names
from gridproof.io.strict import read_strictly
from gridproof.models.errors import InputError, counted
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.parity import length_parity
from gridproof.results import Judgement
from gridproof.solvers.moves.exact.breadth_first import ends_after_exactly
from gridproof.solving.search import Search, Unfinished, has_answer
from gridproof.verify.ledger import Answer
from gridproof.verify.replay import Rejected, check_fill, check_goal, play_plan
from gridproof.verify.results import Result

_GAP_SECONDS = 5.0  # for the optimum, unless a limit is given or the optimum is required


class Malformed(Rejected):
    """The answer cannot be read, so there is nothing to replay."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the answer cannot be read: {cause}")
        self.cause = cause


class Unrouted(Unfinished):
    """The answer shows a goal and no swaps, and it stays open whether its number of swaps can lead there."""

    def __init__(self, reason: str, answer: Answer) -> None:
        super().__init__(reason)
        self.answer = answer


def check(
    instance: Instance,
    search: Search,
    answer: BoardLike,
    require_optimal: bool,
    notation: str | None,
    strict: bool,
    warn: Callable[[str, bool], None],
) -> tuple[Claim | None, Judgement]:
    """What the answer claims, if it can be read, and the verdict.

    The answer is text, a path, the rows of a fill or a list of moves. `warn` is told what was left out of the
    answer, and whether that is in doubt.
    """
    if not isinstance(answer, str | os.PathLike) and not isinstance(instance.problem, FillProblem):
        answer, strict = json.dumps({"moves": as_names(answer)}), False
    claim = None
    try:
        claim = read_claim(instance, answer, notation, strict)
        if claim.notes:
            warn(described("the answer", claim.notes), is_in_doubt(claim.notes))
        judgement = _judge(instance.problem, search, claim, require_optimal)
    except Rejected as fault:
        judgement = Judgement(status="unknown", verdict="invalid", reason=str(fault))
    except Unfinished as stop:
        judgement = Judgement(status="unknown", verdict="unknown", reason=str(stop))
    return claim, replace(judgement, seconds=search.clock.elapsed())


def read_claim(
    instance: Instance, answer: BoardLike, notation: str | None, strict: bool, most_moves: int | None = None
) -> Claim:
    """Raises Malformed if the answer cannot be read, or with `strict` is not just in the contest format."""
    problem, start = instance.problem, instance.reading
    try:
        if isinstance(answer, bytes):
            answer = decode(answer)
        elif isinstance(answer, os.PathLike):
            answer = read_text(Path(answer), most_bytes=most_bytes(problem))
        if not isinstance(answer, str):
            return Claim(board=read_final_board(answer, start).rows)
        if strict:
            return read_strictly(answer, problem, start, notation, most_moves)
        return read_answer(answer, problem, start, notation)
    except Unreadable:  # which is no verdict on the answer
        raise
    except InputError as error:
        raise Malformed(str(error)) from None


def answer_of(problem: Problem, search: Search, claim: Claim) -> Answer | None:
    """The replayed answer, or None if the claim is that there is none. Raises Rejected if it is invalid."""
    length = claim.cost if claim.moves is None else len(claim.moves)
    if length is not None and not search.settings.allows(length):
        raise Rejected(
            f"it takes {counted(length, 'move')}, and at most {search.settings.max_moves} are allowed"
        )
    return None if claim.is_impossible else _replay(problem, search.aside(), claim)


def _judge(problem: Problem, search: Search, claim: Claim, require_optimal: bool) -> Judgement:
    answer = answer_of(problem, search, claim)
    search = search.but(max_moves=None)
    if answer is None:
        return judge_impossible(search.settle(problem, until=has_answer))
    valid = Judgement(
        status="solved",
        verdict="valid",
        board=problem.rows(answer.board),
        moves=claim.moves,
        cost=problem.signed(answer.cost),
    )
    if valid.cost is None:
        return valid
    if not search.has_limit and not require_optimal:
        search = search.within(_GAP_SECONDS)
    best = search.settle(problem, known=answer)
    valid = replace(
        valid,
        lower_bound=best.lower_bound,
        upper_bound=best.upper_bound,
        gap=None if best.bound is None else abs(valid.cost - best.bound),
        evidence=best.evidence,
        backend=best.backend,
    )
    if valid.gap == 0:
        return replace(valid, status="optimal", verdict="optimal")
    if require_optimal and best.cost != valid.cost:
        if problem.maximizes:
            raise Rejected(f"its value is {valid.cost}, and an answer of value {best.cost} exists")
        raise Rejected(f"it costs {valid.cost}, and an answer of cost {best.cost} exists")
    if require_optimal:
        raise Unfinished(f"the answer is valid, but whether it is optimal is unknown: {best.reason}")
    return valid


def judge_impossible(result: Result) -> Judgement:
    """The verdict on the claim that there is no answer, given the result of a search for one."""
    if result.board is not None:
        raise Rejected("it says impossible, but the puzzle has an answer")
    if result.status == "unknown":
        raise Unfinished(f"whether the puzzle is impossible is unknown: {result.reason}")
    return Judgement(status="impossible", verdict="optimal", evidence=result.evidence, reason=result.reason)


def _replay(problem: Problem, search: Search, claim: Claim) -> Answer:
    if isinstance(problem, MoveProblem) and claim.moves is not None:
        final = play_plan(problem, claim.moves)
        if claim.stray:
            raise Rejected(claim.stray.cause)
        check_goal(problem, final)
        if claim.board and problem.codes(claim.board) != final:
            raise Rejected("its moves do not lead to its board")
        cost = problem.cost_of_plan(claim.moves)
        if claim.cost not in (None, cost):
            raise Rejected(f"it announces a cost of {claim.cost}, and its moves cost {cost}")
        return Answer("the answer", final, cost)
    board = problem.codes(claim.board or [])
    if isinstance(problem, FillProblem):
        check_fill(problem, board)
        return Answer("the answer", board, problem.cost_of(board))
    lost = list(Counter(problem.start) - Counter(board))
    if lost:
        raise Rejected(f"the final board has lost a tile {problem.tile(lost[0])}")
    check_goal(problem, board)
    answer = Answer("the answer", board, claim.cost)
    try:
        _require_reachable(replace(problem, conditions=(), target=board), search, claim.cost or 0)
    except Unfinished as stop:
        raise Unrouted(str(stop), answer) from None
    return answer


def _require_reachable(problem: MoveProblem, search: Search, count: int) -> None:
    """The answer names no swaps, so find some: exactly `count` of them must lead to the target.

    A shorter plan of the same parity will do, as any swap can be made and undone.
    """
    swaps = counted(count, "swap")
    if length_parity(problem) == (count + 1) % 2:
        parity = "even" if count % 2 else "odd"
        raise Rejected(f"the board cannot be reached in exactly {swaps}: it takes an {parity} number")
    found = search.but(max_moves=count).settle(problem, until=has_answer)
    if found.status == "impossible" or (found.lower_bound or 0) > count:
        raise Rejected(f"the board cannot be reached in {swaps}")
    if found.cost is None:
        raise Unfinished(f"whether {swaps} can reach the board is unknown: {found.reason}")
    can_waste_two = any(problem.may_play(move, problem.start) for move in problem.moves)
    if found.cost == count or (can_waste_two and (count - found.cost) % 2 == 0):
        return
    # Equal tiles hide the parity, so nothing short of walking there will tell.
    ends_there = search.call("search", ends_after_exactly, problem, count, search.budget.effort)
    if ends_there is None:
        raise Unfinished(f"whether exactly {swaps} can reach the board is unknown: the effort ran out")
    if not ends_there:
        raise Rejected(f"the board can be reached in {found.cost}, but not in exactly {swaps}")
