"""Drawn puzzles beside what brute force says of them, and ways to question their formulas."""

from dataclasses import dataclass
from functools import cache, cached_property

from pysat.solvers import Solver

from gridproof.models.cnf.recipe import encode
from tests import oracle
from tests.drawing import seeds
from tests.support import ground


@dataclass
class Draw:
    """One puzzle. Only `problem` comes from gridproof."""

    keys: dict
    board: list

    @cached_property
    def problem(self):
        return ground(self.keys, self.board)

    @cached_property
    def _nearest_goals(self):
        return oracle.nearest_goals(self.keys, self.board)

    @property
    def optimum(self):
        """The length of a shortest plan, or None if there is no plan."""
        return self._nearest_goals[0]

    @property
    def nearest_goals(self):
        return self._nearest_goals[1]

    @cached_property
    def finished_boards(self):
        """Every fill, with its cost, or every order of the tiles that is a goal."""
        if "moves" in self.keys:
            return oracle.arrangements(self.keys, self.board)
        return oracle.fills(self.keys, self.board)


@cache
def draws(generator, count, **options):
    """The generator's first puzzles. Tests that ask for the same ones share the brute force."""
    return [Draw(*generator(seed, **options)) for seed in seeds(count)]


def solvable(some):
    return [draw for draw in some if draw.optimum is not None]


def needing_moves(some):
    """The draws with a plan and a start that is no goal."""
    return [draw for draw in some if draw.optimum]


def find_model(encoding):
    """The true literals of one model, or None."""
    with Solver(bootstrap_with=encoding.formula.clauses) as solver:
        return set(solver.get_model()) if solver.solve() else None


def is_satisfiable(problem, limit, recipe):
    return find_model(encode(problem, limit, recipe)) is not None


def _models(encoding, spelling):
    """One model for each answer, where `spelling` picks the true literals that spell the answer."""
    with Solver(bootstrap_with=encoding.formula.clauses) as solver:
        last = len(encoding.formula.names) - 1
        solver.add_clause([last, -last])  # or a model leaves out the last variables, if no clause has them
        while solver.solve():
            true = set(solver.get_model())
            yield true
            solver.add_clause([-literal for literal in spelling(true)])


def boards_of(encoding):
    """Every finished board that the formula allows."""
    return {encoding.board(true) for true in _models(encoding, encoding.deciding)}


def encoded_boards(problem, limit, recipe):
    return boards_of(encode(problem, limit, recipe))


def move_variables(encoding):
    """The variables that say which move a step plays, or that it idles."""
    names = enumerate(encoding.formula.names)
    return [variable for variable, name in names if " plays " in name or name.endswith(" idles")]


def encoded_plans(problem, limit, recipe):
    """Every plan that a formula of one move a step allows."""
    encoding = encode(problem, limit, recipe)
    variables = set(move_variables(encoding))
    return {encoding.plan(true) for true in _models(encoding, variables.intersection)}


def check_optimum(draw, recipe, slacks=(0, 1)):
    """The formula has no model below the optimum. From the optimum on, it has one that spells a true plan."""
    assert not is_satisfiable(draw.problem, draw.optimum - 1, recipe), (draw, recipe)
    for slack in slacks:
        horizon = draw.optimum + slack
        encoding = encode(draw.problem, horizon, recipe)
        true = find_model(encoding)
        assert true is not None, (draw, recipe, horizon)
        plan = encoding.plan(true)
        assert len(plan) <= horizon, (draw, recipe, plan)
        assert oracle.solves(draw.keys, draw.board, plan), (draw, recipe, plan)
