"""The marks that a puzzle gives a meaning: that of a hole, and values that are texts.

To the other stages `#` opens a comment, `---` is a ruler and `Red Blue` is a title. So wherever such a mark
stands as a cell, it is masked first: a symbol that means nothing to any stage takes its place. The marks are
put back when a reading has been chosen.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from gridproof.io.errors import ReadError
from gridproof.io.reader.words import CHARACTER, KEYBOARD, as_integer, is_blank, with_line_feeds
from gridproof.models.errors import InputError

_MASKS = range(0x1D800, 0x1DA00)  # of SignWriting: printable, and neither letters nor punctuation
WORD = re.compile(r"""[^\s,;|\[\](){}"'/]+""")
_LETTER = re.compile(r"[^\W\d_]")
_COMMENT_MARK = re.compile(r"(?<!\S)#+")
_SYNTAX = frozenset("-+.*_=:~")  # which may also be part of a number, a ruler or emphasis


@dataclass(frozen=True)
class Marks:
    """`values` are the texts that a fill may hold. With `has_any_text`, any word may be a tile."""

    hole: str | None = None
    values: frozenset[str] = frozenset()
    has_any_text: bool = False

    @cached_property
    def _masks(self) -> dict[str, str]:
        """A number needs none, since every stage takes it for a tile."""
        marks = dict.fromkeys(filter(None, [self.hole, *sorted(self.values)]))
        return dict(zip((mark for mark in marks if as_integer(mark) is None), map(chr, _MASKS)))

    @cached_property
    def _originals(self) -> dict[int, str]:
        return {ord(mask): mark for mark, mask in self._masks.items()}

    @cached_property
    def _words(self) -> re.Pattern[str]:
        """A mark that is a separator counts only between spaces."""
        odd = [rf"(?<!\S){re.escape(mark)}(?!\S)" for mark in self._masks if not WORD.fullmatch(mark)]
        return re.compile("|".join([*odd, WORD.pattern]))

    def is_hole(self, field: str) -> bool:
        """A mark that is a number may be written in any way, as 0.0 for 0."""
        if self.hole is None or field == self.hole:
            return self.hole is not None
        return self._hole_number is not None and as_integer(field) == self._hole_number

    @cached_property
    def _hole_number(self) -> int | None:
        return as_integer(self.hole or "")

    def has(self, field: str) -> bool:
        """Whether the field is one of the marks, masked or not."""
        is_mask = len(field) == 1 and ord(field) in self._originals
        return is_mask or field in self.values or field == self.hole

    def count_in(self, text: str) -> int:
        """How often the hole's mark occurs, unless it may be a part of other tiles, numbers or rulers."""
        hole = self.hole
        return 0 if hole is None or hole.isalnum() or hole in _SYNTAX else text.count(hole)

    def unmasked(self, text: str) -> str:
        """With each mark back in its place."""
        return text.translate(self._originals) if self._originals else text

    @contextmanager
    def unmasking_errors(self) -> Iterator[None]:
        """Put the marks back into the errors of the block."""
        try:
            yield
        except ReadError as error:
            raise ReadError(self.unmasked(error.problem), error.line, error.source) from None
        except InputError as error:
            message = self.unmasked(str(error))
            raise (error if message == str(error) else InputError(message)) from None

    def masked(self, text: str) -> str:
        """With a mask for each mark that stands as a cell. Lines keep their numbers."""
        if not self._masks:
            return text
        lines = with_line_feeds(text).removeprefix("\ufeff").split("\n")
        words = [self._words.findall(line) for line in lines]
        extents = Counter(_extent(own) for own in words if own)
        lone = [extent for extent in extents if extent[0] == 1]
        packed = max(lone, key=lambda extent: (extents[extent], extent), default=None)
        lettered = sum(bool(_LETTER.search(line)) for line in lines)
        is_text_board = self.has_any_text and (lettered > 1 or extents.total() == 1)

        masked = []
        for line, own in zip(lines, words):
            extent = _extent(own)
            is_like_others = extents[extent] > 1 or extents.total() == 1
            end = len(line) if is_text_board and is_like_others else self._comment_start(line)
            masked.append(self._masked_cells(line[:end], extent == packed and is_like_others) + line[end:])
        return "\n".join(masked)

    def is_cells(self, word: str) -> bool:
        """Whether it is a mark, a number or a blank, or a packed row of such."""
        if self.has(word) or is_blank(word) or as_integer(word) is not None:
            return True
        return all(self.has(cell) or cell.isdigit() or is_blank(cell) for cell in CHARACTER.findall(word))

    def _comment_start(self, line: str) -> int:
        """The place of the last `#` before a word that is no cell, or else the end of the line."""
        if "#" not in line or not _LETTER.search(line):
            return len(line)
        for word in self._words.finditer(line):
            if _LETTER.search(word[0]) and not self.is_cells(word[0]):
                starts = [found.start() for found in _COMMENT_MARK.finditer(line, 0, word.start() + 1)]
                if starts:
                    return starts[-1]
        return len(line)

    def _masked_cells(self, text: str, is_packed_row: bool) -> str:
        def masked(found: re.Match[str]) -> str:
            word = found[0].removeprefix("\\") if found[0][1:] == self.hole else found[0]  # Markdown's \#
            if word not in self._masks and word.translate(KEYBOARD) in self._masks:
                word = word.translate(KEYBOARD)
            if word in self._masks:
                is_letter = len(word) == 1 and word.isalpha()  # which may be a label, as in A B C
                return word if is_letter and word != self.hole else self._masks[word]
            if len(word) == 1 or word.isdigit():
                return word
            cells = CHARACTER.findall(word)
            may_be_syntax = any(cell in _SYNTAX and cell in self._masks for cell in cells)
            if is_packed_row or (self.is_cells(word) and not may_be_syntax):
                return "".join(self._masks.get(cell, cell) for cell in cells)
            return word

        return self._words.sub(masked, text)


NO_MARKS = Marks()


def _extent(words: list[str]) -> tuple[int, int]:
    """How many words a line has, and how many characters if it has just one."""
    return len(words), len(CHARACTER.findall(words[0])) if len(words) == 1 else 0
