"""The planning model for CP-SAT: is there a plan of at most so many moves, and within a cost?

How moves lead from board to board is a matter of Boolean variables, which the steps of a recipe state for
both solvers. Whatever does arithmetic on the tiles is stated here, in CP-SAT's integers: the rules, the
guards, `always` and the costs.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise

from ortools.sat.python.cp_model import IntVar, LinearExpr
from ortools.sat.python.cp_model_helper import Literal as Boolean

from gridproof.models.cnf.encoding import Timeline
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.numbers import Number
from gridproof.models.cnf.recipe import Attempt
from gridproof.models.cnf.term_steps import ALWAYS, COSTS, GUARDS
from gridproof.models.cpsat.rules import MOST_MAGNITUDE, RuleModel, Solution
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import distance, ends, order, totals
from gridproof.models.reductions.detours import distances_home
from gridproof.models.structure.costs import least_cost

_IN_INTEGERS = "rules@1", totals.NAME, GUARDS, ALWAYS, COSTS


class _CountingFormula(Formula):
    """It keeps its limits on counts whole, as CP-SAT has constraints for them."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: list[tuple[int, Sequence[Literal]]] = []

    def at_most(self, limit: int, literals: Sequence[Literal]) -> None:
        self.counts.append((limit, literals))

    def at_most_one(self, literals: Iterable[Literal]) -> None:
        self.at_most(1, [literal for literal in literals if literal != FALSE])


