"""The inner loop of the beam search: from one layer of boards to the best of their children.

A tile is held as the code of its home, `row * 2 * width + column`, so that the difference of two codes says
how their homes lie to each other. A child is scored from tables of changes without being built; a histogram
gives the cut-off, and only the children under it are hashed and built.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

CENTRE = 8192  # where a difference of 0 stands in a table
TABLE = 2 * CENTRE + 48  # uneven, so that the tables do not crowd into the same cache lines
NEAR, FAR, OWN = 0, 5 * TABLE, 8 * TABLE
BINS = 8192


class Axis(NamedTuple):
    """The rows, or the columns. `changes` holds two 16-bit changes of score: for a shift forth, and back.

    Its tables are for a tile's pairs with five tiles of the next line and three of the line after that, and
    for the tile alone. `cells` lists the lines with a wrapped margin, so that no index needs a remainder.
    """

    lines: int
    length: int
    turns: int  # amounts from 1 to this are scored, and so is -1
    stride: int
    cells: Ints
    places: Ints  # the code of each of `cells`
    changes: Ints


class Moves(NamedTuple):
    """By slot, which is a place in a board's row of scores."""

    first_cell: Ints  # into `sources` and `ends`, with one more entry to close the last
    sources: Ints
    ends: Ints
    is_odd: Ints
    first_idle: Ints  # the range of slots that lead from the child to its parent or a sibling
    last_idle: Ints
    forbidden: Ints  # a list of slots


class Twist(NamedTuple):
    """A board that needs some tile to go the long way round is farther from home than it looks."""

    winding: Ints  # by difference of codes; over a board, it sums to a multiple of its size
    penalty: Ints  # the least over a twisted board counts
    places: Ints


class Keys(NamedTuple):
    """A board's hash is the sum of cell key times tile key."""

    cells: Ints
    tiles: Ints
    goal: int
    seen: Ints  # a lossy set, whose size is a power of two


class Layer(NamedTuple):
    tiles: Ints
    scores: Ints
    hashes: Ints
    history: Ints  # twice the slot last played, plus 1 if the board is an odd permutation


class Scratch(NamedTuple):
    padded: Ints
    along: Ints
    against: Ints
    bins: Ints  # of each child
    floors: Ints  # by parent: the score for which its children's bin 0 stands
    histogram: Ints


def _forth(pair: int) -> int:
    return ((pair + 0x8000) & 0xFFFF) - 0x8000


def _back(pair: int) -> int:
    return (pair + 0x8000) >> 16


def _measure(axis: Axis, scratch: Scratch, turn: int) -> None:
    """How the score changes from each line's being `turn` places forth, or the lines before it back."""
    padded, changes, along, against = scratch.padded, axis.changes, scratch.along, scratch.against
    last_near, last_far, next_to_last_far = 0, 0, 0
    for line in range(axis.lines):
        own, near, far = 0, 0, 0
        for here in range(line * axis.stride, line * axis.stride + axis.length):
            table, below = changes[CENTRE - padded[here + 2] :], padded[here + turn + axis.stride :]
            own += table[OWN + axis.places[here + turn + 2]]
            for step in range(5):
                near += table[NEAR + step * TABLE + below[step]]
            for step in range(3):
                far += table[FAR + step * TABLE + below[axis.stride + step + 1]]
        along[turn * axis.lines + line] = own + near + far
        against[turn * axis.lines + line] = last_near + next_to_last_far
        last_near, last_far, next_to_last_far = near, far, last_far
    against[turn * axis.lines] += last_near + next_to_last_far
    against[turn * axis.lines + 1] += last_far


def _score_children(axis: Axis, scratch: Scratch, tiles: Ints, board: int, level: int, child: int) -> int:
    """Write the bins from `child` on, and return the next child."""
    for at in range(len(axis.cells)):
        scratch.padded[at] = tiles[board + axis.cells[at]]
    for turn in range(axis.turns + (axis.turns > 1)):
        _measure(axis, scratch, turn)
    along, against = scratch.along, scratch.against
    for line in range(axis.lines):
        forth, mirrored = level, line
        for turn in range(axis.turns):
            forth += _forth(along[turn * axis.lines + line]) + _back(against[mirrored])
            scratch.bins[child + turn] = max(0, min(forth, BINS - 1))
            mirrored = (axis.length - 1 - turn) * axis.lines + line
        back = level + _back(along[line]) + _forth(against[line])
        scratch.bins[child + axis.turns] = max(0, min(back, BINS - 1))
        child += axis.turns + 1
    return child


