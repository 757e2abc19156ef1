"""The two engines that take lines as sets. Their searches need numpy, and so are imported late."""

from collections.abc import Iterator

from gridproof.models import regions, values
from gridproof.models.problem import FillProblem
from gridproof.models.reductions import totals
from gridproof.models.structure.linear import linear_form
from gridproof.models.structure.tiles import givens_clash
from gridproof.solvers.backends.drivers import Late, fill_engine
from gridproof.solvers.fill.sets.count_kernel import MOST_VALUES
from gridproof.solvers.fill.sets.lines import find_lines
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.engine import Engine, Need
from gridproof.solvers.schedule.meter import Meter, Outlook

_SECONDS_TO_IMPORT = 0.15
_LEAST_FREEDOM = 13  # blanks beyond two for each row; with fewer, the counter is sooner done
_LEAST_BLANKS = 17  # with fewer, any search is soon done


def _lines_tell_blanks_apart(problem: FillProblem) -> bool:
    """Whether each blank is in some line, and no other blank is in just the same."""
    lines = find_lines(problem)
    if not lines.totals:
        return False
    memberships = {frozenset(line for line in lines.totals if cell in line) for cell in problem.blanks}
    return len(memberships) == len(problem.blanks) and all(memberships)


def _fills(problem: FillProblem, request: Request, meter: Meter) -> Iterator[tuple[int, ...]]:
    meter.postpone(_SECONDS_TO_IMPORT)
    from gridproof.solvers.fill.sets.search import fills

    return fills(problem, meter)


def _outlook(problem: FillProblem, request: Request) -> Outlook | None:
    """Sets pay where a line has rules that are no plain sums, which leave it few."""
    is_beyond_sums = len(linear_form(problem).others) > len(find_lines(problem).others)
    return Outlook.GOOD if is_beyond_sums and problem.givens.count(None) >= _LEAST_BLANKS else None


SEARCH = fill_engine(
    _fills,
    needs=[Need(_lines_tell_blanks_apart, "it needs distinct values, and totals of lines that cross")],
    relies_on=[totals.NAME],
    outlook=_outlook,
)


def _is_square_of_like_lines(problem: FillProblem) -> bool:
    """Whether the rules are just some totals, the same for each row, each column and any two diagonals."""
    shape, lines = problem.shape, find_lines(problem)
    if lines.others or len(set(lines.totals.values())) != 1:
        return False
    is_square = shape.is_square and not shape.holes and shape.width > 2
    if not is_square or not shape.size == values.size(problem.values) <= MOST_VALUES:
        return False
    every_line = list(map(frozenset, regions.lines(shape)))
    are_sound = not givens_clash(problem, range(shape.size))
    return are_sound and set(lines.totals) in (set(every_line), set(every_line[: 2 * shape.width]))


def _outlook_of_count(problem: FillProblem, request: Request) -> Outlook | None:
    side = problem.shape.width
    freedom = problem.givens.count(None) - 2 * side
    return Outlook.GOOD if freedom >= _LEAST_FREEDOM else None


COUNT = Engine(
    count=Late("gridproof.solvers.fill.sets.count", "tallies"),
    needs=[Need(_is_square_of_like_lines, "it needs a square whose lines all have the same totals")],
    relies_on=[totals.NAME],
    outlook=_outlook_of_count,
)
