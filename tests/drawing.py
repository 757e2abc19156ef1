"""Seeded random puzzles on tiny boards. GRIDPROOF_TRIALS=100 draws a hundred times as many."""

import os
from random import Random

from tests import oracle

SLIDING = {"moves": "swap", "guard": "a == 0 or b == 0", "target": "sorted"}
# Three dominoes, each a column: two change places, two change places and turn over, or one turns over.
DOMINOES = {
    "P": [["r1c1", "r1c2"], ["r2c1", "r2c2"]],
    "Q": [["r1c2", "r2c3"], ["r2c2", "r1c3"]],
    "R": [["r1c1", "r2c1"]],
}


def seeds(count):
    return range(count * int(os.environ.get("GRIDPROOF_TRIALS", "1")))


class Rules:
    def __init__(self, random, cells, lists, is_huge=False):
        self.random, self.cells, self.lists, self.is_huge = random, cells, lists, is_huge

    def constant(self):
        if self.is_huge and self.random.random() < 0.4:
            return self.random.choice([1, -1]) * (
                2 ** self.random.choice([28, 31, 40, 55, 70]) + self.random.randint(-2, 2)
            )
        return self.random.randint(-4, 7)

    def _fill_in(self, forms, depth):
        parts = {
            "N": lambda: f"({self.number(depth - 1)})",
            "T": lambda: f"({self.test(depth - 1)})",
            "C": lambda: self.random.choice(self.cells),
            "L": lambda: self.random.choice(self.lists),
            "K": lambda: f"({self.constant()})",
            "D": lambda: f"({self.constant() or 37})",
            "M": lambda: str(self.random.choice([2, 3, 4, 41])),
            "O": lambda: self.random.choice(["==", "!=", "<", "<=", ">", ">="]),
        }
        return "".join(parts[c]() if c in parts else c for c in self.random.choice(forms))

    def number(self, depth):
        if depth <= 0:
            return self._fill_in(["C", "C", "C", "K", "sum(L)"], 0)
        forms = [
            "N + N",
            "N - N",
            "K * N",
            "N * N",
            "N % D",
            "N // D",
            "N % M",
            "-N",
            "N ** 2",
            "abs(N)",
            "T",
            "C",
        ]
        forms += [
            "min(N, N)",
            "max(L)",
            "N if T else N",
            "N and N",
            "N or N",
            "prod(L)",
            "number(x % 10 for x in L)",
        ]
        forms += ["sum(x for x in L if x O K)", "len([x for x in L if x % M])", "sum(x ** 2 for x in L)"]
        return self._fill_in(forms, depth)

    def test(self, depth):
        forms = [
            "N O N",
            "N O N",
            "N O K",
            "N % M == 1",
            "N in [K, K, K]",
            "N not in range(K, 9, M)",
            "is_prime(C % 50 + 3)",
        ]
        forms += ["distinct(L)", "equal([N, N, N])", "distinct([N, N, K])", "K < N <= N", "L O L", "N in L"]
        if depth > 0:
            forms += [
                "not T",
                "T or T",
                "T or T",
                "T and T",
                "any(x O K for x in L)",
                "all(x O C for x in L if x O K)",
            ]
            forms += ["distinct(x for x in L if x O K)", "T if T else T"]
        return self._fill_in(forms, depth)


def _board_rules(random, height, width, is_huge=False):
    lists = ["cells", "rows[0]", "rows[-1]", "cols[0]", "cols[-1]", "cells[::2]"]
    return Rules(random, [f"cells[{cell}]" for cell in range(height * width)], lists, is_huge)


def fold(cells, width):
    return [list(cells[at : at + width]) for at in range(0, len(cells), width)]


def _likely_rules(random):
    """The forms that reductions look for."""
    lines, modulus = random.choice(["rows", "cols", "rows + cols", "lines"]), random.randint(2, 4)
    number = "sum(10 ** at * x for at, x in enumerate(line[::-1]))"  # of any tiles, and not only digits
    return random.choice(
        [
            [f"all(sum(line) % {modulus} == {random.randrange(2)} for line in {lines})"],
            [f"all(sum(line) % {modulus} == 0 for line in rows + cols)"],
            [f"all({number} % {modulus} == 0 for line in {lines})"],
            [f"equal(sum(line) for line in {lines})"],
            [f"equal({number} for line in {lines})"],
            [f"equal(sum(x ** 2 for x in line) % {modulus + 1} for line in {lines})"],
            [f"equal(sum(x ** 2 for x in line) for line in {lines})"],
            [f"sum(rows[0]) == {random.randint(3, 12)}", f"sum(cols[0]) % {modulus} == 1"],
            [f"cells[0] + {modulus} * cells[1] == {random.randint(2, 9)}", "cells[0] - cells[-1] == 1"],
        ]
    )


