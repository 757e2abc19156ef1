"""A shift as one number, which is how the kernels that edit plans hold it."""

from array import array

from gridproof.models.structure.shifts import Shift, Shifts

AMOUNTS = 128  # no line may be longer
UNSPELLABLE = 10_000  # the cost of a shift that the allowed moves cannot add up to


def pack(line: int, amount: int) -> int:
    return line * AMOUNTS + amount


def unpack(move: int) -> Shift:
    return move // AMOUNTS, move % AMOUNTS


def move_costs(shifts: Shifts) -> "array[int]":
    """By packed shift: how many allowed moves it takes."""
    costs = array("h", [UNSPELLABLE]) * (AMOUNTS * len(shifts.lines))
    for line, ways in enumerate(shifts.spellings):
        for amount, way in ways.items():
            costs[pack(line, amount)] = len(way)
    return costs
