"""The limits on a finished rule tree.

Grounding can share one subtree many times, so a tree may be far larger than the work that made it, and
every later reading pays for the whole.
"""

from gridproof.models.rules import tree
from gridproof.models.rules.operands import MAX_BITS, Mistake

MAX_NODES = 3_000_000
MAX_DEPTH = 100
_MAX_VALUE_BITS = 3 * MAX_BITS  # Python refuses to print numbers much longer than this


class Gauge:
    """Measures the trees of one puzzle together. `cell_bits` is the length of the largest tile."""

    def __init__(self, cell_bits: int) -> None:
        self._leaf = (1, 1, cell_bits)
        self._nodes = 0

    def admit(self, root: tree.Node) -> tree.Node:
        nodes, depth, bits = self._measure(root, {})
        self._nodes += nodes
        if self._nodes > MAX_NODES:
            raise Mistake(f"the rules grow past the limit of {MAX_NODES:,} terms on this board")
        if depth > MAX_DEPTH:
            raise Mistake(f"on this board the rule nests deeper than the limit of {MAX_DEPTH}")
        if bits > _MAX_VALUE_BITS:
            raise Mistake(f"on this board a value could pass the limit of {_MAX_VALUE_BITS:,} bits")
        return root

    def _measure(self, node: tree.Node, known: dict[int, tuple[int, int, int]]) -> tuple[int, int, int]:
        """The number of nodes, the depth, and the most bits that any value in the tree needs."""
        if isinstance(node, tree.Cell):
            return self._leaf
        if isinstance(node, tree.Const):
            return 1, 1, node.value.bit_length()
        if id(node) not in known:
            children, leaf = tree.children(node), self._leaf
            sizes, depths, bits = zip(
                *[leaf if type(c) is tree.Cell else self._measure(c, known) for c in children]
            )
            longest = sum(bits) if isinstance(node, tree.Product) else max(bits)
            if isinstance(node, tree.Sum):
                longest += (sum(map(abs, node.weights)) + abs(node.constant)).bit_length()
            known[id(node)] = 1 + sum(sizes), 1 + max(depths), longest
        return known[id(node)]
