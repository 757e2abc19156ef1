"""What a field may be: a number, a blank or a word."""

import re
from collections.abc import Sequence
from fractions import Fraction
from unicodedata import normalize

SPACES = str.maketrans(
    {
        **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", ""),
    }
)
"""A plain space for each that only looks like one, and nothing for what cannot be seen."""

KEYBOARD = SPACES | str.maketrans(
    {
        **dict.fromkeys("\x0b\x0c\x85\u2028\u2029", "\n"),
        **dict.fromkeys("−–—", "-"),
        **dict.fromkeys("│┃║¦", "|"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict(zip("０１２３４５６７８９，；", "0123456789,;")),
    }
)
"""The plain character for each that a word processor or a web page puts in its place."""

CHARACTER = re.compile(".(?:[\u0300-\u036f\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d.)*")  # with its accents
MOST_DIGITS = 400
SENTENCE_ENDS = ("?", "!", ":")  # a full stop may be a blank

_INTEGER = re.compile(rf"([-+]?[0-9]{{1,{MOST_DIGITS}}})(?:[.,]0+|\.)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([, '])[0-9]{3}(?:\1[0-9]{3}){0,9}")
_SCIENTIFIC = re.compile(r"[-+]?[0-9](?:\.(?P<decimals>[0-9]{1,20}))?[eE]\+(?P<exponent>[0-9]{1,2})")
_FRACTION = re.compile(r"[-+]?(?:[0-9]{1,30}/0*[1-9][0-9]{0,29}|[0-9]{0,30}[.,][0-9]{1,30})")
_BLANK_MARKS = {mark * times for mark in "._?*xX·□-" for times in (1, 2, 3)}
_BLANKS = {"", "None", "null", "nan", "NaN", "NA", "<NA>", *_BLANK_MARKS}
_BLANK_WORD = re.compile(r"\b(?:NA|(?i:xxx?|nan|none|null))\b")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_COMMENT_MARKS = ("#", "//", "<!--", "% ", "$ ", "> ")


def as_integer(field: str) -> int | None:
    """The integer, if the field is one. Spreadsheets write 8 as 8.0, 8,0 or 8E+00, and 1234 as 1,234."""
    if field.isdigit() and field.isascii() and len(field) <= MOST_DIGITS:
        return int(field)
    if field in _BLANKS or field[0].isalpha():
        return None
    if not field.isascii():
        field = field.translate(KEYBOARD).strip()
    grouped = _GROUPED.fullmatch(field)
    if grouped:
        return int(field.replace(grouped[1], ""))
    plain = _INTEGER.fullmatch(field)
    if plain:
        return int(plain[1])
    return _as_exact_scientific(field)


def _as_exact_scientific(field: str) -> int | None:
    """A spreadsheet rounds a long number to a few digits, and numpy one that is too long for a float."""
    found = _SCIENTIFIC.fullmatch(field)
    if not found:
        return None
    sure_digits = min(15, max(2, len(found["decimals"] or "")))
    if int(found["exponent"]) > sure_digits:
        return None
    number = Fraction(field)
    return int(number) if number.denominator == 1 else None


def as_fraction(field: str) -> Fraction | None:
    """The number, if the field is an integer, or is written like 4/11, ½, 0.5 or 0,5."""
    whole = as_integer(field)
    if whole is not None:
        return Fraction(whole)
    if len(field.lstrip("-−")) == 1:
        field = normalize("NFKC", field)
    field = field.translate(KEYBOARD).replace("⁄", "/").strip()
    return Fraction(field.replace(",", ".")) if _FRACTION.fullmatch(field) else None


def is_blank(field: str) -> bool:
    """Whether it is empty, or one of the usual marks for a blank."""
    return field.translate(KEYBOARD).strip() in _BLANKS


def has_word(text: str) -> bool:
    """Whether two letters stand together. The words for a blank do not count."""
    return bool(_TWO_LETTERS.search(text) and _TWO_LETTERS.search(_BLANK_WORD.sub("", text)))


def is_marked(line: str) -> bool:
    """Whether the line opens as a comment or a prompt does, or names what follows, as in 'A ='."""
    return line.lstrip().startswith(_COMMENT_MARKS) or (
        line.rstrip().endswith(" =") and len(line.split()) == 2
    )


def may_be_aside(line: str) -> bool:
    """Whether it could be a title or a comment. Any other line is always part of the board."""
    return has_word(line) or is_marked(line)


def is_capitalised(word: str) -> bool:
    """Whether it is written as the first word of a sentence is."""
    letters = word.strip("([*_\"'")
    return letters[:1].isupper() and letters[1:2].islower() and not any(map(str.isupper, letters[2:]))


def looks_like_title(words: Sequence[str]) -> bool:
    """By its own looks: a capitalised word, unless it is one of a row of such words."""
    if not words or not is_capitalised(words[0]):
        return False
    return len(words) == 1 or words[-1].endswith(SENTENCE_ENDS) or not all(map(is_capitalised, words[1:]))


def with_line_feeds(text: str) -> str:
    """With the line ends of any system made plain."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