def fill_puzzle(seed):
    random = Random(seed)
    height, width = random.choice([(1, 2), (1, 3), (2, 2), (2, 2), (3, 1)])
    size, low = height * width, random.randint(-5, 2)
    values = random.choice(
        [
            range(low, low + random.randint(1, 5)),
            range(low, low + size),
            range(low + 9, low - 2, -3),
            sorted(random.sample(range(-40, 40), 4)),
            [-(2**40), -1, 2, 10**12 + 1],
        ]
    )
    draw = _board_rules(random, height, width, is_huge=random.random() < 0.3)
    rules = [draw.test(random.randint(0, 2)) for _ in range(random.randint(1, 2))]
    if random.random() < 0.3:
        rules = ["distinct(cells)"] * random.randint(0, 1) + _likely_rules(random)
    keys = {"values": str(values), "rules": rules, "keep_givens": random.random() < 0.9}
    if random.random() < 0.4:
        keys["minimize"] = draw.number(random.randint(1, 2))
    givens = [random.choice([*values, 6]) if random.random() < 0.15 else None for _ in range(size)]
    return keys, fold(givens, width)


def wide_fill_puzzle(seed):
    """One blank with too many values to have a variable each."""
    random = Random(seed)
    values = range(-random.randint(1500, 3000), random.randint(1500, 3000), random.choice([1, 1, 2]))
    draw = _board_rules(random, 1, 2)
    rules = [draw.test(random.randint(0, 2)), f"cells[0] % 97 == {random.randrange(97)}"]
    keys = {"values": str(values), "rules": rules, "minimize": draw.number(1)}
    return keys, [[None, values[len(values) // 2]]]


def move_puzzle(seed):
    """Most draws are impossible or solved at once, so two in three are redrawn until they need a plan."""
    random = Random(seed)
    while True:
        keys, board = _any_move_puzzle(random)
        if seed % 3 == 1 or (oracle.nearest_goals(keys, board)[0] or 0) >= 2:
            return keys, board


def _any_move_puzzle(random):
    height, width = random.choice([(1, 3), (1, 4), (2, 2), (2, 3), (2, 3), (3, 2), (5, 1)])
    size = height * width
    tiles = random.sample(range(-2, 9), size) if random.random() < 0.6 else random.choices(range(3), k=size)
    names = [f"r{cell // width + 1}c{cell % width + 1}" for cell in range(size)]
    cycles = {f"m{at}": random.sample(names, random.randint(2, 3)) for at in range(random.randint(1, 4))}
    kind = random.choice(
        ["swap", "swap", "swap-king", "swap-torus", "swap-any", "shift", "shift", "shift-any", cycles]
    )
    keys = {"moves": kind}
    if random.random() < 0.3:
        allowed = list(oracle.moves(keys, height, width))
        keys["forbid"] = random.sample(allowed, random.randint(0, len(allowed) // 2))
    if "swap" in kind and random.random() < 0.4:
        keys["guard"] = random.choice([f"a == {tiles[0]}", Rules(random, "ab", ["[a, b]"]).test(1)])
    goal = random.choice(["target", "target", "rules", "likely", "likely", "both"])
    if goal in ("target", "both"):
        blanks = random.choice([0, 0, 0.2, 0.5])
        shuffled = [None if random.random() < blanks else tile for tile in random.sample(tiles, size)]
        keys["target"] = random.choice(["sorted", fold(shuffled, width)])
    if goal != "target":
        keys["rules"] = (
            [_board_rules(random, height, width).test(1)] if goal == "rules" else _likely_rules(random)
        )
    return keys, fold(tiles, width)


def shift_puzzle(seed, sides=range(2, 7), scramble=5):
    """A target of distinct, repeated or striped tiles, maybe with `?`s, and a board a few moves from it."""
    random = Random(seed)
    height, width = random.choice(sides), random.choice(sides)
    size = height * width
    distinct = random.sample(range(size), size)
    stripes = [cell // width for cell in range(size)], [cell % width for cell in range(size)]
    cells = random.choice([distinct] * 4 + [random.choices(range(3), k=size), *stripes])
    blanks = random.choice([0, 0, 0, 0.3])
    keys = {"moves": random.choice(["shift", "shift", "shift-any"])}
    keys["target"] = fold([None if random.random() < blanks else tile for tile in cells], width)
    if random.random() < 0.4:
        keys["forbid"] = random.sample(["L1", "R1", "L2", "U1", "D1", "D2"], random.randint(1, 3))
    allowed = list(oracle.moves(keys, height, width).values())
    for trips in random.choices(allowed, k=scramble):
        cells = oracle.played(cells, {end: start for start, end in trips.items()})
    return keys, fold(cells, width)


def swap_puzzle(seed):
    """Line sums under a modulus, as in sansu, on a board small enough for brute force over residues."""
    random = Random(seed)
    height, width = random.choice([(2, 3), (3, 2), (2, 4), (3, 3), (3, 3), (1, 6)])
    modulus, size = random.randint(2, 4 if height * width == 9 else 7), height * width
    goal = random.choices(range(-1, modulus - 1), k=size)
    lines = [f"rows[{at}]" for at in range(height)] + [f"cols[{at}]" for at in range(width)]
    lines = [line for line in lines if random.random() < 0.93] + ["cells[::2]"] * random.randint(0, 1)
    ending = random.choice([f" % {modulus}"] * 4 + [""])
    sums = [f"sum({line}){ending if random.random() < 0.95 else ' % 2'}" for line in lines or ["cells[:1]"]]
    keys = {"moves": random.choice(["swap"] * 5 + ["swap-torus", "swap-king"])}
    keys["rules"] = [f"{total} == {oracle.value_of(total, goal, width)}" for total in sums]
    keys["rules"] += [random.choice(["cells[0] <= cells[-1]", "cells[1] != 0"])] * (random.random() < 0.2)
    if random.random() < 0.2:
        keys["guard"] = random.choice(["(a + b) % 2 == 1", "a < 1"])
    if random.random() < 0.2:
        keys["forbid"] = random.sample(list(oracle.moves(keys, height, width)), 1)
    return keys, fold(random.sample(goal, size), width)


def linear_puzzle(seed):
    """A fill under sums, comparisons and `distinct`, often with symmetry, and often with a planted answer."""
    random = Random(seed)
    height, width = random.choice([(2, 2), (2, 3), (3, 2), (1, 5)])
    size = height * width
    values = sorted(random.sample(range(-6, 9), random.randint(size - 1, 6)))
    planted = random.sample(values, size) if len(values) >= size else random.choices(values, k=size)
    cell = [f"cells[{at}]" for at in range(size)]
    a, b, c = random.sample(cell, 3)
    sums = [f"sum({line})" for line in ("rows[0]", "rows[-1]", "cols[0]", "cols[-1]")]
    sums += [f"{random.randint(-3, 3)} * {a} + {random.randint(2, 3)} * {b} - {c}"]
    rules = [f"{total} == {oracle.value_of(total, planted, width)}" for total in sums]
    rules += [f"equal(sum(line) for line in {lines})" for lines in ("rows", "cols", "cols")]
    rules += [f"{a} + {b} <= {c} + 3", f"{a} > {b}", f"{c} % 2 == 0 or {c} > 3", f"{a} != {c}"]
    differing = ["distinct(cells)"] * 4 + ["all(distinct(line) for line in rows + cols)", "distinct(rows[0])"]
    rules = [random.choice(differing), *random.sample(rules, random.randint(1, 2))]
    givens = [random.choice([tile] * 5 + values[:1]) if random.random() < 0.15 else None for tile in planted]
    return {"values": str(values), "rules": rules}, fold(givens, width)


def target_puzzle(seed):
    """A target with gaps, blocks, like tiles, `?`s or costs, and a board from which it can be reached."""
    random = Random(seed)
    keys = random.choice(
        [
            SLIDING,
            SLIDING,
            SLIDING | {"moves": "swap-king"},
            SLIDING | {"guard": "a <= 1"},
            {"moves": DOMINOES},
            {"moves": random.choice(["swap", "turn", "flip", "shift"])},
        ]
    ).copy()
    width = 3 if keys["moves"] is DOMINOES else random.choice([2, 3, 3])
    tiles = list(range(2 * width))
    for _ in range(random.choice([0, 0, 1, 2])):
        tiles[random.randrange(1, len(tiles))] = random.choice(tiles)
    wanted = [None if random.random() < 0.1 else tile for tile in tiles]
    keys["target"] = [wanted[:width], wanted[width:]]
    if random.random() < 0.35:
        keys["move_cost"] = random.choice(["3", "1 + sum(moved)", "70 + 31 * max(moved)", "1 + moved[0]"])
    goal = [tiles[:width], tiles[width:]]
    cells = random.choice([cells for _, cells in oracle.cheapest(keys, goal)])
    return keys, [list(cells[:width]), list(cells[width:])]
