"""The verbs that find answers, or play one."""

import builtins
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from gridproof.api.keywords import AnswerKeywords, CensusKeywords, PlayKeywords, SearchKeywords, whole_number
from gridproof.api.pictures import Pictures, drawable, layout_for
from gridproof.api.request import answering, begin, inputs_of
from gridproof.io.instances import BoardLike, Instance, PathLike
from gridproof.io.plans import PlanLike, read_plan
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError, counted
from gridproof.models.problem import FillProblem
from gridproof.models.puzzle import presets
from gridproof.models.rationals import require_integers
from gridproof.render import svg as drawings
from gridproof.results import Applied, Candidates, Census, Count, Listing
from gridproof.solving import playing
from gridproof.solving.freedom import free_cells
from gridproof.solving.metric import with_metric
from gridproof.solving.playing import move_problem
from gridproof.verify.replay import Rejected
from gridproof.verify.results import Result


@answering(Result)
def solve(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    unique: bool = False,
    least: bool = False,
    explain: bool = False,
    stats: bool = False,
    from_plan: PlanLike | None = None,
    html: PathLike | None = None,
    svg: PathLike | None = None,
    force: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Result:
    """One checked answer. `unique` asks whether it is the only one, and `least` for the least fill.

    For a move puzzle, `unique` is about the final board of the optimal plans, and not about the plan.
    `from_plan` is a plan of the caller's own to improve on, and the result is then an `Improved`. With
    `explain`, the result has the argument for it as its `explanation`.
    """
    from gridproof.solving.solve import improve
    from gridproof.solving.solve import solve as find_answer

    pictures = Pictures(html, svg, force, inputs_of(puzzle, board, options, from_plan))
    instance, search = begin(puzzle, board, options, AnswerKeywords)
    pictures.require_room(instance)
    if from_plan is None:
        result = find_answer(instance, search, unique, least)
    else:
        result = improve(instance, search, from_plan, options.get("notation"), unique, least)
    if explain:
        from gridproof.proving.certify import with_explanation
        from gridproof.solving.deductions import with_steps

        result = with_steps(instance, search, with_explanation(instance, search, result))
    return pictures.present(instance, result, options.get("notation"))


@answering(Count)
def count(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    plans: bool = False,
    limit: int | None = None,
    stats: bool = False,
    each: Callable[[Any], object] | None = None,
    scheduler: str | None = None,
    **options: Unpack[AnswerKeywords],
) -> Count:
    """How many fills there are, or final boards of optimal plans. `each` is given them as they are found.

    `up_to_symmetry` uses the rotations and reflections that turn every answer into an answer. With `plans`,
    the optimal plans themselves are counted, and `each` is given lists of names.
    """
    _, result = _count(puzzle, board, options, up_to_symmetry, plans, limit, each, scheduler)
    return result


def _count(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    options: AnswerKeywords,
    up_to_symmetry: bool,
    plans: bool,
    limit: int | None,
    each: Callable[[Any], object] | None,
    scheduler: str | None = None,
) -> tuple[Instance, Count]:
    from gridproof.counting import listing

    if plans and up_to_symmetry:
        raise InputError("--plans cannot go with --up-to-symmetry: a turned plan solves another board")
    if plans and scheduler is not None:
        raise InputError("a cluster counts only fills, so --plans cannot go with a scheduler")
    instance, search = begin(puzzle, board, options, AnswerKeywords)
    limit = whole_number("the limit", limit, 1)
    if up_to_symmetry or scheduler:
        require_integers(instance.problem, "a count is 0, 1 or infinite, and needs no symmetry or cluster")
    if limit is None and free_cells(instance.problem):
        require_integers(instance.problem, "there are infinitely many fills; solve --explain gives them all")
    if plans:
        problem = move_problem(instance, "--plans")
        result = listing.count_plans(problem, search, limit, each, options.get("notation"))
    elif scheduler is None:
        result = listing.count(instance.problem, search, up_to_symmetry, limit, each)
    elif each:
        raise InputError("a cluster only counts, so `each` cannot go with a scheduler")
    else:
        from gridproof.counting import parts

        result = parts.count(instance.problem, search, up_to_symmetry, limit, scheduler)
    if isinstance(instance.problem, FillProblem):
        return instance, replace(result, counted="fills")
    result = replace(
        result,
        counted="plans" if plans else "final boards",
        unit="cost" if instance.problem.costs else "moves",
    )
    return instance, with_metric(result, instance)


@answering(Listing)
def list(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    up_to_symmetry: bool = False,
    plans: bool = False,
    limit: int | None = None,
    stats: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Listing:
    """The boards, or the plans, that `count` counts."""
    found: builtins.list[Any] = []
    instance, counted = _count(puzzle, board, options, up_to_symmetry, plans, limit, found.append)
    if plans:
        return Listing(**counted.to_dict(), plans=found)
    listing = Listing(**counted.to_dict(), boards=found)
    return drawable(listing, partial(drawings.first_boards, found, layout_for(instance)))


@answering(Candidates)
def candidates(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    stats: bool = False,
    **options: Unpack[SearchKeywords],
) -> Candidates:
    """For each cell, the values that some fill gives it. As in `count`, a cost plays no part."""
    from gridproof.solving.candidates import candidates as find_candidates

    instance, search = begin(puzzle, board, options, SearchKeywords)
    require_integers(instance.problem, "a cell has one value or any; solve --explain says which")
    return find_candidates(instance.problem, search)


@answering(Census)
def census(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    svg: PathLike | None = None,
    force: bool = False,
    **options: Unpack[CensusKeywords],
) -> Census:
    """How many boards of a move puzzle lie at each distance. The tiles are the board's, or else 1 to N."""
    from gridproof.counting.census import census_of, merged_for_census

    pictures = Pictures(None, svg, force, inputs_of(puzzle, board, options))
    instance, search = begin(puzzle, board, options, CensusKeywords, needs_board=False)
    problem, merged = merged_for_census(instance, search)
    result = census_of(problem, merged, search)
    return pictures.present_census(instance, replace(result, seconds=search.clock.elapsed()))


def puzzles() -> dict[str, str]:
    """The TOML text of each preset, by name."""
    return presets()


@answering(Applied)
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
    pictures = Pictures(html, svg, force, inputs_of(puzzle, board, options, plan))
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
