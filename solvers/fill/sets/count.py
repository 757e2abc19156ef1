"""Count the squares whose rows, columns and perhaps diagonals all have the same rules, compiled.

The kernel counts the orders of the lines, and does not visit them. Two more symmetries halve its work where
the rules and the givens have them. One exchanges rows and columns. The other is the *complement*, which
exchanges the least value with the greatest, and so on.
"""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, permutations, product
from math import factorial, prod

from gridproof.models import regions
from gridproof.models.findings import Complete, Finding, Tally
from gridproof.models.problem import FillProblem
from gridproof.models.regions import Region
from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.fill.sets import count_kernel as kernel
from gridproof.solvers.fill.sets.count_kernel import ACROSS, ALONG, FILLS, FRAME, HAS_EXAMPLE, LEFT
from gridproof.solvers.fill.sets.lines import Lines, find_lines
from gridproof.solvers.fill.sets.listing import sets_meeting
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import Meter
from gridproof.solvers.search import depth_first

_SPLIT_LEVEL = 1

_search = kernels.Compiled(depth_first.search_of(kernel.TREE), "the count of squares by sets")


class _Square:
    """Values are numbered in the order in which the search places them. The first is the *pivot*."""

    def __init__(self, problem: FillProblem, lines: Lines) -> None:
        self._problem = problem
        shape = problem.shape
        self._rows, self._columns = regions.rows(shape), regions.cols(shape)
        self._has_diagonals = len(lines.totals) > 2 * shape.width
        self._given = {cell: tile for cell, tile in enumerate(problem.givens) if tile is not None}

        values = list(problem.values)
        middle = (len(values) - 1) / 2
        outside_in = sorted(values, key=lambda value: -abs(values.index(value) - middle))
        pivot = next(iter(self._given.values()), outside_in[-1])
        self._values = [pivot, *(value for value in outside_in if value != pivot)]
        self._bit_of = {value: 1 << place for place, value in enumerate(self._values)}

        [totals] = set(lines.totals.values())
        by_rank = sets_meeting(totals, shape.width, range(len(values))).tolist()
        self._sets = [self._renamed(mask, values) for mask in by_rank]
        self._twin_of = dict(zip(self._sets, (self._renamed(mask, values[::-1]) for mask in by_rank)))
        keeps_values = all(values.index(value) == middle for value in (pivot, *self._given.values()))
        if not keeps_values or set(self._twin_of.values()) != set(self._sets):
            self._twin_of = dict(zip(self._sets, self._sets))

    def _renamed(self, mask: int, values: Sequence[int]) -> int:
        return sum(self._bit_of[value] for rank, value in enumerate(values) if mask >> rank & 1)

    def _givens_on(self, line: Region) -> int:
        return sum(self._bit_of[self._given[cell]] for cell in line if cell in self._given)

    def _marked_sets(self) -> list[int]:
        """A set may be any line whose givens are just those that it holds. Twins share a rank."""
        roles = [(kernel.ROW, self._rows), (kernel.COLUMN, self._columns)]
        if self._has_diagonals:
            diagonal, antidiagonal = regions.diagonals(self._problem.shape)
            roles += [(kernel.DIAGONAL, [diagonal]), (kernel.ANTIDIAGONAL, [antidiagonal])]
        allowed = [(role, set(map(self._givens_on, lines))) for role, lines in roles]
        every_given = self._givens_on(tuple(self._given))
        rank_of = {mask: rank for rank, mask in enumerate(self._sets)}
        return [
            mask
            | sum(role for role, givens in allowed if mask & every_given in givens)
            | min(rank_of[mask], rank_of[self._twin_of[mask]]) << kernel.RANK
            for mask in self._sets
        ]

    def _weight_of_first(self, row: int) -> int:
        """Of a row and its twin, the lesser stands for both."""
        twin = self._twin_of[row & kernel.VALUES]
        return 1 if twin == row & kernel.VALUES else 2 * (twin > row & kernel.VALUES)

    def search(self, cores: int) -> tuple[kernel.Square, list[kernel.Path]]:
        """The kernel's tables, and a path for each core."""
        shape = self._problem.shape
        side = shape.width
        sets = self._marked_sets()
        rows = sorted((mask for mask in sets if mask & kernel.ROW), key=lambda mask: not mask & 1)
        unplaced = (sum(not self._givens_on(line) for line in lines) for lines in (self._rows, self._columns))
        givens = [(self._bit_of[tile], *shape.place(cell)) for cell, tile in self._given.items()]
        square = kernel.Square(
            side=side,
            room=len(sets) + 1,
            has_diagonals=int(self._has_diagonals),
            orders=prod(map(factorial, unplaced)),
            givens=array("q", chain(*givens)),
            first_weights=array("q", map(self._weight_of_first, rows)),
            is_transposable=int(any(self._given.keys() <= set(line) for line in regions.diagonals(shape))),
        )

        def path() -> kernel.Path:
            frames, lists = zeros("q", FRAME * (2 * side + 2)), zeros("q", square.room * (4 * side + 2))
            frames[ALONG], frames[ACROSS], frames[LEFT] = len(rows), len(sets), 2**shape.size - 1
            lists[: len(rows)] = array("q", rows)
            lists[square.room : square.room + len(sets)] = array("q", sets)
            return kernel.Path(frames, lists, zeros("q", side), zeros("q", 2 * side + 2), zeros("q", 2))

        return square, [path() for _ in range(cores)]

    def _orders(self, sets: Sequence[int], lines: Sequence[Region]) -> list[tuple[int, ...]]:
        givens = list(map(self._givens_on, lines))
        return [
            order for order in permutations(sets) if all(own & ~mask == 0 for own, mask in zip(givens, order))
        ]

    def board(self, example: Sequence[int]) -> tuple[int, ...]:
        """A fill that has these sets as its lines."""
        side = len(self._rows)
        diagonal, antidiagonal = example[2 * side :]
        orders = (
            self._orders(example[:side], self._rows),
            self._orders(example[side : 2 * side], self._columns),
        )
        for rows, columns in product(*orders):
            if not self._has_diagonals or all(
                row & column & diagonal and row & opposite & antidiagonal
                for row, column, opposite in zip(rows, columns, reversed(columns))
            ):
                return tuple(
                    self._values[(row & column).bit_length() - 1] for row, column in product(rows, columns)
                )
        raise AssertionError("the count has lines that fit no order")


def tallies(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """They add up to the fills in the share `settings.part`. The givens must be distinct, and allowed."""
    square = _Square(problem, find_lines(problem))
    tables, paths = square.search(request.budget.cores)
    walks = depth_first.start_each(paths, tables.side, _SPLIT_LEVEL, request.settings.part)
    meter.wait_for(_search)
    example = None
    for _ in depth_first.Walks(_search.given(tables), walks).rounds(meter, nodes_a_step=10):
        for path in paths:
            if path.totals[HAS_EXAMPLE]:
                example = example or square.board(path.example)
                yield Tally(path.totals[FILLS], example)
                path.totals[FILLS] = 0
    yield Complete()
