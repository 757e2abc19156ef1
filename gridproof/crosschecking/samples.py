"""Boards for `crosscheck` to try: seeded random ones, or all there are."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from math import perm
from random import Random

from gridproof.generating.walks import laid_on_target, walk_back
from gridproof.models import values
from gridproof.models.errors import InputError
from gridproof.models.permutations import count_orderings, orderings
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.classes import merge_classes, real_tiles
from gridproof.models.shape import Rows, Shape
from gridproof.models.structure.tiles import all_cells_differ
from gridproof.solving.search import Search, has_answer

_MOST_BOARDS = 100_000
_LONGEST_SCRAMBLE = 6
_CONTEST_CELLS = (1, 3, 5, 6, 7)  # those that the magic square contest gives
_MOST_SHUFFLED = 400_000  # in a larger space a random board lies too far out for any model to prove


def random_boards(problem: Problem, search: Search) -> Iterator[Rows]:
    """Seeded boards of the problem's shape and tiles, without end."""
    random = Random(search.settings.seed)
    if isinstance(problem, FillProblem):
        return _random_fills(problem, search, random)
    return _scrambles(problem, random)


def _stays_near(problem: MoveProblem) -> bool:
    return problem.target is not None and count_orderings(problem.start) > _MOST_SHUFFLED


def about_random_boards(problem: Problem) -> str:
    """What `random_boards` draws, in words."""
    if isinstance(problem, FillProblem):
        return "random parts of a fill, about half of them with one given changed"
    if _stays_near(problem):
        return f"scrambles of 1 to {_LONGEST_SCRAMBLE} random moves, since no model could solve a shuffle"
    return "random shuffles of the tiles"


def about_all_boards(problem: Problem) -> str:
    """What `all_boards` gives, in words."""
    if isinstance(problem, FillProblem):
        return "all choices of values for the given cells"
    return "all orderings of the tiles, but for those that nothing tells apart"


def _scrambles(problem: MoveProblem, random: Random) -> Iterator[Rows]:
    while True:
        if _stays_near(problem):
            board = laid_on_target(problem, random)
            walk_back(problem, board, random.randint(1, _LONGEST_SCRAMBLE), random)
        else:
            board = list(problem.start)
            random.shuffle(board)
        yield problem.rows(board)


def _random_fills(problem: FillProblem, search: Search, random: Random) -> Iterator[Rows]:
    """Parts of a real fill, half of them with one given changed: random givens alone nearly always clash."""
    solved = search.settle(problem, until=has_answer).board
    cells = range(problem.shape.size)

    def any_value() -> int:
        return problem.values[random.randrange(values.size(problem.values))]

    def other_cell() -> int | None:
        is_repair = problem.cost is not None and set(problem.givens) == {None}  # it starts from a full board
        return any_value() if is_repair else None

    while True:
        fill = list(problem.codes(solved)) if solved else [any_value() for _ in cells]
        kept = random.sample(cells, random.randint(len(cells) // 3, len(cells) * 2 // 3))
        if kept and random.random() < 0.5:
            fill[kept[0]] = any_value()
        yield problem.rows_with_blanks([fill[cell] if cell in kept else other_cell() for cell in cells])


def _require_few(count: int) -> None:
    if count > _MOST_BOARDS:
        raise InputError(f"there are more than {_MOST_BOARDS:,} boards to try; use --random N")


def all_boards(problem: Problem, names_start: bool = False) -> Iterator[Rows]:
    """One board for each arrangement of the tile classes; for a fill, every choice of its givens.

    Where a rule names `start`, each board has classes of its own, so no tiles are merged.
    """
    if isinstance(problem, FillProblem):
        yield from _all_givens(problem)
        return
    merged = problem.start if names_start else merge_classes(problem).start
    _require_few(count_orderings(merged))
    yield from (problem.rows(real_tiles(leaders, merged, problem.start)) for leaders in orderings(merged))


def _all_givens(problem: FillProblem) -> Iterator[Rows]:
    cells: Sequence[int] = [cell for cell, given in enumerate(problem.givens) if given is not None]
    if not cells and problem.shape != Shape(3, 3):
        raise InputError("--all needs a board, whose givens show which cells to vary")
    cells = cells or _CONTEST_CELLS
    choices: Iterator[tuple[int, ...]]
    if all_cells_differ(problem):
        _require_few(perm(values.size(problem.values), len(cells)))
        choices = permutations(problem.values, len(cells))
    else:
        _require_few(values.size(problem.values) ** len(cells))
        choices = product(problem.values, repeat=len(cells))
    for tiles in choices:
        givens = dict(zip(cells, tiles))
        yield problem.rows_with_blanks([givens.get(cell) for cell in range(problem.shape.size)])
