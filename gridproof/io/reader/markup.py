"""Strip what comes along when text is pasted from a page, a forum or a prompt.

Lines keep their numbers, and what stands in double quotes is never touched.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from statistics import mode
from typing import NamedTuple

from gridproof.io.reader.proposals import Doubt, Expected, Note
from gridproof.io.reader.words import KEYBOARD, has_word, may_be_aside, with_line_feeds

_QUOTED = re.compile(r'("[^"\n]*")')
_TAG = re.compile(
    r"(?i)\[/?(?:code|quote|pre|spoiler)(?:=[^]\n]{0,99})?\]|</?(?:pre|code)(?: [^>\n]{0,99})?>"
)
_LINE_BREAK = re.compile(r"(?i)<br ?/?>\n?")
_FENCE = re.compile(r'(?m)^[ \t]*(?:``` ?(?:[a-z][\w+#]+)?|"?sep=."?|\$\$)[ \t]*$')
_TILDE_FENCE = re.compile(r"(?m)^[ \t]*~~~ ?(?:[a-z][\w+#]+)?[ \t]*$")
_UNDERLINE_OR_CONTINUATION = re.compile(r"(?m)(?<=[a-z]\n)={3,}[ \t]*$| \\$")
_LATEX = re.compile(r"\\(?:begin|end)(?:\{[^{}\n]*\})+|\\hline|\\[][]|\$")
_LATEX_BREAK = re.compile(r"\\\\[ \t]*\n?")
_QUOTATION = re.compile(r"(?m)^[ \t]*>(?: |$)")
_SESSION = re.compile(r"(?m)^[ \t]*(?:>>> \S|In \[\d*\]:|Out\[\d*\]:)")
_PROMPT = re.compile(r"(?m)^[ \t]*(?:>>>|\.\.\.:?|In \[\d*\]:)(?: |$)")
_OUTPUT_PROMPT = re.compile(r"(?m)^[ \t]*Out\[\d*\]:")
_ONE_LINE_STRING = re.compile(r"""\s*(?:\w+ ?= ?)?(['"])(?P<text>[^\n'"]*\\n[^\n'"]*)\1\s*""")
_LONG_STRING = re.compile(r"""(?P<gap>\s*)(?:\w+ ?= ?)?('''|\"\"\"|```|`)\\?(?P<text>[^`'"]*)\2\s*""")
_QUOTED_ROWS = re.compile(r'(?:\s*+"(?=[^"\n]*[,; ])[^"\n]*+"[ \t]*+(?:\n|$))++\s*+')
_NAMED_LABEL = re.compile(
    r"(?im)^[ \t]*(?:(?:row|line) ?\d+(?: ?[:=]|\t)|\[\d+,\](?= )|(?:\[,\d+\][ \t]*)+$)"
)
_ITEM_MARK = re.compile(r"(?m)^[ \t]*(?:(?P<number>\d{1,3})[.):]|•|[-*+](?= +(?:\[|\w+ ?[,;])))[ \t]+")
_BARE_POINT = re.compile(r"\d\.(?!\d)")  # as numpy ends a whole float
_MARK_BEFORE_WORDS = r"[ \t](?:#|//|<-+) (?![,;])(?=\S{0,9} ?[^\W\d_]{2})"
_MARK_AFTER_CODE = r"(?<=[],])[ \t]+(?:#|//) "
_GAP_AFTER_SUDOKU = r"[ \t,;:](?<=^[0-9.]{81}.)(?=.*\w)"  # collections add a name, a rating or the solution
_REMARK = re.compile(rf'(?m)(?:{_MARK_BEFORE_WORDS}|{_MARK_AFTER_CODE}|{_GAP_AFTER_SUDOKU})[^"|\n]*$')
NAME_OF_SUDOKU = re.compile(
    r"(?im)^(?![ \t]*(?:#|//|solution|answer))[^\s\[\"'][^\n\[\"]{0,78}?[ \t,;:]++(?=[0-9.]{81}(?![0-9.]))"
)
_JSON_OBJECT = re.compile(r"""(?m)^[ \t]*\{\s*["']\w+["']\s*:""")
_WORD_WITH_ENTITY = re.compile(
    r'(?<![^\s,|\[])[^\s,;|\[\]"&]*+(?:&(?:amp|lt|gt|quot|apos|[a-z]{4,8}|#\d{2,7}|#x[0-9a-fA-F]{2,6});'
    r'[^\s,;|\[\]"&]*+)++(?![^\s,|\]])'
)


class Draft(NamedTuple):
    """A text, with notes of what has been cut from it."""

    text: str
    notes: tuple[Note, ...] = ()


def _outside_quotes(change: Callable[[str], str], text: str) -> str:
    if change(text) == text:  # which spares a long text the splitting
        return text
    parts = _QUOTED.split(text)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)


def straightened(text: str) -> str:
    """With the spaces, dashes, quotes and line ends that a keyboard has."""
    return _outside_quotes(lambda part: part.translate(KEYBOARD), with_line_feeds(text))


def _without_quotation(text: str) -> str:
    """Where every row opens with `>`, and no other field is one."""
    if not _QUOTATION.search(text):
        return text
    lines = [line for line in text.split("\n") if line.strip()]
    if not all(_QUOTATION.match(line) or has_word(line) for line in lines):
        return text
    quoted = (line for line in lines if _QUOTATION.match(line))
    depth = min(len(list(takewhile(">".__eq__, line.split()))) for line in quoted)
    bare = re.sub(rf"(?m)^[ \t]*(?:>(?: |$)){{{depth}}}", "", text)
    return text if ">" in bare.split() else bare


def unfenced(text: str) -> str:
    """Without code fences, forum tags and the marks of a quotation."""
    text = _outside_quotes(lambda part: _TAG.sub("", part), text)
    text = _FENCE.sub("", _without_quotation(text))
    bare, fences = _TILDE_FENCE.subn("", text)
    return bare if fences > 1 and "~" not in bare else text  # else the tildes may be tiles


def _without_html(text: str) -> str:
    return _outside_quotes(lambda part: _LINE_BREAK.sub("\n", part).replace("&nbsp;", " "), text)


def _with_entities_quoted(text: str) -> str:
    """The semicolon of a tile such as &amp; separates nothing."""
    return _outside_quotes(partial(_WORD_WITH_ENTITY.sub, r'"\g<0>"'), text) if "&" in text else text


def _without_latex(text: str) -> str:
    if "&" not in text or not ("\\begin{" in text or re.search(r"\\\\[ \t]*\n", text)):
        return text
    return _LATEX_BREAK.sub("\n", _LATEX.sub("", text)).replace("&", ",")


def _with_plain_bars(text: str) -> str:
    """Simple Sudoku draws its bars as exclamation marks."""
    return text.replace("!", "|") if "\n---!---!---\n" in text else text


def _out_of_string(text: str) -> str:
    """A board inside a string of some program, or a row in each cell of a spreadsheet's column."""
    found = _ONE_LINE_STRING.fullmatch(text)
    if found:
        return found["text"].replace("\\r", "").replace("\\n", "\n").replace("\\t", "\t")
    found = _LONG_STRING.fullmatch(text)
    if found:
        return found["gap"] + found["text"]
    return text.replace('"', "") if _QUOTED_ROWS.fullmatch(text) else text


def _without_prompts(text: str) -> Draft:
    """What a Python prompt printed, if that looks like a board, or else what was typed at it."""
    if not _SESSION.search(text):
        return Draft(text)
    lines = _OUTPUT_PROMPT.sub("", text).split("\n")
    printed = "\n".join("" if _PROMPT.match(line) else line for line in lines)
    typed = _PROMPT.sub("", text)
    output = "\n".join(line for line in printed.split("\n") if not line.startswith(("#", "//")))
    has_board = re.search(r"\d\W+\d|\[\W*\w?\W|\[\d", output) or (output.strip() and "[" not in typed)
    if not has_board or output.count("]") != output.count("["):
        return Draft(typed)
    commands = [(number, line) for number, line in enumerate(lines, 1) if _PROMPT.match(line)]
    notes = [Note.left_out(number, line) for number, line in commands if _PROMPT.sub("", line).strip()]
    return Draft(printed, tuple(notes))


def numbered_matches(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, after the number of its line."""
    number = 1
    counted_to = 0
    for found in pattern.finditer(text):
        number += text.count("\n", counted_to, found.start())
        counted_to = found.start()
        yield number, found


def _without_labels(pattern: re.Pattern[str], draft: Draft) -> Draft:
    first = next(numbered_matches(pattern, draft.text), None)
    if first is None:
        return draft
    labels = " ".join(found[0] for found in pattern.finditer(draft.text))
    note = Note.left_out(first[0], labels, subject="labels")
    return Draft(pattern.sub("", draft.text), (*draft.notes, note))


def _is_a_list(text: str) -> bool:
    """Whether every row has a bullet, or a number that counts up. A lone - or * may be a blank."""
    marks = list(_ITEM_MARK.finditer(text))
    if len(marks) < 2:
        return False
    lines = [line for line in text.split("\n") if line.strip()]
    if not all(_ITEM_MARK.match(line) or may_be_aside(line) for line in lines):
        return False
    numbers = [int(mark["number"]) for mark in marks if mark["number"]]
    counts_up = numbers in ([], list(range(len(marks))), list(range(1, len(marks) + 1)))
    are_floats = len(_BARE_POINT.findall(_ITEM_MARK.sub("", text))) >= len(marks)
    return counts_up and not are_floats


def _remarks_may_be_tiles(text: str) -> bool:
    """Whether each line with a remark has as many words as most lines have, or a remark is made of tiles."""
    lines = [line for line in text.split("\n") if line.strip()]
    usual = mode(len(line.split()) for line in lines)
    if all(len(line.split()) == usual for line in lines if _REMARK.search(line)):
        return True
    fields = set(_REMARK.sub("", text).split())
    return any(
        remark.split()[1] in fields or " / " in remark
        for remark in _REMARK.findall(text)
        if remark.split()[1:]
    )


def _without_remarks(draft: Draft, expected: Expected) -> Iterator[Draft]:
    """A remark ends a row, as in '8 1 6  # the top'. A line that is only a comment is left for later."""
    text = draft.text
    remarks = [(number, found) for number, found in numbered_matches(_REMARK, text) if _follows_a_row(found)]
    if not remarks:
        yield draft
        return
    doubt = Doubt.NONE
    if _remarks_may_be_tiles(text) and expected.takes_text():
        doubt = Doubt.REAL
        yield draft
    starts = {found.start() for _, found in remarks}
    notes = [Note.left_out(number, found[0], doubt, "remarks") for number, found in remarks]
    bare = _REMARK.sub(lambda found: "" if found.start() in starts else found[0], text)
    yield Draft(bare, (*draft.notes, *notes))


def _follows_a_row(remark: re.Match[str]) -> bool:
    line_start = remark.string.rfind("\n", 0, remark.start()) + 1
    before = remark.string[line_start : remark.start()]
    return bool(before.strip()) and before.count('"') % 2 == 0


def drafts(text: str, expected: Expected) -> Iterator[Draft]:
    """The text without its markup. There are two drafts where remarks might be tiles; the last has none."""
    text = unfenced(_without_html(_with_plain_bars(straightened(text))))
    draft = _without_prompts(_UNDERLINE_OR_CONTINUATION.sub("", text))
    draft = draft._replace(text=_with_entities_quoted(_without_latex(_out_of_string(draft.text))))
    draft = _without_labels(NAME_OF_SUDOKU, _without_labels(_NAMED_LABEL, draft))
    if _is_a_list(draft.text):
        draft = _without_labels(_ITEM_MARK, draft)
    return _without_remarks(draft, expected)


def pasted_object(text: str) -> Draft | None:
    """The text of a JSON object, if nothing but markup and words stands around one."""
    bare = unfenced(straightened(text))
    opening = _JSON_OBJECT.search(bare)
    if opening is None:
        return None
    first = bare.count("\n", 0, opening.start())
    last = bare.count("\n", 0, bare.rfind("}")) if "}" in bare else len(bare)
    lines = bare.split("\n")
    around = [(at, line) for at, line in enumerate(lines) if line.strip() and not first <= at <= last]
    if not all(may_be_aside(line) for _, line in around):
        return Draft(bare)
    notes = tuple(Note.left_out(at + 1, line) for at, line in around)
    return Draft("\n" * first + "\n".join(lines[first : last + 1]), notes)
