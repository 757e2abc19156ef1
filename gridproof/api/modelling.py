"""The verb that hands over a model, to which a program can add constraints of its own."""

from typing import Any, Unpack

from gridproof.api.keywords import Keywords, SearchKeywords, as_cost
from gridproof.api.request import begin
from gridproof.io.instances import BoardLike
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError, suggest

_FORMS = ("cpsat", "cnf")


def model(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    to: str = "cpsat",
    max_moves: int | None = None,
    *,
    max_cost: int | None = None,
    reductions: bool = False,
    **options: Unpack[SearchKeywords],
) -> Any:
    """The live model: a `CpSatModel`, or with `to="cnf"` a `CnfModel`.

    A plan keeps to `max_moves` and `max_cost`, or with neither to the optimum. Every answer within those
    limits is a solution. With `reductions`, only some best one need be, so a constraint that is added may
    leave none where the puzzle still has one.
    """
    from gridproof.modelling.live import live_model

    if to not in _FORMS:
        raise InputError(f"unknown model {to!r}; {suggest(str(to), _FORMS)}")
    keywords: Keywords = {**options, "max_moves": max_moves}
    instance, search = begin(puzzle, board, keywords)
    most_cost = as_cost("the most cost", max_cost)
    return live_model(instance, search, to, most_cost, reductions)
