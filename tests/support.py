"""Ways to run gridproof that many tests share."""

import subprocess
import sys
import time
from pathlib import Path

from gridproof.io.puzzles import load
from gridproof.models.findings import Complete, Fill, Impossible, Plan
from gridproof.models.grounding import ground_puzzle
from gridproof.models.puzzle import Puzzle
from gridproof.solvers.lanes import run_method
from gridproof.solvers.method import Yields
from gridproof.solvers.options import Options
from gridproof.solvers.portfolio import Portfolio
from gridproof.verify.ledger import Ledger, replayed

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "gridproof"]
MODELS_AND_DIRECT = ["cpsat", "sat", "direct"]

HARDEST_SANSU = [[1, 2, 5], [3, 4, 8], [6, 9, 7]]
RANDOM_SHIFT = "NV0JGR\nCYHI54\nMQAOSL\n79KEDB\nF62T8P\nW3ZX1U\n"


def ground(puzzle, board):
    return ground_puzzle(Puzzle(**puzzle) if isinstance(puzzle, dict) else load(puzzle), board)


def empty(side):
    return [[None] * side for _ in range(side)]


def findings_here(backend, problem, options, wanted=Yields.OPTIMUM):
    """What a back end finds, without a worker between. A refusal or a spent effort is raised."""
    [[turn]] = Portfolio(backend, problem, options, wanted).schedule().lanes
    return run_method(turn.choose(problem), problem, options)


def solve_here(backend, problem, **options):
    """A back end's result, without a worker between."""
    ledger = Ledger(problem)
    for finding in findings_here(backend, problem, Options(workers=1, **options)):
        ledger.record(backend, finding)
    return ledger.result()


def list_here(backend, problem, **options):
    findings = list(findings_here(backend, problem, Options(**options), Yields.LIST))
    assert isinstance(findings[-1], Complete | Impossible)
    return [replayed(problem, backend, found).board for found in findings if isinstance(found, Fill | Plan)]


def command(*words, stdin="", **more):
    return subprocess.run([*COMMAND, *map(str, words)], input=stdin, capture_output=True, text=True, **more)


def busy_members(session):
    """The processor time, in ticks, of each live process of the session."""
    ticks = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[3]) == session and fields[0] != "Z":
            ticks[int(path.parent.name)] = int(fields[11])
    return ticks


def is_running(process):
    """A process that has died, and that nobody has waited for, is not."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False
