"""Sort a board by swaps: bring each cell its tile along a shortest path, and then leave that cell alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gridproof.models.errors import Unsupported
from gridproof.models.findings import Finding
from gridproof.models.frontier import Frontier
from gridproof.models.problem import MoveProblem
from gridproof.solvers.needs import Need
from gridproof.solvers.options import Options
from gridproof.solvers.search.construction import assign_homes, constructed

_MOST_CELLS = 2500


def _links(problem: MoveProblem) -> dict[int, dict[int, str]]:
    """The name of the swap between two cells, by one cell and then the other."""
    links: dict[int, dict[int, str]] = defaultdict(dict)
    for move in problem.moves:
        if move.is_swap:
            first, second = move.cells
            links[first][second] = links[second][first] = move.name
    return links


def _swaps_connect(problem: MoveProblem) -> bool:
    return len(list(Frontier([0], _links(problem).__getitem__))) == problem.shape.size


CONNECTED = Need(
    _swaps_connect,
    "on so large a board it needs shifts of every row and column, or swaps that connect every cell",
)


def plan(problem: MoveProblem, homes: Sequence[int]) -> list[str]:
    """Swaps that take the tile of each cell to that cell's entry in `homes`."""
    links = _links(problem)
    nearest_first = list(Frontier([0], links.__getitem__))
    if len(homes) > _MOST_CELLS:
        raise Unsupported(f"the board has more than {_MOST_CELLS:,} cells")

    board = list(homes)
    names = []
    for home in reversed(nearest_first):  # so that the cells that are left stay connected
        source = board.index(home)
        around_home = Frontier([home], links.__getitem__)
        for cell in around_home:
            if cell == source:
                break
        for here, there in pairwise(around_home.way_back(source)):
            names.append(links[here][there])
            board[here], board[there] = board[there], board[here]
        for neighbour in links.pop(home):
            del links[neighbour][home]
    return names


def solve(problem: MoveProblem, options: Options) -> Iterator[Finding]:
    """A plan for a board against which no argument speaks."""
    if problem.is_goal(problem.start):
        return constructed([], options)
    return constructed(plan(problem, assign_homes(problem, must_be_even=False)), options)
