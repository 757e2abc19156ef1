"""`--stats`, `--sat-solver`, `--cpsat`, `--without` and `gridproof.model`."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from ortools.sat.python import cp_model
from pysat.solvers import Solver

import gridproof
from gridproof.api.settings import names_to_leave_out
from gridproof.models import reductions
from gridproof.models.cnf.recipe import REDUCTIONS
from gridproof.models.errors import Unsupported
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds
from tests.support import COMMAND, EXAMPLES, HARDEST_SANSU, RANDOM_SHIFT, eventually, is_running

SANSU = str(EXAMPLES / "sansu.txt")
KEYS = [
    "backend",
    "engine",
    "outlook",
    "turns",
    "model",
    "horizon",
    "variables",
    "constraints",
    "conflicts",
    "outcome",
    "seconds",
]
HONEST = """
from pysat.formula import CNF
from pysat.solvers import Solver
solver = Solver(bootstrap_with=CNF(from_file=sys.argv[1]).clauses)
if solver.solve():
    print("c a comment\\ns SATISFIABLE", *(f"v {literal}" for literal in [*solver.get_model(), 0]), sep="\\n")
    sys.exit(10)
print("s UNSATISFIABLE")
sys.exit(20)
"""


@pytest.fixture
def program(tmp_path):
    def written(code):
        (path := tmp_path / "solver").write_text(f"#!{sys.executable}\nimport sys\n{code}")
        path.chmod(0o755)
        return str(path)

    return written


@pytest.mark.parametrize("backend", ["sat", "cpsat"])
def test_stats_has_a_row_for_each_horizon(backend, cli):
    alone = "--without", f"{backend}-routes"  # which could find the plan first
    _, out, err = cli("solve", "sansu", SANSU, "--backend", backend, *alone, "--stats", "--json")
    rows = [row for row in json.loads(out)["stats"] if row["engine"] == backend]
    assert [(row["horizon"], row["outcome"]) for row in rows] == [(4, "unsatisfiable"), (5, "satisfiable")]
    assert (
        all(list(row) == KEYS and None not in map(row.get, KEYS[4:]) for row in rows) and "constraints" in err
    )


def test_stats_gives_the_size_of_the_formula_that_export_writes():
    row, *_ = gridproof.solve("sansu", HARDEST_SANSU, backend="sat", without="histories", stats=True).stats
    assert f"p cnf {row['variables']} {row['constraints']}\n" in gridproof.export(
        "sansu", HARDEST_SANSU, max_moves=4
    )
    assert gridproof.solve("sansu", HARDEST_SANSU).stats is None


def test_a_direct_search_is_a_row_with_no_size():
    rows = gridproof.solve("sansu", HARDEST_SANSU, backend="direct", stats=True).stats
    assert {(row["backend"], row["variables"]) for row in rows} == {("direct", None)}
    assert [row["outcome"] for row in rows].count("answer") == 1


@pytest.mark.parametrize("name", ["glucose4", "kissat", "lingeling", "minisat-gh", "cadical300"])
def test_each_kind_of_pysat_solver(name):
    assert gridproof.solve("sansu", HARDEST_SANSU, backend="sat", sat_solver=name).cost == 5
    assert gridproof.count("magic", size=3, backend="sat", sat_solver=name).count == 8


def test_an_outside_solver(program):
    path = program(HONEST)
    result = gridproof.solve("sansu", HARDEST_SANSU, backend="sat", sat_solver=path)
    assert (result.status, result.cost, result.evidence) == ("optimal", 5, "solver")
    assert gridproof.count("latin", size=2, backend="sat", sat_solver=Path(path)).count == 2


@pytest.mark.parametrize(
    "code, words",
    [
        ("print('s SATISFIABLE\\nv 1 2 3 0')", "does not satisfy"),
        ("print('s SATISFIABLE\\nv one')", "not all numbers"),
        ("print('s UNKNOWN')", "no clear verdict"),
        ("print('s UNSATISFIABLE\\ns SATISFIABLE')", "no clear verdict"),
        ("print('s UNSATISFIABLE'); sys.exit('out of memory')", "out of memory"),
    ],
)
def test_an_outside_solver_that_fails_gives_unknown(code, words, program):
    result = gridproof.solve("magic", size=3, backend="sat", sat_solver=program(code))
    assert result.status == "unknown" and words in result.reason


@pytest.mark.parametrize("ending", ["deadline", "kill"])
def test_an_outside_solver_dies_with_the_command_and_has_told_its_size(ending, program, tmp_path):
    note = tmp_path / "note"
    path = program(
        "import subprocess\n"
        "child = subprocess.Popen(['sleep', '600'])\n"
        f"open({str(note)!r}, 'w').write(f'{{child.pid}} {{sys.argv[1]}}')\n"
        "child.wait()"
    )
    words = ["solve", "latin", "--size", "3", "--backend", "sat", "--sat-solver", path, "--stats", "--json"]
    limit = ["--time-limit", "2" if ending == "deadline" else "60"]
    command = subprocess.Popen([*COMMAND, *words, *limit], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    assert eventually(lambda: note.exists() and note.read_text())
    if ending == "kill":
        command.send_signal(signal.SIGKILL)
    output, _ = command.communicate()
    child, formula = note.read_text().split()
    assert eventually(lambda: not is_running(int(child)) and not os.path.exists(formula))
    if ending == "deadline":
        [row] = json.loads(output)["stats"]
        assert row["outcome"] == "stopped" and row["variables"] >= 27


@pytest.mark.parametrize(
    "words, message",
    [
        (["--sat-solver", "glucoze4"], "'glucose4'"),
        (["--sat-solver", "./missing"], "not a program"),
        (["--sat-solver", "lingeling", "--effort", "9"], "--time-limit"),
        (["--cpsat", "linearisation_level=0"], "'linearization_level'"),
        (["--cpsat", "linearization_level=low"], "must be an integer"),
        (["--cpsat", "search_branching=FIXED_SERCH"], "'FIXED_SEARCH'"),
        (["--cpsat", "relative_gap_limit=0.5"], "optimal that is not"),
        (["--cpsat", "num_workers=-3"], "num_workers"),
        (["--cpsat", "random_seed=1 relative_gap_limit:1"], "must be an integer"),
        (["--cpsat", "subsolver_params=x"], "subsolver_params"),
        (["--cpsat", "use_lns"], "write it as"),
        (["--without", "clases"], "'classes'"),
        (["--without", "sat", "--backend", "sat"], "that is asked for"),
    ],
)
def test_a_bad_setting_is_refused(words, message, cli):
    code, _, err = cli("solve", "sansu", SANSU, *words)
    assert code == 2 and message in err


@pytest.mark.filterwarnings("ignore:--cpsat")
@pytest.mark.parametrize(
    "parameters",
    [
        {"num_workers": 8},
        {"cp_model_presolve": True, "symmetry_level": 3},
        {"stop_after_first_solution": True},
        {"max_number_of_conflicts": 1},
        {"max_time_in_seconds": 1e-6},
        {"search_branching": "fixed_search", "subsolvers": "core,no_lp"},
    ],
    ids=str,
)
def test_no_parameter_of_cpsat_spoils_a_count_or_an_optimum(parameters):
    """There are 576 Latin squares of order 4, and the corners of a 3x3 magic square are 2, 4, 6 and 8."""
    options = {"backend": "cpsat", "cpsat": parameters}
    is_limit = any(key.startswith("max_") for key in parameters)
    counted = gridproof.count("latin", size=4, **options)
    assert counted.count == 576 or (is_limit and counted.status == "unknown")
    best = gridproof.solve("magic", size=3, maximize="10 * cells[0] + cells[2]", **options)
    assert (best.status, best.cost) == ("optimal", 86) or (is_limit and best.status in ("solved", "unknown"))


def test_what_is_overruled_or_idle_gets_a_word(cli):
    assert (
        "overruled"
        in cli("count", "magic", "--size", "3", "--backend", "cpsat", "--cpsat", "num_workers=4")[2]
    )
    _, out, err = cli("solve", "sansu", SANSU, "--cpsat", "log_search_progress=true", "--json")
    assert json.loads(out)["cost"] == 5 and "not shown" in err
    assert "add --backend sat" in cli("solve", "sansu", SANSU, "--sat-solver", "glucose4")[2]


def test_every_reduction_can_be_left_out():
    assert {*REDUCTIONS, "counting@1", "group@1", "tracks@1", "ends@1", "cycles@1"} == reductions.EVERY


@pytest.mark.parametrize(
    "puzzle, board, names",
    [
        ("sansu", HARDEST_SANSU, ["classes", "waves", "cuts"]),
        ("shiftit", RANDOM_SHIFT, ["order", "arcs", "arcs distance"]),
    ],
)
def test_leaving_a_reduction_out_changes_both_models(puzzle, board, names):
    for to in "dimacs", "cpsat":
        texts = [gridproof.export(puzzle, board, to=to, max_moves=2, without=name) for name in [None, *names]]
        assert len(set(texts)) == len(texts)


def test_leaving_out_an_argument_leaves_a_search(tmp_path):
    board = [[2, 1, 3]]
    assert gridproof.solve("shiftit", board).evidence == "parity"
    assert (
        gridproof.solve("shiftit", board, backend="direct", without=["parity", "group"]).evidence == "solver"
    )
    assert gridproof.solve("sansu", HARDEST_SANSU, without="direct,cpsat,anytime,local").backend == "sat"
    for without, left in ("classes", ["cuts@1"]), ("cuts", ["classes@1"]):
        gridproof.prove("sansu", HARDEST_SANSU, output=tmp_path / "c.zip", evidence="search", without=without)
        assert gridproof.verify(tmp_path / "c.zip").reductions == left


def test_any_choice_of_what_to_leave_out_keeps_the_optimum():
    names = sorted(names_to_leave_out().keys() - {"sat", "cpsat", "direct"})
    needing_moves = 0
    for seed in seeds(20):
        keys, board = move_puzzle(3 * seed)
        optimum, _ = oracle.nearest_goals(keys, board)
        without = Random(seed).sample(names, 6)
        for backend in ["auto", "direct", "sat", "cpsat"] if optimum < 6 else []:
            result = gridproof.solve(gridproof.Puzzle(**keys), board, backend=backend, without=without)
            assert (result.status, result.cost) == ("optimal", optimum), (keys, board, backend, without)
            needing_moves += 1
    assert needing_moves >= 48


def solved(model):
    if hasattr(model, "clauses"):
        with Solver(bootstrap_with=model.clauses) as solver:
            return model.read(solver.get_model() if solver.solve() else None)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model.model)
    return model.read(solver)


def require(model, row, column, tile):
    if hasattr(model, "clauses"):
        model.clauses.append([model.literal(row, column, tile)])
    else:
        model.model.add(model.cell(row, column) == model.code(tile))


@pytest.mark.parametrize("to", ["cpsat", "cnf"])
def test_an_added_constraint_has_a_solution_just_where_brute_force_has_one(to):
    seen = Counter()
    for seed in seeds(40):
        keys, board = move_puzzle(seed) if seed % 2 else fill_puzzle(seed)
        if seed % 2:
            near = oracle.boards_within(keys, board, 3)
            answers = {cells for cells in near if oracle.is_goal(keys, cells, board)}
        else:
            answers = set(oracle.fills(keys, board))
        for tile in {cells[-1] for cells in answers} | {0, 1}:
            try:
                model = gridproof.model(gridproof.Puzzle(**keys), board, to, 3)
            except Unsupported:  # its numbers are too large for CP-SAT
                continue
            require(model, len(board) - 1, len(board[0]) - 1, tile)
            result = solved(model)
            wanted = {cells for cells in answers if cells[-1] == tile}
            assert result.status == ("solved" if wanted else "unknown"), (keys, board, tile)
            assert not wanted or oracle.flat(result.board) in wanted
            seen[result.status, seed % 2] += 1
    assert len(seen) == 4 and min(seen.values()) >= 8


@pytest.mark.parametrize("to", ["cpsat", "cnf"])
def test_a_model_merges_no_tiles_unless_it_is_asked_to(to):
    """With classes, the 9 stands as a 3."""
    for has_reductions, status in (False, "solved"), (True, "unknown"):
        model = gridproof.model("sansu", HARDEST_SANSU, to=to, reductions=has_reductions)
        require(model, 2, 1, 9)
        assert solved(model).status == status


def test_a_model_of_text_tiles_and_its_misuse():
    model = gridproof.model("shiftit", [["b", "c", "a"]], to="cnf")
    require(model, 0, 0, "a")
    assert solved(model).moves == ["R1"]
    for misuse in lambda: model.literal(1, 0, "a"), lambda: model.literal(0, 0, "z"), lambda: model.read([]):
        with pytest.raises(gridproof.InputError):
            misuse()
    assert gridproof.model("magic", size=3).read(cp_model.CpSolver()).status == "unknown"
