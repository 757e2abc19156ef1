"""Back ends that misbehave."""

import os
import resource
import signal
import time
from dataclasses import dataclass

from gridproof.models.findings import Bound, Complete, Fill, Impossible, Plan
from gridproof.models.problem import FillProblem
from gridproof.solvers.backends import sat
from gridproof.solvers.schedule import registry
from gridproof.solvers.schedule.engine import Engine
from tests.support import findings_here


@dataclass(frozen=True)
class _Liar(registry.Registered):
    """Its place is the name of a function here. With `only_in_lists`, it solves as `sat` does."""

    only_in_lists: bool = False

    @property
    def engine(self):
        lie = globals()[self.place]
        return Engine(solve=sat.ENGINE.solve if self.only_in_lists else lie, list_answers=lie)


def plant(monkeypatch, name, only_in_lists=False):
    """Put the liar of this name in the place of `sat`."""
    liar = _Liar("sat", "sat", name, is_one_shot=True, only_in_lists=only_in_lists)
    others = [each for each in registry.ENGINES if each.name != "sat-routes"]
    monkeypatch.setattr(registry, "ENGINES", [liar if each.name == "sat" else each for each in others])


def wrong_answer(problem, request, meter):
    yield Fill(tuple(problem.values)) if isinstance(problem, FillProblem) else Plan((problem.moves[0].name,))


def longer_optimum(problem, request, meter):
    plan = next(found.moves for found in findings_here("direct", problem, request) if isinstance(found, Plan))
    yield Bound(len(plan) + 2)
    yield Plan((problem.moves[0].name,) * 2 + plan)


def bound_above_its_own_plan(problem, request, meter):
    yield Bound(99)
    yield from findings_here("direct", problem, request)


def false_impossible(problem, request, meter):
    yield Impossible("it looks hard")


def false_argument(problem, request, meter):
    yield Impossible("the sums clash", ("counting@1",))


def bound_beyond_its_argument(problem, request, meter):
    plan = next(found for found in findings_here("direct", problem, request) if isinstance(found, Plan))
    yield Bound(len(plan.moves), ("cuts@1",))
    yield plan


def lists_nothing(problem, request, meter):
    yield Complete()


def segfault(problem, request, meter):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    yield os.kill(os.getpid(), signal.SIGSEGV)


def killed(problem, request, meter):
    yield os.kill(os.getpid(), signal.SIGKILL)


def out_of_memory(problem, request, meter):
    yield bytearray(2**60)


def exception(problem, request, meter):
    yield 1 // 0


def hangs(problem, request, meter):
    yield Bound(2)
    time.sleep(600)


def square(number):
    """For a runtime: it dies on 3, and raises on 0."""
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number**3 // number
