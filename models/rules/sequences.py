"""The lists that `runs` and `sorted` give. Each has a better way to be compared with constants."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from gridproof.models.rules import build, tree
from gridproof.models.rules.context import Context
from gridproof.models.rules.operands import Filtered, Guarded, Operand, typed_like


class RunLengths(Filtered):
    """It has an item for each flag, which counts if a run ends there."""

    def __init__(self, context: Context, flags: Sequence[tree.Node]) -> None:
        super().__init__([])
        self._context = context
        self._flags = flags

    @cached_property
    def items(self) -> list[Guarded]:
        """Made only on demand, since `equals` needs none of them."""
        flags = self._flags
        self._context.spend(len(flags) ** 2 + 20 * len(flags))
        items = []
        starts: list[tree.Node] = [tree.Const(0)]  # the greatest is where the present run began
        for index, (flag, following) in enumerate(zip(flags, [*flags[1:], tree.FALSE])):
            length = build.difference(tree.Const(index + 1), build.greatest(starts))
            items.append((build.all_of([flag, build.negation(following)]), length))
            starts.append(build.weighted([(index + 1, build.negation(flag))]))
        return items

    def equals(self, constants: Sequence[int]) -> tree.Node:
        """The test that it is this list."""
        self._context.spend(len(self._flags))
        return build.runs(self._flags, constants)


class Sorted(list[Operand]):
    """Numbers or texts in order. `model` is one of them, and `nodes` are their trees."""

    def __init__(self, context: Context, nodes: Sequence[tree.Node], model: Operand) -> None:
        self._context = context
        self._nodes = tuple(nodes)
        context.spend(4 * len(nodes))
        super().__init__(typed_like(model, node) for node in _in_order(self._nodes))

    def equals(self, constants: Sequence[int]) -> tree.Node:
        """The test that it is this list: each value stands as often in one as in the other."""
        if len(constants) != len(self) or list(constants) != sorted(constants):
            return tree.FALSE
        copies = Counter(constants)
        self._context.spend(len(self) * (10 if len(copies) == len(self) else 10 * len(copies)))
        if len(copies) == len(self):
            allowed = [build.member(node, tuple(constants)) for node in self._nodes]
            return build.all_of([build.distinct(self._nodes), *allowed])
        tests = []
        for value, wanted in copies.items():
            holders = build.total(build.equal([node, tree.Const(value)]) for node in self._nodes)
            tests.append(build.equal([holders, tree.Const(wanted)]))
        return build.all_of(tests)


def _in_order(nodes: tuple[tree.Node, ...]) -> list[tree.Node]:
    constants = [node.value for node in nodes if isinstance(node, tree.Const)]
    if len(constants) == len(nodes):
        return [tree.Const(value) for value in sorted(constants)]
    return [tree.Ranked(nodes, rank) for rank in range(len(nodes))] if len(nodes) > 1 else list(nodes)
