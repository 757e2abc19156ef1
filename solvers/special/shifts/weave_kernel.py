"""The inner loop of weaving: edit a plan in its middle, so that more tiles end at home.

Wrapping a move R in a crossing move and its undoing, C R C', makes just three tiles trade their futures. It
costs two moves, or none if one of them cancels a neighbour, and saves two if both do. A plan of T moves on
n lines has 2nT such edits, so most tiles can be brought home by one.

A cursor passes along the plan. Each cell at the cursor holds a *strand*: its tile, as the start of the
tile's row in `misses`, times STRAND, plus the cell to which the rest of the plan will carry it.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.runtime.kernels.chance import draw

STRAND = 1 << 16
AMOUNTS = 128  # a move is its line times this, plus its amount


class Loom(NamedTuple):
    height: int
    width: int
    costs: Ints  # by move
    wraps: Ints  # the amounts to try; each may be negative
    misses: Ints  # by tile and cell: the penalty for ending there
    strands: Ints
    done: Ints  # two stacks of moves that meet at the cursor, each with its size first
    todo: Ints
    nets: Ints  # scratch, by line
    spare: Ints  # scratch, for one line
    random: Ints


def _length(loom: Loom, line: int) -> int:
    return loom.width if line < loom.height else loom.height


def _round(place: int, length: int) -> int:
    return place + length * ((place < 0) - (place >= length))


def _cell(loom: Loom, line: int, place: int) -> int:
    return line * loom.width + place if line < loom.height else place * loom.width + line - loom.height


def _play(loom: Loom, line: int, amount: int) -> None:
    length, first = _length(loom, line), _cell(loom, line, 0)
    stride = 1 if line < loom.height else loom.width
    for place in range(length):
        loom.spare[place] = loom.spare[place + length] = loom.strands[first + place * stride]
    for place in range(length):
        loom.strands[first + place * stride] = loom.spare[place + length - amount]


def _run_start(loom: Loom, stack: Ints, is_row: bool) -> int:
    """The place under the stack's top moves of this kind, which all commute."""
    at = stack[0]
    while at > 0 and (stack[at] < loom.height * AMOUNTS) == is_row:
        at -= 1
    return at


def _push(loom: Loom, stack: Ints, line: int, amount: int) -> None:
    """Join the move to one of its line where that is cheaper."""
    for at in range(_run_start(loom, stack, line < loom.height) + 1, stack[0] + 1):
        if stack[at] // AMOUNTS == line:
            joined = line * AMOUNTS + _round(stack[at] % AMOUNTS + amount, _length(loom, line))
            if loom.costs[joined] < loom.costs[stack[at]] + loom.costs[line * AMOUNTS + amount]:
                stack[at] = joined if joined % AMOUNTS else stack[stack[0]]
                stack[0] -= joined % AMOUNTS == 0
                return
    stack[0] += 1
    stack[stack[0]] = line * AMOUNTS + amount


