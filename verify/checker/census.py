"""`table`: work out the distance of every board that can reach a goal, by a search back from the goals.

The certificate lists just the goals, with one byte for each cell: the place of its tile among the different
tiles. The claim says how many boards lie at each distance. That no goal is missing is a question of its own.
"""

from array import array
from collections import Counter
from heapq import heappop, heappush
from math import factorial, prod
from typing import Any

from .basics import Ints, Machine, Table, TooLarge, require
from .puzzle import Question, all_hold
from .rules import names_in, parsed

MOST_KEPT, MOST_CODED = 5_000_000, 100_000_000  # boards; these may grow, and never shrink


def has_codes(puzzle: Any) -> bool:
    """A board's *code* has a digit for each cell. For plain moves and short codes, a bit a code is enough."""
    return bool(
        puzzle.is_plain and len(puzzle.stock) ** puzzle.size <= 2**32 and _orderings(puzzle) <= MOST_CODED
    )


def _orderings(puzzle: Any) -> int:
    return factorial(puzzle.size) // prod(map(factorial, puzzle.stock.values()))


def reach_back(
    weights: Ints, base: int, seen: Ints, digits: Ints, queue: Ints, first: int, stop: int, end: int
) -> int:
    """Queue each unseen code that is one move before a code of this stretch, and give the queue's new end."""
    for at in range(first, stop):
        rest = queue[at]
        for cell in range(len(digits)):
            rest, digits[cell] = rest // base, rest % base
        for move in range(len(weights) // len(digits)):
            code = 0
            for cell in range(len(digits)):
                code += digits[cell] * weights[move * len(digits) + cell]
            if not seen[code >> 3] >> (code & 7) & 1:
                seen[code >> 3] |= 1 << (code & 7)
                queue[end] = code
                end += 1
    return end


def _breadth_first(
    puzzle: Any, goals: set[bytes], hardest: bytes, machine: Machine
) -> tuple[list[int], bool]:
    """How many boards lie at each distance, and whether this one is among the farthest."""
    base, cells = len(puzzle.stock), range(puzzle.size)
    *codes, hardest_code = (sum(board[cell] * base**cell for cell in cells) for board in [*goals, hardest])
    weights = array("q", [base**source for move in puzzle.moves for source in move.play(list(cells))])
    seen, queue = array("B", [0]) * (base**puzzle.size // 8 + 1), array("I", [0]) * _orderings(puzzle)
    for at, code in enumerate(codes):
        seen[code >> 3] |= 1 << (code & 7)
        queue[at] = code
    run = machine.kernel(
        reach_back, len(queue) * len(weights) / 10, weights, base, seen, array("q", cells), queue
    )
    sizes, first, end = [], 0, len(codes)
    while first < (stop := end):
        for at in range(first, stop, 100_000):  # machine code holds back Ctrl-C
            end = run(at, min(at + 100_000, stop), end)
        sizes.append(stop - first)
        first = stop
    return sizes, bool(sizes) and hardest_code in queue[end - sizes[-1] : end]


def _cheapest_first(puzzle: Any, goals: set[bytes], hardest: bytes) -> tuple[list[int], bool]:
    """The same for any moves, by Dijkstra's algorithm."""
    tiles = sorted(puzzle.stock)
    undoings = [bytes(move.trips.get(cell, cell) for cell in range(puzzle.size)) for move in puzzle.moves]
    least, waiting = dict.fromkeys(goals, 0), [(0, goal) for goal in sorted(goals)]
    while waiting:
        distance, board = heappop(waiting)
        if distance > least[board] or not all_hold(puzzle.always, [tiles[place] for place in board]):
            continue
        require(len(least) <= MOST_KEPT and distance < 32_000, "its census is too large", TooLarge)
        padded = board.ljust(256)
        for move, undoing in zip(puzzle.moves, undoings):
            before = undoing.translate(padded)
            price = puzzle.is_plain or puzzle.toll(move).price(tuple(tiles[before[x]] for x in move.cells))
            if price and distance + price < least.get(before, 1e999):
                least[before] = distance + price
                heappush(waiting, (distance + price, before))
    sizes = Counter(least.values())
    greatest = max(sizes, default=-1)
    return [sizes[distance] for distance in range(greatest + 1)], least.get(hardest) == greatest


def check_census(puzzle: Any, merged: Any, claim: Any, machine: Machine) -> tuple[Table, list[Question]]:
    """The facts, and the question whether there is a goal that the list lacks. `merged` has its tiles."""
    further = claim.moves, claim.lower_bound, claim.unique, claim.count, claim.others or None, claim.clash
    require(claim.status == "solved" and further == (None,) * 6, "a census goes with no other claim")
    reads_start = any("start" in names_in(parsed(text)) for text in puzzle.keys.get("always", []))
    require(puzzle.size <= 256 and not reads_start, "it has over 256 cells, or `always` names `start`")
    counts, table, tiles = claim.distances, claim.proofs[0].table or b"", sorted(merged.stock)
    listed = {table[at : at + puzzle.size] for at in range(0, len(table), puzzle.size)}
    stock = sorted(map(tiles.index, merged.start))
    require(all(sorted(board) == stock for board in listed), "its table has a board of other tiles")
    goals = frozenset(tuple(tiles[at] for at in board) for board in listed)
    require(all(map(merged.is_goal, goals)), "its table has a board at distance 0 that is no goal")

    board = puzzle.board_of(claim.board) if counts else puzzle.start
    require(Counter(board) == puzzle.stock, "its board has other tiles than the start")
    place_of = dict(zip(puzzle.start, map(tiles.index, merged.start)))
    hardest = bytes(place_of[tile] for tile in board)
    if has_codes(merged):
        sizes, is_hardest = _breadth_first(merged, listed, hardest, machine)
    else:
        sizes, is_hardest = _cheapest_first(merged, listed, hardest)
    copies = _orderings(puzzle) // _orderings(merged)
    require(counts == [size * copies for size in sizes], "its distances are not those that a search finds")
    is_hardest = is_hardest and claim.cost == len(counts) - 1
    require(is_hardest if counts else claim.board is claim.cost is None, "its board is not a hardest one")
    facts = {"boards": sum(sizes), "copies": copies, "unreachable": _orderings(puzzle) - sum(counts)}
    return facts, [] if goals and merged.only_board else [Question(merged.arrangement(), None, goals)]
