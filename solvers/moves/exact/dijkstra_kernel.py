"""The inner loop of Dijkstra's algorithm over boards, for any moves, guards, costs and goal.

Boards are numbered in the order in which they are found. A board's key is its tiles, a few bits each, in one
word or more, and a tile is its place among the kinds of tile. Where every move costs 1, the order of the
numbers is that of the costs, so there is no need for a heap.

No integer here relies on wrapping, so that a small search can run these functions as they stand.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.program_kernel import Program, run

PAUSED, FULL, FOUND, EXHAUSTED, DEARER = range(5)
STORED, INDEXED, SETTLED, WAITING, CURRENT = range(5)  # the places in `Store.counts`
ALWAYS, FIRST_GOAL_TEST = 0, 1  # routines
FREE = -1  # as a move's routine: it costs 1, and has no guard

_LOW_63_BITS = 2**63 - 1
_SCATTER = 0x4F1BBCDCBFA53E0B  # 2**63 over the golden ratio


class Graph(NamedTuple):
    """The moves as the search plays them, which is undone if it goes backwards from the goals."""

    is_backward: int
    tests_children: int  # against `always`, as a search forwards must
    words: int  # of a key
    bits: int  # of a tile
    word_of: Ints  # by cell
    shift_of: Ints  # by cell
    first_trip: Ints  # by move, and one more
    sources: Ints  # by trip
    ends: Ints  # by trip
    # Moves that have the same guard and cost share a routine, which gives the cost, or 0 if it is forbidden.
    routines: Ints  # by move
    priced_in: Ints  # by trip: the cell in which the routine looks for the tile of its source
    wanted_cells: Ints
    wanted_tiles: Ints
    last_goal_test: int
    program: Program


class Store(NamedTuple):
    """The boards that have been found."""

    counts: Ints
    keys: Ints  # by board, then by word
    costs: Ints  # by board: the least that is known
    links: Ints  # by board: its parent times the number of moves, plus its move. Empty if no way is wanted
    table: Ints  # open addressing: 1 more than a board, in the first free slot from that of its hash on
    heap: Ints  # pairs of a cost and a board. Empty if every move costs 1


class Scratch(NamedTuple):
    """Room to work in."""

    board: Ints
    other: Ints
    moves: Ints  # by child
    prices: Ints  # by child
    homes: Ints  # by child: the slot of its hash
    glimpses: Ints  # by child
    keys: Ints  # by child, then by word
    memo: Ints  # pairs of a question to a routine, and its answer
    slots: Ints
    items: Ints


def _scattered(number: int, size: int) -> int:
    return ((number * _SCATTER & _LOW_63_BITS) >> 32) * size >> 31


def _home(graph: Graph, store: Store, key: Ints) -> int:
    mixed = 0
    for word in range(graph.words):
        mixed = (mixed ^ key[word]) * _SCATTER & _LOW_63_BITS
        mixed ^= mixed >> 29
    return _scattered(mixed, len(store.table))


def _slot_of(graph: Graph, store: Store, key: Ints, slot: int) -> int:
    """From its home on: the slot that holds the board, or else the free one that is to."""
    while store.table[slot]:
        first = (store.table[slot] - 1) * graph.words
        difference = 0
        for word in range(graph.words):
            difference |= store.keys[first + word] ^ key[word]
        if difference == 0:
            break
        slot = slot + 1 if slot + 1 < len(store.table) else 0
    return slot


def _index_new_boards(graph: Graph, store: Store, key: Ints) -> None:
    """Those that the caller has stored, or all of them once the table has been replaced by a larger."""
    for board in range(store.counts[INDEXED], store.counts[STORED]):
        for word in range(graph.words):
            key[word] = store.keys[board * graph.words + word]
        slot = _home(graph, store, key)
        while store.table[slot]:
            slot = slot + 1 if slot + 1 < len(store.table) else 0
        store.table[slot] = board + 1


def _push(store: Store, cost: int, board: int) -> None:
    heap = store.heap
    at = store.counts[WAITING]
    store.counts[WAITING] += 1
    while at and heap[2 * ((at - 1) >> 1)] > cost:
        above = (at - 1) >> 1
        heap[2 * at] = heap[2 * above]
        heap[2 * at + 1] = heap[2 * above + 1]
        at = above
    heap[2 * at] = cost
    heap[2 * at + 1] = board


def _pop(store: Store) -> None:
    heap = store.heap
    store.counts[WAITING] -= 1
    last = store.counts[WAITING]
    at = 0
    while 2 * at + 1 < last:
        below = 2 * at + 1
        if below + 1 < last and heap[2 * below + 2] < heap[2 * below]:
            below += 1
        if heap[2 * below] >= heap[2 * last]:
            break
        heap[2 * at] = heap[2 * below]
        heap[2 * at + 1] = heap[2 * below + 1]
        at = below
    heap[2 * at] = heap[2 * last]
    heap[2 * at + 1] = heap[2 * last + 1]


def _cheapest_waiting(store: Store) -> int:
    """Or -1. A board that has been reached more cheaply since is still in the heap at its old cost."""
    if not len(store.heap):
        return store.counts[SETTLED] if store.counts[SETTLED] < store.counts[STORED] else -1
    while store.counts[WAITING] and store.costs[store.heap[1]] != store.heap[0]:
        _pop(store)
    return store.heap[1] if store.counts[WAITING] else -1


def _price(graph: Graph, scratch: Scratch, move: int) -> int:
    """What the move costs here, or 0 if it is forbidden or changes nothing.

    A guard and a cost see only the move's own tiles, so what they say of those is remembered.
    """
    first = graph.first_trip[move]
    end = graph.first_trip[move + 1]
    if end - first == 2 and scratch.board[graph.sources[first]] == scratch.board[graph.ends[first]]:
        return 0
    routine = graph.routines[move]
    if routine == FREE:
        return 1
    question = 0
    at = 0
    if (end - first) * graph.bits <= 42:  # which leaves 20 bits for the routine
        question = routine << 42
        for trip in range(first, end):
            question |= scratch.board[graph.sources[trip]] << (trip - first) * graph.bits
        at = 2 * _scattered(question, len(scratch.memo) >> 1)
        if scratch.memo[at] == question:
            return scratch.memo[at + 1]
    for trip in range(first, end):
        scratch.other[graph.priced_in[trip]] = scratch.board[graph.sources[trip]]
    scratch.memo[at] = question
    scratch.memo[at + 1] = run(graph.program, routine, scratch.other, scratch.slots, scratch.items)
    return scratch.memo[at + 1]


def _list_children(graph: Graph, store: Store, scratch: Scratch, parent: int) -> int:
    """How many there are. A glimpse of each one's slot and key lets the memory fetch them all at once."""
    words = graph.words
    count = 0
    for move in range(len(graph.routines)):
        scratch.prices[count] = _price(graph, scratch, move)
        if scratch.prices[count] == 0:
            continue
        scratch.moves[count] = move
        for word in range(words):
            scratch.keys[count * words + word] = store.keys[parent * words + word]
        for trip in range(graph.first_trip[move], graph.first_trip[move + 1]):
            cell = graph.ends[trip]
            change = scratch.board[cell] ^ scratch.board[graph.sources[trip]]
            scratch.keys[count * words + graph.word_of[cell]] ^= change << graph.shift_of[cell]
        scratch.homes[count] = _home(graph, store, scratch.keys[count * words :])
        count += 1
    for child in range(count):
        scratch.glimpses[child] = store.table[scratch.homes[child]]
    for child in range(count):
        scratch.glimpses[child] = store.keys[max(scratch.glimpses[child] - 1, 0) * words]
    return count


