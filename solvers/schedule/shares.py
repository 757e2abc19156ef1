"""Which of a worker's engines has the next turn, and how long that is.

The turn goes to the engine that will then have had the least time for the weight of its outlook. So every
engine gets a share, and one whose chances rise catches up. Three rules refine that:

- Work that cannot pause, such as loading or compiling a kernel, waits until the others have had as long.
  So it at most doubles the time of a board that is easy for them.
- An engine that begins afresh each time has *tries*, each twice as long as all its earlier ones. The last
  takes all that is due to it, and of several that seek plans, only the one that leads has a last.
- An engine has a remote outlook while one that outdoes it is at work.

Under `--effort` the time is told by counting steps, so the turns are the same on every run.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from gridproof.models.problem import MoveProblem
from gridproof.solvers.request import Known
from gridproof.solvers.schedule.meter import Outlook
from gridproof.solvers.schedule.runner import LEAST_TURN, Runner, Timer

LAST_TRY = 12  # a try is the last, unless more than so many times its length is left
_SLACK = 0.07  # of the time that is left, which the last try leaves in case it overruns
_REMOTE_DELAY = 30  # an engine with that outlook postpones its work so many times as long


def _growing_try(runner: Runner) -> tuple[float, bool]:
    """The length of its next try, and whether that is its last."""
    seconds = max(runner.least_try or 0, 2 * runner.used)
    return seconds, runner.horizon <= LAST_TRY * seconds


class Shares:
    """`running` has the engines that have not ended. `leader` is the planner that found the best plan."""

    def __init__(self, runners: Sequence[Runner], problem: Any, known: Known, timer: Timer) -> None:
        self.running = list(runners)
        self.leader: Runner | None = None
        self._all = runners
        self._has_terms = isinstance(problem, MoveProblem) and problem.has_terms
        self._known = known
        self._timer = timer

    def _outdoes(self, rival: Runner, runner: Runner) -> bool:
        if rival.entry.name not in runner.entry.engine.outdone_by:
            return False
        is_blind = rival.entry.engine.is_partial and self._has_terms
        is_behind = rival.delay > 0 and runner.delay == 0
        return not is_blind and not is_behind and rival.outlook() not in (Outlook.REMOTE, None)

    def outlook(self, runner: Runner) -> Outlook | None:
        """Its own, unless another engine does its job better. With None, it is to stop."""
        outlook = runner.outlook()
        if not runner.entry.proves:
            if not self._known.has_answer:  # until then, any way to a plan is worth a try
                return outlook
            trails = self.leader in self.running and self.leader is not runner
            if trails and runner.least_try is not None and _growing_try(runner)[1]:
                return None
        is_outdone = any(self._outdoes(rival, runner) for rival in self.running)
        return Outlook.REMOTE if outlook and is_outdone else outlook

    def _turn_length(self, runner: Runner, share: float, elapsed: float) -> float:
        if runner.least_try is None:
            return max(LEAST_TURN, runner.used / 4)
        seconds, is_last = _growing_try(runner)
        if self._timer.effort is not None:
            return runner.horizon if is_last else seconds
        due = share * (elapsed + runner.horizon) - runner.used
        seconds = max(runner.least_try, due if is_last else min(seconds, due))
        return min(seconds, (1 - _SLACK) * runner.horizon)

    def next_turn(self, outlooks: Mapping[Runner, Outlook]) -> tuple[Runner, float]:
        """Whose it is, and its seconds."""
        elapsed = sum(runner.used for runner in self._all)
        sharing = Counter(outlooks.values())
        total = sum(outlook.value for outlook in sharing)
        shares = {runner: outlook.value / sharing[outlook] / total for runner, outlook in outlooks.items()}
        lengths = {runner: self._turn_length(runner, share, elapsed) for runner, share in shares.items()}
        longest_wait = (elapsed + self._timer.seconds_left) / 4

        def wait(runner: Runner) -> float:
            if outlooks[runner] is Outlook.REMOTE:
                return max(0, _REMOTE_DELAY * runner.delay - elapsed)
            return max(0, min(runner.delay, longest_wait) - elapsed)

        def urgency(runner: Runner) -> tuple[float, float]:
            """Of those that have as long to wait, the first in the table goes first."""
            seconds = wait(runner)
            return seconds, 0 if seconds else (runner.used + lengths[runner]) / shares[runner]

        runner = min(outlooks, key=urgency)
        return runner, lengths[runner]
