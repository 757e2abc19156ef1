"""Moves: named permutations of cells, each with a condition and a cost."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain
from typing import Any, TypeVar

from gridproof.models import deadline, regions
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import Evaluator

T = TypeVar("T")

FIRST_MOVED = 2
"""In a move's guard and cost, cells 0 and 1 stand for `a` and `b`, and those from here on for `moved`."""


@dataclass(frozen=True, slots=True)
class Move:
    """The tile at each cell of a cycle goes `step` places further round it. The cycles share no cell.

    A cycle of one cell is a cell that the move names, but leaves as it was. With no `guard` a move can always
    be played, and with no `cost` it costs 1.
    """

    name: str
    cycles: tuple[regions.Region, ...]
    step: int = 1
    line: slice | None = field(default=None, compare=False)  # the one cycle, where a slice can name it
    guard: tree.Node | None = None
    cost: tree.Node | None = None

    @property
    def cells(self) -> regions.Region:
        """The cells of one cycle after another."""
        return self.cycles[0] if len(self.cycles) == 1 else tuple(chain.from_iterable(self.cycles))

    @property
    def turns(self) -> tuple[int, ...]:
        """How far each cycle goes round, from 0 up to its length."""
        return tuple(self.step % len(cycle) for cycle in self.cycles)

    @property
    def trips(self) -> list[tuple[int, int]]:
        """The cell that each moving tile leaves, with the cell that it reaches."""
        trips: list[tuple[int, int]] = []
        for cycle, turn in zip(self.cycles, self.turns):
            if turn:
                trips += zip(cycle, cycle[turn:] + cycle[:turn])
        return trips

    @property
    def is_swap(self) -> bool:
        """Whether it is one cycle of two cells."""
        return len(self.cycles) == 1 and len(self.cycles[0]) == 2

    @property
    def is_odd(self) -> bool:
        """Whether the move is an odd permutation. One step round a cycle of n cells is n - 1 swaps."""
        return sum(len(cycle) - 1 for cycle in self.cycles) * self.step % 2 == 1

    def inverse(self) -> "Move":
        """The permutation that takes the move back, under the same name. The puzzle need not allow it."""
        return Move(self.name, self.cycles, -self.step, self.line)

    def sources(self, size: int) -> list[int]:
        """For each cell of a board of this size, the cell whose tile the move brings there."""
        cells = list(range(size))
        self.play(cells)
        return cells

    def play(self, board: list[Any], times: int = 1) -> None:
        """Make the move on the board, in place."""
        if self.line:
            tiles = board[self.line]
            turn = -self.step * times % len(tiles)
            board[self.line] = tiles[turn:] + tiles[:turn]
            return
        for cycle in self.cycles:
            tiles = [board[cell] for cell in cycle]
            turn = -self.step * times % len(tiles)
            for cell, tile in zip(cycle, tiles[turn:] + tiles[:turn]):
                board[cell] = tile


def played(board: Sequence[int], moves: Iterable[Move]) -> tuple[int, ...]:
    """The board after the moves, guards aside."""
    cells = list(board)
    for move in moves:
        deadline.spend(len(move.cells))
        move.play(cells)
    return tuple(cells)


def _digest(board: Sequence[int]) -> bytes:
    """It stands for the board, as a long plan on a large one has too many to keep."""
    deadline.spend(len(board))
    return blake2b(array("q", board), digest_size=16).digest()


def without_detours(
    start: Sequence[int], plan: Iterable[Move], is_goal: Callable[[list[int]], bool]
) -> list[Move]:
    """The plan up to its first goal, without the moves between two visits to one board."""
    board = list(start)
    kept: list[Move] = []
    moves_to = {_digest(board): 0}  # the boards along `kept`, in order
    for move in plan:
        if is_goal(board):
            break
        move.play(board)
        kept.append(move)
        length = moves_to.setdefault(_digest(board), len(kept))
        del kept[length:]
        while len(moves_to) > length + 1:
            moves_to.popitem()
    return kept


def _arguments(moved: Sequence[T]) -> list[list[T]]:
    """What the cells of a guard or a cost stand for: with `a` as the first tile, and then as the second."""
    if len(moved) != 2:
        return [[moved[0], moved[0], *moved]]  # such a move's trees name neither `a` nor `b`
    first, second = moved
    return [[first, second, *moved], [second, first, *moved]]


def passes(guard: Evaluator, moved: Sequence[int]) -> bool:
    """Whether a guard allows a move of these tiles. For two, it is enough that it holds one way round."""
    return any(map(guard, _arguments(moved)))


def cost_for(cost: Evaluator, moved: Sequence[int]) -> int:
    """What a move of these tiles costs."""
    return int(cost(_arguments(moved)[0]))


def _on_board(node: tree.Node, move: Move) -> list[tree.Node]:
    moved: list[tree.Node] = [tree.Cell(cell) for cell in sorted(move.cells)]
    return [build.substitute(node, cells.__getitem__) for cells in _arguments(moved)]


def guard_on_board(move: Move) -> tree.Node:
    """The move's guard, as a test of the board before it."""
    return tree.TRUE if move.guard is None else build.any_of(_on_board(move.guard, move))


def cost_on_board(move: Move) -> tree.Node:
    """The move's cost, as a function of the board before it."""
    return tree.Const(1) if move.cost is None else _on_board(move.cost, move)[0]


def effect_of(move: Move) -> Hashable:
    """What two moves share if one can always stand in for the other. Equal trees are one object."""
    return move.cycles, move.turns, id(move.guard), id(move.cost)


def distinct_moves(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The first move of each effect, leaving out those that change nothing."""
    first: dict[Hashable, Move] = {}
    for move in moves:
        if any(move.turns):
            first.setdefault(effect_of(move), move)
    return tuple(first.values())
