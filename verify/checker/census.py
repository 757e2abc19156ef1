"""`table`: the distance of every board that can reach a goal, checked move by move with no search.

Suppose that the boards at distance 0 are just the goals. Suppose that for each move from any board to a
listed one, the first is listed too, and at most the move's cost further out. Then no board is nearer than the
table says, and one that it leaves out reaches no goal. Suppose also that each board but a goal has a move
that lowers its distance by just the move's cost. Then no board is further than the table says.

The table has one byte for each cell of each board, the place of its tile among the different tiles. The
boards come in the order of their distances, and the claim says how many lie at each.
"""

from collections import Counter
from math import factorial, prod
from typing import Any

from .basics import Table, require
from .puzzle import Question, all_hold
from .rules import names_in, parsed


def _require_consistent(puzzle: Any, distances: dict[bytes, int], tiles: list[Any]) -> None:
    undoings = [bytes(move.trips.get(cell, cell) for cell in range(puzzle.size)) for move in puzzle.moves]
    without_a_way = {board for board, distance in distances.items() if distance}
    for board, distance in distances.items():
        padded = board.ljust(256)
        may_be_reached = not puzzle.always or all_hold(puzzle.always, [tiles[place] for place in board])
        for move, undoing in zip(puzzle.moves, undoings) if may_be_reached else ():
            before = undoing.translate(padded)
            price = puzzle.is_plain or puzzle.toll(move).price(tuple(tiles[before[x]] for x in move.cells))
            if price and (listed := distances.get(before, 1e999)) >= distance + price:
                require(listed == distance + price, "its table leaves out a board, or puts one too far out")
                without_a_way.discard(before)
    require(not without_a_way, "its table puts a board nearer to the goals than any move allows")


def check_census(puzzle: Any, merged: Any, claim: Any) -> tuple[Table, list[Question]]:
    """The facts, and the question whether there is a goal that the table lacks. `merged` has its tiles."""
    further = claim.moves, claim.lower_bound, claim.unique, claim.count, claim.others or None, claim.clash
    require(claim.status == "solved" and further == (None,) * 6, "a census goes with no other claim")
    reads_start = any("start" in names_in(parsed(text)) for text in puzzle.keys.get("always", []))
    require(puzzle.size <= 256 and not reads_start, "it has over 256 cells, or `always` names `start`")
    size, counts, table = puzzle.size, claim.distances, claim.proofs[0].table or b""
    every, kinds = (factorial(size) // prod(map(factorial, each.stock.values())) for each in (puzzle, merged))
    copies, tiles = every // kinds, sorted(merged.stock)
    are_counts = all(count >= 0 and count % copies == 0 for count in counts) and counts[-1:] != [0]
    require(are_counts and sum(counts) * size == len(table) * copies, "its distances do not fit its table")
    boards = (table[at : at + size] for at in range(0, len(table), size))
    distances = {next(boards): far for far, count in enumerate(counts) for _ in range(count // copies)}
    stock = sorted(map(tiles.index, merged.start))
    require(len(distances) * size == len(table), "its table lists a board twice")
    require(all(sorted(board) == stock for board in distances), "its table has a board of other tiles")
    goals = frozenset(tuple(tiles[at] for at in board) for board, far in distances.items() if not far)
    require(all(map(merged.is_goal, goals)), "its table has a board at distance 0 that is no goal")
    _require_consistent(merged, distances, tiles)

    hardest = puzzle.board_of(claim.board) if counts else puzzle.start
    require(Counter(hardest) == puzzle.stock, "its board has other tiles than the start")
    place_of = dict(zip(puzzle.start, map(tiles.index, merged.start)))
    is_hardest = distances.get(bytes(map(place_of.__getitem__, hardest))) == claim.cost == len(counts) - 1
    require(is_hardest if counts else claim.board is claim.cost is None, "its board is not a hardest one")
    facts = {"boards": len(distances), "copies": copies, "unreachable": every - sum(counts)}
    return facts, [] if goals and merged.only_board else [Question(merged.arrangement(), None, goals)]