def _note_nets(loom: Loom, stack: Ints, is_row: bool, first: int, keep: int) -> None:
    for at in range(_run_start(loom, stack, is_row) + 1, stack[0] + 1):
        loom.nets[first + stack[at] // AMOUNTS] = stack[at] % AMOUNTS * keep


def _miss(loom: Loom, tile_of: int, end_of: int) -> int:
    return loom.misses[tile_of // STRAND + end_of % STRAND]


def _gain(loom: Loom, side: int, middle: int, behind: int) -> int:
    """If the first strand's tile takes the second's future, that the third's, and that the first's."""
    now = _miss(loom, side, side) + _miss(loom, middle, middle) + _miss(loom, behind, behind)
    return now - _miss(loom, side, middle) - _miss(loom, middle, behind) - _miss(loom, behind, side)


def _trade(loom: Loom, side: int, middle: int, behind: int) -> None:
    strands = loom.strands
    first, second, third = strands[side] % STRAND, strands[middle] % STRAND, strands[behind] % STRAND
    strands[side] += second - first
    strands[middle] += third - second
    strands[behind] += first - third


def _try_wrap(loom: Loom, line: int, amount: int, price: int, bar: int, noise: Ints) -> bool:
    """Make the first half of the best wrap of the move, if it gains more than `bar`, and queue the second."""
    is_row, lines, costs = line < loom.height, loom.height + loom.width, loom.costs
    length, across = _length(loom, line), lines - _length(loom, line)
    number, first_crossing = (line, loom.height) if is_row else (line - loom.height, 0)
    stride, first = 1 if is_row else loom.width, _cell(loom, line, 0)
    _note_nets(loom, loom.done, not is_row, 0, 1)
    _note_nets(loom, loom.todo, not is_row, lines, 1)
    best_place, best_turn = -1, 0
    for wrap in range(len(loom.wraps)):
        turn = loom.wraps[wrap] % across
        if turn == 0:
            continue
        beside = _cell(loom, line - number + _round(number - turn, across), 0)
        luck = noise[draw(loom.random, len(noise) - length) :]
        for place in range(length):
            behind = loom.strands[first + _round(place - amount, length) * stride]
            gain = _gain(
                loom, loom.strands[beside + place * stride], loom.strands[first + place * stride], behind
            )
            crossing = first_crossing + place
            cost, before, after = (
                costs[crossing * AMOUNTS :],
                loom.nets[crossing],
                loom.nets[lines + crossing],
            )
            if before | after:
                added = cost[_round(before + turn, across)] - cost[before]
                added += cost[_round(after - turn, across)] - cost[after]
            else:
                added = cost[turn] + cost[across - turn]
            gain += luck[place] - price * added
            if gain > bar:
                bar, best_place, best_turn = gain, place, turn
    _note_nets(loom, loom.done, not is_row, 0, 0)
    _note_nets(loom, loom.todo, not is_row, lines, 0)
    if best_place < 0:
        return False
    crossing = first_crossing + best_place
    side = _cell(loom, crossing, _round(number - best_turn, across))
    _trade(loom, side, first + best_place * stride, first + _round(best_place - amount, length) * stride)
    _play(loom, crossing, best_turn)
    _push(loom, loom.done, crossing, best_turn)
    loom.spare[0], loom.spare[1] = crossing, across - best_turn
    return True


def _rewind(loom: Loom) -> None:
    while loom.done[0]:
        line, amount = divmod(loom.done[loom.done[0]], AMOUNTS)
        loom.done[0] -= 1
        _play(loom, line, _length(loom, line) - amount)
        _push(loom, loom.todo, line, amount)


def sweep(loom: Loom, price: int, noise: Ints, fresh: int) -> int:
    """Pass once along the plan, which lies on `done` before and after. Returns the sum of the misses.

    `price` is what a move costs in misses. `noise` is Gumbel's, at the temperature. In `fresh` of 256 steps
    a new move and its undoing are offered too, so that a whole commutator can appear.
    """
    _rewind(loom)
    todo, lines = loom.todo, loom.height + loom.width
    while True:
        has_room = loom.done[0] + todo[0] + 5 < len(todo)
        bar = noise[draw(loom.random, len(noise))]
        is_fresh = has_room and draw(loom.random, 256) < fresh
        if is_fresh:
            line = draw(loom.random, lines)
            amount = loom.wraps[draw(loom.random, len(loom.wraps))] % _length(loom, line)
            if amount == 0:
                continue
            bar += price * (
                loom.costs[line * AMOUNTS + amount]
                + loom.costs[line * AMOUNTS + _length(loom, line) - amount]
            )
            todo[0] += 1
            todo[todo[0]] = line * AMOUNTS + _length(loom, line) - amount
        elif todo[0]:
            at = todo[0] - draw(
                loom.random, todo[0] - _run_start(loom, todo, todo[todo[0]] < loom.height * AMOUNTS)
            )
            line, amount = divmod(todo[at], AMOUNTS)
            todo[at] = todo[todo[0]]
            todo[0] -= 1
        else:
            break
        if has_room and _try_wrap(loom, line, amount, price, bar, noise):
            _push(loom, todo, loom.spare[0], loom.spare[1])
        elif is_fresh:
            todo[0] -= 1
            continue
        _play(loom, line, amount)
        _push(loom, loom.done, line, amount)
    total = 0
    for cell in range(len(loom.strands)):
        total += _miss(loom, loom.strands[cell], loom.strands[cell])
    return total
