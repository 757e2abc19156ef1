"""Run CP-SAT with settings under which its verdicts can be believed.

A solution is replayed, so any search may find one. A claim that there is none, or none cheaper, or no other,
cannot be replayed, and CP-SAT 9.15 is reported to make false ones in two ways: through its presolve
(google/or-tools#5274), and with presolve off on ten or more workers (google/or-tools#5295).

So claims are taken only from a search that has no presolve and at most eight workers. It also has no
neighbourhood search, since that presolves each neighbourhood and passes on what it concludes. CP-SAT's
defaults serve only to find solutions. If a second search refutes their claim, its solution is kept, and
nothing is claimed.

A search that stops short of a verdict raises OutOfEffort, so it is never taken for one.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from math import floor
from queue import SimpleQueue
from typing import Generic, TypeVar

from ortools.sat.python import cp_model

from gridproof.models.cpsat.fill_model import Style
from gridproof.models.cpsat.rules import RuleModel, Solution
from gridproof.models.errors import Unsupported
from gridproof.runtime import calls
from gridproof.solvers.backends.cpsat.parameters import MOST_WORKERS_UNPRESOLVED, apply, is_harmless
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort

T = TypeVar("T")

_MOST_PRESOLVED = 2**27  # from about 2**30, presolve has given wrong optima
_MOST_EXACT_FLOAT = 2**52
_LEAST_WORKERS = 8  # with fewer, CP-SAT leaves out the strategies that prove bounds, even on two cores
_PROVING_SUBSOLVERS = ["core", "default_lp", "no_lp", "max_lp", "quick_restart", "reduced_costs"]
_CHEAPENING_SUBSOLVERS = ["default_lp", "core"]
_SHARE_FOR_FINDING = 2 / 3  # of the time that is left for an optimum; the rest goes to its bound
_DIVING_SUBSOLVERS = ["fixed", "no_lp", "quick_restart_no_lp", "default_lp"]  # "fixed" follows the model
_EFFORT_PER_SECOND = 10_000  # of CP-SAT's deterministic time
_SECONDS_BETWEEN_STOPS = 0.01
_OUTCOMES = {
    cp_model.OPTIMAL: "satisfiable",
    cp_model.FEASIBLE: "satisfiable",
    cp_model.INFEASIBLE: "unsatisfiable",
}


def _lighten(solver: cp_model.CpSolver, style: Style) -> None:
    """On some models, probing and the linear relaxation cost more than the whole search without them."""
    parameters = solver.parameters
    parameters.use_sat_inprocessing = False
    parameters.new_linear_propagation = style in (Style.RESTARTING, Style.LINEAR)
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.linearization_level = 1 if style is Style.LINEAR else 0
    if style is Style.LINEAR:
        parameters.max_alldiff_domain_size = 1  # so it branches on halves of domains, not on single values
    if style is Style.RESTARTING:
        parameters.search_branching = cp_model.PORTFOLIO_WITH_QUICK_RESTART_SEARCH


def _choose_workers(solver: cp_model.CpSolver, request: Request, style: Style) -> None:
    parameters = solver.parameters
    match style:
        case Style.FINDING:
            parameters.num_workers = request.budget.workers or max(request.budget.cores, _LEAST_WORKERS)
        case Style.PROVING:
            parameters.num_workers = request.budget.workers or _LEAST_WORKERS
            _use_subsolvers(solver, _PROVING_SUBSOLVERS)
        case Style.LIGHT | Style.RESTARTING | Style.LINEAR:
            parameters.num_workers = 1  # a second only slowed the plan models
        case Style.DIVING:
            parameters.num_workers = request.budget.cores
            _use_subsolvers(solver, _DIVING_SUBSOLVERS)
    if not parameters.cp_model_presolve:
        parameters.num_workers = min(parameters.num_workers, MOST_WORKERS_UNPRESOLVED)


def _use_subsolvers(solver: cp_model.CpSolver, names: list[str]) -> None:
    """Give the first workers these strategies. A lone worker follows the parameters themselves."""
    parameters = solver.parameters
    if parameters.num_workers > 1:
        parameters.subsolvers.extend(names)
        parameters.num_full_subsolvers = min(parameters.num_workers, len(names))


def _solver(rules: RuleModel, request: Request, style: Style) -> cp_model.CpSolver:
    fault = rules.model.validate()
    if fault:
        headline = fault.splitlines()[0].split(":")[0]  # the rest quotes the model at length
        raise Unsupported(f"CP-SAT refuses the model: {headline}")
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = request.settings.seed
    solver.parameters.catch_sigint_signal = False
    solver.parameters.cp_model_presolve = style is Style.FINDING and rules.largest <= _MOST_PRESOLVED
    solver.parameters.use_lns = style is Style.FINDING
    solver.parameters.absolute_gap_limit = 0  # the gap is measured in floats, which large costs outrun
    if "num_workers" in request.settings.cpsat:
        request = request.but(workers=int(request.settings.cpsat["num_workers"]))
    _choose_workers(solver, request, style)
    if style not in (Style.FINDING, Style.PROVING):
        _lighten(solver, style)
    if request.budget.effort is not None:
        solver.parameters.max_number_of_conflicts = request.budget.effort
        solver.parameters.max_deterministic_time = request.budget.effort / _EFFORT_PER_SECOND
    apply(solver, request.settings.cpsat)
    return solver


def _for_claims(request: Request) -> Request:
    """With only those of the user's parameters under which a search is believed."""
    given = request.settings.cpsat
    return request.but(cpsat={key: value for key, value in given.items() if is_harmless(key, value)})


