"""Refuse a rule or a board that can be grounded, but would then ask another question than was meant."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from gridproof.io.boards import Reading
from gridproof.io.errors import ReadError
from gridproof.io.notation import SHIFT_KINDS
from gridproof.io.reader.game_ids import Game, game_of
from gridproof.io.reader.marks import WORD, Marks
from gridproof.io.reader.proposals import Doubt, Note
from gridproof.models import values
from gridproof.models.errors import InputError
from gridproof.models.grounding import Grounder
from gridproof.models.kinds import kinds_of
from gridproof.models.moves import FIRST_MOVED
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.rules.operands import Filtered, Operand, as_guarded, as_node
from gridproof.models.rules.parser import Source
from gridproof.models.shape import Rows
from gridproof.models.structure.moves import find_gap

_USUAL_HOLE = "#"
HOLES_ADVICE = f"if {_USUAL_HOLE} marks a hole, say so with --holes '{_USUAL_HOLE}'"
_MOST_VALUES_TRIED = 10_000
_PRESETS = {"Sixteen": "shiftit", "Fifteen": "15puzzle or 8puzzle", "Twiddle": "twiddle"}


# Rules that have a value on this board, but cannot mean what they say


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


def _require_digits(puzzle: Puzzle, board: Rows, problem: Problem) -> None:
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
    has_diagonals = problem.shape.is_square or "diagonals" in puzzle.params
    if not has_diagonals and any("diagonals" in text for text in puzzle.expressions):
        for source, part, items in operands_of(_lists_of_diagonals, puzzle, board):
            if items == []:
                cause = f"only a square has diagonals, so this is empty on a {problem.shape} board"
                raise source.error(part, cause)
    if any("number" in text for text in puzzle.expressions):
        _require_digits(puzzle, board, problem)


# Zero is a blank where it is no value. But a board that counts from 0 must not lose its zeros.


def _is_broken(problem: Problem) -> bool:
    """Whether it shows without a search that the givens leave no fill."""
    from gridproof.models.reductions.arguments import find_obstacle  # slow to import, and seldom needed

    assert isinstance(problem, FillProblem)
    tests = (problem.with_givens(condition.test) for condition in problem.conditions)
    return tree.FALSE in tests or find_obstacle(problem) is not None


def _may_count_from_zero(reading: Reading, problem: FillProblem, ground: Callable[[Rows], Problem]) -> bool:
    """Whether the board, whose zeros were read as blanks, makes as much sense with 1 added to every tile."""
    if reading.with_zeros is None or problem.labels or problem.values[0] != 1:
        return False
    tiles = reading.shape.unfold(reading.with_zeros)
    copies = Counter(tile for tile in tiles if isinstance(tile, int))
    top = problem.values[-1]
    if min(copies) < 0 or max(copies) >= top or copies[0] == len(tiles):
        return False
    is_finished = None not in tiles and len(copies) == top and len(set(copies.values())) == 1
    if not any(problem.givens) and max(copies) > 0:  # the tiles are not kept, so they can break no rule
        return is_finished
    raised = reading.shape.fold([tile + 1 if isinstance(tile, int) else None for tile in tiles])
    return not _is_broken(ground(raised)) or (is_finished and _is_broken(problem))


def require_zeros_are_blanks(reading: Reading, source: str, grounder: Grounder, problem: Problem) -> None:
    """Refuse a board that may count from 0."""
    if isinstance(problem, FillProblem) and _may_count_from_zero(reading, problem, grounder):
        top = problem.values[-1]
        remedy = f'if it does, say so with --values "range({top})", and if each 0 is a blank, with --blank 0'
        raise ReadError(f"it has 0 and no {top}, so it may count from 0; {remedy}", source=source)


# A game ID holds a board of one game.


def _plays(game: Game, puzzle: Puzzle, problem: Problem) -> bool:
    """Whether the puzzle has the game's moves. A table of moves is taken at its author's word."""
    kinds = set(kinds_of(puzzle.moves))
    if not isinstance(problem, MoveProblem) or not kinds:
        return isinstance(problem, MoveProblem)
    if game.name == "Fifteen":  # its gap ends last, where "sorted" would put it first
        return kinds == {"swap"} and find_gap(problem) == 0 and puzzle.target != "sorted"
    return kinds <= set(SHIFT_KINDS) if game.name == "Sixteen" else kinds == {"turn"} and game.block == 2


def require_same_game(board: Any, source: str, puzzle: Puzzle, problem: Problem) -> None:
    """Refuse the ID of another game than the puzzle."""
    game = game_of(board)
    if game is None or _plays(game, puzzle, problem):
        return
    if game.block not in (None, 2):
        cause = f"it turns blocks of {game.block}x{game.block}, which need a table of moves"
    else:
        cause = f"this puzzle has other moves or another goal; use {_PRESETS[game.name]}, or give rows"
    raise ReadError(f"this is a game ID of {game.name}, and {cause}", source=source)


# Where the puzzle names no mark for holes, a row that opens with `#` passes for a comment or a ruler, and any
# other `#` for a tile of text.


def _holed_rows(text: str, texts: frozenset[str]) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that has a `#`, and else only what cells hold."""
    marks = Marks(_USUAL_HOLE, texts)
    for number, line in enumerate(text.splitlines(), 1):
        words = WORD.findall(line) if _USUAL_HOLE in line else []
        if words and all(map(marks.is_cells, words)):
            yield number, words


def _shows_usual_hole(board: Any, texts: frozenset[str]) -> bool:
    """Whether a `#` stands among the cells of a board in any form."""
    if isinstance(board, str):
        return f'"{_USUAL_HOLE}"' in board or any(_holed_rows(board, texts))
    return isinstance(board, list | tuple) and any(_shows_usual_hole(part, texts) for part in board)


def _about_tile(puzzle: Puzzle, line: int, first_text: str) -> tuple[Note, ...]:
    """The tile is surely meant if a target or a rule names it."""
    if puzzle.target not in (None, "sorted") or any(_USUAL_HOLE in text for text in puzzle.expressions):
        return ()
    doubt = Doubt.SLIGHT if first_text == _USUAL_HOLE else Doubt.NONE
    return (Note(line, f"read {_USUAL_HOLE} as a tile; {HOLES_ADVICE}", doubt),)


def about_usual_hole(puzzle: Puzzle, board: Any, reading: Reading) -> tuple[Note, ...]:
    """A note if the board seems to have holes. A fill that may have lost a row is refused."""
    if puzzle.holes is not None or reading.marks.has(_USUAL_HOLE):
        return ()
    if reading.first_text and any(_USUAL_HOLE in row for row in reading.rows):
        return _about_tile(puzzle, *reading.first_text)
    if not isinstance(board, str) or _USUAL_HOLE not in board:
        return ()
    for line, words in _holed_rows(board, reading.marks.values):
        cells = "".join(words) if reading.is_packed else words
        if len(cells) != len(reading.rows[0]):
            continue
        if puzzle.is_fill:
            raise ReadError("this may be a comment, or a row", line)
        return (Note(line, f"this is not read as a row; {HOLES_ADVICE}", Doubt.SLIGHT),)
    return ()


def may_have_unset_holes(board: Any, marks: Marks) -> bool:
    """Whether that may be why the board was refused."""
    return marks.hole is None and not marks.has(_USUAL_HOLE) and _shows_usual_hole(board, marks.values)
