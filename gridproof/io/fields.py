"""Split a board's text into lines of fields, leaving out what only decorates it."""

import re
from dataclasses import dataclass

from gridproof.models.errors import InputError
from gridproof.models.shape import MAX_SIDE

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys("\ufeff\u200b\u2060", ""),
        **dict.fromkeys("−–", "-"),
        **dict.fromkeys("│┃║", "|"),
        **dict.fromkeys("“”", '"'),
        **dict.fromkeys("‘’", "'"),
    }
)
_RULER = re.compile(r"(?=.*(?:--|==|[\u2500-\u257f]|-\+))[-=+|:\s\u2500-\u257f]+")
_ASIDE = re.compile(r"\s*(?:```.*|//.*|#+\s*[^\W\d]{2}.*|# .*[^\W\d]{2}.*)")
_BRACKETED = re.compile(r"\s*(?:>>>\s*)?(?:\w+\s*=\s*)?(?:[\w.]+\()?\s*\[")
_ITEM = re.compile(r'"([^"]*)"|\'([^\']*)\'|([^\s,]+)')


@dataclass(frozen=True)
class Line:
    number: int
    fields: list[str]

    def error(self, problem: str) -> InputError:
        return InputError(f"line {self.number}: {problem}")


def _bracketed_rows(text: str) -> list[Line]:
    """JSON, Python or numpy rows."""
    if text.count("[") != text.count("]"):
        raise InputError(f"line {text.rstrip().count(chr(10)) + 1}: the brackets do not match")
    lines, number, at = [], 1, 0
    for row in re.finditer(r"\[([^][]*)\]", text):
        number += text.count("\n", at, row.start())
        if at and text[at : row.start()].strip(", \t\n"):
            raise Line(number, []).error("something stands between two rows")
        if not (items := _ITEM.findall(row[1])):
            raise Line(number, []).error("this row is empty")
        lines.append(
            Line(number, [a or b or ("" if c in ("null", "None", "nan") else c) for a, b, c in items])
        )
        number, at = number + row[0].count("\n"), row.end()
    if text[at:].strip(", \t\n").lstrip("]").strip("); \t\n") and "dtype" not in text[at:]:
        raise Line(number, []).error("something stands after the last row")
    return lines


def _unquoted(field: str) -> str:
    return field[1:-1].strip() if len(field) >= 2 and field[0] == field[-1] and field[0] in "\"'" else field


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None or separator not in line:
        return line.split()
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    return [
        _unquoted(word)
        for field in line.split(separator)
        for word in _unquoted(field.strip()).split() or [""]
    ]


def _separator(lines: list[str]) -> str | None:
    """The mark that most lines hold; a title or a size line need not."""
    for mark in "|;,\t":
        if 2 * sum(mark in line for line in lines) > len(lines) - (len(lines) == 2):
            return mark
    return None


def split_lines(text: str) -> list[Line]:
    lines = re.split(r"\r\n|[\r\n]", text.translate(_PLAIN))
    if len(lines) > MAX_SIDE**2 + 1000:
        raise InputError(f"it has more lines than a board within the limit of {MAX_SIDE}x{MAX_SIDE}")
    lines = ["" if _ASIDE.fullmatch(line) else line for line in lines]
    if _BRACKETED.match(joined := "\n".join(lines)):
        return _bracketed_rows(joined)
    # In a board of single characters, '---' is three blanks.
    if any(re.search(r"[^-\s][ \t|,;]+\S", line) for line in lines):
        lines = ["" if _RULER.fullmatch(line) else line for line in lines]
    separator = _separator([line for line in lines if line.strip()])
    width = max(line.count("\t") for line in lines) if separator == "\t" else 0
    return [
        Line(number, _split(line, separator))
        for number, line in enumerate(lines, 1)
        if line.strip() or 0 < width == line.count("\t")  # a spreadsheet's row of blanks
    ]
