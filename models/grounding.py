"""Tie a puzzle to a board: ground its rules, list its moves, and check what it requires."""

from collections.abc import Callable, Sequence
from dataclasses import replace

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


def ground_puzzle(puzzle: Puzzle, board: Rows) -> Problem:
    """The puzzle's target, if it is a board, must be rows already: reading text is not done here."""
    shape, tiles = Shape.of(board), flatten(board)
    if puzzle.size is not None and puzzle.size != str(shape):
        raise InputError(f"the puzzle is {puzzle.size}, but the board is {shape}")
    for cell, tile in enumerate(tiles):
        if isinstance(tile, int) and abs(tile) > MAX_VALUE:
            raise InputError(f"the tile at {shape.name(cell)} is past the limit of ±2**61")
        if isinstance(tile, str) if puzzle.is_fill else tile is None:
            what = f"holds {tile!r}, not an integer" if puzzle.is_fill else "has no tile"
            raise InputError(f"{shape.name(cell)} {what}")
    if puzzle.is_fill:
        return _fill_problem(puzzle, shape, [tile if isinstance(tile, int) else None for tile in tiles])
    return _move_problem(puzzle, shape, [tile for tile in tiles if tile is not None])


def allowed_values(puzzle: Puzzle, shape: Shape) -> Values:
    scope = Scope(shape, puzzle.params, sees_board=False)

    def finish(operand: Operand) -> Values:
        if not isinstance(operand, range):
            operand = [as_int(item, "a value") for item in scope.budget.sequence(operand)]
        if not (values := ascending(operand)):
            raise Mistake("this leaves no value for a cell to hold")
        if max(-values[0], values[-1]) > MAX_VALUE:
            raise Mistake("a value is past the limit of ±2**61")
        return values

    return ground(parse("values", puzzle.values or ""), scope, finish)


def _parse_all(key: str, texts: Sequence[str]) -> list[Source]:
    return [parse(f"{key} {at}" if len(texts) > 1 else key, text) for at, text in enumerate(texts, 1)]


def _tree(source: Source, scope: Scope, gauge: Gauge, read: Callable[[Operand], tree.Node]) -> tree.Node:
    return ground(source, scope, lambda operand: gauge.admit(read(operand)))


def _conditions(sources: Sequence[Source], scope: Scope, gauge: Gauge) -> tuple[Condition, ...]:
    return tuple(
        Condition(test, source.text)
        for source in sources
        for test in tree.conjuncts(_tree(source, scope, gauge, as_test))
    )


def _fill_problem(puzzle: Puzzle, shape: Shape, start: list[int | None]) -> FillProblem:
    values = allowed_values(puzzle, shape)
    scope = Scope(shape, {**puzzle.params, "start": start})
    gauge = Gauge(max(-values[0], values[-1]).bit_length())
    return FillProblem(
        shape=shape,
        values=values,
        givens=tuple(start) if puzzle.keep_givens else (None,) * shape.size,
        conditions=_conditions(_parse_all("rule", puzzle.rules), scope, gauge),
        cost=_tree(parse("minimize", puzzle.minimize), scope, gauge, as_node) if puzzle.minimize else None,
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


def _move_problem(puzzle: Puzzle, shape: Shape, tiles: list[Tile]) -> MoveProblem:
    assert puzzle.moves is not None
    if len({type(tile) for tile in tiles}) > 1:
        raise InputError("the tiles must be all numbers or all text")
    rules, required = _parse_all("rule", puzzle.rules), _parse_all("require", puzzle.require)
    guards = _parse_all("guard", [puzzle.guard] if puzzle.guard else [])
    target = _target_tiles(puzzle, shape, tiles)
    if not rules and not target:
        raise InputError("a move puzzle needs 'rules' or a 'target' to say when it is solved")

    labels: tuple[str, ...] = ()
    if isinstance(tiles[0], str):
        quoted = [text for source in rules + required + guards for text in source.strings()]
        labels = tuple(sorted({text for text in [*tiles, *target, *quoted] if isinstance(text, str)}))
    codes = {label: code for code, label in enumerate(labels)}
    start = tuple(codes[tile] if isinstance(tile, str) else tile for tile in tiles)
    names = {**puzzle.params, "start": [Text(tree.Const(code)) for code in start] if labels else list(start)}
    scope, gauge = Scope(shape, names, labels), Gauge(max(map(abs, start)).bit_length())

    problem = MoveProblem(
        shape=shape,
        labels=labels,
        start=start,
        allowed=allowed_moves(shape, puzzle.moves, puzzle.forbid),
        target=tuple(codes[tile] if isinstance(tile, str) else tile for tile in target) or None,
        conditions=_conditions(required, scope, gauge),
    )
    if fault := describe_fault(problem, start):
        raise InputError(f"the board is not one for this puzzle: {fault}")
    guard = _guard(puzzle, guards[0], problem, gauge) if guards else None
    return replace(problem, conditions=_conditions(rules, scope, gauge), guard=guard)


def _guard(puzzle: Puzzle, source: Source, problem: MoveProblem, gauge: Gauge) -> tree.Node:
    for move in problem.allowed.values():
        if not move.is_swap or str(puzzle.moves).startswith("shift"):
            raise InputError(f"guard: it is a condition on swaps, and {clipped(move.name)} is not a swap")
    a, b = (Text(tree.Cell(cell)) if problem.labels else tree.Cell(cell) for cell in (0, 1))
    scope = Scope(problem.shape, {**puzzle.params, "a": a, "b": b}, problem.labels, sees_board=False)
    return _tree(source, scope, gauge, as_test)
