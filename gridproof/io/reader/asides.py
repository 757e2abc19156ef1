"""Propose which lines are the board, and which are titles, comments and rulers.

Most lines of a text are its rows, so they show what a row looks like. A line can be left out only if it has
words, opens as a comment, or is a ruler. Even then it stays if it is one slip away from a row. Where it could
be either, both readings are proposed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

from gridproof.io.reader.layouts import is_column, stated_size
from gridproof.io.reader.margins import is_run
from gridproof.io.reader.proposals import Doubt, Expected, Line, Note, Proposal
from gridproof.io.reader.words import (
    SENTENCE_ENDS,
    has_word,
    is_capitalised,
    is_marked,
    looks_like_title,
    may_be_aside,
)
from gridproof.models.errors import clipped

_NUMBER = "number"
_LOWER_CASE_WORD = "lower-case word"
_CAPITALISED_WORD = "capitalised word"


def _words(line: Line) -> list[str]:
    return " ".join(line.fields).split()


def _looks_like_title(line: Line) -> bool:
    return looks_like_title(_words(line))


def _equally_wide(lines: Sequence[Line]) -> list[Line]:
    """The most lines that have one width. In a tie, those that look least like anything but rows."""
    candidates = [
        line for line in lines if any(line.fields) and not line.is_ruler and not is_marked(line.text)
    ]
    if any(not has_word(line.text) and not stated_size(line) for line in candidates):
        candidates = [line for line in candidates if not _looks_like_title(line)]
    by_width = defaultdict(list)
    for line in candidates or lines:
        characters = len(line.fields[0]) if len(line.fields) == 1 else 0
        by_width[len(line.fields), characters].append(line)

    def weight(group: list[Line]) -> tuple[int, ...]:
        is_size_line = len(group) == 1 and stated_size(group[0])
        rows = 0 if is_size_line else sum(not _looks_like_title(line) for line in group)
        wordless = sum(not has_word(line.text) for line in group)
        return len(group), rows, wordless, len(group[0].text)

    return max(by_width.values(), key=weight)


def _typical(group: list[Line]) -> list[Line]:
    """Those of these equally wide lines that are surely rows."""
    wordless = [line for line in group if not has_word(line.text)]
    if 2 * len(wordless) >= len(group):
        tiles = {field for line in wordless for field in line.fields if not field.isdigit()} - {""}
        related = [line for line in group if has_word(line.text) and not tiles.isdisjoint(line.fields)]
        return wordless + [line for line in related if not any(map(str.islower, line.text))]
    return [line for line in group if not _looks_like_title(line)] or group


class _Rows:
    """What the board's rows look like. If they are packed, each character is a cell."""

    def __init__(self, lines: Sequence[Line], expected: Expected) -> None:
        self._expected = expected
        group = _equally_wide(lines)
        self.typical = _typical(group)
        lone = [line for line in lines if len(line.fields) == 1 and not line.is_ruler]
        lone_fields = [line.fields[0] for line in lone if not _looks_like_title(line)]
        self.is_packed = len(self.typical[0].fields) == 1 and not is_column(lone_fields, expected)
        self.is_barred = self.typical[0].separator == "|"
        self.width = len(self.cells(self.typical[0]))
        self.tiles = {cell for line in self.typical for cell in self.cells(line)}
        self.longest_tile = max(map(len, self.tiles), default=0)
        self.styles = set(map(self._style, self.tiles))
        if len(self.typical) > 2:  # then a lone word may be a slip, and says nothing of the tiles
            self.styles -= self._styles_of_lone_words()
        # One short line of text is little to go by: some other line may as well be the board.
        is_alone = sum(not _looks_like_title(line) for line in group) <= 1
        self.is_unsure = is_alone and self.styles != {_NUMBER} and len(self.tiles) < 9

    def cells(self, line: Line) -> list[str]:
        """The line's cells, if it is a row."""
        return list("".join(_words(line))) if self.is_packed else line.fields

    def _style(self, cell: str) -> str:
        """Cells of one style look alike. Each sign is a style of its own."""
        if self._expected.is_number_or_blank(cell):
            return _NUMBER
        if not any(map(str.isalpha, cell)):
            return cell
        if not has_word(cell):
            return "small letter" if cell.islower() else "capital letter"
        if is_capitalised(cell):
            return _CAPITALISED_WORD
        return _LOWER_CASE_WORD if cell.islower() else "other word"

    def _styles_of_lone_words(self) -> set[str]:
        if self.is_packed or self.styles.isdisjoint((_LOWER_CASE_WORD, _CAPITALISED_WORD)):
            return set()
        styles = Counter(self._style(cell) for line in self.typical for cell in line.fields)
        return {style for style in (_LOWER_CASE_WORD, _CAPITALISED_WORD) if styles[style] == 1}

    def strangers(self, line: Line) -> list[str]:
        """The line's cells that look like none of the board's."""
        return [cell for cell in self.cells(line) if self._style(cell) not in self.styles]

    def is_one_slip_from(self, line: Line) -> bool:
        """Whether the line is a row in which one cell is mistyped, missing, or run into the next."""
        cells = self.cells(line)
        strangers = self.strangers(line)
        alike = len(cells) - len(strangers)
        if self.is_packed and len(cells) > self.width + 2:
            return False
        if alike >= max(1, self.width - 1):
            return True
        if len(cells) != self.width - 1 or len(strangers) != 1 or alike == 0:
            return False
        return len(strangers[0]) <= 2 * self.longest_tile and not is_capitalised(strangers[0])

    def is_prose(self, line: Line) -> bool:
        """Whether it is a comment, mostly words, or capitalised, and has words of a kind that no tile is."""
        words = _words(line)
        if is_capitalised(words[0]) and _CAPITALISED_WORD not in self.styles:
            return True
        foreign = {_LOWER_CASE_WORD, _CAPITALISED_WORD} - self.styles
        if self.is_packed and len(words) == 1 and "small letter" in self.styles:
            return False
        is_wordy = is_marked(line.text) or 2 * sum(map(has_word, words)) > len(words)
        return is_wordy and any(self._style(word) in foreign for word in words)


