"""The tree that IDA* searches for a swap puzzle, under the bound of `gridproof.models.reductions.cuts`.

Once no plan from a node begins with some swap, that swap *sleeps*: swaps on other cells commute with it, so
it is not worth trying again until one of its cells changes. A set of swaps is a mask of WORDS words.

With no move to spare, every swap must put a cut right. Most such nodes are dropped by a relaxation in which
cells collect residues and lose none: even there, some cut is never put right.

Where swaps have costs, a swap is tried only if it leaves the least cost for each of those still to come.

The tests in these loops go either way at random, so the hottest are arithmetic on conditions, not branches.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints, lowest_bit
from gridproof.solvers.search.depth_first import NO_CHILD, Tree

WORDS = 4
MOST_SWAPS = 64 * WORDS
FORBIDDEN = 2**62  # more than any surplus
MOST_MODULUS = 31  # for the relaxation, which keeps a set of residues in half a word

# Each depth has a frame, with these places.
AWAKE = 0  # the mask of the swaps that do not sleep
SPARE = AWAKE + WORDS  # of the untried ones that mend no cut
MENDING = SPARE + WORDS  # and of those that mend one
WRONG = MENDING + WORDS  # how many cuts are wrong
MOVE = WRONG + 1  # the swap by which the path goes down
ERROR = MOVE + 1  # the error of its cut before it
SURPLUS = ERROR + 1  # how much the swaps to come may cost in all, beyond the least cost of each
FRAME = SURPLUS + 1

# The places of a swap in `Tables.swaps`. Its cut's error gains SIGN times its second tile less its first.
FIRST, SECOND, CUT, SIGN, SWAP = range(5)
# The places of a sum in `Tables.sums`.
CONSTANT, MODULUS, TERMS_STOP, SUM = range(4)


class Tables(NamedTuple):
    """The swaps, and the sums that a goal must have at zero. A board holds the classes of its tiles."""

    modulus: int  # of every cut, or 0
    residues: Ints  # by class
    surcharges: Ints  # by two classes: what their swap costs beyond the least, or FORBIDDEN
    swaps: Ints
    touching: Ints  # by swap: the mask of the others that share a cell with it
    values: Ints  # by class
    sums: Ints
    terms: Ints  # a cell and its weight


class Path(NamedTuple):
    """Where one thread stands."""

    board: Ints
    errors: Ints  # by cut
    frames: Ints
    gained: Ints  # scratch for the relaxation: by cell, the mask of the residues that it has collected
    waiting: Ints  # and the mask of the swaps to look at again


def _error_after(tables: Tables, path: Path, swap: Ints) -> int:
    flow = tables.residues[path.board[swap[SECOND]]] - tables.residues[path.board[swap[FIRST]]]
    error = path.errors[swap[CUT]] + swap[SIGN] * flow
    return error + tables.modulus * ((error < 0) - (error >= tables.modulus))  # a remainder, without dividing


def _surcharge(tables: Tables, path: Path, swap: Ints) -> int:
    return tables.surcharges[path.board[swap[FIRST]] * len(tables.values) + path.board[swap[SECOND]]]


def _plus(residues: int, amount: int, modulus: int) -> int:
    """A mask of residues, with this amount added to each."""
    return ((residues << amount) | (residues >> (modulus - amount))) & ((1 << modulus) - 1)


def _mending_residues(tables: Tables, path: Path, swap: Ints, step: int, is_mending_now: int) -> int:
    """The residues of the swap's first cell that are `step` more than one of its second cell's.

    The tiles that stand there now make a pair only if the swap is awake and allowed.
    """
    first = 1 << tables.residues[path.board[swap[FIRST]]]
    second = _plus(1 << tables.residues[path.board[swap[SECOND]]], step, tables.modulus)
    new_first = path.gained[swap[FIRST]]
    new_second = _plus(path.gained[swap[SECOND]], step, tables.modulus)
    with_a_new_tile = (new_first & (second | new_second)) | (first & new_second)
    return with_a_new_tile | (first & second * is_mending_now)


def _may_all_be_mended(tables: Tables, path: Path, frame: Ints) -> bool:
    """The relaxation: play every swap that could mend a cut, and let its cells keep their old residues."""
    gained = path.gained
    waiting = path.waiting
    for cell in range(len(gained)):
        gained[cell] = 0
    for word in range(WORDS):
        waiting[word] = frame[MENDING + word]
    mended_cuts = 0
    word = 0
    while word < WORDS:
        if waiting[word] == 0:
            word += 1
            continue
        bit = lowest_bit(waiting[word])
        waiting[word] ^= 1 << bit
        move = 64 * word + bit
        swap = tables.swaps[SWAP * move :]
        error = path.errors[swap[CUT]]
        if error == 0:
            continue
        step = error if swap[SIGN] > 0 else tables.modulus - error
        to_second = _mending_residues(tables, path, swap, step, frame[MENDING + word] >> bit & 1)
        to_first = _plus(to_second, tables.modulus - step, tables.modulus)
        mended_cuts |= (to_second != 0) << swap[CUT]
        if (to_second & ~gained[swap[SECOND]]) | (to_first & ~gained[swap[FIRST]]):
            gained[swap[FIRST]] |= to_first
            gained[swap[SECOND]] |= to_second
            for other in range(WORDS):
                waiting[other] |= tables.touching[WORDS * move + other]
            word = 0
    return mended_cuts.bit_count() == frame[WRONG]


def _expand(tables: Tables, path: Path, depth: int, left: int) -> None:
    """Sort the swaps that are awake into those that mend a cut, those that the slack allows, and the rest."""
    frame = path.frames[depth * FRAME :]
    for word in range(WORDS):
        awake = frame[AWAKE + word]
        spare = mending = 0
        while awake:
            bit = awake & -awake
            awake ^= bit
            swap = tables.swaps[SWAP * (64 * word + lowest_bit(bit)) :]
            more_wrong = (_error_after(tables, path, swap) != 0) - (path.errors[swap[CUT]] != 0)
            is_affordable = _surcharge(tables, path, swap) <= frame[SURPLUS]
            is_open = is_affordable & (frame[WRONG] + more_wrong < left)
            spare |= bit * (is_open & (more_wrong >= 0))
            mending |= bit * (is_open & (more_wrong < 0))
        frame[AWAKE + word] = spare | mending
        frame[SPARE + word] = spare
        frame[MENDING + word] = mending

    can_relax = 1 < frame[WRONG] == left and 0 < tables.modulus <= MOST_MODULUS
    if can_relax and not _may_all_be_mended(tables, path, frame):
        for word in range(WORDS):
            frame[MENDING + word] = 0


def _next_child(tables: Tables, path: Path, depth: int) -> int:
    """Spare moves go first, so that they sleep in the many subtrees that follow."""
    frame = path.frames[depth * FRAME :]
    for at in range(SPARE, MENDING + WORDS):
        if frame[at]:
            bit = frame[at] & -frame[at]
            word = (at - SPARE) % WORDS
            frame[at] ^= bit
            frame[AWAKE + word] ^= bit
            return 64 * word + lowest_bit(bit)
    return NO_CHILD


def _swap_tiles(board: Ints, swap: Ints) -> None:
    board[swap[FIRST]], board[swap[SECOND]] = board[swap[SECOND]], board[swap[FIRST]]


def _enter(tables: Tables, path: Path, depth: int, move: int) -> None:
    frame = path.frames[depth * FRAME :]
    below = frame[FRAME:]
    swap = tables.swaps[SWAP * move :]
    error = _error_after(tables, path, swap)
    below[SURPLUS] = frame[SURPLUS] - _surcharge(tables, path, swap)
    frame[MOVE] = move
    frame[ERROR] = path.errors[swap[CUT]]
    path.errors[swap[CUT]] = error
    _swap_tiles(path.board, swap)
    below[WRONG] = frame[WRONG] + (error != 0) - (frame[ERROR] != 0)
    for word in range(WORDS):
        below[AWAKE + word] = frame[AWAKE + word] | tables.touching[WORDS * move + word]


def _leave(tables: Tables, path: Path, depth: int) -> None:
    frame = path.frames[depth * FRAME :]
    swap = tables.swaps[SWAP * frame[MOVE] :]
    path.errors[swap[CUT]] = frame[ERROR]
    _swap_tiles(path.board, swap)


def _meets_sums(tables: Tables, path: Path) -> bool:
    term = 0
    for at in range(0, len(tables.sums), SUM):
        total = tables.sums[at + CONSTANT]
        while term < tables.sums[at + TERMS_STOP]:
            total += tables.values[path.board[tables.terms[term]]] * tables.terms[term + 1]
            term += 2
        modulus = tables.sums[at + MODULUS]
        if modulus:
            total %= modulus
        if total != 0:
            return False
    return True


TREE = Tree(_expand, _next_child, _enter, _leave, _meets_sums)
