"""Moves: named permutations of cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

from gridproof.models import regions
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.models.shape import Shape

MAX_MOVES = 500_000


@dataclass(frozen=True, slots=True)
class Move:
    """The tile at each cell of `cycle` goes `step` places further round it."""

    name: str
    cycle: regions.Region
    step: int = 1

    @property
    def trips(self) -> list[tuple[int, int]]:
        """(from, to) for each tile that moves."""
        turn = self.step % len(self.cycle)
        return list(zip(self.cycle, self.cycle[turn:] + self.cycle[:turn])) if turn else []

    @property
    def is_swap(self) -> bool:
        return len(self.cycle) == 2

    @property
    def is_odd(self) -> bool:
        return (len(self.cycle) - 1) * self.step % 2 == 1

    def inverse(self) -> "Move":
        """The way back, under the same name. The puzzle need not allow it."""
        return Move(self.name, self.cycle, -self.step)

    def play(self, board: MutableSequence[Any], times: int = 1) -> None:
        tiles = [board[cell] for cell in self.cycle]
        turn = -self.step * times % len(tiles)
        for cell, tile in zip(self.cycle, tiles[turn:] + tiles[:turn]):
            board[cell] = tile


def _swaps(shape: Shape, pairs: Iterable[Sequence[int]]) -> Iterator[Move]:
    return (Move(f"{shape.name(a)}-{shape.name(b)}", (a, b)) for a, b in pairs)


def _near_swaps(shape: Shape, offsets: Sequence[tuple[int, int]], wrap: bool = False) -> Iterator[Move]:
    pairs = set()
    for cell in range(shape.size):
        for down, across in offsets:
            row, column = cell // shape.width + down, cell % shape.width + across
            if wrap or (row < shape.height and 0 <= column < shape.width):
                other = row % shape.height * shape.width + column % shape.width
                pairs.add((min(cell, other), max(cell, other)))
    return _swaps(shape, sorted(pair for pair in pairs if pair[0] != pair[1]))


def _shifts(shape: Shape, any_amount: bool) -> Iterator[Move]:
    for back, forth, lines in ("L", "R", regions.rows(shape)), ("U", "D", regions.cols(shape)):
        for number, line in enumerate(lines, 1):
            for amount in range(1, max(len(line), 2) if any_amount else 2):
                suffix = f"x{amount}" if amount > 1 else ""
                yield Move(f"{forth}{number}{suffix}", line, amount)
                yield Move(f"{back}{number}{suffix}", line, -amount)


_SIDES = ((0, 1), (1, 0))
KINDS: dict[str, Callable[[Shape], Iterator[Move]]] = {
    "swap": lambda shape: _near_swaps(shape, _SIDES),
    "swap-king": lambda shape: _near_swaps(shape, (*_SIDES, (1, 1), (1, -1))),
    "swap-torus": lambda shape: _near_swaps(shape, _SIDES, wrap=True),
    "swap-any": lambda shape: _swaps(shape, combinations(range(shape.size), 2)),
    "shift": lambda shape: _shifts(shape, any_amount=False),
    "shift-any": lambda shape: _shifts(shape, any_amount=True),
}


def _cycle(shape: Shape, name: str, cells: Sequence[str]) -> Move:
    try:
        cycle = tuple(map(shape.cell, cells))
    except InputError as error:
        raise InputError(f"move {name!r}: {error}") from None
    if len(cycle) < 2 or len(set(cycle)) < len(cycle):
        raise InputError(f"move {name!r} must list two or more cells, each once")
    return Move(name, cycle)


def usual_name(name: str) -> str:
    """One spelling for each built-in move: 'r1c2-r1c1' is 'r1c1-r1c2', and 'r2x1' is 'R2'."""
    if swap := re.fullmatch(r"r([0-9]{1,9})c([0-9]{1,9})-r([0-9]{1,9})c([0-9]{1,9})", name.lower()):
        ends = sorted((int(swap[at]), int(swap[at + 1])) for at in (1, 3))
        return "-".join(f"r{row}c{column}" for row, column in ends)
    if shift := re.fullmatch(r"([lrud][0-9]+)(?:x1|(x[0-9]+))?", name.lower()):
        return shift[1].upper() + (shift[2] or "")
    return name


def allowed_moves(
    shape: Shape, kind: str | Mapping[str, Sequence[str]], forbid: Sequence[str] = ()
) -> dict[str, Move]:
    """The moves that a plan may name."""
    if isinstance(kind, str):
        moves = {move.name: move for move in islice(KINDS[kind](shape), MAX_MOVES + 1)}
    else:
        moves = {name: _cycle(shape, name, cells) for name, cells in kind.items()}
    if len(moves) > MAX_MOVES:
        raise InputError(f"a {shape} board has more than {MAX_MOVES:,} such moves, which is the limit")
    forbidden = {name if name in moves else usual_name(name) for name in forbid}
    for name in sorted(forbidden - moves.keys()):
        hint = suggest(name, islice(moves, 1000))
        raise InputError(f"forbid: {clipped(name)!r} is not a move on a {shape} board; {hint}")
    return {name: move for name, move in moves.items() if name not in forbidden}


def distinct_moves(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The first move of each effect, leaving out those that change nothing."""
    first: dict[tuple[regions.Region, int], Move] = {}
    for move in moves:
        if turn := move.step % len(move.cycle):
            first.setdefault((move.cycle, turn), move)
    return tuple(first.values())
