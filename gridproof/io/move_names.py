"""A guard or a cost may name a move in any way that `forbid` may. Here such names get our own spelling."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, pairwise
from typing import Any

from gridproof.io.clues import Flagged
from gridproof.io.notation import counts_from_far_side, names_in_notation, read_shift
from gridproof.io.pitfalls import operands_of
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.kinds import allowed_moves, usual_name
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.operands import word_of
from gridproof.models.rules.parser import parse
from gridproof.models.shape import Rows, Shape

TERMS = "guard", "move_cost"
_MOST_SUGGESTED = 1000


def own_name(word: str, notation: str, shape: Shape) -> str:
    """Our name for one shift in the notation."""
    names = read_shift(word, notation, shape)
    if not names:
        raise InputError(f"{clipped(word)!r} leaves its line as it is, so it is no move")
    return names[0]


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
        assert puzzle.moves is not None
        self._known = allowed_moves(shape.rectangle, puzzle.moves, inverses=puzzle.inverses)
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


def with_own_names(puzzle: Puzzle, board: Rows, flagged: Flagged) -> Puzzle:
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
