"""Reduce MiniZinc data to its array, with a semicolon after each row. Lines keep their numbers."""

import re

from gridproof.io.errors import ReadError
from gridproof.io.reader.markup import Draft, numbered_matches
from gridproof.io.reader.proposals import Note
from gridproof.models.errors import counted

_ARRAY = re.compile(r"=\s*+\[\s*+\||\barray2d\s*+\(")
_STRING = r'"[^"\n]*"'
_COMMENT = r"%(?! *[,|])[^\n]*|/\*[^*]*+\*/"  # a lone % among the tiles is a slip
_PARAMETER = r"\b(?:int ?: ?)?(?P<name>\w++) *= *(?P<value>[-\w.]++) *;"
_TYPE = r"\barray ?\[[^][\n]{1,80}\] of [\w. ]{1,40}:"
_ASIDE = re.compile(f"(?P<string>{_STRING})|{_COMMENT}|{_PARAMETER}|{_TYPE}")
_RESHAPED = re.compile(
    rf"\barray2d\s*+\((?P<rows>[^,()\[]{{1,40}}),(?P<columns>[^,()\[]{{1,40}}),\s*+"
    rf'\[(?P<items>(?:{_STRING}|[^]["])*+)\]\s*+\)'
)
_ITEM = re.compile(rf'(?:{_STRING}|[^\s,"])++')


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")


def _length(index_set: str, parameters: dict[str, str]) -> int | None:
    """How many indices `1..3` or `1..n` has, if the data says."""
    low, _, high = (parameters.get(part.strip(), part.strip()) for part in index_set.partition(".."))
    if not all(bound.isdecimal() and len(bound) < 10 for bound in (low, high)):
        return None
    return max(0, int(high) - int(low) + 1)


def _in_rows(call: re.Match[str], parameters: dict[str, str]) -> str:
    """The list in a call of array2d, cut into the rows that its index sets give."""
    items = call["items"]
    height = _length(call["rows"], parameters)
    width = _length(call["columns"], parameters)
    if height and width and "|" not in items:
        ends = [item.end() for item in _ITEM.finditer(items)]
        if len(ends) != height * width:
            line = call.string.count("\n", 0, call.start()) + 1
            raise ReadError(f"the array is {height}x{width}, but has {counted(len(ends), 'tile')}", line)
        cuts = ends[width - 1 :: width]
        rows = [items[start:stop].lstrip(",") for start, stop in zip([0, *cuts], cuts)]
        items = ";".join(rows) + ";" + _line_ends(items[cuts[-1] :])
    before = call.string[call.start() : call.start("items")]
    after = call.string[call.end("items") : call.end()]
    return f"[{_line_ends(before)}{items}{_line_ends(after)}]"


def without_minizinc(draft: Draft) -> Draft:
    """Without comments, types and other parameters, if the text has a MiniZinc array."""
    if not _ARRAY.search(draft.text):
        return draft
    asides = [(line, found) for line, found in numbered_matches(_ASIDE, draft.text) if not found["string"]]
    notes = [Note.left_out(line, found[0]) for line, found in asides]
    parameters = {found["name"]: found["value"] for _, found in asides if found["name"]}
    text = _ASIDE.sub(lambda found: found["string"] or _line_ends(found[0]), draft.text)
    text = _RESHAPED.sub(lambda call: _in_rows(call, parameters), text)
    return Draft(text, (*draft.notes, *notes))
