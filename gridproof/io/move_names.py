"""A guard or a cost may name a move in any way that `forbid` may. Here such names get our own spelling."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice, pairwise
from typing import Any

from gridproof.io.clues import Flagged
from gridproof.io.notation import counts_from_far_side, names_in_notation, read_shift
from gridproof.io.pitfalls import operands_of
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.kinds import allowed_moves, usual_name
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.operands import Operand, Text
from gridproof.models.rules.parser import parse
from gridproof.models.shape import Rows, Shape

TERMS = "guard", "move_cost"
_WORD = re.compile(r"[^\s,]+")
_MOST_SUGGESTED = 1000


def own_name(word: str, notation: str, shape: Shape) -> str:
    """Our name for one shift in the notation."""
    names = read_shift(word, notation, shape)
    if not names:
        raise InputError(f"{clipped(word)!r} leaves its line as it is, so it is no move")
    return names[0]


def _is_the_move(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "move"


def _met_by_move(node: ast.AST) -> Iterator[ast.expr]:
    """What `move` is compared with, or looked up in."""
    if isinstance(node, ast.Subscript) and _is_the_move(node.slice):
        yield node.value
    if isinstance(node, ast.Compare):
        for operator, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators])):
            is_equality = isinstance(operator, ast.Eq | ast.NotEq)
            if _is_the_move(left) and (is_equality or isinstance(operator, ast.In | ast.NotIn)):
                yield right
            if _is_the_move(right) and is_equality:
                yield left


def _texts(operand: Operand) -> list[str]:
    """The text itself, the texts of a list, or the keys of a table."""
    items = operand if isinstance(operand, list | tuple) else [operand]
    return [item.word for item in items if isinstance(item, Text) and item.word is not None]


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

    def __init__(self, puzzle: Puzzle, shape: Shape, texts: Collection[str]) -> None:
        assert puzzle.moves is not None
        self._known = allowed_moves(shape.rectangle, puzzle.moves, inverses=puzzle.inverses)
        self._shape = shape
        self._texts = texts

    def _name(self, place: str, notation: str | None, found: re.Match[str]) -> str:
        word = found[0]
        try:
            name = own_name(word, notation, self._shape) if notation else word
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if name in self._known or all(letter in self._known for letter in name):  # as in `move in 'FRU'`
            return name
        if usual_name(name) in self._known:
            return usual_name(name)
        hint = suggest(word, names_in_notation(islice(self._known, _MOST_SUGGESTED), notation))
        raise InputError(f"{place}: {clipped(word)!r} is not a move on a {self._shape} board; {hint}")

    def spelled(self, place: str, notation: str | None, text: str) -> str:
        return _WORD.sub(partial(self._name, place, notation), text) if text in self._texts else text


def with_own_names(puzzle: Puzzle, board: Rows, flagged: Flagged) -> Puzzle:
    """The puzzle with our name for each move that it names. What options have set is in their notation."""
    shape = Shape.of(board, puzzle.holes)
    if flagged.notation == "loopover":
        far = {
            word: own_name(word, "loopover", shape) for word in puzzle.forbid if counts_from_far_side(word)
        }
        puzzle = puzzle.replace(forbid=[far.get(word, word) for word in puzzle.forbid])
    if "move" in puzzle.params:
        return puzzle
    terms = {key: getattr(puzzle, key) for key in TERMS if getattr(puzzle, key)}
    met = operands_of(_met_by_move, puzzle, board)
    texts = {text for source, _, operand in met if source.where in terms for text in _texts(operand)}
    if not texts:
        return puzzle

    speller = _Speller(puzzle, shape, texts)
    changes = {}
    params = dict(puzzle.params)
    for key, expression in terms.items():
        notation = flagged.notation if key in flagged.terms else None
        changes[key] = _with_quoted_texts(key, expression, partial(speller.spelled, key, notation))
        for name in parse(key, expression).names() & params.keys():
            notation = flagged.notation if name in flagged.params else None
            spelled = partial(speller.spelled, f"parameter {name!r}", notation)
            params[name] = _with_texts(puzzle.params[name], spelled)
    return puzzle.replace(**changes, params=params)
