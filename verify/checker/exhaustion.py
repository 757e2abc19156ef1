"""`exhaustion`: search the whole space, as plainly as it can be done.

A move puzzle is searched by Dijkstra's algorithm, and a fill by backtracking. For a fill, a witness may give
the order of the cells, and sums of equations, each of which decides the last of its cells.
"""

import operator
from heapq import heappop, heappush
from itertools import filterfalse
from typing import Any

from .basics import Disproved, Machine, Table, TooLarge, indices, require
from .equations import summed
from .puzzle import Question, all_hold, fits_stock
from .terms import Term, distinct, equal, is_cell, reader, terms_in

_MOST_CELLS, _MOST_TRIES = 100_000_000, 5_000_000  # these may grow, and never shrink
_TOO_LARGE = "the space is too large to search by exhaustion"


def exhaust_moves(question: Question, machine: Machine) -> Table:
    puzzle, limit, besides = question
    require(len(puzzle.moves) * puzzle.size < _MOST_CELLS, _TOO_LARGE, TooLarge)
    pick, cells = operator.itemgetter, range(puzzle.size)
    ways = [(pick(*move.cells), puzzle.toll(move).price, pick(*move.play([*cells]))) for move in puzzle.moves]
    least = {puzzle.start: 0}  # the least cost of each board, so far
    waiting = [(0, puzzle.start)]
    while waiting and (limit is None or waiting[0][0] <= limit):
        cost, board = heappop(waiting)
        require(not puzzle.is_goal(board) or board in besides, f"a goal lies at a cost of {cost}", Disproved)
        require(len(least) * (puzzle.size + 30) < _MOST_CELLS, _TOO_LARGE, TooLarge)
        machine.pause(len(ways))
        for moved, price_of, play in ways if cost == least[board] != limit else ():
            if price := price_of(moved(board)):
                after, total = play(board), cost + price
                if total < least.get(after, total + 1) and all_hold(puzzle.always, after):
                    least[after] = total
                    heappush(waiting, (total, after))
    return {"boards": len(least)}


def exhaust_fills(question: Question, witness: list[Table], machine: Machine) -> Table:
    puzzle, limit, besides = question
    order = indices(witness[0]["cells"] if witness else range(puzzle.size), puzzle.size, "a cell")
    require(len(order) == puzzle.size, "its order leaves out a cell")
    place_of = {cell: place for place, cell in enumerate(order)}

    def due(value: Any) -> int:
        return max((place_of[cell] for term in terms_in([value]) for cell in term.cells), default=0)

    tests_at: list[list[Term]] = [[] for _ in order]
    rivals: list[list[Term]] = [[] for _ in order]  # by cell: those before it from which it must differ
    for test in puzzle.tests(limit):
        tests_at[due(test)].append(test)
        items = sorted(test.parts[0], key=due) if test.op in (distinct, equal, fits_stock) else []
        for count in range(2, min(len(items), 100)):  # what it says of its first few items is due sooner
            if test.op is distinct and is_cell(items[count - 1]):
                rivals[items[count - 1].parts[0]] += filter(is_cell, items[: count - 1])
            else:
                tests_at[due(items[count - 1])].append(Term(test.op, items[:count], *test.parts[1:]))
    deciding = {}  # by cell: its weight, the other cells with theirs, and the total
    for equation in (summed(puzzle, {"premises": step["premises"]}) for step in witness[1:]):
        last = max(weights := equation.by_cell, key=place_of.__getitem__)
        deciding[last] = weights.pop(last), list(weights.items()), equation.total
    board, takens = [0] * puzzle.size, list(map(reader, rivals))

    def choices(cell: int) -> Any:
        values = puzzle.domain(cell)
        if cell in deciding:
            own_weight, others, total = deciding[cell]
            value, rest = divmod(total - sum([weight * board[at] for at, weight in others]), own_weight)
            values = [value] if not rest and value in values else []
        return filterfalse(takens[cell](board).__contains__, values) if values else ()

    require(not deciding or isinstance(next(iter(puzzle.values)), int), "it adds up texts")
    untried, tries = [choices(order[0])], 0  # for each cell, up to the current one
    while untried:
        place = len(untried) - 1
        for value in untried[place]:
            board[order[place]], tries = value, tries + 1
            if tries % 1000 == 0:
                require(tries <= _MOST_TRIES, _TOO_LARGE, TooLarge)
                machine.pause(1000)
            if all_hold(tests_at[place], board):
                if place + 1 < len(board):
                    untried.append(choices(order[place + 1]))
                    break
                require(tuple(board) in besides, f"the fill {board} meets the rules", Disproved)
        else:
            untried.pop()
    return {"tries": tries}
