"""A contestant's output, which must be exactly in the contest format, white space aside."""

import re

from gridproof.io.answers import Claim
from gridproof.io.boards import Reading
from gridproof.io.notation import names_in_notation, read_shift
from gridproof.models.errors import InputError, clipped, counted
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.shape import Tile, flatten

_WORD = re.compile(r"\S+", re.ASCII)
_WORD_OR_QUOTED = re.compile(r'"(?:[^"\n]|"")*+"(?!\S)|\S+', re.ASCII)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,29}")
_IMPOSSIBLE = re.compile(r"\s*impossible(: [^\n]*)?\s*", re.ASCII)  # `solve` adds its reason


def _integer(word: str, what: str) -> int:
    if not _INTEGER.fullmatch(word):
        raise InputError(f"{what} must be an integer, not {clipped(word)!r}")
    return int(word)


def _require_count(words: list[str], count: int, noun: str) -> None:
    if len(words) < count:
        raise InputError(f"it ends after {len(words):,} of {counted(count, noun)}")
    if len(words) > count:
        raise InputError(
            f"{clipped(words[count])!r} follows the end of the answer, after {counted(count, noun)}"
        )


def _tile(word: str, problem: Problem) -> Tile:
    if word == problem.shape.mark or word in problem.labels:
        return word
    if not problem.labels:
        return _integer(word, "a tile")
    is_quoted = _has_quoted_tiles(problem) and len(word) > 1 and word[0] == word[-1] == '"'
    return word[1:-1].replace('""', '"') if is_quoted else word


def _has_quoted_tiles(problem: Problem) -> bool:
    """Whether the format may have quotes, which it does only around tiles with a space or a mark."""
    return not all(label.isalnum() for label in problem.labels)


def _board(words: list[str], problem: Problem) -> list[list[Tile | None]]:
    shape = problem.shape
    _require_count(words, shape.height * shape.width, "tile")
    tiles: list[Tile | None] = [_tile(word, problem) for word in words]
    rows = [tiles[at : at + shape.width] for at in range(0, len(tiles), shape.width)]
    for row, column in shape.rectangle.places:
        if ((row, column) in shape.holes) != (rows[row][column] == shape.mark):
            raise InputError(f"r{row + 1}c{column + 1} must show a hole just if the board has one there")
    return rows


def _fill(words: list[str], problem: FillProblem, start: Reading) -> Claim:
    """The whole board, or under the contest's layout just the cells that were missing."""
    if not start.is_contest:
        return Claim(board=_board(words, problem))
    givens = flatten(start.rows)
    _require_count(words, givens.count(None), "tile")
    missing = (_tile(word, problem) for word in words)
    return Claim(board=start.shape.fold([next(missing) if given is None else given for given in givens]))


def _move(word: str, problem: MoveProblem, notation: str | None) -> str:
    """Our name for the move. One that the puzzle lacks is a wrong answer, which the replay will find."""
    if notation is None:
        move = problem.move_named(word)
        name = move.name if move else word
    else:
        [name] = read_shift(word, notation, by_one=False)
    [spelling] = names_in_notation([name], notation)
    if word != spelling:
        raise InputError(f"{clipped(word)!r} must be written {spelling}")
    return name


def read_strictly(text: str, problem: Problem, start: Reading, notation: str | None = None) -> Claim:
    """What the answer claims. Raises InputError if it is not in the format that `solve` prints."""
    if _IMPOSSIBLE.fullmatch(text):
        return Claim()
    shows_board = isinstance(problem, FillProblem) or problem.answers_with_board
    words = (_WORD_OR_QUOTED if shows_board and _has_quoted_tiles(problem) else _WORD).findall(text)
    if not words:
        raise InputError("it is empty")
    if isinstance(problem, FillProblem):
        return _fill(words, problem, start)
    subject = "the total cost" if problem.costs else "the number of moves"
    cost = _integer(words[0], subject)
    if cost < 0:
        raise InputError(f"{subject} cannot be {cost}")
    if shows_board:
        return Claim(board=_board(words[1:], problem), cost=cost)
    if not problem.costs:
        _require_count(words[1:], cost, "move")
    return Claim(moves=[_move(word, problem, notation) for word in words[1:]], cost=cost)
