"""The output validator of a Kattis package: `validate.py INPUT ANSWER FEEDBACK_DIR [FLAGS] < OUTPUT`.

It needs only Python, and `puzzle.json` beside it. It replays answers with the checker, and searches for none.
So the jury's answer stands for the optimum, and for whether there is an answer at all.
"""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from gridproof.verify.checker.basics import Rejected, Table, Unreadable, require
from gridproof.verify.checker.claims import MALFORMED, read_puzzle

FEW_CELLS = 9  # on so few, a final board is enough, as the swaps that lead to it can always be found
EXIT_CODES = {"accepted": 42, "wrong answer": 43, "wrong format": 43, "jury error": 4}
_MOST_BYTES = 64 << 20
_WORD = re.compile(r'"((?:[^"\n]|"")*)"(?!\S)|(\S+)', re.ASCII)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,29}")
_IMPOSSIBLE = re.compile(r"\s*impossible(: [^\n]*)?\s*", re.ASCII)
_SHIFTS = {
    "codewars": r"(?P<way>[LRUD])(?P<line>0|[1-9]\d{0,5})(?:x(?P<amount>[2-9]|[1-9]\d{1,2}))?",
    "loopover": r"(?P<sign>-?)(?P<amount>[1-9]\d{0,2})(?P<way>[RC])(?P<line>0|[1-9]\d{0,5})",
}
_LETTERS = {"R": "R", "-R": "L", "C": "D", "-C": "U"}  # for the ways of loopover


class WrongFormat(Rejected):
    """The answer cannot be read, so there is nothing to replay."""


class JuryError(Exception):
    """The fault is not the contestant's."""


def _words(text: str) -> list[str]:
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(text)]


def _integer(word: str) -> int:
    require(_INTEGER.fullmatch(word), f"{word[:100]!a} must be an integer", WrongFormat)
    return int(word)


class Test:
    """One input, in a form that `generate` writes: rows, rows after a line of their size, or JSON."""

    def __init__(self, settings: Table, text: str) -> None:
        self._settings = settings
        keys = settings["puzzle"]
        if text.lstrip().startswith('{"board"'):
            instance = json.loads(text)
            keys = keys | {"params": keys.get("params", {}) | instance.get("params", {})}
            rows = instance["board"]
        else:
            lines = [_words(line) for line in text.splitlines() if line.strip()]
            if lines[1:] and lines[0] == [str(len(lines) - 1), str(len(lines[1]))]:
                del lines[0]
            elif settings["is_packed"] and all(len(line) == 1 for line in lines):
                lines = [list(word) for [word] in lines]
            blank = None if "moves" in keys else "_" if keys.get("holes") == "." else "."
            rows = [[None if word == blank else self._tile(word) for word in line] for line in lines]
        self.puzzle = read_puzzle(keys, rows)

    def _tile(self, word: str) -> Any:
        is_text = self._settings["has_text"] or word == self._settings["puzzle"].get("holes")
        return word if is_text else _integer(word)

    def _board(self, words: list[str]) -> tuple[Any, ...]:
        height, width = self.puzzle.grid.height, self.puzzle.grid.width
        require(len(words) == height * width, f"it has {len(words)} tiles, not {height * width}", WrongFormat)
        tiles = list(map(self._tile, words))
        board: tuple[Any, ...] = self.puzzle.board_of(
            [tiles[at : at + width] for at in range(0, len(tiles), width)]
        )
        return board

    def _move(self, word: str) -> str:
        """The puzzle's name for a move that is written in the package's notation."""
        notation = self._settings["notation"]
        if notation in _SHIFTS:
            found = re.fullmatch(_SHIFTS[notation], word, re.ASCII)
            if not found:
                raise WrongFormat(f"{word[:100]!a} is not a shift in {notation} notation")
            letter = found["way"] if notation == "codewars" else _LETTERS[found["sign"] + found["way"]]
            amount = "" if found["amount"] in (None, "1") else f"x{found['amount']}"
            return f"{letter}{int(found['line']) + 1}{amount}"
        move = self.puzzle.move_named(word)
        require(move, f"{word[:100]!a} is not an allowed move")
        require(move.name == word, f"{word[:100]!a} must be written {move.name}", WrongFormat)
        return word

    def _require_reachable(self, board: tuple[Any, ...], count: int) -> None:
        """A shorter way of the same parity will do, as any swap can be made and undone."""
        puzzle = self.puzzle
        require(puzzle.size <= FEW_CELLS, "on a board of this size, it must list its swaps", WrongFormat)
        require(sorted(board) == sorted(puzzle.start) and puzzle.is_goal(board), "its final board is no goal")
        swaps = [(move, puzzle.toll(move).price) for move in puzzle.moves]
        layer = {puzzle.start}
        seen: list[set[tuple[Any, ...]]] = [set(), set()]  # after an even number of swaps, and an odd one
        for step in range(1, count + 1):
            allowed = (
                (each, move)
                for each in layer
                for move, price in swaps
                if price(tuple(each[x] for x in move.cells))
            )
            layer = {tuple(move.play(list(each))) for each, move in allowed} - seen[step % 2]
            seen[step % 2] |= layer
            if not layer or board in seen[count % 2]:
                break
        is_reached = board in seen[count % 2] if count else board == puzzle.start
        require(is_reached, f"its board is not {count} swaps away")

    def answer(self, text: str) -> tuple[int, int] | None:
        """Its cost, as one to be made least, and its moves. None if it says that there is no answer."""
        if _IMPOSSIBLE.fullmatch(text):
            return None
        puzzle = self.puzzle
        if not puzzle.has_moves:
            return puzzle.replay(self._board(_words(text)), None) or 0, 0
        first, *words = text.split() or [""]
        cost = _integer(first)
        require(cost >= 0, "its cost is below 0", WrongFormat)
        if self._settings["shows_board"] and words and not re.fullmatch(r"(?i)r\d+c\d+-r\d+c\d+", words[0]):
            self._require_reachable(self._board(_words(text)[1:]), cost)
            return cost, cost
        is_counted = "move_cost" in puzzle.keys or len(words) == cost
        require(is_counted, f"it announces {cost} moves, and has {len(words)}", WrongFormat)
        names = {word: self._move(word) for word in dict.fromkeys(words)}
        board, real_cost = puzzle.after([names[word] for word in words])
        require(puzzle.is_goal(board), "on the final board the target or a rule is not met")
        require(real_cost == cost, f"it announces a cost of {cost}, and its moves cost {real_cost}")
        return cost, len(words)


