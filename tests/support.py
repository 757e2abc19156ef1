"""Ways to run gridproof that many tests share."""

import subprocess
import sys
import time
from pathlib import Path

from gridproof.io.puzzles import load
from gridproof.models.errors import Unsupported
from gridproof.models.findings import OUT_OF_EFFORT, Complete, Fill, Fills, Impossible, Plan
from gridproof.models.grounding import ground_puzzle
from gridproof.models.puzzle import Puzzle
from gridproof.solvers.census.layers import tallies
from gridproof.solvers.request import Request, Wanted
from gridproof.solvers.schedule.meter import OutOfEffort
from gridproof.solvers.schedule.registry import allowed_by, refusal_by
from gridproof.solvers.schedule.turns import Refused, Turns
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


def asked(**fields):
    return Request().but(**fields)


def census_sizes(problem, **fields):
    """By distance, without a worker between."""
    *found, _ = tallies(problem, asked(**fields))
    sizes = {tally.distance: tally.boards for tally in found}
    return [sizes.get(distance, 0) for distance in range(max(sizes, default=-1) + 1)]


def one_by_one(finding):
    return list(map(Fill, finding.boards)) if isinstance(finding, Fills) else [finding]


def findings_here(backend, problem, request):
    """What a back end finds, without a worker between. A refusal or a spent effort is raised.

    "searches" stands for all that `auto` runs but the models.
    """
    if backend == "searches":
        request = request.but(without=request.settings.without | {"sat", "cpsat"})
    else:
        request = request.but(backend=backend)
    finding = None
    entries = allowed_by(request.settings)
    for _, finding in Turns(entries, problem, request):
        if isinstance(finding, Refused):
            raise Unsupported(refusal_by(entries, problem, request, finding.limits))
        assert "crashed" not in getattr(finding, "reason", ""), finding
        yield from one_by_one(finding)
    if finding == OUT_OF_EFFORT and backend != "searches":
        raise OutOfEffort


def solve_here(backend, problem, **fields):
    """A back end's result, without a worker between."""
    ledger = Ledger(problem)
    for finding in findings_here(backend, problem, asked(workers=1, **fields)):
        ledger.record(backend, finding)
    return ledger.result()


def list_here(backend, problem, optimum=None, **fields):
    request = asked(wanted=Wanted.LIST, best_cost=optimum, has_answer=optimum is not None, **fields)
    findings = list(findings_here(backend, problem, request))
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
