"""The classical magic squares, which formulas give with no search.

Each construction lays out 0 to n² - 1, row by row. Most write a number as two digits in base n, and see to it
that each digit has the same sum along every line. The puzzle's values then take the places of those numbers,
in order. Nothing rests on the formulas: a square is an answer only if it passes the puzzle's own rules.
"""

from collections.abc import Callable, Iterator
from itertools import product

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Fill, Finding, GaveUp
from gridproof.models.problem import FillProblem
from gridproof.models.rules import tree
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.solvers.request import AUTO, Request
from gridproof.solvers.schedule.engine import Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook

_Construction = Callable[[int], Iterator[int]]

# The order in which each of Conway's letters counts through a 2×2 block.
_LUX = {"L": ((3, 0), (1, 2)), "U": ((0, 3), (1, 2)), "X": ((0, 3), (2, 1))}


def _cells(n: int) -> Iterator[tuple[int, int]]:
    """The row and the column of each cell, in reading order."""
    return product(range(n), range(n))


def _siamese(n: int) -> Iterator[int]:
    """For odd orders. Opposite cells add up alike."""
    for row, column in _cells(n):
        high_digit = (row + column + (n + 1) // 2) % n
        low_digit = (row + 2 * column + 1) % n
        yield n * high_digit + low_digit


def _by_knights_moves(n: int) -> Iterator[int]:
    """Pandiagonal, for orders prime to 6."""
    for row, column in _cells(n):
        high_digit = (2 * row + column) % n
        low_digit = (row + 2 * column) % n
        yield n * high_digit + low_digit


def _by_crosses(n: int) -> Iterator[int]:
    """For multiples of 4: the cells on the diagonals of each 4×4 block count down, and the others up."""
    is_inner = [line % 4 in (1, 2) for line in range(n)]
    largest = n * n - 1
    for cell, (row, column) in enumerate(_cells(n)):
        is_on_diagonal = is_inner[row] == is_inner[column]
        yield largest - cell if is_on_diagonal else cell


def _most_perfect(n: int) -> Iterator[int]:
    """Pandiagonal, for multiples of 4. Every other line takes the complements of the digits."""
    digits = [*range(n // 2), *reversed(range(n // 2, n))]
    complements = [n - 1 - digit for digit in digits]
    for row, column in _cells(n):
        high_digit = complements[column] if row % 2 else digits[column]
        low_digit = complements[row] if column % 2 else digits[row]
        yield n * high_digit + low_digit


def _lux_letters(n: int) -> list[list[str]]:
    """For odd n: rows of L down to the middle, one of U, and then X. The middle L trades with the U below."""
    middle = n // 2
    letter_of_row = "L" * (middle + 1) + "U" + "X" * (middle - 1)
    letters = [[letter] * n for letter in letter_of_row]
    letters[middle][middle] = "U"
    letters[middle + 1][middle] = "L"
    return letters


def _by_lux(n: int) -> Iterator[int]:
    """Conway's method for twice an odd order: each cell of the odd square becomes a block of four."""
    half = n // 2
    odd_square = list(_siamese(half))
    letters = _lux_letters(half)
    for row, column in _cells(n):
        block_row, down = divmod(row, 2)
        block_column, across = divmod(column, 2)
        least_in_block = 4 * odd_square[block_row * half + block_column]
        letter = letters[block_row][block_column]
        yield least_in_block + _LUX[letter][down][across]


def _constructions(n: int) -> list[_Construction]:
    """Those that are worth trying for this order. No square of order 2 is magic."""
    if n % 2 == 1:
        return [_siamese, _by_knights_moves]
    if n % 4 == 0:
        return [_by_crosses, _most_perfect]
    return [_by_lux] if n > 2 else []


def _is_empty_square(problem: FillProblem) -> bool:
    """Whether it has no givens, holds each of its values once, and has an equality among its rules."""
    return (
        problem.shape.is_square
        and not problem.shape.holes
        and problem.givens.count(None) == problem.shape.size == values.size(problem.values)
        and any(isinstance(condition.test, tree.Equal) for condition in problem.conditions)
        and all_cells_differ(problem)
    )


_EMPTY_SQUARE = Need(
    _is_empty_square, "it fills an empty square, if one of the classical magic squares meets the rules"
)


def solve(problem: FillProblem, request: Request, meter: Meter) -> Iterator[Finding]:
    """The first classical square that meets the rules, written in the puzzle's own values."""
    n = problem.shape.width
    ascending = list(problem.values)
    for construct in _constructions(n):
        board = tuple(ascending[rank] for rank in construct(n))
        if not problem.broken_condition(board):
            yield Fill(board)
            if problem.cost is not None:
                yield GaveUp("a construction does not seek the cheapest fill")
            return
    raise Unsupported(_EMPTY_SQUARE.refusal)


def _outlook(problem: FillProblem, request: Request) -> Outlook | None:
    """A plain run is to fill the board by search."""
    return None if request.settings.plain and request.settings.backend == AUTO else Outlook.SURE


ENGINE = Engine(solve=solve, needs=[_EMPTY_SQUARE], outlook=_outlook)
