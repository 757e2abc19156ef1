"""`bound`, for the cost of a plan: the witness names *jobs* that every plan must do.

A *piece* is a tile, numbered by the cell where it starts. A *lookup* adds up a weight for each piece on its
cell, and gives that sum a value. From the values of its lookups, a job knows the least that it still costs,
on any board. Only some moves can lower that. Jobs that share no move add up, and of jobs that do, the dearest
counts. The witness only chooses the jobs: what each costs is worked out here.
"""

import operator
from array import array
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import chain, permutations, product
from math import ceil
from typing import Any, NamedTuple

from .basics import Ints, Machine, Table, TooLarge, indices, require
from .equations import summed
from .grid import is_odd

FAR = 255  # in a table: this far from the goal, or farther
MOST_ENTRIES = 1 << 27


class Job(NamedTuple):
    moves: set[int]
    lookups: list[Any]  # each a function of a piece and a cell, and a function or a table of their sum
    cost: Callable[[int], int]
    facts: Table


def spread(table: Ints, level: int, back: Ints, fees: Ints, cells: Ints, n: int, cap: int, most: int) -> int:
    """Take each move back from each entry of this level. An index has a digit, below n, for each piece."""
    moves, deepest = len(back) // n, 0
    for index in range(len(table)):
        if table[index] == level:
            rest = index
            for piece in range(len(cells) - 1, -1, -1):
                rest, cells[piece] = rest // n, rest % n
            for move in range(moves):
                before = fee = 0
                for piece in range(len(cells)):
                    before = before * n + back[cells[piece] * moves + move]
                    fee += fees[piece] * (back[cells[piece] * moves + move] != cells[piece])
                if fee <= most and level + min(fee, cap) < table[before]:
                    table[before] = level + min(fee, cap)
                    deepest = max(deepest, table[before])
    return deepest


