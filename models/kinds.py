"""The moves that a puzzle allows: those of its kinds or of its table, less the forbidden."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any, TypeGuard

from gridproof.models import deadline, regions
from gridproof.models.errors import InputError, clipped, counted, suggest
from gridproof.models.moves import Move
from gridproof.models.shape import Shape

MAX_MOVES = 500_000
_WORK_A_MOVE = 4
_INVERSE_MARK = "'"
CELL = re.compile(r"(?i)r[0-9]+c[0-9]+")

Entry = Sequence[str] | Sequence[Sequence[str]] | Sequence[int]
"""One move of a table: a cycle, a list of cycles, or a permutation array."""
Description = str | Sequence[str] | Mapping[str, Entry]
"""What the key `moves` holds: a kind, a list of kinds, an expression, or a table."""


def is_expression(description: Description | None) -> TypeGuard[str]:
    """Whether it lists the moves by an expression, of which grounding makes a table."""
    return isinstance(description, str) and description.lstrip().startswith("[")


def _swaps(shape: Shape, pairs: Iterable[Sequence[int]]) -> Iterator[Move]:
    return (Move(f"{shape.name(a)}-{shape.name(b)}", ((a, b),)) for a, b in pairs)


def _near_swaps(shape: Shape, offsets: Sequence[tuple[int, int]], wrap: bool = False) -> Iterator[Move]:
    """The swaps of cells that lie one of the (down, across) offsets apart."""
    pairs = set()
    for cell, (row, column) in enumerate(shape.places):
        deadline.spend(len(offsets))
        for down, across in offsets:
            if wrap:
                other = shape.at((row + down) % shape.height, (column + across) % shape.width)
            else:
                other = shape.at(row + down, column + across)
            if other is not None and other != cell:
                pairs.add((min(cell, other), max(cell, other)))
    return _swaps(shape, sorted(pairs))


def _shifts(shape: Shape, any_amount: bool) -> Iterator[Move]:
    """The shifts of each row and then each column, named as R1 or, by two places, R1x2."""
    directions = [("R", "L", regions.rows(shape), 1), ("D", "U", regions.cols(shape), shape.width)]
    for forth, back, lines, stride in directions:
        for number, line in enumerate(lines, 1):
            if not line:
                continue
            cells = None if shape.holes else slice(line[0], line[-1] + 1, stride)
            # A line of one cell still has its two moves, though they change nothing.
            longest = max(len(line) - 1, 1) if any_amount else 1
            for amount in range(1, longest + 1):
                suffix = f"x{amount}" if amount > 1 else ""
                yield Move(f"{forth}{number}{suffix}", (line,), amount, cells)
                yield Move(f"{back}{number}{suffix}", (line,), -amount, cells)


def _turns(shape: Shape) -> Iterator[Move]:
    """The quarter turns of each 2×2 block that has no hole, named by its top left cell."""
    for block in regions.windows(shape, 2, 2, wrap=False):
        if len(block) == 4:
            top_left, top_right, bottom_left, bottom_right = block
            clockwise = (top_left, top_right, bottom_right, bottom_left)
            yield Move(f"cw-{shape.name(top_left)}", (clockwise,), 1)
            yield Move(f"ccw-{shape.name(top_left)}", (clockwise,), -1)


def _flips(shape: Shape) -> Iterator[Move]:
    """The reversal of each row and then each column. A line of one cell has none."""
    for letter, lines in ("r", regions.rows(shape)), ("c", regions.cols(shape)):
        for number, line in enumerate(lines, 1):
            pairs = tuple((line[place], line[-1 - place]) for place in range(len(line) // 2))
            if pairs:
                yield Move(f"flip-{letter}{number}", pairs)


_SIDES = ((0, 1), (1, 0))
_CORNERS = ((1, 1), (1, -1))
KINDS: dict[str, Callable[[Shape], Iterator[Move]]] = {
    "swap": lambda shape: _near_swaps(shape, _SIDES),
    "swap-king": lambda shape: _near_swaps(shape, _SIDES + _CORNERS),
    "swap-torus": lambda shape: _near_swaps(shape, _SIDES, wrap=True),
    "swap-any": lambda shape: _swaps(shape, combinations(range(shape.size), 2)),
    "shift": lambda shape: _shifts(shape, any_amount=False),
    "shift-any": lambda shape: _shifts(shape, any_amount=True),
    "turn": _turns,
    "flip": _flips,
}


def _cycle(shape: Shape, name: str, cells: Sequence[str]) -> regions.Region:
    try:
        cycle = tuple(map(shape.cell, cells))
    except InputError as error:
        raise InputError(f"move {name!r}: {error}") from None
    deadline.spend(len(cycle))
    if len(cycle) < 2:
        raise InputError(f"move {name!r}: a cycle must list two or more cells, each once")
    cell, times = Counter(cycle).most_common(1)[0]
    if times > 1:
        raise InputError(
            f"move {name!r}: a cycle must list its cells each once, and {shape.name(cell)} stands twice"
        )
    return cycle


def _names_a_hole(shape: Shape, name: str, cycles: Sequence[Sequence[str]]) -> bool:
    rectangle = shape.rectangle
    squares = [square for cycle in cycles for square in _cycle(rectangle, name, cycle)]
    return not shape.holes.isdisjoint(map(rectangle.place, squares))


def _disjoint(cycles: Sequence[regions.Region]) -> tuple[regions.Region, ...]:
    """Cycles that share no cell, and do what these do when they are played in order."""
    origin = {cell: cell for cycle in cycles for cell in cycle}  # of the tile that is now in each cell
    if len(origin) == sum(map(len, cycles)):
        return tuple(cycles)
    for cycle in cycles:
        origin.update(zip(cycle[1:] + cycle[:1], [origin[cell] for cell in cycle]))
    return _cycles_of(origin)


def _cycles_of(origin: Mapping[int, int]) -> tuple[regions.Region, ...]:
    """The cycles that bring each cell the tile of its origin."""
    destination = {start: end for end, start in origin.items()}
    cycles = []
    for first in sorted(origin):
        cells = []
        cell = first
        while cell in destination:
            cells.append(cell)
            cell = destination.pop(cell)
        if cells:
            cycles.append(tuple(cells))
    return tuple(cycles)


def _of_array(rectangle: Shape, name: str, sources: Sequence[int]) -> list[list[str]]:
    """The cycles of a permutation array, in which cell i gets the tile of cell `sources[i]`."""
    size = rectangle.size
    deadline.spend(size)
    if len(sources) != size:
        count = counted(len(sources), "number")
        raise InputError(f"move {name!r}: its array has {count}, and a {rectangle} board needs {size:,}")
    missing = set(range(size)).difference(sources)
    if missing:
        raise InputError(
            f"move {name!r}: an array counts the cells from 0 to {size - 1} and lists each once, "
            f"but this one lacks {min(missing)}"
        )
    origin = {cell: source for cell, source in enumerate(sources) if source != cell}
    if not origin:
        raise InputError(f"move {name!r}: its array leaves every tile where it is")
    return [list(map(rectangle.name, cycle)) for cycle in _cycles_of(origin)]


def _written_cycles(rectangle: Shape, name: str, entry: Sequence[Any]) -> Sequence[Sequence[str]]:
    if not entry or isinstance(entry[0], str):
        return [entry]
    return _of_array(rectangle, name, entry) if isinstance(entry[0], int) else entry


def _of_table(shape: Shape, table: Mapping[str, Entry], inverses: bool) -> Iterator[Move]:
    """The moves that the puzzle defines by naming their cells, each before its inverse.

    A move that names a hole is left out, as a swap with a hole is.
    """
    for name, entry in table.items():
        written = _written_cycles(shape.rectangle, name, entry)
        if shape.holes and _names_a_hole(shape, name, written):
            continue
        cycles = _disjoint([_cycle(shape, name, cycle) for cycle in written])
        yield Move(name, cycles)
        if not inverses:
            continue
        if name + _INVERSE_MARK in table:
            raise InputError(
                f"move {name!r}: its inverse would be named {name}{_INVERSE_MARK}, but that name is taken"
            )
        yield Move(name + _INVERSE_MARK, cycles, -1)


def usual_name(name: str) -> str:
    """One spelling for each built-in move: 'r1c2-r1c1' is 'r1c1-r1c2', and 'r2x1' is 'R2'."""
    swap = re.fullmatch(r"r([0-9]{1,9})c([0-9]{1,9})-r([0-9]{1,9})c([0-9]{1,9})", name.lower())
    if swap:
        numbers = [int(digits) for digits in swap.groups()]
        ends = sorted([numbers[:2], numbers[2:]])
        return "-".join(f"r{row}c{column}" for row, column in ends)
    shift = re.fullmatch(r"([lrud][0-9]+)(?:x1|(x[0-9]+))?", name.lower())
    if shift:
        line, amount = shift.groups(default="")
        return line.upper() + amount
    is_turn_or_flip = re.fullmatch(r"(?i)c?cw-r[0-9]+c[0-9]+|flip-[rc][0-9]+", name)
    return name.lower() if is_turn_or_flip else name


def _by_name(moves: Iterable[Move]) -> dict[str, Move]:
    named = {}
    for move in moves:
        deadline.spend(_WORK_A_MOVE)
        named[move.name] = move
    return named


def kinds_of(description: Description | None) -> Sequence[str]:
    """The kinds that the key `moves` names. A table or an expression has none."""
    if isinstance(description, str):
        return [] if is_expression(description) else [description]
    return description if isinstance(description, Sequence) else []


def _all_moves(shape: Shape, description: Description, inverses: bool) -> dict[str, Move]:
    """A move that two kinds have, as `swap` and `swap-king` do, has one name and stands once."""
    if isinstance(description, Mapping):
        return _by_name(_of_table(shape, description, inverses))
    moves: dict[str, Move] = {}
    for kind in dict.fromkeys(kinds_of(description)):
        moves |= _by_name(islice(KINDS[kind](shape), MAX_MOVES + 1))
        if len(moves) > MAX_MOVES:
            raise InputError(f"a {shape} board has more than {MAX_MOVES:,} such moves, which is the limit")
    return moves


def allowed_moves(
    shape: Shape, description: Description, forbid: Sequence[str] = (), inverses: bool = False
) -> dict[str, Move]:
    """The moves that a plan may name. `forbid` holds names of moves, and cells that no move may touch."""
    moves = _all_moves(shape, description, inverses)
    # To forbid a move that a hole has already ruled out is no mistake.
    known = _all_moves(shape.rectangle, description, inverses) if shape.holes and forbid else moves
    names = set()
    cells = set()
    for word in forbid:
        name = word if word in known else usual_name(word)
        if name in known:
            names.add(name)
        elif CELL.fullmatch(word):
            cells.add(_forbidden_cell(shape, word))
        else:
            hint = suggest(name, islice(moves, 1000))
            raise InputError(f"forbid: {clipped(name)!r} is not a move on a {shape} board; {hint}")
    if cells:
        names.update(name for name, move in moves.items() if not cells.isdisjoint(move.cells))
    return {name: move for name, move in moves.items() if name not in names}


def _forbidden_cell(shape: Shape, name: str) -> int | None:
    try:
        return shape.at(*shape.place_named(name))
    except InputError as error:
        raise InputError(f"forbid: {error}") from None
