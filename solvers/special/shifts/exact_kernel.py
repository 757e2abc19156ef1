"""The inner loop of IDA* on a shift puzzle, under the bound of `gridproof.models.reductions.arcs`.

A *tally* is two words with a byte for each arc: the tiles astray. A move adds a tabled change for each tile
that it carries, and one mask then tests all arcs at once.

With distinct tiles the plan grows from both ends. Its last move is the first of the inverse board's plan, and
the inverse has the same tallies, so each node branches at the end that leaves fewer children.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
DEPTH, SUBTREES, NODES = 0, 1, 2  # the places in `Walk.state`
TALLIES, BOUNDS, LAST, END, NEXT, STOP, FRAME = 0, 4, 6, 8, 9, 10, 11  # the places in a frame
CHILD = 3  # a move, and its axis's tally after it
MOST_ASTRAY = 125

_ONES = 0x0101010101010101
_TOPS = ~0x7F7F7F7F7F7F7F7F


class Rules(NamedTuple):
    """The moves are numbered by end, then axis: `firsts[2 * end + axis]` is where such a group begins."""

    height: int
    width: int
    ends: int
    firsts: Ints
    lines: Ints  # by move: the first cell of its line
    amounts: Ints
    tables: Ints  # by move: where its changes begin
    changes: Ints  # by place in the line, then by tile: two words
    follows: Ints  # by the last move at an end, plus 1, times the moves, plus a move: whether it may follow
    target: Ints  # -1 for any tile


class Walk(NamedTuple):
    """One thread's search. Of the subtrees at depth `split`, it takes every `parts`-th."""

    length: int
    split: int
    part: int
    parts: int
    boards: Ints  # the board, then its inverse
    frames: Ints
    children: Ints
    spare: Ints
    state: Ints


def _exceeds(low: int, high: int, shifts: int) -> bool:
    """Whether some arc has more tiles astray than so many shifts can mend."""
    bias = (127 - 2 * shifts) * _ONES
    return (low + bias | high + bias) & _TOPS != 0


def _play(rules: Rules, walk: Walk, move: int, end: int, is_undone: bool) -> None:
    size, is_row = len(rules.target), move < rules.firsts[2 * end + 1]
    length, stride = (rules.width, 1) if is_row else (rules.height, rules.width)
    board, inverse, first = walk.boards[end * size :], walk.boards[size - end * size :], rules.lines[move]
    source = rules.amounts[move] if is_undone else length - rules.amounts[move]
    for place in range(length):
        walk.spare[place] = walk.spare[place + length] = board[first + place * stride]
    for place in range(length):
        tile, cell = walk.spare[source + place], first + place * stride
        board[cell], inverse[tile] = tile, cell


def _list_children(rules: Rules, walk: Walk, frame: Ints, end: int, left: int, at: int, most: int) -> int:
    """Write from `at` on the children at this end that may reach the goal, stopping at `most`."""
    size, children = len(rules.target), walk.children
    follows = rules.follows[(frame[LAST + end] + 1) * len(rules.lines) :]
    for axis in range(2):
        length, stride = (rules.width, 1) if axis == 0 else (rules.height, rules.width)
        shifts = left - 1 - frame[BOUNDS + 1 - axis]
        for move in range(rules.firsts[2 * end + axis], rules.firsts[2 * end + axis + 1] * (shifts >= 0)):
            if not follows[move]:
                continue
            low, high = frame[TALLIES + 2 * axis], frame[TALLIES + 2 * axis + 1]
            table, cell = rules.tables[move], end * size + rules.lines[move]
            for _ in range(length):
                change = rules.changes[table + 2 * walk.boards[cell] :]
                low, high, table, cell = low + change[0], high + change[1], table + 2 * size, cell + stride
            children[at], children[at + 1], children[at + 2] = move, low, high
            at += CHILD * (not _exceeds(low, high, shifts))
            if at >= most:
                return at
    return at


def _branch(rules: Rules, walk: Walk, frame: Ints, left: int, first: int) -> None:
    end, stop = 0, _list_children(rules, walk, frame, 0, left, first, len(walk.children))
    if rules.ends == 2 and stop - first > CHILD and left - frame[BOUNDS] - frame[BOUNDS + 1] < 2:
        other = _list_children(rules, walk, frame, 1, left, stop, 2 * stop - first)
        if other - stop < stop - first:
            end, first, stop = 1, stop, other
    frame[END], frame[NEXT], frame[STOP] = end, first, stop


def _descend(rules: Rules, frame: Ints, child: Ints) -> None:
    """Fill in the next frame, but for its children."""
    below, move, low, high = frame[FRAME:], child[0], child[1], child[2]
    for at in range(END):
        below[at] = frame[at]
    axis = int(move >= rules.firsts[2 * frame[END] + 1])
    bound = max(1, frame[BOUNDS + axis])
    below[BOUNDS + axis] = bound - 1 + _exceeds(low, high, bound - 1) + _exceeds(low, high, bound)
    below[TALLIES + 2 * axis], below[TALLIES + 2 * axis + 1], below[LAST + frame[END]] = low, high, move


def _is_goal(rules: Rules, walk: Walk) -> bool:
    wrong = 0
    for cell in range(len(rules.target)):
        wrong += rules.target[cell] >= 0 and rules.target[cell] != walk.boards[cell]
    return wrong == 0


def search(rules: Rules, walk: Walk, nodes: int) -> int:
    """Look for a plan of exactly `walk.length` moves, and pause after so many more nodes.

    When one is found, each frame's last child is a move of it.
    """
    state = walk.state
    if state[NODES] == 0:
        _branch(rules, walk, walk.frames, walk.length, 0)
    depth, stop = state[DEPTH], state[NODES] + nodes
    while state[NODES] < stop:
        frame = walk.frames[depth * FRAME :]
        if frame[NEXT] == frame[STOP]:
            if depth == 0:
                return EXHAUSTED
            depth -= 1
            frame = walk.frames[depth * FRAME :]
            _play(rules, walk, walk.children[frame[NEXT] - CHILD], frame[END], True)
            continue
        child = walk.children[frame[NEXT] :]
        frame[NEXT] += CHILD
        if depth == walk.split:
            state[SUBTREES] += 1
            if state[SUBTREES] % walk.parts != walk.part:
                continue
        state[NODES] += 1
        _play(rules, walk, child[0], frame[END], False)
        _descend(rules, frame, child)
        depth += 1
        if depth == walk.length and _is_goal(rules, walk):
            return FOUND
        _branch(rules, walk, frame[FRAME:], walk.length - depth, frame[STOP])
    state[DEPTH] = depth
    return PAUSED