def _twist_penalty(twist: Twist, tiles: Ints, board: int, is_odd: int) -> int:
    if len(twist.places) == 0:
        return 0
    winding, penalty = 0, BINS
    for cell in range(len(twist.places)):
        difference = CENTRE + twist.places[cell] - tiles[board + cell]
        winding += twist.winding[difference]
        penalty = min(penalty, twist.penalty[difference])
    return penalty * ((winding // len(twist.places) + is_odd) & 1)


def _cut_off(histogram: Ints, wanted: int) -> tuple[int, int]:
    """The last bin that is taken, and how many of it."""
    for cut in range(BINS - 1):
        if histogram[cut] >= wanted:
            return cut, wanted
        wanted -= histogram[cut]
    return BINS - 1, 0


def _build(moves: Moves, keys: Keys, old: Layer, parent: int, slot: int, new: Layer, count: int) -> bool:
    """Make the child the new layer's board number `count`, unless it has been seen."""
    size, digest = len(keys.cells), old.hashes[parent]
    source, end = parent * size, count * size
    for trip in range(moves.first_cell[slot], moves.first_cell[slot + 1]):
        here, there = moves.sources[trip], moves.ends[trip]
        digest += (keys.cells[there] - keys.cells[here]) * keys.tiles[old.tiles[source + here]]
    place = digest >> 32 & (len(keys.seen) - 1)
    if keys.seen[place] == digest & 0x7FFFFFFF:
        return False
    keys.seen[place] = digest & 0x7FFFFFFF
    for cell in range(size):
        new.tiles[end + cell] = old.tiles[source + cell]
    for trip in range(moves.first_cell[slot], moves.first_cell[slot + 1]):
        new.tiles[end + moves.ends[trip]] = old.tiles[source + moves.sources[trip]]
    new.hashes[count] = digest
    new.history[count] = 2 * slot + (old.history[parent] & 1 ^ moves.is_odd[slot])
    return True


def advance(
    rows: Axis,
    cols: Axis,
    moves: Moves,
    twist: Twist,
    keys: Keys,
    scratch: Scratch,
    old: Layer,
    parents: int,
    new: Layer,
    links: Ints,
    best: Ints,
) -> int:
    """Fill the new layer from the `len(links)` best children, and return how many differ.

    `links` gets each one's parent times the slots, plus its slot. `best` holds the index of the best board
    of the old layer, and then of the new. If a child is the goal, the layer ends there, with it as its best.
    """
    slots, size, bins = len(moves.is_odd), len(keys.cells), scratch.bins
    floor = old.scores[best[0]] - BINS // 2
    for at in range(BINS):
        scratch.histogram[at] = 0
    for parent in range(parents):
        board, first, history = parent * size, parent * slots, old.history[parent]
        # The parent's twist stands in for the child's. The noise makes each seed's beam differ.
        handicap = _twist_penalty(twist, old.tiles, board, history & 1) + (old.hashes[parent] >> 60 & 3)
        level = old.scores[parent] + handicap - floor
        scratch.floors[parent] = floor - handicap
        child = _score_children(rows, scratch, old.tiles, board, level, first)
        _score_children(cols, scratch, old.tiles, board, level, child)
        for at in range(len(moves.forbidden)):
            bins[first + moves.forbidden[at]] = BINS - 1
        if history >= 0:
            for slot in range(moves.first_idle[history >> 1], moves.last_idle[history >> 1] + 1):
                bins[first + slot] = BINS - 1
        for child in range(first, first + slots):
            scratch.histogram[bins[child]] += 1

    cut, at_cut = _cut_off(scratch.histogram, len(links))
    chosen = 0
    for child in range(parents * slots):  # without a branch, which would be mispredicted
        links[chosen] = child
        at_cut -= bins[child] == cut
        chosen += bins[child] < cut + (at_cut >= 0)
        if chosen == len(links):
            break

    count, best[0] = 0, 0
    for at in range(chosen):
        child = links[at]
        parent = child // slots
        if _build(moves, keys, old, parent, child - parent * slots, new, count):
            links[count], new.scores[count] = child, scratch.floors[parent] + bins[child]
            if new.hashes[count] == keys.goal:
                best[0] = count
                return count + 1
            if new.scores[count] < new.scores[best[0]]:
                best[0] = count
            count += 1
    return count
