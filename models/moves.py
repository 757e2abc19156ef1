"""Moves: named permutations of cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from typing import Any

from gridproof.models import deadline, regions
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.shape import Shape

MAX_MOVES = 500_000
_WORK_A_MOVE = 4


@dataclass(frozen=True, slots=True)
class Move:
    """The tile at each cell of `cycle` goes `step` places further round it."""

    name: str
    cycle: regions.Region
    step: int = 1
    line: slice | None = field(default=None, compare=False)  # the same cells, where a slice can name them

    @property
    def trips(self) -> list[tuple[int, int]]:
        """The cell that each moving tile leaves, with the cell that it reaches."""
        turn = self.step % len(self.cycle)
        if turn == 0:
            return []
        return list(zip(self.cycle, self.cycle[turn:] + self.cycle[:turn]))

    @property
    def is_swap(self) -> bool:
        return len(self.cycle) == 2

    @property
    def is_odd(self) -> bool:
        """Whether the move is an odd permutation. One step round a cycle of n cells is n - 1 swaps."""
        return (len(self.cycle) - 1) * self.step % 2 == 1

    def inverse(self) -> "Move":
        """The way back, under the same name. The puzzle need not allow it."""
        return Move(self.name, self.cycle, -self.step, self.line)

    def sources(self, size: int) -> list[int]:
        """For each cell of a board of this size, the cell whose tile the move brings there."""
        cells = list(range(size))
        self.play(cells)
        return cells

    def play(self, board: list[Any], times: int = 1) -> None:
        """Make the move on the board, in place."""
        turn = -self.step * times % len(self.cycle)
        if self.line:
            tiles = board[self.line]
            board[self.line] = tiles[turn:] + tiles[:turn]
            return
        tiles = [board[cell] for cell in self.cycle]
        for cell, tile in zip(self.cycle, tiles[turn:] + tiles[:turn]):
            board[cell] = tile


def _swaps(shape: Shape, pairs: Iterable[Sequence[int]]) -> Iterator[Move]:
    return (Move(f"{shape.name(a)}-{shape.name(b)}", (a, b)) for a, b in pairs)


def _near_swaps(shape: Shape, offsets: Sequence[tuple[int, int]], wrap: bool = False) -> Iterator[Move]:
    """The swaps of cells that lie one of the (down, across) offsets apart."""
    pairs = set()
    for cell in range(shape.size):
        deadline.spend(len(offsets))
        for down, across in offsets:
            row = cell // shape.width + down
            column = cell % shape.width + across
            is_on_board = row < shape.height and 0 <= column < shape.width
            if is_on_board or wrap:
                other = (row % shape.height) * shape.width + column % shape.width
                if other != cell:
                    pairs.add((min(cell, other), max(cell, other)))
    return _swaps(shape, sorted(pairs))


def _shifts(shape: Shape, any_amount: bool) -> Iterator[Move]:
    """The shifts of each row and then each column, named as R1 or, by two places, R1x2."""
    directions = [("R", "L", regions.rows(shape), 1), ("D", "U", regions.cols(shape), shape.width)]
    for forth, back, lines, stride in directions:
        for number, line in enumerate(lines, 1):
            cells = slice(line[0], line[-1] + 1, stride)
            # A line of one cell still has its two moves, though they change nothing.
            longest = max(len(line) - 1, 1) if any_amount else 1
            for amount in range(1, longest + 1):
                suffix = f"x{amount}" if amount > 1 else ""
                yield Move(f"{forth}{number}{suffix}", line, amount, cells)
                yield Move(f"{back}{number}{suffix}", line, -amount, cells)


_SIDES = ((0, 1), (1, 0))
_CORNERS = ((1, 1), (1, -1))
KINDS: dict[str, Callable[[Shape], Iterator[Move]]] = {
    "swap": lambda shape: _near_swaps(shape, _SIDES),
    "swap-king": lambda shape: _near_swaps(shape, _SIDES + _CORNERS),
    "swap-torus": lambda shape: _near_swaps(shape, _SIDES, wrap=True),
    "swap-any": lambda shape: _swaps(shape, combinations(range(shape.size), 2)),
    "shift": lambda shape: _shifts(shape, any_amount=False),
    "shift-any": lambda shape: _shifts(shape, any_amount=True),
}


def _cycle(shape: Shape, name: str, cells: Sequence[str]) -> Move:
    """A move that the puzzle defines by naming its cells."""
    try:
        cycle = tuple(map(shape.cell, cells))
    except InputError as error:
        raise InputError(f"move {name!r}: {error}") from None
    if len(cycle) < 2 or len(set(cycle)) < len(cycle):
        raise InputError(f"move {name!r} must list two or more cells, each once")
    return Move(name, cycle)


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
    return name


def _by_name(moves: Iterable[Move]) -> dict[str, Move]:
    named = {}
    for move in moves:
        deadline.spend(_WORK_A_MOVE)
        named[move.name] = move
    return named


def allowed_moves(
    shape: Shape, kind: str | Mapping[str, Sequence[str]], forbid: Sequence[str] = ()
) -> dict[str, Move]:
    """The moves that a plan may name."""
    if isinstance(kind, str):
        moves = _by_name(islice(KINDS[kind](shape), MAX_MOVES + 1))
    else:
        moves = _by_name(_cycle(shape, name, cells) for name, cells in kind.items())
    if len(moves) > MAX_MOVES:
        raise InputError(f"a {shape} board has more than {MAX_MOVES:,} such moves, which is the limit")
    forbidden = {name if name in moves else usual_name(name) for name in forbid}
    unknown = forbidden - moves.keys()
    if unknown:
        name = min(unknown)
        hint = suggest(name, islice(moves, 1000))
        raise InputError(f"forbid: {clipped(name)!r} is not a move on a {shape} board; {hint}")
    return {name: move for name, move in moves.items() if name not in forbidden}


def distinct_moves(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The first move of each effect, leaving out those that change nothing."""
    first: dict[tuple[regions.Region, int], Move] = {}
    for move in moves:
        turn = move.step % len(move.cycle)
        if turn:
            first.setdefault((move.cycle, turn), move)
    return tuple(first.values())
