"""Back ends that misbehave."""

import os
import resource
import signal
import time

from gridproof.models.findings import Bound, Complete, Fill, Impossible, Plan
from gridproof.models.problem import FillProblem
from gridproof.solvers import direct
from gridproof.solvers.backends import Backend


def liar(name):
    return Backend(name, f"{__name__}:{name}", f"{__name__}:{name}")


def wrong_answer(problem, options):
    yield Fill(tuple(problem.values)) if isinstance(problem, FillProblem) else Plan((problem.moves[0].name,))


def longer_optimum(problem, options):
    plan = next(found.moves for found in direct.solve(problem, options) if isinstance(found, Plan))
    yield Bound(len(plan) + 2)
    yield Plan((problem.moves[0].name,) * 2 + plan)


def bound_above_its_own_plan(problem, options):
    yield Bound(99)
    yield from direct.solve(problem, options)


def false_impossible(problem, options):
    yield Impossible("it looks hard")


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


def squarer(fatal):
    """For a farm: it squares numbers, but dies on one, and raises on 0."""

    def square(number):
        if number == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return number**3 // number

    return square
