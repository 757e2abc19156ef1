"""The inner loops of a census that keeps only the boards that it reaches, in a hash table.

A board's key is its tiles, a few bits each, in one word or more. A tile is its place among the kinds of tile.
No integer here relies on wrapping, so that a small census can run these functions as they stand.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.solvers.search.census_kernel import MAX_DEPTH, UNSEEN
from gridproof.solvers.search.program_kernel import Program, run

FULL = -1
ALWAYS, FIRST_PRICE = 0, 1  # routines

_LOW_63_BITS = 2**63 - 1
_SCATTER = 0x4F1BBCDCBFA53E0B  # 2**63 over the golden ratio


class Store(NamedTuple):
    """Open addressing: a board stands in the first free slot from that of its hash on."""

    words: int  # of a key
    keys: Ints  # by slot, then by word
    distances: Ints  # by slot: the least that is known, or UNSEEN if the slot is free
    vacancies: Ints  # one number: how many more boards it may take


class Moves(NamedTuple):
    """The moves undone, and where each cell stands in a key."""

    tile_mask: int
    word_of: Ints  # by cell
    shift_of: Ints  # by cell
    first_trip: Ints  # by move, and one more
    sources: Ints  # by trip
    ends: Ints  # by trip
    program: Program  # `always`; then, with guards or costs, each move's cost, or 0 if it is forbidden


class Scratch(NamedTuple):
    """Room to work in."""

    board: Ints
    before: Ints
    keys: Ints  # by move, then by word
    glimpses: Ints  # by move
    values: Ints  # by routine; 1 for a move that has none
    slots: Ints
    items: Ints


def _home(store: Store, key: Ints) -> int:
    mixed = 0
    for word in range(store.words):
        mixed = (mixed ^ mixed >> 29 ^ key[word]) * _SCATTER & _LOW_63_BITS
    return (mixed >> 32) * len(store.distances) >> 31


def _holds(store: Store, slot: int, key: Ints) -> bool:
    difference = 0
    for word in range(store.words):
        difference |= store.keys[slot * store.words + word] ^ key[word]
    return difference == 0


def _reach(store: Store, key: Ints, distance: int) -> None:
    """Note that the board is at most so far away."""
    slot = _home(store, key)
    while store.distances[slot] != UNSEEN:
        if _holds(store, slot, key):
            if distance < store.distances[slot]:
                store.distances[slot] = distance
            return
        slot = slot + 1 if slot + 1 < len(store.distances) else 0
    for word in range(store.words):
        store.keys[slot * store.words + word] = key[word]
    store.distances[slot] = distance
    store.vacancies[0] -= 1


def pour(source: Store, store: Store, key: Ints) -> int:
    """Put the boards of one store into another, which has room for them."""
    for slot in range(len(source.distances)):
        if source.distances[slot] != UNSEEN:
            for word in range(source.words):
                key[word] = source.keys[slot * source.words + word]
            _reach(store, key, source.distances[slot])
    return 0


def _lay_out(moves: Moves, store: Store, slot: int, scratch: Scratch) -> None:
    for cell in range(len(scratch.board)):
        tile = store.keys[slot * store.words + moves.word_of[cell]] >> moves.shift_of[cell] & moves.tile_mask
        scratch.board[cell] = tile
        scratch.before[cell] = tile


def _write_keys_before(moves: Moves, store: Store, slot: int, scratch: Scratch) -> None:
    """The key before each move. A glimpse of each one's slot lets the memory fetch them all at once."""
    words = store.words
    for move in range(len(scratch.glimpses)):
        for word in range(words):
            scratch.keys[move * words + word] = store.keys[slot * words + word]
        for trip in range(moves.first_trip[move], moves.first_trip[move + 1]):
            cell = moves.sources[trip]
            change = scratch.board[cell] ^ scratch.board[moves.ends[trip]]
            scratch.keys[move * words + moves.word_of[cell]] ^= change << moves.shift_of[cell]
    for move in range(len(scratch.glimpses)):
        if scratch.values[FIRST_PRICE + move]:
            home = _home(store, scratch.keys[move * words :])
            scratch.glimpses[move] = store.distances[home] ^ store.keys[home * words]


def _run_routines(moves: Moves, scratch: Scratch) -> None:
    """Each on the board before its move. They share one call, as each call lengthens the compiling."""
    for routine in range(len(moves.program.first_instruction) - 1):
        first = moves.first_trip[max(routine - FIRST_PRICE, 0)]
        stop = moves.first_trip[routine]  # so `always` has no trips, and sees the board itself
        for trip in range(first, stop):
            scratch.before[moves.sources[trip]] = scratch.board[moves.ends[trip]]
        scratch.values[routine] = run(moves.program, routine, scratch.before, scratch.slots, scratch.items)
        for trip in range(first, stop):
            scratch.before[moves.sources[trip]] = scratch.board[moves.sources[trip]]


def spread(moves: Moves, scratch: Scratch, is_pending: Ints, store: Store, depth: int) -> int:
    """Reach the boards one move before those at `depth`, and count the latter. FULL if the store is.

    Each distance that is given to a board is marked in `is_pending`. It does no harm to spread a depth again.
    """
    found = 0
    for slot in range(len(store.distances)):
        if store.distances[slot] != depth:
            continue
        if store.vacancies[0] < len(scratch.glimpses):
            return FULL
        found += 1
        _lay_out(moves, store, slot, scratch)
        _run_routines(moves, scratch)
        if not scratch.values[ALWAYS]:
            continue  # it may be a start, but no move ends on it
        _write_keys_before(moves, store, slot, scratch)
        for move in range(len(scratch.glimpses)):
            price = scratch.values[FIRST_PRICE + move]
            if price:
                distance = min(depth + price, MAX_DEPTH)
                is_pending[distance] = 1
                _reach(store, scratch.keys[move * store.words :], distance)
    return found
