"""Brute force that shares no code with gridproof. Rules are Python, so Python evaluates them."""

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
        for name, cycle in kind.items():
            found[name] = {names[a]: names[b] for a, b in pairwise([*cycle, cycle[0]])}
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
    return {name: trips for name, trips in found.items() if name not in keys.get("forbid", ())}


def played(cells, trips):
    after = list(cells)
    for here, there in trips.items():
        after[there] = cells[here]
    return tuple(after)


def neighbours(keys, cells, allowed):
    for trips in allowed.values():
        pair = [cells[cell] for cell in trips]
        orders = [pair, pair[::-1]]
        if "guard" not in keys or any(
            eval(_compiled(keys["guard"]), FUNCTIONS | {"a": a, "b": b}) for a, b in orders
        ):
            yield played(cells, trips)


def is_goal(keys, cells, board):
    target = keys.get("target", [])
    wanted = sorted(flat(board)) if target == "sorted" else flat(target)
    return all(want in (None, tile) for want, tile in zip(wanted, cells)) and all(
        value_of(rule, cells, len(board[0]), flat(board)) for rule in keys.get("rules", [])
    )


def nearest_goals(keys, board):
    """The optimum and the goals at that distance, or None and no goals."""
    allowed = moves(keys, len(board), len(board[0]))
    front, seen, distance = {flat(board)}, set(), 0
    while front:
        if goals := {cells for cells in front if is_goal(keys, cells, board)}:
            return distance, goals
        seen |= front
        front = {after for cells in front for after in neighbours(keys, cells, allowed)} - seen
        distance += 1
    return None, set()


def replay(keys, board, plan):
    allowed, cells = moves(keys, len(board), len(board[0])), flat(board)
    for name in plan:
        cells = played(cells, allowed[name])
    return cells


def solves(keys, board, plan):
    """Whether the guard allows each move of the plan, and the plan ends on a goal."""
    allowed = moves(keys, len(board), len(board[0]))
    cells = flat(board)
    for name in plan:
        cells = next(neighbours(keys, cells, {name: allowed[name]}), None)
        if cells is None:
            return False
    return is_goal(keys, cells, board)


def boards_within(keys, board, length):
    """Every board that a plan of at most this length makes."""
    allowed = moves(keys, len(board), len(board[0]))
    seen = {flat(board)}
    front = set(seen)
    for _ in range(length):
        front = {after for cells in front for after in neighbours(keys, cells, allowed)} - seen
        seen |= front
    return seen


def arrangements(keys, board):
    """Every order of the board's tiles that is a goal, whether or not the moves can make it."""
    return {cells for cells in set(permutations(flat(board))) if is_goal(keys, cells, board)}
