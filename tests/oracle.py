"""Brute force that shares no code with gridproof. Rules are Python, so Python evaluates them."""

import heapq
import math
from collections import Counter
from functools import cache
from itertools import combinations, groupby, pairwise, permutations, product


def is_prime(number):
    return number > 1 and all(number % factor for factor in range(2, math.isqrt(number) + 1))


FUNCTIONS = {
    "prod": math.prod,
    "is_prime": is_prime,
    "primes": lambda limit: [number for number in range(limit) if is_prime(number)],
    "distinct": lambda items: all(a != b for a, b in combinations(items, 2)),
    "equal": lambda items: all(a == b for a, b in pairwise(list(items))),
    "number": lambda digits: sum(digit * 10**place for place, digit in enumerate(list(digits)[::-1])),
    "runs": lambda flags: [len(run) for run in "".join("x" if flag else " " for flag in flags).split()],
}


@cache
def _compiled(text):
    return compile(text, "<rule>", "eval")


def _is_one_piece(places):
    pieces = []
    for r, c in places:
        touching = [piece for piece in pieces if (r - 1, c) in piece or (r, c - 1) in piece]
        pieces = [piece for piece in pieces if piece not in touching] + [{(r, c)}.union(*touching)]
    return len(pieces) <= 1


class _Names(dict):
    """What a rule can name on one board. Each name is worked out when a rule first asks for it."""

    def __init__(self, cells, width, start, keys):
        hole = keys.get("holes", object())
        tiles = {divmod(at, width): tile for at, tile in enumerate(cells) if tile != hole}
        super().__init__(FUNCTIONS, height=len(cells) // width, width=width, n=width)
        self.update({f"r{r + 1}c{c + 1}": tile for (r, c), tile in tiles.items()})
        self["start"] = start and [tile for tile in start if tile != hole]
        self.update(keys.get("params", {}))
        self.tiles = tiles

    def _at(self, places):
        return [self.tiles[place] for place in places if place in self.tiles]

    def _stretches(self, lines):
        pieces = [
            list(piece) for line in lines for is_on, piece in groupby(line, self.tiles.__contains__) if is_on
        ]
        return [self._at(piece) for piece in sorted(pieces) if len(piece) > 1]

    def _around(self, r, c, diagonal=False):
        reach = (1, 2) if diagonal else (1,)
        return self._at((y, x) for y, x in self.tiles if (y - r) ** 2 + (x - c) ** 2 in reach)

    def _regions(self, labels):
        own = {(r, c): labels[r][c] for r, c in self.tiles if labels[r][c] is not None}
        return [(name, self._at(at for at in own if own[at] == name)) for name in dict.fromkeys(own.values())]

    def __missing__(self, name):
        height, width, tiles = self["height"], self["width"], self.tiles
        rows = [[(r, c) for c in range(width)] for r in range(height)]
        cols = [list(col) for col in zip(*rows)]
        slants = [[(i, i), (i, width - 1 - i)] for i in range(width)] if height == width else []
        pairs = [pair for line in rows + cols for pair in pairwise(line)]
        makers = {
            "cells": lambda: list(tiles.values()),
            "positions": lambda: list(tiles),
            "grid": lambda: [[tiles.get(place) for place in row] for row in rows],
            "rows": lambda: list(map(self._at, rows)),
            "cols": lambda: list(map(self._at, cols)),
            "diagonals": lambda: list(map(self._at, zip(*slants))),
            "lines": lambda: self["rows"] + self["cols"] + self["diagonals"],
            "neighbours": lambda: [pair for pair in map(self._at, pairs) if len(pair) == 2],
            "across": lambda: self._stretches(rows),
            "down": lambda: self._stretches(cols),
            "around": lambda: self._around,
            "regions": lambda: self._regions,
            "where": lambda: lambda value: min(place for place in tiles if tiles[place] == value),
            "connected": lambda: (
                lambda flags: _is_one_piece([at for at, flag in zip(tiles, list(flags)) if flag])
            ),
        }
        self[name] = makers[name]()
        return self[name]


def value_of(text, cells, width, start=None, keys=None):
    """`cells` are those of the whole rectangle. `keys` give the mark of a hole, and the parameters."""
    return eval(_compiled(text), _Names(cells, width, start, keys or {}))


def _all_hold(texts, names):
    """A rule is false where Python finds no such item, key, or greatest of nothing."""
    try:
        return all(eval(_compiled(text), names) for text in texts)
    except (LookupError, ValueError):
        return False


def holds(text, cells, width, start=None, keys=None):
    return _all_hold([text], _Names(cells, width, start, keys or {}))


def flat(rows):
    return tuple(tile for row in rows for tile in row)


def _choices(keys, board):
    """For each place of the board, what may stand there."""
    start = flat(board)
    values = list(value_of(keys["values"], start, len(board[0]), keys=keys))
    keeps = keys.get("keep_givens", True)
    return [
        [given]
        if given is not None and given == keys.get("holes")
        else [v for v in values if not keeps or given in (None, v)]
        for given in start
    ]


def _free_values(keys, choices):
    """If a rule is `distinct(cells)`, the values that are left for the places that have a choice."""
    if "distinct(cells)" not in keys["rules"]:
        return None
    return sorted({value for own in choices if len(own) > 1 for value in own if [value] not in choices})


def boards_to_try(keys, board):
    """How many boards `fills` looks at."""
    choices = _choices(keys, board)
    free = _free_values(keys, choices)
    if free is None:
        return math.prod(map(len, choices))
    return math.perm(len(free), sum(len(own) > 1 for own in choices))


def _boards(keys, board):
    choices = _choices(keys, board)
    free = _free_values(keys, choices)
    if free is None or not all(choices):
        yield from product(*choices)
        return
    for order in map(iter, permutations(free, sum(len(own) > 1 for own in choices))):
        yield tuple(next(order) if len(own) > 1 else own[0] for own in choices)


def fills(keys, board):
    """Every fill, with its cost. One on which the cost has no value is no fill."""
    start, width = flat(board), len(board[0])
    objective = keys.get("minimize") or keys.get("maximize") or "None"
    rules = [*keys["rules"], f"[{objective}]"]
    found = {}
    for cells in _boards(keys, board):
        names = _Names(cells, width, start, keys)
        if _all_hold(rules, names):
            found[cells] = eval(_compiled(objective), names)
    return found


def _passing_over(trips, holes):
    """A shift by one, in which a tile goes on past each hole."""
    onward = {}
    for start in trips.keys() - holes:
        onward[start] = trips[start]
        while onward[start] in holes:
            onward[start] = trips[onward[start]]
    return onward


def moves_on(keys, board):
    """Like `moves`, on a board that may have holes. Shifts by more than one are not for such a board."""
    height, width = len(board), len(board[0])
    holes = {at for at, tile in enumerate(flat(board)) if tile is not None and tile == keys.get("holes")}
    if not holes:
        return moves(keys, height, width)
    found = {}
    for name, trips in moves({**keys, "forbid": ()}, height, width).items():
        if name.startswith("flip"):
            number = int(name[6:]) - 1
            line = [at for at in range(height * width) if divmod(at, width)["rc".index(name[5])] == number]
            line = [at for at in line if at not in holes]
            found[name] = {start: end for start, end in zip(line, line[::-1]) if start != end}
        elif name[0] in "LRUD":
            found[name] = _passing_over(trips, holes)
        elif holes.isdisjoint(trips):
            found[name] = trips
    forbidden = keys.get("forbid", ())
    nailed = {at for at in range(height * width) if f"r{at // width + 1}c{at % width + 1}" in forbidden}
    return {
        name: trips
        for name, trips in found.items()
        if trips and name not in forbidden and nailed.isdisjoint(trips)
    }


def moves(keys, height, width):
    """Each allowed move by name, as the cell to which each cell's tile goes."""
    kind, found = keys["moves"], {}
    places = list(product(range(height), range(width)))
    names = {f"r{r + 1}c{c + 1}": r * width + c for r, c in places}
    if isinstance(kind, dict):
        for name, entry in kind.items():
            cycles = [entry] if isinstance(entry[0], str) else entry
            found[name] = {names[cell]: names[cell] for cycle in cycles for cell in cycle}
            for cycle in cycles:
                onward = {names[a]: names[b] for a, b in pairwise([*cycle, cycle[0]])}
                found[name] = {start: onward.get(end, end) for start, end in found[name].items()}
            if keys.get("inverses"):
                found[f"{name}'"] = {end: start for start, end in found[name].items()}
    elif not isinstance(kind, str):
        for each in kind:
            found |= moves({"moves": each}, height, width)
    elif kind == "turn":
        for r, c in product(range(height - 1), range(width - 1)):
            turned = {
                (r + i) * width + c + j: (r + j) * width + c + 1 - i for i, j in product((0, 1), repeat=2)
            }
            found[f"cw-r{r + 1}c{c + 1}"] = turned
            found[f"ccw-r{r + 1}c{c + 1}"] = {end: start for start, end in turned.items()}
    elif kind == "flip":
        for r, c in places:
            if 2 * c + 1 != width:
                found.setdefault(f"flip-r{r + 1}", {})[r * width + c] = r * width + width - 1 - c
            if 2 * r + 1 != height:
                found.setdefault(f"flip-c{c + 1}", {})[r * width + c] = (height - 1 - r) * width + c
    elif kind.startswith("swap"):
        for (one, (r, c)), (other, (s, d)) in combinations(zip(names, places), 2):
            down, across = abs(r - s), abs(c - d)
            around = min(down, height - down) + min(across, width - across)
            reach = {"swap": down + across, "swap-king": max(down, across), "swap-torus": around}
            if reach.get(kind, 1) == 1:
                found[f"{one}-{other}"] = {names[one]: names[other], names[other]: names[one]}
    else:
        for (r, c), letter in product(places, "LRUD"):
            down, across = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}[letter]
            for amount in range(1, max(2, height if down else width) if kind == "shift-any" else 2):
                name = f"{letter}{(c if down else r) + 1}" + f"x{amount}" * (amount > 1)
                end = (r + amount * down) % height * width + (c + amount * across) % width
                found.setdefault(name, {})[r * width + c] = end
    forbidden = keys.get("forbid", ())
    nailed = {names[word] for word in forbidden if word in names}
    return {
        name: trips for name, trips in found.items() if name not in forbidden and nailed.isdisjoint(trips)
    }


