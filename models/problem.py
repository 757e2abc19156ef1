"""A problem: a puzzle grounded on one board. This is all that a back end or a checker sees.

Tiles are integers here. Where the board's tiles are text, each is coded by its place in `labels`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

from gridproof.models.errors import listed
from gridproof.models.kinds import usual_name
from gridproof.models.moves import (
    FIRST_MOVED,
    Move,
    cost_for,
    cost_on_board,
    distinct_moves,
    guard_on_board,
    passes,
)
from gridproof.models.regions import Region
from gridproof.models.rules import build, tree
from gridproof.models.rules.evaluate import Board, Evaluator, evaluator
from gridproof.models.rules.show import RulePrinter
from gridproof.models.shape import Shape, Tile
from gridproof.models.values import Values, between, contains, describe

_FLIP = re.compile(r"flip-[rc][0-9]+")  # which is a swap on a line of two or three cells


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
    """What fill problems and move problems share. `partitions` are the regions that pictures outline."""

    shape: Shape
    conditions: tuple[Condition, ...]
    labels: tuple[str, ...] = ()
    partitions: tuple[tuple[Region, ...], ...] = ()
    maximizes: bool = False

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

    def signed(self, cost: int | None) -> int | None:
        """A search's cost as a result states it, and the reverse. They differ if the puzzle `maximizes`."""
        return -cost if self.maximizes and cost is not None else cost

    def tile(self, code: int) -> Tile:
        """The tile that a code stands for."""
        return self.labels[code] if self.labels else code

    def codes(self, rows: Sequence[Sequence[Tile | None]]) -> tuple[int, ...]:
        """The inverse of `rows`. What is no text of the puzzle is -1, and among numbers a blank is 0."""
        places = {label: code for code, label in enumerate(self.labels)}

        def code_of(tile: Tile | None) -> int:
            if isinstance(tile, str):
                return places.get(tile, -1)
            if places:  # a number is not to pass for the code of a text
                return -1
            return tile or 0

        return tuple(map(code_of, self.shape.unfold(rows)))

    def rows(self, board: Board) -> list[list[Tile]]:
        """A board of codes as people see it."""
        return self.shape.fold([self.labels[code] for code in board] if self.labels else board)

    def rows_with_blanks(self, board: Sequence[int | None]) -> list[list[Tile | None]]:
        """Like `rows`, for a board such as the givens, in which None is a blank."""
        return self.shape.fold([None if code is None else self.tile(code) for code in board])


@dataclass(frozen=True, kw_only=True)
class FillProblem(_Problem):
    """Give each cell one of the values, so that the conditions hold and any cost is least.

    Where the puzzle `maximizes`, the cost is minus its value. So every search and every proof minimizes.
    """

    values: Values
    givens: tuple[int | None, ...]
    cost: tree.Node | None = None

    @cached_property
    def blanks(self) -> Sequence[int]:
        """The cells that have no given, in reading order."""
        return [cell for cell, given in enumerate(self.givens) if given is None]

    @cached_property
    def domains(self) -> list[Values]:
        """What each cell may hold: nothing, where its given is not an allowed value."""
        return [self.values if given is None else between(self.values, given, given) for given in self.givens]

    def allows(self, code: int) -> bool:
        """Whether it is one of the values."""
        return contains(self.values, code)

    @property
    def described_values(self) -> str:
        """The values in a few words, for a message."""
        return listed([self.labels[code] for code in self.values]) if self.labels else describe(self.values)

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
        return replace(self, cost=None, maximizes=False).requiring(is_cheap, "the cost")

    def with_givens(self, node: tree.Node) -> tree.Node:
        """The tree with the value of each given cell put in its place."""

        def replacement(cell: int) -> tree.Node:
            given = self.givens[cell]
            return tree.Cell(cell) if given is None else tree.Const(given)

        return build.substitute(node, replacement)


