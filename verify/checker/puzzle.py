"""What a puzzle asks on one board. The keys that only say which boards to accept are passed over."""

import ast
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import permutations, product
from typing import Any, NamedTuple

from .basics import Table, Unreadable, indices, require
from .grid import Grid, Move, is_odd, move_table, usual
from .rules import Scope, names_in, parsed
from .terms import (
    FUNCTIONS,
    Board,
    Term,
    cell_terms,
    is_cell,
    plus,
    reader,
    remainder,
    terms_in,
    times,
    total,
    work,
)

_KEYS = {"rules", "holes", "params", "defaults", "description", "size", "usual_size"}
_FILL_KEYS = {"values", "minimize", "maximize", "keep_givens"}
_MOVE_KEYS = {"moves", "inverses", "forbid", "guard", "move_cost", "always", "target", "require"}


def all_hold(tests: Sequence[Term], board: Board) -> bool:
    for test in tests:  # noqa: SIM110 (twice as fast as `all`, in the hottest loop)
        if not test.on(board):
            return False
    return True


def fits_stock(tiles: Board, stock: dict[Any, int]) -> bool:
    return all(tiles.count(tile) <= stock[tile] for tile in tiles)


class Puzzle:
    """A finished board meets the `conditions`, and has in each cell any tile that is `fixed` there."""

    def __init__(self, keys: Table, rows: Sequence[Board]) -> None:
        work["items"] = 0
        self.keys, self.has_moves, self.is_rational = keys, "moves" in keys, keys.get("values") == "rationals"
        strays = keys.keys() - _KEYS - (_MOVE_KEYS if self.has_moves else _FILL_KEYS)
        strays |= {key for key in ("rules", "always", "forbid") if not isinstance(keys.get(key, []), list)}
        require(not strays, f"its puzzle has unknown or malformed keys: {sorted(strays)!a:.100}", Unreadable)
        self.grid = grid = Grid(rows, keys.get("holes"))
        self.start, self.size = self._tiles(rows), len(grid.places)
        self.cells = cell_terms(self.size)
        self.fixed: Board = [None] * self.size
        params, side = keys.get("params", {}), {"n": grid.width} if grid.height == grid.width else {}
        given = Scope(FUNCTIONS | {"height": grid.height, "width": grid.width} | side | params)
        unset = {name: text for name, text in keys.get("defaults", {}).items() if name not in params}
        self.constants = given | {name: given.value(parsed(text)) for name, text in unset.items()}
        self.names = Scope({"start": [*self.start]} | self.constants, partial(grid.named, self.cells), True)
        tests = [(text, x) for text in keys.get("rules", []) for x in self.names.conditions(parsed(text))]
        self.conditions, self.sources = [test for _, test in tests], [text for text, _ in tests]
        self.sign = -1 if "maximize" in keys else 1  # times a value, so that every cost is to be made least
        self.has_cost = self.has_moves or "minimize" in keys or "maximize" in keys

    def _tiles(self, rows: Any) -> tuple[Any, ...]:
        """Among the rationals, a text such as 4/11 or 0.5 is a number."""
        number = re.compile(r"-?\d{1,400}[./]\d{1,400}" if self.is_rational else r"(?!)").fullmatch
        return tuple(Fraction(x) if isinstance(x, str) and number(x) else x for x in self.grid.unfold(rows))

    def board_of(self, rows: Any) -> tuple[Any, ...]:
        require(self.grid.fits(rows or []), "it holds no board of the puzzle's shape")
        require(self.grid.fold(self.grid.unfold(rows), self.grid.hole) == rows, "its board has other holes")
        return self._tiles(rows)

    def is_goal(self, board: Board) -> bool:
        return all(x in (None, own) for x, own in zip(self.fixed, board)) and all_hold(self.conditions, board)

    def but(self, kind: Any = None, **changes: Any) -> Any:
        """A copy with other attributes. What was worked out from the old ones is dropped."""
        copy = object.__new__(kind or type(self))
        vars(copy).update({name: x for name, x in vars(self).items() if not hasattr(self.__class__, name)})
        vars(copy).update(changes)
        return copy


