"""The verb that plays a given plan."""

from dataclasses import replace
from typing import Unpack

from gridproof.api.keywords import PlayKeywords
from gridproof.api.pictures import Pictures
from gridproof.api.request import begin, require_inputs_spared, unknown_if_late
from gridproof.io.instances import BoardLike, PathLike
from gridproof.io.plans import PlanLike, read_plan
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import counted
from gridproof.results import Applied
from gridproof.solving import playing
from gridproof.verify.replay import Rejected


@unknown_if_late(Applied)
def apply(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    plan: PlanLike,
    inverse: bool = False,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    force: bool = False,
    **options: Unpack[PlayKeywords],
) -> Applied:
    """The board after the plan, or with `inverse` the board from which the plan leads to this one.

    With a size and no board, the board is the goal. A move that is not allowed gives the status `invalid`.
    """
    pictures = Pictures(html, svg, force)
    require_inputs_spared(pictures.paths, puzzle, board, options, plan)
    pictures.require_replaceable()
    is_from_goal = board is None and options.get("size") is not None
    instance, search = begin(puzzle, board, options, PlayKeywords, needs_board=not is_from_goal)
    pictures.require_room(instance)
    if is_from_goal:
        instance = playing.at_goal(instance)
    notation = options.get("notation")
    try:
        moves = read_plan(plan, playing.move_problem(instance, "apply"), notation)
        if not search.settings.allows(len(moves)):
            most = search.settings.max_moves
            raise Rejected(f"it takes {counted(len(moves), 'move')}, and at most {most} are allowed")
        if inverse:
            instance = playing.before(instance, moves)
        result = playing.played(instance, moves)
    except Rejected as fault:
        return Applied(status="invalid", reason=str(fault), seconds=search.clock.elapsed())
    result = replace(result, seconds=search.clock.elapsed())
    start = instance.problem.rows(playing.move_problem(instance, "apply").start)
    return pictures.present(instance, result, notation, board=start if inverse else None)
