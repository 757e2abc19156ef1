"""The tree of a search: try each move whose cost, with that of the jobs after it, is within the limit.

Each node has a *frame*, with the moves that may come next. A move that is dropped or has been tried stays out
of the nodes below, until one is played that touches its cells. Until then it could as well be played first.
"""

from typing import NamedTuple

from .basics import Ints

# A frame opens with these. The pieces follow, the sum of each lookup, the cost of each group, and the moves.
SPENT, TO_GO, MOVE, NEXT, COUNT, BOARD = range(6)
UNLISTED = -1  # in the place of NEXT


class Tree(NamedTuple):
    """A table of lists opens with the place of each list."""

    limit: int
    size: int
    sums: int  # where these begin in a frame
    costs: int
    moves: int
    trips: Ints  # lists by move: a cell that is left, and the cell that is reached
    prices: Ints  # lists by move: one price, or one for each two pieces, which is 0 if they may not swap
    groups: Ints  # lists by move: the groups of jobs that it changes
    touches: Ints  # lists by move: whether each move touches it
    follows: Ints  # lists by move: those that touch it, and may come next
    lookups: Ints  # by group: its first
    weights: Ints  # by lookup, piece and cell
    values: Ints  # by the sum of a lookup
    job_costs: Ints  # lists by lookup: if it is the last of its job, what each sum of the values costs
    least: int  # that a move costs, if every job is a cut with this `modulus`. Or else 0.
    modulus: int
    residues: Ints  # by piece
    crossings: Ints  # two cells, the cut between them, and 1 if it holds the first, or -1 if the second


def _price(tree: Tree, frame: Ints, move: int) -> int:
    at, trip = tree.prices[move], tree.trips[move]
    pair = frame[BOARD + tree.trips[trip]] * tree.size + frame[BOARD + tree.trips[trip + 1]]
    return tree.prices[at + pair if tree.prices[move + 1] > at + 1 else at]


def _to_go_after(tree: Tree, frame: Ints, child: Ints, move: int, room: int) -> int:
    """What the jobs cost after the move, which the child is told. It stops early if that passes the room."""
    to_go = frame[TO_GO]
    for at in range(tree.groups[move], tree.groups[move + 1]):
        to_go -= frame[tree.costs + tree.groups[at]]
    for at in range(tree.groups[move], tree.groups[move + 1]):
        group, cost, value = tree.groups[at], 0, 0
        for lookup in range(tree.lookups[group], tree.lookups[group + 1]):
            total, trip = frame[tree.sums + lookup], tree.trips[move]
            while trip < tree.trips[move + 1]:
                row = (lookup * tree.size + frame[BOARD + tree.trips[trip]]) * tree.size
                total += tree.weights[row + tree.trips[trip + 1]] - tree.weights[row + tree.trips[trip]]
                trip += 2
            child[tree.sums + lookup] = total
            value += tree.values[total]
            if tree.job_costs[lookup] < tree.job_costs[lookup + 1]:
                cost, value = max(cost, tree.job_costs[tree.job_costs[lookup] + value]), 0
                if to_go + cost > room:
                    return to_go + cost
        child[tree.costs + group] = cost
        to_go += cost
    return to_go


def _added(residues: int, amount: int, modulus: int) -> int:
    """A mask of residues, with this amount added to each."""
    return (residues << amount | residues >> (modulus - amount)) & ((1 << modulus) - 1)


def _may_mend_all(tree: Tree, frame: Ints, gained: Ints) -> bool:
    """With no move to spare, each must put a cut right. Play all that could, and let each cell keep every
    residue that it has gained. If some cut is never put right even so, no plan does it."""
    for cell in range(tree.size):
        gained[cell] = 0
    mended, is_growing = 0, True
    for at in range(tree.moves, tree.moves + frame[COUNT]):
        mended |= 1 << tree.groups[tree.groups[frame[at]]]
        for trip in range(tree.trips[frame[at]], tree.trips[frame[at] + 1], 2):
            gained[tree.trips[trip + 1]] |= 1 << tree.residues[frame[BOARD + tree.trips[trip]]]
    while is_growing and mended.bit_count() * tree.least < frame[TO_GO]:
        is_growing = False
        for at in range(0, len(tree.crossings), 4):
            here, there, cut = tree.crossings[at], tree.crossings[at + 1], tree.crossings[at + 2]
            error = tree.values[frame[tree.sums + cut]] if gained[here] else 0
            if error:
                step = error if tree.crossings[at + 3] < 0 else tree.modulus - error
                comes = _added(gained[here], step, tree.modulus)
                comes &= gained[there] | 1 << tree.residues[frame[BOARD + there]]
                goes = _added(comes, tree.modulus - step, tree.modulus)
                mended |= (comes != 0) << cut
                is_growing |= (comes & ~gained[here] | goes & ~gained[there]) != 0
                gained[here], gained[there] = gained[here] | comes, gained[there] | goes
    return mended.bit_count() * tree.least >= frame[TO_GO]


def _list_moves(tree: Tree, frame: Ints, child: Ints, gained: Ints) -> None:
    """Drop the moves that cost too much. The dearest go first, so that they stay out of many later nodes."""
    moves, kept, dear = frame[tree.moves :], 0, 0
    for at in range(frame[COUNT]):
        move = moves[at]
        price = _price(tree, frame, move)
        room = tree.limit - frame[SPENT] - price
        to_go = _to_go_after(tree, frame, child, move, room) if price else room + 1
        if to_go <= room:
            moves[kept] = move
            if to_go >= frame[TO_GO]:
                moves[kept], moves[dear] = moves[dear], move
                dear += 1
            kept += 1
    frame[NEXT], frame[COUNT] = 0, kept
    if tree.limit - frame[SPENT] - frame[TO_GO] < tree.least and not _may_mend_all(tree, frame, gained):
        frame[COUNT] = 0


def _enter_next(tree: Tree, frame: Ints, child: Ints) -> None:
    move = frame[tree.moves + frame[NEXT]]
    frame[NEXT] += 1
    for at in range(BOARD, tree.moves):
        child[at] = frame[at]
    child[SPENT], child[MOVE], child[NEXT] = frame[SPENT] + _price(tree, frame, move), move, UNLISTED
    child[TO_GO] = _to_go_after(tree, frame, child, move, tree.limit)
    for trip in range(tree.trips[move], tree.trips[move + 1], 2):
        child[BOARD + tree.trips[trip + 1]] = frame[BOARD + tree.trips[trip]]
    stop = tree.moves
    for at in range(tree.moves + frame[NEXT], tree.moves + frame[COUNT]):
        child[stop] = frame[at]
        stop += 1 - tree.touches[tree.touches[move] + frame[at]]
    for at in range(tree.follows[move], tree.follows[move + 1]):
        child[stop] = tree.follows[at]
        stop += 1
    child[COUNT] = stop - tree.moves


def walk(tree: Tree, frames: Ints, width: int, gained: Ints, steps: Ints) -> int:
    """Search below the first frame, and give the depth at which it stops: -1 if it has been everywhere.
    It stops sooner at a node that has no job left, or when the steps or the frames run out."""
    depth = 0
    while depth >= 0 and steps[0] > 0 and (depth + 2) * width <= len(frames):
        frame, child = frames[depth * width :], frames[(depth + 1) * width :]
        if frame[NEXT] == UNLISTED:
            _list_moves(tree, frame, child, gained)
        if frame[NEXT] == frame[COUNT]:
            depth -= 1
            continue
        _enter_next(tree, frame, child)
        steps[0] -= 1
        depth += 1
        if child[TO_GO] == 0:
            break
    return depth