def _begin_call(model: cp_model.CpModel, horizon: int | None) -> calls.Call:
    return calls.of_solver("cpsat", horizon, len(model.proto.variables), len(model.proto.constraints))


def has_solution(solver: Solution) -> bool:
    """Whether its values mean anything. A callback is only ever called on a solution."""
    if not isinstance(solver, cp_model.CpSolver):
        return True
    with suppress(RuntimeError):  # it has not solved yet
        return solver.response_proto.status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return False


def _require_finished(status: cp_model.CpSolverStatus) -> None:
    if status == cp_model.MODEL_INVALID:
        raise Unsupported("CP-SAT refuses the model, since its numbers are too large")
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise OutOfEffort


def one_solution(
    rules: RuleModel,
    request: Request,
    read: Callable[[Solution], T],
    style: Style,
    horizon: int | None = None,
) -> T | None:
    """What `read` makes of a solution, or None if the model has none."""
    solver = _solver(rules, request, style)
    call = _begin_call(rules.model, horizon)
    status = solver.solve(rules.model)
    call.end(_OUTCOMES.get(status, "unknown"), solver.num_conflicts)
    _require_finished(status)
    if status == cp_model.OPTIMAL:
        return read(solver)
    if style is Style.FINDING:
        return one_solution(rules, _for_claims(request), read, Style.PROVING, horizon)
    if _for_claims(request).settings != request.settings:
        return one_solution(rules, _for_claims(request), read, style, horizon)
    return None


class _Relay(cp_model.CpSolverSolutionCallback, Generic[T]):
    """Turns the solver's callbacks, which come on its own threads, into a generator."""

    def __init__(self, solver: cp_model.CpSolver, read: Callable[[Solution], T]) -> None:
        super().__init__()
        self._solver = solver
        self._read = read
        self._conflicts = 0  # as of the last solution
        self.queue: SimpleQueue[T | None] = SimpleQueue()  # None says that the search has ended

    def on_solution_callback(self) -> None:
        self._conflicts = self.num_conflicts
        self.queue.put(self._read(self))

    def stream(self, model: cp_model.CpModel, horizon: int | None = None) -> Generator[T, None, None]:
        """Solve the model, and yield what the queue receives. Closing the generator stops the search."""
        call = _begin_call(model, horizon)
        with ThreadPoolExecutor(1) as thread:
            search = thread.submit(self._solver.solve, model, self)
            search.add_done_callback(lambda _: self.queue.put(None))
            try:
                while (found := self.queue.get()) is not None:
                    call.end("bound" if isinstance(found, int) else "satisfiable", self._conflicts)
                    yield found
            finally:
                # A request to stop is lost if the search has not yet begun, so it is repeated.
                while not search.done():
                    self._solver.stop_search()
                    wait([search], timeout=_SECONDS_BETWEEN_STOPS)
        call.end(_OUTCOMES.get(search.result(), "unknown"), self._solver.num_conflicts)
        _require_finished(search.result())


def all_solutions(
    rules: RuleModel,
    request: Request,
    read: Callable[[Solution], T],
    horizon: int | None = None,
    style: Style = Style.PROVING,
) -> Generator[T, None, None]:
    """What `read` makes of each solution. If the generator ends, those were all."""
    # With more workers, it misses solutions and still says that it found them all.
    request = _for_claims(request)
    solver = _solver(rules, request.but(cpsat={**request.settings.cpsat, "num_workers": "1"}), style)
    solver.parameters.enumerate_all_solutions = True
    return _Relay(solver, read).stream(rules.model, horizon)


def cheap_solutions(rules: RuleModel, request: Request, read: Callable[[Solution], T]) -> Iterator[T]:
    """Ever cheaper solutions, for a share of the time. If it ends, CP-SAT claims that none is cheaper."""
    solver = _solver(rules, request, Style.FINDING)
    if request.budget.cores < _LEAST_WORKERS:  # so many on a few cores would starve the one that finds most
        solver.parameters.num_workers = request.budget.workers or request.budget.cores + 1
        _use_subsolvers(solver, _CHEAPENING_SUBSOLVERS[: solver.parameters.num_workers - 1])
    solver.parameters.max_time_in_seconds = _SHARE_FOR_FINDING * request.budget.clock.remaining()
    apply(solver, request.settings.cpsat)  # again, as they overrule ours
    return _Relay(solver, read).stream(rules.model)


def improving_solutions(
    rules: RuleModel, request: Request, read: Callable[[Solution], T], style: Style = Style.PROVING
) -> Iterator[T | int]:
    """Ever cheaper solutions, among lower bounds. If the generator ends, the last solution is optimal."""
    solver = _solver(rules, _for_claims(request), style)
    relay: _Relay[T | int] = _Relay(solver, read)
    if rules.largest < _MOST_EXACT_FLOAT:  # CP-SAT reports its bounds as floats
        solver.best_bound_callback = lambda bound: relay.queue.put(floor(bound))
    return relay.stream(rules.model)