class _Choices(NamedTuple):
    """What may become of a line. A ruler that cannot be a row goes without a note."""

    as_row: Line | None  # what the board gains if the line stays
    can_go: bool = False
    note: Note | None = None  # for the reading in which it goes
    is_odd: bool = False  # in the reading in which it stays
    kept_note: Note | None = None  # for that reading too


def _of_ruler(line: Line, rows: _Rows, expected: Expected) -> _Choices:
    """'---' may be a row of blanks or of tiles. Between bars it is one only if the rows are like it."""
    cells = rows.cells(line)
    if len(cells) != rows.width or not all(map(expected.is_tile, cells)):
        return _Choices(None, can_go=True)
    if rows.tiles.issuperset(cells):
        return _Choices(line)
    if rows.is_packed or (expected.has_blanks and not rows.is_barred):
        return _Choices(line, True, Note.left_out(line.number, line.text, Doubt.REAL, "a ruler"))
    return _Choices(None, can_go=True)


def _after_its_name(line: Line, rows: _Rows) -> tuple[Line, Note] | None:
    """The row in 'Board: 1 2 5', and the note of its name."""
    for at, field in enumerate(line.fields[:-1], 1):
        if field.endswith((":", "=")):
            row = line.holding(line.fields[at:])
            has_prose = any(has_word(cell) and not cell.isupper() for cell in rows.strangers(row))
            if len(rows.cells(row)) == rows.width and not has_prose:
                return row, Note.left_out(line.number, " ".join(line.fields[:at]))
    return None