def _may_end_on_child(graph: Graph, scratch: Scratch, move: int) -> bool:
    for cell in range(len(scratch.board)):
        scratch.other[cell] = scratch.board[cell]
    for trip in range(graph.first_trip[move], graph.first_trip[move + 1]):
        scratch.other[graph.ends[trip]] = scratch.board[graph.sources[trip]]
    return run(graph.program, ALWAYS, scratch.other, scratch.slots, scratch.items) != 0


def _reach_children(graph: Graph, store: Store, scratch: Scratch, parent: int) -> None:
    for child in range(_list_children(graph, store, scratch, parent)):
        key = scratch.keys[child * graph.words :]
        cost = store.costs[parent] + scratch.prices[child]
        slot = _slot_of(graph, store, key, scratch.homes[child])
        board = store.table[slot] - 1
        if board < 0:
            if graph.tests_children and not _may_end_on_child(graph, scratch, scratch.moves[child]):
                continue
            board = store.counts[STORED]
            store.counts[STORED] += 1
            store.table[slot] = board + 1
            for word in range(graph.words):
                store.keys[board * graph.words + word] = key[word]
        elif not len(store.heap) or store.costs[board] <= cost:
            continue
        store.costs[board] = cost
        if len(store.links):
            store.links[board] = parent * len(graph.routines) + scratch.moves[child]
        if len(store.heap):
            _push(store, cost, board)


def _passes(graph: Graph, scratch: Scratch) -> bool:
    """Going forwards, whether the board is a goal. Going backwards, whether a move may end on it."""
    for at in range(len(graph.wanted_cells)):
        if scratch.board[graph.wanted_cells[at]] != graph.wanted_tiles[at]:
            return False
    routine = ALWAYS if graph.is_backward else FIRST_GOAL_TEST
    while routine <= graph.last_goal_test:
        if not run(graph.program, routine, scratch.board, scratch.slots, scratch.items):
            return False
        routine += 1
    return True


def _settle(graph: Graph, store: Store, scratch: Scratch, boards: int, most_cost: int) -> int:
    for _ in range(boards):
        board = _cheapest_waiting(store)
        if board < 0:
            return EXHAUSTED
        store.counts[CURRENT] = board
        if store.costs[board] > most_cost:
            return DEARER
        if max(store.counts[STORED], store.counts[WAITING]) + len(graph.routines) > len(store.costs):
            return FULL
        for cell in range(len(scratch.board)):
            word = store.keys[board * graph.words + graph.word_of[cell]]
            scratch.board[cell] = word >> graph.shift_of[cell] & (1 << graph.bits) - 1
        passes = _passes(graph, scratch)
        if passes and not graph.is_backward:
            return FOUND
        store.counts[SETTLED] += 1
        if len(store.heap):
            _pop(store)
        if passes or not graph.is_backward:
            _reach_children(graph, store, scratch, board)
    return PAUSED


def settle(graph: Graph, scratch: Scratch, store: Store, boards: int, most_cost: int) -> int:
    """Expand up to so many boards, the cheapest first, and say why it stopped. CURRENT is the last seen."""
    _index_new_boards(graph, store, scratch.keys)
    outcome = _settle(graph, store, scratch, boards, most_cost)
    store.counts[INDEXED] = store.counts[STORED]
    return outcome
