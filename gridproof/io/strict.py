"""A contestant's output, which must be exactly in the contest format, white space aside."""

import re
import sys
from dataclasses import replace
from itertools import islice

from gridproof.io.answers import SWAP, Claim, completed, in_own_names
from gridproof.io.boards import Reading, require_same_holes
from gridproof.io.notation import names_in_notation, read_shift
from gridproof.io.reader.table import QUOTED, unquoted
from gridproof.models.errors import InputError, clipped, counted
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.rationals import RationalProblem, number_of
from gridproof.models.shape import Tile, flatten

_WORD = re.compile(r"\S+", re.ASCII)
_WORD_OR_QUOTED = re.compile(rf"{QUOTED.pattern}(?!\S)|\S+", re.ASCII)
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
    if isinstance(problem, RationalProblem) and number_of(word) is not None:
        return word
    if not problem.labels:
        return _integer(word, "a tile")
    return unquoted(word) if _has_quoted_tiles(problem) else word


def _has_quoted_tiles(problem: Problem) -> bool:
    """Whether the format may have quotes, which it does only around tiles with a space or a mark."""
    return not all(label.isalnum() for label in problem.labels)


def _board(words: list[str], problem: Problem, start: Reading) -> list[list[Tile | None]]:
    rectangle = problem.shape.rectangle
    _require_count(words, rectangle.size, "tile")
    rows: list[list[Tile | None]] = rectangle.fold([_tile(word, problem) for word in words])
    require_same_holes(rows, start)
    return rows


def _fill(words: list[str], problem: FillProblem, start: Reading) -> Claim:
    """The whole board, or under the contest's layout just the cells that were missing."""
    if not start.is_contest:
        return Claim(board=_board(words, problem, start))
    _require_count(words, flatten(start.rows).count(None), "tile")
    return Claim(board=completed(start, [_tile(word, problem) for word in words]))


def _require_spelling(word: str, problem: MoveProblem, notation: str | None) -> None:
    """A move that the puzzle lacks is a wrong answer, which the replay will find."""
    if notation is None:
        move = problem.move_named(word)
        spellings = [move.name if move else word]
    else:
        spellings = names_in_notation(read_shift(word, notation, problem.shape), notation)
    if spellings != [word]:
        remedy = f"written {spellings[0]}" if spellings else "left out"
        raise InputError(f"{clipped(word)!r} must be {remedy}")


def _plan(words: list[str], cost: int, problem: MoveProblem, notation: str | None) -> Claim:
    if not problem.costs:
        _require_count(words, cost, "move")
    for word in dict.fromkeys(words):
        _require_spelling(word, problem, notation)
    if notation is None:
        return Claim(moves=words, cost=cost)
    return replace(in_own_names(words, problem, notation, as_written=True), cost=cost)


def _lists_swaps(words: list[str], problem: MoveProblem) -> bool:
    """Where the format shows the final board, the swaps may stand in its place."""
    return not words or (SWAP.fullmatch(words[0]) is not None and words[0] not in problem.labels)


def read_strictly(
    text: str, problem: Problem, start: Reading, notation: str | None = None, most_moves: int | None = None
) -> Claim:
    """What the answer claims. Raises InputError if it is not in the format that `solve` prints."""
    if _IMPOSSIBLE.fullmatch(text):
        return Claim()
    shows_board = isinstance(problem, FillProblem) or problem.answers_with_board
    pattern = _WORD_OR_QUOTED if shows_board and _has_quoted_tiles(problem) else _WORD
    most_words = None if most_moves is None else max(most_moves, problem.shape.rectangle.size) + 2
    words = [sys.intern(found[0]) for found in islice(pattern.finditer(text), most_words)]
    if not words:
        raise InputError("it is empty")
    if isinstance(problem, FillProblem):
        return _fill(words, problem, start)
    subject = "the total cost" if problem.costs else "the number of moves"
    first, *rest = words
    cost = _integer(first, subject)
    if cost < 0:
        raise InputError(f"{subject} cannot be {cost}")
    if shows_board and not _lists_swaps(rest, problem):
        return Claim(board=_board(rest, problem, start), cost=cost)
    if most_moves is not None and len(rest) > most_moves:
        raise InputError(f"it is past the limit of {most_moves:,} moves")
    return _plan(rest, cost, problem, notation)
