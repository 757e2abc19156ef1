"""Work a fill out by deductions, each a few rules and known cells that leave a blank just one value.

For each blank, a solver is asked whether the cell could differ from the answer. If it soon says no, the parts
that it used are cut down until each is needed. The step with the fewest rules, and then the fewest cells,
comes next. Before it is kept, a second solver confirms it on a puzzle that has those parts alone.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from pysat.solvers import Solver

from gridproof.models.cnf.numbers import constant
from gridproof.models.cnf.recipe import encode
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.deductions import Deduction, Rule, given_only, rules_of
from gridproof.models.errors import CheckFailed
from gridproof.models.problem import FillProblem
from gridproof.models.rationals import RationalProblem
from gridproof.models.rules import build, tree
from gridproof.models.structure.solutions import Contradiction, solutions
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort

Parts = list[int]
"""A known cell stands as its number, and rule i as -1 - i."""
Forces = Callable[[int, Parts], Parts | None]
"""Some of the parts that leave the cell only the answer's value, if that is soon shown."""

_CONFLICTS = 200
_MOST_RULES = 12  # of a step that counts as short
_EASY_RULES = 2  # a step with so few is taken without another look at the far cells
_CUT_DOWN = 4  # of the cells whose first reasons are shortest
_CHECKING_EFFORT = 50_000
_CLOSING_SECONDS = 0.5


def _by_clauses(problem: FillProblem, board: Sequence[int], rules: Sequence[Rule]) -> Forces:
    """Each rule's clauses hold only under a literal of its own, so that it can be assumed or left out."""
    encoding = encode(replace(problem, givens=(None,) * len(board)), None, ["fill@1"])
    formula, final = encoding.formula, encoding.finished()
    literals = {
        cell: final.arithmetic.equal(final.cells[cell], constant(tile)) for cell, tile in enumerate(board)
    }
    literals |= {-1 - index: formula.helper() for index in range(len(rules))}
    for (first, one), (second, other) in combinations(enumerate(rules), 2):
        if one.group is not None and one.group == other.group:
            formula.add(
                -literals[-1 - first], -literals[-1 - second], final.holds(tree.Equal((one.node, other.node)))
            )
    for index, rule in enumerate(rules):
        if rule.group is None:
            with formula.only_if(literals[-1 - index]):
                RuleEncoder(formula, final.cells).require(rule.node)
    solver = Solver(name="glucose4", bootstrap_with=formula.clauses)

    def forces(cell: int, parts: Parts) -> Parts | None:
        solver.conf_budget(_CONFLICTS)
        if solver.solve_limited([-literals[cell], *(literals[part] for part in parts)]) is not False:
            return None
        core = set(solver.get_core() or ())
        return [part for part in parts if literals[part] in core]

    return forces


def _by_elimination(problem: FillProblem, board: Sequence[int], rules: Sequence[Rule]) -> Forces:
    """Linear equations that allow one value of a cell and not another allow only that one."""

    def forces(cell: int, parts: Parts) -> Parts | None:
        other = [tile + (place == cell) for place, tile in enumerate(board)]
        step = _deduction(cell, parts, rules)
        part = given_only(problem, other, step.rules or (), [cell, *step.cells])
        assert isinstance(part, RationalProblem)
        found = solutions(part)
        return (
            [each for each in parts if each < 0 or each in found.weights]
            if isinstance(found, Contradiction)
            else None
        )

    return forces


def _deduction(cell: int, parts: Parts, rules: Sequence[Rule]) -> Deduction:
    return Deduction(
        cell,
        [rules[-1 - part] for part in sorted(parts, reverse=True) if part < 0],
        sorted(part for part in parts if part >= 0),
    )


def _difficulty(parts: Parts) -> tuple[int, int]:
    return sum(part < 0 for part in parts), len(parts)


