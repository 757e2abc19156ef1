"""The planning encoding in waves of swaps, which `gridproof.models.reductions.waves` argues for.

There is a layer of cells for each wave, a variable for each swap in it, and one for each error of each cut.
"""

from collections import defaultdict
from itertools import product

from gridproof.models.cnf.encoding import Encoding, need
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant
from gridproof.models.cnf.plan_steps import horizon_of, next_board, require_guard
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut
from gridproof.models.reductions.waves import Waves, find_waves


def waves_1(encoding: Encoding) -> None:
    """Each wave leads from one board to the next, and every cut is right after the last.

    A plan has one swap for each cut that is wrong at the start, and extra swaps. The horizon limits those.
    """
    encoding.before_cells()
    problem = encoding.move_problem()
    formula = encoding.formula
    horizon = horizon_of(encoding)
    waves = need(find_waves(problem), "swaps, and line sums that the rules fix modulo a small number")
    board = [constant(tile) for tile in problem.start]
    errors = [constant(cut.error(problem.start)) for cut in waves.cuts]
    extra_swaps: list[Literal] = []
    for wave in range(1, horizon + 1):
        formula.expect(len(problem.moves) * len(problem.tiles) ** 2)
        formula.about(f"wave {wave}")
        played = _add_wave(formula, problem, waves, board, wave)
        if encoding.played:
            _require_enablers(formula, waves, encoding.played[-1], played)
        extra_swaps += [played[swap] for swap in waves.free]
        next_errors = []
        for cut, error in zip(waves.cuts, errors):
            change = _change_of_sum(formula, problem, cut, board, played)
            next_error = _next_error(formula, cut, error, change, wave)
            extra_swaps += _extra_crossings(formula, cut, played, error, next_error)
            next_errors.append(next_error)
        errors = next_errors
        board = next_board(formula, problem, board, played, wave)
        encoding.played.append(played)
    for error in errors:
        formula.add(_is_right(error))
    wrong_at_start = sum(1 for cut in waves.cuts if cut.error(problem.start))
    formula.about("the swaps to spare")
    formula.at_most(horizon - wrong_at_start, extra_swaps)
    encoding.final = RuleEncoder(formula, board)


def _is_right(error: Table) -> Literal:
    return error.get(0, FALSE)


def _add_wave(
    formula: Formula, problem: MoveProblem, waves: Waves, board: list[Table], wave: int
) -> list[Literal]:
    """A literal for each swap. None swaps equal tiles, and no two share a cell or cross the same cut."""
    played = [formula.new(f"wave {wave} plays {move.name!a}") for move in problem.moves]
    swaps_at_cell = defaultdict(list)
    for move, playing in zip(problem.moves, played):
        here, there = (board[cell] for cell in move.cells)
        for tile in sorted(here.keys() & there.keys()):
            formula.add(-playing, -here[tile], -there[tile])
        for cell in move.cells:
            swaps_at_cell[cell].append(playing)
    for swaps in swaps_at_cell.values():
        formula.at_most_one(swaps)
    for cut in waves.cuts:
        formula.at_most_one(played[swap] for swap in cut.crossing)
    require_guard(formula, problem, board, played)
    return played


def _require_enablers(formula: Formula, waves: Waves, before: list[Literal], played: list[Literal]) -> None:
    """A swap is played only if something in the wave before made it wait, and never twice running."""
    for swap, enablers in enumerate(waves.enablers):
        formula.add(-played[swap], *(before[other] for other in enablers))
        formula.add(-played[swap], -before[swap])


def _change_of_sum(
    formula: Formula, problem: MoveProblem, cut: Cut, board: list[Table], played: list[Literal]
) -> Table:
    """What the wave adds to the cut's sum: the tile that comes in less the one that leaves, or nothing."""
    change = {amount: formula.helper() for amount in range(cut.modulus)}
    formula.at_most_one(change.values())
    formula.add(change[0], *(played[swap] for swap in cut.crossing))
    for swap in cut.crossing:
        a, b = problem.moves[swap].cells
        inside, outside = (a, b) if a in cut.cells else (b, a)
        for (leaving, leaves), (coming, comes) in product(board[inside].items(), board[outside].items()):
            if leaving != coming:
                formula.add(-played[swap], -leaves, -comes, change[(coming - leaving) % cut.modulus])
    return change


def _next_error(formula: Formula, cut: Cut, error: Table, change: Table, wave: int) -> Table:
    """The error plus the change. Any two of the three decide the third."""
    residues = range(cut.modulus)
    after = {value: formula.new(f"{cut.name} is off by {value} after wave {wave}") for value in residues}
    formula.exactly_one(list(after.values()))
    for (value, was), (amount, changes) in product(error.items(), change.items()):
        now = after[(value + amount) % cut.modulus]
        formula.add(-was, -changes, now)
        formula.add(-was, -now, changes)
        formula.add(-changes, -now, was)
    return after


def _extra_crossings(
    formula: Formula, cut: Cut, played: list[Literal], error: Table, next_error: Table
) -> list[Literal]:
    """The two ways in which a swap across the cut makes the plan longer, each by one."""
    is_crossed = formula.any_of(played[swap] for swap in cut.crossing)
    leaves_it_wrong = formula.all_of([is_crossed, -_is_right(next_error)])
    finds_it_right = formula.all_of([is_crossed, _is_right(error)])
    return [leaves_it_wrong, finds_it_right]
