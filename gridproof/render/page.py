"""One self-contained page that plays an answer. The rules are judged here, and the page only shows it.

Users' text reaches the page as JSON alone, which its script sets as text.
"""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.rules import tree
from gridproof.models.shape import Tile
from gridproof.render import text
from gridproof.render.layout import CAGE_INSET, Layout, outline, path_of
from gridproof.render.scene import UNSHADED, Scene

MAX_CELLS = 10_000

_OPEN, _HOLDS, _BROKEN = range(3)  # a condition is open while one of its cells is blank
_MOST_NAMED = 48  # conditions of one rule


def _shown(tile: Tile | None) -> str | None:
    """As text even if it is a number, which a script would round past 2**53."""
    return None if tile is None else text.printable(str(tile))


def _writes(scene: Scene) -> list[tuple[int, int]]:
    """The steps of a fill, which is played cell by cell: each a cell and the code of its new tile."""
    final = scene.problem.codes(scene.result.board) if scene.result.board else ()
    return [(cell, new) for cell, (old, new) in enumerate(zip(scene.start_codes, final)) if old != new]


def _touched(scene: Scene, board: list[Any]) -> Iterator[Sequence[int]]:
    """Play each step on the board, and give the cells that it changes."""
    problem = scene.problem
    if isinstance(problem, MoveProblem):
        for name in scene.result.moves or ():
            problem.allowed[name].play(board)
            yield problem.allowed[name].cells
    else:
        for cell, code in _writes(scene):
            board[cell] = code
            yield [cell]


def _histories(scene: Scene) -> list[list[tuple[int, int]]]:
    """For each condition, the steps at which its state changes, with the new state."""
    problem = scene.problem
    conditions = problem.conditions
    if not conditions:
        return []
    board: list[Any] = list(problem.start if isinstance(problem, MoveProblem) else scene.start_codes)
    conditions_at = defaultdict(list)  # by cell
    blanks = []  # by condition
    for index, condition in enumerate(conditions):
        cells = tree.cells_of(condition.test)
        blanks.append({cell for cell in cells if board[cell] is None})
        for cell in cells:
            conditions_at[cell].append(index)

    def state_of(index: int) -> int:
        if blanks[index]:
            return _OPEN
        return _HOLDS if conditions[index].holds(board) else _BROKEN

    histories = [[(0, state_of(index))] for index in range(len(conditions))]
    for step, changed in enumerate(_touched(scene, board), 1):
        for index in {index for cell in changed for index in conditions_at[cell]}:
            blanks[index].difference_update(changed)
            state = state_of(index)
            _, last_state = histories[index][-1]
            if state != last_state:
                histories[index].append((step, state))
    return histories


def _named_conditions(problem: Problem, indices: list[int]) -> list[dict[str, Any]]:
    """The text and the cells of each of a rule's conditions, unless it has just one or too many to list."""
    if not 1 < len(indices) <= _MOST_NAMED:
        return []
    tests = [problem.conditions[index].test for index in indices]
    return [
        {"text": text.printable(problem.show(test)), "cells": sorted(tree.cells_of(test))} for test in tests
    ]


def _rules(problem: Problem) -> list[dict[str, Any]]:
    """Each rule as it was written, with the conditions that it grounds to."""
    by_rule = defaultdict(list)
    for index, condition in enumerate(problem.conditions):
        by_rule[condition.rule].append(index)
    return [
        {"text": text.printable(rule), "conditions": indices, "named": _named_conditions(problem, indices)}
        for rule, indices in by_rule.items()
    ]


def _fill_steps(scene: Scene) -> dict[str, Any]:
    """Each cell that is written, as a kind of step that the plan takes once."""
    problem = scene.problem
    start = problem.shape.unfold(scene.start)
    kinds = [
        {
            "name": f"{problem.shape.name(cell)} = {_shown(problem.tile(code))}",
            "cycles": [[cell]],
            "old": _shown(start[cell]),
            "new": _shown(problem.tile(code)),
        }
        for cell, code in _writes(scene)
    ]
    return {"kinds": kinds, "plan": list(range(len(kinds)))}


