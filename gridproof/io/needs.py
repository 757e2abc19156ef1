"""What a puzzle needs of its board, as far as the wording of its expressions shows. Nothing is grounded.

The reader asks this only to drop some readings of a doubtful text. A need that is overlooked leaves a rival
reading standing, and the user is asked which is meant. So only a sure need is reported.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from gridproof.models.errors import InputError
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.parser import parse
from gridproof.models.shape import Shape

Depths = Mapping[str, int | None]
"""For each name that is bound: 0 for a tile, 1 for a list of tiles, and so on. None for anything else."""

_CELL = re.compile(r"r([0-9]{1,9})c([0-9]{1,9})")
_BOARD_NAMES: Depths = {
    **dict.fromkeys(["a", "b"], 0),
    **dict.fromkeys(["cells", "start", "moved"], 1),
    **dict.fromkeys(["grid", "rows", "cols", "lines", "diagonals", "broken_diagonals"], 2),
    **dict.fromkeys(["neighbours", "across", "down"], 2),
}


def _depth(node: ast.AST, depths: Depths, less: int = 0) -> int | None:
    """How many lists stand around the tiles of this value, less some. None if it may not be made of tiles."""
    depth = None
    match node:
        case ast.Name(name):
            depth = depths.get(name, 0 if _CELL.fullmatch(name) else None)
        case ast.Subscript(items, index):
            depth = _depth(items, depths, less=0 if isinstance(index, ast.Slice) else 1)
        case ast.BinOp(op=ast.Add(), right=last):
            depth = _depth(last, depths)
        case ast.Call(ast.Name("min" | "max" | "sorted" | "reversed" as function), [items]):
            depth = _depth(items, depths, less=1 if function in ("min", "max") else 0)
        case ast.Call(ast.Name("blocks" | "windows")):
            depth = 2
    return None if depth is None else depth - less


def _within(loops: list[ast.comprehension], outer: Depths) -> Depths:
    """With the names that the loops bind."""
    depths = dict(outer)
    for loop in loops:
        is_unpacked = isinstance(loop.target, ast.Tuple | ast.List)
        names = [part.id for part in ast.walk(loop.target) if isinstance(part, ast.Name)]
        depths.update(dict.fromkeys(names, _depth(loop.iter, depths, less=2 if is_unpacked else 1)))
    return depths


def _sure_parts(root: ast.AST, depths: Depths) -> Iterator[tuple[ast.AST, Depths]]:
    """Each part of an expression that no `if`, `and` or `or` can skip, with the names that it sees."""
    waiting = [(root, depths)]
    while waiting:
        node, depths = waiting.pop()
        yield node, depths
        parts = list(ast.iter_child_nodes(node))
        match node:
            case ast.IfExp(test=first) | ast.BoolOp(values=[first, *_]):
                parts = [first]
            case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops):
                depths = _within(loops, depths)
        waiting += [(part, depths) for part in parts]


def _takes_tile_for_number(node: ast.AST, depths: Depths) -> bool:
    match node:
        case ast.BinOp(left, _, right):
            return 0 in (_depth(left, depths), _depth(right, depths))
        case ast.Call(ast.Name("sum" | "prod" | "number"), [items, *_]):
            return _depth(items, depths) == 1
        case ast.Call(ast.Name("abs" | "is_prime"), [tile]):
            return _depth(tile, depths) == 0
        case ast.Compare(tile, _, [ast.Constant(int()), *_]):
            return _depth(tile, depths) == 0
        case ast.Compare(ast.Constant(int()), _, [tiles, *_]):  # as in `1 in moved`
            return _depth(tiles, depths) in (0, 1)
    return False


def _extent(value: object) -> tuple[int, int] | None:
    if not isinstance(value, tuple) or not all(isinstance(row, tuple) for row in value):
        return None
    widths = set(map(len, value))
    return (len(value), min(widths)) if len(widths) == 1 and min(widths) else None


class Needs:
    """The needs of a puzzle whose maps are rows. Each is worked out when it is first asked for."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle

    @cached_property
    def _roots(self) -> list[ast.expr]:
        """Unused defaults are passed over. So is a faulty expression, which grounding will report."""
        puzzle = self._puzzle
        defaults = {name: text for name, text in puzzle.defaults.items() if name not in puzzle.params}
        roots = []
        for text in puzzle.replace(defaults=defaults).expressions:
            with suppress(InputError):
                roots.append(parse("rule", text).root)
        return roots

    @cached_property
    def _parts(self) -> list[tuple[ast.AST, Depths]]:
        depths = {**_BOARD_NAMES, **dict.fromkeys([*self._puzzle.params, *self._puzzle.defaults])}
        return [part for root in self._roots for part in _sure_parts(root, depths)]

    @cached_property
    def extents(self) -> dict[str, tuple[int, int]]:
        """The height and the width of each parameter that is equally long rows."""
        extents = {name: _extent(value) for name, value in self._puzzle.params.items()}
        return {name: extent for name, extent in extents.items() if extent}

    @cached_property
    def maps(self) -> set[str]:
        """The names that an expression indexes twice, or passes to `regions`."""
        names = set()
        for root in self._roots:
            for node in ast.walk(root):
                match node:
                    case ast.Subscript(ast.Subscript(ast.Name(name))):
                        names.add(name)
                    case ast.Call(ast.Name("regions"), [ast.Name(name)]):
                        names.add(name)
        return names

    def takes_text(self) -> bool:
        """False if an expression does arithmetic on a tile, or compares one with a number."""
        return not self._needs_numbers

    @cached_property
    def _needs_numbers(self) -> bool:
        return any(_takes_tile_for_number(node, depths) for node, depths in self._parts)

    def takes_shape(self, shape: Shape) -> bool:
        """False if it is ruled out by the size, the use of `n`, a cell's name or a map of regions."""
        if self._puzzle.size not in (None, str(shape)):
            return False
        return all(self._allows(shape, node, depths) for node, depths in self._parts)

    def _allows(self, shape: Shape, node: ast.AST, depths: Depths) -> bool:
        match node:
            case ast.Name("n") if "n" not in depths:
                return shape.is_square
            case ast.Name(name) if name not in depths:
                cell = _CELL.fullmatch(name)
                return cell is None or (int(cell[1]) <= shape.height and int(cell[2]) <= shape.width)
            case ast.Call(ast.Name("regions"), [ast.Name(name)]) if name in self.extents:
                return self.extents[name] == (shape.height, shape.width)
        return True
