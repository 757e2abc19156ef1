"""The SAT solvers that the back end can use: those of PySAT, or a program that reads DIMACS."""

import os
import shutil
from collections.abc import Sequence

from pysat.solvers import Solver, SolverNames

from gridproof.models.cnf import history_steps
from gridproof.models.cnf.formula import Formula, Literal
from gridproof.models.errors import InputError, SolverFailed, clipped, suggest
from gridproof.runtime import calls
from gridproof.runtime.programs import Ending, Launcher
from gridproof.solvers.request import Request
from gridproof.solvers.schedule.meter import OutOfEffort

DEFAULT = "cadical195"
_WITHOUT_BUDGET = {"lingeling", "cryptominisat5"}
_SOLVES_ONCE = {"kissat404"}  # it may not be given a clause after it has solved
_PROGRAMS = "kissat", "cryptominisat"  # of PySAT's short names; a program called mc or maple is no solver
_MOST_OUTPUT = 256 << 20
_USUAL_CODES = {b"SATISFIABLE": 10, b"UNSATISFIABLE": 20}


def _spellings() -> dict[str, list[str]]:
    """Each solver of PySAT by its full name, with the others that PySAT knows it by."""
    known = {name: others for name, others in vars(SolverNames).items() if not name.startswith("_")}
    return {name if name in others else others[-1]: [name, *others] for name, others in known.items()}


def require_solver(name: str, has_effort: bool) -> str:
    """The absolute path of a program, or else the full name of one of PySAT's solvers.

    A program on the path wins over PySAT's solver of that name, but only PySAT's can keep to an effort.
    """
    spellings = _spellings()
    solver = next((full for full, others in spellings.items() if name.lower() in others), None)
    if solver is None:
        program = shutil.which(os.path.abspath(name)) or shutil.which(name)
    else:
        program = shutil.which(name) if name in (solver, *_PROGRAMS) and not has_effort else None
    if program:
        solver = os.path.abspath(program)
    elif solver:
        try:
            Solver(name=solver).delete()
        except AssertionError as error:  # which is how PySAT says that a package is missing
            raise InputError(f"--sat-solver {solver}: {error}") from None
    elif os.sep in name or os.path.exists(name):
        raise InputError(f"--sat-solver: {clipped(name, 200)} is not a program that can be run")
    else:
        raise InputError(f"unknown SAT solver {clipped(name)!r}; {suggest(name, spellings)}")
    if has_effort and (os.path.isabs(solver) or solver in _WITHOUT_BUDGET):
        raise InputError(f"{clipped(name)} cannot count its conflicts for --effort; use --time-limit")
    return solver


def _read_verdict(program: str, ending: Ending) -> list[Literal] | None:
    lines = [line.split() for line in ending.output.splitlines()]
    verdicts = {line[1] for line in lines if len(line) == 2 and line[0] == b"s"}
    verdict = verdicts.pop() if len(verdicts) == 1 else b""
    if verdict not in _USUAL_CODES or ending.code not in (0, _USUAL_CODES[verdict]):
        raise SolverFailed(f"{program} gave no clear verdict ({ending.cause})")
    if verdict == b"UNSATISFIABLE":
        return None
    try:
        return [int(word) for line in lines if line[:1] == [b"v"] for word in line[1:]]
    except ValueError:
        raise SolverFailed(f"{program} printed a 'v' line that is not all numbers") from None


def _run_program(program: str, formula: Formula) -> list[Literal] | None:
    """The literals of the model that the program prints, or None if it says that there is none."""
    with Launcher() as launcher:
        file = launcher.folder / "formula.cnf"
        with file.open("w", encoding="utf-8") as stream:
            stream.writelines(line for line in formula.dimacs() if not line.startswith("c"))
        try:
            ending = launcher.run([program, str(file)], _MOST_OUTPUT)
        except OSError as error:
            raise SolverFailed(f"{program} cannot be run: {error.strerror}") from None
    if ending.passed:
        raise SolverFailed(f"{program} printed more than {_MOST_OUTPUT >> 20} MB")
    model = _read_verdict(program, ending)
    if model is not None and any(map(formula.assignment(model).isdisjoint, formula.clauses)):
        raise SolverFailed(f"{program} printed a model that does not satisfy the formula")
    return model


class Oracle:
    """One solver at work on one formula, to which clauses may be added. `recipe` made the formula."""

    def __init__(
        self,
        formula: Formula,
        request: Request,
        horizon: int | None = None,
        recipe: Sequence[str] = (),
        with_proof: bool = False,
    ) -> None:
        self._formula = formula
        self._effort = request.budget.effort
        self._name = DEFAULT if with_proof else request.settings.sat_solver or DEFAULT
        self._with_proof = with_proof
        self._settings = {"seed": request.settings.seed}  # for CaDiCaL
        # It refutes histories twice as fast if it neither simplifies the formula nor hunts for a model.
        if history_steps.NAME in recipe:
            self._settings |= {"inprocessing": 0, "stabilize": 0}
        self._solver: Solver | None = None
        self._call = calls.of_solver("sat", horizon, len(formula.names) - 1, len(formula.clauses))

    def _loaded(self) -> Solver:
        if self._name in _SOLVES_ONCE:
            self.close()
        if self._solver is None:
            self._solver = Solver(name=self._name, with_proof=self._with_proof)
            if self._name == DEFAULT:
                self._solver.configure(self._settings)
            self._solver.append_formula(self._formula.clauses)
        return self._solver

    def _solve_in_pysat(self) -> list[Literal] | None:
        solver = self._loaded()
        if self._effort is None or self._name in _WITHOUT_BUDGET:
            is_satisfiable = solver.solve()
        else:
            solver.conf_budget(self._effort)
            # After a budget, plain solve() would report "gave up" as "unsatisfiable".
            is_satisfiable = solver.solve_limited()
        if is_satisfiable is None:
            raise OutOfEffort
        model: list[Literal] | None = solver.get_model() if is_satisfiable else None
        return model

    def _conflicts(self) -> int | None:
        if self._solver is None or self._name in _SOLVES_ONCE:
            return None
        try:
            return int(self._solver.accum_stats()["conflicts"])
        except NotImplementedError:  # as for CryptoMiniSat
            return None

    def solve(self) -> set[Literal] | None:
        """The true literals of a model, or None. Raises OutOfEffort if the effort does not settle it."""
        is_program = os.path.isabs(self._name)
        outcome = "unknown"
        try:
            model = _run_program(self._name, self._formula) if is_program else self._solve_in_pysat()
            outcome = "unsatisfiable" if model is None else "satisfiable"
        finally:
            self._call.end(outcome, self._conflicts())
        return None if model is None else self._formula.assignment(model)

    def add(self, clause: list[Literal]) -> None:
        """Add a clause, to the formula too."""
        self._formula.clauses.append(clause)
        if self._solver is not None and self._name not in _SOLVES_ONCE:
            self._solver.add_clause(clause)

    def proof(self) -> list[str]:
        """The lines of the DRAT proof so far."""
        return list(self._loaded().solver.get_proof() or [])

    def close(self) -> None:
        if self._solver is not None:
            self._solver.delete()
            self._solver = None
