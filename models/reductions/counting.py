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
from fractions import Fraction
from functools import lru_cache
from math import lcm

from gridproof.models import values
from gridproof.models.errors import clipped, counted, listed
from gridproof.models.findings import Impossible
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rationals import RationalProblem
from gridproof.models.reductions import totals
from gridproof.models.reductions.lattice import Clash, Equation, find_clash
from gridproof.models.rules import build, tree
from gridproof.models.structure import fact
from gridproof.models.structure.solutions import Contradiction, solutions
from gridproof.models.structure.tiles import known_tiles

NAME = "counting@1"
_MOST_CELLS = 2500  # past this, setting up the equations takes longer than a user would wait for a shortcut
_MOST_RULE_TEXT = 200
_MOST_SPELLED_OUT = 4  # a reason that uses more equations of one rule quotes the rule in their place


@fact
def counting_obstacle(problem: Problem) -> Impossible | None:
    """Why no finished board exists, if counting shows that."""
    for rule, condition in enumerate(problem.conditions):
        if condition.test == tree.FALSE:
            return _obstacle(f"{_quoted(condition)} holds on no board", kind="false rule", rule=rule)
    if isinstance(problem, RationalProblem):
        return _rational_contradiction(problem)
    missing = _missing_tile(problem) if isinstance(problem, MoveProblem) else _missing_value(problem)
    return missing or _wrong_total(problem) or _clashing_equations(problem)


def _obstacle(reason: str, **witness: object) -> Impossible:
    return Impossible(reason, (NAME,), witness)


def _quoted(condition: Condition) -> str:
    return f"`{clipped(condition.rule, _MOST_RULE_TEXT)}`"


def _missing_tile(problem: MoveProblem) -> Impossible | None:
    stock = Counter(problem.start)
    needed = Counter(tile for _, tile in problem.wanted)
    for tile, copies in needed.items():
        if copies > stock[tile]:
            wanted = f"{counted(copies, 'tile')} {problem.tile(tile)}"
            reason = f"the target needs {wanted}, and the board has {stock[tile] or 'none'}"
            return _obstacle(reason, kind="missing tile", cells=list(range(problem.shape.size)), tile=tile)
    return None


def _missing_value(problem: FillProblem) -> Impossible | None:
    for cell, given in enumerate(problem.givens):
        if not problem.domains[cell]:
            clash = f"{problem.tile(given or 0)} is given at {problem.shape.name(cell)}"
            reason = f"{clash}, but the values are {problem.described_values}"
            return _obstacle(reason, kind="crowding", cells=[cell], rule=None)
    for rule, condition in enumerate(problem.conditions):
        if isinstance(condition.test, tree.Distinct):
            cells = [item.index for item in condition.test.items if isinstance(item, tree.Cell)]
            obstacle = _why_cells_cannot_differ(problem, cells, rule)
            if obstacle:
                return obstacle
    return None


def _why_cells_cannot_differ(problem: FillProblem, cells: list[int], rule: int) -> Impossible | None:
    name = problem.shape.name
    first_cell_with: dict[int, int] = {}
    for cell in cells:
        given = problem.givens[cell]
        if given is None:
            continue
        first = first_cell_with.setdefault(given, cell)
        if first != cell:
            twice = f"{problem.tile(given)} is given twice, at {name(first)} and {name(cell)}"
            return _obstacle(f"{twice}, which must differ", kind="crowding", cells=[first, cell], rule=rule)
    available = values.size(problem.values)
    if len(cells) > available:
        reason = f"{len(cells)} cells must differ, and they share {counted(available, 'value')}"
        return _obstacle(reason, kind="crowding", cells=cells, rule=rule)
    return None


def _wrong_total(problem: Problem) -> Impossible | None:
    """Equal sums cannot share the board's total, or a rule gives one of them another value."""
    stated = {}
    for rule, condition in enumerate(problem.conditions):
        test = condition.test
        if isinstance(test, tree.Equal) and isinstance(test.items[-1], tree.Const):
            stated[test.items[0]] = rule, test.items[-1].value
    for shared in totals.shared_sums(problem):
        if shared.each is None:
            premises = shared.premises(shared.sums[-1])
            return _obstacle(str(shared), kind="contradiction", premises=premises, modulus=shared.parts)
        for item in shared.sums:
            rule, value = stated.get(item, (0, shared.each))
            if value != shared.each:
                premises = [*shared.premises(item), [-shared.parts, "rule", rule, 0]]
                return _obstacle(f"{shared}, not {value}", kind="contradiction", premises=premises, modulus=0)
    return None


@dataclass(frozen=True)
class _Equality:
    """On every finished board, `left` equals `right`. `source` says why, and `name` tells a witness."""

    left: tree.Node
    right: tree.Node
    source: str
    name: tuple[str | int, ...]

    @property
    def is_from_rule(self) -> bool:
        return self.name[0] == "rule"


def _equation(left: tree.Node, right: tree.Node) -> Equation:
    weights: dict[Hashable, int] = Counter()
    constant = _add_terms(weights, build.difference(left, right), 1)
    return weights, -constant


