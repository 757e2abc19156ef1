"""A problem: a puzzle grounded on one board. This is all that a back end or a checker sees.

Tiles are integers here. Where the board's tiles are text, each is coded by its place in `labels`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

from gridproof.models.moves import Move, distinct_moves
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import Board, Evaluator, evaluator
from gridproof.models.rules.show import RulePrinter
from gridproof.models.shape import Shape, Tile
from gridproof.models.values import Values, between


@dataclass(frozen=True)
class Condition:
    """One test that a finished board must pass, and the text of the rule that it is part of."""

    test: tree.Node
    rule: str

    @cached_property
    def holds(self) -> Evaluator:
        """The test as a function of the board."""
        return evaluator(self.test)

    def __reduce__(self) -> tuple[type, tuple[tree.Node, str]]:
        """Leave out what is cached: functions cannot be sent to a worker."""
        return Condition, (self.test, self.rule)


@dataclass(frozen=True, kw_only=True)
class _Problem:
    """What fill problems and move problems share."""

    shape: Shape
    conditions: tuple[Condition, ...]
    labels: tuple[str, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, as `Condition` does."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def facts(self) -> dict[object, Any]:
        """What `gridproof.models.structure` has found out so far."""
        return {}

    @cached_property
    def show(self) -> RulePrinter:
        """Call it on a tree to write the tree as text."""
        return RulePrinter(self.shape, self.labels)

    def broken_condition(self, board: Board) -> Condition | None:
        """The first condition that the board fails, if there is one."""
        for condition in self.conditions:
            if not condition.holds(board):
                return condition
        return None

    def tile(self, code: int) -> Tile:
        """The tile that a code stands for."""
        return self.labels[code] if self.labels else code

    def codes(self, rows: Sequence[Sequence[Tile | None]]) -> tuple[int, ...]:
        """The inverse of `rows`. Text that is no tile of the puzzle is -1, and a blank is 0."""
        places = {label: code for code, label in enumerate(self.labels)}

        def code_of(tile: Tile | None) -> int:
            if isinstance(tile, str):
                return places.get(tile, -1)
            return tile or 0

        return tuple(code_of(tile) for row in rows for tile in row)

    def rows(self, board: Board) -> list[list[Tile]]:
        """A board of codes as people see it."""
        return self.shape.fold([self.tile(code) for code in board])


@dataclass(frozen=True, kw_only=True)
class FillProblem(_Problem):
    """Give each cell one of the values, so that the conditions hold and any cost is least."""

    values: Values
    givens: tuple[int | None, ...]
    cost: tree.Node | None = None

    @cached_property
    def domains(self) -> list[Values]:
        """What each cell may hold: nothing, where its given is not an allowed value."""
        return [self.values if given is None else between(self.values, given, given) for given in self.givens]

    @cached_property
    def cost_of(self) -> Callable[[Board], int | None]:
        """The cost as a function of the board. It gives None if the problem has no cost."""
        if self.cost is None:
            return lambda board: None
        value = evaluator(self.cost)
        return lambda board: int(value(board))

    def requiring(self, test: tree.Node, rule: str) -> "FillProblem":
        """The problem with one more test, which messages will call `rule`."""
        added = tuple(Condition(part, rule) for part in tree.conjuncts(test))
        return replace(self, conditions=self.conditions + added)

    def costing_at_most(self, limit: int) -> "FillProblem":
        """The question whether any fill is this cheap."""
        assert self.cost is not None
        is_cheap = build.at_most(self.cost, tree.Const(limit))
        return replace(self, cost=None).requiring(is_cheap, "the cost")

    def with_givens(self, node: tree.Node) -> tree.Node:
        """The tree with the value of each given cell put in its place."""

        def replacement(cell: int) -> tree.Node:
            given = self.givens[cell]
            return tree.Cell(cell) if given is None else tree.Const(given)

        return build.substitute(node, replacement)


@dataclass(frozen=True, kw_only=True)
class MoveProblem(_Problem):
    """Reach a board that meets the conditions and the target, from the start, in the fewest moves."""

    start: tuple[int, ...]
    allowed: Mapping[str, Move]
    target: tuple[int | None, ...] | None = None
    guard: tree.Node | None = None  # a test on the two swapped tiles, as cells 0 and 1

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The moves that a search needs to try."""
        return distinct_moves(self.allowed.values())

    @cached_property
    def tiles(self) -> tuple[int, ...]:
        """The different tiles on the board, in ascending order."""
        return tuple(sorted(set(self.start)))

    @cached_property
    def wanted(self) -> Sequence[tuple[int, int]]:
        """(cell, tile) wherever the target names a tile."""
        return [(cell, tile) for cell, tile in enumerate(self.target or ()) if tile is not None]

    @cached_property
    def may_swap(self) -> Callable[[int, int], bool]:
        """Whether the guard lets two tiles swap. It is enough that it holds one way round."""
        passes = evaluator(self.guard or tree.TRUE)
        return lru_cache(2**16)(lambda a, b: bool(passes((a, b)) or passes((b, a))))

    @property
    def tests(self) -> list[tree.Node]:
        """Every tree that looks at tiles."""
        return [*(condition.test for condition in self.conditions), self.guard or tree.TRUE]

    @property
    def answers_with_board(self) -> bool:
        """The contest format of a swap puzzle shows the final board, and that of any other the moves."""
        return all(move.is_swap and move.name.count("-") == 1 for move in self.allowed.values())

    def may_play(self, move: Move, board: Board) -> bool:
        """Whether the guard allows the move on this board."""
        return self.guard is None or self.may_swap(board[move.cycle[0]], board[move.cycle[1]])

    def is_goal(self, board: Board) -> bool:
        """Whether the board matches the target and meets every condition."""
        return all(board[cell] == tile for cell, tile in self.wanted) and not self.broken_condition(board)


Problem = FillProblem | MoveProblem