class Jobs:
    """The jobs of a witness, in `groups` that share no move. Each kind of step has a method."""

    def __init__(self, puzzle: Any, witness: list[Table], machine: Machine) -> None:
        self._puzzle, self._machine = puzzle, machine
        self._trips = [move.trips for move in puzzle.moves]
        kinds = {"cut": self._sums, "distance": self._walks, "arc": self._walks, "patterns": self._patterns}
        self.each = [kinds[step["kind"]](step) for step in witness if step["kind"] in kinds]
        self.groups: list[list[Job]] = []
        for job in self.each:
            apart = [group for group in self.groups if not any(other.moves & job.moves for other in group)]
            self.groups = [*apart, [*chain(*(group for group in self.groups if group not in apart)), job]]
        self.parity = None  # of every plan's length: an odd number of odd permutations is odd
        if {"kind": "length parity"} in witness:
            require(all(map(is_odd, self._trips)), "it uses the parity of the length, but some move is even")
            self.parity = int(puzzle.goal_is_odd())

    def cost(self, job: Job) -> int:
        cells = range(self._puzzle.size)
        sums = [(sum(map(weight, cells, cells)), value) for weight, value in job.lookups]
        return job.cost(sum(value(total) if callable(value) else value[total] for total, value in sums))

    def _in_moves(self, reach: int) -> Callable[[int], int]:
        return lambda value: (value + reach - 1) // reach * int(self._puzzle.least_cost)

    def _sums(self, step: Table) -> Job:
        """Sums that are fixed on every finished board. Each that is wrong takes a move that changes it."""
        equations = [summed(self._puzzle, each) for each in step.get("equations") or [step]]
        start, most = self._puzzle.start, 1 if equations[1:] else FAR  # a lone sum's value is its error
        changed = Counter[int]()  # by move: how many of the sums it changes
        lookups: list[Any] = []
        for equation, factors in ((each, each.by_cell) for each in equations):
            for move, trips in enumerate(self._trips):
                changed[move] += any(factors[a] != factors[b] for a, b in trips.items())
            weight = partial(lambda e, f, piece, cell: e.reduced(f[cell] * start[piece]), equation, factors)
            error = partial(lambda e, total: min(abs(e.reduced(total - e.total)), most), equation)
            lookups.append((weight, error))
        cost = self._in_moves(max([1, *changed.values()]))
        return Job(set(+changed), lookups, lambda x: cost(min(x, len(lookups))), {"equations": equations})

    def _walks(self, step: Table) -> Job:
        """A piece has a weight in each row or column, but none at its ends. A move sheds only so much."""
        puzzle = self._puzzle
        line_of = [place[["rows", "columns"].index(step["axis"])] for place in puzzle.grid.places]
        tables = [[abs(operator.index(weight)) for weight in table] for table in step["tables"]]
        weights = [tables[step["tiles"][piece]] for piece in range(puzzle.size)]
        heavy = [(tile, table) for tile, table in zip(puzzle.start, weights) if any(table)]
        require(not any(x[line_of[end]] for tile, x in heavy for end in puzzle.ends(tile)), "an end weighs")
        most_moving = len(heavy)
        if step["gap"] is not None:
            puzzle.require_gap(step["gap"])
            most_moving = 2 if step["gap"] in dict(heavy) else 1
        most_lost = cache(lambda before, after: max(0, *(table[before] - table[after] for table in tables)))
        by_trip = ([most_lost(line_of[a], line_of[b]) for a, b in trips.items()] for trips in self._trips)
        losses = [sum(sorted(each, reverse=True)[:most_moving]) for each in by_trip]
        moves, reach = {move for move, loss in enumerate(losses) if loss}, max([1, *losses])
        lookup = lambda piece, cell: weights[piece][line_of[cell]], int
        return Job(moves, [lookup], self._in_moves(reach), {"reach": reach})

    def _table(self, cap: int, most: int, members: list[Any]) -> Ints:
        """What it costs to bring some pieces to their ends, from anywhere. Each has its ends and its fee."""
        size = self._puzzle.size
        back = array("i", chain(*zip(*(move.play(list(range(size))) for move in self._puzzle.moves))))
        if (key := repr((size, back, cap, most, members))) not in self._machine.tables:
            table, fees = array("B", [FAR]) * size ** len(members), array("i", [x for _, x in members])
            for cells in product(*(ends for ends, _ in members)):
                table[sum(cell * size**digit for digit, cell in enumerate(reversed(cells)))] = 0
            run = self._machine.kernel(spread, len(table) * len(self._trips))
            level = deepest = 0
            while level <= deepest:
                deepest = max(deepest, run(table, level, back, fees, fees[:], size, cap, most))
                level += 1
            self._machine.tables[key] = table
        return self._machine.tables[key]

    def _patterns(self, step: Table) -> Job:
        """A *pattern* keeps a few pieces, and forgets the rest. Every plan brings those few to their ends.
        For a move, a pattern pays the fees of its pieces that travel, but at most the `cap`. No piece is in
        two patterns, so the move's real cost is at least some `rate` times what they pay together."""
        puzzle, patterns, cap = self._puzzle, step["pieces"], step["cap"]
        kept = set(indices(chain(*patterns), puzzle.size, "a piece"))
        fees = [max(1, step["fees"][piece]) * (piece in kept) for piece in range(puzzle.size)]
        indices({cap, *fees}, FAR, "a fee")
        require(sum(puzzle.size ** len(x) for x in patterns) < MOST_ENTRIES, "too many entries", TooLarge)
        loads = set()  # what a move may cost, with the fees that it then carries
        for toll, count in {(puzzle.toll(move), len(move.trips)) for move in puzzle.moves}:
            pairs = permutations(zip(puzzle.start, fees), 2) if toll.size == 2 else ()
            loads |= {(toll.price((a, b)), x + y) for (a, x), (b, y) in pairs if toll.price((a, b))}
            loads |= {(toll.least, sum(sorted(fees)[-count:]))} if toll.size > 2 else set()
        rate = min([Fraction(price, min(x, cap * len(patterns))) for price, x in loads if x], default=0)
        members = [[(puzzle.ends(puzzle.start[x]), fees[x]) for x in pattern] for pattern in patterns]
        tables = self._machine.each(partial(self._table, cap, max([0, *(x for _, x in loads)])), members)
        strides = [Counter({x: puzzle.size**k for k, x in enumerate(each[::-1])}) for each in patterns]
        weights = [partial(lambda stride, piece, cell: stride[piece] * cell, each) for each in strides]
        return Job(set(range(len(self._trips))), list(zip(weights, tables)), lambda x: ceil(x * rate), {})


def check_bound(puzzle: Any, witness: list[Table], limit: int, machine: Machine) -> Table:
    require("patterns" not in [step["kind"] for step in witness], "patterns are only for a search")
    jobs, price = Jobs(puzzle, witness, machine), puzzle.least_cost
    needed = sum(max(map(jobs.cost, group)) for group in jobs.groups) // price
    needed = max(needed, int(not puzzle.is_goal(puzzle.start)))
    length = needed + (jobs.parity not in (None, needed % 2))
    require(length * price > limit, f"the bound is {length * price}, which is below the cost")
    facts = [job.facts | {"needs": jobs.cost(job) // price} for job in jobs.each]
    return {"jobs": facts, "needed": needed, "length": length, "price": price}
