"""The named lists of cells. Rules and reductions take their geometry from here."""

from gridproof.models.shape import Shape

Region = tuple[int, ...]


def rows(shape: Shape) -> list[Region]:
    return [tuple(range(first, first + shape.width)) for first in range(0, shape.size, shape.width)]


def cols(shape: Shape) -> list[Region]:
    return [tuple(range(first, shape.size, shape.width)) for first in range(shape.width)]


def _slant(shape: Shape, top: int, slope: int) -> Region:
    return tuple(row * shape.width + (top + slope * row) % shape.width for row in range(shape.height))


def diagonals(shape: Shape) -> list[Region]:
    """Both are read from the top row down. Only a square has any."""
    return [_slant(shape, 0, 1), _slant(shape, shape.width - 1, -1)] if shape.is_square else []


def broken_diagonals(shape: Shape) -> list[Region]:
    return [_slant(shape, top, slope) for slope in (1, -1) for top in range(shape.width)]


def lines(shape: Shape) -> list[Region]:
    return rows(shape) + cols(shape) + diagonals(shape)


def neighbours(shape: Shape) -> list[Region]:
    return [line[at : at + 2] for line in rows(shape) + cols(shape) for at in range(len(line) - 1)]


def _boxes(shape: Shape, tops: range, lefts: range, height: int, width: int) -> list[Region]:
    return [
        tuple(
            (top + down) % shape.height * shape.width + (left + across) % shape.width
            for down in range(height)
            for across in range(width)
        )
        for top in tops
        for left in lefts
    ]


def blocks(shape: Shape, height: int, width: int) -> list[Region]:
    return _boxes(shape, range(0, shape.height, height), range(0, shape.width, width), height, width)


def windows(shape: Shape, height: int, width: int, wrap: bool) -> list[Region]:
    tops = range(shape.height if wrap else shape.height - height + 1)
    lefts = range(shape.width if wrap else shape.width - width + 1)
    return _boxes(shape, tops, lefts, height, width)


def symmetries(shape: Shape) -> list[Region]:
    """The rotations and reflections, identity first, each as the cells in their new order."""
    views = [rows(shape), cols(shape)] if shape.is_square else [rows(shape)]
    images = (
        tuple(cell for line in view[::down] for cell in line[::across])
        for view in views
        for down in (1, -1)
        for across in (1, -1)
    )
    return list(dict.fromkeys(images))
