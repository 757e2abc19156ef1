"""Puzzles in the forms that the code recognises, with each cell written out so that one can be changed."""

from itertools import combinations, pairwise

from tests import oracle
from tests.drawing import DOMINOES, fold
from tests.trials.families import LO_SHU


def _names(height, width):
    return [[f"r{r}c{c}" for c in range(1, width + 1)] for r in range(1, height + 1)]


def _lines(names):
    return [*names, *map(list, zip(*names))]


def _blank(names):
    return [[None] * len(row) for row in names]


def _listed(items):
    return f"[{', '.join(items)}]"


def _sums(lines):
    return [" + ".join(line) for line in lines]


def _each_value_once(names, random):
    size, first = len(oracle.flat(names)), random.choice([-2, -1, 0, 1])
    return range(first, first + size), {"values": str(range(first, first + size))}


def _stated(expressions, cells, width):
    """That each has the value which it has on these cells."""
    return [f"{text} == {oracle.value_of(text, cells, width)}" for text in expressions]


def path_by_neighbours(random):
    """Each cell holds the end of the path, or is next to the cell that follows it."""
    names = _names(*random.choice([(1, 4), (1, 4), (1, 5), (2, 3)]))
    values, keys = _each_value_once(names, random)
    pairs = [pair for line in _lines(names) for pair in pairwise(line)]
    sign, end = random.choice([("+", values[-1]), ("-", values[0])])
    rules = ["distinct(cells)"]
    for cell in oracle.flat(names):
        beside = [other for pair in pairs if cell in pair for other in pair if other != cell]
        rules.append(" or ".join([f"{cell} == {end}", *(f"{cell} {sign} 1 == {other}" for other in beside)]))
    return keys | {"rules": rules}, _blank(names)


def path_by_places(random):
    """The same test of where each value stands, and where the next does. Some lead back to the first."""
    names = _names(*random.choice([(1, 4), (1, 5), (2, 2), (2, 3)]))
    values, keys = _each_value_once(names, random)
    near = random.choice(
        [
            "abs({0}[0] - {1}[0]) + abs({0}[1] - {1}[1]) == 1",
            "({1}[1] - {0}[1]) % width == 1",
            "({0}[1] - {1}[1]) % width in [1, 3]",
        ]
    )
    steps = pairwise([*values, *values[: random.randint(0, 1)]])
    rules = [near.format(f"where({before})", f"where({after})") for before, after in steps]
    return keys | {"rules": ["distinct(cells)", *rules]}, _blank(names)


def places_of_values(random):
    names = _names(*random.choice([(2, 2), (1, 4), (1, 5)]))
    values, keys = _each_value_once(names, random)
    one, other, third = random.sample(values, 3)
    cells = oracle.flat(names)
    rules = [f"where({one})[1] <= where({other})[1] + 1", f"cells[where({third})[1]] != {cells[-1]} - 1"]
    differing = random.choice(["distinct(cells)", f"distinct({_listed(cells)})"])
    return keys | {"rules": [differing, *rules]}, _blank(names)


def linear_rows(random):
    names = _names(2, 2)
    first = random.randint(-2, 0)
    planted = random.sample(range(first, first + 5), 4)
    a, b, c, d = random.sample(oracle.flat(names), 4)
    rules = _stated([f"{a} + {b}", f"2 * {c} - {d} + 1", f"({a} + {c} + {d}) % 3"], planted, 2)
    rules += [f"{a} + 1 <= {b} + {c}", f"{d} > {a} - 2", f"distinct([{a}, {b}, {c}])", f"{b} % 2 == {c} % 2"]
    rules += [f"{a} != 0", f"equal([{a} + {b}, {c} + {d}])"]
    return {"values": str(range(first, first + 5)), "rules": random.sample(rules, 2)}, _blank(names)


def equal_sums(random):
    """Sums that cover known tiles, under rules that have mirrors."""
    names = _names(*random.choice([(2, 2), (2, 2), (3, 2), (2, 3)]))
    values, keys = _each_value_once(names, random)
    lines = names if len(names[0]) == 2 else list(zip(*names))
    pair_sum = values[0] + values[-1]
    rules = random.choice(
        [
            [f"equal({_listed(_sums(lines))})"],
            [f"{total} == {pair_sum}" for total in _sums(lines)],
            [f"{total} <= {pair_sum + 1}" for total in _sums(lines)],
            [f"distinct({_listed(_sums(lines))})"],
        ]
    )
    cells = oracle.flat(names)
    is_spelled_out = len(cells) == 4 and random.random() < 0.5
    differing = f"distinct({_listed(cells)})" if is_spelled_out else "distinct(cells)"
    return keys | {"rules": [differing, *rules]}, _blank(names)


def lo_shu(random):
    names = _names(3, 3)
    diagonals = [[names[at][at] for at in range(3)], [names[at][2 - at] for at in range(3)]]
    # In any order, its rows and columns have equal sums. Only the diagonals tell whether it is magic.
    rows, columns = random.sample(LO_SHU, 3), random.sample(range(3), 3)
    givens = [row[column] for row in rows for column in columns]
    for cell in random.sample(range(9), 6):
        givens[cell] = None
    rules = ["distinct(cells)", f"equal({_listed(_sums(_lines(names) + diagonals))})"]
    return {"values": "range(1, 10)", "rules": rules}, fold(givens, 3)


def runs_and_pieces(random):
    names = _names(*random.choice([(1, 6), (1, 7), (2, 3), (2, 4)]))
    planted = random.choices([0, 1], k=len(oracle.flat(names)))
    flags = [_listed(random.choice([cell, f"{cell} == 1"]) for cell in line) for line in names]
    rules = _stated([f"runs({line})" for line in flags], planted, len(names[0]))
    rules += ["connected(x == 1 for x in cells)"] * (len(names) > 1 and random.random() < 0.5)
    return {"values": "range(0, 2)", "rules": rules}, _blank(names)


