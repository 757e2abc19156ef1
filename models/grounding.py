"""Tie a puzzle to a board: ground its rules, list its moves, and check what it requires."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

from gridproof.models import rationals
from gridproof.models.errors import InputError, clipped
from gridproof.models.faults import describe_fault
from gridproof.models.keys import texts_in
from gridproof.models.kinds import Description, allowed_moves, is_expression
from gridproof.models.listed_moves import move_table
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rationals import RationalProblem
from gridproof.models.rules import build, tree
from gridproof.models.rules.board import BoardNames
from gridproof.models.rules.context import Context, Watched
from gridproof.models.rules.ground import ground, ground_test
from gridproof.models.rules.limits import TreeLimits
from gridproof.models.rules.operands import Mistake, Operand, Text, as_int, as_node
from gridproof.models.rules.parser import Source, parse
from gridproof.models.rules.scope import Scope
from gridproof.models.shape import Rows, Shape, Tile
from gridproof.models.structure.costs import require_positive_costs
from gridproof.models.structure.solutions import equations
from gridproof.models.terms import Terms
from gridproof.models.values import MAX_VALUE, Values, ascending

_BLANKS = (".", "?")
_KINDS_KEPT = 8  # how many kinds of board a Grounder keeps the trees of


def ground_puzzle(puzzle: Puzzle, board: Rows) -> Problem:
    """The problem that the puzzle sets on this board. A target or a map must be rows, not text to be read."""
    return Grounder(puzzle)(board)


class Sources:
    """The parsed expressions of a puzzle, by key."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.rules = _parse_each("rule", puzzle.rules)
        self.require = _parse_each("require", puzzle.require)
        self.guard = parse("guard", puzzle.guard) if puzzle.guard else None
        self.always = _parse_each("always", puzzle.always)
        self.move_cost = parse("move_cost", puzzle.move_cost) if puzzle.move_cost else None
        objective = puzzle.maximize or puzzle.minimize
        key = "maximize" if puzzle.maximize else "minimize"
        self.objective = parse(key, objective) if objective else None

    def __iter__(self) -> Iterator[Source]:
        sources = [*self.rules, *self.require, *self.always, self.guard, self.move_cost, self.objective]
        return (source for source in sources if source is not None)


def _parse_each(key: str, texts: Sequence[str]) -> list[Source]:
    """Where a key has several expressions, messages tell them apart by number."""
    if len(texts) == 1:
        return [parse(key, texts[0])]
    return [parse(f"{key} {number}", text) for number, text in enumerate(texts, 1)]


