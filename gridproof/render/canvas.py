"""The parts of any SVG. It has no script and no style sheet, so any page can hold it."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from unicodedata import east_asian_width

from gridproof.models.errors import clipped
from gridproof.render import text

INK = "#1f2933"
FAINT = "#66727f"
PAPER = "#ffffff"

# Lengths, in pixels. Text cannot be measured here, so the widths of letters are estimates.
MARGIN = 20
LINE = 20
GAP = 6  # between the drawing and the text above or below it
LETTER = 9.5  # in a tile
SMALL_LETTER = 7.6  # in a title or a note
_NARROWEST = 340  # of a picture that has text


class Drawing(NamedTuple):
    """SVG elements, and the room that they take from the origin."""

    elements: list[str]
    width: float
    height: float


def label(
    x: float,
    y: float,
    content: object,
    size: int = 14,
    colour: str = INK,
    anchor: str | None = None,
    is_bold: bool = False,
) -> str:
    attributes = f'x="{x:g}" y="{y:g}" font-size="{size}" fill="{colour}"'
    if anchor:
        attributes += f' text-anchor="{anchor}"'
    if is_bold:
        attributes += ' font-weight="bold"'
    return f"<text {attributes}>{escape(text.printable(str(content)))}</text>"


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="4" fill="{colour}"/>'


def moved(elements: list[str], x: float, y: float) -> list[str]:
    return [f'<g transform="translate({x:g} {y:g})">', *elements, "</g>"]


def length_of(content: str) -> float:
    """About how wide the text is in a tile. An East Asian character counts twice."""
    return LETTER * sum(2 if east_asian_width(char) in "WF" else 1 for char in text.printable(content))


def stroke(path: str, colour: str, width: float, extra: str = 'stroke-linecap="round"') -> list[str]:
    """A line along the path, unless that is empty."""
    if not path:
        return []
    return [f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}" {extra}/>']


def _wrapped(paragraph: str, width: float) -> list[str]:
    return textwrap.wrap(text.printable(clipped(paragraph, 1000)), int(width / SMALL_LETTER) + 1)


def document(title: str | None, body: Drawing, notes: Sequence[str]) -> str:
    """The whole SVG: the drawing on white paper, with the title above it and the notes below."""
    width = max(body.width, _NARROWEST) if title or notes else body.width
    head = _wrapped(title or "", width)
    foot = [line for note in notes for line in _wrapped(note, width)]
    top = MARGIN + LINE * len(head) + (GAP if head else 0)
    bottom = top + body.height + (GAP if foot else 0)
    across = round(width + 2 * MARGIN)
    down = round(bottom + LINE * len(foot) + MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
            f'viewBox="0 0 {across} {down}" font-family="system-ui, Arial, sans-serif" role="img">',
            f"<title>{escape(' '.join(head or foot or ['A board']))}</title>",
            box(0, 0, across, down, PAPER),
            *(label(MARGIN, MARGIN + 12 + LINE * at, line) for at, line in enumerate(head)),
            *moved(body.elements, MARGIN, top),
            *(label(MARGIN, bottom + 14 + LINE * at, line, 13, FAINT) for at, line in enumerate(foot)),
            "</svg>\n",
        ]
    )
