"""The puzzles that are put to the methods. Each family makes one from a seed."""

from functools import cache
from itertools import count
from random import Random

from tests import oracle
from tests.drawing import (
    fill_puzzle,
    fold,
    linear_puzzle,
    move_puzzle,
    shift_puzzle,
    swap_puzzle,
    target_puzzle,
    wide_fill_puzzle,
)
from tests.mixed import mixed_puzzle
from tests.structures import path_fill, structured_fill, structured_moves
from tests.trials.cases import Case

LO_SHU = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
DURER = [[16, 3, 2, 13], [5, 10, 11, 8], [9, 6, 7, 12], [4, 15, 14, 1]]
MAGIC = ["distinct(cells)", "equal(sum(line) for line in lines)"]


def _with_objective(keys, random, size):
    one, other, third = (f"cells[{random.randrange(size)}]" for _ in range(3))
    weighted = " + ".join(f"{random.randint(-4, 4)} * cells[{at}]" for at in range(size))
    objective = random.choice(
        [
            "sum(cells)",
            weighted,
            weighted,
            f"{one} * {other} - {third}",
            f"abs({one} - 2 * {other}) + {third}",
        ]
    )
    return keys | {random.choice(["minimize", "maximize"]): objective}


def costed_fill(seed):
    """Loose rules and an objective, so that a search finds many fills on its way to the best."""
    random = Random(seed)
    height, width, values = random.choice([(2, 2, 4), (2, 2, 5), (1, 3, 7), (1, 5, 3), (2, 3, 3), (1, 2, 12)])
    one, other = (f"cells[{at}]" for at in random.sample(range(height * width), 2))
    rules = ["distinct(rows[0][:3])", f"{one} >= 0", f"({one} + {other}) % 3 != 1", f"{one} * {other} != 2"]
    rules += [f"{one} + {other} == 3", f"{one} - {other} <= 1", f"is_prime({one} + 2 * {other})"]
    first = random.randint(-2, 1)
    keys = {"values": str(range(first, first + values)), "rules": random.sample(rules, random.randint(1, 2))}
    return _with_objective(keys, random, height * width), fold([None] * (height * width), width)


def _turned(square, random):
    rows = random.choice([square, list(zip(*square))])[:: random.choice([1, -1])]
    step = random.choice([1, -1])
    return [list(row[::step]) for row in rows]


def magic_fill(seed):
    """A square of order 3 or 4 with a few blanks. Some have a wrong given, a further rule or an objective."""
    random = Random(seed)
    square = _turned(random.choice([LO_SHU, LO_SHU, LO_SHU, DURER]), random)
    givens = list(oracle.flat(square))
    size = len(givens)
    if random.random() < 0.3:
        one, other = random.sample(range(size), 2)
        givens[one], givens[other] = givens[other], givens[one]
    for cell in random.sample(range(size), random.choice([4, 5, 5, 6])):
        givens[cell] = None
    further = random.choice([[], [], ["cells[0] < cells[-1]"], ["cells[1] * cells[2] % 4 != 2"]])
    keys = {"values": str(range(1, size + 1)), "rules": [*MAGIC, *further]}
    return _with_objective(keys, random, size) if random.random() < 0.3 else keys, fold(givens, len(square))


def power_sums(seed):
    """Distinct values, with a total for each row and column and for the squares of some. One may be off."""
    random = Random(seed)
    height, width = random.choice([(2, 2), (2, 3), (3, 2)])
    values = random.sample(range(-4, 9), height * width + random.randint(0, 1))
    planted = values[: height * width]
    lines = [f"rows[{at}]" for at in range(height)] + [f"cols[{at}]" for at in range(width)]
    functions = ["x", "x * x", "x * x", "x % 2", "x * x * x"]
    sums = [f"sum({random.choice(functions)} for x in {line})" for line in lines]
    totals = [oracle.value_of(each, planted, width) + (random.random() < 0.05) for each in sums]
    further = random.choice([[], [], ["cells[0] < cells[-1]"]])
    rules = ["distinct(cells)", *further, *(f"{each} == {total}" for each, total in zip(sums, totals))]
    keys = {"values": str(sorted(values)), "rules": rules}
    givens = [tile if random.random() < 0.15 else None for tile in planted]
    return _with_objective(keys, random, len(planted)) if random.random() < 0.2 else keys, fold(givens, width)


