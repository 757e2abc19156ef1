"""Ground a puzzle on a board as its author means it, or refuse where that is in doubt.

What is meant is written into the puzzle, so a certificate holds it and the checker needs none of this.
"""

from collections.abc import Hashable
from typing import Any

from gridproof.io import tile_order
from gridproof.io.boards import Reading
from gridproof.io.clues import Flagged
from gridproof.io.errors import ReadError
from gridproof.io.move_names import TERMS, with_own_names
from gridproof.io.notation import SHIFT_KINDS
from gridproof.io.pitfalls import require_meaningful_rules
from gridproof.io.reader.game_ids import Game, game_of
from gridproof.io.zeros import may_count_from_zero
from gridproof.models.errors import clipped
from gridproof.models.grounding import Grounder
from gridproof.models.kinds import kinds_of
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows
from gridproof.models.structure.moves import find_gap

_PRESETS = {"Sixteen": "shiftit", "Fifteen": "15puzzle or 8puzzle", "Twiddle": "twiddle"}


def _plays(game: Game, puzzle: Puzzle, problem: Problem) -> bool:
    """Whether the puzzle has the game's moves. A table of moves is taken at its author's word."""
    kinds = set(kinds_of(puzzle.moves))
    if not isinstance(problem, MoveProblem) or not kinds:
        return isinstance(problem, MoveProblem)
    if game.name == "Fifteen":  # its gap ends last, where "sorted" would put it first
        return kinds == {"swap"} and find_gap(problem) == 0 and puzzle.target != "sorted"
    return kinds <= set(SHIFT_KINDS) if game.name == "Sixteen" else kinds == {"turn"} and game.block == 2


def _require_same_game(board: Any, source: str, puzzle: Puzzle, problem: Problem) -> None:
    game = game_of(board)
    if game is None or _plays(game, puzzle, problem):
        return
    if game.block not in (None, 2):
        cause = f"it turns blocks of {game.block}x{game.block}, which need a table of moves"
    else:
        cause = f"this puzzle has other moves or another goal; use {_PRESETS[game.name]}, or give rows"
    raise ReadError(f"this is a game ID of {game.name}, and {cause}", source=source)


def _texts(reading: Reading) -> list[str]:
    return list(map(str, reading.shape.unfold(reading.rows)))


def _require_plain_order(reading: Reading, board: Any, source: str, puzzle: Puzzle, problem: Problem) -> None:
    if reading.first_text is None or not isinstance(problem, MoveProblem):
        return
    tiles = _texts(reading)
    pair = tile_order.misordered(tiles)
    if pair is None or tile_order.are_quoted(tiles, board):
        return
    if puzzle.target == "sorted" or tile_order.orders_tiles(problem):
        line, tile = reading.first_text
        earlier, later = map(clipped, pair)
        cause = f"{clipped(tile)!r} is not an integer, and as text {earlier!r} comes before {later!r}"
        remedy = "give their order with --target" if puzzle.target == "sorted" else "write them as integers"
        raise ReadError(f"{cause}; {remedy}, or put them in quotes to order them as text", line, source)


def _require_zeros_are_blanks(reading: Reading, source: str, grounder: Grounder, problem: Problem) -> None:
    if isinstance(problem, FillProblem) and may_count_from_zero(reading, problem, grounder):
        top = problem.values[-1]
        remedy = f'if it does, say so with --values "range({top})", and if each 0 is a blank, with --blank 0'
        raise ReadError(f"it has 0 and no {top}, so it may count from 0; {remedy}", source=source)


class Interpreter:
    """For the boards of one puzzle. If it `is_literal`, it takes all as it stands, as the checker does."""

    def __init__(self, grounder: Grounder, flagged: Flagged, is_literal: bool) -> None:
        self._puzzle = grounder.puzzle
        self._flagged = flagged
        self._is_literal = is_literal
        terms = [getattr(self._puzzle, key) or "" for key in TERMS]
        self._names_moves = any("move" in text for text in terms) or flagged.notation == "loopover"
        self._grounder = grounder
        self._made_for: tuple[Rows | None, Hashable] = None, None  # the target, and a shape if that matters
        self._checked: Hashable = None  # the kind of board on which the rules were last found meaningful

    def _by_value(self, reading: Reading, source: str) -> Rows | None:
        """The target that "sorted" stands for, if the tiles are numbers, and not all integers."""
        if self._puzzle.target != "sorted" or not reading.first_text:
            return None
        tiles = tile_order.sorted_by_value(_texts(reading), source)
        return None if tiles is None else reading.shape.fold(tiles)

    def _grounder_for(self, reading: Reading, target: Rows | None) -> Grounder:
        wanted = target, reading.shape if self._names_moves else None
        if wanted != self._made_for:
            puzzle = self._puzzle.replace(target=target or self._puzzle.target)
            if self._names_moves:
                puzzle = with_own_names(puzzle, reading.rows, self._flagged)
            self._grounder, self._made_for = Grounder(puzzle), wanted
        return self._grounder

    def _require_meaningful_rules(self, grounder: Grounder, reading: Reading, problem: Problem) -> None:
        tiles = problem.tiles if isinstance(problem, MoveProblem) else None
        kind = problem.shape, tiles, repr(reading.rows) if grounder.names_start else None
        if kind != self._checked:
            require_meaningful_rules(grounder.puzzle, reading.rows, problem)
            self._checked = kind

    def grounded(
        self, reading: Reading, target: Rows | None, board: Any, source: str
    ) -> tuple[Puzzle, Problem]:
        """The puzzle as it is meant, and its problem. `target` has been read, and `board` is as given."""
        if self._is_literal:
            puzzle = self._puzzle.replace(target=target or self._puzzle.target)
            return puzzle, Grounder(puzzle)(reading.rows)
        grounder = self._grounder_for(reading, target or self._by_value(reading, source))
        puzzle, problem = grounder.puzzle, grounder(reading.rows)
        _require_same_game(board, source, puzzle, problem)
        self._require_meaningful_rules(grounder, reading, problem)
        _require_plain_order(reading, board, source, puzzle, problem)
        _require_zeros_are_blanks(reading, source, grounder, problem)
        return puzzle, problem
