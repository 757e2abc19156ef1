"""Seeded random puzzles with holes, parameters, texts, and rules that look things up or see structure."""

import re
from random import Random

from tests import oracle

# In a form, a capital in braces is drawn in turn: a Number, Test, List, Cell, constant K, Value or Operator.
NUMBERS = [
    "{N} + {N}",
    "{N} - {K}",
    "{N} * {C}",
    "abs({N})",
    "{N} % 3",
    "{N} if {T} else {N}",
    "{N} or {N}",
    "{N} and {N}",
    "{T}",
    "{L}[{N}]",
    "{L}[{C}]",
    "{L}[{K}]",
    "price[{N}]",
    "price[{C}]",
    "ragged[{C}][{N}]",
    "(grid[{C}][{N}] or 0)",
    "(marks[{C} % height][{C} % width] == 'x')",
    "where({V})[0]",
    "where({N})[{C} % 2]",
    "sorted({L})[{K}]",
    "len({L})",
    "sum({L})",
    "sum(price[x] for x in {L})",
    "max({L}, default={K})",
    "min({L})",
    "number(x % 3 for x in {L})",
    "sum(i * x for i, x in enumerate({L}))",
    "sum(a * b for a, b in zip({L}, {L}))",
    "sum(totals[name] * sum(part) for name, part in regions(areas))",
]
TESTS = [
    "{N} {O} {N}",
    "{N} {O} {N}",
    "{N} {O} {K}",
    "{K} < {N} <= {N}",
    "{N} in {L}",
    "{N} not in (price[x] for x in {L})",
    "{L} == {L}",
    "runs(x {O} {V} for x in {L}) == {R}",
    "runs({L}) != {R}",
    "runs(x {O} {V} for x in cells) in [{R}, {R}]",
    "sorted({L}) == [{V}, {V}]",
    "sorted({L}) == sorted({L})",
    "connected(x {O} {V} for x in cells)",
    "connected(x {O} {V} for x in cells)",
    "connected({T} or x == {V} for x in cells)",
    "distinct({L})",
    "equal({L})",
    "distinct(rows)",
    "equal(runs(line) for line in cols)",
    "distinct(sorted(line) for line in across + down)",
    "sorted(rows)[0] == {L}",
    "where({V}) {O} where({V})",
    "grid[{C}][{C}] is None",
    "grid[{N}][0] == {N}",
    "all(sum(part) {O} totals[name] for name, part in regions(areas))",
    "all(grid[r][c] == {V} or {V} in around(r, c) for r, c in positions)",
    "all(grid[r][c] == {V} or grid[r][c + 1] for r, c in positions if r or c < width - 1) or {T}",
    "all(sum(word) {O} {K} for word in across + down)",
    "not {T}",
    "not {T}",
    "{T} or {T}",
    "{T} and {T}",
    "{T} if {T} else {T}",
    "any(price[x] {O} {K} for x in {L})",
    "all(price[x] {O} {K} for x in {L})",
    "any([price[x] {O} {K} for x in {L}])",
    "all({T} for x in {L} if price[x] {O} {K} if cells[x])",
    "any(y {O} {K} for x in {L} for y in ragged[x])",
]
LISTS = [
    "sorted({L})",
    "sorted({L}, reverse=True)",
    "runs(x {O} {V} for x in {L})",
    "[x for x in {L} if x {O} {V}]",
    "[{N}, {N}]",
    "{L}[:{C}]",
    "{L}[{N}:]",
    "{L}[::-1]",
    "{L} + {L}",
    "rows[{C}]",
    "ragged[{C}]",
    "list(range({C} % 3))",
    "around(*where({V}))",
    "around({C}, {K}, diagonal=True)",
    "{L} if {T} else {L}",
]
WORDS = [
    "{C} {O} {V}",
    "{C} {O} {C}",
    "{C} in 'AC'",
    "{C} in worth",
    "sum(worth[x] for x in cells) {O} {K}",
    "worth[{C}] {O} worth[{C}]",
    "cells[worth[{C}]] {O} {V}",
    "sorted(cells)[{K}] {O} {V}",
    "sorted(rows[0]) == [{V}, {V}]",
    "max(cols[0], default='A') {O} {V}",
    "where({V}) {O} where({C})",
    "connected(x {O} {V} for x in cells)",
    "runs(x == {V} for x in cells) == {R}",
    "distinct(rows)",
    "all(x != marks[r][c] for x, (r, c) in zip(cells, positions))",
    "{C} == 'CAB'[worth[{C}] % 3]",
    "not {T}",
    "{T} or {T}",
    "{T} and {T}",
]
SHAPES = [(1, 3), (1, 4), (2, 2), (2, 2), (2, 3), (2, 3), (3, 2), (3, 3)]
HOLE = "#"


class Forms:
    def __init__(self, random, cells, values):
        self.random, self.cells, self.values = random, cells, values

    def draw(self, kind, depth):
        choice = self.random.choice
        is_text = isinstance(self.values[0], str)
        leaves = {
            "C": self.cells,
            "K": ["(-1)", "0", "0", "1", "1", "2", "3", "4"],
            "V": list(map(repr, self.values)),
            "O": ["==", "==", "!=", "<", "<=", ">", ">="],
            "R": ["[]", "[1]", "[2]", "[1, 1]", "[1, 2]", "[2, 1]", "[3]", "[0]"],
        }
        if kind in leaves:
            return choice(leaves[kind])
        if depth <= 0:
            simplest = {
                "N": ["{C}", "{C}", "{K}"],
                "T": ["{C} {O} {V}"],
                "L": ["cells", "rows[0]", "cols[-1]", "rows[-1]"],
            }
            forms = simplest[kind]
        else:
            forms = {"N": NUMBERS, "T": WORDS if is_text else TESTS, "L": LISTS}[kind]
        text = re.sub(
            r"\{(\w)\}", lambda found: self.draw(found[1], depth - choice([1, 1, 2])), choice(forms)
        )
        return f"({text})"