def _rule(options: Namespace, output: bytes) -> None:
    """Raises Rejected unless the output is accepted."""
    try:
        settings = json.loads(Path(__file__).with_name("puzzle.json").read_text(encoding="utf-8"))
        test = Test(settings, options.input.read_text(encoding="utf-8-sig"))
        own = options.answer.read_text(encoding="utf-8-sig")
        reference = test.answer(own) if own.strip() else None
    except (Rejected, OSError, *MALFORMED) as fault:
        raise JuryError(f"the input or the jury's answer does not hold: {fault}") from None
    require(len(output) <= _MOST_BYTES, "it is far too long", WrongFormat)
    answer = test.answer(output.decode("utf-8-sig", "replace"))
    needs_jury = answer is None or (options.require_optimal and test.puzzle.has_cost)
    require(own.strip() or not needs_jury, "this takes the jury's answer, which is empty", JuryError)
    if answer is None:
        require(reference is None, "it says impossible, but the puzzle has an answer")
        return
    require(reference or not own.strip(), "the jury says impossible, but this answer is valid", JuryError)
    cost, length = answer
    require(
        length <= options.max_moves, f"it takes {length} moves, and at most {options.max_moves} are allowed"
    )
    if options.require_optimal and reference:
        require(cost >= reference[0], "this answer is better than the jury's", JuryError)
        require(cost == reference[0], "the jury's answer is better")


def validate() -> int:
    parser = ArgumentParser(description=__doc__)
    for name in "input", "answer", "feedback":
        parser.add_argument(name, type=Path)
    parser.add_argument("--require-optimal", action="store_true")
    parser.add_argument("--max-moves", type=int, default=sys.maxsize)
    options = parser.parse_args()
    try:
        _rule(options, sys.stdin.buffer.read(_MOST_BYTES + 1))
        verdict, reason = "accepted", "the answer holds"
    except Rejected as fault:
        verdict, reason = "wrong format" if isinstance(fault, WrongFormat) else "wrong answer", str(fault)
    except (JuryError, Unreadable) as error:
        verdict, reason = "jury error", str(error)
    for name in ["judgemessage.txt", "judgeerror.txt"] if verdict == "jury error" else ["judgemessage.txt"]:
        (options.feedback / name).write_text(f"{verdict}: {reason}\n", encoding="utf-8")
    return EXIT_CODES[verdict]


if __name__ == "__main__":
    sys.exit(validate())
