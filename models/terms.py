"""Ground the terms on which each move is played: its guard and its cost."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

from gridproof.models.errors import clipped
from gridproof.models.moves import FIRST_MOVED, Move
from gridproof.models.rules import build, tree
from gridproof.models.rules.ground import ground, ground_test
from gridproof.models.rules.limits import TreeLimits
from gridproof.models.rules.operands import Operand, Text, as_node
from gridproof.models.rules.parser import Source
from gridproof.models.rules.scope import Scope

_UNIT_COST = tree.Const(1)
_Ground = Callable[[Source, Scope, TreeLimits], tree.Node]


def _ground_cost(source: Source, scope: Scope, limits: TreeLimits) -> tree.Node:
    """Where Python would raise an error, the cost is 0, for which the puzzle is then refused."""

    def finish(operand: Operand) -> tree.Node:
        cost = as_node(scope.context.not_none(operand))
        return limits.admit(build.choice(scope.context.take_needs(0), cost, tree.Const(0)))

    return ground(source, scope, finish)


class Terms:
    """Grounds guards and costs. `scope` does not see the board, and a parameter hides `move` and `moved`."""

    def __init__(self, scope: Scope, has_text: bool, limits: TreeLimits) -> None:
        self._scope = scope
        self._has_text = has_text
        self._limits = limits

    def _tile(self, cell: int) -> Operand:
        return Text(tree.Cell(cell)) if self._has_text else tree.Cell(cell)

    def _names(self, move: Move, is_named: bool) -> dict[str, Operand]:
        names: dict[str, Operand] = {"moved": [self._tile(FIRST_MOVED + at) for at in range(len(move.cells))]}
        if is_named:
            names["move"] = self._scope.context.text(move.name)
        names = {name: operand for name, operand in names.items() if name not in self._scope.parameters}
        if len(move.cells) == 2:
            names.update(a=self._tile(0), b=self._tile(1))
        return names

    def _trees(self, source: Source, moves: Mapping[str, Move], tree_of: _Ground) -> dict[str, tree.Node]:
        """The tree of each move. Unless it names `move`, it is grounded once for all moves of a size."""
        is_named = "move" in source.names() and "move" not in self._scope.parameters
        is_of_pairs = not is_named and all(len(move.cells) == 2 for move in moves.values())
        by_kind: dict[Hashable, tree.Node] = {}
        shared: dict[tree.Node, tree.Node] = {}
        trees = {}
        for name, move in moves.items():
            kind = name if is_named else len(move.cells)
            if kind not in by_kind:
                where = source.where if is_of_pairs else f"{source.where}, for the move {clipped(name)}"
                scope = self._scope.having(self._names(move, is_named))
                node = tree_of(replace(source, where=where), scope, self._limits)
                by_kind[kind] = shared.setdefault(node, node)
            trees[name] = by_kind[kind]
        return trees

    def given(
        self, moves: Mapping[str, Move], guard: Source | None, cost: Source | None
    ) -> Mapping[str, Move]:
        """The moves, each with its guard and its cost. Where every cost is 1, none has any."""
        guards = self._trees(guard, moves, ground_test) if guard else {}
        costs = self._trees(cost, moves, _ground_cost) if cost else {}
        if all(node == _UNIT_COST for node in costs.values()):
            costs = {}
        if not guards and not costs:
            return moves
        return {
            name: Move(name, move.cycles, move.step, move.line, guards.get(name), costs.get(name))
            for name, move in moves.items()
        }