def maxima(random):
    """Forms that CP-SAT states in a way of their own."""
    names = _names(2, 2)
    a, b, c, d = random.sample(oracle.flat(names), 4)
    rules = [f"max({a} + {b}, {c}) - min({c}, {d}) <= 1", f"abs({a} - {b}) == 1", f"max({a}, -{a}, 0) == {b}"]
    rules += [f"(2 if {a} > {c} else 1) + {d} <= 2", f"({a} == 1) + ({b} == 0) + ({c} > {d}) == 1"]
    return {
        "values": random.choice(["range(-1, 3)", "range(0, 2)"]),
        "rules": [random.choice(rules)],
    }, _blank(names)


def _few_tiles(random, size):
    """With repeats on the larger boards, so that every ordering can be tried."""
    if size <= 5:
        return random.sample(range(-1, 6), size)
    return random.sample([*range(-1, 3), *random.choices(range(-1, 3), k=size)][:size], size)


def line_sums(random):
    """Sums of lines, exact or under a modulus, which give cuts. A cycle of swaps is written as a table."""
    names = _names(*random.choice([(2, 2), (2, 3), (3, 2), (1, 5)]))
    width = len(names[0])
    tiles = _few_tiles(random, len(names) * width)
    ending = random.choice([" % 2", " % 3", " % 3", " % 4", ""])
    sums = [f"({total}){ending}" for total in _sums(_lines(names))]
    swaps = {"-".join(pair): list(pair) for line in _lines(names) for pair in pairwise(line)}
    keys = {"moves": swaps, "rules": _stated(sums, random.sample(tiles, len(tiles)), width)}
    return keys, fold(tiles, width)


def tile_classes(random):
    """Rules, a guard and a cost that see only part of each tile."""
    names = _names(*random.choice([(2, 2), (1, 4), (1, 5)]))
    width = len(names[0])
    tiles = random.sample(range(-2, 7), len(names) * width)
    a, b, c, d = random.sample(oracle.flat(names), 4)
    seen = [f"({a} + {b}) % 2", f"({a} * {c} + 3 * {d}) % 2", f"({b} > 1) + ({c} > 1)", f"{d} // 3"]
    keys = {
        "moves": "swap",
        "rules": _stated(random.sample(seen, 2), random.sample(tiles, len(tiles)), width),
    }
    terms = random.choice([{}, {}, {"guard": "(a + b) % 2 == 1"}, {"move_cost": "1 + (a + b) % 2"}])
    return keys | terms, fold(tiles, width)


def _toward_a_target(keys, tiles, width, random):
    """From a board that a few moves, played backwards, make of the target."""
    target = fold(tiles, width)
    allowed = list(oracle.moves_on(keys, target).values())
    for trips in random.choices(allowed, k=random.randint(2, 5)):
        tiles = oracle.played(tiles, {end: start for start, end in trips.items()})
    return keys | {"target": target}, fold(tiles, width)


def shifts(random):
    names = _names(*random.choice([(2, 2), (2, 3), (2, 3), (3, 2), (1, 5)]))
    size = len(oracle.flat(names))
    moves = {f"line{at}": line for at, line in enumerate(_lines(names)) if len(line) > 1}
    keys = {"moves": moves, "inverses": random.random() < 0.6}
    tiles = random.sample(range(size), size) if random.random() < 0.3 else _few_tiles(random, size)
    rules = [f"r1c1 == {tiles[0]}", f"r1c1 + r1c2 <= {tiles[0] + tiles[1]}"]  # which the target implies
    keys |= random.choice([{}, {}, {"rules": [random.choice(rules)]}])
    return _toward_a_target(keys, tiles, len(names[0]), random)


def sliding(random):
    """Every swap needs the gap, and the goal has a mirror."""
    names = _names(*random.choice([(2, 2), (2, 3), (2, 3), (1, 5)]))
    tiles = [0, *random.choice([range(1, 6), [1, 1, 2, 2, 3], [1, 2, 1, 2, 1]])][: len(oracle.flat(names))]
    swaps = {"-".join(pair): list(pair) for line in _lines(names) for pair in pairwise(line)}
    keys = {
        "moves": swaps,
        "guard": random.choice(["a == 0", "a == 0 or b == 0", "0 in moved", "a * b == 0"]),
    }
    width = len(names[0])
    reachable = [cells for _, cells in oracle.cheapest(keys, fold(tiles, width))]
    return keys | {"target": fold(tiles, width)}, fold(random.choice(reachable[:40]), width)


def blocks_and_mirrors(random):
    """Moves that carry cells along together, or that a mirror of the board keeps."""
    if random.random() < 0.4:
        return _toward_a_target(
            {"moves": DOMINOES}, random.choice([[0, 1, 2, 3, 4, 5], [0, 1, 0, 2, 2, 3]]), 3, random
        )
    names = _names(*random.choice([(2, 2), (1, 4), (1, 5)]))
    cells = oracle.flat(names)
    swaps = {"-".join(pair): list(pair) for line in _lines(names) for pair in pairwise(line)}
    triples = {"-".join(three): list(three) for three in combinations(cells, 3)}
    keys = {"moves": random.choice([swaps, swaps, triples])}
    keys |= random.choice([{}, {}, {"move_cost": "2 + moved[0] - moved[0] // 2"}])
    return _toward_a_target(keys, list(range(len(cells))), len(names[0]), random)
