"""A model in the caller's own process, with the ways to speak of its cells and its plan, and to solve it."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from gridproof.io.instances import Instance
from gridproof.modelling.export import encoding_of, limits_of
from gridproof.models.cnf.costs import cost_parts
from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Arithmetic, Number, constant, ends
from gridproof.models.cnf.recipe import TRACKS
from gridproof.models.errors import CheckFailed, InputError, clipped, suggest
from gridproof.models.findings import Bound, Fill, Finding, GaveUp, Impossible, Plan
from gridproof.models.moves import effect_of
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions import DROPPING_ANSWERS, waves
from gridproof.models.reductions.arguments import bounding, lower_bound
from gridproof.models.shape import Tile
from gridproof.models.structure.costs import horizon_for, least_cost
from gridproof.solvers.backends.drivers import Late, halving
from gridproof.solvers.schedule.meter import OutOfEffort
from gridproof.solvers.schedule.registry import CPSAT, SAT
from gridproof.solving.metric import with_metric
from gridproof.solving.search import DEFAULT_SECONDS, Search, Unfinished
from gridproof.verify.ledger import Ledger, replayed
from gridproof.verify.results import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

    from gridproof.models.cpsat.fill_model import FillModel
    from gridproof.models.cpsat.plan_model import PlanModel

Boolean = TypeVar("Boolean")

_NO_SOLUTION = Impossible("the model as it stands has no solution")
_model_of = Late("gridproof.solvers.backends.sat.findings", "model_of")


class Scope(NamedTuple):
    """Which of a problem's answers a model holds."""

    limit: int | None  # on their cost
    max_moves: int | None
    may_drop_answers: bool


