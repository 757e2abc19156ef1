"""Whether the chosen nodes of a graph form at most one piece, by vertex elimination.

Take the nodes out one at a time. Two nodes that are left are *linked* if both are chosen, and an edge joins
them, or a path of chosen nodes that are out. So taking a node out links each two of those that it is linked
to. A chosen node with no link at its turn is the last of its piece, and each piece has just one such node.

Every variable is a gate over earlier ones. So the flags decide them all, and the result may be negated.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations

from gridproof.models.cnf.formula import FALSE, Formula, Literal

_Ways = dict[int, list[Literal]]
"""For each node that one may be linked to: literals, of which any one makes the link."""


def _fewest_links_first(links: Sequence[_Ways]) -> Iterator[int]:
    """The order that keeps the formula small. The caller takes each node out before it asks for the next."""
    waiting = [(len(ways), node) for node, ways in enumerate(links)]
    heapify(waiting)
    is_out = [False] * len(links)
    while waiting:
        count, node = heappop(waiting)
        if is_out[node] or count != len(links[node]):
            continue
        is_out[node] = True
        others = list(links[node])
        yield node
        for other in others:
            heappush(waiting, (len(links[other]), other))


def _add_way(links: Sequence[_Ways], a: int, b: int, way: Literal) -> None:
    if way != FALSE:
        ways = links[b][a] = links[a].setdefault(b, [])
        ways.append(way)


def is_one_piece(formula: Formula, flags: Sequence[Literal], edges: Sequence[Sequence[int]]) -> Literal:
    """True when the nodes whose flags are true form at most one piece."""
    links: list[_Ways] = [{} for _ in flags]
    for a, b in edges:
        _add_way(links, a, b, formula.all_of([flags[a], flags[b]]))
    has_ended = FALSE  # whether some piece has had its last node taken out
    faults = []
    for node in _fewest_links_first(links):
        linked = {other: formula.any_of(ways) for other, ways in links[node].items()}
        formula.expect(2 * len(linked) ** 2)
        for other in linked:
            del links[other][node]
        for a, b in combinations(linked, 2):
            _add_way(links, a, b, formula.all_of([linked[a], linked[b]]))
        is_last = formula.all_of([flags[node], *(-link for link in linked.values())])
        faults.append(formula.all_of([has_ended, flags[node]]))  # then this node is of another piece
        has_ended = formula.any_of([has_ended, is_last])
    return -formula.any_of(faults)
