"""The inner loop of weaving: edit a plan in its middle, so that more tiles end at home.

Wrapping a move R in a crossing move and its undoing, C R C', makes just three tiles trade the cells in which
they end. It costs two moves, or none if one of them cancels a neighbour, and saves two if both do. A plan of
T moves on n lines has 2nT such edits, so most tiles can be brought home by one.

A cursor passes along the plan. Each cell at the cursor holds a *route*, which is two numbers in one: its
tile, as the start of the tile's row in `misses`, and the cell to which the rest of the plan will carry it.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.runtime.kernels.chance import draw
from gridproof.solvers.moves.shifts.packed import pack, unpack

SIZE = 0  # the place in a stack that holds its size. Its packed shifts follow, from place 1

_ENDS = 1 << 16  # more than there are cells
_MOST_ADDED = 5  # the room on the stacks that one step may need
_NO_WRAP = -1


class State(NamedTuple):
    """A plan under annealing, with what is needed to edit it."""

    height: int
    width: int
    costs: Ints  # by packed shift
    amounts: Ints  # those to try for a new move; each may be negative
    misses: Ints  # by tile and cell: the penalty for ending there
    routes: Ints  # by cell
    done: Ints  # a stack of the moves before the cursor, with the nearest on top
    todo: Ints  # and of those after it
    before: Ints  # scratch, by line: how far it goes just before the cursor
    after: Ints  # and just after it
    spare: Ints  # scratch, for one line twice over
    random: Ints


def route(misses_row: int, end: int) -> int:
    """The route of a tile whose penalties begin at `misses_row`, and that will end in the cell `end`."""
    return misses_row * _ENDS + end


def _is_row(state: State, line: int) -> bool:
    return line < state.height


def _is_row_move(state: State, move: int) -> bool:
    return move < pack(state.height, 0)


def _length(state: State, line: int) -> int:
    return state.width if _is_row(state, line) else state.height


def _stride(state: State, line: int) -> int:
    """From one cell of the line to the next."""
    return 1 if _is_row(state, line) else state.width


def _first_cell(state: State, line: int) -> int:
    return line * state.width if _is_row(state, line) else line - state.height


def _modulo(place: int, length: int) -> int:
    """For a place less than a length out of range. Arithmetic on conditions spares a division or a branch."""
    return place + length * ((place < 0) - (place >= length))


def _play(state: State, line: int, amount: int) -> None:
    length = _length(state, line)
    first = _first_cell(state, line)
    stride = _stride(state, line)
    for place in range(length):
        state.spare[place] = state.spare[place + length] = state.routes[first + place * stride]
    for place in range(length):
        state.routes[first + place * stride] = state.spare[place + length - amount]


def _append(stack: Ints, move: int) -> None:
    stack[SIZE] += 1
    stack[stack[SIZE]] = move


def _remove(stack: Ints, at: int) -> int:
    """Take out a move of the top run, whose order does not matter."""
    move = stack[at]
    stack[at] = stack[stack[SIZE]]
    stack[SIZE] -= 1
    return move


def _under_run(state: State, stack: Ints, of_rows: bool) -> int:
    """The place under the stack's top run of row moves, or of column moves. The moves of a run commute."""
    at = stack[SIZE]
    while at > 0 and _is_row_move(state, stack[at]) == of_rows:
        at -= 1
    return at


def _push(state: State, stack: Ints, line: int, amount: int) -> None:
    """Put a move on the stack, or join it to one of its line in the top run where that is cheaper."""
    move = pack(line, amount)
    for at in range(_under_run(state, stack, _is_row(state, line)) + 1, stack[SIZE] + 1):
        other_line, other_amount = unpack(stack[at])
        if other_line != line:
            continue
        total = _modulo(other_amount + amount, _length(state, line))
        if state.costs[pack(line, total)] < state.costs[stack[at]] + state.costs[move]:
            if total:
                stack[at] = pack(line, total)
            else:
                _remove(stack, at)
            return
    _append(stack, move)


def _note_run(state: State, stack: Ints, of_rows: bool, amounts: Ints) -> None:
    """Note how far each line goes in the stack's top run, since a wrap may join those moves."""
    for at in range(_under_run(state, stack, of_rows) + 1, stack[SIZE] + 1):
        line, amount = unpack(stack[at])
        amounts[line] = amount


def _forget_run(state: State, stack: Ints, of_rows: bool, amounts: Ints) -> None:
    for at in range(_under_run(state, stack, of_rows) + 1, stack[SIZE] + 1):
        line, _ = unpack(stack[at])
        amounts[line] = 0


