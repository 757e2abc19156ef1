"""Figures as SVG: a census, and boards solved against time."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10

from gridproof.models.errors import clipped, counted
from gridproof.render.canvas import (
    FAINT,
    LINE,
    SMALL_LETTER,
    Drawing,
    box,
    document,
    label,
    length_of,
    stroke,
)
from gridproof.results import Census
from gridproof.verify.results import Certified

_BAR = "#4c8fd6"
_GRID = "#e1e6ec"
_CURVES = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"  # safe for the colour-blind
_DASHES = "none", "7 4", "2 3"  # once the colours run out
_LONGEST_BAR = 300
_LEFT, _TOP, _WIDTH, _HEIGHT = 44, 8, 460, 240  # of the area of the curves
_LEAST_SECONDS = 0.001


def census(result: Census | Certified) -> str | None:
    """A bar chart of the boards at each distance, or None if the census has no figures."""
    if not result.distances:
        return None
    most = max(result.distances)
    elements = []
    bars = [(distance, count) for distance, count in enumerate(result.distances) if count]  # costs leave gaps
    for at, (distance, count) in enumerate(bars):
        y = LINE * at
        length = max(1, _LONGEST_BAR * count / most)
        elements += [
            label(24, y + 14, distance, 13, anchor="end"),
            box(32, y + 2, length, LINE - 4, _BAR),
            label(38 + round(length), y + 14, f"{count:,}", 12, FAINT),
        ]
    chart = Drawing(elements, 40 + _LONGEST_BAR + length_of(f"{most:,}"), LINE * len(bars))
    notes = [f"{counted(result.unreachable, 'board')} cannot be solved."] if result.unreachable else []
    if result.status == "unknown":
        notes.append("The census is unfinished, so some boards may lie farther out.")
    measure = "least cost that solves" if result.unit == "cost" else "fewest moves that solve"
    return document(f"Boards by the {measure} them", chart, notes)


def solved_against_time(times: Mapping[str, Sequence[float]], boards: int) -> str:
    """For each name, how many of the boards it solved within each time. `times` are those of the solved."""
    powers = [log10(max(seconds, _LEAST_SECONDS)) for each in times.values() for seconds in each]
    first = floor(min(powers, default=0))
    last = floor(max(powers, default=0)) + 1
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT

    def across(seconds: float) -> int:
        return round(_LEFT + _WIDTH * (log10(max(seconds, _LEAST_SECONDS)) - first) / (last - first))

    def down(solved: int) -> float:
        return round(bottom - _HEIGHT * solved / boards, 1)

    elements = []
    for seconds in (10.0**power for power in range(first, last + 1)):
        elements += stroke(f"M{across(seconds)} {_TOP}V{bottom}", _GRID, 1)
        elements.append(label(across(seconds), bottom + 16, f"{seconds:g} s", 12, FAINT, "middle"))
    for solved in {*range(0, boards - boards // 10, ceil(boards / 5)), boards}:
        elements += stroke(f"M{_LEFT} {down(solved)}H{right}", _GRID, 1)
        elements.append(label(_LEFT - 6, down(solved) + 4, f"{solved:,}", 12, FAINT, "end"))
    names = [clipped(name, 80) for name in times]
    for at, (name, each) in enumerate(zip(names, times.values())):
        solved_by = {across(seconds): solved for solved, seconds in enumerate(sorted(each), 1)}
        steps = "".join(f"H{x}V{down(solved)}" for x, solved in solved_by.items())
        lap, colour = divmod(at, len(_CURVES))
        dashes = f'stroke-dasharray="{_DASHES[lap % len(_DASHES)]}"'
        y = _TOP + 4 + LINE * at
        elements += stroke(
            f"M{_LEFT} {bottom}{steps}H{right}M{right + 20} {y}h24", _CURVES[colour], 2, dashes
        )
        elements.append(label(right + 50, y + 4, name, 13))
    width = right + 50 + SMALL_LETTER * max(map(len, names))
    chart = Drawing(elements, width, max(bottom, LINE * len(names)) + LINE)
    return document(f"Boards solved against time, of {boards:,}", chart, [])
