"""The table of steps, and the running of a recipe.

Every step keeps one promise: if the problem has an answer within the limit, the formula stays satisfiable.
So a refutation of any recipe's formula is sound, whichever steps the recipe leaves out.
"""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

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
from gridproof.models.cnf.formula import Formula
from gridproof.models.errors import clipped
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import (
    arcs,
    arrangement,
    classes,
    cuts,
    detours,
    distance,
    order,
    parity,
    seams,
    totals,
    waves,
)
from gridproof.models.structure.moves import find_gap

Step = Callable[[Encoding], None]
TRACKS = track_steps.NAME
_LEAST_WAVES_TO_SORT = 8
_FEW_WAVES_FOR_CUTS = 3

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
    seams.NAME: wave_steps.seams_1,
    detours.NAME: wave_steps.detours_1,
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
    formula: Formula | None = None,
    *,
    max_moves: int | None = None,
    most_waves: int | None = None,
) -> Encoding:
    """Run the recipe's steps in order. A step that is unknown, repeated or unsound here is refused."""
    encoding = Encoding(problem, limit, formula or Formula(), max_moves, most_waves)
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
    merged = problem if listing else classes.merged(problem, without)
    merging = [] if merged is problem else [classes.NAME]
    return [*merging, arrangement.NAME, *_fill_recipe(arrangement.arrangement(merged), None, without)]


def plan_recipe(
    problem: MoveProblem, limit: int | None, without: Container[str], listing: bool = False
) -> list[str]:
    """The steps that ask for a plan. With no limit on its cost, `encode` needs one on its length."""
    costs = [term_steps.COSTS] if problem.costs and limit is not None else []
    if listing:
        return [*_layers(problem), *costs, *_plan_reductions(problem, without)]
    merged = classes.merged(problem, without)
    merging = [] if merged is problem else [classes.NAME]
    in_waves = _step_in_waves(merged, without)
    if in_waves:
        return [*merging, in_waves, *_goal(merged)]
    needs_boards = TRACKS in without or problem.is_restricted or not problem.has_fixed_costs
    if not needs_boards and track_steps.has_tracks(merged):
        steps = _plan_reductions(merged, without)
        if arcs.NAME not in without:  # beside which distance@1 was measured to be worth nothing
            steps = [*(step for step in steps if step != distance.NAME), arcs.NAME]
        return [*merging, TRACKS, *costs, *steps]
    return [*merging, *_layers(merged), *costs, *_plan_reductions(merged, without)]


def _step_in_waves(problem: MoveProblem, without: Container[str]) -> str | None:
    """The step that serves best among those that play several swaps at once."""
    if waves.NAME in without:
        return None
    if problem.target:
        is_useful = waves.find_free_waves(problem) and find_gap(problem) is None  # a gap is in every swap
        return detours.NAME if is_useful and detours.NAME not in without else None
    if cuts.NAME in without:
        return None
    if waves.find_waves(problem):
        return waves.NAME
    return seams.NAME if seams.NAME not in without and waves.find_seamed_waves(problem) else None


def with_shortcut(
    problem: Problem, recipe: list[str], horizon: int | None, without: Container[str]
) -> list[list[str]]:
    """The recipes to try in turn. Histories are small where the cuts speak for most swaps of a plan."""
    if isinstance(problem, FillProblem) or waves.NAME not in recipe or history_steps.NAME in without:
        return [recipe]
    if horizon is None or horizon > 2 * len(cuts.wrong_cuts(problem)):
        return [recipe]
    return [[history_steps.NAME if step == waves.NAME else step for step in recipe], recipe]


class Attempt(NamedTuple):
    """One way to ask for a plan. With `most_waves` it is quicker, but cannot show that there is none."""

    recipe: Sequence[str]
    limit: int | None
    max_moves: int | None
    most_waves: int | None = None

    @property
    def name(self) -> str:
        """That of the step which says how a plan goes."""
        step = next(step for step in self.recipe if step != classes.NAME)
        return step if self.most_waves is None else f"{step}/{self.most_waves}"

    def encode(self, problem: Problem, formula: Formula | None = None) -> Encoding:
        return encode(
            problem, self.limit, self.recipe, formula, max_moves=self.max_moves, most_waves=self.most_waves
        )


def attempts(problem: MoveProblem, limit: int | None, horizon: int, without: Container[str]) -> list[Attempt]:
    """To be made in turn. A plan in few waves is far sooner found, and some shortest plan is mostly one."""
    recipe = plan_recipe(problem, limit, without)
    exact = [Attempt(each, limit, horizon) for each in with_shortcut(problem, recipe, horizon, without)]
    if detours.NAME in recipe:
        few = horizon // 2 if horizon >= 2 * _LEAST_WAVES_TO_SORT else horizon
    elif waves.NAME in recipe or seams.NAME in recipe:
        few = _FEW_WAVES_FOR_CUTS
    else:
        return exact
    return [Attempt(recipe, limit, horizon, few), *exact] if 2 * few <= horizon else exact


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
    return [*recipe, *_goal(problem)]


def _goal(problem: MoveProblem) -> list[str]:
    stated = {"rules@1": problem.conditions, "target@1": problem.target}
    return [step for step, is_needed in stated.items() if is_needed]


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
