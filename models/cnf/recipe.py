"""The table of steps, and the running of a recipe.

Every step keeps one promise: if the problem has an answer within the limit, the formula stays satisfiable.
So a refutation of any recipe's formula is sound, whichever steps the recipe leaves out.
"""

from collections.abc import Callable, Sequence

from gridproof.models.cnf import board_steps, plan_steps, track_steps, wave_steps
from gridproof.models.cnf.encoding import Encoding, StepRefused
from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.errors import clipped
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.reductions import (
    arcs,
    arrangement,
    classes,
    cuts,
    distance,
    order,
    parity,
    totals,
    waves,
)

Step = Callable[[Encoding], None]

REDUCTIONS: dict[str, Step] = {
    classes.NAME: plan_steps.classes_1,
    arrangement.NAME: board_steps.arrangement_1,
    totals.NAME: board_steps.totals_1,
    order.NAME: plan_steps.order_1,
    cuts.NAME: plan_steps.cuts_1,
    distance.NAME: plan_steps.distance_1,
    parity.NAME: plan_steps.parity_1,
    arcs.NAME: track_steps.arcs_1,
    waves.NAME: wave_steps.waves_1,
}
STEPS: dict[str, Step] = {
    "fill@1": board_steps.fill_1,
    "layers@1": plan_steps.layers_1,
    track_steps.NAME: track_steps.tracks_1,
    "rules@1": board_steps.rules_1,
    "target@1": board_steps.target_1,
    "cost@1": board_steps.cost_1,
    **REDUCTIONS,
}


def encode(
    problem: Problem, limit: int | None, recipe: Sequence[str], most_clauses: int = MAX_CLAUSES
) -> Encoding:
    encoding = Encoding(problem, limit, Formula(most_clauses))
    for name in recipe:
        if name not in STEPS:
            raise StepRefused(f"the step {clipped(name)!r} is unknown; it may come from a later gridproof")
        if recipe.count(name) > 1:
            raise StepRefused(f"the step {name} stands twice")
        try:
            STEPS[name](encoding)
        except StepRefused as error:
            raise StepRefused(f"the step {name} does not apply: {error}") from None
    return encoding


def choose_recipe(
    problem: Problem, limit: int | None, plain: bool = False, listing: bool = False
) -> list[str]:
    """The steps that serve this problem best. With no limit, a move puzzle gets its arrangement.

    A listing needs the real tiles of the finished board, so it has layers and no classes.
    """
    if isinstance(problem, FillProblem):
        implied = not plain and totals.implied_conditions(problem)
        has_cost = problem.cost is not None and limit is not None
        return ["fill@1", "rules@1", *["cost@1"] * has_cost, *[totals.NAME] * bool(implied)]
    merged = problem if plain or listing else classes.merge_classes(problem)
    first = [classes.NAME] * (merged is not problem)
    if limit is None:
        return [*first, arrangement.NAME, *choose_recipe(arrangement.arrangement(merged), None, plain)]
    recipe = [
        *first,
        "layers@1",
        *["rules@1"] * bool(problem.conditions),
        *["target@1"] * bool(problem.target),
    ]
    if plain:
        return recipe
    if not listing and not merged.target and waves.find_waves(merged):
        return [*first, waves.NAME, "rules@1"]
    has_tracks = not listing and track_steps.has_tracks(merged)
    recipe = [*first, track_steps.NAME] if has_tracks else recipe
    applies = {
        totals.NAME: totals.implied_conditions(merged),
        order.NAME: len(merged.moves) <= order.MOST_MOVES,
        cuts.NAME: cuts.wrong_cuts(merged),
        distance.NAME: merged.target,
        parity.NAME: parity.length_parity(merged) is not None,
        arcs.NAME: has_tracks,
    }
    return recipe + [name for name, does in applies.items() if does]
