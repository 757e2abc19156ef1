"""Ground a puzzle on a board as its author means it, or refuse where that is in doubt.

A guard or a cost may name a move in any way that `forbid` may, and such names get our own spelling. Decimals
get a target by value. What is meant is written into the puzzle, so a certificate holds it and the checker
needs none of this.
"""

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import Any

from gridproof.io import pitfalls, tile_order
from gridproof.io.boards import Reading
from gridproof.io.clues import TERMS, Flagged
from gridproof.io.errors import ReadError
from gridproof.io.notation import counts_from_far_side, names_in_notation, own_name
from gridproof.io.pitfalls import operands_of
from gridproof.io.rationals import rules_of_letters
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.grounding import Grounder, ground_puzzle
from gridproof.models.kinds import allowed_moves, usual_name
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.operands import word_of
from gridproof.models.rules.parser import parse
from gridproof.models.shape import Rows, Shape, flatten
from gridproof.models.structure.moves import find_gap

_MOST_SUGGESTED = 1000


def _is_the_move(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "move"


def _compared(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """The two sides of each equality, both ways round, and of each `in`, for which the flag is set."""
    if isinstance(node, ast.Compare):
        for operator, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators])):
            if isinstance(operator, ast.Eq | ast.NotEq):
                yield from [(left, right, False), (right, left, False)]
            elif isinstance(operator, ast.In | ast.NotIn):
                yield left, right, True


def _met_by_move(node: ast.AST) -> list[ast.expr]:
    """What `move` is compared with, or looked up in."""
    if isinstance(node, ast.Subscript) and _is_the_move(node.slice):
        return [node.value]
    return [other for one, other, _ in _compared(node) if _is_the_move(one)]


def _searched_for_move(node: ast.AST) -> list[ast.expr]:
    return [other for one, other, is_in in _compared(node) if is_in and _is_the_move(one)]


def _met_by_a_part(node: ast.AST) -> Iterator[ast.expr]:
    """As the 'R' in `move[0] == 'R'` or in `'R' in move`."""
    for one, other, is_in in _compared(node):
        if isinstance(one, ast.Subscript) and _is_the_move(one.value):
            yield other
        elif is_in and _is_the_move(other):
            yield one


def _takes_move_apart(key: str, expression: str) -> bool:
    nodes = list(ast.walk(parse(key, expression).root))
    return sum(map(_is_the_move, nodes)) > sum(len(_met_by_move(node)) for node in nodes)


def _texts(
    parts_of: Callable[[ast.AST], Iterable[ast.AST]], puzzle: Puzzle, board: Rows
) -> Iterator[tuple[str, str | None]]:
    """Each text that those parts of the terms hold, after its key. A number stands as None."""
    for source, _, operand in operands_of(parts_of, puzzle, board):
        for item in operand if isinstance(operand, list | tuple) else [operand]:
            if source.where in TERMS and (isinstance(item, int) or word_of(item) is not None):
                yield source.where, word_of(item)


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, Mapping):
        return {change(key): _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_with_texts(item, change) for item in value)
    return change(value) if isinstance(value, str) else value


def _with_quoted_texts(key: str, expression: str, change: Callable[[str], str]) -> str:
    root = parse(key, expression).root
    before = ast.unparse(root)
    for node in ast.walk(root):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = change(node.value)
    after = ast.unparse(root)
    return expression if after == before else after


class _Speller:
    """Spells those texts that meet `move`, and leaves the others alone."""

    def __init__(self, puzzle: Puzzle, board: Rows, shape: Shape) -> None:
        moves = Grounder(puzzle).described_moves(shape)
        self._known = allowed_moves(shape.rectangle, moves, inverses=puzzle.inverses)
        self._shape = shape
        self._met = {text: key for key, text in _texts(_met_by_move, puzzle, board)}
        searched = operands_of(_searched_for_move, puzzle, board)
        self._searched = {word_of(operand) for _, _, operand in searched}
        if None in self._met:
            raise InputError(
                f"{self._met[None]}: move is a name, such as {next(iter(self._known))!r}, and no number"
            )
        for key, part in set(_texts(_met_by_a_part, puzzle, board)):
            self._require_part(key, part or "")

    def _require_part(self, key: str, part: str) -> None:
        for spelling in part, part.upper(), part.lower():
            if any(spelling in name for name in self._known):
                if spelling != part:
                    raise InputError(f"{key}: no move has {part!r} in its name; did you mean {spelling!r}?")
                return

    def _name(self, place: str, notation: str | None, word: str) -> str:
        try:
            name = own_name(word, notation, self._shape) if notation else word
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        for spelling in name, usual_name(name):
            if spelling in self._known:
                return spelling
        hint = suggest(word, names_in_notation(islice(self._known, _MOST_SUGGESTED), notation))
        raise InputError(f"{place}: {clipped(word)!r} is not a move on a {self._shape} board; {hint}")

    def spelled(self, place: str, notation: str | None, text: str) -> str:
        """A text in which `move` is sought may list several, as 'R1 R2' or 'FRU' does."""
        if text not in self._met or (text in self._searched and set(text) <= self._known.keys()):
            return text
        words = text.replace(",", " ").split() if text in self._searched else [text]
        return " ".join(self._name(place, notation, word) for word in words)