def empty_square(seed):
    """Any evenly spaced values make a magic square, and a mirror of it meets each further rule."""
    random = Random(seed)
    side, first, step = random.randint(3, 8), random.randint(-1, 1), random.randint(1, 3)
    further = random.choice([[], [], ["cells[0] < cells[-1]"], ["cells[0] > cells[-1]"]])
    keys = {"values": str(range(first, first + step * side * side, step)), "rules": [*MAGIC, *further]}
    return keys, fold([None] * (side * side), side)


def near_shifts(seed):
    return shift_puzzle(seed, range(2, 4), scramble=4)


def far_shifts(seed):
    return shift_puzzle(seed, range(2, 7), scramble=20)


def costed_swaps(seed):
    """Sums, where the cheapest plan is often not the shortest, and the cheapest differ in length."""
    random = Random(seed)
    tiles = random.sample(range(1, 8), random.choice([4, 6]))
    width = len(tiles) // 2
    goal = random.sample(tiles, len(tiles))
    sums = [f"sum(cols[{at}]) % 4" for at in range(width)] + ["sum(rows[0]) % 4"]
    rules = [f"{total} == {oracle.value_of(total, goal, width)}" for total in sums]
    cost = random.choice(["a", "abs(a - b)", "1 + a * b % 3", "1 + a % 2", "2 if a > 3 else 1"])
    return {"moves": "swap", "rules": rules, "move_cost": cost}, fold(tiles, width)


def shortcuts(seed):
    """A far swap costs as much as the near ones that it saves, so optimal plans differ in length."""
    random = Random(seed)
    size = random.randint(3, 5)
    moves = {f"near{at}": [f"r1c{at}", f"r1c{at + 1}"] for at in range(1, size)}
    moves |= {f"far{at}": [f"r1c{at}", f"r1c{at + 2}"] for at in range(1, size - 1)}
    tiles = random.sample(range(size), size)
    named = random.sample(tiles, random.randint(1, 2))
    target = [tile if tile in named else None for tile in random.sample(tiles, size)]
    return {"moves": moves, "move_cost": "2 if move[0] == 'f' else 1", "target": [target]}, [tiles]


def gapped_shifts(seed):
    """Only the row and the column of the 0 may shift."""
    random = Random(seed)
    keys = {"moves": "shift", "guard": "0 in moved", "target": "sorted"}
    height, width = random.choice([(2, 2), (2, 3), (3, 2)])
    return keys, fold(random.sample(range(height * width), height * width), width)


def any_swaps(seed):
    """Any two tiles may swap, and some are equal."""
    random = Random(seed)
    tiles = random.choices(range(1, 6), k=6)
    return {"moves": "swap-any", "target": fold(random.sample(tiles, 6), 3)}, fold(tiles, 3)


def small_turns(seed):
    """Each move turns three cells of twelve. Most tiles are alike, which keeps the brute force small."""
    random = Random(seed)
    corners = [(row, col) for row in (1, 2) for col in (1, 2, 3)]
    upper = [[f"r{row}c{col}", f"r{row}c{col + 1}", f"r{row + 1}c{col}"] for row, col in corners]
    lower = [[f"r{row}c{col + 1}", f"r{row + 1}c{col + 1}", f"r{row + 1}c{col}"] for row, col in corners]
    moves = {f"t{at}": cells for at, cells in enumerate(random.sample(upper + lower, random.randint(7, 9)))}
    tiles = [1, random.randint(1, 2), *[0] * 10]
    return {"moves": moves, "target": fold(random.sample(tiles, 12), 4)}, fold(random.sample(tiles, 12), 4)


FILLS = [fill_puzzle, costed_fill, structured_fill, linear_puzzle, magic_fill, path_fill, empty_square]
FILLS += [fill_puzzle, costed_fill, structured_fill, linear_puzzle, magic_fill, wide_fill_puzzle, power_sums]
MOVES = [move_puzzle, mixed_puzzle, structured_moves, target_puzzle, swap_puzzle, near_shifts, far_shifts]
MOVES += [mixed_puzzle, costed_swaps, shortcuts, near_shifts, gapped_shifts, any_swaps, small_turns]
_LARGE = empty_square, far_shifts


def case_of(is_fill, seed):
    """The families take turns."""
    families = FILLS if is_fill else MOVES
    family = families[seed % len(families)]
    keys, board, *_ = family(seed)
    return Case(keys, board, is_large=family in _LARGE)


def shared_cases(is_fill):
    """One after another. The brute force of each is done once for all the tests of a process."""
    return (_kept_case(is_fill, seed) for seed in count())


_kept_case = cache(case_of)
