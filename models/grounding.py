"""Tie a puzzle to a board: ground its rules, list its moves, and check what it requires."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from gridproof.models.errors import InputError, clipped
from gridproof.models.faults import describe_fault
from gridproof.models.moves import allowed_moves
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules import tree
from gridproof.models.rules.ground import ground
from gridproof.models.rules.limits import Gauge
from gridproof.models.rules.operands import Mistake, Operand, Text, as_int, as_node, as_test
from gridproof.models.rules.parser import Source, parse
from gridproof.models.rules.scope import Scope
from gridproof.models.shape import Rows, Shape, Tile, flatten
from gridproof.models.values import MAX_VALUE, Values, ascending

_KINDS_KEPT = 8


def ground_puzzle(puzzle: Puzzle, board: Rows) -> Problem:
    """The puzzle's target, if it is a board, must be rows already: reading text is not done here."""
    return Grounder(puzzle)(board)


class Grounder:
    """Grounds one puzzle on many boards. Unless a rule names `start`, boards of a kind share their trees."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.allowed_values = lru_cache(_KINDS_KEPT)(self._allowed_values)
        self._fill_rules = lru_cache(_KINDS_KEPT)(self._ground_fill_rules)
        self._move_rules = lru_cache(_KINDS_KEPT)(self._ground_move_rules)

    def __call__(self, board: Rows) -> Problem:
        puzzle, shape, tiles = self.puzzle, Shape.of(board), flatten(board)
        if puzzle.size is not None and puzzle.size != str(shape):
            raise InputError(f"the puzzle is {puzzle.size}, but the board is {shape}")
        for cell, tile in enumerate(tiles):
            if isinstance(tile, int) and abs(tile) > MAX_VALUE:
                raise InputError(f"the tile at {shape.name(cell)} is past the limit of ±2**61")
            if isinstance(tile, str) if puzzle.is_fill else tile is None:
                what = f"holds {tile!r}, not an integer" if puzzle.is_fill else "has no tile"
                raise InputError(f"{shape.name(cell)} {what}")
        if puzzle.is_fill:
            return self._fill_problem(shape, tuple(tile if isinstance(tile, int) else None for tile in tiles))
        return self._move_problem(shape, [tile for tile in tiles if tile is not None])

    @cached_property
    def _sources(self) -> dict[str, list[Source]]:
        puzzle = self.puzzle
        texts = {"rule": puzzle.rules, "require": puzzle.require}
        texts |= {key: [text] if (text := getattr(puzzle, key)) else [] for key in ("guard", "minimize")}
        return {
            key: [parse(f"{key} {at}" if len(some) > 1 else key, text) for at, text in enumerate(some, 1)]
            for key, some in texts.items()
        }

    @cached_property
    def names_start(self) -> bool:
        return any("start" in source.names() for some in self._sources.values() for source in some)

    @cached_property
    def _quoted(self) -> set[str]:
        return {text for some in self._sources.values() for source in some for text in source.strings()}

    def _allowed_values(self, shape: Shape) -> Values:
        scope = Scope(shape, self.puzzle.params, sees_board=False)

        def finish(operand: Operand) -> Values:
            if not isinstance(operand, range):
                operand = [as_int(item, "a value") for item in scope.budget.sequence(operand)]
            if not (values := ascending(operand)):
                raise Mistake("this leaves no value for a cell to hold")
            if max(-values[0], values[-1]) > MAX_VALUE:
                raise Mistake("a value is past the limit of ±2**61")
            return values

        return ground(parse("values", self.puzzle.values or ""), scope, finish)

    def _ground_fill_rules(self, shape: Shape, start: tuple[int | None, ...]) -> FillProblem:
        values = self.allowed_values(shape)
        scope = Scope(shape, {**self.puzzle.params, "start": list(start)})
        gauge = Gauge(max(-values[0], values[-1]).bit_length())
        return FillProblem(
            shape=shape,
            values=values,
            givens=(None,) * shape.size,
            conditions=_conditions(self._sources["rule"], scope, gauge),
            cost=next((_tree(source, scope, gauge, as_node) for source in self._sources["minimize"]), None),
        )

    def _fill_problem(self, shape: Shape, start: tuple[int | None, ...]) -> FillProblem:
        empty = self._fill_rules(shape, start if self.names_start else ())
        return replace(empty, givens=start) if self.puzzle.keep_givens else empty

    def _ground_move_rules(
        self, shape: Shape, labels: tuple[str, ...], bits: int, start: tuple[int, ...]
    ) -> tuple[MoveProblem, MoveProblem]:
        """With the conditions on the start, and with those on the goal. Neither has its tiles yet."""
        puzzle = self.puzzle
        assert puzzle.moves is not None
        tiles = [Text(tree.Const(code)) for code in start] if labels else list(start)
        scope, gauge = Scope(shape, {**puzzle.params, "start": tiles}, labels), Gauge(bits)
        required = MoveProblem(
            shape=shape,
            labels=labels,
            start=(),
            allowed=allowed_moves(shape, puzzle.moves, puzzle.forbid),
            conditions=_conditions(self._sources["require"], scope, gauge),
        )
        guard = next((_guard(puzzle, source, required, gauge) for source in self._sources["guard"]), None)
        return required, replace(
            required, conditions=_conditions(self._sources["rule"], scope, gauge), guard=guard
        )

    def _move_problem(self, shape: Shape, tiles: list[Tile]) -> MoveProblem:
        if len({type(tile) for tile in tiles}) > 1:
            raise InputError("the tiles must be all numbers or all text")
        target = _target_tiles(self.puzzle, shape, tiles)
        if not self.puzzle.rules and not target:
            raise InputError("a move puzzle needs 'rules' or a 'target' to say when it is solved")
        labels: tuple[str, ...] = ()
        if isinstance(tiles[0], str):
            labels = tuple(sorted({t for t in [*tiles, *target, *self._quoted] if isinstance(t, str)}))
        codes = {label: code for code, label in enumerate(labels)}
        start = tuple(codes[tile] if isinstance(tile, str) else tile for tile in tiles)
        bits = max(map(abs, start)).bit_length()
        required, problem = self._move_rules(shape, labels, bits, start if self.names_start else ())
        if fault := describe_fault(required, start):
            raise InputError(f"the board is not one for this puzzle: {fault}")
        coded = tuple(codes[tile] if isinstance(tile, str) else tile for tile in target)
        return replace(problem, start=start, target=coded or None)


def _tree(source: Source, scope: Scope, gauge: Gauge, read: Callable[[Operand], tree.Node]) -> tree.Node:
    return ground(source, scope, lambda operand: gauge.admit(read(operand)))


def _conditions(sources: Sequence[Source], scope: Scope, gauge: Gauge) -> tuple[Condition, ...]:
    return tuple(
        Condition(test, source.text)
        for source in sources
        for test in tree.conjuncts(_tree(source, scope, gauge, as_test))
    )


def _target_tiles(puzzle: Puzzle, shape: Shape, tiles: list[Tile]) -> Sequence[Tile | None]:
    if puzzle.target is None:
        return []
    if puzzle.target == "sorted":
        return sorted(tiles)
    if not all(isinstance(row, tuple) for row in puzzle.target):
        raise InputError("the target must be 'sorted' or rows of tiles")
    if (other := Shape.of(puzzle.target)) != shape:
        raise InputError(f"the target is {other}, but the board is {shape}")
    target = flatten(puzzle.target)
    for cell, tile in enumerate(target):
        if tile is not None and type(tile) is not type(tiles[0]):
            kind = "numbers" if isinstance(tiles[0], int) else "text"
            raise InputError(
                f"the target has {tile!r} at {shape.name(cell)}, but the board's tiles are {kind}"
            )
    return target


def _guard(puzzle: Puzzle, source: Source, problem: MoveProblem, gauge: Gauge) -> tree.Node:
    for move in problem.allowed.values():
        if not move.is_swap or str(puzzle.moves).startswith("shift"):
            raise InputError(f"guard: it is a condition on swaps, and {clipped(move.name)} is not a swap")
    a, b = (Text(tree.Cell(cell)) if problem.labels else tree.Cell(cell) for cell in (0, 1))
    scope = Scope(problem.shape, {**puzzle.params, "a": a, "b": b}, problem.labels, sees_board=False)
    return _tree(source, scope, gauge, as_test)
