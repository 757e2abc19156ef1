"""Run CP-SAT with settings under which its verdicts can be believed."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from queue import SimpleQueue
from typing import Generic, Literal, TypeVar

from ortools.sat.python import cp_model

from gridproof.models.errors import Unsupported
from gridproof.solvers.cpsat.rules import RuleModel
from gridproof.solvers.options import Options, OutOfEffort

T = TypeVar("T")
Solution = cp_model.CpSolver | cp_model.CpSolverSolutionCallback
Style = Literal["thorough", "light", "diving"]
"""CP-SAT's defaults; a search that starts at once; and that, with a worker on the model's own strategy."""

_MOST_PRESOLVED = 2**27  # from about 2**30, presolve has given wrong optima
_LEAST_WORKERS = 8  # with fewer, CP-SAT leaves out the strategies that prove bounds, even on two cores
_DIVERS = ["fixed", "no_lp", "quick_restart_no_lp", "default_lp"]
_MOST_EXACT_FLOAT = 2**52


def _lighten(solver: cp_model.CpSolver, options: Options, style: Style) -> None:
    """On these models, presolve and the linear relaxation cost more than the whole search without them."""
    parameters = solver.parameters
    parameters.cp_model_presolve = parameters.use_sat_inprocessing = parameters.new_linear_propagation = False
    parameters.cp_model_probing_level = parameters.symmetry_level = parameters.linearization_level = 0
    # A second worker only slowed the plan models.
    parameters.num_workers = options.cores if style == "diving" else 1
    if style == "diving" and options.cores > 1:
        parameters.subsolvers.extend(_DIVERS)
        parameters.num_full_subsolvers = min(options.cores, len(_DIVERS))


def _solver(rules: RuleModel, options: Options, style: Style = "thorough") -> cp_model.CpSolver:
    if fault := rules.model.validate():
        raise Unsupported(f"CP-SAT refuses the model: {fault.splitlines()[0].split(':')[0]}")
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = options.workers or max(options.cores, _LEAST_WORKERS)
    solver.parameters.random_seed = options.seed
    solver.parameters.catch_sigint_signal = False
    solver.parameters.cp_model_presolve = rules.largest <= _MOST_PRESOLVED
    solver.parameters.absolute_gap_limit = 0  # the gap is measured in floats, which large costs outrun
    if style != "thorough":
        _lighten(solver, options, style)
    if options.effort is not None:
        solver.parameters.max_number_of_conflicts = options.effort
        solver.parameters.max_deterministic_time = options.effort / 10_000
    return solver


def _require_finished(status: cp_model.CpSolverStatus) -> None:
    if status == cp_model.MODEL_INVALID:
        raise Unsupported("CP-SAT refuses the model, since its numbers are too large")
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise OutOfEffort


def one_solution(rules: RuleModel, options: Options, read: Callable[[Solution], T], style: Style) -> T | None:
    solver = _solver(rules, options, style)
    _require_finished(status := solver.solve(rules.model))
    return read(solver) if status == cp_model.OPTIMAL else None


class _Relay(cp_model.CpSolverSolutionCallback, Generic[T]):
    """Turns the solver's callbacks, which come on its own threads, into a generator."""

    def __init__(self, solver: cp_model.CpSolver, read: Callable[[Solution], T]) -> None:
        super().__init__()
        self._solver, self._read = solver, read
        self.queue: SimpleQueue[T | None] = SimpleQueue()

    def on_solution_callback(self) -> None:
        self.queue.put(self._read(self))

    def stream(self, model: cp_model.CpModel) -> Iterator[T]:
        with ThreadPoolExecutor(1) as thread:
            search = thread.submit(self._solver.solve, model, self)
            search.add_done_callback(lambda _: self.queue.put(None))
            try:
                while (found := self.queue.get()) is not None:
                    yield found
            finally:
                while not search.done():
                    self._solver.stop_search()
                    wait([search], timeout=0.01)
        _require_finished(search.result())


def all_solutions(rules: RuleModel, options: Options, read: Callable[[Solution], T]) -> Iterator[T]:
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
    if rules.largest < _MOST_EXACT_FLOAT:
        solver.best_bound_callback = lambda bound: relay.queue.put(int(bound // 1))
    return relay.stream(rules.model)
