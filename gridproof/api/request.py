"""From the arguments of a verb to an instance and its search."""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from gridproof.api import settings
from gridproof.api.keywords import Keywords, PuzzleKeywords, positive_number, require_known, whole_number
from gridproof.api.observer import observer
from gridproof.api.overrides import flagged, overridden
from gridproof.io.files import require_no_file_name
from gridproof.io.instances import BoardLike, Instance, InstanceReader, has_board
from gridproof.io.puzzles import PuzzleLike
from gridproof.models import deadline
from gridproof.runtime import calls
from gridproof.runtime.clock import Clock
from gridproof.runtime.memory import DEFAULT_GIGABYTES, MemoryLimit
from gridproof.solvers.request import AUTO, Budget, Request, Settings
from gridproof.solvers.schedule.registry import require_backend
from gridproof.solving.forbidden import stand_in_warning
from gridproof.solving.search import DEFAULT_SECONDS, Search
from gridproof.verify.results import AnyResult

P = ParamSpec("P")


def inputs_of(
    puzzle: PuzzleLike, board: BoardLike | None, options: PuzzleKeywords, plan: object = None
) -> list[object]:
    """All that the request reads and that may be a file, which no output must overwrite."""
    is_file = isinstance(puzzle, str) and os.path.isfile(puzzle)
    params = options.get("params")
    maps = params.values() if isinstance(params, Mapping) else ()
    puzzle_file = Path(str(puzzle)) if is_file else puzzle
    return [puzzle_file, board, options.get("target"), plan, *maps]


def start_search(keywords: Mapping[str, Any]) -> Search:
    """The search that the keywords ask for. Its clock starts now."""
    seconds = positive_number("the time limit", keywords.get("time_limit"), "seconds")
    gigabytes = positive_number("the memory limit", keywords.get("memory_limit"), "gigabytes")
    budget = Budget(
        clock=Clock(seconds or DEFAULT_SECONDS, memory=MemoryLimit(gigabytes or DEFAULT_GIGABYTES)),
        workers=whole_number("workers", keywords.get("workers"), 1, 1024),
        effort=whole_number("the effort", keywords.get("effort"), 1),
    )
    chosen = Settings(
        seed=whole_number("the seed", keywords.get("seed"), 0) or 0,
        max_moves=whole_number("the most moves", keywords.get("max_moves"), 0),
        plain=bool(keywords.get("plain")),
        without=settings.left_out(keywords),
        sat_solver=settings.sat_solver(keywords),
        cpsat=settings.cpsat_parameters(keywords),
        backend=require_backend(keywords.get("backend") or AUTO),
    )
    has_limit = seconds is not None or budget.effort is not None
    return Search(Request(chosen, budget), has_limit, observer().progress())


def answering(
    kind: Callable[..., AnyResult], **keys: Any
) -> Callable[[Callable[P, AnyResult]], Callable[P, AnyResult]]:
    """For a verb. If time runs out in grounding, it returns an `unknown` of this kind, with these keys.

    If its keyword `stats` is set, its result lists the solver calls.
    """

    def decorate(verb: Callable[P, AnyResult]) -> Callable[P, AnyResult]:
        @wraps(verb)
        def answer(*arguments: P.args, **keywords: P.kwargs) -> AnyResult:
            record = calls.Record() if keywords.get("stats") else None
            try:
                with calls.heard_by(record):
                    result = verb(*arguments, **keywords)
            except deadline.OutOfTime as late:
                result = kind(status="unknown", reason=str(late), seconds=late.seconds, **keys)
            settings.warn_if_idle(keywords, None if result.by_argument else result.backend)
            if record:
                object.__setattr__(result, "stats", record.rows())  # a copy would lose its drawing
            return result

        return answer

    return decorate


def reader_for(puzzle: PuzzleLike, options: PuzzleKeywords, is_literal: bool = False) -> InstanceReader:
    """The reader of boards for the puzzle, as the options change it."""
    changed = overridden(puzzle, options)
    return InstanceReader(changed, options.get("format"), options.get("blank"), flagged(options), is_literal)


def warn_of_stand_ins(instance: Instance, notation: str | None = None) -> None:
    """Warn if an allowed move has the effect of a forbidden one."""
    warning = stand_in_warning(instance.puzzle, instance.problem.shape, notation)
    if warning:
        observer().warn(warning)


def begin(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    options: PuzzleKeywords,
    known: type = Keywords,
    needs_board: bool = True,
) -> tuple[Instance, Search]:
    """Start the clock, and read the input. Without `needs_board`, a shape and its tiles are enough.

    Raises OutOfTime if grounding outlasts the time limit.
    """
    require_known(options, known)
    require_no_file_name(board)
    search = start_search(options)
    with deadline.kept_by(search.clock):
        reader = reader_for(puzzle, options)
        if board is None and needs_board and not has_board(reader.puzzle):
            board = observer().missing_board()
        elif board is None:
            board = observer().implied_board()
        with observer().reading(board):
            instance = reader.instance(board, needs_board=needs_board)
    observer().prepared(instance)
    given: Mapping[str, Any] = options
    warn_of_stand_ins(instance, given.get("notation"))
    return instance, search
