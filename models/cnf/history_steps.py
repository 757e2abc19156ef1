"""histories@1: each cell sees some swaps in some order, and no clock says when.

Argument. Take a shortest plan, so that no swap is of equal tiles. It crosses each cut that is wrong at the
start, and its other swaps are *spare*. With s to spare, it plays no swap more than s + 1 times. Each *play*
of a swap exchanges two tiles, and the changes that the plays make to a cut's sum cancel the cut's error. A
cell's *history* lists the plays on it, each of which takes the tile that the one before has left.

Nothing makes the histories of different cells fit one order, so a model need not be a plan. Where they do,
that order is a plan. This is far quicker than waves, as what a solver learns of a swap is not tied to a time.

Side condition: that of waves@1.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from gridproof.models.cnf.encoding import Encoding, need
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant, require_same, require_sum
from gridproof.models.cnf.plan_steps import horizon_of
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.moves import Move
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut
from gridproof.models.reductions.waves import find_waves

NAME = "histories@1"


class _Play(NamedTuple):
    """One playing of a swap. `takes` has the tile that it finds on each cell, if it `happens`."""

    swap: Move
    earlier: int  # how often the same swap is played before it
    happens: Literal
    takes: dict[int, Table]


def histories_1(encoding: Encoding) -> None:
    """The plays put every cut right, few are spare, and each cell's history leads to its last tile."""
    encoding.before_cells()
    problem = encoding.move_problem()
    formula = encoding.formula
    waves = need(find_waves(problem), "swaps, and line sums that the rules fix modulo a small number")
    spare = horizon_of(encoding) - sum(1 for cut in waves.cuts if cut.error(problem.start))
    if spare < 0:
        formula.add(FALSE)
        spare = 0
    formula.expect(spare)

    plays = _add_plays(formula, problem, waves.free, spare)
    spare_plays = [play.happens for play in plays]
    for cut in waves.cuts:
        error = cut.error(problem.start)
        needed = 1 if error else 0
        crossings = _add_plays(formula, problem, list(cut.crossing), needed + spare)
        formula.about(cut.name)
        at_least = [TRUE] + [FALSE] * (needed + spare + 1)  # by k: at least k of these plays happen
        for play in crossings:
            at_least = formula.counting(at_least, play.happens)
        formula.add(at_least[needed])
        formula.add(-at_least[needed + spare + 1])
        spare_plays += at_least[needed + 1 : -1]
        _cancel_error(formula, cut, error, crossings, are_several=at_least[2] if spare + needed else FALSE)
        plays += crossings
    formula.about("the swaps to spare")
    formula.at_most(spare, spare_plays)

    plays_on = defaultdict(list)
    for play in plays:
        for cell in play.takes:
            plays_on[cell].append(play)
    cells = [_last_tile(encoding, cell, plays_on[cell], spare) for cell in range(problem.shape.size)]
    encoding.final = RuleEncoder(formula, cells)


def _new_tile(formula: Formula, problem: MoveProblem, meaning: str, exists: Literal = TRUE) -> Table:
    formula.expect(len(problem.tiles))
    table = {tile: formula.new(f"{meaning} {problem.tile(tile)!a}") for tile in problem.tiles}
    formula.exactly_one([-exists, *table.values()])
    return table


def _add_plays(formula: Formula, problem: MoveProblem, swaps: list[int], times: int) -> list[_Play]:
    """So many plays of each swap, which happen in order, and only on tiles that may be swapped."""
    plays = []
    for swap in (problem.moves[index] for index in swaps):
        previous = TRUE
        for earlier in range(times):
            name = f"play {earlier + 1} of {swap.name!a}"
            formula.about(name)
            formula.expect(len(problem.tiles) ** 2)
            happens = formula.new(f"{name} happens")
            formula.add(-happens, previous)
            takes = {
                cell: _new_tile(formula, problem, f"{name} finds on {problem.shape.name(cell)}", happens)
                for cell in swap.cells
            }
            here, there = takes.values()
            for first, second in product(problem.tiles, repeat=2):
                if first == second or not problem.may_swap(first, second):
                    formula.add(-here[first], -there[second])
            plays.append(_Play(swap, earlier, happens, takes))
            previous = happens
    return plays


def _change_of_sum(formula: Formula, cut: Cut, play: _Play) -> Table:
    """What the play adds to the cut's sum: the tile that comes in less the one that leaves, or nothing."""
    inside, outside = sorted(play.takes, key=lambda cell: cell not in cut.cells)
    change = {amount: formula.helper() for amount in range(cut.modulus)}
    formula.exactly_one(list(change.values()))
    formula.add(play.happens, change[0])
    for (here, there), sign in ((inside, outside), 1), ((outside, inside), -1):
        for tile, is_here in play.takes[here].items():
            partners = defaultdict(list)
            for other, is_there in play.takes[there].items():
                amount = sign * (other - tile) % cut.modulus
                partners[amount].append(is_there)
                if sign > 0:
                    formula.add(-is_here, -is_there, change[amount])
            for amount, is_amount in change.items():
                formula.add(-is_here, -is_amount, *partners[amount])
    return change


def _cancel_error(formula: Formula, cut: Cut, error: int, plays: list[_Play], are_several: Literal) -> None:
    """The error and the changes add up to nothing. So a play that is alone mends the cut by itself."""
    total = constant(error)
    for play in plays:
        formula.expect(3 * cut.modulus**2)
        change = _change_of_sum(formula, cut, play)
        formula.add(-play.happens, are_several, change[-error % cut.modulus])
        after = {value: formula.helper() for value in range(cut.modulus)}
        require_sum(formula, total, change, after)
        total = after
    formula.add(total.get(0, FALSE))


def _last_tile(encoding: Encoding, cell: int, plays: list[_Play], spare: int) -> Table:
    """The cell's tile at the end of its history. Each swap stands in that once, but for spare plays."""
    problem = encoding.move_problem()
    formula = encoding.formula
    history = encoding.histories[cell] = {}
    name = problem.shape.name(cell)
    formula.about(f"the history of {name}")
    length = min(len(plays), sum(1 for play in plays if not play.earlier) + spare)
    formula.expect(4 * length * len(plays) * len(problem.tiles))
    places: list[list[Literal]] = [[] for _ in plays]  # by play, and by place in the history
    tile = constant(problem.start[cell])
    has_ended = FALSE
    for place in range(length):
        next_tile = _new_tile(formula, problem, f"after {place + 1} of its swaps {name} has")
        for index, play in enumerate(plays):
            is_next = formula.helper()
            [brings] = (table for other, table in play.takes.items() if other != cell)
            require_same(formula, is_next, tile, play.takes[cell])
            require_same(formula, is_next, brings, next_tile)
            if play.earlier:
                formula.add(-is_next, *places[index - 1][:place])
            places[index].append(is_next)
            history[is_next] = play.swap.name, play.earlier
        ends = formula.helper()
        formula.exactly_one([ends, *(literals[place] for literals in places)])
        formula.add(-has_ended, ends)
        require_same(formula, ends, tile, next_tile)
        tile = next_tile
        has_ended = ends
    for play, literals in zip(plays, places):
        formula.exactly_one([-play.happens, *literals])
    return tile
