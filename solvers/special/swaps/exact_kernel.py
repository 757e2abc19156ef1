"""The inner loop of IDA* on a swap puzzle, under the bound of `gridproof.models.reductions.cuts`.

Once no plan from a node begins with some swap, that swap *sleeps*: swaps on other cells commute with it, so
it is not worth trying again until one of its cells changes. A set of swaps is a mask of WORDS words.

With no move to spare, every swap must put a cut right. Most such nodes are dropped by a relaxation in which
cells collect residues and lose none: even there, some cut is never put right.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
DEPTH, TICKETS, NODES = 0, 1, 2  # the places in `Walk.state`
WORDS = 4
MOST_SWAPS = 64 * WORDS
AWAKE, SPARE, MENDING, WRONG, MOVE, ERROR, FRAME = 0, 4, 8, 12, 13, 14, 15  # the places in a frame
MOST_MODULUS = 31  # for the relaxation


class Rules(NamedTuple):
    """A swap adds `sign` times its second tile less its first to the error of its cut."""

    modulus: int  # of every cut, or 0
    residues: Ints  # by class
    swappable: Ints  # by two classes
    swaps: Ints  # for each: two cells, its cut and its sign
    touching: Ints  # by swap: the mask of the others that share a cell with it
    values: Ints  # by class
    sums: Ints  # for each sum that a goal must have at zero: its constant, its modulus, where its terms end
    terms: Ints  # a cell and its weight


class Walk(NamedTuple):
    """One thread's search. Of the subtrees at depth `split`, it takes every `parts`-th."""

    length: int
    split: int
    part: int
    parts: int
    board: Ints
    errors: Ints  # by cut
    frames: Ints
    gained: Ints  # scratch for the relaxation: by cell, then a mask of swaps
    state: Ints


def _lowest(mask: int) -> int:
    return ((mask & -mask) - 1).bit_count()


def _error_after(rules: Rules, walk: Walk, swap: Ints) -> int:
    flow = rules.residues[walk.board[swap[1]]] - rules.residues[walk.board[swap[0]]]
    error = walk.errors[swap[2]] + swap[3] * flow
    return error + rules.modulus * ((error < 0) - (error >= rules.modulus))


def _turned(residues: int, amount: int, modulus: int) -> int:
    return (residues << amount | residues >> modulus - amount) & (1 << modulus) - 1


def _may_all_be_mended(rules: Rules, walk: Walk, frame: Ints) -> bool:
    gained, waiting, modulus = walk.gained[WORDS:], walk.gained, rules.modulus
    for cell in range(len(walk.board)):
        gained[cell] = 0
    for word in range(WORDS):
        waiting[word] = frame[MENDING + word]
    mended, word = 0, 0
    while word < WORDS:
        if waiting[word] == 0:
            word += 1
            continue
        bit = _lowest(waiting[word])
        waiting[word] ^= 1 << bit
        swap = rules.swaps[4 * (64 * word + bit) :]
        error = walk.errors[swap[2]]
        if error == 0:
            continue
        step = error if swap[3] > 0 else modulus - error  # the first tile must be the second plus this
        first, new_first = 1 << rules.residues[walk.board[swap[0]]], gained[swap[0]]
        second = _turned(1 << rules.residues[walk.board[swap[1]]], step, modulus)
        new_second = _turned(gained[swap[1]], step, modulus)
        hits = new_first & (second | new_second) | first & (
            new_second | second * (frame[MENDING + word] >> bit & 1)
        )
        mended |= (hits != 0) << swap[2]
        back = _turned(hits, modulus - step, modulus)
        if hits & ~gained[swap[1]] | back & ~new_first:
            gained[swap[0]], gained[swap[1]] = new_first | back, gained[swap[1]] | hits
            for other in range(WORDS):
                waiting[other] |= rules.touching[WORDS * (64 * word + bit) + other]
            word = 0
    return mended.bit_count() == frame[WRONG]


