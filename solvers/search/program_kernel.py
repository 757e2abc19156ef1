"""An interpreter of rule trees, so that a compiled search can take any rule, guard or cost.

A tree is a *routine*: a stretch of instructions, one for each inner node, children first. An instruction
writes its value to the slot of its own number. Its arguments are earlier slots, or cells of the board.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

SUM, PRODUCT, QUOTIENT, REMAINDER, MAX, MIN, IF, ELEMENT, FIND, RANKED = range(10)
EQUAL, DISTINCT, AT_MOST, IN_RANGE, IN_LIST, RUNS, CONNECTED = range(10, 17)


class Program(NamedTuple):
    """Each `first_…` has one more entry than there are things, to close the last."""

    tiles: Ints  # a board holds places in this list
    first_instruction: Ints  # by routine
    operations: Ints  # by instruction
    first_argument: Ints  # by instruction
    arguments: Ints  # a slot, or -1 - cell
    first_detail: Ints  # by instruction
    details: Ints  # its numbers: weights and a constant, a divisor, a rank, values, lengths or edges


def _argument(program: Program, at: int, board: Ints, slots: Ints) -> int:
    source = program.arguments[at]
    return slots[source] if source >= 0 else program.tiles[board[-1 - source]]


def _count_below(items: Ints, count: int, limit: int) -> int:
    below = 0
    for at in range(count):
        below += items[at] < limit
    return below


def _ranked(items: Ints, count: int, rank: int) -> int:
    """The greatest item that has at most `rank` items below it."""
    result = items[0]
    is_found = False
    for at in range(count):
        if _count_below(items, count, items[at]) <= rank and (not is_found or items[at] > result):
            result = items[at]
            is_found = True
    return result


def _all_differ(items: Ints, count: int) -> int:
    for later in range(count - 1, 0, -1):
        for earlier in range(later):
            if items[earlier] == items[later]:
                return 0
    return 1


def _is_listed(item: int, values: Ints, count: int) -> int:
    low = 0
    high = count
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < item:
            low = middle + 1
        else:
            high = middle
    return 1 if low < count and values[low] == item else 0


def _has_runs(flags: Ints, count: int, lengths: Ints, runs: int) -> int:
    seen = length = 0
    for at in range(count + 1):
        if at < count and flags[at]:
            length += 1
        elif length:
            if seen == runs or lengths[seen] != length:
                return 0
            seen += 1
            length = 0
    return 1 if seen == runs else 0


def _root(parents: Ints, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


def _is_one_piece(flags: Ints, count: int, edges: Ints, ends: int) -> int:
    """By union and find. The flags make way for each chosen node's parent, and -1 for the others."""
    pieces = 0
    for node in range(count):
        pieces += flags[node]
        flags[node] = node if flags[node] else -1
    for edge in range(ends >> 1):
        if flags[edges[2 * edge]] >= 0 and flags[edges[2 * edge + 1]] >= 0:
            one = _root(flags, edges[2 * edge])
            other = _root(flags, edges[2 * edge + 1])
            if one != other:
                flags[one] = other
                pieces -= 1
    return 1 if pieces <= 1 else 0


def _number(operation: int, items: Ints, count: int, details: Ints) -> int:
    """The value of an instruction that is no test and no sum."""
    result = items[0]
    if operation == PRODUCT:
        for at in range(1, count):
            result *= items[at]
    elif operation == QUOTIENT:
        result //= details[0]
    elif operation == REMAINDER:
        result %= details[0]
    elif operation == MAX:
        for at in range(1, count):
            result = max(result, items[at])
    elif operation == MIN:
        for at in range(1, count):
            result = min(result, items[at])
    elif operation == IF:
        result = items[1] if items[0] else items[2]
    elif operation == ELEMENT:
        result = items[1 + max(0, min(items[0], count - 2))]
    elif operation == FIND:
        result = 0
        while items[result] != items[count - 1]:  # the value comes last, and so ends the search
            result += 1
    else:
        result = _ranked(items, count, details[0])
    return result


def _test(operation: int, items: Ints, count: int, details: Ints, detail_count: int) -> int:
    if operation == EQUAL:
        for at in range(1, count):
            if items[at] != items[0]:
                return 0
        return 1
    if operation == DISTINCT:
        return _all_differ(items, count)
    if operation == AT_MOST:
        return 1 if items[0] <= items[1] else 0
    if operation == IN_RANGE:
        return 1 if details[0] <= items[0] <= details[1] and (items[0] - details[0]) % details[2] == 0 else 0
    if operation == IN_LIST:
        return _is_listed(items[0], details, detail_count)
    if operation == RUNS:
        return _has_runs(items, count, details, detail_count)
    return _is_one_piece(items, count, details, detail_count)


def run(program: Program, routine: int, board: Ints, slots: Ints, items: Ints) -> int:
    """The value of one tree on the board. `slots` and `items` are a thread's own room to work in."""
    value = 0
    for step in range(program.first_instruction[routine], program.first_instruction[routine + 1]):
        operation = program.operations[step]
        first = program.first_argument[step]
        count = program.first_argument[step + 1] - first
        details = program.details[program.first_detail[step] :]
        if operation == SUM:
            value = details[count]
            for at in range(count):
                value += details[at] * _argument(program, first + at, board, slots)
        else:
            for at in range(count):
                items[at] = _argument(program, first + at, board, slots)
            if operation < EQUAL:
                value = _number(operation, items, count, details)
            else:
                detail_count = program.first_detail[step + 1] - program.first_detail[step]
                value = _test(operation, items, count, details, detail_count)
        slots[step] = value
    return value
