"""Sort a board by swaps: bring each cell its tile along a shortest path, and then leave that cell alone."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Finding
from gridproof.models.problem import MoveProblem
from gridproof.solvers.options import Options
from gridproof.solvers.special.construction import assign_homes, constructed

_MOST_CELLS = 2500


def _spread(first: int, links: Mapping[int, Mapping[int, str]], done: Container[int]) -> dict[int, int]:
    """The cells that can be reached, nearest first, each with its next step toward `first`."""
    toward = {first: first}
    for cell in (queue := [first]):
        for other in links[cell]:
            if other not in toward and other not in done:
                toward[other] = cell
                queue.append(other)
    return toward


def plan(problem: MoveProblem, homes: Sequence[int]) -> list[str]:
    links: dict[int, dict[int, str]] = defaultdict(dict)
    for move in problem.moves:
        if move.is_swap:
            a, b = move.cycle
            links[a][b] = links[b][a] = move.name
    order = list(_spread(0, links, ()))
    if len(order) < len(homes):
        raise Unsupported("it needs shifts of every row and column, or swaps that connect every cell")
    if len(homes) > _MOST_CELLS:
        raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")
    board, done, names = list(homes), set[int](), []
    for home in reversed(order):  # farthest first, so that what is left stays connected
        toward, cell = _spread(home, links, done), board.index(home)
        while cell != home:
            names.append(links[cell][step := toward[cell]])
            board[cell], board[step], cell = board[step], home, step
        done.add(home)
    return names


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A plan for a board against which no argument speaks."""
    if problem.is_goal(problem.start):
        return constructed([], options)
    return constructed(plan(problem, assign_homes(problem, must_be_even=False)), options)
