"""The boards of a move puzzle as a graph, for the searches that store boards."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import factorial, prod
from operator import itemgetter
from typing import NamedTuple

from gridproof.models.chain import chain_of
from gridproof.models.errors import counted
from gridproof.models.findings import Impossible
from gridproof.models.moves import Move
from gridproof.models.permutations import IDENTITY, MOST_CELLS, count_orderings, inverse, move_permutations
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.group import group_size, parity_says_all
from gridproof.models.structure.moves import find_gap, find_orbits
from gridproof.solvers.schedule.meter import Meter

Packed = Sequence[int]
"""A board that takes little memory: each cell's tile, as its place in `problem.tiles`."""

Step = tuple[int, int, Packed]
"""A move's place in `BoardGraph.moves`, its cost, and the board at its other end."""

_Picker = Callable[[Packed], Sequence[int]]
# The searches in Python begin at once, and settle an easy board before one of these could load.
COMPILED_SEARCHES = "dijkstra", "shift-search", "swap-search", "pattern-search"
MOST_BYTES = 500 * 2**20  # for the boards of a search in Python
_CELLS_A_SECOND = 5e7  # that moves carry along
_CELLS_A_CALL = 100
_MOST_PRICES = 100_000  # that are remembered for each guard and cost


class _Edge(NamedTuple):
    move: Move
    forth: _Picker
    back: _Picker
    moved: _Picker  # the tiles that its guard and its cost see
    prices: dict[Sequence[int], int]  # by those tiles: the cost, or 0 if the guard forbids the move


class BoardGraph:
    """`moves` are the problem's own, unless others of its allowed moves are given."""

    def __init__(self, problem: MoveProblem, moves: Sequence[Move] | None = None) -> None:
        self._problem = problem
        self.moves = problem.moves if moves is None else moves
        self._pack: Callable[[Sequence[int]], Packed] = bytes if len(problem.tiles) <= 256 else tuple
        self._places = {tile: place for place, tile in enumerate(problem.tiles)}
        self._is_free = not problem.is_restricted and not problem.costs
        size = problem.shape.size
        prices: dict[object, dict[Sequence[int], int]] = {}
        self._edges = [
            _Edge(
                move,
                forth=itemgetter(*move.sources(size)),
                back=itemgetter(*move.inverse().sources(size)),
                moved=itemgetter(*sorted(move.cells)),
                prices=prices.setdefault((id(move.guard), id(move.cost)), {}),
            )
            for move in self.moves
        ]

    def packed(self, board: Sequence[int]) -> Packed:
        """The board as a state of the graph."""
        return self._pack([self._places[tile] for tile in board])

    def unpacked(self, state: Packed) -> list[int]:
        """The inverse of `packed`."""
        return list(map(self._problem.tiles.__getitem__, state))

    def _price(self, edge: _Edge, before: Packed) -> int:
        moved = edge.moved(before)
        price = edge.prices.get(moved)
        if price is None:
            board = self.unpacked(before)
            is_allowed = self._problem.may_play(edge.move, board)
            price = self._problem.cost_of_move(edge.move, board) if is_allowed else 0
            if len(edge.prices) < _MOST_PRICES:
                edge.prices[moved] = price
        return price

    def _may_follow_a_move(self, state: Packed) -> bool:
        return not self._problem.always or self._problem.broken_always(self.unpacked(state)) is None

    def steps_from(self, state: Packed) -> list[Step]:
        """Each move that can be played on this board."""
        steps = []
        for index, edge in enumerate(self._edges):
            price = self._price(edge, state)
            if price:
                after = self._pack(edge.forth(state))
                if self._may_follow_a_move(after):
                    steps.append((index, price, after))
        return steps

    def successors(self, state: Packed) -> list[Packed]:
        """The boards of `steps_from`."""
        if self._is_free:  # which is the common case, and is worth a quicker way
            pack = self._pack
            return [pack(edge.forth(state)) for edge in self._edges]
        return [after for _, _, after in self.steps_from(state)]

    def predecessors(self, state: Packed) -> list[Packed]:
        """The boards from which a move leads to this one. They may break `always`, as a start may."""
        if self._is_free:
            pack = self._pack
            return [pack(edge.back(state)) for edge in self._edges]
        if not self._may_follow_a_move(state):
            return []
        befores = [self._pack(edge.back(state)) for edge in self._edges]
        return [before for edge, before in zip(self._edges, befores) if self._price(edge, before)]

    def name_between(self, before: Packed, after: Packed) -> str:
        """The name of the first move that leads from one board to the other."""
        return next(self.moves[index].name for index, _, end in self.steps_from(before) if end == after)


def dead_end(problem: MoveProblem, count: int, is_forward: bool = True) -> Impossible:
    """What to say when a search from the start, or from the target, has seen all its boards."""
    boards = counted(count, "board")
    if len(problem.tiles) < problem.shape.size:
        boards += " (taking like tiles as one)"
    if is_forward:
        return Impossible(f"the moves reach only {boards}, and none is a goal")
    return Impossible(f"the target can be reached from only {boards}, and this is not one of them")


def slides_freely(problem: MoveProblem) -> bool:
    """Whether there is a gap, and nothing stops it from swapping with any tile."""
    gap = find_gap(problem)
    if gap is None or not problem.is_guarded_by_pairs or problem.always:
        return False
    return all(problem.may_swap(gap, tile) for tile in problem.tiles if tile != gap)


def _orders_by_sliding(problem: MoveProblem) -> int:
    """A lower bound on the permutations that a gap makes, by going round each loop of its swaps."""
    size = problem.shape.size
    if size > MOST_CELLS or not slides_freely(problem) or len(find_orbits(problem)) > 1:
        return 1
    ways = {0: IDENTITY}  # by cell: what the gap does on one way there from the first
    loops = []
    cells = [0]
    for cell in cells:  # the list grows as the search goes on
        for swap in move_permutations(problem):
            way = swap.translate(ways[cell])
            if swap[cell] not in ways:
                ways[swap[cell]] = way
                cells.append(swap[cell])
            elif swap[cell] != cell:
                loops.append(inverse(ways[swap[cell]]).translate(way))
    chain = chain_of(tuple(loops), IDENTITY[:size])
    return chain.size if chain else 1


def _boards_by_disjoint_moves(problem: MoveProblem) -> int:
    """Moves that share no cell turn apart, and each shows any one of its cells every tile of that cycle."""
    taken: set[int] = set()
    boards = 1
    for move in problem.moves:
        if move.step in (1, -1) and taken.isdisjoint(move.cells):
            taken.update(move.cells)
            boards *= max(len({problem.start[cell] for cell in cycle}) for cycle in move.cycles)
    return boards


def fewest_reached(problem: MoveProblem) -> int:
    """A lower bound on the boards that the moves connect."""
    unseen_orders = prod(map(factorial, Counter(problem.start).values()))
    if problem.is_restricted:
        return _orders_by_sliding(problem) // unseen_orders
    if len(find_orbits(problem)) == 1 and parity_says_all(problem):
        return count_orderings(problem.start) // 2
    return max((group_size(problem) or 1) // unseen_orders, _boards_by_disjoint_moves(problem))


def begin_in_python(problem: MoveProblem, meter: Meter) -> None:
    """Tell the scheduler what a search in Python takes to begin, and to expand each board."""
    seconds_a_board = len(problem.moves) * (problem.shape.size + _CELLS_A_CALL) / _CELLS_A_SECOND
    meter.speed = 1 / max(seconds_a_board, 1e-5)
    meter.postpone(10 * seconds_a_board)
