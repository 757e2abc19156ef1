"""counting@1: impossibility by counting tiles and by adding up equations.

Argument. A finished board is impossible if it needs a value that is not to be had, the same value in two
cells that must differ, or more distinct values than exist. Further, each top-level equality is a linear
equation in integers, if whatever is not a sum counts as an unknown and x % m as x - m × (x // m). So are
the givens, and the totals of `totals`. If these equations have no solution in integers, no board exists.

Side condition: none.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from gridproof.models import values
from gridproof.models.errors import clipped, counted, listed
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import totals
from gridproof.models.reductions.lattice import Clash, Equation, find_clash
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact
from gridproof.models.structure.tiles import known_tiles

NAME = "counting@1"
_MOST_CELLS = 2500  # past this, setting up the equations takes longer than a user would wait for a shortcut


@fact
def counting_obstacle(problem: Problem) -> str | None:
    for condition in problem.conditions:
        if condition.test == tree.FALSE:
            return f"`{clipped(condition.rule, 200)}` holds on no board"
    missing = _missing_tile(problem) if isinstance(problem, MoveProblem) else _missing_value(problem)
    return missing or _wrong_total(problem) or _clashing_equations(problem)


def _missing_tile(problem: MoveProblem) -> str | None:
    stock, needed = Counter(problem.start), Counter(tile for _, tile in problem.wanted)
    for tile in needed - stock:
        count = counted(needed[tile], "tile")
        return f"the target needs {count} {problem.tile(tile)}, and the board has {stock[tile] or 'none'}"
    return None


def _missing_value(problem: FillProblem) -> str | None:
    name, count = problem.shape.name, values.size(problem.values)
    for cell, given in enumerate(problem.givens):
        if not problem.domains[cell]:
            return f"{given} is given at {name(cell)}, but the values are {values.describe(problem.values)}"
    for condition in problem.conditions:
        if not isinstance(condition.test, tree.Distinct):
            continue
        cells = [item.index for item in condition.test.items if isinstance(item, tree.Cell)]
        first: dict[int, int] = {}
        for cell in cells:
            if (given := problem.givens[cell]) is not None and first.setdefault(given, cell) != cell:
                return f"{given} is given twice, at {name(first[given])} and {name(cell)}, which must differ"
        if len(cells) > count:
            return f"{len(cells)} cells must differ, and they share {counted(count, 'value')}"
    return None


def _wrong_total(problem: Problem) -> str | None:
    stated = {
        test.items[0]: last.value
        for condition in problem.conditions
        if isinstance(test := condition.test, tree.Equal) and isinstance(last := test.items[-1], tree.Const)
    }
    for shared in totals.shared_sums(problem):
        if shared.total % shared.parts:
            return str(shared)
        for item in shared.sums:
            if item in stated and stated[item] * shared.parts != shared.total:
                return f"{shared}, not {stated[item]}"
    return None


@dataclass(frozen=True)
class _Fact:
    left: tree.Node
    right: tree.Node
    source: str

    def equation(self) -> Equation:
        weights: dict[Hashable, int] = Counter()
        return weights, -_add_terms(weights, build.difference(self.left, self.right), 1)


def _add_terms(weights: dict[Hashable, int], node: tree.Node, factor: int) -> int:
    """Add factor × node to the weights, and return its constant part."""
    pairs, constant = tree.terms(node)
    constant *= factor
    for weight, item in pairs:
        if isinstance(item, tree.Remainder):
            constant += _add_terms(weights, item.item, factor * weight)
            weights[tree.Quotient(item.item, item.divisor)] -= factor * weight * item.divisor
        else:
            weights[item] += factor * weight
    return constant


def _facts(problem: Problem) -> Iterator[_Fact]:
    cells = [tree.Cell(cell) for cell in range(problem.shape.size)]
    if (tiles := known_tiles(problem)) is not None and not problem.labels:
        yield _Fact(build.total(cells), tree.Const(sum(tiles)), f"the tiles total {sum(tiles)}")
    for condition in problem.conditions:
        if isinstance(condition.test, tree.Equal):
            *others, last = condition.test.items
            yield from (_Fact(item, last, f"`{clipped(condition.rule, 200)}`") for item in others)
    fixed = problem.givens if isinstance(problem, FillProblem) else problem.target or ()
    for cell, tile in zip(cells, fixed):
        if tile is not None:
            yield _Fact(cell, tree.Const(tile), f"{problem.show(cell)} = {problem.tile(tile)}")


def _clashing_equations(problem: Problem) -> str | None:
    if problem.shape.size > _MOST_CELLS or not problem.conditions or problem.labels:
        return None
    facts = list(_facts(problem))
    equations = [fact.equation() for fact in facts]
    clash = find_clash(equations)
    return _explain(problem, facts, clash, equations[clash.culprit][1]) if clash else None


def _explain(problem: Problem, facts: list[_Fact], clash: Clash, constant: int) -> str:
    culprit, used = facts[clash.culprit], [facts[row] for row in clash.others]
    uses = Counter(fact.source for fact in used)
    premises = dict.fromkeys(
        problem.show(tree.Equal((fact.left, fact.right)))
        if fact.source.startswith("`") and uses[fact.source] <= 4
        else fact.source
        for fact in used
    )
    is_stated = isinstance(culprit.right, tree.Const)
    wanted = culprit.right.value if isinstance(culprit.right, tree.Const) else 0
    subject = problem.show(culprit.left) + ("" if is_stated else f" minus {problem.show(culprit.right)}")
    forced = wanted + clash.value - constant
    outcome = f"{forced % clash.modulus} modulo {clash.modulus}" if clash.modulus else str(forced)
    if isinstance(culprit.left, tree.Remainder) and culprit.left.divisor == clash.modulus:
        outcome = str(forced % clash.modulus)
    because = f"since {listed(list(premises))}, " if premises else ""
    return f"{because}{subject} must be {outcome}, not {wanted}"
