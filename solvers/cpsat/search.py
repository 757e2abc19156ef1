"""Run CP-SAT with settings under which its verdicts can be believed.

Presolve is off where numbers are large, and a listing keeps to one worker, because each has given wrong
results otherwise. A search that stops short of a verdict raises OutOfEffort, so it is never taken for one.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from enum import Enum, auto
from math import floor
from queue import SimpleQueue
from typing import Generic, TypeVar

from ortools.sat.python import cp_model

from gridproof.models.errors import Unsupported
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.options import Options, OutOfEffort

T = TypeVar("T")
Solution = cp_model.CpSolver | cp_model.CpSolverSolutionCallback

_MOST_PRESOLVED = 2**27  # from about 2**30, presolve has given wrong optima
_MOST_EXACT_FLOAT = 2**52
_LEAST_WORKERS = 8  # with fewer, CP-SAT leaves out the strategies that prove bounds, even on two cores
_DIVING_SUBSOLVERS = ["fixed", "no_lp", "quick_restart_no_lp", "default_lp"]  # "fixed" follows the model
_EFFORT_PER_SECOND = 10_000  # of CP-SAT's deterministic time
_SECONDS_BETWEEN_STOPS = 0.01


class Style(Enum):
    """How CP-SAT is to search."""

    THOROUGH = auto()  # with its defaults
    LIGHT = auto()  # at once, on one worker
    DIVING = auto()  # at once, on every core, with one worker on the model's own decision strategy


def _lighten(solver: cp_model.CpSolver) -> None:
    """On some models, presolve and the linear relaxation cost more than the whole search without them."""
    parameters = solver.parameters
    parameters.cp_model_presolve = False
    parameters.use_sat_inprocessing = False
    parameters.new_linear_propagation = False
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.linearization_level = 0


def _choose_workers(solver: cp_model.CpSolver, options: Options, style: Style) -> None:
    parameters = solver.parameters
    match style:
        case Style.THOROUGH:
            parameters.num_workers = options.workers or max(options.cores, _LEAST_WORKERS)
        case Style.LIGHT:
            parameters.num_workers = 1  # a second only slowed the plan models
        case Style.DIVING:
            parameters.num_workers = options.cores
            if options.cores > 1:
                parameters.subsolvers.extend(_DIVING_SUBSOLVERS)
                parameters.num_full_subsolvers = min(options.cores, len(_DIVING_SUBSOLVERS))


def _require_valid(model: cp_model.CpModel) -> None:
    fault = model.validate()
    if fault:
        headline = fault.splitlines()[0].split(":")[0]  # the rest quotes the model at length
        raise Unsupported(f"CP-SAT refuses the model: {headline}")


def _solver(rules: RuleModel, options: Options, style: Style = Style.THOROUGH) -> cp_model.CpSolver:
    _require_valid(rules.model)
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = options.seed
    solver.parameters.catch_sigint_signal = False
    solver.parameters.cp_model_presolve = rules.largest <= _MOST_PRESOLVED
    solver.parameters.absolute_gap_limit = 0  # the gap is measured in floats, which large costs outrun
    _choose_workers(solver, options, style)
    if style is not Style.THOROUGH:
        _lighten(solver)
    if options.effort is not None:
        solver.parameters.max_number_of_conflicts = options.effort
        solver.parameters.max_deterministic_time = options.effort / _EFFORT_PER_SECOND
    return solver


def _require_finished(status: cp_model.CpSolverStatus) -> None:
    if status == cp_model.MODEL_INVALID:
        raise Unsupported("CP-SAT refuses the model, since its numbers are too large")
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise OutOfEffort


def one_solution(rules: RuleModel, options: Options, read: Callable[[Solution], T], style: Style) -> T | None:
    """What `read` makes of a solution, or None if the model has none."""
    solver = _solver(rules, options, style)
    status = solver.solve(rules.model)
    _require_finished(status)
    return read(solver) if status == cp_model.OPTIMAL else None


class _Relay(cp_model.CpSolverSolutionCallback, Generic[T]):
    """Turns the solver's callbacks, which come on its own threads, into a generator."""

    def __init__(self, solver: cp_model.CpSolver, read: Callable[[Solution], T]) -> None:
        super().__init__()
        self._solver = solver
        self._read = read
        self.queue: SimpleQueue[T | None] = SimpleQueue()  # None says that the search has ended

    def on_solution_callback(self) -> None:
        self.queue.put(self._read(self))

    def stream(self, model: cp_model.CpModel) -> Iterator[T]:
        """Solve the model, and yield what the queue receives. Closing the generator stops the search."""
        with ThreadPoolExecutor(1) as thread:
            search = thread.submit(self._solver.solve, model, self)
            search.add_done_callback(lambda _: self.queue.put(None))
            try:
                while (found := self.queue.get()) is not None:
                    yield found
            finally:
                # A request to stop is lost if the search has not yet begun, so it is repeated.
                while not search.done():
                    self._solver.stop_search()
                    wait([search], timeout=_SECONDS_BETWEEN_STOPS)
        _require_finished(search.result())


def all_solutions(rules: RuleModel, options: Options, read: Callable[[Solution], T]) -> Iterator[T]:
    """What `read` makes of each solution. If the generator ends, those were all."""
    solver = _solver(rules, options)
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1  # with more, it misses solutions and still says that it found them all
    return _Relay(solver, read).stream(rules.model)


def improving_solutions(
    rules: RuleModel, options: Options, read: Callable[[Solution], T]
) -> Iterator[T | int]:
    """Ever cheaper solutions, among lower bounds. If the generator ends, the last solution is optimal."""
    solver = _solver(rules, options)
    relay: _Relay[T | int] = _Relay(solver, read)
    if rules.largest < _MOST_EXACT_FLOAT:  # CP-SAT reports its bounds as floats
        solver.best_bound_callback = lambda bound: relay.queue.put(floor(bound))
    return relay.stream(rules.model)
