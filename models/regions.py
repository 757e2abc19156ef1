"""The named lists of cells. Rules and reductions take their geometry from here."""

from gridproof.models.shape import Shape

Region = tuple[int, ...]


def rows(shape: Shape) -> list[Region]:
    return [tuple(range(first, first + shape.width)) for first in range(0, shape.size, shape.width)]


def cols(shape: Shape) -> list[Region]:
    return [tuple(range(first, shape.size, shape.width)) for first in range(shape.width)]


def _slant(shape: Shape, top: int, slope: int) -> Region:
    """The diagonal that starts in column `top` and goes `slope` columns across a row, wrapping round."""
    return tuple(row * shape.width + (top + slope * row) % shape.width for row in range(shape.height))


def diagonals(shape: Shape) -> list[Region]:
    """Both are read from the top row down. Only a square has any."""
    return [_slant(shape, 0, 1), _slant(shape, shape.width - 1, -1)] if shape.is_square else []


def broken_diagonals(shape: Shape) -> list[Region]:
    """Every diagonal that wraps round the sides: first those that run down to the right."""
    return [_slant(shape, top, slope) for slope in (1, -1) for top in range(shape.width)]


def lines(shape: Shape) -> list[Region]:
    """The rows, the columns and the two diagonals."""
    return rows(shape) + cols(shape) + diagonals(shape)


def neighbours(shape: Shape) -> list[Region]:
    """Each pair of cells that share a side."""
    return [line[at : at + 2] for line in rows(shape) + cols(shape) for at in range(len(line) - 1)]


def _box(shape: Shape, top: int, left: int, height: int, width: int) -> Region:
    """The cells of one rectangle, row by row. It wraps round the edges of the board."""
    box_rows = [(top + down) % shape.height for down in range(height)]
    box_columns = [(left + across) % shape.width for across in range(width)]
    return tuple(row * shape.width + column for row in box_rows for column in box_columns)


def blocks(shape: Shape, height: int, width: int) -> list[Region]:
    """The rectangles of this size that tile the board, as in sudoku."""
    tops = range(0, shape.height, height)
    lefts = range(0, shape.width, width)
    return [_box(shape, top, left, height, width) for top in tops for left in lefts]


def windows(shape: Shape, height: int, width: int, wrap: bool) -> list[Region]:
    """Every rectangle of this size. With `wrap`, those that cross the edges count too."""
    tops = range(shape.height if wrap else shape.height - height + 1)
    lefts = range(shape.width if wrap else shape.width - width + 1)
    return [_box(shape, top, left, height, width) for top in tops for left in lefts]


def symmetries(shape: Shape) -> list[Region]:
    """The rotations and reflections, identity first, each as the cells in their new order."""
    # Read the rows, and on a square the columns too, from each of the four corners.
    views = [rows(shape), cols(shape)] if shape.is_square else [rows(shape)]
    images = (
        tuple(cell for line in view[::down] for cell in line[::across])
        for view in views
        for down in (1, -1)
        for across in (1, -1)
    )
    return list(dict.fromkeys(images))
