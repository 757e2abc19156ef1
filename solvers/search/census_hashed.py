"""A census that keeps only the boards that it reaches, for any guards, costs and `always`.

It is Dijkstra's algorithm from the goals. Costs are small whole numbers, so in place of a queue there is one
pass over the table for each cost that occurs.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from math import log

from gridproof.models.errors import Unsupported
from gridproof.models.moves import cost_on_board, guard_on_board
from gridproof.models.orderings import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import build, tree
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.search import census_hashed_kernel as kernel
from gridproof.solvers.search.census_kernel import MAX_DEPTH, UNSEEN, places_of
from gridproof.solvers.search.program import assemble, room_for

_MOST_BYTES = 640 << 20  # of the table, beside which stands the one before it while it grows
_GROWTH = 4
_LEAST_SLOTS = 64
_LOAD = 0.75
_WORD_BITS = 63
_MOST_INTERPRETED = 1000  # boards, which are not worth compiling for
_GOALS_AT_A_TIME = 1000


@dataclass(frozen=True)
class Packing:
    """Boards as numbers, which are in the order of the boards' ranks. A key is such a number in words."""

    tiles: Sequence[int]
    size: int

    @cached_property
    def bits(self) -> int:
        return max(1, (len(self.tiles) - 1).bit_length())

    @cached_property
    def cells_a_word(self) -> int:
        return _WORD_BITS // self.bits

    @cached_property
    def words(self) -> int:
        return -(-self.size // self.cells_a_word)

    @cached_property
    def shifts(self) -> list[int]:
        """By cell: where it stands in its word."""
        return [self.bits * (~cell % self.cells_a_word) for cell in range(self.size)]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {tile: place for place, tile in enumerate(self.tiles)}

    @property
    def most_slots(self) -> int:
        return _MOST_BYTES // (8 * self.words + 2)

    @property
    def most_boards(self) -> int:
        """How many the largest table takes."""
        return int(_LOAD * self.most_slots)

    def key(self, board: Sequence[int]) -> list[int]:
        key = [0] * self.words
        for cell, tile in enumerate(board):
            key[cell // self.cells_a_word] |= self._places[tile] << self.shifts[cell]
        return key

    def number(self, key: Iterable[int]) -> int:
        number = 0
        for word in key:
            number = number << _WORD_BITS | word
        return number

    def board(self, number: int) -> tuple[int, ...]:
        board = []
        for cell, shift in enumerate(self.shifts):
            later_words = self.words - 1 - cell // self.cells_a_word
            board.append(self.tiles[(number >> _WORD_BITS * later_words + shift) % 2**self.bits])
        return tuple(board)


def too_many(most: int) -> Unsupported:
    """The refusal of a census whose table would overflow."""
    return Unsupported(f"a census takes up to {most:,} boards like these, and more can reach a goal")


def _moves(problem: MoveProblem, packing: Packing) -> kernel.Moves:
    trees = [build.all_of([condition.test for condition in problem.always])]
    if problem.guards or problem.costs:
        trees += [tree.If(guard_on_board(move), cost_on_board(move), tree.FALSE) for move in problem.moves]
    try:
        program = assemble(trees, problem.tiles)
    except Unsupported as cause:
        raise Unsupported(f"a census cannot take this puzzle: {cause}") from None
    trips = [move.trips for move in problem.moves]
    return kernel.Moves(
        tile_mask=2**packing.bits - 1,
        word_of=array("i", [cell // packing.cells_a_word for cell in range(packing.size)]),
        shift_of=array("i", packing.shifts),
        first_trip=array("i", accumulate(map(len, trips), initial=0)),
        sources=array("i", [source for own in trips for source, _ in own]),
        ends=array("i", [end for own in trips for _, end in own]),
        program=program,
    )


class HashedCensus:
    """A board's number is that of its `Packing`."""

    def __init__(self, problem: MoveProblem, goals: Iterable[Sequence[int]]) -> None:
        self._packing = packing = Packing(problem.tiles, problem.shape.size)
        self.board_numbered = packing.board
        self._moves = _moves(problem, packing)
        room = room_for(self._moves.program)
        self._scratch = kernel.Scratch(
            board=zeros("h", packing.size),
            before=zeros("h", packing.size),
            keys=zeros("q", packing.words * len(problem.moves)),
            glimpses=zeros("q", len(problem.moves)),
            values=array("q", [1]) * (kernel.FIRST_PRICE + len(problem.moves)),
            slots=room.slots,
            items=room.items,
        )
        self._spread: kernels.Kernel = kernel.spread
        self._pour: kernels.Kernel = kernel.pour
        if count_orderings(problem.start) > _MOST_INTERPRETED:
            self._spread = kernels.Compiled(kernel.spread, "the census")
            self._pour = kernels.Compiled(kernel.pour, "the census's table")
        self._growths_left = int(log(packing.most_slots / _LEAST_SLOTS, _GROWTH))
        self._store = self._empty_store()
        self._add_goals(iter(goals))

    def _empty_store(self) -> kernel.Store:
        slots = self._packing.most_slots // _GROWTH**self._growths_left
        words = self._packing.words
        vacancies = array("q", [int(_LOAD * slots)])
        return kernel.Store(words, zeros("q", words * slots), array("h", [UNSEEN]) * slots, vacancies)

    def _take_in(self, source: kernel.Store) -> None:
        self._pour(source, self._store, zeros("q", source.words))

    def _grow(self) -> None:
        if not self._growths_left:
            raise too_many(self._packing.most_boards)
        self._growths_left -= 1
        smaller = self._store
        self._store = self._empty_store()
        self._take_in(smaller)

    def _add_goals(self, goals: Iterator[Sequence[int]]) -> None:
        while some := list(islice(goals, _GOALS_AT_A_TIME)):
            while self._store.vacancies[0] < len(some):
                self._grow()
            keys = array("q", [word for goal in some for word in self._packing.key(goal)])
            self._take_in(self._store._replace(keys=keys, distances=zeros("h", len(some))))

    def layers(self) -> Iterator[tuple[int, int]]:
        """Each distance at which there are boards, with how many."""
        is_pending = zeros("B", MAX_DEPTH + 1)
        is_pending[0] = 1
        for depth, may_have_boards in enumerate(is_pending):
            if not may_have_boards:
                continue
            found = self._spread(self._moves, self._scratch, is_pending, self._store, depth)
            while found == kernel.FULL:
                self._grow()
                found = self._spread(self._moves, self._scratch, is_pending, self._store, depth)
            if found:
                yield depth, found

    def numbers_at(self, distance: int) -> Iterator[int]:
        """In rising order."""
        words, keys, distances, _ = self._store
        found = (keys[slot * words : (slot + 1) * words] for slot in places_of(distance, distances))
        return iter(sorted(map(self._packing.number, found)))
