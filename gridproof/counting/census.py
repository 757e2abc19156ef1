"""`census`: how many boards lie at each distance from a goal."""

from gridproof.models.errors import InputError, Unsupported
from gridproof.models.orderings import count_orderings
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.reductions.classes import merge_classes, real_tiles
from gridproof.results import Census
from gridproof.solvers.methods import DIRECT
from gridproof.solvers.portfolio import AUTO
from gridproof.solvers.search.census import layers as census_layers
from gridproof.solving.search import Search, Unfinished


def census(problem: Problem, search: Search) -> Census:
    """The search is over classes of tiles, and each board of classes stands for equally many real ones."""
    if not isinstance(problem, MoveProblem):
        raise InputError("a census is of a move puzzle; for a fill puzzle, use count")
    if search.backend not in (AUTO, DIRECT):
        raise Unsupported(f"the {search.backend} back end cannot take a census; direct can")
    if search.options.max_moves is not None:
        raise InputError("a census covers every distance, so it takes no --max-moves")
    merged = problem if search.options.plain else merge_classes(problem)
    try:
        layers = search.call("census", census_layers, merged, search.options)
    except Unfinished as stop:
        return Census(status="unknown", backend=DIRECT, reason=str(stop), seconds=search.clock.elapsed())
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
        seconds=search.clock.elapsed(),
    )