class Grounder:
    """Grounds one puzzle on many boards. Unless a rule names `start`, boards of a kind share their trees."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.watched: Watched = {}  # parts of `sources`
        self._allowed = lru_cache(_KINDS_KEPT)(self._ground_values)
        self._fill_rules = lru_cache(_KINDS_KEPT)(self._ground_fill_rules)
        self._move_rules = lru_cache(_KINDS_KEPT)(self._ground_move_rules)

    def __call__(self, board: Rows) -> Problem:
        """The problem that the puzzle sets on this board."""
        shape = Shape.of(board, self.puzzle.holes)
        if self.puzzle.size is not None and self.puzzle.size != str(shape):
            raise InputError(f"the puzzle is {self.puzzle.size}, but the board is {shape}")
        tiles = shape.unfold(board)
        _check_tiles(shape, tiles, self.puzzle.is_fill)
        if self.puzzle.is_rational:
            return self._rational_problem(shape, tiles)
        if self.puzzle.is_fill:
            return self._fill_problem(shape, tiles)
        return self._move_problem(shape, [tile for tile in tiles if tile is not None])

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.puzzle)

    @cached_property
    def names_start(self) -> bool:
        """Whether any expression names `start`, so that each board needs trees of its own."""
        return any("start" in source.names() for source in self.sources)

    @property
    def always_names_start(self) -> bool:
        """Whether the moves that can be played on a board depend on where the plan began."""
        return any("start" in source.names() for source in self.sources.always)

    @cached_property
    def _looks_up(self) -> bool:
        """Whether the trees may depend on which tiles there are."""
        return any(source.looks_up() for source in self.sources)

    @cached_property
    def _words(self) -> set[str]:
        """Every text that the rules quote, or that a parameter holds."""
        words = {text for source in self.sources for text in source.strings()}
        for name, value in self.puzzle.params.items():
            if isinstance(value, str) and "\n" in value:
                raise InputError(f"parameter {name!r} must be rows, not text of several lines")
            words.update(texts_in(value))
            if isinstance(value, str):
                words.update(value)  # its characters, which an index may pick
        return words

    def _coded(self, tiles: Iterable[Tile | None]) -> tuple[str, ...]:
        """Every text that needs a code, beside these tiles. They are sorted, so that codes compare alike."""
        return tuple(sorted(self._words.union(tile for tile in tiles if isinstance(tile, str))))

    def _scope(self, shape: Shape, context: Context, board: BoardNames | None = None) -> Scope:
        """With the parameters that are set, and the defaults of the others on a board of this shape."""
        given = {name: context.operand(value) for name, value in self.puzzle.params.items()}
        defaults = {
            name: ground(
                parse(f"the default of {name}", text), Scope(shape, context, given), lambda value: value
            )
            for name, text in self.puzzle.defaults.items()
            if name not in given
        }
        return Scope(shape, context, given | defaults, board)

    def _with_start(self, scope: Scope, start: Sequence[int | None], has_text: bool) -> Scope:
        if "start" in scope.parameters:
            return scope
        tiles = [Text(tree.Const(code)) if has_text and code is not None else code for code in start]
        return scope.having({"start": tiles})

    # Fill puzzles

    def allowed_values(self, shape: Shape) -> Values:
        """The numbers that a cell may hold on a board of this shape. Empty if the values are texts."""
        return self._allowed(shape.rectangle)[0]

    def allowed_texts(self, shape: Shape) -> tuple[str, ...]:
        """The texts that a cell may hold. Empty if the values are numbers."""
        return self._allowed(shape.rectangle)[1]

    def _ground_values(self, shape: Shape) -> tuple[Values, tuple[str, ...]]:
        if self.puzzle.is_rational:
            return rationals.SOME_VALUES, ()
        source = parse("values", self.puzzle.values or "")
        context = Context(shape.size, self._coded(source.strings()))

        def finish(operand: Operand) -> tuple[Values, tuple[str, ...]]:
            items = operand if isinstance(operand, range) else context.sequence(operand)
            if not items:
                raise Mistake("this leaves no value for a cell to hold")
            if isinstance(items[0], Text):
                return (), _as_texts(items, context.words, self.puzzle.holes)
            return _as_numbers(items), ()

        return ground(source, self._scope(shape, context), finish)

    def _ground_fill_rules(
        self, shape: Shape, labels: tuple[str, ...], start: tuple[int | None, ...]
    ) -> FillProblem:
        """The problem with no givens yet."""
        texts = set(self.allowed_texts(shape))
        values = tuple(code for code, label in enumerate(labels) if label in texts) or self.allowed_values(
            shape
        )
        context = Context(shape.size, labels or self._coded(()), values, self.watched)
        board = BoardNames(shape, has_text=bool(labels))
        scope = self._with_start(self._scope(shape, context, board), start, has_text=bool(labels))
        limits = TreeLimits(_magnitude(values).bit_length())
        conditions = _conditions(self.sources.rules, scope, limits)
        cost = None
        objective = self.sources.objective
        if objective:
            cost, has_a_value = _objective(objective, scope, limits)
            conditions += tuple(Condition(test, objective.text) for test in tree.conjuncts(has_a_value))
        return FillProblem(
            shape=shape,
            labels=labels,
            values=values,
            givens=(None,) * shape.size,
            conditions=conditions,
            partitions=tuple(board.partitions),
            cost=build.negative(cost) if cost and self.puzzle.maximize else cost,
            maximizes=bool(self.puzzle.maximize),
        )

    def _fill_problem(self, shape: Shape, tiles: Sequence[Tile | None]) -> FillProblem:
        texts = self.allowed_texts(shape)
        _check_givens(shape, tiles, has_text=bool(texts))
        labels = self._coded([*texts, *tiles]) if texts else ()
        start = _codes(tiles, labels)
        empty = self._fill_rules(shape, labels, start if self.names_start else ())
        return replace(empty, givens=start) if self.puzzle.keep_givens else empty

    def _rational_problem(self, shape: Shape, tiles: Sequence[Tile | None]) -> RationalProblem:
        over = "where the values are the rationals"
        if shape.size > rationals.MOST_CELLS:
            raise InputError(f"{over}, a board has at most {rationals.MOST_CELLS:,} cells")
        if self.sources.objective or self.names_start or not self.puzzle.keep_givens:
            raise InputError(f"{over}, a puzzle can have no cost, and no rule about `start`")
        givens: Any = tuple(map(rationals.number_of, tiles))
        for cell, (tile, given) in enumerate(zip(tiles, givens)):
            if given is None and tile is not None:
                raise InputError(f"{shape.name(cell)} holds {clipped(str(tile))!r}, which is not a number")
        empty = self._fill_rules(shape, (), ())
        for condition in empty.conditions:
            if equations(condition.test) is None:
                rule = f"`{clipped(condition.rule, 200)}` is not one"
                raise InputError(
                    f"{over}, every rule must be a linear equation, and {rule}; give --values to allow it"
                )
        marks = {mark for tile in tiles if isinstance(tile, str) for mark in tile}
        return RationalProblem(
            shape=shape,
            conditions=empty.conditions,
            partitions=empty.partitions,
            values=empty.values,
            givens=givens,
            has_decimals="." in marks and "/" not in marks,
        )

    # Move puzzles

    def described_moves(self, shape: Shape) -> Description:
        """What the key `moves` holds, with an expression worked out to a table."""
        moves = self.puzzle.moves
        assert moves is not None
        if not is_expression(moves):
            return moves
        source = parse("moves", moves)
        context = Context(shape.size, self._coded(source.strings()))
        scope = self._scope(shape, context)
        if "positions" not in scope.parameters:
            scope = scope.having({"positions": shape.places})
        return ground(source, scope, partial(move_table, shape, context))

    def _ground_move_rules(
        self, shape: Shape, labels: tuple[str, ...], bits: int, tiles: Values | None, start: tuple[int, ...]
    ) -> tuple[MoveProblem, MoveProblem]:
        """Two problems with no tiles yet: one has the conditions on the start, and one those on the goal."""
        puzzle = self.puzzle
        has_text = bool(labels)
        words = labels or self._coded(())
        board = BoardNames(shape, has_text)
        scope = self._with_start(
            self._scope(shape, Context(shape.size, words, tiles, self.watched), board), start, has_text
        )
        limits = TreeLimits(bits)
        required = MoveProblem(
            shape=shape,
            labels=labels,
            start=(),
            allowed=allowed_moves(shape, self.described_moves(shape), puzzle.forbid, puzzle.inverses),
            conditions=_conditions(self.sources.require, scope, limits),
        )
        terms = Terms(self._scope(shape, Context(shape.size, words, tiles, self.watched)), has_text, limits)
        return required, replace(
            required,
            allowed=terms.given(required.allowed, self.sources.guard, self.sources.move_cost),
            conditions=_conditions(self.sources.rules, scope, limits),
            always=_conditions(self.sources.always, scope, limits),
            partitions=tuple(board.partitions),
        )

    def _move_problem(self, shape: Shape, tiles: list[Tile]) -> MoveProblem:
        if len({type(tile) for tile in tiles}) > 1:
            raise InputError("the tiles must be all numbers or all text")
        target = _target_tiles(self.puzzle, shape, tiles)
        if not self.puzzle.rules and not target:
            raise InputError("a move puzzle needs 'rules' or a 'target' to say when it is solved")
        labels = self._coded([*tiles, *target]) if isinstance(tiles[0], str) else ()
        start = tuple(code for code in _codes(tiles, labels) if code is not None)
        bits = max(map(abs, start)).bit_length()
        stock = ascending(start) if self._looks_up else None
        required, problem = self._move_rules(shape, labels, bits, stock, start if self.names_start else ())
        fault = describe_fault(required, start)
        if fault:
            raise InputError(f"the board is not one for this puzzle: {fault}")
        problem = replace(problem, start=start, target=_codes(target, labels) or None)
        if self.puzzle.move_cost:
            require_positive_costs(problem)
        return problem


def _codes(tiles: Sequence[Tile | None], labels: Sequence[str]) -> tuple[int | None, ...]:
    codes = {label: code for code, label in enumerate(labels)}
    return tuple(codes[tile] if isinstance(tile, str) else tile for tile in tiles)


def _as_numbers(items: Sequence[Operand]) -> Values:
    values = ascending(items if isinstance(items, range) else [as_int(item, "a value") for item in items])
    if _magnitude(values) > MAX_VALUE:
        raise Mistake("a value is past the limit of ±2**61")
    return values


def _as_texts(items: Sequence[Operand], words: Sequence[str], hole: str | None) -> tuple[str, ...]:
    """Each must be able to stand on a board, and be told from a blank and a hole there."""
    if not all(isinstance(item, Text) for item in items):
        raise Mistake("the values must be all numbers or all text")
    texts = {words[as_int(item.code, "a value")] if item.word is None else item.word for item in items}
    for text in sorted(texts):
        if not text.isprintable() or text.split() != [text]:
            raise Mistake(f"the value {clipped(text)!r} is not one word, so no board could show it")
        if text in (hole, *_BLANKS):
            raise Mistake(f"{text!r} marks a {'hole' if text == hole else 'blank'}, so it cannot be a value")
    return tuple(sorted(texts))


def _check_tiles(shape: Shape, tiles: Sequence[Tile | None], is_fill: bool) -> None:
    """Refuse a huge tile, and a blank in a move puzzle."""
    for cell, tile in enumerate(tiles):
        if isinstance(tile, int) and abs(tile) > MAX_VALUE:
            raise InputError(f"the tile at {shape.name(cell)} is past the limit of ±2**61")
        if not is_fill and tile is None:
            raise InputError(f"{shape.name(cell)} has no tile")


def _check_givens(shape: Shape, tiles: Sequence[Tile | None], has_text: bool) -> None:
    """Refuse a given that is not of the values' kind."""
    for cell, tile in enumerate(tiles):
        if isinstance(tile, str) and not has_text:
            advice = "if the values are texts, say so with --values"
            raise InputError(f"{shape.name(cell)} holds {clipped(tile)!r}, not an integer; {advice}")
        if isinstance(tile, int) and has_text:
            raise InputError(f"{shape.name(cell)} holds the number {tile}, but the values are texts")


