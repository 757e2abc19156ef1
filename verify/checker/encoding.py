"""`refutation`: a formula that has a model if there is such an answer, and a proof that it has none.

A value is a table of literals, one for each number or text that it can be, of which just one is true. A plan
has such a table for each cell after each step. A step plays a move, or idles, as all after the last move do.
"""

import operator
from functools import partial, reduce
from itertools import combinations, islice, product
from typing import Any

from .basics import Table, TooLarge, require
from .equations import summed
from .puzzle import Question, fits_stock
from .search import move_order
from .terms import OPERATORS, Term, distinct, equal, plus, remainder, times, total

Literals = dict[Any, int]
_TRUE, _FALSE = 1, -1
_CANNOT_STATE = "the checker's formula cannot state this puzzle"


class Formula:
    """With no limit on its cost, a plan is refuted only if the tiles cannot be laid out as a goal at all."""

    def __init__(self, question: Question, witness: list[Table]) -> None:
        puzzle, limit, besides = question
        puzzle = puzzle.arrangement() if puzzle.has_moves and limit is None else puzzle
        self.names, self.clauses = ["true"], [[_TRUE]]
        self._known: dict[Any, Literals] = {}
        if puzzle.has_moves:
            self._cells = cells = self._plan(puzzle, limit, {"kind": "moves"} in witness)
        else:
            self._cells = cells = [self._new(puzzle.domain(x), k) for k, x in puzzle.grid.cell_named.items()]
        self.clauses += [[table.get(x, _FALSE)] for table, x in zip(cells, puzzle.fixed) if x is not None]
        self.clauses += [[-table.get(x, _FALSE) for table, x in zip(cells, each)] for each in sorted(besides)]
        for test in puzzle.conditions if puzzle.has_moves else puzzle.tests(limit):
            self._require(test)
        for equation in (summed(puzzle, {"premises": x["premises"]}) for x in witness if "premises" in x):
            items = [Term(times, weight, puzzle.cells[x]) for x, weight in sorted(equation.by_cell.items())]
            self._require(Term(operator.eq, Term(plus, *items), equation.total))

    def _new(self, values: Any, name: str = "") -> Literals:
        table = {value: number for number, value in enumerate(islice(values, 501), len(self.names) + 1)}
        require(len(self.clauses) < 2_000_000 and len(table) <= 500, _CANNOT_STATE, TooLarge)
        self.names += [name and f"{name} = {value!a}" for value in table]
        self.clauses.append([*table.values()] or [_FALSE])
        self.clauses += [[-a, -b] for a, b in combinations(table.values(), 2)]
        return table

    def _pair(self, op: Any, modulus: int, left: Literals, right: Literals) -> Literals:
        """Each two values give a result. And each result, with either value, leaves few for the other."""
        if (key := (op, modulus, *left.items(), None, *right.items())) not in self._known:
            results = {(a, b): op(a, b) % modulus if modulus else op(a, b) for a, b in product(left, right)}
            table = self._known[key] = self._new(dict.fromkeys(results.values()))
            ways: dict[Any, list[int]] = {x: [] for x in product([*left.values(), *right.values()], table)}
            for (a, b), result in results.items():
                self.clauses.append([-left[a], -right[b], table[result]])
                ways[left[a], result].append(right[b])
                ways[right[b], result].append(left[a])
            self.clauses += [[-x, -table[result], *others] for (x, result), others in ways.items()]
        return self._known[key]

    def _table(self, value: Any, modulus: int = 0) -> Any:
        """Under `% m`, a sum or a product matters only modulo m."""
        match (value.op, *value.parts) if isinstance(value, Term) else ("constant", value):
            case "constant", int() | str() as constant:
                return {constant: _TRUE}
            case "cell", cell:
                return self._cells[cell]
            case op, item, int(divisor) if op is remainder:
                return self._pair(op, 0, self._table(item, divisor), {divisor: _TRUE})
            case op, 1, item if op is times:
                return self._table(item, modulus)
            case op, item if op in (operator.neg, total):
                return self._table(Term(plus, *item) if op is total else Term(times, -1, item), modulus)
            case op, *items if op in OPERATORS.values() and op not in (operator.not_, operator.pos):
                inner = modulus if op in (plus, times) else 0
                return reduce(partial(self._pair, op, inner), [self._table(item, inner) for item in items])
        raise TooLarge(_CANNOT_STATE)

    def _require(self, test: Term) -> None:
        if test.op not in (distinct, equal, fits_stock):
            self.clauses.append([x for holds, x in self._table(test).items() if holds] or [_FALSE])
            return
        tables = list(map(self._table, test.parts[0]))
        for value in (values := dict.fromkeys(value for table in tables for value in table)):
            literals = [table.get(value, _FALSE) for table in tables]
            if test.op is equal:
                self.clauses += [[-a, b] for a, b in zip(literals, literals[1:] + literals[:1])]
            elif test.op is distinct:
                self.clauses += [[-a, -b] for a, b in combinations(literals, 2) if _FALSE not in (a, b)]
                self.clauses += [literals] if len(values) == len(tables) else []
            else:
                count = reduce(partial(self._pair, plus, 0), [{0: -x, 1: x} for x in literals])
                self.clauses.append([count.get(test.parts[1][value], _FALSE)])

    def _plan(self, puzzle: Any, horizon: int, is_ordered: bool) -> list[Literals]:
        """The cells after the last step. Of the plans that `search` keeps, an order keeps the first."""
        require(puzzle.is_plain, _CANNOT_STATE, TooLarge)
        self.clauses += [[_FALSE]] if horizon < 0 else []
        touching, follows = move_order(puzzle) if is_ordered else ([], [])
        cells, before = [{tile: _TRUE} for tile in puzzle.start], list[int]()
        for step in range(1, horizon + 1):
            *plays, idles = self._new([*(move.name for move in puzzle.moves), None], f"step {step}").values()
            self.clauses += [[-idled, idles] for idled in before[-1:]]
            for move, (played, others) in enumerate(zip(before, touching)):
                later = [each for each in range(move + 1, len(plays)) if each not in others]
                self.clauses.append([-played, idles, *(plays[each] for each in follows[move] + later)])
            before, earlier, cells = [*plays, idles], cells, []
            trips = [(play, a, b) for play, move in zip(plays, puzzle.moves) for a, b in move.trips.items()]
            for name, cell in puzzle.grid.cell_named.items():
                ways = [([-play], earlier[a]) for play, a, b in trips if b == cell]  # unless, and from where
                ways.append(([play for play, _, b in trips if b == cell], earlier[cell]))
                cells.append(self._new({x: 0 for _, old in ways for x in old}, f"{name} after step {step}"))
                for (unless, old), (tile, now) in product(ways, cells[cell].items()):
                    was = old.get(tile, _FALSE)
                    self.clauses += [[*unless, -was, now], [*unless, was, -now]]
        return cells

    def dimacs(self) -> bytes:
        lines = [f"c var {number} {name}\n" for number, name in enumerate(self.names, 1) if name]
        lines.append(f"p cnf {len(self.names)} {len(self.clauses)}\n")
        return "".join(lines + [f"{' '.join(map(str, clause))} 0\n" for clause in self.clauses]).encode()