@lru_cache(1)  # the boards of a batch mostly share their rules and their total
def _clash_among(sides: tuple[tuple[tree.Node, tree.Node], ...]) -> Clash | None:
    return find_clash([_equation(left, right) for left, right in sides])


def _add_terms(weights: dict[Hashable, int], node: tree.Node, factor: int) -> int:
    """Add factor × node to the weights, and return its constant part."""
    pairs, constant = tree.terms(node)
    constant *= factor
    for weight, item in pairs:
        if isinstance(item, tree.Remainder):  # x % m is x - m × (x // m)
            constant += _add_terms(weights, item.item, factor * weight)
            weights[tree.Quotient(item.item, item.divisor)] -= factor * weight * item.divisor
        else:
            weights[item] += factor * weight
    return constant


def _equalities(problem: Problem) -> Iterator[_Equality]:
    """Those of the tiles' total, of the rules, and of the givens or the target."""
    cells = [tree.Cell(cell) for cell in range(problem.shape.size)]
    tiles = known_tiles(problem)
    if tiles is not None:
        yield _Equality(
            build.total(cells), tree.Const(sum(tiles)), f"the tiles total {sum(tiles)}", ("total", 1)
        )
    for rule, condition in enumerate(problem.conditions):
        if isinstance(condition.test, tree.Equal):
            *others, last = condition.test.items
            for place, item in enumerate(others):
                yield _Equality(item, last, _quoted(condition), ("rule", rule, place))
    fixed = problem.givens if isinstance(problem, FillProblem) else problem.target
    for cell, tile in zip(cells, fixed or ()):
        if tile is not None:
            source = f"{problem.show(cell)} = {problem.tile(tile)}"
            yield _Equality(cell, tree.Const(tile), source, ("given", cell.index))


def _clashing_equations(problem: Problem) -> Impossible | None:
    if problem.shape.size > _MOST_CELLS or not problem.conditions or problem.labels:
        return None
    equalities = list(_equalities(problem))
    clash = _clash_among(tuple((equality.left, equality.right) for equality in equalities))
    if clash is None:
        return None
    premises = _premises(problem, [equalities[row] for row in clash.others])
    conclusion = _conclusion(problem, equalities[clash.culprit], clash)
    reason = f"since {listed(premises)}, {conclusion}" if premises else conclusion
    modulus = lcm(*(factor.denominator for factor in clash.factors.values()))
    multiples = [
        [int(factor * modulus), *equalities[row].name] for row, factor in sorted(clash.factors.items())
    ]
    return _obstacle(reason, kind="contradiction", premises=multiples, modulus=modulus)


def _rational_contradiction(problem: RationalProblem) -> Impossible | None:
    """With no modulus, as nothing need be whole. A witness takes a given n/d as d × cell = n."""
    found = solutions(problem)
    if not isinstance(found, Contradiction):
        return None
    givens = {cell: Fraction(problem.givens[cell] or 0) for cell in sorted(found.weights)}
    scale = lcm(*(given.denominator for given in givens.values()))
    by_name = {each.name: each for each in _equalities(problem) if each.is_from_rule}
    rules = _premises(problem, [by_name["rule", *premise] for premise in found.multiples])
    known = [f"{problem.shape.name(cell)} = {problem.tile(problem.givens[cell] or 0)}" for cell in givens]
    reason = f"no rational numbers make {listed(rules)} hold" + (
        f", with {listed(known, most=12)}" if known else ""
    )
    multiples = [[scale * times, "rule", *premise] for premise, times in found.multiples.items()]
    multiples += [
        [-scale * found.weights[cell] // given.denominator, "given", cell] for cell, given in givens.items()
    ]
    return _obstacle(reason, kind="contradiction", premises=multiples, modulus=0)


def _premises(problem: Problem, used: list[_Equality]) -> list[str]:
    """The equalities in words, none of them twice."""
    uses = Counter(equality.source for equality in used)
    premises = []
    for equality in used:
        if equality.is_from_rule and uses[equality.source] <= _MOST_SPELLED_OUT:
            premises.append(problem.show(tree.Equal((equality.left, equality.right))))
        else:
            premises.append(equality.source)
    return list(dict.fromkeys(premises))


def _conclusion(problem: Problem, culprit: _Equality, clash: Clash) -> str:
    """What the premises force, against what the culprit asks."""
    if isinstance(culprit.right, tree.Const):
        subject = problem.show(culprit.left)
        wanted = culprit.right.value
    else:
        subject = f"{problem.show(culprit.left)} minus {problem.show(culprit.right)}"
        wanted = 0
    _, constant = _equation(culprit.left, culprit.right)
    forced = wanted + clash.value - constant
    if not clash.modulus:
        outcome = str(forced)
    elif isinstance(culprit.left, tree.Remainder) and culprit.left.divisor == clash.modulus:
        outcome = str(forced % clash.modulus)  # the subject already names the modulus
    else:
        outcome = f"{forced % clash.modulus} modulo {clash.modulus}"
    return f"{subject} must be {outcome}, not {wanted}"
