"""The limits on a finished rule tree.

Grounding can share one subtree many times, so a tree may be far larger than the work that made it, and
every later reading pays for the whole.
"""

from gridproof.models.rules import tree
from gridproof.models.rules.operands import MAX_BITS, Mistake

MAX_NODES = 3_000_000
MAX_DEPTH = 100
_MAX_VALUE_BITS = 3 * MAX_BITS  # Python refuses to print numbers much longer than this


_Size = tuple[int, int, int]  # the number of nodes, the depth, and the most bits that any value needs


def _require_few(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise Mistake(f"the rules grow past the limit of {MAX_NODES:,} terms on this board")


class TreeLimits:
    """Holds the trees of one puzzle, together, to the limits. The largest tile has `cell_bits` bits."""

    def __init__(self, cell_bits: int) -> None:
        self._cell_size = (1, 1, cell_bits)
        self._nodes = 0
        self._walked = 0  # which is at most the nodes, and tells sooner

    def admit(self, root: tree.Node) -> tree.Node:
        """Count one more tree and give it back, or raise Mistake if it passes a limit."""
        nodes, depth, bits = self._measure(root, {})
        self._nodes += nodes
        _require_few(self._nodes)
        if depth > MAX_DEPTH:
            raise Mistake(f"on this board the rule nests deeper than the limit of {MAX_DEPTH}")
        if bits > _MAX_VALUE_BITS:
            raise Mistake(f"on this board a value could pass the limit of {_MAX_VALUE_BITS:,} bits")
        return root

    def _measure(self, node: tree.Node, known: dict[int, _Size]) -> _Size:
        """The size of a tree. `known` holds sizes by id, so that a shared subtree is walked only once."""
        cell_size = self._cell_size
        if isinstance(node, tree.Cell):
            return cell_size
        if isinstance(node, tree.Const):
            return 1, 1, node.value.bit_length()
        if id(node) in known:
            return known[id(node)]
        # Most children are cells, and on a large board it pays to save the call for them.
        children = tree.children(node)
        self._walked += len(children)
        _require_few(self._walked)
        sizes = [cell_size if type(child) is tree.Cell else self._measure(child, known) for child in children]
        counts, depths, bits = zip(*sizes)
        most_bits = sum(bits) if isinstance(node, tree.Product) else max(bits)
        if isinstance(node, tree.Sum):
            total_weight = sum(map(abs, node.weights)) + abs(node.constant)
            most_bits += total_weight.bit_length()
        if isinstance(node, tree.Find):
            most_bits = len(node.items).bit_length()
        known[id(node)] = 1 + sum(counts), 1 + max(depths), most_bits
        return known[id(node)]
