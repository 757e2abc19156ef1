"""Strip what comes along when text is pasted from a page, a forum or a prompt. Lines keep their numbers."""

import re
from itertools import takewhile

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", ""),
        **dict.fromkeys("\x0b\x0c\x85\u2028\u2029", "\n"),
        **dict.fromkeys("−–—", "-"),
        **dict.fromkeys("│┃║¦", "|"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict(zip("０１２３４５６７８９，；", "0123456789,;")),
    }
)
_WORD = r"[^\W\d_]{2}"
_BLANK_WORD = re.compile(r"(?i)\b(?:xxx?|nan|none|null)\b")
_FENCE = re.compile(r'\s*(?:(?:```|~~~) ?(?:[a-z][\w+#]+)?|"?sep=."?|\$ \w\w.*|\$\$)\s*')
_LATEX = re.compile(r"\\(?:begin|end)(?:\{[^{}\n]*\})+|\\hline|\\[][]|\$")
_TAG = re.compile(
    r"(?i)\[/?(?:code|quote|pre|spoiler)(?:=[^]\n]{0,99})?\]|</?(?:pre|code)(?: [^>\n]{0,99})?>"
)
_QUOTATION = re.compile(r"\s*>(?: |$)")
_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.:?|In \[\d*\]:)(?: |$)")
_COMMENT = re.compile(rf"\s*(?://|#+ |<!--).*{_WORD}.*")
_REMARK = re.compile(rf"\s(?:#|//|<-+)\s\S{{0,9}}\s?{_WORD}|(?<=[],])\s+(?:#|//) \w")
_ROW_NAME = re.compile(r"(?i)\s*(?:row|line) ?\d+(?: ?[:=]|\t)")
_ITEM_MARK = re.compile(r"\s*(?:(\d+)[.):]|•|[-*+](?= +(?:\[|\w+ ?[,;])))[ \t]+")


def has_word(text: str) -> bool:
    """The words for a blank do not count."""
    return re.search(_WORD, text) is not None and re.search(_WORD, _BLANK_WORD.sub("", text)) is not None


def is_aside(line: str) -> bool:
    """Whether it may be a title or a comment."""
    return has_word(line) or line.lstrip().startswith(("#", "//"))


def straightened(text: str) -> str:
    """With the spaces, dashes, quotes and line ends that a keyboard has."""
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_PLAIN)


def unfenced(text: str) -> list[str]:
    """The lines, without code fences, forum tags and the marks of a quotation."""
    lines = _TAG.sub("", text).split("\n")
    quoted = [line for line in lines if _QUOTATION.match(line)] if ">" in text else []
    if quoted and all(_QUOTATION.match(line) or has_word(line) or not line.strip() for line in lines):
        depth = min(len(list(takewhile(">".__eq__, line.split()))) for line in quoted)
        bare = [re.sub(rf"^\s*(?:>(?: |$)){{{depth}}}", "", line) for line in lines]
        lines = lines if any(">" in line.split() for line in bare) else bare  # it may be a tile
    is_fence = [bool(_FENCE.fullmatch(line)) for line in lines]
    has_waves = any("~" in line for line, flag in zip(lines, is_fence) if not flag) or text.count("~~~") == 1
    return ["" if flag and not (has_waves and "~" in line) else line for line, flag in zip(lines, is_fence)]


def _without_prompts(lines: list[str]) -> list[str]:
    """What a Python prompt printed, or else what was typed at it."""
    if not any(re.match(r"\s*(?:>>> \S|In \[\d*\]:|Out\[\d*\]:)", line) for line in lines):
        return lines
    printed = ["" if _PROMPT.match(line) else re.sub(r"^\s*Out\[\d*\]:", "", line) for line in lines]
    typed = [line[found.end() :] if (found := _PROMPT.match(line)) else line for line in lines]
    output = "\n".join(line for line in printed if not line.startswith(("#", "//")))
    is_board = re.search(r"\d\W+\d|\[\W*\w?\W|\[\d", output) or (output.strip() and "[" not in "".join(typed))
    return printed if is_board and output.count("]") == output.count("[") else typed


def _without_quotes(text: str) -> str:
    """A board inside a string of some program."""
    if found := re.fullmatch(r"""\s*(?:\w+ ?= ?)?(['"])([^\n'"]*\\n[^\n'"]*)\1\s*""", text):
        return found[2].replace("\\r", "").replace("\\n", "\n").replace("\\t", "\t")
    if found := re.fullmatch(r"""(?s)(\s*)(?:\w+ ?= ?)?('''|\"\"\"|```|`)\\?([^`'"]*)\2\s*""", text):
        return found[1] + found[3]
    return text


def _without_remark(line: str) -> str:
    if _COMMENT.fullmatch(line):
        return ""
    line = line[name.end() :] if (name := _ROW_NAME.match(line)) else line
    tiles = line[: remark.start()] if (remark := _REMARK.search(line)) else line
    return (
        line if "]" not in tiles and re.search(r'"|[a-z]{2}.{0,99} ', tiles) else tiles
    )  # among words, # may be a tile


def _without_list_marks(lines: list[str]) -> list[str]:
    """Bullets, or numbers that count up, before every row. A lone - or * may be a blank, and stays."""
    marks = {
        at: _ITEM_MARK.match(line)
        for at, line in enumerate(lines)
        if line.strip() and (_ITEM_MARK.match(line) or not is_aside(line))
    }
    ends = {at: mark.end() for at, mark in marks.items() if mark}
    numbers = [int(mark[1]) for mark in marks.values() if mark and mark[1] and len(mark[1]) < 4]
    counts_up = numbers in ([], *(list(range(first, first + len(marks))) for first in (0, 1)))
    if (
        len(ends) < max(2, len(marks))
        or not counts_up
        or any(re.search(r"\d\.(?!\d)", lines[at][end:]) for at, end in ends.items())
    ):
        return lines
    return [line[ends.get(at, 0) :] for at, line in enumerate(lines)]


def _without_latex(text: str) -> str:
    if "&" not in text or not re.search(r"\\begin\{|\\\\[ \t]*\n", text):
        return text
    return re.sub(r"\\\\[ \t]*\n?", "\n", _LATEX.sub("", text)).replace("&", ",")


def unwrapped(text: str) -> list[str]:
    text = re.sub(r"(?i)<br ?/?>\n?", "\n", straightened(text)).replace("&nbsp;", " ")
    text = re.sub(
        r"(?m)(?<=[a-z]\n)={3,}[ \t]*$| \\$", "", text
    )  # a title's underline, and a line's continuation
    lines = _without_latex(_without_quotes("\n".join(_without_prompts(unfenced(text))))).split("\n")
    if all(
        re.fullmatch(r'\s*(?:"[^"]*[,; ][^"]*"\s*)?', line) for line in lines
    ):  # a row in each cell of a column
        lines = [line.strip().strip('"') for line in lines]
    return _without_list_marks(list(map(_without_remark, lines)))
