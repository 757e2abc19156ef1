"""Reduce MiniZinc data to its array, with a semicolon after each row. Lines keep their numbers."""

import re
from math import isqrt

from gridproof.io.errors import ReadError
from gridproof.io.reader.markup import Draft, numbered_matches
from gridproof.io.reader.proposals import Expected, Note
from gridproof.models.errors import counted
from gridproof.models.shape import MAX_SIDE, Shape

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
_TERM = re.compile(r"[-+]?[0-9]{1,9}(?![0-9])")
_ITEM = re.compile(rf'(?:{_STRING}|[^\s,"])++')


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")


def _bound(text: str, parameters: dict[str, str]) -> int | None:
    """The number that `-1`, `n` or `n-1` is, if the data says."""
    named = re.sub(r"[A-Za-z]\w*", lambda name: parameters.get(name[0], "?"), text).replace(" ", "")
    named = named.replace("--", "+").replace("+-", "-")
    terms = _TERM.findall(named)
    return sum(map(int, terms)) if terms and "".join(terms) == named else None


def _length(index_set: str, parameters: dict[str, str]) -> int | None:
    """How many indices a range such as `1..n` has, or a set that the data defines as one."""
    first, _, last = parameters.get(index_set.strip(), index_set).partition("..")
    low, high = _bound(first, parameters), _bound(last, parameters)
    return None if low is None or high is None or high < low else high - low + 1


def _may_be_oblong(count: int, expected: Expected) -> bool:
    heights = (height for height in range(2, isqrt(count) + 1) if count % height == 0)
    shapes = ((height, count // height) for height in heights)
    return any(
        height < width <= MAX_SIDE and expected.takes_shape(Shape(height, width)) for height, width in shapes
    )


def _in_rows(call: re.Match[str], parameters: dict[str, str], expected: Expected) -> str:
    """The list in a call of array2d, cut into the rows that its index sets give."""
    items = call["items"]
    ends = [] if "|" in items else [item.end() for item in _ITEM.finditer(items)]
    line = call.string.count("\n", 0, call.start()) + 1
    height = _length(call["rows"], parameters)
    width = _length(call["columns"], parameters)
    if height is None and width is None:
        differ = call["rows"].strip() != call["columns"].strip()
        if differ and expected.size is None and _may_be_oblong(len(ends), expected):
            raise ReadError(
                "the data does not say how many rows the array has; give its shape with --size", line
            )
    elif ends:
        height = len(ends) // (width or 1) if height is None else height
        width = len(ends) // (height or 1) if width is None else width
        if len(ends) != height * width:
            raise ReadError(f"the array is {height}x{width}, but has {counted(len(ends), 'tile')}", line)
        cuts = ends[width - 1 :: width]
        rows = [items[start:stop].lstrip(",") for start, stop in zip([0, *cuts], cuts)]
        items = ";".join(rows) + ";" + _line_ends(items[cuts[-1] :])
    before = call.string[call.start() : call.start("items")]
    after = call.string[call.end("items") : call.end()]
    return f"[{_line_ends(before)}{items}{_line_ends(after)}]"


def without_minizinc(draft: Draft, expected: Expected) -> Draft:
    """Without comments, types and other parameters, if the text has a MiniZinc array."""
    if not _ARRAY.search(draft.text):
        return draft
    asides = [(line, found) for line, found in numbered_matches(_ASIDE, draft.text) if not found["string"]]
    notes = [Note.left_out(line, found[0]) for line, found in asides]
    parameters = {found["name"]: found["value"] for _, found in asides if found["name"]}
    text = _ASIDE.sub(lambda found: found["string"] or _line_ends(found[0]), draft.text)
    text = _RESHAPED.sub(lambda call: _in_rows(call, parameters, expected), text)
    return Draft(text, (*draft.notes, *notes))