class _Live(ABC, Generic[Boolean]):
    """Rows and columns count from 0, as in `grid[r][c]`. Steps count from 1, and step 0 is the start."""

    def __init__(self, instance: Instance, search: Search, scope: Scope, backend: str) -> None:
        self._instance = instance
        self._problem: Problem = instance.problem
        self._search = search
        self._scope = scope
        self._backend = backend
        self.horizon = 0
        self.moves: list[str] = []
        if isinstance(self._problem, MoveProblem):
            self.horizon = horizon_for(self._problem, scope.limit, scope.max_moves)
            self.moves = [move.name for move in self._problem.moves]

    @abstractmethod
    def _planned(self) -> Encoding:
        """The encoding of the plan, to whose formula literals may be added."""

    @abstractmethod
    def _boolean(self, literal: Literal) -> Boolean:
        """A literal of that formula, as the caller's solver takes it."""

    @abstractmethod
    def _findings(self, search: Search) -> Generator[Finding, None, None]:
        """Answers, and what the solver claims of the model."""

    def _number_of(self, row: int, column: int) -> int:
        shape = self._problem.shape
        if (row, column) in shape.holes:
            raise InputError(f"({row}, {column}) is a hole, and has no tile")
        if (row, column) not in shape.places:
            raise InputError(f"a {shape} board has no cell ({row}, {column}); rows and columns count from 0")
        return shape.places.index((row, column))

    def _step(self, step: int | None, first: int = 0) -> int:
        """None is the last."""
        if step is None:
            return self.horizon
        if isinstance(self._problem, FillProblem):
            raise InputError("a fill puzzle has no steps")
        if step not in range(first, self.horizon + 1):
            raise InputError(
                f"there is no step {step!r}; steps go from {first} to the horizon, {self.horizon}"
            )
        return int(step)

    def code(self, tile: Tile) -> int:
        """The number that stands for a tile. It is the tile itself, unless the tiles are text."""
        labels = self._problem.labels
        if (tile not in labels) if labels else isinstance(tile, str):
            raise InputError(f"{tile!r} is not a tile of this puzzle")
        return labels.index(tile) if isinstance(tile, str) else int(tile)

    def plays(self, step: int, move: str) -> Boolean:
        """Whether the step plays this one of `moves`."""
        step = self._step(step, first=1)
        problem, timeline = self._planned().planned()
        named = problem.move_named(str(move))
        if named is None:
            raise InputError(f"unknown move {clipped(repr(move))}; {suggest(str(move), self.moves)}")
        if named.name not in self.moves:
            alike = [other.name for other in problem.moves if effect_of(other) == effect_of(named)]
            reason = f"it does the same as {alike[0]}" if alike else "it changes nothing"
            raise InputError(f"the model leaves out {named.name}, since {reason}")
        return self._boolean(timeline.played[step - 1][self.moves.index(named.name)])

    def carries(self, step: int, tile: Tile) -> Boolean:
        """Whether the step moves this tile, or any one of its copies."""
        step = self._step(step, first=1)
        encoding = self._planned()
        problem, timeline = encoding.planned()
        board = timeline.boards[step - 1]
        code = self.code(tile)
        if code not in problem.tiles:
            raise InputError(f"the model has no tile {tile!r}")
        formula = encoding.formula
        formula.about(f"what step {step} carries")
        ways = [
            formula.all_of([playing, formula.any_of(board[cell].get(code, FALSE) for cell, _ in move.trips)])
            for move, playing in zip(problem.moves, timeline.played[step - 1])
        ]
        return self._boolean(formula.any_of(ways))

    def _result(self, found: Fill | Plan | None) -> Result:
        """Nothing is claimed of the cost, nor of there being no solution, as the search was not ours."""
        ledger = Ledger(self._problem)
        if found is None:
            return Result(
                status="unknown", backend=self._backend, reason="the solver has no solution to read"
            )
        self._record(ledger, found)
        result = replace(
            ledger.result(None), status="solved", lower_bound=None, upper_bound=None, evidence=None
        )
        return with_metric(result, self._instance)

    def _record(self, ledger: Ledger, finding: Finding) -> None:
        try:
            ledger.record(self._backend, finding)
        except CheckFailed as fault:
            raise InputError(f"this is no solution of the model as it was built: {fault}") from None

    @property
    def _least_outside(self) -> float:
        """No answer that the model leaves out costs less."""
        limit, _, may_drop_answers = self._scope
        if may_drop_answers:
            return -inf
        past_limit = inf if limit is None else limit + 1
        if isinstance(self._problem, FillProblem):
            return past_limit
        return min(past_limit, (self.horizon + 1) * least_cost(self._problem))

    def _as_far_as_shown(self, finding: Finding) -> Iterator[Finding]:
        """A claim about the model holds for the puzzle only up to the cost of what the model leaves out."""
        outside = self._least_outside
        if not isinstance(finding, Bound | Impossible) or outside == inf:
            yield finding
            return
        inside = finding.cost if isinstance(finding, Bound) else inf
        if outside > -inf:
            yield Bound(int(min(inside, outside)))
        if inside > outside:
            beyond = "a longer plan" if isinstance(self._problem, MoveProblem) else "a dearer fill"
            left_out = "what the reductions drop" if outside == -inf else beyond
            holds = "no better answer" if isinstance(finding, Bound) else "no answer"
            yield GaveUp(f"the model holds {holds}, but it says nothing of {left_out}")

    def solve(self, time_limit: float = DEFAULT_SECONDS) -> Result:
        """The cheapest replayed answer to the model as it now stands."""
        if not isinstance(time_limit, int | float) or not time_limit > 0:
            raise InputError(
                f"the time limit must be a positive number of seconds, not {clipped(repr(time_limit))}"
            )
        search = self._search.but(clock=self._search.clock.anew(time_limit))
        ledger = Ledger(self._problem)
        if isinstance(self._problem, MoveProblem):
            ledger.record(self._backend, lower_bound(self._problem, bounding(search.settings.left_out)))
        try:
            with closing(self._findings(search)) as findings:
                for found in findings:
                    for finding in self._as_far_as_shown(found):
                        self._record(ledger, finding)
                    if ledger.is_settled:
                        break
        except (OutOfEffort, Unfinished) as stop:
            ledger.record(self._backend, GaveUp(str(stop) or "the search was cut short by a limit"))
        result = replace(ledger.result(search.overdue), backend=self._backend, seconds=search.clock.elapsed())
        return with_metric(result, self._instance)


