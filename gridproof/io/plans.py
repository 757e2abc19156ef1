"""A plan that a player gives, to be played or to be improved on."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from gridproof.io.answers import JSON_OPENING, most_bytes, move_names
from gridproof.io.files import read_text
from gridproof.io.notation import shift_reader
from gridproof.io.reader.markup import straightened, unfenced
from gridproof.io.reader.words import as_integer
from gridproof.models.errors import InputError, clipped, counted
from gridproof.models.keys import without_arrays
from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem
from gridproof.verify.replay import Rejected

PlanLike = str | os.PathLike[str] | Sequence[str]
"""Text, the path of a file, or a list of names."""


def as_names(plan: object) -> list[str]:
    """A list or an array of the names of moves."""
    plan = without_arrays(plan)
    if not isinstance(plan, list | tuple) or not all(isinstance(name, str) for name in plan):
        raise InputError(f"a plan is text, the path of a file or a list of moves, not {clipped(repr(plan))}")
    return list(plan)


def _of_json(text: str) -> list[str]:
    """The moves of the object that `solve --json` prints."""
    try:
        return as_names(json.loads(text)["moves"])
    except (ValueError, KeyError, RecursionError):
        raise InputError('a JSON object must have a list of "moves"') from None


def _written(plan: PlanLike, problem: MoveProblem) -> tuple[int | None, list[str]]:
    """The number that opens the plan, as it opens the output of `solve`, and the words after it."""
    if isinstance(plan, os.PathLike):
        plan = read_text(Path(plan), most_bytes=most_bytes(problem))
    if not isinstance(plan, str):
        return None, as_names(plan)
    text = unfenced(plan)
    if JSON_OPENING.match(text):
        return None, _of_json(text)
    words = text.split()
    if not all(word in problem.allowed for word in words[1:]):
        text = straightened(text)
    words, _ = move_names(text, problem)
    if words and words[0] not in problem.allowed and as_integer(words[0]) is not None:
        return as_integer(words[0]), words[1:]
    return None, words


def read_plan(plan: PlanLike, problem: MoveProblem, notation: str | None = None) -> list[Move]:
    """The moves of the plan, which are not played yet. Raises Rejected for a name that is no allowed move."""
    announced, words = _written(plan, problem)
    names_of = shift_reader(problem, notation)
    moves = []
    for number, word in enumerate(words, 1):
        for name in names_of(word):
            move = problem.move_named(name)
            if move is None:
                raise Rejected(f"move {number}, {clipped(word)!r}, is not an allowed move")
            moves.append(move)
    # A cost depends on the board, and a plan may be played on another than it was made for.
    if announced not in (None, len(words), len(moves)) and not problem.costs:
        raise InputError(f"the plan announces {counted(announced or 0, 'move')}, and lists {len(moves)}")
    return moves
