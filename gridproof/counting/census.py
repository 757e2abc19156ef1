"""`census`: how many boards lie at each distance from a goal."""

from dataclasses import replace

from gridproof.io.instances import Instance
from gridproof.models.errors import InputError
from gridproof.models.grounding import Grounder
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import classes
from gridproof.models.reductions.classes import real_tiles
from gridproof.results import Census
from gridproof.solvers.census.layers import Layers
from gridproof.solvers.census.layers import layers as census_layers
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


def census_of(problem: MoveProblem, merged: MoveProblem, layers: Layers) -> Census:
    """Each board of classes stands for equally many real ones."""
    total = count_orderings(problem.start)
    distances = [size * (total // count_orderings(merged.start)) for size in layers.sizes]
    hardest = None
    if layers.farthest:
        hardest = problem.rows(real_tiles(layers.farthest, merged.start, problem.start))
    return Census(
        status="solved",
        distances=distances,
        unreachable=total - sum(distances),
        unit="cost" if problem.costs else "moves",
        board=hardest,
        cost=len(distances) - 1 if distances else None,
        backend=DIRECT,
    )


def census(instance: Instance, search: Search) -> Census:
    """The number of boards at each distance, and one of the hardest."""
    problem, merged = merged_for_census(instance, search)
    try:
        layers = search.call("census", census_layers, merged, search.request)
    except Unfinished as stop:
        return Census(status="unknown", backend=DIRECT, reason=str(stop), seconds=search.clock.elapsed())
    return replace(census_of(problem, merged, layers), seconds=search.clock.elapsed())
