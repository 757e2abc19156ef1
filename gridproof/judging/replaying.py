"""As much of a contestant's answer as can be played, and where it goes wrong, for a page to show."""

from collections import Counter
from dataclasses import replace

from gridproof.io.answers import Claim
from gridproof.models.faults import telling_items
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import Board
from gridproof.render.scene import Failure
from gridproof.results import Judgement


def _cells_at_fault(broken: Condition | None, board: Board) -> list[int]:
    if broken is None:
        return []
    is_about_items = isinstance(broken.test, tree.Distinct | tree.Equal)
    parts = telling_items(broken.test, board) if is_about_items else [broken.test]
    return sorted({cell for part in parts for cell in tree.cells_of(part)})


def _wrong_cells(problem: Problem, board: Board) -> list[int]:
    """Those that hold what they must not, or else those of the first rule that is broken."""
    if isinstance(problem, FillProblem):
        wrong = [
            cell
            for cell, (tile, given) in enumerate(zip(board, problem.givens))
            if given not in (None, tile) or not problem.allows(tile)
        ]
    else:
        surplus = Counter(board) - Counter(problem.start)
        wrong = [cell for cell, tile in enumerate(board) if tile in surplus]
        wrong = wrong or [cell for cell, tile in problem.wanted if board[cell] != tile]
    return wrong or _cells_at_fault(problem.broken_condition(board), board)


def _played(problem: MoveProblem, claim: Claim) -> tuple[list[str], Board, Failure]:
    """The moves up to the first bad one. One that breaks `always` is played too, to show its board."""
    board = list(problem.start)
    played: list[str] = []
    for word in claim.moves or ():
        move = problem.move_named(word)
        if move is None:
            return played, board, Failure(word=word)
        if not problem.may_play(move, board):
            return played, board, Failure(move.cells, barred=move.name)
        move.play(board)
        played.append(move.name)
        broken = problem.broken_always(board)
        if broken:
            return played, board, Failure(_cells_at_fault(broken, board), is_last_move=True)
    if claim.stray:
        return played, board, Failure(word=claim.stray.word)
    return played, board, Failure(_wrong_cells(problem, board))


def playable(problem: Problem, claim: Claim | None, judgement: Judgement) -> tuple[Judgement, Failure | None]:
    """The judgement with the contestant's own moves and board, and if it is invalid, where that shows."""
    failure = Failure()
    if claim is not None and claim.moves is not None and isinstance(problem, MoveProblem):
        moves, board, failure = _played(problem, claim)
        judgement = replace(judgement, board=problem.rows(board), moves=moves)
    elif claim is not None and claim.board is not None:
        board = problem.codes(claim.board)
        failure = Failure(_wrong_cells(problem, board))
        has_known_tiles = problem.rows(board) == claim.board
        judgement = replace(judgement, board=problem.rows(board) if has_known_tiles else None)
    return judgement, failure if judgement.verdict == "invalid" else None
