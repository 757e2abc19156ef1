"""Tie a puzzle to a board: ground its rules, list its moves, and check what it requires."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from gridproof.models.errors import InputError
from gridproof.models.faults import describe_fault
from gridproof.models.kinds import allowed_moves
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.puzzle import Puzzle
from gridproof.models.rules import tree
from gridproof.models.rules.ground import ground
from gridproof.models.rules.limits import TreeLimits
from gridproof.models.rules.operands import Mistake, Operand, Text, as_int, as_node, as_test
from gridproof.models.rules.parser import Source, parse
from gridproof.models.rules.scope import Scope
from gridproof.models.shape import Rows, Shape, Tile, flatten
from gridproof.models.structure.costs import require_positive_costs
from gridproof.models.terms import Terms
from gridproof.models.values import MAX_VALUE, Values, ascending

_KINDS_KEPT = 8  # how many kinds of board a Grounder keeps the trees of


def ground_puzzle(puzzle: Puzzle, board: Rows) -> Problem:
    """The problem that the puzzle sets on this board. A target must be rows already, not text to be read."""
    return Grounder(puzzle)(board)


@dataclass(frozen=True)
class _Sources:
    """The parsed expressions of a puzzle, by key."""

    rules: list[Source]
    require: list[Source]
    always: list[Source]
    guard: Source | None
    move_cost: Source | None
    minimize: Source | None

    @classmethod
    def of(cls, puzzle: Puzzle) -> "_Sources":
        return cls(
            rules=_parse_each("rule", puzzle.rules),
            require=_parse_each("require", puzzle.require),
            guard=parse("guard", puzzle.guard) if puzzle.guard else None,
            always=_parse_each("always", puzzle.always),
            move_cost=parse("move_cost", puzzle.move_cost) if puzzle.move_cost else None,
            minimize=parse("minimize", puzzle.minimize) if puzzle.minimize else None,
        )

    def __iter__(self) -> Iterator[Source]:
        sources = [*self.rules, *self.require, *self.always, self.guard, self.move_cost, self.minimize]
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
        self.allowed_values = lru_cache(_KINDS_KEPT)(self._allowed_values)
        self._fill_rules = lru_cache(_KINDS_KEPT)(self._ground_fill_rules)
        self._move_rules = lru_cache(_KINDS_KEPT)(self._ground_move_rules)

    def __call__(self, board: Rows) -> Problem:
        """The problem that the puzzle sets on this board."""
        shape = Shape.of(board)
        if self.puzzle.size is not None and self.puzzle.size != str(shape):
            raise InputError(f"the puzzle is {self.puzzle.size}, but the board is {shape}")
        tiles = flatten(board)
        _check_tiles(shape, tiles, self.puzzle.is_fill)
        if self.puzzle.is_fill:
            return self._fill_problem(shape, tuple(tile if isinstance(tile, int) else None for tile in tiles))
        return self._move_problem(shape, [tile for tile in tiles if tile is not None])

    @cached_property
    def _sources(self) -> _Sources:
        return _Sources.of(self.puzzle)

    @cached_property
    def names_start(self) -> bool:
        """Whether any expression names `start`, so that each board needs trees of its own."""
        return any("start" in source.names() for source in self._sources)

    @property
    def always_names_start(self) -> bool:
        """Whether the moves that can be played on a board depend on where the plan began."""
        return any("start" in source.names() for source in self._sources.always)

    @cached_property
    def _quoted(self) -> set[str]:
        return {text for source in self._sources for text in source.strings()}

    def _allowed_values(self, shape: Shape) -> Values:
        """What the key `values` allows a cell to hold on a board of this shape."""
        scope = Scope(shape, _parameters(self.puzzle, shape), sees_board=False)

        def finish(operand: Operand) -> Values:
            if not isinstance(operand, range):
                operand = [as_int(item, "a value") for item in scope.budget.sequence(operand)]
            values = ascending(operand)
            if not values:
                raise Mistake("this leaves no value for a cell to hold")
            if _magnitude(values) > MAX_VALUE:
                raise Mistake("a value is past the limit of ±2**61")
            return values

        return ground(parse("values", self.puzzle.values or ""), scope, finish)

    def _ground_fill_rules(self, shape: Shape, start: tuple[int | None, ...]) -> FillProblem:
        """The problem with no givens yet."""
        values = self.allowed_values(shape)
        scope = Scope(shape, {**_parameters(self.puzzle, shape), "start": list(start)})
        limits = TreeLimits(_magnitude(values).bit_length())
        conditions = _conditions(self._sources.rules, scope, limits)
        minimize = self._sources.minimize
        cost = _tree(minimize, scope, limits, as_node) if minimize else None
        return FillProblem(
            shape=shape, values=values, givens=(None,) * shape.size, conditions=conditions, cost=cost
        )

    def _fill_problem(self, shape: Shape, start: tuple[int | None, ...]) -> FillProblem:
        empty = self._fill_rules(shape, start if self.names_start else ())
        return replace(empty, givens=start) if self.puzzle.keep_givens else empty

    def _ground_move_rules(
        self, shape: Shape, labels: tuple[str, ...], bits: int, start: tuple[int, ...]
    ) -> tuple[MoveProblem, MoveProblem]:
        """Two problems with no tiles yet: one has the conditions on the start, and one those on the goal."""
        puzzle = self.puzzle
        assert puzzle.moves is not None
        tiles = [Text(tree.Const(code)) for code in start] if labels else list(start)
        scope = Scope(shape, {**_parameters(puzzle, shape), "start": tiles}, labels)
        limits = TreeLimits(bits)
        required = MoveProblem(
            shape=shape,
            labels=labels,
            start=(),
            allowed=allowed_moves(shape, puzzle.moves, puzzle.forbid, puzzle.inverses),
            conditions=_conditions(self._sources.require, scope, limits),
        )
        parameters = _parameters(puzzle, shape)
        terms = Terms(Scope(shape, parameters, labels, sees_board=False), parameters, bool(labels), limits)
        return required, replace(
            required,
            allowed=terms.given(required.allowed, self._sources.guard, self._sources.move_cost),
            conditions=_conditions(self._sources.rules, scope, limits),
            always=_conditions(self._sources.always, scope, limits),
        )

    def _move_problem(self, shape: Shape, tiles: list[Tile]) -> MoveProblem:
        if len({type(tile) for tile in tiles}) > 1:
            raise InputError("the tiles must be all numbers or all text")
        target = _target_tiles(self.puzzle, shape, tiles)
        if not self.puzzle.rules and not target:
            raise InputError("a move puzzle needs 'rules' or a 'target' to say when it is solved")
        labels = self._labels(tiles, target)
        codes = {label: code for code, label in enumerate(labels)}
        start = tuple(codes[tile] if isinstance(tile, str) else tile for tile in tiles)
        bits = max(map(abs, start)).bit_length()
        required, problem = self._move_rules(shape, labels, bits, start if self.names_start else ())
        fault = describe_fault(required, start)
        if fault:
            raise InputError(f"the board is not one for this puzzle: {fault}")
        coded_target = tuple(codes[tile] if isinstance(tile, str) else tile for tile in target)
        problem = replace(problem, start=start, target=coded_target or None)
        if self.puzzle.move_cost:
            require_positive_costs(problem)
        return problem

    def _labels(self, tiles: list[Tile], target: Sequence[Tile | None]) -> tuple[str, ...]:
        """On a board of text, every text that needs a code. They are sorted, so that codes compare alike."""
        if not isinstance(tiles[0], str):
            return ()
        texts = {tile for tile in [*tiles, *target] if isinstance(tile, str)}
        return tuple(sorted(texts | self._quoted))


def _parameters(puzzle: Puzzle, shape: Shape) -> dict[str, Operand]:
    """The parameters on a board of this shape: those that are set, and the defaults of the others."""
    parameters = dict(puzzle.params)
    for name, text in puzzle.defaults.items():
        if name not in parameters:
            scope = Scope(shape, puzzle.params, sees_board=False)
            parameters[name] = ground(parse(f"the default of {name}", text), scope, lambda value: value)
    return parameters


def _check_tiles(shape: Shape, tiles: Sequence[Tile | None], is_fill: bool) -> None:
    """Refuse a huge tile, text in a fill puzzle, and a blank in a move puzzle."""
    for cell, tile in enumerate(tiles):
        if isinstance(tile, int) and abs(tile) > MAX_VALUE:
            raise InputError(f"the tile at {shape.name(cell)} is past the limit of ±2**61")
        if is_fill and isinstance(tile, str):
            raise InputError(f"{shape.name(cell)} holds {tile!r}, not an integer")
        if not is_fill and tile is None:
            raise InputError(f"{shape.name(cell)} has no tile")


def _magnitude(values: Values) -> int:
    """The greatest absolute value."""
    return max(-values[0], values[-1])


def _tree(
    source: Source, scope: Scope, limits: TreeLimits, read: Callable[[Operand], tree.Node]
) -> tree.Node:
    """Ground one expression, as a number or as a test according to `read`, and hold it to the limits."""
    return ground(source, scope, lambda operand: limits.admit(read(operand)))


def _conditions(sources: Sequence[Source], scope: Scope, limits: TreeLimits) -> tuple[Condition, ...]:
    """The rules, each split into the separate tests that it demands."""
    return tuple(
        Condition(test, source.text)
        for source in sources
        for test in tree.conjuncts(_tree(source, scope, limits, as_test))
    )


def _target_tiles(puzzle: Puzzle, shape: Shape, tiles: list[Tile]) -> Sequence[Tile | None]:
    """What the target asks of each cell, or an empty list if there is no target."""
    if puzzle.target is None:
        return []
    if puzzle.target == "sorted":
        return sorted(tiles)
    if not all(isinstance(row, tuple) for row in puzzle.target):
        raise InputError("the target must be 'sorted' or rows of tiles")
    target_shape = Shape.of(puzzle.target)
    if target_shape != shape:
        raise InputError(f"the target is {target_shape}, but the board is {shape}")
    target = flatten(puzzle.target)
    for cell, tile in enumerate(target):
        if tile is not None and type(tile) is not type(tiles[0]):
            kind = "numbers" if isinstance(tiles[0], int) else "text"
            raise InputError(
                f"the target has {tile!r} at {shape.name(cell)}, but the board's tiles are {kind}"
            )
    return target
