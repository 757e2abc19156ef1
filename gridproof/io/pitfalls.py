"""Refuse a rule that has a value on this board, but cannot mean what it says."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from gridproof.models import values
from gridproof.models.errors import InputError
from gridproof.models.grounding import Grounder
from gridproof.models.moves import FIRST_MOVED
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.rules.operands import Filtered, Operand, as_guarded, as_node
from gridproof.models.rules.parser import Source
from gridproof.models.shape import Rows

_MOST_VALUES_TRIED = 10_000


def operands_of(
    parts_of: Callable[[ast.AST], Iterable[ast.AST]], puzzle: Puzzle, board: Rows
) -> Iterator[tuple[Source, ast.AST, Operand]]:
    """Ground the puzzle as far as that goes, and give what each chosen part of an expression stands for."""
    grounder = Grounder(puzzle)
    source_of = {
        part: source
        for source in grounder.sources
        for node in ast.walk(source.root)
        for part in parts_of(node)
    }
    grounder.watched = {part: [] for part in source_of}
    if source_of:
        with suppress(InputError):
            grounder(board)
    for part, operands in grounder.watched.items():
        yield from ((source_of[part], part, operand) for operand in operands)


def _lists_of_diagonals(node: ast.AST) -> list[ast.expr]:
    """What a loop or a function goes through, if it names the diagonals. To count them is fine."""
    match node:
        case ast.Call(ast.Name("len")):
            return []
        case ast.comprehension(iter=items) | ast.Call(args=[items, *_]):
            names = {part.id for part in ast.walk(items) if isinstance(part, ast.Name)}
            return [items] if "diagonals" in names else []
    return []


def _lists_of_digits(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(ast.Name("number")):
            return [*node.args, *(keyword.value for keyword in node.keywords)]
    return []


def _digits(items: Operand) -> Iterator[tree.Node]:
    """An item that is filtered out counts as 0."""
    guarded = items.items if isinstance(items, Filtered) else map(as_guarded, items)
    return (build.choice(test, as_node(item), tree.Const(0)) for test, item in guarded)


def _extremes(node: tree.Node, tiles: values.Values, cells: int) -> tuple[int, int]:
    """They are exact for a function of one cell, such as `x if x < 10 else 0`."""
    if len(tree.cells_of(node)) != 1 or values.size(tiles) > _MOST_VALUES_TRIED:
        return bounds(node, [tiles] * cells)
    function = evaluator(build.substitute(node, lambda cell: tree.Cell(0)))
    results = [function([tile]) for tile in tiles]
    return min(results), max(results)


def _require_diagonals(puzzle: Puzzle, board: Rows, problem: Problem) -> None:
    if problem.shape.is_square or "diagonals" in puzzle.params:
        return
    for source, part, items in operands_of(_lists_of_diagonals, puzzle, board):
        if items == []:
            cause = f"only a square has diagonals, so this is empty on a {problem.shape} board"
            raise source.error(part, cause)


def _require_digits(puzzle: Puzzle, board: Rows, problem: Problem) -> None:
    assert isinstance(problem, FillProblem | MoveProblem)
    tiles = problem.values if isinstance(problem, FillProblem) else problem.tiles
    for source, part, items in operands_of(_lists_of_digits, puzzle, board):
        for digit in _digits(items):
            least, most = _extremes(digit, tiles, FIRST_MOVED + problem.shape.size)
            if least < 0 or most > 9:
                cause = (
                    f"number takes digits from 0 to 9, and one here can be {least if least < 0 else most}; "
                    "write the sum that you mean, such as 100 * r1c1 + r1c2"
                )
                raise source.error(part, cause)


def require_meaningful_rules(puzzle: Puzzle, board: Rows, problem: Problem) -> None:
    """Refuse a loop over diagonals that are not there, and `number` of what is no digit."""
    if any("diagonals" in text for text in puzzle.expressions):
        _require_diagonals(puzzle, board, problem)
    if any("number" in text for text in puzzle.expressions):
        _require_digits(puzzle, board, problem)