class PlanModel:
    """The model that a recipe describes."""

    def __init__(self, problem: MoveProblem, attempt: Attempt) -> None:
        recipe, limit = attempt.recipe, attempt.limit
        self._formula = _CountingFormula()
        in_booleans = attempt._replace(recipe=[step for step in recipe if step not in _IN_INTEGERS])
        self.encoding = in_booleans.encode(problem, self._formula)
        self.problem = self.encoding.move_problem()
        self.rules = RuleModel()
        self.model = self.rules.model
        self._board_read: Sequence[Number] | None = None
        self._cells: dict[int, list[IntVar]] = {}  # by the identity of a board
        self._booleans: dict[Literal, Boolean] = {}
        self._load()
        self.played = [list(map(self.boolean, step)) for step in self.encoding.played]
        if GUARDS in recipe:
            self._require_guards()
        if ALWAYS in recipe:
            self._require_always()
        if COSTS in recipe and limit is not None:
            self._limit_cost(limit)
            if distance.NAME in recipe and self.problem.moves:
                self._leave_enough_to_travel(limit)
        goal = list(self.problem.conditions) if "rules@1" in recipe else []
        goal += totals.implied_conditions(self.problem) if totals.NAME in recipe else []
        for condition in goal:
            self._reader(self.encoding.finished().cells).require(condition.test)

    @property
    def _timeline(self) -> Timeline:
        return self.encoding.planned()[1]

    def _load(self) -> None:
        """Take in what the formula has gained, straight into the protocol buffer, as that is quickest."""
        formula = self._formula
        for variable in range(len(self._booleans) // 2 + 1, len(formula.names)):
            boolean = self._booleans[variable] = self.model.new_bool_var(formula.names[variable])
            self._booleans[-variable] = ~boolean
        references = {literal: boolean.index for literal, boolean in self._booleans.items()}
        constraints = self.model.proto.constraints
        for clause in formula.clauses:
            constraints.add().bool_or.literals.extend([references[literal] for literal in clause])
        for limit, literals in formula.counts:
            if limit == 1:
                constraints.add().at_most_one.literals.extend([references[literal] for literal in literals])
            else:
                self.model.add(LinearExpr.sum(list(map(self.boolean, literals))) <= limit)
        formula.clauses.clear()
        formula.counts.clear()

    def boolean(self, literal: Literal) -> Boolean:
        """What stands for a literal of the recipe, or for a gate that was added since."""
        if literal not in self._booleans:
            self._load()
        return self._booleans[literal]

    def cells(self, board: Sequence[Number]) -> list[IntVar]:
        """An integer variable for each cell of one of the recipe's boards."""
        if id(board) not in self._cells:
            self._cells[id(board)] = [self._new_cell(cell, holds) for cell, holds in enumerate(board)]
        return self._cells[id(board)]

    def boards(self) -> list[list[IntVar]]:
        """The start, and the board after each step."""
        return list(map(self.cells, self._timeline.boards))

    def _new_cell(self, cell: int, holds: Number) -> IntVar:
        assert isinstance(holds, dict)
        tile = self.rules.new_cell(tuple(sorted(holds)), self.problem.shape.name(cell))
        self.model.add(tile == LinearExpr.weighted_sum(list(map(self.boolean, holds.values())), list(holds)))
        return tile

    def _reader(self, board: Sequence[Number]) -> RuleModel:
        """`rules`, with its trees read on this board."""
        if board is not self._board_read:
            self._board_read = board
            self.rules.read_cells(self.cells(board))
        return self.rules

    def _require_guards(self) -> None:
        """A move is played only if its guard holds on the board before."""
        for board, played in zip(self._timeline.boards, self.played):
            for guard, playing in zip(self.problem.guards_on_board, played):
                self.model.add_implication(playing, self._reader(board).literal(guard))

    def _require_always(self) -> None:
        """An idle step is exempt, since its board may still be the start."""
        for board, idle in zip(self._timeline.boards[1:], self._timeline.idle):
            for condition in self.problem.always:
                self.model.add_bool_or([self.boolean(idle), self._reader(board).literal(condition.test)])

    @cached_property
    def _surpluses(self) -> list[IntVar | int]:
        """After 0 steps, 1 step and so on: what the moves have cost beyond the least cost of each.

        It is a running total, so that what is learnt of a board holds however it was reached.
        """
        totals: list[IntVar | int] = [0]
        most = 0
        for step in range(len(self.played) if self.problem.costs else 0):
            added, most_added = self._surplus_of(step)
            most += most_added
            total = self.rules.new_integer((0, most), f"the surplus up to step {step + 1}")
            self.model.add(total == totals[-1] + added)
            totals.append(total)
        return totals

    def _surplus_of(self, step: int) -> tuple[IntVar, int]:
        """With the most that it can be. The step counts from 0."""
        rules = self.rules if self.problem.has_fixed_costs else self._reader(self._timeline.boards[step])
        costs = self.problem.costs_on_board
        least = least_cost(self.problem)
        most = max([least, *(rules.bounds(cost)[1] for cost in costs)]) - least
        added = rules.new_integer((0, most), f"the surplus of step {step + 1}")
        self.model.add(added == 0).only_enforce_if(self.boolean(self._timeline.idle[step]))
        for cost, playing in zip(costs, self.played[step]):
            self.model.add(added + least == rules.linear(cost)).only_enforce_if(playing)
        return added, most

    def _limit_cost(self, limit: int) -> None:
        """A plan of n moves costs n times the least cost, and its surplus."""
        for step, idle in enumerate(self._timeline.idle, 1):
            spare = min(limit - step * least_cost(self.problem), MOST_MAGNITUDE)
            self.model.add(self._surpluses[-1] <= spare).only_enforce_if(self.boolean(-idle))

    def _leave_enough_to_travel(self, limit: int) -> None:
        """After each move, what is left of the limit pays for the way home, by the weights of `ends@1`."""
        weights, scale = ends.find_weights(self.problem)
        home = distances_home(self.problem)
        for step, (board, idle) in enumerate(zip(self._timeline.boards[1:], self._timeline.idle), 1):
            are_here = [self.boolean(is_here) for holds in board for is_here in holds.values()]
            ways = [weights[tile] * home[tile][cell] for cell, holds in enumerate(board) for tile in holds]
            left = scale * (limit - step * least_cost(self.problem))
            self.rules.admit(abs(left) + sum(ways))
            needed = LinearExpr.weighted_sum(are_here, ways) + scale * self._surpluses[step]
            self.model.add(needed <= left).only_enforce_if(self.boolean(-idle))

    def cost(self) -> LinearExpr:
        """What the plan costs."""
        length = LinearExpr.sum([playing for step in self.played for playing in step])
        return least_cost(self.problem) * length + self._surpluses[-1]

    def order_neighbours(self) -> None:
        """No move follows one that blocks it. Unlike `order@1`, this leaves each plan just one solution."""
        blocks = [order.members(mask) for mask in order.move_order(self.problem).blocks]
        for played, played_next in pairwise(self.played):
            for playing, blocked in zip(played, blocks):
                self.model.add_at_most_one([playing, *(played_next[move] for move in blocked)])

    def moves(self, solution: Solution) -> tuple[str, ...]:
        """The plan that a solution stands for."""
        literals = chain(*self.encoding.played, *self.encoding.histories.values())
        true = {literal for literal in literals if solution.boolean_value(self.boolean(literal))}
        return self.encoding.plan(true)