def _of_words(line: Line, rows: _Rows, expected: Expected) -> _Choices:
    """The choices for a line that has words, or opens as a comment."""
    words = _words(line)
    is_comment = is_marked(line.text)
    excess = abs(len(rows.cells(line)) - rows.width)  # how many cells too many or too few it has for a row
    is_near = rows.is_one_slip_from(line)
    is_prose = rows.is_prose(line)
    opens_as_title = is_prose and is_capitalised(words[0])

    def going(doubt: Doubt) -> Note:
        return Note.left_out(line.number, line.text, doubt, "a comment" if is_comment else "a title")

    named = _after_its_name(line, rows)
    if named:
        return _Choices(named[0], True, going(Doubt.REAL), kept_note=named[1])
    is_padded_title = opens_as_title and " " in line.fields[0] and not any(line.fields[1:])
    is_name = words[-1] == "=" and "=" not in rows.tiles
    if is_padded_title and expected.has_blanks and excess == 0:  # or a row of blanks with words in a cell
        return _Choices(line, True, going(Doubt.NONE), is_odd=True)
    if is_padded_title or is_name or (is_prose and not is_near and words[-1].endswith(SENTENCE_ENDS)):
        return _Choices(None, True, going(Doubt.NONE))
    if is_near and not (opens_as_title or (is_comment and rows.strangers(line))):
        return _Choices(line)
    if is_near and (excess == 0 or (excess <= 2 and rows.width > 2)):
        is_close = excess == 0 or (excess == 1 and not is_comment)
        return _Choices(line, True, going(Doubt.REAL if is_close else Doubt.SLIGHT))

    # From here on it is no row with a slip. But where tiles may be text, it may be a row of other tiles.
    may_be_tiles = (excess == 0 or rows.is_unsure) and expected.takes_text()
    if opens_as_title or (is_comment and (is_prose or excess > 0)):
        is_heading = is_comment and (not may_be_tiles or any(map(is_capitalised, words)))
        may_stay = excess == 0 and not is_heading
        is_short = max(map(len, words)) <= rows.longest_tile
        if is_heading and may_be_tiles and excess == 0 and is_short:  # as '# Aa Bb' is above 'CC DD EE'
            return _Choices(line, True, going(Doubt.REAL), is_odd=True)
        return _Choices(line if may_stay else None, True, going(Doubt.NONE), is_odd=True)
    if may_be_tiles:
        kept = Note(line.number, f"read {clipped(line.text.strip())!r} as a row of tiles", Doubt.SLIGHT, "")
        return _Choices(line, True, going(Doubt.REAL), kept_note=kept if is_prose else None)
    is_caption = rows.styles == {_NUMBER} and len(words) == 2 and any(map(str.islower, words))  # 'order 30'
    if (is_caption and excess > 1) or (is_prose and excess > 0):
        return _Choices(None, True, going(Doubt.NONE))
    return _Choices(line, True, going(Doubt.SLIGHT))


def _choices(lines: list[Line], expected: Expected) -> list[_Choices]:
    rows = _Rows(lines, expected)
    typical = set(map(id, rows.typical))
    choices = []
    for line in lines:
        is_head = is_run(line.fields) or is_run(line.fields[1:])  # labels are judged with the margins
        if id(line) in typical:
            choices.append(_Choices(line))
        elif line.is_ruler:
            choices.append(_of_ruler(line, rows, expected))
        elif may_be_aside(line.text) and any(line.fields) and not (is_head and _fits_as_head(line, rows)):
            choices.append(_of_words(line, rows, expected))
        else:
            choices.append(_Choices(line))
    return choices


def _fits_as_head(line: Line, rows: _Rows) -> bool:
    """A head has a label for each column, and perhaps none above the labels of the rows."""
    return rows.width - len(line.fields) in (0, 1) and has_word(line.fields[-1])


def _growths(choices: Sequence[_Choices], outward: Sequence[int]) -> list[list[int]]:
    """Which lines on one side might join the board: none, the nearest, or all that touch it."""
    optional = [at for at in outward if choices[at].note]  # which passes over plain rulers
    touching = list(takewhile(lambda at: choices[at].as_row, optional))
    return [touching[:count] for count in sorted({0, min(1, len(touching)), len(touching)})]


def _proposal(whole: Proposal, choices: Sequence[_Choices], kept: set[int]) -> Proposal:
    lines = []
    notes = []
    for at, choice in enumerate(choices):
        note = choice.kept_note if at in kept else choice.note
        if note:
            notes.append(note)
        if at in kept:
            lines.append(choice.as_row or whole.lines[at])
    return whole.keeping(lines, *notes)._replace(is_odd=any(choices[at].is_odd for at in kept))


def without_asides(whole: Proposal, expected: Expected) -> Iterator[Proposal]:
    """Each way to tell the board from the rest. The first leaves out the most."""
    lines = whole.lines
    if not any(line.is_ruler or may_be_aside(line.text) for line in lines):
        yield whole
        return
    choices = _choices(lines, expected)
    certain = [at for at, choice in enumerate(choices) if not choice.can_go]
    first, last = certain[0], certain[-1]

    # Between two rows, only a comment or a ruler can be left out.
    between = range(first, last + 1)
    loose = {at for at in between if choices[at].can_go and (lines[at].is_ruler or is_marked(lines[at].text))}
    may_stay = [at for at in loose if choices[at].as_row]
    above = _growths(choices, range(first - 1, -1, -1))
    below = _growths(choices, range(last + 1, len(lines)))
    within = [[], may_stay] if may_stay else [[]]
    for top, middle, bottom in product(above, within, below):
        yield _proposal(whole, choices, (set(between) - loose).union(top, middle, bottom))