def played(cells, trips):
    after = list(cells)
    for here, there in trips.items():
        after[there] = cells[here]
    return tuple(after)


def steps(keys, cells, allowed, board=None):
    """The name and cost of each move that can be played, and the cells after it. `always` needs `board`."""
    for name, trips in allowed.items():
        moved = [cells[cell] for cell in sorted(trips)]
        scope = FUNCTIONS | {"moved": moved, "move": name} | keys.get("params", {})
        orders = [dict(zip("ab", order)) for order in permutations(moved)] if len(moved) == 2 else [{}]
        if "guard" in keys and not any(eval(_compiled(keys["guard"]), scope | order) for order in orders):
            continue
        after = played(cells, trips)
        if all(holds(rule, after, len(board[0]), flat(board), keys) for rule in keys.get("always", ())):
            yield (
                name,
                eval(_compiled(keys["move_cost"]), scope | orders[0]) if "move_cost" in keys else 1,
                after,
            )


def neighbours(keys, cells, allowed, board=None):
    return (after for _, _, after in steps(keys, cells, allowed, board))


def is_goal(keys, cells, board):
    target = keys.get("target", [])
    tiles = [tile for tile in cells if tile != keys.get("holes")]
    is_met = (
        tiles == sorted(tiles)
        if target == "sorted"
        else all(want in (None, tile) for want, tile in zip(flat(target), cells))
    )
    rules = keys.get("rules")
    return is_met and (not rules or _all_hold(rules, _Names(cells, len(board[0]), flat(board), keys)))


