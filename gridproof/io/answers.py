"""A contestant's output, in the contest format that gridproof itself prints."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from gridproof.io.boards import Reading, read_like
from gridproof.io.lines import Expected, as_integer
from gridproof.io.notation import read_shift
from gridproof.io.tables import as_table
from gridproof.io.wrapping import unfenced, unwrapped
from gridproof.models.errors import InputError, clipped, counted
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.shape import Tile, flatten


@dataclass(frozen=True)
class Claim:
    """An answer with none of these says that the puzzle is impossible."""

    board: list[Tile | None] | None = None
    moves: list[str] | None = None
    count: int | None = None


def _words(text: str) -> list[str]:
    """Without quotes, brackets, and the bullets or numbers of a list."""
    text = re.sub(r"(?m)^[ \t]*(?:\d+[.)]|[-*•])[ \t]+(?=\S)", "", text)
    return re.findall(r"[^\s,;|\[\]\"]+", re.sub(r"'([-+\w]+)'", r"\1", text))


def _is_prose(line: str, problem: Problem) -> bool:
    """A line of words, such as 'Output:', that names no move and no tile."""
    words = _words(line)
    if not re.match(r"(?i)\W*(?!impossible)[^\W\d_]{2}", line):
        return False
    names = problem.allowed if isinstance(problem, MoveProblem) else {}
    is_row = set("".join(words)) <= set(problem.labels)
    return not is_row and not any(word in names or word in problem.labels for word in words)


def _bare(text: str, problem: Problem) -> str:
    """Without its wrapping and title. Words further down stay, as they may be a wrong move."""
    lines = unwrapped(text)
    for at, line in enumerate(lines):
        line = lines[at] = re.sub(r"^\s*(?i:answer|output) ?: *(?=\d)", "", line)
        if _words(line) and not _is_prose(line, problem):
            return "\n" * at + "\n".join(lines[at:])
    return "\n".join(lines)


def _of_json(text: str, is_plan: bool) -> tuple[str, Any]:
    """The object of `solve --json` in the contest format, and the final board that goes with its moves."""
    try:
        keys = json.loads(text)
        if keys.get("status") == "impossible":
            return "impossible", None
        if keys.get("moves") is not None:
            return f"{keys.get('cost', len(keys['moves']))}\n{' '.join(keys['moves'])}", keys.get("board")
        return f"{keys.get('cost') if is_plan else ''}\n{json.dumps(keys['board'])}", None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError('a JSON object must have a list of "moves", or a "board"') from None


def _fill(text: str, start: Reading) -> Claim:
    lines = as_table(text, Expected(takes_text=lambda: False)).lines if start.is_contest else []
    fields = [field for line in lines for field in line.fields if field]
    givens = flatten(start.rows)
    missing = givens.count(None)
    if not start.is_contest or len(fields) not in (missing, missing + 1):
        return Claim(board=flatten(read_like(text, start)))
    if None in (numbers := list(map(as_integer, fields))):
        raise InputError(f"{clipped(fields[numbers.index(None)])!r} is not an integer")
    if numbers[missing:] not in ([], [givens[7]]):  # the published program ends by repeating r3c2
        raise InputError(f"it has {len(fields)} numbers for {missing} missing cells")
    return Claim(board=[numbers.pop(0) if given is None else given for given in givens])


def _shifts(text: str, problem: MoveProblem, notation: str) -> Claim:
    """The count may be left out, and the moves may be a quoted list, as those sites have them."""
    words = _words(text)
    count = as_integer(words[0]) if words else None
    words, by_one, moves = words[count is not None :], not any("x" in name for name in problem.allowed), []
    for number, word in enumerate(words, 1):
        names = read_shift(word, notation, by_one)
        if names[0] not in problem.allowed:
            raise InputError(f"move {number}, {clipped(word)!r}, is not an allowed move")
        moves += names
    if count not in (None, len(words), len(moves)):
        raise InputError(f"it announces {counted(count or 0, 'move')}, and lists {len(moves)}")
    return Claim(moves=moves, count=len(moves))


def _plan(text: str, problem: MoveProblem, start: Reading) -> Claim:
    head = re.match(r"[\s,;|]*([^\s,;|]+)[,;|]*", text)
    count = as_integer(head[1].strip(',;|"')) if head else None
    if head is None or count is None or count < 0:
        raise InputError("it must begin with the number of moves")
    rest = "\n" * text.count("\n", 0, head.end()) + text[head.end() :]
    names = rest.split()
    if not set(names) <= problem.allowed.keys():  # a move's own name may hold any mark
        names = _words(rest)
    are_moves = not names or names[0] in problem.allowed or re.fullmatch(r"(?i)r\d+c\d+-r\d+c\d+", names[0])
    if problem.answers_with_board and not are_moves:
        line = rest.strip().partition("\n")[0]
        if _is_prose(line, problem) and "[" not in line and not line.endswith(":"):
            raise InputError(f"{clipped(line)!r} stands where the board should begin")
        return Claim(board=flatten(read_like(rest, start)), count=count)
    if len(names) != count:
        raise InputError(f"it announces {counted(count, 'move')}, and lists {len(names)}")
    return Claim(moves=names, count=count)


def read_answer(text: str, problem: Problem, start: Reading, notation: str | None = None) -> Claim:
    final, fenced = None, "\n".join(unfenced(text))
    if re.match(r'\s*\{\s*"', fenced):
        text, final = _of_json(fenced, isinstance(problem, MoveProblem))
    else:
        text = _bare(text, problem)
    if not text.strip():
        raise InputError("it is empty")
    if re.match(r"(?i)\s*impossible\b", text):
        return Claim()
    if isinstance(problem, FillProblem):
        return _fill(text, start)
    claim = _plan(text, problem, start) if notation is None else _shifts(text, problem, notation)
    return claim if final is None else replace(claim, board=flatten(read_like(final, start)))
