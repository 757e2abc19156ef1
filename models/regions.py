"""The named lists of cells. Rules and reductions take their geometry from here.

Each is worked out on the whole rectangle, and then leaves out the holes. So a region may be empty.
"""

from itertools import groupby

from gridproof.models.shape import Shape

Region = tuple[int, ...]

_SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
_SIDES_AND_CORNERS = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))


def _cells_or_holes(shape: Shape, region: Region) -> list[int | None]:
    """For each cell of a region of the rectangle: the shape's own number for it, or None for a hole."""
    return [shape.at(*divmod(square, shape.width)) for square in region]


def _without_holes(shape: Shape, regions: list[Region]) -> list[Region]:
    """Regions of the rectangle, as regions of the shape."""
    if not shape.holes:
        return regions
    return [tuple(cell for cell in _cells_or_holes(shape, region) if cell is not None) for region in regions]


def _whole_rows(shape: Shape) -> list[Region]:
    return [tuple(range(row * shape.width, (row + 1) * shape.width)) for row in range(shape.height)]


def _whole_cols(shape: Shape) -> list[Region]:
    return [tuple(range(first, shape.height * shape.width, shape.width)) for first in range(shape.width)]


def rows(shape: Shape) -> list[Region]:
    return _without_holes(shape, _whole_rows(shape))


def cols(shape: Shape) -> list[Region]:
    return _without_holes(shape, _whole_cols(shape))


def _stretches(shape: Shape, whole_lines: list[Region]) -> list[Region]:
    stretches = []
    for line in whole_lines:
        for _, piece in groupby(_cells_or_holes(shape, line), lambda cell: cell is None):
            stretches.append(tuple(cell for cell in piece if cell is not None))
    return [stretch for stretch in stretches if len(stretch) > 1]


def across(shape: Shape) -> list[Region]:
    """The stretches of two or more cells between the holes of a row."""
    return _stretches(shape, _whole_rows(shape))


def down(shape: Shape) -> list[Region]:
    """The same in the columns, in the reading order of their first cells."""
    return sorted(_stretches(shape, _whole_cols(shape)))


def _slant(shape: Shape, top: int, slope: int) -> Region:
    """The diagonal that starts in column `top` and goes `slope` columns across a row, wrapping round."""
    return tuple(row * shape.width + (top + slope * row) % shape.width for row in range(shape.height))


def diagonals(shape: Shape) -> list[Region]:
    """Both are read from the top row down. Only a square has any."""
    if not shape.is_square:
        return []
    return _without_holes(shape, [_slant(shape, 0, 1), _slant(shape, shape.width - 1, -1)])


def broken_diagonals(shape: Shape) -> list[Region]:
    """Every diagonal that wraps round the sides: first those that run down to the right."""
    return _without_holes(
        shape, [_slant(shape, top, slope) for slope in (1, -1) for top in range(shape.width)]
    )


def lines(shape: Shape) -> list[Region]:
    """The rows, the columns and the two diagonals."""
    return rows(shape) + cols(shape) + diagonals(shape)


def neighbours(shape: Shape) -> list[Region]:
    """Each pair of cells that share a side."""
    whole_lines = _whole_rows(shape) + _whole_cols(shape)
    pairs = [line[at : at + 2] for line in whole_lines for at in range(len(line) - 1)]
    return [pair for pair in _without_holes(shape, pairs) if len(pair) == 2]


def around(shape: Shape, row: int, column: int, diagonal: bool) -> Region:
    """The cells beside a place, in reading order. The place itself may be a hole, or off the board."""
    steps = _SIDES_AND_CORNERS if diagonal else _SIDES
    cells = [shape.at(row + below, column + right) for below, right in steps]
    return tuple(cell for cell in cells if cell is not None)


def _box(shape: Shape, top: int, left: int, height: int, width: int) -> Region:
    """One rectangle, row by row. It wraps round the edges of the board."""
    box_rows = [row % shape.height for row in range(top, top + height)]
    box_columns = [column % shape.width for column in range(left, left + width)]
    return tuple(row * shape.width + column for row in box_rows for column in box_columns)


def blocks(shape: Shape, height: int, width: int) -> list[Region]:
    """The rectangles of this size that tile the board, as in sudoku."""
    tops = range(0, shape.height, height)
    lefts = range(0, shape.width, width)
    return _without_holes(shape, [_box(shape, top, left, height, width) for top in tops for left in lefts])


def windows(shape: Shape, height: int, width: int, wrap: bool) -> list[Region]:
    """Every rectangle of this size. With `wrap`, those that cross the edges count too."""
    tops = range(shape.height if wrap else shape.height - height + 1)
    lefts = range(shape.width if wrap else shape.width - width + 1)
    return _without_holes(shape, [_box(shape, top, left, height, width) for top in tops for left in lefts])


_SYMMETRY_NAMES = (
    "the identity",
    "the left-right mirror",
    "the top-bottom mirror",
    "the half turn",
    "the mirror in the main diagonal",
    "the quarter turn clockwise",
    "the quarter turn anticlockwise",
    "the mirror in the other diagonal",
)


def symmetries(shape: Shape) -> dict[Region, str]:
    """The rotations and reflections that map the cells onto themselves, identity first, with their names.

    Each is the cells in their new order. A margin that is all holes is no part of what is turned.
    """
    used_rows = [row for row, _ in shape.places]
    used_columns = [column for _, column in shape.places]
    columns = range(min(used_columns), max(used_columns) + 1)
    grid = [[shape.at(row, column) for column in columns] for row in range(used_rows[0], used_rows[-1] + 1)]
    # Read the rows, and on a square the columns too, from each of the four corners.
    views = [grid, list(map(list, zip(*grid)))] if len(grid) == len(columns) else [grid]
    images = [
        [cell for line in view[::downward] for cell in line[::rightward]]
        for view in views
        for downward in (1, -1)
        for rightward in (1, -1)
    ]
    found: dict[Region, str] = {}
    for image, name in zip(images, _SYMMETRY_NAMES):
        keeps_holes = all((cell is None) == (own is None) for cell, own in zip(image, images[0]))
        if keeps_holes:
            found.setdefault(tuple(cell for cell in image if cell is not None), name)
    return found