def cheapest(keys, board, start=None, goes_on=lambda: True):
    """Dijkstra's algorithm: each board that can be reached, after its least cost, cheapest first."""
    allowed = moves_on(keys, board)
    queue, done = [(0, start or flat(board))], set()
    while queue:
        cost, cells = heapq.heappop(queue)
        if cells not in done:
            done.add(cells)
            yield cost, cells
            for _, price, after in steps(keys, cells, allowed, board) if goes_on() else ():
                if after not in done:
                    heapq.heappush(queue, (cost + price, after))


def nearest_goals(keys, board, start=None):
    """The optimum and the goals at that cost, or None and no goals."""
    optimum, goals = None, set()
    for cost, cells in cheapest(keys, board, start, goes_on=lambda: not goals):
        if goals and cost > optimum:
            break
        if is_goal(keys, cells, board):
            optimum = cost
            goals.add(cells)
    return optimum, goals


def distances(keys, board):
    """The optimum of each ordering of the tiles that has one, by Dijkstra's algorithm from the goals."""
    allowed, start, hole = moves_on(keys, board), flat(board), keys.get("holes")
    orders = map(iter, set(permutations(tile for tile in start if tile != hole)))
    boards = [tuple(tile if tile == hole else next(order) for tile in start) for order in orders]
    ways_in = {cells: [] for cells in boards}
    for cells in boards:
        for _, price, after in steps(keys, cells, allowed, board):
            ways_in[after].append((price, cells))
    queue, known = sorted((0, cells) for cells in boards if is_goal(keys, cells, board)), {}
    while queue:
        cost, cells = heapq.heappop(queue)
        if cells not in known:
            known[cells] = cost
            for price, before in ways_in[cells]:
                heapq.heappush(queue, (cost + price, before))
    return known


