"""The moves that an expression lists, as a table of named cycles."""

from gridproof.models.errors import counted
from gridproof.models.rules.context import Context
from gridproof.models.rules.operands import Mistake, Operand, as_int, is_list
from gridproof.models.shape import Shape

_FORM = "each move must be a cycle of (r, c), or a list of such cycles"


def _items(context: Context, number: int, operand: Operand) -> list[Operand]:
    items = list(context.sequence(operand)) if is_list(operand) else []
    if not items:
        raise Mistake(f"{_FORM}, and move {number} is not")
    return items


def _place(shape: Shape, context: Context, number: int, operand: Operand) -> tuple[int, int]:
    items = _items(context, number, operand)
    if len(items) != 2:
        raise Mistake(f"{_FORM}, and move {number} has a place of {counted(len(items), 'item')}")
    row, column = (as_int(item, "a row or a column") for item in items)
    if not (0 <= row < shape.height and 0 <= column < shape.width):
        raise Mistake(f"move {number} names ({row}, {column}), which is off a {shape} board; count from 0")
    return row, column


def move_table(shape: Shape, context: Context, listed: Operand) -> dict[str, list[list[str]]]:
    """A single swap is named as swaps are, and any other move by its place in the list."""
    table = {}
    for number, move in enumerate(context.sequence(listed), 1):
        parts = _items(context, number, move)
        is_one_cycle = not is_list(_items(context, number, parts[0])[0])
        cycles = [
            [_place(shape, context, number, place) for place in _items(context, number, cycle)]
            for cycle in ([parts] if is_one_cycle else parts)
        ]
        is_swap = len(cycles) == 1 and len(cycles[0]) == 2
        if is_swap:
            cycles[0].sort()
        names = [[f"r{row + 1}c{column + 1}" for row, column in cycle] for cycle in cycles]
        table["-".join(names[0]) if is_swap else f"m{number}"] = names
    return table
