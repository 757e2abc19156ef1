"""What a test already says while only some cells are filled. It holds on every board that passes the test."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.values import Values


@dataclass(frozen=True)
class PartBoard:
    """The `filled` cells, of which `newest` is one. Any other holds something of its domain."""

    filled: frozenset[int]
    newest: int
    domains: Sequence[Values]

    def _is_known(self, node: tree.Node) -> bool:
        return tree.cells_of(node) <= self.filled

    def least(self, node: tree.Node) -> tree.Node:
        """A lower bound on the node, over the filled cells. Each term that is open counts as its least."""
        pairs, constant = tree.terms(node)
        known = []
        for weight, item in pairs:
            if self._is_known(item):
                known.append((weight, item))
            else:
                constant += min(weight * end for end in bounds(item, self.domains))
        return build.weighted(known, constant)

    def _may_be_at_most(self, left: tree.Node, right: tree.Node, less: int = 0) -> Iterator[tree.Node]:
        """What is left of `left <= right - less`, unless that can never fail."""
        excess = self.least(build.weighted([(1, left), (-1, right)], less))
        _, most = bounds(excess, self.domains)
        if most > 0:
            yield build.at_most(excess, tree.Const(0))

    def news(self, test: tree.Node) -> Iterator[tree.Node]:
        """The tests that the newest cell makes possible. Once all its cells are filled, they say it all."""
        if self.newest not in tree.cells_of(test):
            return
        match test:
            case tree.Distinct(items):
                yield from self._new_differences(items)
            case _ if self._is_known(test):
                yield test
            case tree.Equal((left, right)):
                yield from self._may_be_at_most(left, right)
                yield from self._may_be_at_most(right, left)
            case tree.AtMost(left, right):
                yield from self._may_be_at_most(left, right)
            case tree.Not(tree.AtMost(left, right)):
                yield from self._may_be_at_most(right, left, less=1)

    def _new_differences(self, items: Sequence[tree.Node]) -> Iterator[tree.Node]:
        """Each item that has just become known is none of those before it."""
        known = list(filter(self._is_known, items))
        earlier = [item for item in known if self.newest not in tree.cells_of(item)]
        for item in known:
            if self.newest in tree.cells_of(item):
                yield build.equal([build.find(earlier, item), tree.Const(len(earlier))])
                earlier.append(item)
