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

from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree
from gridproof.models.shape import Tile, flatten
from gridproof.render import text
from gridproof.render.scene import Scene

MAX_CELLS = 10_000

_OPEN, _HOLDS, _BROKEN = range(3)  # a condition is open while one of its cells is blank
_MOST_NAMED = 48  # conditions of one rule


def _shown(tile: Tile | None) -> str | None:
    """As text even if it is a number, which a script would round past 2**53."""
    return None if tile is None else text.printable(str(tile))


def _writes(scene: Scene) -> list[tuple[int, Tile]]:
    """A fill is played cell by cell."""
    final = flatten(scene.result.board or [])
    return [(cell, new) for cell, (old, new) in enumerate(zip(flatten(scene.start), final)) if old != new]


def _touched(scene: Scene, board: list[Any]) -> Iterator[Sequence[int]]:
    """Play each step on the board, and give the cells that it changes."""
    if isinstance(problem := scene.problem, MoveProblem):
        for name in scene.result.moves or ():
            problem.allowed[name].play(board)
            yield problem.allowed[name].cycle
    else:
        for cell, tile in _writes(scene):
            board[cell] = tile
            yield [cell]


def _histories(scene: Scene) -> list[list[tuple[int, int]]]:
    """For each condition, the steps at which its state changes, with the new state."""
    problem, conditions = scene.problem, scene.problem.conditions
    board: list[Any] = list(problem.start) if isinstance(problem, MoveProblem) else flatten(scene.start)
    watchers, blanks = defaultdict(list), []
    for index, condition in enumerate(conditions):
        cells = tree.cells_of(condition.test)
        blanks.append({cell for cell in cells if board[cell] is None})
        for cell in cells:
            watchers[cell].append(index)

    def state(index: int) -> int:
        return _OPEN if blanks[index] else _HOLDS if conditions[index].holds(board) else _BROKEN

    histories = [[(0, state(index))] for index in range(len(conditions))]
    for step, changed in enumerate(_touched(scene, board) if conditions else (), 1):
        for index in {index for cell in changed for index in watchers[cell]}:
            blanks[index].difference_update(changed)
            if (now := state(index)) != histories[index][-1][1]:
                histories[index].append((step, now))
    return histories


def _rules(scene: Scene) -> list[dict[str, Any]]:
    by_rule = defaultdict(list)
    for index, condition in enumerate(scene.problem.conditions):
        by_rule[condition.rule].append((index, condition.test))
    return [
        {
            "text": text.printable(rule),
            "conditions": [index for index, _ in tests],
            "named": [
                {"text": text.printable(scene.problem.show(test)), "cells": sorted(tree.cells_of(test))}
                for _, test in (tests if 1 < len(tests) <= _MOST_NAMED else ())
            ],
        }
        for rule, tests in by_rule.items()
    ]


def _steps(scene: Scene) -> dict[str, Any]:
    """Each kind of step once, and the plan as places in that list."""
    problem, start = scene.problem, flatten(scene.start)
    if not isinstance(problem, MoveProblem):
        kinds: list[dict[str, Any]] = [
            {
                "name": f"{problem.shape.name(cell)} = {tile}",
                "cycle": [cell],
                "old": _shown(start[cell]),
                "new": str(tile),
            }
            for cell, tile in _writes(scene)
        ]
        return {"kinds": kinds, "plan": list(range(len(kinds)))}
    labels = dict(zip(scene.result.moves or (), scene.labels))
    kinds = [
        {
            "name": text.printable(label),
            "cycle": problem.allowed[name].cycle,
            "step": problem.allowed[name].step,
        }
        for name, label in labels.items()
    ]
    places = {name: place for place, name in enumerate(labels)}
    return {"kinds": kinds, "plan": [places[name] for name in scene.result.moves or ()]}


def _data(scene: Scene) -> dict[str, Any]:
    problem = scene.problem
    target = problem.target if isinstance(problem, MoveProblem) else None
    numbers = {id(condition): index for index, condition in enumerate(problem.conditions)}
    return {
        "title": text.printable(scene.description or "gridproof"),
        "status": scene.result.status,
        "claim": text.claim(scene.result),
        "evidence": text.printable(text.evidence(scene.result)),
        "isFill": not isinstance(problem, MoveProblem),
        "height": problem.shape.height,
        "width": problem.shape.width,
        "start": list(map(_shown, flatten(scene.start))),
        "target": target and [None if code is None else _shown(problem.tile(code)) for code in target],
        "rules": _rules(scene),
        "histories": _histories(scene),
        "lines": [
            {
                "place": n.place,
                "cells": n.cells,
                "isSum": n.total is sum,
                "conditions": [numbers[id(c)] for c in n.conditions],
            }
            for n in scene.lines
        ],
        **_steps(scene),
    }


def _source(suffix: str) -> str:
    return Path(__file__).with_name(f"player.{suffix}").read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def page(scene: Scene) -> str:
    style, script, data = _source("css"), _source("js"), _data(scene)
    as_json = json.dumps(data, separators=(",", ":"))
    for mark in "<>&":
        as_json = as_json.replace(mark, f"\\u{ord(mark):04x}")
    return Template(_source("html")).substitute(
        title=escape(data["title"]),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        style=style,
        script=script,
        data=as_json,
    )