@dataclass(frozen=True, kw_only=True)
class MoveProblem(_Problem):
    """Reach a board that meets the conditions and the target, from the start, at the least cost.

    The conditions in `always` hold after every move. The start need not meet them.
    """

    start: tuple[int, ...]
    allowed: Mapping[str, Move]
    target: tuple[int | None, ...] | None = None
    always: tuple[Condition, ...] = ()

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
    def guards(self) -> list[tree.Node]:
        """The different guards of the moves. Either every move has one, or none has."""
        return _different(move.guard for move in self.allowed.values())

    @cached_property
    def costs(self) -> list[tree.Node]:
        """The different costs of the moves. Where there is none, the cost of a plan is its length."""
        return _different(move.cost for move in self.allowed.values())

    @property
    def has_fixed_costs(self) -> bool:
        """Whether no move's cost looks at the tiles."""
        return all(isinstance(cost, tree.Const) for cost in self.costs)

    @cached_property
    def guards_on_board(self) -> list[tree.Node]:
        """The guard of each of `moves`, as a test of the board before it."""
        return [guard_on_board(move) for move in self.moves]

    @cached_property
    def costs_on_board(self) -> list[tree.Node]:
        """The cost of each of `moves`, as a function of the board before it."""
        return [cost_on_board(move) for move in self.moves]

    @property
    def tests(self) -> list[tree.Node]:
        """Every tree that looks at tiles."""
        conditions = [condition.test for condition in (*self.conditions, *self.always)]
        return [*conditions, *self.guards, *self.costs]

    @property
    def is_restricted(self) -> bool:
        """Whether a guard or `always` can stop a move."""
        return bool(self.guards or self.always)

    @property
    def has_terms(self) -> bool:
        """Whether there is more to a move than the cells that it permutes: a guard, `always` or a cost."""
        return self.is_restricted or bool(self.costs)

    @cached_property
    def is_guarded_by_pairs(self) -> bool:
        """Whether `may_swap` says it all: there is no guard, or just one, on `a` and `b` of swaps."""
        if not self.guards:
            return True
        sees_only_a_and_b = all(cell < FIRST_MOVED for cell in tree.cells_of(self.guards[0]))
        return (
            len(self.guards) == 1
            and sees_only_a_and_b
            and all(move.is_swap for move in self.allowed.values())
        )

    @property
    def has_plain_moves(self) -> bool:
        """Whether each move costs 1, and nothing stops one but a guard on the two tiles that it swaps."""
        return not self.costs and not self.always and self.is_guarded_by_pairs

    @cached_property
    def _evaluators(self) -> dict[int, Evaluator]:
        return {id(node): evaluator(node) for node in (*self.guards, *self.costs)}

    @cached_property
    def may_swap(self) -> Callable[[int, int], bool]:
        """Where all moves are swaps: whether the guard lets two tiles swap anywhere."""
        tests = [self._evaluators[id(guard)] for guard in self.guards]

        def may_swap(a: int, b: int) -> bool:
            return not tests or any(passes(test, (a, b)) or passes(test, (b, a)) for test in tests)

        return lru_cache(2**16)(may_swap)

    def may_play(self, move: Move, board: Board) -> bool:
        """Whether the guard allows the move on this board. `always` is a test of the board after it."""
        if move.guard is None:
            return True
        if self.is_guarded_by_pairs:
            first, second = move.cycles[0]
            return self.may_swap(board[first], board[second])
        return passes(self._evaluators[id(move.guard)], [board[cell] for cell in sorted(move.cells)])

    def broken_always(self, board: Board) -> Condition | None:
        """The first of the conditions in `always` that the board fails, if there is one."""
        for condition in self.always:
            if not condition.holds(board):
                return condition
        return None

    def after(self, move: Move, board: Board) -> tuple[int, ...] | None:
        """The board after the move, or None if the guard or `always` does not allow it."""
        if not self.may_play(move, board):
            return None
        cells = list(board)
        move.play(cells)
        return None if self.broken_always(cells) else tuple(cells)

    def cost_of_move(self, move: Move, board: Board) -> int:
        """What it costs to play the move on this board."""
        if move.cost is None:
            return 1
        return cost_for(self._evaluators[id(move.cost)], [board[cell] for cell in sorted(move.cells)])

    def move_named(self, name: str) -> Move | None:
        """The allowed move of this name, in any of its spellings."""
        return self.allowed.get(name) or self.allowed.get(usual_name(name))

    def cost_of_plan(self, plan: Sequence[str]) -> int:
        """The cost of these allowed moves, played from the start."""
        return sum(self.costs_along(plan)) if self.costs else len(plan)

    def costs_along(self, plan: Sequence[str]) -> Iterator[int]:
        board = list(self.start)
        for name in plan:
            move = self.allowed[name if name in self.allowed else usual_name(name)]
            yield self.cost_of_move(move, board)
            move.play(board)

    def is_solved_by(self, plan: Sequence[str]) -> bool:
        """Whether these allowed moves may be played from the start, and end on a goal."""
        board = list(self.start)
        for name in plan:
            move = self.allowed[name]
            if not self.may_play(move, board):
                return False
            move.play(board)
            if self.broken_always(board):
                return False
        return self.is_goal(board)

    @property
    def answers_with_board(self) -> bool:
        """The contest format of plain swaps shows the final board, and that of other moves the plan."""
        names_swaps = all(name.count("-") == 1 and not _FLIP.fullmatch(name) for name in self.allowed)
        return names_swaps and all(move.is_swap for move in self.allowed.values()) and self.has_plain_moves

    def is_goal(self, board: Board) -> bool:
        """Whether the board matches the target and meets every condition."""
        return all(board[cell] == tile for cell, tile in self.wanted) and not self.broken_condition(board)


def _different(nodes: Iterable[tree.Node | None]) -> list[tree.Node]:
    """Grounding makes equal trees one object, so none needs to be compared."""
    return list({id(node): node for node in nodes if node is not None}.values())


Problem = FillProblem | MoveProblem