def _blank_board(random, most_cells):
    height, width = random.choice(SHAPES)
    size = height * width
    holes = random.sample(range(size), max(size - most_cells, random.choice([0, 0, 1])))
    return [[HOLE if r * width + c in holes else None for c in range(width)] for r in range(height)]


def _keys_and_forms(random, board, values):
    def any_map(entries):
        return [[random.choice(entries) for _ in row] for row in board]

    params = {
        "price": random.choices(range(-1, 5), k=random.randint(2, 4)),
        "ragged": [random.choices(range(3), k=random.randint(0, 2)) for _ in range(3)] + [[1]],
        "areas": any_map(["a", "b", "b", None]),
        "totals": {"a": random.randint(0, 3), "b": random.randint(0, 4)},
        "marks": any_map(["x", "A", None]),
        "worth": {word: random.randint(-1, 3) for word in random.choice(["ABC", "ABC", "ABD"])},
    }
    names = [f"r{r + 1}c{c + 1}" for r, row in enumerate(board) for c, tile in enumerate(row) if tile != HOLE]
    return {"holes": HOLE, "params": params}, Forms(random, names, values)


def structured_fill(seed):
    """A fill of at most 256 boards, with a random rule, and perhaps a cost or cells that all differ."""
    random = Random(seed)
    values, most_cells = random.choice(
        [([0, 1], 8), ([0, 1], 8), ([0, 1, 2], 5), ([-1, 0, 2], 4), ([1, 2, 3, 4], 4), (["A", "B", "C"], 4)]
    )
    board = _blank_board(random, most_cells)
    keys, forms = _keys_and_forms(random, board, values)
    keys |= {"values": repr(values), "rules": [forms.draw("T", random.randint(1, 3))]}
    if len(forms.cells) == len(values) and random.random() < 0.5:
        keys["rules"].insert(0, "distinct(cells)")
    if isinstance(values[0], int) and random.random() < 0.2:
        keys["minimize"] = forms.draw("N", 2)
    given = [
        [tile or (random.choice(values) if random.random() < 0.1 else None) for tile in row] for row in board
    ]
    return keys, given


def structured_moves(seed):
    """A move puzzle of at most five cells, often with holes, whose goal is a target, sums or a rule."""
    random = Random(seed)
    blanks = _blank_board(random, 5)
    size = oracle.flat(blanks).count(None)
    tiles = random.choice(
        [random.sample(range(size), size), random.choices(range(3), k=size), random.choices("ABC", k=size)]
    )
    keys, forms = _keys_and_forms(random, blanks, sorted(set(tiles)))
    keys["moves"] = random.choice(
        ["swap", "swap", "swap-king", "swap-torus", "shift", "shift", "flip", ["turn", "flip"]]
    )
    goal = random.choice(
        ["target", "sums", "rule", "rule"] if isinstance(tiles[0], int) else ["target", "rule"]
    )
    if goal == "target":
        keys["target"] = "sorted"
    elif goal == "sums":
        keys["rules"] = [
            f"all(sum(line) % 2 == 0 for line in {random.choice(['rows', 'cols', 'rows + cols'])})"
        ]
    else:
        keys["rules"] = [forms.draw("T", 2)]
    if "swap" in keys["moves"] and random.random() < 0.3:
        keys["guard"] = f"a == {tiles[0]!r}"
    if random.random() < 0.15:
        keys["always"] = [forms.draw("T", 1)]
    if isinstance(tiles[0], int) and random.random() < 0.15:
        keys["move_cost"] = "sum([1, 3, 2, 1, 2][x] for x in moved)"
    laid = iter(tiles)
    return keys, [[tile or next(laid) for tile in row] for row in blanks]


def path_fill(seed):
    """Each value once, under rules on the steps between values, or rules that only look like such."""
    random = Random(seed)
    board = _blank_board(random, 5)
    size, first = oracle.flat(board).count(None), random.choice([-1, 0, 1])
    last = first + size - 1
    near = random.choice(
        [
            "abs({a}[0] - {b}[0]) + abs({a}[1] - {b}[1]) == 1",
            "max(abs({a}[0] - {b}[0]), abs({a}[1] - {b}[1])) == 1 and {a} != (0, 1)",
            "({b}[1] - {a}[1]) % 3 == 1 or {b}[0] > {a}[0]",
        ]
    )
    values = random.choice([range(first, last)] * 3 + [range(first, last + 1)] * 3 + [range(first + 1, last)])
    places = ["where(k)", f"where({first} + (k + 1 - {first}) % {size})"]
    random.shuffle(places)
    rise, end = random.choice([(1, last), (1, last), (-1, first), (1, first), (2, last)])
    forms = [
        f"all({near.format(a=places[0], b=places[1])} for k in {values})",
        f"all(grid[r][c] == {end} or grid[r][c] + {rise} in around(r, c) for r, c in positions)",
    ]
    rules = ["distinct(cells)", *random.sample(forms, random.choice([1, 1, 1, 2]))]
    return {"values": str(range(first, last + 1)), "holes": HOLE, "rules": rules}, board