class _Reasons:
    """The shortest reason that is known for each blank. It stays true as more cells become known."""

    def __init__(self, problem: FillProblem, board: Sequence[int], rules: Sequence[Rule]) -> None:
        is_rational = isinstance(problem, RationalProblem)
        self._forces = (_by_elimination if is_rational else _by_clauses)(problem, board, rules)
        self._cells_of = {-1 - index: tree.cells_of(rule.node) for index, rule in enumerate(rules)}
        self._are_sharing = {-1 - index: rule.group is not None for index, rule in enumerate(rules)}
        self.known = [cell for cell, given in enumerate(problem.givens) if given is not None]
        self.blanks = list(problem.blanks)
        self._best: dict[int, Parts] = {}
        self._stale = set(self.blanks)

    def _cut_down(self, cell: int, parts: Parts) -> Parts:
        """The last are left out first: the rules that lie far from the cell, the near ones, and the cells."""
        for part in reversed(parts):
            if part in parts:
                fewer = self._forces(cell, [other for other in parts if other != part])
                parts = parts if fewer is None else fewer
        return parts

    def _first_reason(self, cell: int) -> Parts | None:
        """From one of the cell's own rules if possible, or else from all of those, or else from any.

        A sum that others must equal says something only beside one of them, and best beside a complete one.
        """
        own = [rule for rule, cells in self._cells_of.items() if cell in cells]
        near = {other for rule in own for other in self._cells_of[rule]}.difference(self.known)
        others = sorted(self._cells_of.keys() - own, key=lambda rule: -len(near & self._cells_of[rule]))
        complete = [
            rule for rule in others if self._cells_of[rule] <= set(self.known) and self._are_sharing[rule]
        ]
        found = self._forces(cell, [*self.known, *own, *complete[:1]])
        if found is None:
            return self._forces(cell, [*self.known, *own, *others])
        singly = (self._forces(cell, [*self.known, rule, *complete[:1]]) for rule in own)
        return min([found, *(parts for parts in singly if parts is not None)], key=_difficulty)

    def _look_at(self, cells: Sequence[int]) -> None:
        first = {cell: parts for cell in cells if (parts := self._first_reason(cell)) is not None}
        for rank, cell in enumerate(sorted(first, key=lambda cell: _difficulty(first[cell]))):
            parts = self._cut_down(cell, first[cell]) if rank < _CUT_DOWN else first[cell]
            self._best[cell] = min(parts, self._best.get(cell, parts), key=_difficulty)

    def _easiest(self) -> tuple[int, Parts] | None:
        return min(self._best.items(), key=lambda each: (_difficulty(each[1]), each[0]), default=None)

    def easiest(self) -> tuple[int, Parts] | None:
        """Only the cells that share a rule with the last one are sure to be looked at again."""
        self._look_at([cell for cell in self.blanks if cell in self._stale])
        found = self._easiest()
        if found is None or _difficulty(found[1])[0] > _EASY_RULES:
            self._look_at([cell for cell in self.blanks if cell not in self._stale])
            found = self._easiest()
        return found and (found[0], self._cut_down(*found))

    def learn(self, cell: int) -> None:
        self.blanks.remove(cell)
        self.known.append(cell)
        self._best.pop(cell, None)
        self._stale = {other for cells in self._cells_of.values() if cell in cells for other in cells}


def _is_confirmed(problem: FillProblem, board: Sequence[int], step: Deduction) -> bool:
    """Whether CP-SAT soon agrees. Among rationals, `solutions` itself checks each contradiction."""
    if isinstance(problem, RationalProblem):
        return True
    from gridproof.solvers.backends.cpsat.findings import find_fill

    differs = build.negation(build.equal([tree.Cell(step.cell), tree.Const(board[step.cell])]))
    doubt = given_only(problem, board, step.rules or (), step.cells).requiring(differs, "another value")
    with suppress(OutOfEffort):
        if find_fill(doubt, Request().but(workers=1, effort=_CHECKING_EFFORT)) is not None:
            raise CheckFailed(f"the step that gives {problem.shape.name(step.cell)} does not follow")
        return True
    return False


def deduce(problem: FillProblem, board: Sequence[int], request: Request) -> list[Deduction]:
    """The steps to the one fill of the problem, as far as the time allows."""
    rules = rules_of(problem)
    reasons = _Reasons(problem, board, rules)
    steps = []
    while reasons.blanks and request.budget.clock.remaining() > _CLOSING_SECONDS:
        cell, parts = reasons.easiest() or (reasons.blanks[0], None)
        step = None if parts is None else _deduction(cell, parts, rules)
        is_short = step and len(step.rules or ()) <= _MOST_RULES
        if step is None or not is_short or not _is_confirmed(problem, board, step):
            step = Deduction(cell, None, sorted(reasons.known))
        steps.append(step)
        reasons.learn(cell)
    return steps
