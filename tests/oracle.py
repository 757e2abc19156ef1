"""Brute force that shares no code with gridproof. Rules are Python, so Python evaluates them."""

import heapq
import math
from functools import cache
from itertools import combinations, pairwise, permutations, product


def is_prime(number):
    return number > 1 and all(number % factor for factor in range(2, math.isqrt(number) + 1))


FUNCTIONS = {
    "prod": math.prod,
    "is_prime": is_prime,
    "primes": lambda limit: [number for number in range(limit) if is_prime(number)],
    "distinct": lambda items: all(a != b for a, b in combinations(items, 2)),
    "equal": lambda items: all(a == b for a, b in pairwise(items)),
    "number": lambda digits: sum(digit * 10**place for place, digit in enumerate(digits[::-1])),
}


@cache
def _compiled(text):
    return compile(text, "<rule>", "eval")


def value_of(text, cells, width, start=None):
    rows = [list(cells[at : at + width]) for at in range(0, len(cells), width)]
    cols = [list(col) for col in zip(*rows)]
    slants = [[rows[i][i], rows[i][-1 - i]] for i in range(width)] if len(rows) == width else []
    diagonals = [list(line) for line in zip(*slants)]
    names = {
        "cells": list(cells),
        "grid": rows,
        "rows": rows,
        "cols": cols,
        "diagonals": diagonals,
        "lines": rows + cols + diagonals,
        "neighbours": [pair for line in rows + cols for pair in pairwise(line)],
        "height": len(rows),
        "width": width,
        "n": width,
        "start": start,
    }
    return eval(_compiled(text), FUNCTIONS | names)


def flat(rows):
    return tuple(tile for row in rows for tile in row)


def fills(keys, board):
    """Every fill, with its cost."""
    start, width = flat(board), len(board[0])
    values = list(value_of(keys["values"], start, width))
    keeps = keys.get("keep_givens", True)
    choices = [[v for v in values if not keeps or given in (None, v)] for given in start]
    return {
        cells: value_of(keys["minimize"], cells, width, start) if "minimize" in keys else None
        for cells in product(*choices)
        if all(value_of(rule, cells, width, start) for rule in keys["rules"])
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
        scope = FUNCTIONS | {"moved": moved, "move": name}
        orders = [dict(zip("ab", order)) for order in permutations(moved)] if len(moved) == 2 else [{}]
        if "guard" in keys and not any(eval(_compiled(keys["guard"]), scope | order) for order in orders):
            continue
        after = played(cells, trips)
        if all(value_of(rule, after, len(board[0]), flat(board)) for rule in keys.get("always", ())):
            yield (
                name,
                eval(_compiled(keys["move_cost"]), scope | orders[0]) if "move_cost" in keys else 1,
                after,
            )


def neighbours(keys, cells, allowed, board=None):
    return (after for _, _, after in steps(keys, cells, allowed, board))


def is_goal(keys, cells, board):
    target = keys.get("target", [])
    wanted = sorted(flat(board)) if target == "sorted" else flat(target)
    return all(want in (None, tile) for want, tile in zip(wanted, cells)) and all(
        value_of(rule, cells, len(board[0]), flat(board)) for rule in keys.get("rules", [])
    )


def cheapest(keys, board, start=None):
    """Dijkstra's algorithm: each board that can be reached, after its least cost, cheapest first."""
    allowed = moves(keys, len(board), len(board[0]))
    queue, done = [(0, start or flat(board))], set()
    while queue:
        cost, cells = heapq.heappop(queue)
        if cells not in done:
            done.add(cells)
            yield cost, cells
            for _, price, after in steps(keys, cells, allowed, board):
                if after not in done:
                    heapq.heappush(queue, (cost + price, after))


def nearest_goals(keys, board, start=None):
    """The optimum and the goals at that cost, or None and no goals."""
    optimum, goals = None, set()
    for cost, cells in cheapest(keys, board, start):
        if goals and cost > optimum:
            break
        if is_goal(keys, cells, board):
            optimum = cost
            goals.add(cells)
    return optimum, goals


def optimal_plans(keys, board):
    """Every cheapest plan, as a tuple of names. Each of its boards is reached at that board's least cost."""
    optimum, goals = nearest_goals(keys, board)
    allowed, ways = moves(keys, len(board), len(board[0])), {(0, flat(board)): [()]}
    for cost, cells in cheapest(keys, board):
        if optimum is None or cost >= optimum:
            break
        for name, price, after in steps(keys, cells, allowed, board):
            ways.setdefault((cost + price, after), []).extend((*way, name) for way in ways[cost, cells])
    return {way for cells in goals for way in ways[optimum, cells]}


def cost_of(keys, board, plan):
    """The cost of a plan that may be played and ends on a goal, and None for any other."""
    allowed, cells, cost = moves(keys, len(board), len(board[0])), flat(board), 0
    for name in plan:
        step = next(steps(keys, cells, {name: allowed[name]}, board), None)
        if step is None:
            return None
        cost, cells = cost + step[1], step[2]
    return cost if is_goal(keys, cells, board) else None


def replay(keys, board, plan):
    allowed, cells = moves(keys, len(board), len(board[0])), flat(board)
    for name in plan:
        cells = played(cells, allowed[name])
    return cells


def solves(keys, board, plan):
    """Whether each move of the plan may be played, and the plan ends on a goal."""
    return cost_of(keys, board, plan) is not None


def boards_within(keys, board, length):
    """Every board that a plan of at most this length makes."""
    allowed = moves(keys, len(board), len(board[0]))
    seen = {flat(board)}
    front = set(seen)
    for _ in range(length):
        front = {after for cells in front for after in neighbours(keys, cells, allowed, board)} - seen
        seen |= front
    return seen


def arrangements(keys, board):
    """Every order of the board's tiles that is a goal, whether or not the moves can make it."""
    return {cells for cells in set(permutations(flat(board))) if is_goal(keys, cells, board)}