class CpSatModel(_Live[Any]):
    """`model` is OR-Tools' CpModel, and its objective is `cost`. That is None for a fill that has none."""

    def __init__(self, instance: Instance, search: Search, scope: Scope) -> None:
        from gridproof.solvers.backends.cpsat.findings import build

        super().__init__(instance, search, scope, CPSAT)
        problem = self._problem
        self._built: FillModel | PlanModel = build(problem, scope.limit, scope.max_moves, search.request)
        self._boards = self._built.boards()  # now, as a variable that is made after a search has no value
        self._minimized = self._built.cost() if isinstance(problem, MoveProblem) or problem.cost else None
        self.model: CpModel = self._built.model
        self.cost: LinearExpr | None = self._minimized
        if problem.maximizes and self._minimized is not None:
            self.cost = -self._minimized

    def _planned(self) -> Encoding:
        return cast("PlanModel", self._built).encoding

    def _boolean(self, literal: Literal) -> Any:
        return cast("PlanModel", self._built).boolean(literal)

    def cell(self, row: int, column: int, step: int | None = None) -> "IntVar":
        """The tile in this cell after the step, or at the end."""
        return self._boards[self._step(step)][self._number_of(row, column)]

    def _answer_in(self, solution: Any) -> Fill | Plan:
        if isinstance(self._problem, MoveProblem):
            return Plan(cast("PlanModel", self._built).moves(solution))
        return Fill(cast("FillModel", self._built).board(solution))

    def read(self, solver: Any) -> Result:
        """The replayed answer in a CpSolver's solution, or in that of a solution callback."""
        from gridproof.solvers.backends.cpsat.search import has_solution

        return self._result(self._answer_in(solver) if has_solution(solver) else None)

    def _findings(self, search: Search) -> Generator[Finding, None, None]:
        """It searches a copy, so that an objective of the caller's own is neither followed nor lost."""
        from gridproof.solvers.backends.cpsat.search import improving_solutions

        rules = copy(self._built.rules)
        rules.model = self.model.clone()
        rules.model.clear_objective()  # type: ignore[no-untyped-call]
        if self._minimized is not None:
            rules.model.minimize(self._minimized)
        timed = search.request.but(
            cpsat={**search.settings.cpsat, "max_time_in_seconds": str(search.clock.remaining())}
        )
        last = None
        for found in improving_solutions(rules, timed, self._answer_in):
            if isinstance(found, int):
                yield from [] if self._minimized is None else [Bound(found)]
            else:
                last = found
                yield found
        yield _NO_SOLUTION if last is None else Bound(replayed(self._problem, CPSAT, last).cost or 0)