def _move_steps(scene: Scene, problem: MoveProblem) -> dict[str, Any]:
    """Each kind of move once, the plan as places in that list, and any costs."""
    plan = scene.result.moves or []
    labels = dict(zip(plan, scene.labels))
    kinds = []
    for name, label in labels.items():
        move = problem.allowed[name]
        kinds.append({"name": text.printable(label), "cycles": move.cycles, "step": move.step})
    places = {name: place for place, name in enumerate(labels)}
    return {"kinds": kinds, "plan": [places[name] for name in plan], "costs": scene.cost_notes}


def _always(problem: Problem) -> list[dict[str, Any]]:
    """Each rule of `always` as it was written. The plan was replayed, so only the start can break one."""
    if not isinstance(problem, MoveProblem):
        return []
    broken = {condition.rule for condition in problem.always if not condition.holds(problem.start)}
    rules = dict.fromkeys(condition.rule for condition in problem.always)
    return [{"text": text.printable(rule), "holdsAtStart": rule not in broken} for rule in rules]


def _target(problem: Problem) -> list[str | None] | None:
    if not isinstance(problem, MoveProblem) or problem.target is None:
        return None
    return [None if code is None else _shown(problem.tile(code)) for code in problem.target]


def _lines(scene: Scene) -> list[dict[str, Any]]:
    """The lines whose totals the page keeps in the margins."""
    indices = {id(condition): index for index, condition in enumerate(scene.problem.conditions)}
    return [
        {
            "place": line.place,
            "cells": line.cells,
            "isSum": line.total is sum,
            "conditions": [indices[id(condition)] for condition in line.conditions],
        }
        for line in scene.lines
    ]


def _layout(layout: Layout) -> dict[str, Any]:
    """Where each cell is, and what is drawn on and around the cells."""
    places = layout.shape.places
    dark_holes = sorted(layout.shape.holes) if layout.has_clues_in_holes else []
    return {
        "places": places,
        "paths": {
            "edge": path_of(outline(layout.edge)),
            "cages": path_of(outline(layout.cages, CAGE_INSET)),
            "walls": path_of(outline(layout.walls)),
        },
        "corners": list(layout.corners.items()),
        "left": list(layout.left.items()),
        "above": list(layout.above.items()),
        "holes": [(place, *layout.in_hole(place)) for place in dark_holes],
        "isShaded": layout.is_shaded,
        "unshaded": UNSHADED,
        "printed": [_shown(layout.printed.get(place)) for place in places] if layout.printed else [],
    }


def _data(scene: Scene) -> dict[str, Any]:
    """All that `player.js` reads."""
    problem = scene.problem
    steps = _move_steps(scene, problem) if isinstance(problem, MoveProblem) else _fill_steps(scene)
    return {
        "title": text.printable(scene.description or "gridproof"),
        "status": getattr(scene.result, "verdict", scene.result.status),
        "claim": text.claim(scene.result),
        "evidence": text.printable(" ".join([text.evidence(scene.result), *scene.remarks])),
        "isFill": not isinstance(problem, MoveProblem),
        "height": problem.shape.height,
        "width": problem.shape.width,
        "start": [_shown(tile) for tile in problem.shape.unfold(scene.start)],
        "layout": _layout(scene.layout),
        "target": _target(problem),
        "rules": _rules(problem),
        "always": _always(problem),
        "histories": _histories(scene),
        "lines": _lines(scene),
        **steps,
    }


def _source(suffix: str) -> str:
    return Path(__file__).with_name(f"player.{suffix}").read_text(encoding="utf-8")


def _hash(source: str) -> str:
    """How a content security policy names the one script or style sheet that it allows."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def page(scene: Scene) -> str:
    """The HTML of the page that plays the scene."""
    style = _source("css")
    script = _source("js")
    data = _data(scene)
    as_json = json.dumps(data, separators=(",", ":"))
    for mark in "<>&":  # so that no text can close the script element
        as_json = as_json.replace(mark, f"\\u{ord(mark):04x}")
    return Template(_source("html")).substitute(
        title=escape(data["title"]),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        style=style,
        script=script,
        data=as_json,
    )
