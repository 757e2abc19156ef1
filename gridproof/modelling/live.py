"""A model in the caller's own process, with the ways to speak of its cells and to read its solutions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gridproof.io.instances import Instance
from gridproof.modelling.export import encoding_of, limits_of
from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import FALSE, Literal
from gridproof.models.cnf.numbers import constant
from gridproof.models.cnf.recipe import TRACKS
from gridproof.models.errors import CheckFailed, InputError
from gridproof.models.findings import Fill, Plan
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.reductions import DROPPING_ANSWERS
from gridproof.models.shape import Tile
from gridproof.solving.metric import with_metric
from gridproof.solving.search import Search
from gridproof.verify.ledger import replayed
from gridproof.verify.results import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

    from gridproof.models.cpsat.fill_model import FillModel
    from gridproof.models.cpsat.layers import Layers


class _Live:
    """Rows and columns count from 0, as in `grid[r][c]`."""

    def __init__(self, instance: Instance, backend: str) -> None:
        self._instance = instance
        self._problem: Problem = instance.problem
        self._backend = backend

    def _number_of(self, row: int, column: int) -> int:
        shape = self._problem.shape
        if (row, column) in shape.holes:
            raise InputError(f"({row}, {column}) is a hole, and has no tile")
        if (row, column) not in shape.places:
            raise InputError(f"a {shape} board has no cell ({row}, {column}); rows and columns count from 0")
        return shape.places.index((row, column))

    def code(self, tile: Tile) -> int:
        """The number that stands for a tile. It is the tile itself, unless the tiles are text."""
        labels = self._problem.labels
        if (tile not in labels) if labels else isinstance(tile, str):
            raise InputError(f"{tile!r} is not a tile of this puzzle")
        return labels.index(tile) if isinstance(tile, str) else int(tile)

    def _result(self, found: Fill | Plan | None) -> Result:
        """Nothing is claimed of the cost, nor of there being no solution, as the model is no longer ours."""
        problem = self._problem
        if found is None:
            return Result(
                status="unknown", backend=self._backend, reason="the solver has no solution to read"
            )
        try:
            answer = replayed(problem, self._backend, found)
        except CheckFailed as fault:
            raise InputError(f"this is no solution of the model as it was built: {fault}") from None
        result = Result(
            status="solved",
            board=problem.rows(answer.board),
            moves=None if answer.moves is None else list(answer.moves),
            cost=problem.signed(answer.cost),
            backend=self._backend,
        )
        return with_metric(result, self._instance)


class CpSatModel(_Live):
    """`model` is OR-Tools' CpModel. It minimizes the cost of a fill, and has no objective for a plan."""

    def __init__(self, instance: Instance, built: "FillModel | Layers") -> None:
        super().__init__(instance, "cpsat")
        self._built = built
        self._cells = built.final_cells()
        self.model: CpModel = built.model

    def cell(self, row: int, column: int) -> "IntVar":
        """The tile in this cell of the final board."""
        return self._cells[self._number_of(row, column)]

    def read(self, solver: Any) -> Result:
        """The replayed answer in a CpSolver's solution, or in that of a solution callback."""
        from gridproof.solvers.backends.cpsat.search import has_solution

        return self._result(self._built.finding(solver) if has_solution(solver) else None)


class CnfModel(_Live):
    """`clauses` are lists of DIMACS literals."""

    def __init__(self, instance: Instance, encoding: Encoding) -> None:
        super().__init__(instance, "sat")
        self._encoding = encoding
        self.clauses: list[list[Literal]] = encoding.formula.clauses

    def literal(self, row: int, column: int, value: Tile) -> Literal:
        """True just if this cell of the final board holds the value. To define it may add to `clauses`."""
        final = self._encoding.finished()
        cell = final.cells[self._number_of(row, column)]
        if isinstance(cell, dict):
            return cell.get(self.code(value), FALSE)
        return final.arithmetic.equal(cell, constant(self.code(value)))

    def new_variable(self) -> Literal:
        """One that no clause has yet."""
        return self._encoding.formula.new("added")

    def read(self, assignment: Iterable[Literal] | None) -> Result:
        """The replayed answer in a list of true literals, such as PySAT's `get_model()` gives."""
        if assignment is None:
            return self._result(None)
        true = self._encoding.formula.assignment(assignment)
        if isinstance(self._problem, FillProblem):
            cells = self._encoding.finished().cells
            if any(isinstance(cell, dict) and true.isdisjoint(cell.values()) for cell in cells):
                raise InputError("this is no solution of the model as it was built: a cell has no value")
            return self._result(Fill(self._encoding.board(true)))
        return self._result(Plan(self._encoding.plan(true)))


def live_model(
    instance: Instance, search: Search, to: str, max_cost: int | None, may_drop_answers: bool
) -> CpSatModel | CnfModel:
    """Tracks are always left out, as they have no cells."""
    problem = instance.problem
    limit, max_moves = limits_of(problem, search, max_cost, None)
    without = search.settings.without | {TRACKS} | (frozenset() if may_drop_answers else DROPPING_ANSWERS)
    request = search.request.but(without=without)
    if to == "cnf":
        _, encoding = encoding_of(problem, limit, max_moves, request)
        return CnfModel(instance, encoding)
    from gridproof.solvers.backends.cpsat.findings import build

    return CpSatModel(instance, build(problem, limit, max_moves, request))
