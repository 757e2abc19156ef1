"""The table of steps, and the running of a recipe.

Every step keeps one promise: if the problem has an answer within the limit, the formula stays satisfiable.
So a refutation of any recipe's formula is sound, whichever steps the recipe leaves out.
"""

from collections.abc import Callable, Container, Sequence

from gridproof.models.cnf import (
    arc_steps,
    board_steps,
    history_steps,
    plan_steps,
    term_steps,
    track_steps,
    wave_steps,
)
from gridproof.models.cnf.encoding import Encoding, StepRefused
from gridproof.models.cnf.formula import MAX_CLAUSES, Formula
from gridproof.models.errors import clipped
from gridproof.models.problem import FillProblem, MoveProblem, Problem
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
from gridproof.models.structure.terms import has_fixed_costs

Step = Callable[[Encoding], None]
TRACKS = track_steps.NAME

REDUCTIONS: dict[str, Step] = {
    classes.NAME: plan_steps.classes_1,
    arrangement.NAME: board_steps.arrangement_1,
    totals.NAME: board_steps.totals_1,
    order.NAME: plan_steps.order_1,
    cuts.NAME: plan_steps.cuts_1,
    distance.NAME: plan_steps.distance_1,
    parity.NAME: plan_steps.parity_1,
    arcs.NAME: arc_steps.arcs_1,
    waves.NAME: wave_steps.waves_1,
    history_steps.NAME: history_steps.histories_1,
}
STEPS: dict[str, Step] = {
    "fill@1": board_steps.fill_1,
    "layers@1": plan_steps.layers_1,
    TRACKS: track_steps.tracks_1,
    "rules@1": board_steps.rules_1,
    "target@1": board_steps.target_1,
    "cost@1": board_steps.cost_1,
    term_steps.GUARDS: term_steps.guards_1,
    term_steps.ALWAYS: term_steps.always_1,
    term_steps.COSTS: term_steps.costs_1,
    **REDUCTIONS,
}


def encode(
    problem: Problem,
    limit: int | None,
    recipe: Sequence[str],
    most_clauses: int = MAX_CLAUSES,
    *,
    max_moves: int | None = None,
) -> Encoding:
    """Run the recipe's steps in order. A step that is unknown, repeated or unsound here is refused."""
    encoding = Encoding(problem, limit, Formula(most_clauses), max_moves)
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
    problem: Problem, limit: int | None, without: Container[str] = (), listing: bool = False
) -> list[str]:
    """The steps that serve this problem best. With no limit, a move puzzle gets its arrangement.

    `without` names optional steps to leave out. A listing needs the real tiles of the finished board, so it
    has layers and no classes.
    """
    if isinstance(problem, FillProblem):
        return _fill_recipe(problem, limit, without)
    if limit is not None:
        return plan_recipe(problem, limit, without, listing)
    merged = problem if classes.NAME in without or listing else classes.merge_classes(problem)
    merging = [] if merged is problem else [classes.NAME]
    return [*merging, arrangement.NAME, *_fill_recipe(arrangement.arrangement(merged), None, without)]


def plan_recipe(
    problem: MoveProblem, limit: int | None, without: Container[str], listing: bool = False
) -> list[str]:
    """The steps that ask for a plan. With no limit on its cost, `encode` needs one on its length."""
    costs = [term_steps.COSTS] if problem.costs and limit is not None else []
    if listing:
        return [*_layers(problem), *costs, *_plan_reductions(problem, without)]
    merged = problem if classes.NAME in without else classes.merge_classes(problem)
    merging = [] if merged is problem else [classes.NAME]
    if waves.useful_waves(merged, without):
        return [*merging, waves.NAME, "rules@1"]
    needs_boards = TRACKS in without or problem.is_restricted or not has_fixed_costs(problem)
    if not needs_boards and track_steps.has_tracks(merged):
        steps = _plan_reductions(merged, without)
        if arcs.NAME not in without:  # beside which distance@1 was measured to be worth nothing
            steps = [*(step for step in steps if step != distance.NAME), arcs.NAME]
        return [*merging, TRACKS, *costs, *steps]
    return [*merging, *_layers(merged), *costs, *_plan_reductions(merged, without)]


def every_plan_recipe(problem: MoveProblem, limit: int, without: Container[str]) -> list[str]:
    """Steps that keep every plan within the limit. Of those for a listing, only `order@1` drops any."""
    return [step for step in plan_recipe(problem, limit, without, listing=True) if step != order.NAME]


def _fill_recipe(problem: FillProblem, limit: int | None, without: Container[str]) -> list[str]:
    recipe = ["fill@1", "rules@1"]
    if problem.cost is not None and limit is not None:
        recipe.append("cost@1")
    if totals.NAME not in without and totals.implied_conditions(problem):
        recipe.append(totals.NAME)
    return recipe


def _layers(problem: MoveProblem) -> list[str]:
    """The steps that state any move puzzle but for its costs, with no reduction."""
    recipe = ["layers@1"]
    if not problem.is_guarded_by_pairs:
        recipe.append(term_steps.GUARDS)
    if problem.always:
        recipe.append(term_steps.ALWAYS)
    if problem.conditions:
        recipe.append("rules@1")
    if problem.target:
        recipe.append("target@1")
    return recipe


def _plan_reductions(problem: MoveProblem, without: Container[str]) -> list[str]:
    """The reductions that apply, among those for a plan of one move a step."""
    applies = {
        totals.NAME: bool(totals.implied_conditions(problem)),
        order.NAME: len(problem.moves) <= order.MOST_MOVES,
        cuts.NAME: bool(cuts.wrong_cuts(problem)),
        distance.NAME: bool(problem.target),
        parity.NAME: parity.length_parity(problem) is not None,
    }
    return [name for name in applies if applies[name] and name not in without]
