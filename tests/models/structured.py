"""Seeded puzzles that have the structure which a reduction looks for, or that just miss it.

A random puzzle seldom has that structure. So each generator plants a finished board, and writes rules that
hold on it. Its options choose the form of the rules and the moves.
"""

from itertools import pairwise
from random import Random

from tests import oracle

SMALL = ((2, 3), (3, 2), (2, 2), (1, 5))


def _fold(cells, width):
    return [list(cells[at : at + width]) for at in range(0, len(cells), width)]


def _cell_names(height, width):
    return [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]


def _true_of(expression, cells, width):
    """A rule that fixes the expression at its value on these cells."""
    return f"{expression} == {oracle.value_of(expression, cells, width)}"


def _move_keys(random, kind, height, width):
    """The keys for a built-in kind of move, or for one of the kinds below."""
    names = _cell_names(height, width)
    rows = _fold(names, width)
    neighbours = [pair for line in [*rows, *zip(*rows)] for pair in pairwise(line)]
    match kind:
        case "named swaps":  # in any order, and from either end
            random.shuffle(neighbours)
            cycles = [random.sample(pair, 2) for pair in neighbours]
        case "swaps and a turn":  # the turn stays in the first row
            cycles = [rows[0], *map(list, neighbours)]
        case "threes":
            cycles = [random.sample(names, 3) for _ in range(3)]
        case "cycles":
            cycles = [random.sample(names, random.randint(2, 4)) for _ in range(random.randint(2, 4))]
        case "few swaps":
            swaps = list(oracle.moves({"moves": "swap"}, height, width))
            return {"moves": "swap", "forbid": random.sample(swaps, len(swaps) // 2)}
        case "one-way shifts":
            backwards = [name for name in oracle.moves({"moves": "shift"}, height, width) if name[0] in "LU"]
            return {"moves": "shift", "forbid": backwards}
        case _:
            return {"moves": kind}
    return {"moves": {f"m{number}": cycle for number, cycle in enumerate(cycles)}}


def line_sum_puzzle(
    seed,
    total="sum({line}) % {modulus}",
    moves="swap",
    axes=("rows", "cols"),
    shapes=None,
    guard=None,
    free=None,
):
    """A rule fixes `total` for each line, save those at the index `free`.

    In `total`, `modulus` is the same for all lines, and `own` is not.
    """
    random = Random(seed)
    height, width = random.choice(shapes or [(2, 3), (3, 2), (3, 2), (1, 5)])
    modulus = random.randint(3, 5)
    goal = random.choices(range(-1, 5), k=height * width)
    counts = {"rows": height, "cols": width}
    lines = [f"{axis}[{at}]" for axis in axes for at in range(counts[axis]) if at != free]
    totals = [total.format(line=line, modulus=modulus, own=random.choice([2, 4, 6])) for line in lines]
    keys = _move_keys(random, moves, height, width)
    keys["rules"] = [_true_of(expression, goal, width) for expression in totals]
    if guard:
        keys["guard"] = guard
    return keys, _fold(random.sample(goal, len(goal)), width)


def _tiles(random, kind, size):
    match kind:
        case "distinct":
            return random.sample(range(size), size)
        case "two zeros":
            return random.sample([0, *range(size - 1)], size)
    assert kind == "repeated"
    return random.choices(range(3), k=size)


def target_puzzle(seed, moves="swap", shapes=SMALL, tiles="distinct", blanks=0, guard=None, scramble=None):
    """A target with so many `?`s. The start is at most `scramble` moves from it, or else in any order."""
    random = Random(seed)
    height, width = random.choice(shapes)
    size = height * width
    goal = _tiles(random, tiles, size)
    hidden = random.sample(range(size), blanks)
    keys = _move_keys(random, moves, height, width)
    keys["target"] = _fold([None if cell in hidden else tile for cell, tile in enumerate(goal)], width)
    if guard:
        keys["guard"] = guard
    if scramble is None:
        return keys, _fold(random.sample(goal, size), width)
    return keys, _fold(_walk_back(random, keys, _fold(goal, width), scramble), width)


def _walk_back(random, keys, goal, length):
    """Undo random moves, and return to no board on the way."""
    allowed = oracle.moves(keys, len(goal), len(goal[0]))
    undoing = {name: {end: start for start, end in trips.items()} for name, trips in allowed.items()}
    path = [oracle.flat(goal)]
    for _ in range(length):
        earlier = [cells for cells in oracle.neighbours(keys, path[-1], undoing) if cells not in path]
        if earlier:
            path.append(random.choice(earlier))
    return path[-1]


def equal_sums_puzzle(seed, rule, kind="fill", differing="cells", spare_values=0, is_planted=True):
    """Distinct tiles under a rule about equal sums, to be filled in or swapped into place."""
    random = Random(seed)
    height, width = random.choice([(2, 2), (2, 2), (2, 3), (3, 2)])
    size = height * width
    while True:
        values = random.sample(range(-5, 9), size + spare_values)
        tiles = values[:size]
        if not is_planted or oracle.value_of(rule, tiles, width):
            break
    if kind == "swap":
        return {"moves": "swap", "rules": [rule]}, _fold(random.sample(tiles, size), width)
    blanks = random.sample(range(size), 4 if size == 4 else 3)
    givens = [None if cell in blanks else tile for cell, tile in enumerate(tiles)]
    return {"values": str(sorted(values)), "rules": [f"distinct({differing})", rule]}, _fold(givens, width)


def residue_puzzle(seed, expression, guard=None, named=0):
    """Distinct tiles, a rule that fixes the expression, and a target that names so many tiles."""
    random = Random(seed)
    goal = random.sample(range(-4, 12), 5)
    filled = expression.format(modulus=random.randint(2, 3))
    keys = {"moves": "swap", "rules": [_true_of(filled, goal, 5)]}
    if guard:
        keys["guard"] = guard
    if named:
        keys["target"] = [[None] * (5 - named) + goal[-named:]]
    return keys, [random.sample(goal, 5)]


def equation_puzzle(seed, ending=""):
    """A fill under equations that hold on a planted board. On odd seeds, the last is then put off by one."""
    random = Random(seed)
    planted = random.choices(range(4), k=4)
    a, b, c = random.sample([f"cells[{cell}]" for cell in range(4)], 3)
    all_lines = ["sum(rows[0])", "sum(rows[1])", "sum(cols[0])", "sum(cols[1])"]
    sums = random.choice([all_lines, [f"{a} + {b}", f"{a} - {b} + 2 * {c}"], [f"2 * {a} + 4 * {b}"]])
    sides = [f"({total}){ending}" for total in sums]
    constants = [oracle.value_of(side, planted, 2) for side in sides]
    if seed % 2:
        constants[-1] ^= 1
    rules = [f"{side} == {constant}" for side, constant in zip(sides, constants)]
    givens = [tile if random.random() < 0.2 else None for tile in planted]
    return {"values": "range(4)", "rules": rules}, _fold(givens, 2)


def stock_puzzle(seed):
    """A fill whose cells must differ, with about as many values as cells, and givens that may clash."""
    random = Random(seed)
    count = random.randint(3, 5)
    givens = [random.randint(0, count) if random.random() < 0.35 else None for _ in range(4)]
    differing = random.choice(["cells", "cells", "cells[1:]"])
    return {"values": f"range({count})", "rules": [f"distinct({differing})"]}, _fold(givens, 2)


def layout_puzzle(seed, tiles):
    """Rules and a partial target that the tiles may or may not be able to meet."""
    random = Random(seed)
    start = _tiles(random, tiles, 4)
    wished = random.choices(start, k=4)
    sums = ["sum(rows[0])", "cells[0] * cells[3]", "cells[1] - cells[2]", "sum(cols[1]) % 3"]
    keys = {"moves": "swap", "rules": [_true_of(random.choice(sums), wished, 2)]}
    keys["target"] = _fold([tile if random.random() < 0.3 else None for tile in wished], 2)
    return keys, _fold(start, 2)


def linear_rules_puzzle(seed):
    """A fill of three cells under two rules, most of them linear."""
    random = Random(seed)
    a, b, c = random.sample(["cells[0]", "cells[1]", "cells[2]"], 3)
    n = random.randint(0, 2)
    rules = [
        f"{a} + 2 * {b} == {c} + {n}",
        f"{a} - {b} {random.choice(['<', '<=', '>', '>='])} {c} - {n}",
        f"({a} + {b} + 1) % 3 == {n}",
        f"({a} + {n}) % 3 == ({b} - {c}) % 3",
        f"({a} + {n}) % 3 == ({b} - {c}) % 2",
        f"{a} * {b} + {c} == {n}",
        f"distinct([{a}, {b}, {c}])",
        f"distinct([{a}, {b}, {c} + 1])",
    ]
    return {"values": "range(-1, 3)", "rules": random.sample(rules, 2)}, [[None] * 3]