def _with_own_names(puzzle: Puzzle, board: Rows, flagged: Flagged) -> Puzzle:
    """The puzzle with our name for each move that it names. What options have set is in their notation."""
    shape = Shape.of(board, puzzle.holes)
    if flagged.notation == "loopover":
        far = {
            word: own_name(word, "loopover", shape) for word in puzzle.forbid if counts_from_far_side(word)
        }
        puzzle = puzzle.replace(forbid=[far.get(word, word) for word in puzzle.forbid])
    terms = {key: getattr(puzzle, key) for key in TERMS if getattr(puzzle, key)}
    if "move" in puzzle.params or not any("move" in parse(*term).names() for term in terms.items()):
        return puzzle

    speller = _Speller(puzzle, board, shape)
    changes = {}
    params = dict(puzzle.params)
    for key, expression in terms.items():
        notation = flagged.notation if key in flagged.terms else None
        if notation not in (None, "codeforces") and _takes_move_apart(key, expression):
            raise InputError(f"{key}: under --notation {notation}, compare move only with whole names")
        changes[key] = _with_quoted_texts(key, expression, partial(speller.spelled, key, notation))
        for name in parse(key, expression).names() & params.keys():
            notation = flagged.notation if name in flagged.params else None
            spelled = partial(speller.spelled, f"parameter {name!r}", notation)
            params[name] = _with_texts(puzzle.params[name], spelled)
    return puzzle.replace(**changes, params=params)


def gap_tile(puzzle: Puzzle, rows: Rows) -> int | None:
    """The tile for the one None among these numbers, if the guard makes that tile the gap."""
    if not puzzle.guard:
        return None
    count = sum(not isinstance(tile, str) for tile in flatten(rows))
    for tile in 0, count:
        board = [[tile if own is None else own for own in row] for row in rows]
        with suppress(InputError):
            problem = ground_puzzle(puzzle.replace(target="sorted"), board)
            assert isinstance(problem, MoveProblem)
            can_move = any(problem.may_swap(tile, other) for other in problem.tiles)
            if can_move and find_gap(problem) == tile:
                return tile
    return None


def _grounds(puzzle: Puzzle, board: Rows) -> bool:
    try:
        ground_puzzle(puzzle.replace(target=puzzle.target and "sorted"), board)
    except InputError:
        return False
    return True


def _require_numbers_if_needed(puzzle: Puzzle, reading: Reading, source: str) -> None:
    """Where the puzzle grounds on numbers and not on text, the fault lies in the first tile of text."""
    if reading.first_text is None:
        return
    shape = reading.shape
    numbers = shape.fold(range(shape.size))
    texts = shape.fold([f"t{tile}" for tile in range(shape.size)])
    if not _grounds(puzzle, texts) and _grounds(puzzle, numbers):
        line, tile = reading.first_text
        cause = f"{clipped(tile)!r} is not an integer, and the rules need numbers"
        raise ReadError(cause, line, source) from None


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

    def _grounder_for(self, reading: Reading, target: Rows | None) -> Grounder:
        wanted = target, reading.shape if self._names_moves else None
        if wanted != self._made_for:
            puzzle = self._puzzle.replace(target=target or self._puzzle.target)
            if self._names_moves:
                puzzle = _with_own_names(puzzle, reading.rows, self._flagged)
            self._grounder, self._made_for = Grounder(puzzle), wanted
        return self._grounder

    def _require_meaningful_rules(self, grounder: Grounder, reading: Reading, problem: Problem) -> None:
        tiles = problem.tiles if isinstance(problem, MoveProblem) else None
        kind = problem.shape, tiles, repr(reading.rows) if grounder.names_start else None
        if kind != self._checked:
            pitfalls.require_meaningful_rules(grounder.puzzle, reading.rows, problem)
            self._checked = kind

    def grounded(
        self, reading: Reading, target: Rows | None, board: Any, source: str
    ) -> tuple[Puzzle, Problem]:
        """The puzzle as it is meant, and its problem. `target` has been read, and `board` is as given."""
        try:
            equalities = rules_of_letters(reading)
            if equalities or self._is_literal:
                rules = [*self._puzzle.rules, *equalities]
                puzzle = self._puzzle.replace(rules=rules, target=target or self._puzzle.target)
                return puzzle, Grounder(puzzle)(reading.rows)
            if self._puzzle.target == "sorted" and reading.first_text:
                target = tile_order.sorted_by_value(reading, source)
            grounder = self._grounder_for(reading, target)
            puzzle, problem = grounder.puzzle, grounder(reading.rows)
            pitfalls.require_same_game(board, source, puzzle, problem)
            self._require_meaningful_rules(grounder, reading, problem)
            tile_order.require_plain_order(reading, board, source, puzzle, problem)
            pitfalls.require_zeros_are_blanks(reading, source, grounder, problem)
        except InputError:
            _require_numbers_if_needed(self._puzzle, reading, source)
            raise
        return puzzle, problem
