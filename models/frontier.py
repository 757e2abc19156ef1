"""Breadth-first search of any graph: of boards, of cells, or of the members of a group."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, TypeVar

State = TypeVar("State", bound=Hashable)


class Frontier(Generic[State]):
    """The states within `depth` steps of the starts. `layer` holds those that lie exactly so far."""

    def __init__(self, starts: Iterable[State], neighbours: Callable[[State], Iterable[State]]) -> None:
        self._neighbours = neighbours
        self.parents: dict[State, State | None] = dict.fromkeys(starts)  # nearest first
        self.layer = list(self.parents)
        self.depth = 0

    def spread(self) -> Iterator[State]:
        """Go one step farther, and yield each new state as it is found."""
        parents = self.parents
        last_layer = self.layer
        self.layer = []
        self.depth += 1
        for state in last_layer:
            for neighbour in self._neighbours(state):
                if neighbour not in parents:
                    parents[neighbour] = state
                    self.layer.append(neighbour)
                    yield neighbour

    def __iter__(self) -> Iterator[State]:
        """The present layer, and then every state that is left, nearest first. `depth` keeps pace."""
        yield from self.layer
        while self.layer:
            yield from self.spread()

    def way_back(self, state: State) -> list[State]:
        """The states on a shortest way from a start to this one, in reverse, with both ends."""
        way = [state]
        parent = self.parents[state]
        while parent is not None:
            way.append(parent)
            parent = self.parents[parent]
        return way
