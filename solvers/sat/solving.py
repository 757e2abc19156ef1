"""Put formulas to CaDiCaL, and turn its models into findings and its refutations into proofs."""

from collections.abc import Iterator

from pysat.solvers import Solver

from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.findings import Complete, Fill, Finding, Plan
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.solvers.options import Options, OutOfEffort
from gridproof.solvers.search.drivers import deepen, descend


def _load(formula: Formula, options: Options, with_proof: bool = False) -> Solver:
    solver = Solver(name="cadical195", with_proof=with_proof)
    solver.configure({"seed": options.seed})
    solver.append_formula(formula.clauses)
    return solver


def _is_satisfiable(solver: Solver, options: Options) -> bool:
    if options.effort is None:
        return bool(solver.solve())
    solver.conf_budget(options.effort)
    # After a budget, plain solve() would report "gave up" as "unsatisfiable".
    if (outcome := solver.solve_limited()) is None:
        raise OutOfEffort
    return bool(outcome)


def _models(encoding: Encoding, options: Options) -> Iterator[set[int]]:
    """The true literals of one model for each finished board."""
    with _load(encoding.formula, options) as solver:
        while _is_satisfiable(solver, options):
            true = set(solver.get_model())
            true |= {-unused for unused in range(len(true) + 1, len(encoding.formula.names))}
            yield true
            solver.add_clause([-literal for literal in encoding.deciding(true)])


def _fills(problem: FillProblem, options: Options) -> Iterator[tuple[int, ...]]:
    encoding = encode(problem, None, choose_recipe(problem, None, options.plain))
    return map(encoding.board, _models(encoding, options))


def _find_fill(problem: FillProblem, options: Options) -> tuple[int, ...] | None:
    return next(_fills(problem, options), None)


def _find_plan(problem: MoveProblem, horizon: int, options: Options) -> tuple[str, ...] | None:
    encoding = encode(problem, horizon, choose_recipe(problem, horizon, options.plain))
    return next(map(encoding.plan, _models(encoding, options)), None)


def solve(problem: Problem, options: Options) -> Iterator[Finding]:
    if isinstance(problem, FillProblem):
        yield from descend(problem, options, _find_fill)
    else:
        yield from deepen(problem, options, options.lower_bound, _find_plan, _find_fill)


def list_answers(problem: Problem, options: Options) -> Iterator[Finding]:
    if isinstance(problem, FillProblem):
        yield from map(Fill, _fills(problem, options))
    else:
        recipe = choose_recipe(problem, options.max_moves, options.plain, listing=True)
        encoding = encode(problem, options.max_moves, recipe)
        yield from (Plan(encoding.plan(true)) for true in _models(encoding, options))
    yield Complete()


def refute(formula: Formula, options: Options) -> bytes | None:
    """A DRAT proof that ends in the empty clause, or None if the formula is satisfiable."""
    with _load(formula, options, with_proof=True) as solver:
        try:
            if _is_satisfiable(solver, options):
                return None
        finally:
            # Always fetched: a proof left in the buffer can be written into some other open file.
            steps = solver.solver.get_proof() or []
    steps = [step.strip() for step in steps]
    return "\n".join([*steps[: steps.index("0") if "0" in steps else None], "0\n"]).encode()
