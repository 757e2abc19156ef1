"""`census`: how many boards lie at each distance from a goal."""

from contextlib import closing
from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.errors import InputError
from gridproof.models.grounding import Grounder
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes
from gridproof.models.reductions.arguments import by_counting
from gridproof.models.reductions.classes import real_tiles
from gridproof.results import Census
from gridproof.solvers.census.layers import tallies
from gridproof.solvers.schedule.registry import DIRECT
from gridproof.solving.search import Search, Unfinished


def merged_for_census(instance: Instance, search: Search) -> tuple[MoveProblem, MoveProblem]:
    """The problem, and the one over classes of tiles that is searched. Refuses what has no census."""
    problem = instance.problem
    if not isinstance(problem, MoveProblem):
        raise InputError("a census is of a move puzzle; for a fill puzzle, use count")
    if Grounder(instance.puzzle).always_names_start:
        raise InputError("a census cannot be taken if `always` names `start`, which differs for each board")
    return problem, classes.merged(problem, search.settings.left_out)


def _why_no_goal(problem: MoveProblem) -> str:
    obstacle = by_counting(problem)
    cause = obstacle.reason if obstacle else "a search of them all finds none that meets every rule"
    return f"no board of these tiles is a goal: {cause}"


def census_of(problem: MoveProblem, merged: MoveProblem, search: Search) -> Census:
    """The number of boards at each distance, and one of the farthest. If it is cut short, those so far."""
    total = count_orderings(problem.start)
    copies = total // count_orderings(merged.start)  # the real boards that each board of classes stands for
    distances: list[int] = []
    found = Census(status="unknown", unit="cost" if problem.costs else "moves", backend=DIRECT)
    try:
        with closing(search.stream("census", tallies, merged, search.request)) as messages:
            for tally in iter(messages.__next__, None):
                distances += [0] * (tally.distance - len(distances)) + [tally.boards * copies]
                board = problem.rows(real_tiles(tally.example, merged.start, problem.start))
                found = replace(found, distances=distances, board=board, cost=tally.distance)
                search.progress.stage = f"distance {tally.distance}"
                search.progress.found = sum(distances)
    except Unfinished as stop:
        return replace(found, reason=str(stop))
    reason = None if distances else _why_no_goal(problem)
    return replace(
        found, status="solved", distances=distances, unreachable=total - sum(distances), reason=reason
    )