def layer_sizes(distances):
    """How many boards lie at each distance."""
    sizes = Counter(distances.values())
    return [sizes[distance] for distance in range(max(sizes, default=-1) + 1)]


def optimal_plans(keys, board):
    """Every cheapest plan, as a tuple of names. Each of its boards is reached at that board's least cost."""
    optimum, goals = nearest_goals(keys, board)
    allowed, ways = moves_on(keys, board), {(0, flat(board)): [()]}
    for cost, cells in cheapest(keys, board):
        if optimum is None or cost >= optimum:
            break
        for name, price, after in steps(keys, cells, allowed, board):
            ways.setdefault((cost + price, after), []).extend((*way, name) for way in ways[cost, cells])
    return {way for cells in goals for way in ways[optimum, cells]}


def cost_of(keys, board, plan):
    """The cost of a plan that may be played and ends on a goal, and None for any other."""
    allowed, cells, cost = moves_on(keys, board), flat(board), 0
    for name in plan:
        step = next(steps(keys, cells, {name: allowed[name]}, board), None)
        if step is None:
            return None
        cost, cells = cost + step[1], step[2]
    return cost if is_goal(keys, cells, board) else None


def replay(keys, board, plan):
    allowed, cells = moves_on(keys, board), flat(board)
    for name in plan:
        cells = played(cells, allowed[name])
    return cells


def solves(keys, board, plan):
    """Whether each move of the plan may be played, and the plan ends on a goal."""
    return cost_of(keys, board, plan) is not None


def boards_within(keys, board, length):
    """Every board that a plan of at most this length makes."""
    allowed = moves_on(keys, board)
    seen = {flat(board)}
    front = set(seen)
    for _ in range(length):
        front = {after for cells in front for after in neighbours(keys, cells, allowed, board)} - seen
        seen |= front
    return seen


def arrangements(keys, board):
    """Every order of the board's tiles that is a goal, whether or not the moves can make it."""
    return {cells for cells in set(permutations(flat(board))) if is_goal(keys, cells, board)}