class Fill(Puzzle):
    """Each cell takes one of the `values`. If there is a `stock`, the cells hold just its tiles."""

    def __init__(self, keys: Table, rows: Sequence[Board]) -> None:
        super().__init__(keys, rows)
        values = None if self.is_rational else Scope(self.constants).value(parsed(keys["values"]))
        self.values: Any = values if isinstance(values, range | None) else dict.fromkeys(sorted(values))
        self.stock: Counter[Any] = Counter()
        self.fixed = self.start if keys.get("keep_givens", True) else self.fixed
        text = keys.get("maximize") or keys.get("minimize", "0")
        self.cost = self.names.term(ast.BinOp(ast.Constant(self.sign), ast.Mult(), parsed(text)))
        if self.cost.op == "unknown":  # a board on which it has no value is no answer
            self.conditions.append(Term(operator.ne, self.cost, None))
            self.sources.append(text)

    def allows(self, tile: Any) -> bool:
        may_be_listed = type(tile) is int or not isinstance(self.values, range)
        return type(tile) in (int, Fraction) if self.is_rational else may_be_listed and tile in self.values

    def domain(self, cell: int) -> Any:
        return self.values if self.fixed[cell] is None else list(filter(self.allows, [self.fixed[cell]]))

    def only(self, clash: Table) -> Any:
        """With just some of the givens and conditions. If this has no fill, the whole has none."""
        cells, rules = set(clash["givens"]), indices(clash["rules"], len(self.conditions), "a rule")
        kept = {name: [getattr(self, name)[rule] for rule in rules] for name in ("conditions", "sources")}
        return self.but(fixed=[x if cell in cells else None for cell, x in enumerate(self.fixed)], **kept)

    def tests(self, limit: int | None) -> list[Term]:
        return self.conditions if limit is None else [*self.conditions, Term(operator.le, self.cost, limit)]

    def replay(self, board: Board, plan: Sequence[str] | None) -> int | None:
        require(plan is None and all(map(self.allows, board)), "its fill has moves, or a barred value")
        require(self.is_goal(board), "its fill changes a given, or breaks a rule")
        return self.cost.on(board) if self.has_cost else None


class Toll:
    """The guard and the cost of some moves. The cells of these terms are a move's own, in reading order."""

    def __init__(self, puzzle: "Moving", move: Move) -> None:
        self.size, moved = len(move.cells), cell_terms(len(move.cells))
        names = {"moved": moved, "move": move.name} | puzzle.constants
        ways = [dict(zip("ab", way)) for way in (moved, moved[::-1])] if self.size == 2 else [{}]
        scopes = [Scope(names | way, has_terms=True) for way in ways]
        self.guards = [scope.term(parsed(puzzle.keys.get("guard", "True"))) for scope in scopes]
        self.cost = scopes[0].term(parsed(puzzle.keys.get("move_cost", "1")))
        self.price = lru_cache(2**16)(self._price)
        self.least: int = max(1, self._floor(self.cost, puzzle.stock, self.guards))  # 1 is the language's

    def _price(self, tiles: tuple[Any, ...]) -> Any:
        """0 if the guard forbids the move, whichever way round it takes two tiles."""
        if not any(guard.on(tiles) for guard in self.guards):
            return 0
        require((cost := self.cost.on(tiles) or 0) >= 1, "a move costs less than 1", Unreadable)
        return cost

    def _floor(self, term: Any, stock: Counter[Any], guards: Sequence[Term] = ()) -> Any:
        """Try each way to put tiles on the cells that it reads. If those are too many, take a sum apart."""
        if not isinstance(term, Term) or not term.cells:
            return reader(term)(()) or 0
        cells = term.cells.union(*(guard.cells for guard in guards))
        if len(stock) ** len(cells) > 70_000:
            parts = [*term.parts[0], *term.parts[1:]] if term.op is total else term.parts
            return sum(self._floor(part, stock) for part in parts) if term.op in (plus, total) else -1e999
        ways: Any = (dict(zip(cells, x)) for x in product(stock, repeat=len(cells)) if fits_stock(x, stock))
        allowed = (way for way in ways if not guards or any(guard.on(way) for guard in guards))
        return min((term.on(way) or 0 for way in allowed), default=2**62)


