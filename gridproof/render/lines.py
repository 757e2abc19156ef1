"""The lines between the cells of a board in a terminal.

A wall is heavy. Where there are cages as well, only their borders have light lines, and a wall that runs
through a cage is dashed.
"""

from dataclasses import dataclass
from itertools import product

from gridproof.models.shape import Place
from gridproof.render.layout import Layout

NONE, LIGHT, HEAVY, DASHED = range(4)

# By the lines that go up, down, left and right.
_JUNCTIONS = dict(
    zip(
        product((NONE, LIGHT, HEAVY), repeat=4),
        " ╶╺╴─╼╸╾━╷╭┍╮┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵╰┕╯┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋",
    )
)


@dataclass(frozen=True)
class Pen:
    """The characters of a terminal. `flat` and `upright` have one for each kind of line."""

    flat: str
    upright: str
    hole: str
    dark: str
    has_junctions: bool

    def junction(self, up: int, down: int, left: int, right: int) -> str:
        """Where these four lines meet."""
        weights = tuple(min(line, HEAVY) for line in (up, down, left, right))
        if self.has_junctions:
            return _JUNCTIONS[weights]
        return " +#"[max(weights)]


UNICODE = Pen(flat=" ─━╍", upright=" │┃╏", hole="░", dark="█", has_junctions=True)
ASCII = Pen(flat=" -=~", upright=" |#:", hole="/", dark="@", has_junctions=False)


def line_between(layout: Layout, one: Place, other: Place) -> int:
    """The kind of line between two places that share a side. Either may be off the board."""
    shape = layout.shape
    if not any(0 <= row < shape.height and 0 <= column < shape.width for row, column in (one, other)):
        return NONE
    is_in_cage = one in layout.cages and layout.cages[one] == layout.cages.get(other)
    if layout.walls.get(one) != layout.walls.get(other):
        return DASHED if is_in_cage else HEAVY
    return NONE if is_in_cage else LIGHT
