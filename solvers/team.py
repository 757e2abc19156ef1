"""The planners and the provers of `anytime`. A special one stands before the general one."""

from collections.abc import Iterator

from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem
from gridproof.solvers import cpsat
from gridproof.solvers.options import Options
from gridproof.solvers.search import anytime, exact, factor, gap, layouts, route
from gridproof.solvers.search.anytime import Planner, Prover
from gridproof.solvers.special.shifts import team as shifts
from gridproof.solvers.special.sums import counter


def _routers(problem: MoveProblem, threads: int) -> list[Planner]:
    """Those that bring the tiles to a target."""
    special = shifts.planners(problem, threads)
    if special and not (problem.is_restricted or problem.costs):
        return special
    fallbacks = gap.planners(problem, threads) or special or factor.planners(problem, threads)
    return [*route.planners(problem, threads), *fallbacks]


def _planners(problem: MoveProblem, threads: int) -> list[Planner]:
    return layouts.planners(problem, threads, _routers, cpsat.find_fill)


def _provers(problem: MoveProblem, cores: int) -> Iterator[Prover]:
    yield from shifts.provers(problem, cores)
    yield from exact.provers(problem, cores)


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """Ever cheaper plans and ever higher bounds."""
    return anytime.solve(problem, options, _planners, _provers, counter.find_fill)
