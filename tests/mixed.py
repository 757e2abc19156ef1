"""Tiny random move puzzles that mix kinds, cycles, guards, costs, `always` and forbidden cells."""

from collections import Counter
from functools import cache
from random import Random

from gridproof.models.shape import Shape
from tests import oracle

KINDS = [
    "swap",
    "swap",
    "swap",
    "swap-king",
    "swap-any",
    "swap-torus",
    "shift",
    "shift",
    "shift-any",
    "turn",
    "flip",
]
SHAPES = [(1, 3), (1, 4), (2, 2), (2, 2), (2, 2), (4, 1), (1, 5), (2, 3), (2, 3), (3, 2)]
FEATURES = ("cycles", "guard", "move_cost", "always")


def _table(random, cells):
    def cycle():
        return random.sample(cells, random.randint(2, min(4, len(cells))))

    return {
        name: cycle() if random.random() < 0.4 else [cycle() for _ in range(random.randint(1, 3))]
        for name in "FGH"[: random.randint(1, 3)]
    }


def _moves(random, shape):
    cells = [shape.name(cell) for cell in range(shape.size)]
    form = random.random()
    if form < 0.3:
        return {"moves": _table(random, cells), "inverses": random.random() < 0.5}
    return {"moves": random.sample(sorted(set(KINDS)), 2) if form < 0.45 else random.choice(KINDS)}


def _guard(random, tiles, names, are_pairs):
    tile, name = random.choice(tiles), random.choice(names)
    guards = [f"{tile} in moved", f"{tile} not in moved", "moved[0] <= moved[-1]", "sum(moved) % 3 != 0"]
    guards += [f"move != {name!r} or moved[0] % 2 == 0", "len(moved) != 2 or a + 1 != b", "moved[0] % 2 == 1"]
    return random.choice(
        guards + [f"a == {tile}", "a % 2 == 0", "abs(a - b) <= 2", "a < moved[1]"] * are_pairs
    )


def _cost(random, names, are_pairs):
    some = tuple(random.sample(names, (len(names) + 1) // 2))
    costs = ["2", "len(moved)", "max(moved)", "moved[0]", "1 + moved[-1] % 2", f"3 if move in {some} else 1"]
    costs += [f"moved[0] % 3 + 1 if move[0] == {names[0][0]!r} else 2", "1 + sum(moved) % 3", "min(moved)"]
    return random.choice(costs + ["a + b", "1 + abs(a - b)", "a", "max(1, a - b)"] * are_pairs)


def _always(random, tiles, size):
    one, other = random.sample(range(size), 2)
    return random.choice(
        [
            f"cells[{one}] != {random.choice(tiles)}",
            f"cells[{one}] <= cells[{other}] + 1",
            f"(cells[{one}] + cells[{other}]) % 3 != 0",
            f"cells[{one}] % 2 == 1 or cells[{other}] % 2 == 1",
            "any(tile != first for tile, first in zip(cells, start))",
        ]
    )


def _goal(random, tiles, shape):
    form = random.random()
    laid_out = random.sample(tiles, len(tiles))
    if form < 0.5:
        return {"target": shape.fold([None if random.random() < 0.15 else tile for tile in laid_out])}
    modulus = random.choice([2, 3, 3])
    lines = random.choice(["rows", "cols"])
    sums = [
        sum(line) % modulus
        for line in (shape.fold(laid_out) if lines == "rows" else zip(*shape.fold(laid_out)))
    ]
    rules = [f"sum({lines}[{at}]) % {modulus} == {total}" for at, total in enumerate(sums)]
    return {"rules": rules if form < 0.85 else [*rules, f"cells[0] == {laid_out[0]}"]}


def _any_puzzle(random):
    shape = Shape(*random.choice(SHAPES))
    tiles = (
        random.sample(range(1, 8), shape.size)
        if random.random() < 0.65
        else random.choices(range(1, 5), k=shape.size)
    )
    keys = _moves(random, shape) | _goal(random, tiles, shape)
    allowed = oracle.moves(keys, shape.height, shape.width)
    if not allowed:
        return _any_puzzle(random)
    names = list(allowed)
    are_pairs = all(len(trips) == 2 for trips in allowed.values())
    if random.random() < 0.35:
        keys["guard"] = _guard(random, tiles, names, are_pairs)
    if random.random() < 0.5:
        keys["move_cost"] = _cost(random, names, are_pairs)
    if random.random() < 0.3:
        keys["always"] = [_always(random, tiles, shape.size)]
    if random.random() < 0.2:
        keys["forbid"] = [random.choice([shape.name(random.randrange(shape.size)), random.choice(names)])]
    return keys, shape.fold(tiles)


def mixed_puzzle(seed):
    """The keys, the board and the optimum. Five in six are drawn again until that is at least 2."""
    random = Random(seed)
    while True:
        keys, board = _any_puzzle(random)
        optimum, _ = oracle.nearest_goals(keys, board)
        if seed % 6 == 0 or (optimum or 0) >= 2:
            return keys, board, optimum


def features_of(keys, board):
    """The puzzle's keys, and "cycles" if one of its moves has several."""

    def is_one_cycle(trips):
        moving = [cell for cell in trips if trips[cell] != cell]
        cycle = moving[:1]
        while cycle and trips[cycle[-1]] != cycle[0]:
            cycle.append(trips[cycle[-1]])
        return len(cycle) == len(moving)

    allowed = oracle.moves(keys, len(board), len(board[0]))
    return set(keys) if all(map(is_one_cycle, allowed.values())) else {*keys, "cycles"}


@cache
def with_each_feature(each, dearest):
    """Solvable puzzles, drawn until so many have each feature. Few have a move of several cycles."""
    draws, seen = [], Counter()
    seed = 0
    while min(seen[feature] for feature in FEATURES) < each:
        wanted = {feature for feature in FEATURES if seen[feature] < each}
        keys, board, optimum = mixed_puzzle(seed)
        seed += 1
        if optimum and optimum <= dearest and wanted & features_of(keys, board):
            draws.append((keys, board, optimum))
            seen.update(features_of(keys, board))
    return draws
