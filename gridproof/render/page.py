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

from gridproof.io.notation import FIRST_LINE, names_in_notation
from gridproof.models import regions
from gridproof.models.errors import clipped
from gridproof.models.moves import Move
from gridproof.models.problem import Condition, MoveProblem, Problem
from gridproof.models.rationals import RationalProblem
from gridproof.models.rules import tree
from gridproof.models.shape import Shape, Tile
from gridproof.render import text
from gridproof.render.layout import Layout
from gridproof.render.scene import UNSHADED, Scene

MAX_CELLS = 10_000

_OPEN, _HOLDS, _BROKEN = range(3)  # a condition is open while one of its cells is blank
_MOST_NAMED = 48  # conditions of one rule


def _shown(tile: Tile | None) -> str | None:
    """As text even if it is a number, which a script would round past 2**53."""
    return None if tile is None else text.printable(str(tile))


def _writes(scene: Scene) -> list[list[tuple[int, int]]]:
    """The steps of an answer that names no moves, each a list of cells with the codes of their new tiles.

    A fill is played cell by cell. A final board comes all at once, since the way there is not known.
    """
    final = scene.problem.codes(scene.result.board) if scene.result.board else ()
    changes = [(cell, new) for cell, (old, new) in enumerate(zip(scene.start_codes, final)) if old != new]
    if isinstance(scene.problem, MoveProblem):
        return [changes] if final else []
    order = {step["cell"]: number for number, step in enumerate(scene.result.deductions or ())}
    changes.sort(key=lambda change: order.get(scene.problem.shape.name(change[0]), len(order)))
    return [[change] for change in changes]


def _touched(scene: Scene, board: list[Any]) -> Iterator[Sequence[int]]:
    """Play each step on the board, and give the cells that it changes."""
    problem = scene.problem
    if isinstance(problem, MoveProblem) and scene.result.moves is not None:
        for name in scene.result.moves:
            problem.allowed[name].play(board)
            yield problem.allowed[name].cells
    else:
        for changes in _writes(scene):
            for cell, code in changes:
                board[cell] = code
            yield [cell for cell, _ in changes]


def _conditions(problem: Problem) -> list[Condition]:
    """Those of the rules, and then those of `always`."""
    return [*problem.conditions, *(problem.always if isinstance(problem, MoveProblem) else ())]


def _histories(scene: Scene) -> list[list[tuple[int, int]]]:
    """For each condition, the steps at which its state changes, with the new state."""
    problem = scene.problem
    conditions = _conditions(problem)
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


def _rule(problem: Problem, rule: str, tests: dict[int, tree.Node], is_always: bool) -> dict[str, Any]:
    """Each of its conditions is named too, unless it has just one or too many to list."""
    named = list(tests.values()) if 1 < len(tests) <= _MOST_NAMED else []
    return {
        "text": text.printable(rule),
        "isAlways": is_always,
        "conditions": list(tests),
        "cells": sorted({cell for test in tests.values() for cell in tree.cells_of(test)}),
        "named": [
            {"text": text.printable(problem.show(test)), "cells": sorted(tree.cells_of(test))}
            for test in named
        ],
    }


def _rules(problem: Problem) -> list[dict[str, Any]]:
    """Each rule as it was written, with the conditions that it grounds to."""
    by_rule: dict[tuple[str, bool], dict[int, tree.Node]] = defaultdict(dict)
    for index, condition in enumerate(_conditions(problem)):
        by_rule[condition.rule, index >= len(problem.conditions)][index] = condition.test
    return [_rule(problem, rule, tests, is_always) for (rule, is_always), tests in by_rule.items()]


def _written_steps(scene: Scene) -> dict[str, Any]:
    """Each writing of cells, as a kind of step that the plan takes once."""
    problem = scene.problem
    start = problem.shape.unfold(scene.start)
    kinds: list[dict[str, Any]] = []
    for changes in _writes(scene):
        writes = [(cell, _shown(start[cell]), _shown(problem.tile(code))) for cell, code in changes]
        names = [f"{problem.shape.name(cell)} = {new}" for cell, _, new in writes]
        name = "the answer's board, which names no moves" if isinstance(problem, MoveProblem) else names[0]
        kinds.append({"name": name, "writes": writes})
    number_of = {problem.shape.name(cell): cell for cell in range(problem.shape.size)}
    for kind, step in zip(kinds, scene.result.deductions or ()):
        known = [] if step["needs_search"] else [number_of[name] for name in step["cells"]]
        kind |= {"name": text.printable(step["text"]), "because": known}
    return {"kinds": kinds, "plan": list(range(len(kinds))), "listsMoves": False}