def _branch(rules: Rules, walk: Walk, frame: Ints, left: int) -> None:
    """Sort the swaps that are awake into those that mend a cut, those that the slack allows, and the rest."""
    for word in range(WORDS):
        awake, spare, mending = frame[AWAKE + word], 0, 0
        while awake:
            bit = awake & -awake
            awake ^= bit
            swap = rules.swaps[4 * (64 * word + _lowest(bit)) :]
            change = (_error_after(rules, walk, swap) != 0) - (walk.errors[swap[2]] != 0)
            may_swap = rules.swappable[walk.board[swap[0]] * len(rules.values) + walk.board[swap[1]]]
            is_open = may_swap & (frame[WRONG] + change < left)
            spare, mending = spare | bit * (is_open & (change >= 0)), mending | bit * (is_open & (change < 0))
        frame[AWAKE + word], frame[SPARE + word], frame[MENDING + word] = spare | mending, spare, mending
    if (
        1 < frame[WRONG] == left
        and 0 < rules.modulus <= MOST_MODULUS
        and not _may_all_be_mended(rules, walk, frame)
    ):
        for word in range(WORDS):
            frame[MENDING + word] = 0


def _take_next(frame: Ints) -> int:
    """Spare moves go first, so that they sleep in the many subtrees that follow. -1 if none is left."""
    for at in range(SPARE, MENDING + WORDS):
        if frame[at]:
            bit, word = frame[at] & -frame[at], (at - SPARE) % WORDS
            frame[at] ^= bit
            frame[AWAKE + word] ^= bit
            return 64 * word + _lowest(bit)
    return -1


def _is_goal(rules: Rules, walk: Walk) -> bool:
    term = 0
    for at in range(0, len(rules.sums), 3):
        total, modulus = rules.sums[at], rules.sums[at + 1]
        while term < rules.sums[at + 2]:
            total += rules.values[walk.board[rules.terms[term]]] * rules.terms[term + 1]
            term += 2
        if total % modulus if modulus else total:
            return False
    return True


def _trade(walk: Walk, swap: Ints, error: int) -> None:
    walk.board[swap[0]], walk.board[swap[1]], walk.errors[swap[2]] = (
        walk.board[swap[1]],
        walk.board[swap[0]],
        error,
    )


def search(rules: Rules, walk: Walk, nodes: int) -> int:
    """Look for a plan of exactly `walk.length` swaps that meets the sums. It can go on after finding one."""
    state = walk.state
    if state[NODES] == 0:
        _branch(rules, walk, walk.frames, walk.length)
    depth, stop = state[DEPTH], state[NODES] + nodes
    while state[NODES] < stop:
        frame = walk.frames[depth * FRAME :]
        move = _take_next(frame)
        if move < 0:
            if depth == 0:
                return EXHAUSTED
            depth -= 1
            frame = walk.frames[depth * FRAME :]
            _trade(walk, rules.swaps[4 * frame[MOVE] :], frame[ERROR])
            continue
        if depth == walk.split:
            state[TICKETS] += 1
            if state[TICKETS] % walk.parts != walk.part:
                continue
        state[NODES] += 1
        swap, below = rules.swaps[4 * move :], frame[FRAME:]
        frame[MOVE], frame[ERROR] = move, walk.errors[swap[2]]
        _trade(walk, swap, _error_after(rules, walk, swap))
        below[WRONG] = frame[WRONG] + (walk.errors[swap[2]] != 0) - (frame[ERROR] != 0)
        depth += 1
        for word in range(WORDS):
            below[AWAKE + word] = (frame[AWAKE + word] | rules.touching[WORDS * move + word]) * (
                depth < walk.length
            )
        _branch(rules, walk, below, walk.length - depth)
        if depth == walk.length and _is_goal(rules, walk):
            state[DEPTH] = depth
            return FOUND
    state[DEPTH] = depth
    return PAUSED
