"""Sort a board by swaps: bring each cell its tile along a shortest path, and then leave that cell alone."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from gridproof.models.frontier import Frontier
from gridproof.models.problem import MoveProblem
from gridproof.solvers.moves.construction import assign_homes, construction_engine
from gridproof.solvers.schedule.engine import Need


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


_CONNECTED = Need(
    _swaps_connect,
    "on so large a board it needs shifts of every row and column, or swaps that connect every cell",
)


def plan(problem: MoveProblem, homes: Sequence[int]) -> list[str]:
    """Swaps that take the tile of each cell to that cell's entry in `homes`."""
    links = _links(problem)
    nearest_first = list(Frontier([0], links.__getitem__))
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


def _plan_for(problem: MoveProblem) -> list[str]:
    return plan(problem, assign_homes(problem))


ENGINE = construction_engine(_plan_for, _CONNECTED)