def _miss(state: State, tile_of: int, end_of: int) -> int:
    """The penalty if the tile of one route comes to the end of another."""
    return state.misses[tile_of // _ENDS + end_of % _ENDS]


def _gain(state: State, side: int, middle: int, behind: int) -> int:
    """The fall in misses if the tile of each of these routes takes the end of the next."""
    now = _miss(state, side, side) + _miss(state, middle, middle) + _miss(state, behind, behind)
    return now - _miss(state, side, middle) - _miss(state, middle, behind) - _miss(state, behind, side)


def _trade_ends(routes: Ints, side: int, middle: int, behind: int) -> None:
    """Give the tile in each of these cells the end of the next."""
    side_end = routes[side] % _ENDS
    middle_end = routes[middle] % _ENDS
    behind_end = routes[behind] % _ENDS
    routes[side] += middle_end - side_end
    routes[middle] += behind_end - middle_end
    routes[behind] += side_end - behind_end


def _first_crossing(state: State, line: int) -> int:
    """The line that crosses this one at its first place."""
    return state.height if _is_row(state, line) else 0


def _line_behind(state: State, line: int, turn: int) -> int:
    """The parallel line from which a crossing move by `turn` brings a tile into this one."""
    if _is_row(state, line):
        return _modulo(line - turn, state.height)
    return state.height + _modulo(line - state.height - turn, state.width)


def _added_moves(state: State, crossing: int, turn: int, length: int) -> int:
    """By how much a wrap lengthens the plan, once its two moves have joined their neighbours."""
    costs = state.costs[pack(crossing, 0) :]
    before = state.before[crossing]
    after = state.after[crossing]
    if (before | after) == 0:
        return costs[turn] + costs[length - turn]
    added_before = costs[_modulo(before + turn, length)] - costs[before]
    added_after = costs[_modulo(after - turn, length)] - costs[after]
    return added_before + added_after


def _best_wrap(state: State, line: int, amount: int, price: int, bar: int, noise: Ints) -> int:
    """The crossing move, packed, of the wrap that gains most, if that is more than `bar`. Else _NO_WRAP.

    The three tiles of a wrap are the one in the *middle*, where the two lines cross, the one *behind* it
    that the move brings there, and the one at the *side* that the crossing move brings there.
    """
    length = _length(state, line)
    stride = _stride(state, line)
    first = _first_cell(state, line)
    first_crossing = _first_crossing(state, line)
    crossing_length = _length(state, first_crossing)
    rows_cross = not _is_row(state, line)
    _note_run(state, state.done, rows_cross, state.before)
    _note_run(state, state.todo, rows_cross, state.after)
    best = _NO_WRAP
    for at in range(len(state.amounts)):
        turn = state.amounts[at] % crossing_length
        if turn == 0:
            continue
        first_side = _first_cell(state, _line_behind(state, line, turn))
        luck = noise[draw(state.random, len(noise) - length) :]
        for place in range(length):
            side = state.routes[first_side + place * stride]
            middle = state.routes[first + place * stride]
            behind = state.routes[first + _modulo(place - amount, length) * stride]
            added = _added_moves(state, first_crossing + place, turn, crossing_length)
            gain = _gain(state, side, middle, behind) + luck[place] - price * added
            if gain > bar:
                bar = gain
                best = pack(first_crossing + place, turn)
    _forget_run(state, state.done, rows_cross, state.before)
    _forget_run(state, state.todo, rows_cross, state.after)
    return best


def _begin_wrap(state: State, line: int, amount: int, wrap: int) -> None:
    """Play the crossing move, and leave its undoing to follow the move that it wraps."""
    crossing, turn = unpack(wrap)
    place = crossing - _first_crossing(state, line)
    stride = _stride(state, line)
    side = _first_cell(state, _line_behind(state, line, turn)) + place * stride
    middle = _first_cell(state, line) + place * stride
    behind = _first_cell(state, line) + _modulo(place - amount, _length(state, line)) * stride
    _trade_ends(state.routes, side, middle, behind)
    _pass(state, crossing, turn)
    _push(state, state.todo, crossing, _length(state, crossing) - turn)


def _pass(state: State, line: int, amount: int) -> None:
    """Take the cursor past a move."""
    _play(state, line, amount)
    _push(state, state.done, line, amount)


def _rewind(state: State) -> None:
    while state.done[SIZE]:
        line, amount = unpack(_remove(state.done, state.done[SIZE]))
        _play(state, line, _length(state, line) - amount)
        _push(state, state.todo, line, amount)


def _take_next(state: State) -> int:
    """One of the moves that may come next, at random."""
    top = state.todo[SIZE]
    run = top - _under_run(state, state.todo, _is_row_move(state, state.todo[top]))
    return _remove(state.todo, top - draw(state.random, run))


def _random_shift(state: State) -> tuple[int, int]:
    """A line and an amount, which may be 0."""
    line = draw(state.random, state.height + state.width)
    amount = state.amounts[draw(state.random, len(state.amounts))]
    return line, amount % _length(state, line)


def sweep(state: State, price: int, noise: Ints, fresh: int) -> int:
    """Pass once along the plan, which lies on `done` before and after. Returns the sum of the misses.

    `price` is what a move costs in misses. `noise` is Gumbel's, scaled to the temperature. To add it to the
    gain of each choice and take the greatest is to choose with Boltzmann's odds. In `fresh` of 256 steps a
    new move and its undoing are offered too, so that a whole commutator can appear.
    """
    _rewind(state)
    while True:
        has_room = state.done[SIZE] + state.todo[SIZE] + _MOST_ADDED < len(state.todo)
        bar = noise[draw(state.random, len(noise))]  # the noisy gain of making no edit
        is_fresh = has_room and draw(state.random, 256) < fresh
        if is_fresh:  # the move and its undoing stay only if a wrap pays for them
            line, amount = _random_shift(state)
            if amount == 0:
                continue
            undoing = pack(line, _length(state, line) - amount)
            bar += price * (state.costs[pack(line, amount)] + state.costs[undoing])
            _append(state.todo, undoing)
        elif state.todo[SIZE]:
            line, amount = unpack(_take_next(state))
        else:
            break
        wrap = _best_wrap(state, line, amount, price, bar, noise) if has_room else _NO_WRAP
        if wrap != _NO_WRAP:
            _begin_wrap(state, line, amount, wrap)
        elif is_fresh:
            _remove(state.todo, state.todo[SIZE])
            continue
        _pass(state, line, amount)
    total = 0
    for cell in range(len(state.routes)):
        total += _miss(state, state.routes[cell], state.routes[cell])
    return total
