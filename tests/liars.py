"""Back ends that misbehave."""

import os
import resource
import signal
import time

from gridproof.models.findings import Bound, Complete, Fill, Impossible, Plan
from gridproof.models.problem import FillProblem
from gridproof.solvers import portfolio
from gridproof.solvers.method import Method, Yields
from gridproof.solvers.methods import METHODS
from tests.support import findings_here


def plant(monkeypatch, name, yields=(Yields.OPTIMUM, Yields.LIST)):
    """Put the liar of this name at the head of the table, as a method of `sat`."""
    liars = [Method("sat", kind, globals()[name]) for kind in yields]
    monkeypatch.setattr(portfolio, "METHODS", [*liars, *METHODS])


def wrong_answer(problem, options):
    yield Fill(tuple(problem.values)) if isinstance(problem, FillProblem) else Plan((problem.moves[0].name,))


def longer_optimum(problem, options):
    plan = next(found.moves for found in findings_here("direct", problem, options) if isinstance(found, Plan))
    yield Bound(len(plan) + 2)
    yield Plan((problem.moves[0].name,) * 2 + plan)


def bound_above_its_own_plan(problem, options):
    yield Bound(99)
    yield from findings_here("direct", problem, options)


def false_impossible(problem, options):
    yield Impossible("it looks hard")


def false_argument(problem, options):
    yield Impossible("the sums clash", ("counting@1",))


def bound_beyond_its_argument(problem, options):
    plan = next(found for found in findings_here("direct", problem, options) if isinstance(found, Plan))
    yield Bound(len(plan.moves), ("cuts@1",))
    yield plan


def lists_nothing(problem, options):
    yield Complete()


def segfault(problem, options):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    yield os.kill(os.getpid(), signal.SIGSEGV)


def killed(problem, options):
    yield os.kill(os.getpid(), signal.SIGKILL)


def out_of_memory(problem, options):
    yield bytearray(2**60)


def exception(problem, options):
    yield 1 // 0


def hangs(problem, options):
    yield Bound(2)
    time.sleep(600)


def square(number):
    """For a runtime: it dies on 3, and raises on 0."""
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number**3 // number
