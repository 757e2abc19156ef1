"""A problem as a MiniZinc model that a person can read. It has no reductions, and each rule has its name."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from gridproof.modelling.minizinc_rules import HELPERS, Writer, as_set
from gridproof.models import values
from gridproof.models.moves import Move, cost_on_board, guard_on_board
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rules import build, tree
from gridproof.models.structure.costs import horizon_for
from gridproof.render.text import one_line

_LAYERS = r"""
% Step t plays move[t], and makes board[t, ..]. The move 0 changes nothing, and comes only after the plan.
array[STEP] of var 0..length(name): move;
array[0..horizon, CELL] of var TILE: board;
function array[ROW, COLUMN] of var TILE: after(int: t) = array2d(ROW, COLUMN, board[t, ..]);

constraint :: "the start" forall(c in CELL)(board[0, c] = array1d(start)[c]);
constraint :: "the moves" forall(t in STEP, c in CELL)(board[t, c] = board[t - 1, source[move[t], c]]);
constraint :: "idle steps come last" forall(t in 2..horizon)(move[t - 1] = 0 -> move[t] = 0);

array[ROW, COLUMN] of var TILE: grid = after(horizon);"""
_SHOW_GRID = r'[join(" ", [show(grid[r, c]) | c in COLUMN]) ++ "\n" | r in ROW]'
_SHOW_PLAN = r'[join(" ", [name[fix(move[t])] | t in STEP where fix(move[t]) > 0]) ++ "\n"]'
_SHOW_COST = r'["\(cost)\n"]'


def _quoted(text: str) -> str:
    return json.dumps(one_line(" ".join(text.split())), ensure_ascii=False)


def _folded(tests: list[str], pattern: str, letter: str, lines: str, count: int) -> list[str]:
    """Tests that differ only in which line they speak of become one `forall`."""
    for first in [test for test in tests if count > 1 and pattern.format(1) in test]:
        alike = [first.replace(pattern.format(1), pattern.format(line)) for line in range(1, count + 1)]
        if set(alike) <= set(tests):
            general = (
                f"forall({letter} in {lines})({first.replace(pattern.format(1), pattern.format(letter))})"
            )
            tests = [general if test == first else test for test in tests if test not in alike[1:]]
    return tests


def _matrix(rows: Iterable[Iterable[object]]) -> str:
    return "[|\n" + " |\n".join("  " + ", ".join(map(str, row)) for row in rows) + " |]"


class _Model:
    """The board is a full rectangle. A hole in it holds the least tile, and no rule reads that."""

    def __init__(self, problem: Problem, tiles: values.Values) -> None:
        self._problem = problem
        self._tiles = tiles
        self._helpers: set[str] = set()
        self._writer = Writer.of_grid(problem.shape, tiles, self._helpers)
        self._indices = [row * problem.shape.width + column + 1 for row, column in problem.shape.places]

    def _laid_out(self, board: Sequence[object]) -> str:
        shape = self._problem.shape
        tiles = dict(zip(shape.places, board))
        hole = self._tiles[0] if self._tiles else 0
        return _matrix([tiles.get((r, c), hole) for c in range(shape.width)] for r in range(shape.height))

    def _rules(self, conditions: Sequence[Condition]) -> Iterator[tuple[str, str]]:
        """The name and the test of each rule."""
        shape = self._problem.shape
        for rule, parts in groupby(conditions, key=lambda condition: condition.rule):
            tests = [self._writer.test(part.test) for part in parts]
            tests = _folded(tests, "grid[{}, ..]", "r", "ROW", shape.height)
            tests = _folded(tests, "grid[.., {}]", "c", "COLUMN", shape.width)
            yield _quoted(rule), " /\\\n  ".join(tests)

    def _goal(self, known: Sequence[int | None] | None, name: str) -> Iterator[str]:
        if known and (self._problem.shape.holes or any(tile is not None for tile in known)):
            tiles = self._laid_out(["<>" if tile is None else tile for tile in known])
            yield f"array[ROW, COLUMN] of opt int: {name} = {tiles};"
            yield f'constraint :: "the {name}" forall(r in ROW, c in COLUMN)(grid[r, c] ~= {name}[r, c]);'
        for rule, test in self._rules(self._problem.conditions):
            yield f"constraint :: {rule}\n  {test};"

    def fill(self, problem: FillProblem, limit: int | None) -> Iterator[str]:
        yield "array[ROW, COLUMN] of var TILE: grid;"
        yield from self._goal(problem.givens, "givens")
        if problem.cost is None:
            yield f"\nsolve satisfy;\noutput {_SHOW_GRID};"
            return
        goal, sign = ("maximize", ">=") if problem.maximizes else ("minimize", "<=")
        cost = build.negative(problem.cost) if problem.maximizes else problem.cost
        yield f"\nvar int: cost = {self._writer.number(cost)};"
        if limit is not None:
            yield f'constraint :: "the limit" cost {sign} {problem.signed(limit)};'
        yield f"solve {goal} cost;\noutput {_SHOW_COST} ++ {_SHOW_GRID};"

    def _by_move(
        self,
        moves: Sequence[Move],
        tree_of: Callable[[Move], tree.Node],
        write: Callable[[Writer, tree.Node], str],
    ) -> str:
        """An expression in `m` and `moved`, with a branch for each kind of move."""
        kinds = defaultdict(list)
        for number, move in enumerate(moves, 1):
            places = range(len(move.cells))
            writer = Writer([f"moved[{place + 1}]" for place in places], self._tiles, self._helpers)
            kinds[write(writer, tree_of(replace(move, cycles=(tuple(places),))))].append(number)
        *others, last = kinds
        branches = [f"if m in {as_set(tuple(kinds[text]))} then {text}\n  else" for text in others]
        return f"{''.join(branches)} {last} endif" if others else last

    def _terms(self, problem: MoveProblem) -> Iterator[str]:
        """The guards, `always` and the cost."""
        moves = problem.moves
        if moves and (problem.guards or problem.costs):
            cells = (values.ascending(self._indices[cell] for cell in move.cells) for move in moves)
            yield f"\narray[MOVE] of set of CELL: cells = [{', '.join(map(as_set, cells))}];"
            yield "function array[int] of var TILE: found(int: t, MOVE: m) ="
            yield "  [board[t - 1, c] | c in cells[m]];"
        if moves and problem.guards:
            guard = self._by_move(moves, guard_on_board, Writer.test)
            yield f"predicate guard(MOVE: m, array[int] of var TILE: moved) =\n  {guard};"
            yield 'constraint :: "the guard"'
            yield "  forall(t in STEP, m in MOVE)(move[t] = m -> guard(m, found(t, m)));"
        for rule, test in self._rules(problem.always):
            yield f"constraint :: {rule} forall(t in STEP where move[t] > 0)("
            yield f"  let {{ array[ROW, COLUMN] of var TILE: grid = after(t) }} in\n  {test});"
        if not moves or not problem.costs:
            yield "\nvar int: cost = sum(t in STEP)(move[t] > 0);"
            return
        price = self._by_move(moves, cost_on_board, Writer.number)
        yield f"\nfunction var int: price(MOVE: m, array[int] of var TILE: moved) =\n  {price};"
        yield "var int: cost = sum(t in STEP, m in MOVE)((move[t] = m) * price(m, found(t, m)));"

    def _sources(self, move: Move | None) -> list[int]:
        shape = self._problem.shape
        sources = list(range(1, shape.height * shape.width + 1))
        for source, cell in move.trips if move else ():
            sources[self._indices[cell] - 1] = self._indices[source]
        return sources

    def plan(self, problem: MoveProblem, limit: int | None, max_moves: int | None) -> Iterator[str]:
        yield "set of int: CELL = 1..card(ROW) * card(COLUMN);"
        yield f"int: horizon = {horizon_for(problem, limit, max_moves)};\nset of int: STEP = 1..horizon;"
        yield f"\narray[ROW, COLUMN] of TILE: start = {self._laid_out(problem.start)};"
        yield f"array[int] of string: name = [{', '.join(_quoted(move.name) for move in problem.moves)}];"
        yield "set of int: MOVE = index_set(name);"
        yield "% By move and then by cell, in reading order: the cell whose tile the move brings there."
        sources = _matrix(map(self._sources, (None, *problem.moves)))
        yield f"array[0..length(name), CELL] of CELL: source = array2d(0..length(name), CELL, {sources});"
        yield _LAYERS
        yield from self._goal(problem.target, "target")
        yield from self._terms(problem)
        if limit is not None and problem.costs:
            yield f'constraint :: "the limit" cost <= {limit};'
        yield "solve :: int_search(move, input_order, indomain_min) minimize cost;"
        yield f"output {_SHOW_COST}\n  ++ {_SHOW_PLAN}\n  ++ {_SHOW_GRID};"

    def text(self, body: Iterable[str]) -> str:
        body = list(body)  # first, as it says which helpers are needed
        shape = self._problem.shape
        head = [
            *(f"{text}\n" for name, text in HELPERS.items() if name in self._helpers),
            f"set of int: ROW = 1..{shape.height};\nset of int: COLUMN = 1..{shape.width};",
            f"set of int: TILE = {as_set(self._tiles)};",
            *(f"% {code} stands for {_quoted(label)}" for code, label in enumerate(self._problem.labels)),
        ]
        return "\n".join([*head, *body, ""])


def minizinc(problem: Problem, limit: int | None, max_moves: int | None) -> str:
    """The model of the answers within these limits, which minimizes their cost."""
    if isinstance(problem, FillProblem):
        model = _Model(problem, problem.values)
        return model.text(model.fill(problem, limit))
    model = _Model(problem, problem.tiles)
    return model.text(model.plan(problem, limit, max_moves))
