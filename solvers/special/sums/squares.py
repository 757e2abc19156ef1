"""The classical magic squares, of 0 to n² - 1. One is an answer only if it passes the puzzle's own rules."""

from collections.abc import Iterator

from gridproof.models import values
from gridproof.models.errors import Unsupported
from gridproof.models.findings import Fill, Finding, GaveUp
from gridproof.models.problem import FillProblem
from gridproof.models.rules import tree
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Options

_LUX = {"L": ((3, 0), (1, 2)), "U": ((0, 3), (1, 2)), "X": ((0, 3), (2, 1))}


def _siamese(n: int) -> list[int]:
    """For odd orders. Opposite cells add up alike."""
    return [n * ((y + x + (n + 1) // 2) % n) + (y + 2 * x + 1) % n for y in range(n) for x in range(n)]


def _by_knights_moves(n: int) -> list[int]:
    """Pandiagonal, for orders prime to 6."""
    return [n * ((2 * y + x) % n) + (y + 2 * x) % n for y in range(n) for x in range(n)]


def _by_crosses(n: int) -> list[int]:
    """For multiples of 4: the cells on the diagonals of each 4×4 block count down, and the others up."""
    is_inner = [at % 4 in (1, 2) for at in range(n)]
    return [
        n * y + x if is_inner[y] != is_inner[x] else n * (n - y) - 1 - x for y in range(n) for x in range(n)
    ]


def _most_perfect(n: int) -> list[int]:
    """Pandiagonal, for multiples of 4."""
    digits = [*range(n // 2), *range(n - 1, n // 2 - 1, -1)]
    by_parity = digits, [n - 1 - digit for digit in digits]
    return [n * by_parity[y % 2][x] + by_parity[x % 2][y] for y in range(n) for x in range(n)]


def _by_lux(n: int) -> list[int]:
    """Conway's method for twice an odd order: each cell of the odd square becomes four."""
    half, middle = n // 2, n // 4
    letters = [[letter] * half for letter in "L" * (middle + 1) + "U" + "X" * (middle - 1)]
    letters[middle][middle], letters[middle + 1][middle] = "U", "L"
    odd = _siamese(half)
    return [
        4 * odd[y // 2 * half + x // 2] + _LUX[letters[y // 2][x // 2]][y % 2][x % 2]
        for y in range(n)
        for x in range(n)
    ]


def _is_empty_square(problem: FillProblem) -> bool:
    """Whether it has no givens, holds each of its values once, and has an equality among its rules."""
    return (
        problem.shape.is_square
        and problem.givens.count(None) == problem.shape.size == values.size(problem.values)
        and any(isinstance(condition.test, tree.Equal) for condition in problem.conditions)
        and all_cells_differ(problem)
    )


EMPTY_SQUARE = Need(
    _is_empty_square, "it fills an empty square, if one of the classical magic squares meets the rules"
)


def fills(problem: FillProblem) -> Iterator[tuple[int, ...]]:
    n, in_order = problem.shape.width, list(problem.values)
    by_remainder = {0: [_by_crosses, _most_perfect], 2: [_by_lux] * (n > 2)}
    for method in by_remainder.get(n % 4, [_siamese, _by_knights_moves]):
        if not problem.broken_condition(board := tuple(map(in_order.__getitem__, method(n)))):
            yield board


def solve(problem: FillProblem, options: Options) -> Iterator[Finding]:
    """The first classical square that meets the rules."""
    board = next(fills(problem), None)
    if board is None:
        raise Unsupported(EMPTY_SQUARE.refusal)
    yield Fill(board)
    if problem.cost is not None:
        yield GaveUp("a construction does not seek the cheapest fill")
