"""Lay a move puzzle out for `dijkstra_kernel`, and keep the boards that it finds.

The search for a plan goes forwards from the start, and the census backwards from the goals.
"""

from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from gridproof.models.errors import Unsupported
from gridproof.models.moves import Move, cost_on_board, guard_on_board
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import build, tree
from gridproof.models.structure.goal import goal_is_target
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.exact import dijkstra_kernel as kernel
from gridproof.solvers.moves.exact.dijkstra_kernel import CURRENT, INDEXED, SETTLED, STORED, WAITING
from gridproof.solvers.search.program import assemble, room_for

MOST_COST = 2**61  # so that no sum of a cost and a price wraps
_WORD_BITS = 63
_FIRST_CAPACITY = 2**12

SETTLE = kernels.Compiled(kernel.settle, "the search of all boards")


class Packing:
    """Boards as numbers, which are in the order of the boards' ranks. A key is such a number in words."""

    def __init__(self, tiles: Sequence[int], size: int) -> None:
        self.tiles = tiles
        self.size = size
        self.places = {tile: place for place, tile in enumerate(tiles)}
        self.bits = max(1, (len(tiles) - 1).bit_length())
        self.cells_a_word = _WORD_BITS // self.bits
        self.words = -(-size // self.cells_a_word)
        self.shifts = [self.bits * (~cell % self.cells_a_word) for cell in range(size)]  # within its word

    def key(self, board: Sequence[int]) -> list[int]:
        key = [0] * self.words
        for cell, tile in enumerate(board):
            key[cell // self.cells_a_word] |= self.places[tile] << self.shifts[cell]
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


def _terms_of(move: Move) -> tuple[int, int, int]:
    """Moves that agree in this say the same of the same tiles."""
    return id(move.guard), id(move.cost), len(move.cells)


def _graph(problem: MoveProblem, packing: Packing, is_backward: bool) -> kernel.Graph:
    """Raises Unsupported if the rules cannot be compiled."""
    has_rules = not is_backward and not goal_is_target(problem)
    trees = [build.all_of([condition.test for condition in problem.always])]
    trees += [condition.test for condition in problem.conditions] if has_rules else []
    last_goal_test = len(trees) - 1
    priced: dict[tuple[int, int, int], tuple[int, list[int]]] = {}  # a routine, and the cells that it reads
    routines, sources, ends, priced_in = (array("i") for _ in range(4))
    for move in problem.moves:
        end_of = {cell: cell for cell in move.cells} | dict(move.trips)  # a guard sees a tile that stays too
        if _terms_of(move) not in priced:
            is_free = move.guard is None and move.cost is None
            priced[_terms_of(move)] = kernel.FREE if is_free else len(trees), sorted(move.cells)
            trees.append(tree.If(guard_on_board(move), cost_on_board(move), tree.FALSE))
        routine, cells_read = priced[_terms_of(move)]
        routines.append(routine)
        priced_in.extend(cells_read)
        for before, after in sorted(end_of.items()):
            source, end = (after, before) if is_backward else (before, after)
            sources.append(source)
            ends.append(end)
    wanted = () if is_backward else problem.wanted
    return kernel.Graph(
        is_backward=int(is_backward),
        tests_children=int(bool(problem.always) and not is_backward),
        words=packing.words,
        bits=packing.bits,
        word_of=array("i", [cell // packing.cells_a_word for cell in range(packing.size)]),
        shift_of=array("i", packing.shifts),
        first_trip=array("i", accumulate((len(move.cells) for move in problem.moves), initial=0)),
        sources=sources,
        ends=ends,
        routines=routines,
        priced_in=priced_in,
        wanted_cells=array("i", [cell for cell, _ in wanted]),
        wanted_tiles=array("i", [packing.places.get(tile, -1) for _, tile in wanted]),
        last_goal_test=last_goal_test,
        program=assemble(trees, problem.tiles),
    )


def most_boards(problem: MoveProblem, most_bytes: float, keeps_ways: bool) -> int:
    """How many fit: each has a key, a cost, a word of the table, and perhaps a link and a heap entry."""
    words = Packing(problem.tiles, problem.shape.size).words + 2 + keeps_ways + 2 * bool(problem.costs)
    return min(int(most_bytes) // (8 * words), 2**30 - 1)


class BoardStore:
    """Dijkstra's algorithm, from these boards, which all differ. Only a search forwards keeps its ways."""

    def __init__(
        self,
        problem: MoveProblem,
        firsts: Iterable[Sequence[int]],
        is_backward: bool,
        most_bytes: float,
        settle: kernels.Kernel = SETTLE,
    ) -> None:
        self._problem = problem
        self._settle = settle
        self._keeps_ways = not is_backward
        self.packing = packing = Packing(problem.tiles, problem.shape.size)
        self._most_boards = most_boards(problem, most_bytes, self._keeps_ways)
        self._graph = _graph(problem, packing, is_backward)
        moves = len(problem.moves) + 1
        self._scratch = kernel.Scratch(
            zeros("i", packing.size),
            zeros("i", packing.size),
            zeros("q", moves),
            zeros("q", moves),
            zeros("q", moves),
            zeros("q", moves),
            zeros("q", moves * packing.words),
            zeros("q", 2**16),
            *room_for(self._graph.program),
        )
        keys = array("q", [word for board in firsts for word in packing.key(board)])
        count = len(keys) // packing.words
        heap = array(
            "q", [number for board in range(count) for number in (0, board)] if problem.costs else []
        )
        self._store = kernel.Store(zeros("q", 5), keys, zeros("q", count), array("q"), array("i"), heap)
        self._counts = self._store.counts
        self._counts[STORED] = count
        self._counts[WAITING] = len(heap) // 2
        self._grow()

    @property
    def stored(self) -> int:
        return self._counts[STORED]

    @property
    def settled(self) -> int:
        """How many boards have been expanded."""
        return self._counts[SETTLED]

    @property
    def cost(self) -> int:
        """Of the board at which the search stands. No board that is still to be expanded costs less."""
        return self._store.costs[self._counts[CURRENT]]

    @property
    def number(self) -> int:
        """Of that board, as `packing` numbers them."""
        first = self._counts[CURRENT] * self.packing.words
        return self.packing.number(self._store.keys[first : first + self.packing.words])

    def _grow(self) -> None:
        store = self._store
        capacity = min(max(_FIRST_CAPACITY, 3 * len(store.costs)), self._most_boards)
        if capacity <= len(store.costs):
            raise Unsupported(f"it would have to store more than {self._most_boards:,} boards")
        widths = self.packing.words, 1, self._keeps_ways, 2 * bool(self._problem.costs)
        for column, width in zip((store.keys, store.costs, store.links, store.heap), widths):
            while missing := width * capacity - len(column):  # bit by bit, or the zeros would double its room
                column.extend(zeros("q", min(missing, 2**20)))
        del store.table[:]
        self._store = store._replace(table=zeros("i", 2 * capacity))
        self._counts[INDEXED] = 0

    def advance(self, boards: int, most_cost: int = MOST_COST) -> int:
        """Expand up to so many boards, of up to this cost, and say why it stopped. Unsupported once full."""
        outcome = self._settle(self._graph, self._scratch, self._store, boards, most_cost)
        if outcome != kernel.FULL:
            return outcome
        self._grow()
        return kernel.PAUSED

    def way(self) -> tuple[str, ...]:
        """The moves from the start to the board at which the search stands."""
        names = []
        board = self._counts[CURRENT]
        while board:
            board, move = divmod(self._store.links[board], len(self._problem.moves))
            names.append(self._problem.moves[move].name)
        return tuple(reversed(names))

    def numbers_at(self, cost: int) -> list[int]:
        """The boards of this cost, as `packing` numbers them, in rising order."""
        words, keys, costs = self.packing.words, self._store.keys, self._store.costs
        boards = [-1]
        with suppress(ValueError):  # which says that there is no further one
            while True:
                boards.append(costs.index(cost, boards[-1] + 1, self.stored))
        del boards[0]
        return sorted(self.packing.number(keys[board * words : (board + 1) * words]) for board in boards)