class CnfModel(_Live[Literal]):
    """`clauses` are lists of DIMACS literals. To define a literal that is asked for may add to them."""

    def __init__(self, instance: Instance, search: Search, scope: Scope) -> None:
        super().__init__(instance, search, scope, SAT)
        _, self._encoding = encoding_of(self._problem, scope.limit, scope.max_moves, search.request)
        self.clauses: list[list[Literal]] = self._encoding.formula.clauses
        self._clauses_seen = len(self.clauses)

    def _formula(self) -> Formula:
        """With the caller's clauses, and with room for any variables that those have made up."""
        formula = self._encoding.formula
        added = self.clauses[self._clauses_seen if formula.clauses is self.clauses else 0 :]
        greatest = max((abs(literal) for clause in added for literal in clause), default=0)
        formula.clauses = self.clauses
        formula.expect(greatest - len(formula.names))
        formula.names += ["added"] * (greatest + 1 - len(formula.names))
        self._clauses_seen = len(self.clauses)
        return formula

    def _planned(self) -> Encoding:
        self._formula()
        return self._encoding

    def _boolean(self, literal: Literal) -> Literal:
        return literal

    def literal(self, row: int, column: int, value: Tile, step: int | None = None) -> Literal:
        """True just if this cell holds the value after the step, or at the end."""
        step, timeline = self._step(step), self._encoding.timeline
        board = timeline.boards[step] if timeline else self._encoding.finished().cells
        return Arithmetic(self._formula()).equal(
            board[self._number_of(row, column)], constant(self.code(value))
        )

    @cached_property
    def _cost(self) -> Number:
        return Arithmetic(self._formula()).total(cost_parts(self._encoding))

    def _costs_at_most(self, limit: int) -> Literal:
        problem, timeline = self._problem, self._encoding.timeline
        if timeline and isinstance(problem, MoveProblem) and not problem.costs:
            return FALSE if limit < 0 else [*timeline.idle, TRUE][min(limit, self.horizon)]
        return Arithmetic(self._formula()).at_most(self._cost, constant(limit))

    def at_most(self, cost: int) -> Literal:
        """True just if the answer's cost, or its value if the puzzle maximizes, is at most this."""
        if isinstance(self._problem, FillProblem) and self._problem.cost is None:
            raise InputError("this fill puzzle has no 'minimize' or 'maximize', and so no cost")
        return -self._costs_at_most(-cost - 1) if self._problem.maximizes else self._costs_at_most(cost)

    def new_variable(self) -> Literal:
        """One that no clause has yet."""
        return self._formula().new("added")

    def _answer_in(self, true: set[Literal]) -> Fill | Plan:
        if isinstance(self._problem, MoveProblem):
            return Plan(self._encoding.plan(true))
        cells = self._encoding.finished().cells
        if any(isinstance(cell, dict) and true.isdisjoint(cell.values()) for cell in cells):
            raise InputError("this is no solution of the model as it was built: a cell has no value")
        return Fill(self._encoding.board(true))

    def read(self, assignment: Iterable[Literal] | None) -> Result:
        """The replayed answer in a list of true literals, such as PySAT's `get_model()` gives."""
        return self._result(
            None if assignment is None else self._answer_in(self._formula().assignment(assignment))
        )

    def _findings(self, search: Search) -> Generator[Finding, None, None]:
        """Each call is made in a worker, as nothing else could stop it at the time limit."""

        def find(limit: int | None) -> tuple[Fill | Plan, int] | None:
            assumed = TRUE if limit is None else self._costs_at_most(limit)
            question = Formula()
            question.names = self._formula().names
            question.clauses = [
                [assumed],
                *([int(each) for each in clause] or [FALSE] for clause in self.clauses),
            ]
            true = search.call(SAT, _model_of, question, search.request)
            if true is None:
                return None
            answer = self._answer_in(true)
            return answer, replayed(self._problem, SAT, answer).cost or 0

        first = find(None)
        if first is None:
            yield _NO_SOLUTION
            return
        answer, cost = first
        yield answer
        yield from halving(0 if isinstance(self._problem, MoveProblem) else ends(self._cost)[0], cost, find)


def live_model(
    instance: Instance, search: Search, to: str, max_cost: int | None, may_drop_answers: bool
) -> CpSatModel | CnfModel:
    """Tracks and waves are always left out, as they have no board after each move."""
    problem = instance.problem
    scope = Scope(
        *limits_of(problem, search, max_cost, None), may_drop_answers and isinstance(problem, MoveProblem)
    )
    dropped = frozenset() if may_drop_answers else DROPPING_ANSWERS
    search = search.but(without=search.settings.without | {TRACKS, waves.NAME} | dropped)
    return CnfModel(instance, search, scope) if to == "cnf" else CpSatModel(instance, search, scope)
