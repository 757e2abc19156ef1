"""What a target leaves open."""

from collections import Counter

from gridproof.models.problem import MoveProblem
from gridproof.models.structure import fact


@fact
def only_goal(problem: MoveProblem) -> tuple[int, ...] | None:
    """The one board of these tiles that meets the target, if there is just one."""
    spare = Counter(problem.start)
    spare.subtract(tile for _, tile in problem.wanted)
    if problem.target is None or min(spare.values()) < 0 or len(+spare) > 1:
        return None
    filler = next(iter(+spare), 0)
    return tuple(filler if tile is None else tile for tile in problem.target)
