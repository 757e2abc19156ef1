"""A puzzle as the options change it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridproof.io.files import read_text
from gridproof.io.keywords import PuzzleKeywords
from gridproof.io.notation import read_shift, require_notation
from gridproof.io.puzzles import PuzzleLike, load
from gridproof.models.errors import InputError, suggest
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules.parser import parse


def _texts(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def overridden(puzzle: PuzzleLike, keywords: PuzzleKeywords) -> Puzzle:
    base, given = load(puzzle), dict[str, Any](keywords)
    changes = {
        key: given[key]
        for key in ("size", "values", "minimize", "moves", "guard")
        if given.get(key) is not None
    }
    if isinstance(target := given.get("target"), os.PathLike):
        target = read_text(Path(target))
    if not isinstance(params := given.get("params") or {}, Mapping):
        raise InputError("params must map names to values")
    forbid = _texts(given.get("forbid"))
    require_notation(notation := given.get("notation"), changes.get("moves", base.moves))
    if notation is not None:
        forbid = [name for text in forbid for name in read_shift(str(text), notation, by_one=False)]
    changed = base.replace(
        **changes,
        target=base.target if target is None else target,
        rules=[*base.rules, *_texts(given.get("rule")), *_texts(given.get("rules"))],
        forbid=[*base.forbid, *forbid],
        params={**base.params, **params},
    )
    if new_names := params.keys() - base.params.keys():
        texts = [*changed.rules, *changed.require, changed.values, changed.minimize, changed.guard]
        for name in new_names - {name for text in texts if text for name in parse("rule", text).names()}:
            raise InputError(f"no rule uses a parameter {name!r}; {suggest(name, base.params)}")
    return changed