class Moving(Puzzle):
    """The tiles of the start are moved until they make a finished board. `always` holds after each move."""

    def __init__(self, keys: Table, rows: Sequence[Board]) -> None:
        super().__init__(keys, rows)
        require(set(map(type, self.start)) in ({int}, {str}), "its tiles are not all of one kind", Unreadable)
        if target := keys.get("target"):
            self.fixed = sorted(self.start) if target == "sorted" else self.grid.unfold(target)
        self._wanted = defaultdict[Any, list[int]](list)
        for cell, tile in enumerate(self.fixed):
            self._wanted[tile].append(cell)
        self.always = [x for text in keys.get("always", []) for x in self.names.conditions(parsed(text))]
        self.is_plain = not keys.keys() & {"always", "guard", "move_cost"}
        self._tolls: dict[Any, Toll] = {}
        self._is_by_name = any("move" in names_in(parsed(keys.get(x, "1"))) for x in ("guard", "move_cost"))
        stated = keys["moves"]
        if isinstance(stated, str) and stated.startswith("["):
            positions = {"positions": self.grid.named([], "positions")}
            stated = move_table(Scope(positions | self.constants).value(parsed(stated)))
        self._named = {x.name: x for x in self.grid.moves(stated, bool(keys.get("inverses")))}
        cell_of, words = self.grid.cell_named.get, keys.get("forbid", [])
        barred = {self._named.get(word) or cell_of(usual(word), self.move_named(word)) for word in words}
        require(None not in barred or self.grid.hole, "it forbids what is no move and no cell", Unreadable)
        self._named = {name: x for name, x in self._named.items() if not (barred and barred & {x, *x.cells})}

    def move_named(self, name: str) -> Any:
        spellings = (move for move in self._named.values() if usual(move.name) == usual(name))
        return self._named.get(name) or next(spellings, None)

    def toll(self, move: Move) -> Toll:
        kind = move.name if self._is_by_name else len(move.cells)
        return self._tolls.get(kind) or self._tolls.setdefault(kind, Toll(self, move))

    @cached_property
    def stock(self) -> Counter[Any]:
        return Counter(self.start)

    @cached_property
    def moves(self) -> list[Move]:
        """Those that change something. Of two that are alike, one is enough."""
        alike = {(*move.cells, *move.trips.items(), self.toll(move)): move for move in self._named.values()}
        return [move for move in alike.values() if move.trips]

    @cached_property
    def least_cost(self) -> int:
        return min((self.toll(move).least for move in self.moves), default=1)

    def ends(self, tile: Any) -> list[int]:
        """Where the target names it, and at each `?` if there are more of it than the target names."""
        return self._wanted[tile] + self._wanted[None] * (self.stock[tile] > len(self._wanted[tile]))

    @cached_property
    def only_board(self) -> list[Any]:
        """The target with its gaps filled, if no other board of these tiles can match it. Or else nothing."""
        spare = self.stock - Counter(self.fixed)
        is_alone = len(spare) < 2 and spare.total() == len(self._wanted[None])
        return [next(iter(spare)) if tile is None else tile for tile in self.fixed if is_alone]

    def goal_is_odd(self) -> bool:
        home = {tile: cell for cell, tile in enumerate(self.only_board)}
        require(len(home) == self.size, "an argument about odd and even needs distinct tiles and one goal")
        return is_odd({cell: home[tile] for cell, tile in enumerate(self.start)})

    def require_gap(self, gap: Any) -> None:
        others = [tile for tile in self.start if tile != gap]
        require(len(others) == self.size - 1, "it names a gap that does not stand just once")
        for toll in set(map(self.toll, self.moves)):
            require(toll.size == 2 and not any(map(toll.price, permutations(others, 2))), "a move has no gap")

    def after(self, plan: Sequence[str]) -> tuple[tuple[Any, ...], int]:
        """The board after the plan, and its cost."""
        board, cost = list(self.start), 0
        for number, name in enumerate(plan, 1):
            fault = f"move {number}, {name[:100]!a}, is not an allowed move there"
            require(move := self.move_named(name), fault)
            price = 1 if self.is_plain else self.toll(move).price(tuple(board[cell] for cell in move.cells))
            require(price and all_hold(self.always, move.play(board)), fault)
            cost += price
        return tuple(board), cost

    def replay(self, board: Board, plan: Sequence[str] | None) -> int | None:
        final, cost = self.after(plan or [])
        require(self.is_goal(final), "on the final board the target or a rule is not met")
        require(plan is not None and final == board, "its moves do not lead to its board")
        return cost

    @cached_property
    def merged(self) -> Any:
        """Tiles that nothing tells apart can stand in for each other. So the least of each class will do."""
        tolls = [term for toll in set(map(self.toll, self.moves)) for term in (toll.cost, *toll.guards)]
        probes = {probe for term in (*self.conditions, *self.always, *tolls) for probe in _probes(term, 0)}
        least: dict[Any, Any] = {}  # by what the probes see of a tile
        classes = {}
        for tile in sorted(self.stock):
            seen = [(term.on([tile] * self.size) if term else tile, modulus) for term, modulus in probes]
            view = repr([x % modulus if modulus and isinstance(x, int) else x for x, modulus in seen])
            classes[tile] = tile if self._wanted[tile] else least.setdefault(view, tile)
        return self.but(start=tuple(map(classes.get, self.start)))

    def arrangement(self) -> Any:
        """Forget the moves, and only lay out the tiles so that they make a finished board."""
        tests = [*self.conditions, Term(fits_stock, self.cells, dict(self.stock))]
        return self.but(Fill, values=self.stock, stock=self.stock, conditions=tests, has_moves=False)


def _probes(term: Term, modulus: int) -> Iterator[tuple[Term | None, int]]:
    """A term sees tiles only through its largest parts over one cell, and under `% m` only modulo m."""
    if len(term.cells) == 1:
        return iter([(None if is_cell(term) else term, modulus)])
    if term.op is remainder and isinstance(term.parts[1], int):
        modulus = abs(term.parts[1])
    elif term.op not in (plus, times, operator.neg, total):
        modulus = 0
    return (probe for part in terms_in(term.parts) for probe in _probes(part, modulus))


class Question(NamedTuple):
    """Is there an answer within any `limit` on the cost, that ends on none of these boards?"""

    puzzle: Any
    limit: Any = None
    besides: frozenset[tuple[Any, ...]] = frozenset()
