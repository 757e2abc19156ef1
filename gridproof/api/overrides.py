"""A puzzle as the options change it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridproof.api.keywords import PuzzleKeywords
from gridproof.io.clues import TERMS, Flagged, names_in, require_used
from gridproof.io.files import read_text
from gridproof.io.maps import with_files_read
from gridproof.io.notation import counts_from_far_side, own_name, require_notation
from gridproof.io.puzzles import PuzzleLike, load
from gridproof.models.errors import InputError
from gridproof.models.keys import without_arrays
from gridproof.models.kinds import CELL, Description
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import MAX_SIDE, Shape

_ANY_SHAPE = Shape(MAX_SIDE, MAX_SIDE)


def as_list(value: Any) -> list[Any]:
    """A keyword that takes one text or several."""
    if value is None:
        return []
    value = without_arrays(value)
    return list(value) if isinstance(value, list | tuple) else [value]


def _forbidden(given: Mapping[str, Any], moves: Description | None) -> list[Any]:
    """The moves and cells that the options forbid, under our own names. No notation renames a cell.

    A line that is counted from the far side keeps its name until the size of the board is known.
    """
    notation = given.get("notation")
    require_notation(notation, moves)
    written = as_list(given.get("forbid"))
    if notation is None:
        return written
    names = []
    for word in map(str, written):
        stays = CELL.fullmatch(word) or (notation == "loopover" and counts_from_far_side(word))
        names.append(word if stays else own_name(word, notation, _ANY_SHAPE))
    return names


def flagged(keywords: Mapping[str, Any]) -> Flagged:
    """What the options set, and so keep from being changed by an instance."""
    return Flagged(
        size=keywords.get("size") is not None,
        params=frozenset(keywords.get("params") or ()),
        terms=frozenset(key for key in TERMS if keywords.get(key) is not None),
        notation=keywords.get("notation"),
    )


def overridden(puzzle: PuzzleLike, keywords: PuzzleKeywords) -> Puzzle:
    """Load the puzzle. Rules, `always`, `forbid` and parameters are added to its own; the rest replace."""
    base = load(puzzle)
    given: dict[str, Any] = {key: value for key, value in keywords.items() if value is not None}
    replaced = ("size", "holes", "values", "moves", "inverses", "guard", "move_cost", "target")
    changes = {key: given[key] for key in replaced if key in given}
    if base.is_fill and "moves" in given:  # the board's own tiles are moved until the rules hold
        changes = {"values": None, **changes}
    if "minimize" in given or "maximize" in given:  # either replaces both
        changes |= {key: given.get(key) for key in ("minimize", "maximize")}
    if isinstance(changes.get("target"), os.PathLike):
        changes["target"] = read_text(Path(changes["target"]))
    if any(given.get(key) for key in ("rule", "rules", "guard", "move_cost", "always")):
        changes["settle_after"] = None  # it was chosen for an easier question
    params = given.get("params") or {}
    if not isinstance(params, Mapping):
        raise InputError("params must map names to values")
    changed = base.replace(
        **changes,
        rules=[*base.rules, *as_list(given.get("rule")), *as_list(given.get("rules"))],
        always=[*base.always, *as_list(given.get("always"))],
        forbid=[*base.forbid, *_forbidden(given, changes.get("moves", base.moves))],
        params={**base.params, **with_files_read(params)},
    )
    if params:
        require_used(params, names_in(changed), {*base.params, *base.defaults})
    return changed
