"""A contestant's output, in the contest format that gridproof itself prints."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gridproof.io.boards import Reading, as_number, read_final_board
from gridproof.io.errors import ReadError
from gridproof.io.files import MAX_BYTES
from gridproof.io.notation import shift_reader
from gridproof.io.reader.markup import Draft, drafts, numbered_matches, unfenced
from gridproof.io.reader.proposals import Expected, Note
from gridproof.io.reader.stages import tables
from gridproof.io.reader.words import as_integer, has_word
from gridproof.models.errors import InputError, clipped, counted
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.shape import Tile, flatten

FEW_CELLS = 9  # up to which the swaps that lead to a final board can always be found in seconds
_BYTES_A_STEP = 8
_MOST_BYTES = 256 << 20

_LINE = re.compile(r"[^\n]+")
_NAME = re.compile(r"\S+")
_WORD = re.compile(r"""'([-+\w]+)'|([^\s,;|\[\]"]+)""")
_LIST_MARK = re.compile(r"(?m)^[ \t]*(?:\d+[.)]|[-*•])[ \t]+(?=\S)")
_COMMENT = re.compile(r"(?m)^[ \t]*(?://|#+ |<!--).*")
_HEADING = re.compile(r"\s*(?i:answer|output) ?: *(?=\d)")
_COUNT = re.compile(r"[\s,;|]*([^\s,;|]+)[,;|]*")
_BARE_COUNT = re.compile(r"\s*[0-9]+[ \t\r]*\n")
JSON_OPENING = re.compile(r'\s*\{\s*"')
SWAP = re.compile(r"(?i)r\d+c\d+-r\d+c\d+")
_DENIAL = re.compile(
    r"(?i)(?:^|:|^\W*(?:answer|output|result))\W*"
    r"(?:no|nope|none|false|wrong|invalid|fail(?:ed|ure)?|unknown|-1)\W*$"
    r"|(?-i:\bNO\b(?!\.? ?\d))"
    r"|\b(?:impossible|infeasible|unsat(?:isfiable)?|unsolvable)\b"
    r"|\b(?:not (?:possible|solvable)|no (?:solutions?|answers?|such))\b"
)


class Stray(NamedTuple):
    """A word in another notation that is no move of the puzzle."""

    word: str
    cause: str


@dataclass(frozen=True)
class Claim:
    """What an answer says, and the notes of what was left out of it. `cost` is the number that opens it.

    With a `stray`, the moves are those before it.
    """

    board: list[list[Tile | None]] | None = None
    moves: list[str] | None = None
    cost: int | None = None
    notes: tuple[Note, ...] = ()
    stray: Stray | None = None

    @property
    def is_impossible(self) -> bool:
        """Whether it says that the puzzle has no answer."""
        return self.board is None and self.moves is None


def _words(text: str) -> list[str]:
    """Without quotes, brackets, and the bullets or numbers of a list. Equal words share their memory."""
    return [sys.intern(found[1] or found[2]) for found in _WORD.finditer(_LIST_MARK.sub("", text))]


def _is_title(line: str, problem: Problem) -> bool:
    """A line of words, such as 'Output:', that names no move and no tile."""
    if not re.match(r"(?i)\W*(?!impossible)[^\W\d_]{2}", line):
        return False
    words = _words(line)
    names = problem.allowed if isinstance(problem, MoveProblem) else {}
    is_row = set("".join(words)) <= set(problem.labels)
    return not is_row and not any(word in names or word in problem.labels for word in words)


def _below_titles(draft: Draft, problem: Problem) -> Draft:
    """Words further down stay, as they may be a wrong move. Lines keep their numbers."""
    notes = list(draft.notes)
    for number, line in numbered_matches(_LINE, draft.text):
        heading = _HEADING.match(line[0])
        if heading or (_WORD.search(line[0]) and not _is_title(line[0], problem)):
            start = line.start() + (heading.end() if heading else 0)
            return Draft("\n" * (number - 1) + draft.text[start:], tuple(notes))
        if line[0].strip():
            notes.append(Note.left_out(number, line[0]))
    return draft


def _without_comments(text: str) -> Draft:
    notes = [Note.left_out(number, found[0]) for number, found in numbered_matches(_COMMENT, text)]
    return Draft(_COMMENT.sub("", text), tuple(notes))


def _board(board: Any, start: Reading) -> Claim:
    reading = read_final_board(board, start)
    return Claim(board=reading.rows, notes=reading.notes)


def completed(start: Reading, tiles: Iterable[Tile | None]) -> list[list[Tile | None]]:
    """The board with these tiles in its blanks, in reading order."""
    missing = iter(tiles)
    return [[next(missing) if given is None else given for given in row] for row in start.rows]


def _fill(text: str, start: Reading) -> Claim:
    """A whole board, or under the contest's layout just the cells that were missing."""
    if not start.is_contest:
        return _board(text, start)
    table = next(tables(text, Expected(takes_text=lambda: False)))
    fields = [field for line in table.lines for field in line.fields if field]
    givens = flatten(start.rows)
    missing = givens.count(None)
    if len(fields) not in (missing, missing + 1):
        return _board(text, start)
    numbers = list(map(as_number, fields))
    if numbers[missing:] not in ([], [givens[7]]):  # the published program ends by repeating r3c2
        raise InputError(f"it has {len(fields)} numbers for {missing} missing cells")
    return Claim(board=completed(start, numbers), notes=table.notes)


def in_own_names(
    words: Sequence[str], problem: MoveProblem, notation: str, as_written: bool = False
) -> Claim:
    """The plan that the words spell, as far as they are moves. `as_written` takes each word for one move."""
    names_of = shift_reader(problem, notation, as_written)
    moves: list[str] = []
    for number, word in enumerate(words, 1):
        try:
            names = names_of(word)
        except InputError as error:
            return Claim(moves=moves, stray=Stray(word, f"move {number}: {error}"))
        if names and names[0] not in problem.allowed:
            cause = f"move {number}, {clipped(word)!r}, is not an allowed move"
            return Claim(moves=moves, stray=Stray(word, cause))
        moves += names
    return Claim(moves=moves)


def _shifts(text: str, problem: MoveProblem, notation: str) -> Claim:
    """The count may be left out, and the moves may be a quoted list, as those sites have them."""
    text, notes = _without_comments(text)
    words = _words(text)
    count = as_integer(words[0]) if words else None
    if count is not None:
        del words[0]
    claim = replace(in_own_names(words, problem, notation), notes=notes)
    length = len(claim.moves or ())
    if problem.costs or claim.stray:
        return replace(claim, cost=count)
    if count not in (None, len(words), length):
        raise InputError(f"it announces {counted(count or 0, 'move')}, and lists {len(words)}")
    return replace(claim, cost=length)


def _after_count(text: str, problem: MoveProblem) -> tuple[int, str]:
    """The number of moves or their cost, and the text after it, whose lines keep their numbers."""
    head = _COUNT.match(text)
    count = as_integer(head[1].strip('"')) if head else None
    if head is None or count is None or count < 0:
        raise InputError(f"it must begin with the {'total cost' if problem.costs else 'number'} of moves")
    return count, "\n" * text.count("\n", 0, head.end()) + text[head.end() :]


def move_names(text: str, problem: MoveProblem) -> tuple[list[str], tuple[Note, ...]]:
    """The words that should name moves, and a note of each comment among them."""
    # A move's own name may hold any mark.
    if all(found[0] in problem.allowed for found in _NAME.finditer(text)):
        return [sys.intern(found[0]) for found in _NAME.finditer(text)], ()
    text, notes = _without_comments(text)
    return _words(text), notes


def _final_board(text: str, start: Reading) -> Claim:
    """Between the count and the board, only a heading such as 'Board:' may stand."""
    claim = _board(text, start)
    first_line = text.strip().partition("\n")[0].strip()
    for note in claim.notes:
        if note.subject == "a title" and note.text.strip() == first_line and not first_line.endswith(":"):
            raise InputError(f"{clipped(first_line)!r} stands where the board should begin")
    return claim


def _shows_board(words: list[str], problem: MoveProblem) -> bool:
    """Whether the words are the puzzle's tiles, in any order, and none is the name of a move."""
    if len(words) != problem.shape.size or any(word in problem.allowed for word in words):
        return False
    return sorted(words) == sorted(str(problem.tile(code)) for code in problem.start)


def _plan(text: str, with_marks: str, problem: MoveProblem, start: Reading) -> Claim:
    """The count, and then the moves or the final board. For a board, the reader judges the marks itself."""
    count, rest = _after_count(text, problem)
    names, notes = move_names(rest, problem)
    has_only_comments = not names and bool(notes)
    are_tiles = len(names) == problem.shape.size and set(names) <= set(problem.labels)
    are_moves = not are_tiles and (not names or names[0] in problem.allowed or SWAP.fullmatch(names[0]))
    if problem.answers_with_board and (not are_moves or has_only_comments or (not names and rest.strip())):
        return replace(_final_board(_after_count(with_marks, problem)[1], start), cost=count)
    if not problem.has_plain_moves and _shows_board(names, problem):
        raise InputError("it shows a board, but an answer to this puzzle lists its moves by name")
    if len(names) != count and not problem.costs:
        raise InputError(f"it announces {counted(count, 'move')}, and lists {len(names)}")
    return Claim(moves=names, cost=count, notes=notes)


def _impossible(text: str) -> Claim:
    """The word, and perhaps the reason. An answer may not both deny that there is one and give one."""
    for number, line in numbered_matches(_LINE, text):
        if not has_word(line[0]) and any(map(str.isalnum, line[0])):
            raise ReadError(f"{clipped(line[0].strip())!r} follows the word impossible", number)
    return Claim()


def _of_text(text: str, problem: Problem, start: Reading, notation: str | None) -> Claim:
    least_cut, *others = drafts(text, Expected(takes_text=lambda: bool(problem.labels)))
    bare = _below_titles(others[-1] if others else least_cut, problem)
    if not bare.text.strip():
        raise InputError("it is empty")
    if re.match(r"(?i)\s*impossible\b", bare.text):
        return _impossible(bare.text)
    if isinstance(problem, FillProblem):
        claim = _fill(bare.text, start)
    elif notation is not None:
        claim = _shifts(bare.text, problem, notation)
    elif _BARE_COUNT.match(text):
        claim = _plan(bare.text, text, problem, start)
        if claim.board is not None:  # the reader has seen the whole text, and made its own notes
            return claim
    else:
        claim = _plan(bare.text, _below_titles(least_cut, problem).text, problem, start)
    return replace(claim, notes=bare.notes + claim.notes)


def _of_json(text: str, problem: Problem, start: Reading, notation: str | None) -> Claim:
    """The object that `solve --json` prints."""
    try:
        keys = json.loads(text)
        if keys.get("status") == "impossible":
            return Claim()
        has_moves = keys.get("moves") is not None
        plan = f"{keys.get('cost', len(keys['moves']))}\n{' '.join(keys['moves'])}" if has_moves else ""
        board = keys.get("board") if has_moves else keys["board"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError('a JSON object must have a list of "moves", or a "board"') from None
    if isinstance(problem, FillProblem):
        return _fill(json.dumps({"board": board}), start)
    if not has_moves:
        plan = f"{keys.get('cost')}\n{json.dumps({'board': board})}"
    claim = _of_text(plan, problem, start, notation)
    if "cost" not in keys:
        claim = replace(claim, cost=None)
    return replace(claim, board=_board(board, start).board) if has_moves and board is not None else claim


def most_bytes(problem: Problem) -> int:
    """How long the text of an answer may be. A plan may have to take each tile across the board."""
    if not isinstance(problem, MoveProblem):
        return MAX_BYTES
    shape = problem.shape
    return min(max(MAX_BYTES, _BYTES_A_STEP * shape.size * (shape.height + shape.width)), _MOST_BYTES)


def read_answer(text: str, problem: Problem, start: Reading, notation: str | None = None) -> Claim:
    """What the answer claims. Raises InputError if it cannot be read, or contradicts itself."""
    bare = unfenced(text)
    if JSON_OPENING.match(bare):
        return _of_json(text if text.lstrip().startswith("{") else bare, problem, start, notation)
    marks = start.marks
    has_board = isinstance(problem, FillProblem) or problem.answers_with_board
    with marks.unmasking_errors():
        claim = _of_text(marks.masked(text) if has_board else text, problem, start, notation)
    claim = replace(claim, notes=tuple(note.unmasked(marks) for note in claim.notes))
    for note in claim.notes:
        if _DENIAL.search(note.text):
            raise ReadError(f"it says {clipped(note.text.strip())!r}, and yet gives an answer", note.line)
    return claim
