"""`table`: the distance of every board that can reach a goal, checked move by move with no search.

Suppose that the boards at distance 0 are just the goals. Suppose that for each move from any board to a
listed one, the first is listed too, and at most the move's cost further out. Then no board is nearer than the
table says, and one that it leaves out reaches no goal. Suppose also that each board but a goal has a move
that lowers its distance by just the move's cost. Then no board is further than the table says.

The table has one byte for each cell of each board, the place of its tile among the different tiles. The
boards come in the order of their distances, and the claim says how many lie at each.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gridproof.models.grounding import Grounder
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.reductions import classes
from gridproof.models.reductions.arrangement import arrangement
from gridproof.verify.certificate import Certificate
from gridproof.verify.evidence.facts import only_board
from gridproof.verify.question import Board, Question
from gridproof.verify.replay import Rejected

MOST_CELLS = 256


class Table(NamedTuple):
    """Each of its `boards` stands for so many real `copies`. The `questions` ask for a goal that it lacks."""

    boards: int
    copies: int
    moves: int
    unreachable: int
    questions: list[Question]


def _tiles(problem: MoveProblem, board: bytes) -> Board:
    return tuple(problem.tiles[place] for place in board)


def _read(problem: MoveProblem, table: bytes, sizes: list[int]) -> dict[bytes, int]:
    """The distance of each board."""
    size = problem.shape.size
    if min(sizes, default=0) < 0 or sum(sizes) * size != len(table) or sizes[-1:] == [0]:
        raise Rejected("its distances do not add up to the boards of its table")
    boards = (table[at : at + size] for at in range(0, len(table), size))
    distances = {next(boards): distance for distance, count in enumerate(sizes) for _ in range(count)}
    if len(distances) != sum(sizes):
        raise Rejected("its table lists a board twice")
    stock = sorted(map(problem.tiles.index, problem.start))
    if any(sorted(board) != stock for board in distances):
        raise Rejected("its table has a board with other tiles than the start")
    return distances


def _ways_in(problem: MoveProblem, undoings: list[bytes], board: bytes) -> Iterator[tuple[bytes, int]]:
    """Each board from which a move leads to this one, with the cost of that move."""
    padded = board.ljust(MOST_CELLS)
    if not problem.is_restricted and not problem.costs:
        yield from [(undoing.translate(padded), 1) for undoing in undoings]
    elif not problem.broken_always(_tiles(problem, board)):
        for move, undoing in zip(problem.moves, undoings):
            before = undoing.translate(padded)
            tiles = _tiles(problem, before)
            if problem.may_play(move, tiles):
                yield before, problem.cost_of_move(move, tiles)


def _require_consistent(problem: MoveProblem, distances: dict[bytes, int]) -> None:
    undoings = [bytes(move.inverse().sources(problem.shape.size)) for move in problem.moves]
    without_a_way = {board for board, distance in distances.items() if distance}
    for board, distance in distances.items():
        for before, cost in _ways_in(problem, undoings, board):
            listed = distances.get(before)
            if listed is None or listed > distance + cost:
                raise Rejected("its table leaves out a board, or puts one too far from the goals")
            if listed == distance + cost:
                without_a_way.discard(before)
    if without_a_way:
        raise Rejected("its table puts a board nearer to the goals than any move allows")


def _goals(problem: MoveProblem, distances: dict[bytes, int]) -> frozenset[Board]:
    """The boards at distance 0, which must be goals."""
    nearest = frozenset(_tiles(problem, board) for board, distance in distances.items() if distance == 0)
    if not all(map(problem.is_goal, nearest)):
        raise Rejected("its table has a board at distance 0 that is no goal")
    return nearest


def _about_goals(problem: MoveProblem, goals: frozenset[Board]) -> list[Question]:
    """Whether the tiles make a goal besides these. That needs no asking if the target allows only one."""
    return [] if goals and only_board(problem) else [Question(arrangement(problem), None, goals)]


def _require_hardest(
    problem: MoveProblem, merged: MoveProblem, certificate: Certificate, distances: dict[bytes, int]
) -> None:
    """The certificate's board must lie at the greatest distance, and its cost must be that distance."""
    board = problem.codes(certificate.board) if certificate.board else ()
    if distances and sorted(board) == sorted(problem.start) and problem.rows(board) == certificate.board:
        class_of = dict(zip(problem.start, merged.start))
        distance = distances.get(bytes(merged.tiles.index(class_of[tile]) for tile in board))
        holds = distance == certificate.cost == max(distances.values())
    else:
        holds = not distances and (certificate.board, certificate.cost) == (None, None)
    if not holds:
        raise Rejected("its board and its cost are not those of the greatest distance")


def require_census(puzzle: Puzzle, problem: Problem) -> MoveProblem:
    """The problem, if its boards have distances. The prover asks this too, so both refuse the same."""
    if not isinstance(problem, MoveProblem):
        raise Rejected("a census is of a move puzzle; for a fill puzzle, use count")
    if Grounder(puzzle).always_names_start:
        raise Rejected("a census cannot be taken if `always` names `start`, which differs for each board")
    return problem


def check(problem: Problem, certificate: Certificate) -> Table:
    """Confirm the certificate's distances, as long as its table has every goal."""
    proof = certificate.proofs[0] if certificate.proofs else None
    if proof is None or proof.evidence != "table" or proof.table is None:
        raise Rejected("a census needs its table")
    further_claims = certificate.moves, certificate.lower_bound, certificate.unique, certificate.count
    has_further_claim = further_claims != (None, None, None, None) or certificate.others or certificate.clash
    if certificate.status != "solved" or has_further_claim:
        raise Rejected("a census goes with no other claim")
    problem = require_census(Puzzle(**certificate.puzzle), problem)
    if problem.shape.size > MOST_CELLS:
        raise Rejected(f"a census has at most {MOST_CELLS} cells")
    if proof.reductions not in ([], [classes.NAME]):
        raise Rejected(f"a census can use only {classes.NAME}")
    rows = certificate.board
    if rows and list(map(len, rows)) != [problem.shape.width] * problem.shape.height:
        raise Rejected(f"its board is not {problem.shape}")

    merged = classes.merge_classes(problem) if proof.reductions else problem
    total = count_orderings(problem.start)
    copies = total // count_orderings(merged.start)
    claimed = certificate.distances or []
    if any(count % copies for count in claimed):
        raise Rejected(f"each board of its table stands for {copies}, which does not divide its distances")
    distances = _read(merged, proof.table, [count // copies for count in claimed])
    goals = _goals(merged, distances)
    _require_consistent(merged, distances)
    _require_hardest(problem, merged, certificate, distances)
    return Table(len(distances), copies, len(merged.moves), total - sum(claimed), _about_goals(merged, goals))