def _shift(move: Move, shape: Shape, first_line: int) -> dict[str, Any] | None:
    """If the move shifts a whole line: the place beside that line, an arrow, and the same in words."""
    if len(move.cycles) != 1 or (move.is_swap and "-" in move.name):
        return None
    row, column = shape.place(move.cycles[0][0])
    is_forward = move.step > 0
    if move.cycles[0] == regions.rows(shape)[row]:
        place, line = (row, -1), f"row {row + first_line}"
        arrow, direction = ("→", "right") if is_forward else ("←", "left")
    elif move.cycles[0] == regions.cols(shape)[column]:
        place, line = (-1, column), f"column {column + first_line}"
        arrow, direction = ("↓", "down") if is_forward else ("↑", "up")
    else:
        return None
    amount = f" by {abs(move.step)}" if abs(move.step) > 1 else ""
    return {"place": place, "arrow": arrow, "words": f"{line} {direction}{amount}"}


def _move_steps(scene: Scene, problem: MoveProblem, first_line: int) -> dict[str, Any]:
    """Each kind of move once, the plan as places in that list, and any costs."""
    plan = scene.result.moves or []
    labels = dict(zip(plan, scene.labels))
    kinds = []
    for name, label in labels.items():
        move = problem.allowed[name]
        shift = _shift(move, problem.shape, first_line)
        kinds.append(
            {"name": text.printable(label), "cycles": move.cycles, "step": move.step, "shift": shift}
        )
    places = {name: place for place, name in enumerate(labels)}
    return {
        "kinds": kinds,
        "plan": [places[name] for name in plan],
        "costs": scene.cost_notes,
        "listsMoves": True,
    }


def _failure(scene: Scene) -> dict[str, Any] | None:
    failure = scene.failure
    if failure is None:
        return None
    [word] = names_in_notation([failure.barred], scene.notation) if failure.barred else [failure.word or ""]
    return {
        "reason": text.printable(scene.result.reason or ""),
        "cells": list(failure.cells),
        "nextMove": text.printable(clipped(word)),
        "isLastMove": failure.is_last_move,
    }


def _lines(scene: Scene) -> list[dict[str, Any]]:
    """The lines whose totals the page keeps in the margins."""
    has_one_total = isinstance(scene.problem, RationalProblem)  # which the script could not add up
    totals = scene.ends()[-1].totals if has_one_total else {}
    indices = {id(condition): index for index, condition in enumerate(scene.problem.conditions)}
    return [
        {
            "place": line.place,
            "cells": line.cells,
            "isSum": line.total is sum,
            "total": totals[line.place].text if line.place in totals else None,
            "conditions": [indices[id(condition)] for condition in line.conditions],
        }
        for line in scene.lines
    ]


def _layout(layout: Layout) -> dict[str, Any]:
    """Where each cell is, and what is drawn on and around the cells."""
    places = layout.shape.places
    return {
        "places": places,
        "paths": layout.borders(),
        "corners": list(layout.corners.items()),
        "left": list(layout.left.items()),
        "above": list(layout.above.items()),
        "holes": [(place, *clues) for place, clues in layout.in_holes.items()],
        "isShaded": layout.is_shaded,
        "unshaded": UNSHADED,
        "printed": [_shown(layout.printed.get(place)) for place in places] if layout.printed else [],
    }


def _data(scene: Scene) -> dict[str, Any]:
    """All that `player.js` reads."""
    problem = scene.problem
    first_line = FIRST_LINE[scene.notation] if scene.notation else 1  # as the plan's moves number it
    if isinstance(problem, MoveProblem) and scene.result.moves is not None:
        steps = _move_steps(scene, problem, first_line)
    else:
        steps = _written_steps(scene)
    target = None
    if isinstance(problem, MoveProblem) and problem.target is not None:
        target = [None if code is None else _shown(problem.tile(code)) for code in problem.target]
    return {
        "title": text.printable(scene.instance.puzzle.description or "gridproof"),
        "status": getattr(scene.result, "verdict", scene.result.status),
        "claim": text.claim(scene.result),
        "evidence": text.printable(" ".join([text.evidence(scene.result), *scene.remarks])),
        "isFill": not isinstance(problem, MoveProblem),
        "height": problem.shape.height,
        "width": problem.shape.width,
        "start": [_shown(tile) for tile in problem.shape.unfold(scene.start)],
        "layout": _layout(scene.layout),
        "target": target,
        "rules": _rules(problem),
        "argument": list(map(text.printable, scene.result.explanation or ())),
        "failure": _failure(scene),
        "firstLine": first_line,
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
