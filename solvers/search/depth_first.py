"""Depth-first search to a fixed depth, which can pause, go on, and share its tree among threads.

It is the inner loop of each compiled IDA*, and of the counter of fills. What is special about a search is a
`Tree`: five functions over its `tables`, which never change, and its `path`, which says where one thread
stands. If those functions are kernels, then so is the search, and it can be compiled.

Walks share a tree with no word between them. Each goes through the top of it, and enters only the subtrees
that are its own. Whose a subtree is follows from a hash of the way to it, and from nothing that a walk has
seen before. So a bound may fall while they search, and prune the top differently for each of them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from gridproof.runtime.kernels import Ints, Kernel, zeros
from gridproof.runtime.threads import on_each
from gridproof.solvers.schedule.meter import Meter

Tables = TypeVar("Tables")
Path = TypeVar("Path")

NO_CHILD = -1
PAUSED, FOUND, EXHAUSTED = 0, 1, 2
DEPTH, NODES = 0, 1  # the places in `Walk.progress`

BRIEF = 3000  # so many nodes are visited before a thread could wake
ROUND = 200_000  # the most nodes that a thread visits before it hears of the others
_GROWTH = 8  # how much longer a round is than all those before it
_HASH_PRIME = 2**31 - 1  # small enough that no product wraps, so a kernel hashes as Python does
_HASH_FACTOR = 1_583_458_089


class Tree(NamedTuple, Generic[Tables, Path]):
    """A search tree. A child is a number that is not negative, and is the same whatever has been pruned."""

    expand: Callable[[Tables, Path, int, int], None]  # list the children at a depth, with so many steps left
    next_child: Callable[[Tables, Path, int], int]  # take one off that list, or give NO_CHILD
    enter: Callable[[Tables, Path, int, int], None]  # go down from a depth to this child
    leave: Callable[[Tables, Path, int], None]  # come back up to a depth
    is_found: Callable[[Tables, Path], bool]  # at a leaf: whether to pause, so that the caller can look


class Walk(NamedTuple):
    """One thread's search, down to depth `length`. Of the subtrees below depth `split`, it takes its part."""

    length: int
    split: int
    part: int
    parts: int
    progress: Ints
    hashes: Ints  # by depth, down to the split: of the way to the node on the path
    path: Any


def start(path: Any, length: int, split: int = 0, part: int = 0, parts: int = 1) -> Walk:
    """A walk that stands at the root. The length is at least 1."""
    split = min(split, length - 1)
    return Walk(length, split, part, parts, zeros("q", 2), zeros("q", split + 2), path)


def start_each(paths: Sequence[Any], length: int, split: int, share: tuple[int, int] = (0, 1)) -> list[Walk]:
    """A walk for each path. Together they search one `share` of the tree: which part, of how many."""
    part, parts = share
    return [
        start(path, length, split, part + parts * at, parts * len(paths)) for at, path in enumerate(paths)
    ]


def _is_left_to_another(walk: Walk, depth: int, child: int) -> bool:
    """Note the way to this child of the top of the tree, and say whether another walk has its subtree."""
    way = (walk.hashes[depth] + child % _HASH_PRIME + 1) * _HASH_FACTOR % _HASH_PRIME
    walk.hashes[depth + 1] = way
    return depth == walk.split and way % walk.parts != walk.part


def search_of(tree: Tree[Tables, Path]) -> Kernel:
    """The function that takes a walk of this tree so many nodes further, and says why it stopped."""
    expand, next_child, enter, leave, is_found = tree

    def search(tables: Tables, walk: Walk, nodes: int) -> int:
        path = walk.path
        if walk.progress[NODES] == 0:
            expand(tables, path, 0, walk.length)
        depth = walk.progress[DEPTH]
        visited = 0
        outcome = PAUSED
        while visited < nodes:
            child = next_child(tables, path, depth) if depth < walk.length else NO_CHILD
            if child == NO_CHILD:
                if depth == 0:
                    outcome = EXHAUSTED
                    break
                depth -= 1
                leave(tables, path, depth)
                continue
            if depth <= walk.split and _is_left_to_another(walk, depth, child):
                continue
            visited += 1
            enter(tables, path, depth, child)
            depth += 1
            if depth < walk.length:
                expand(tables, path, depth, walk.length - depth)
            elif is_found(tables, path):
                outcome = FOUND
                break
        walk.progress[DEPTH] = depth
        walk.progress[NODES] += visited
        return outcome

    return search


class Walks:
    """Walks that go on side by side, a round at a time. `search` takes a walk and a number of nodes."""

    def __init__(self, search: Callable[[Walk, int], int], walks: Sequence[Walk]) -> None:
        self._search = search
        self._walks = walks
        self.found: list[Any] = []  # the paths that stand at a leaf after the last round
        self.nodes = 0  # that one thread has visited

    @property
    def is_over(self) -> bool:
        """Whether the whole tree has been seen."""
        return not self._walks

    def _advance(self, nodes: int, walk: Walk) -> tuple[int, int]:
        before = walk.progress[NODES]
        outcome = self._search(walk, nodes)
        return outcome, walk.progress[NODES] - before

    def proceed(self, most_nodes: int) -> list[int]:
        """Run one round, and say how many nodes each walk visited.

        A walk cannot be stopped when another finds something. So the first round is brief, as is one after a
        find, and the others grow with the search.
        """
        is_brief = self.nodes == 0 or bool(self.found)
        nodes = min(most_nodes, BRIEF if is_brief else max(BRIEF, _GROWTH * self.nodes))
        outcomes, visited = zip(*on_each(partial(self._advance, nodes), self._walks, is_brief))
        self.found = [walk.path for walk, outcome in zip(self._walks, outcomes) if outcome == FOUND]
        self._walks = [walk for walk, outcome in zip(self._walks, outcomes) if outcome != EXHAUSTED]
        self.nodes += max(visited)
        return list(visited)

    def rounds(self, meter: Meter, nodes_a_step: int = 1) -> Iterator[list[Any]]:
        """The paths that each round finds, until the search is over. They move on with the next round.

        With `nodes_a_step`, an effort buys about as much time here as in a search in Python.
        """
        meter.spend()  # the last round is free, so searches of one round each could go on for ever
        while not self.is_over:
            visited = self.proceed(int(min(ROUND, (meter.steps_left + 1) * nodes_a_step)))
            yield self.found
            if not self.is_over:
                meter.spend(sum(visited) / nodes_a_step)

    def finds(self, meter: Meter) -> Iterator[Any]:
        """Each path, while it stands at a leaf that was found."""
        for paths in self.rounds(meter):
            yield from paths