def _magnitude(values: Values) -> int:
    """The greatest absolute value."""
    return max(-values[0], values[-1])


def _objective(source: Source, scope: Scope, limits: TreeLimits) -> tuple[tree.Node, tree.Node]:
    """The value, and the test that there is one. A board on which Python raises an error is no answer."""

    def finish(operand: Operand) -> tuple[tree.Node, tree.Node]:
        value = as_node(scope.context.not_none(operand))
        return limits.admit(value), limits.admit(scope.context.take_needs(0))

    return ground(source, scope, finish)


def _conditions(sources: Sequence[Source], scope: Scope, limits: TreeLimits) -> tuple[Condition, ...]:
    """The rules, each split into the separate tests that it demands."""
    return tuple(
        Condition(test, source.text)
        for source in sources
        for test in tree.conjuncts(ground_test(source, scope, limits))
    )


def _target_tiles(puzzle: Puzzle, shape: Shape, tiles: list[Tile]) -> Sequence[Tile | None]:
    """What the target asks of each cell, or an empty list if there is no target."""
    if puzzle.target is None:
        return []
    if puzzle.target == "sorted":
        return sorted(tiles)
    if not all(isinstance(row, tuple) for row in puzzle.target):
        raise InputError("the target must be 'sorted' or rows of tiles")
    target_shape = Shape.of(puzzle.target, puzzle.holes)
    if target_shape.rectangle != shape.rectangle:
        raise InputError(f"the target is {target_shape}, but the board is {shape}")
    for row, column in sorted(target_shape.holes ^ shape.holes):
        if puzzle.target[row][column] is not None:  # a ? may stand over a hole
            has_it = "the target" if (row, column) in target_shape.holes else "the board"
            raise InputError(f"r{row + 1}c{column + 1} is a hole only on {has_it}; holes do not move")
    target = shape.unfold(puzzle.target)
    for cell, tile in enumerate(target):
        if tile is not None and type(tile) is not type(tiles[0]):
            kind = "numbers" if isinstance(tiles[0], int) else "text"
            raise InputError(
                f"the target has {tile!r} at {shape.name(cell)}, but the board's tiles are {kind}"
            )
    return target
