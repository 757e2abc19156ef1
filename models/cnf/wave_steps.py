"""The planning encoding in waves of swaps, which `gridproof.models.reductions.waves` argues for.

There is a layer of cells for each wave, a variable for each swap in it, and one for each error of each cut.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from gridproof.models.cnf.encoding import Encoding, need
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant, require_sum
from gridproof.models.cnf.plan_steps import horizon_of, next_board, require_guard
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut
from gridproof.models.reductions.detours import distances_home
from gridproof.models.reductions.waves import Waves, find_free_waves, find_seamed_waves, find_waves


def waves_1(encoding: Encoding) -> None:
    """Each wave leads from one board to the next, and every cut is right after the last."""
    waves = find_waves(encoding.move_problem())
    _follow_cuts(encoding, need(waves, "swaps, and line sums that the rules fix modulo a small number"))


def seams_1(encoding: Encoding) -> None:
    """The same, with an offset for each seam."""
    waves = find_seamed_waves(encoding.move_problem())
    _follow_cuts(encoding, need(waves, "what waves@1 needs, and swaps that wrap round"))


def detours_1(encoding: Encoding) -> None:
    """Each wave leads from one board to the next, and the swaps waste no more than the horizon leaves."""
    problem = encoding.move_problem()
    formula = encoding.formula
    waves = need(find_free_waves(problem), "swaps, and a target")
    horizon = horizon_of(encoding)
    home = distances_home(problem)
    to_waste = 2 * horizon - sum(home[tile][cell] for cell, tile in enumerate(problem.start))
    wasted = defaultdict(list)  # by tile
    for board, played in _play_waves(encoding, waves, encoding.most_waves or horizon):
        wastes: dict[tuple[int, int, int], Literal] = {}  # by tile, cell if it has copies, and unit of waste
        for move, playing in zip(problem.moves, played):
            for here, there in move.trips:
                for tile, is_here in board[here].items():
                    place = here if problem.start.count(tile) > 1 else -1
                    for unit in range(1 + home[tile][there] - home[tile][here]):
                        if (tile, place, unit) not in wastes:
                            wastes[tile, place, unit] = formula.helper()
                            wasted[tile].append(wastes[tile, place, unit])
                        formula.add(-playing, -is_here, wastes[tile, place, unit])
    formula.about("the waste")
    formula.at_most(to_waste, [unit for units in wasted.values() for unit in units])


def _play_waves(encoding: Encoding, waves: Waves, count: int) -> Iterator[tuple[list[Table], list[Literal]]]:
    """The board before each wave, and whether it plays each swap. The finished board comes of the last."""
    encoding.before_cells()
    problem = encoding.move_problem()
    formula = encoding.formula
    board = [constant(tile) for tile in problem.start]
    for wave in range(1, count + 1):
        formula.expect(len(problem.moves) * len(problem.tiles) ** 2)
        formula.about(f"wave {wave}")
        played = _add_wave(formula, problem, waves, board, wave)
        if encoding.played:
            _require_enablers(formula, waves, encoding.played[-1], played)
        yield board, played
        board = next_board(formula, problem, board, played, wave)
        encoding.played.append(played)
    encoding.final = RuleEncoder(formula, board)


def _first_errors(formula: Formula, problem: MoveProblem, waves: Waves) -> list[Table]:
    """The error of each cut at the start, with the offsets of the seams."""
    errors = {cut: constant(cut.error(problem.start)) for cut in waves.cuts}
    for seam in waves.seams:
        modulus = seam.cut.modulus
        offsets = {
            offset: formula.new(f"{seam.cut.name} has the offset {offset}") for offset in range(modulus)
        }
        formula.exactly_one(list(offsets.values()))
        errors[seam.cut] = {-offset % modulus: is_chosen for offset, is_chosen in offsets.items()}
        for cut in seam.parallel:
            error = cut.error(problem.start)
            errors[cut] = {(error + offset) % modulus: is_chosen for offset, is_chosen in offsets.items()}
    return list(errors.values())


def _follow_cuts(encoding: Encoding, waves: Waves) -> None:
    """A plan has a swap for each cut that is wrong at the start, and extra ones. The horizon limits both."""
    problem = encoding.move_problem()
    formula = encoding.formula
    horizon = horizon_of(encoding)
    errors = _first_errors(formula, problem, waves)
    wrong_at_start = [-_is_right(error) for error in errors]
    counted = [is_wrong for is_wrong in wrong_at_start if is_wrong not in (TRUE, FALSE)]
    for wave, (board, played) in enumerate(_play_waves(encoding, waves, encoding.most_waves or horizon), 1):
        counted += [played[swap] for swap in waves.free]
        next_errors = []
        for cut, error in zip(waves.cuts, errors):
            change = _change_of_sum(formula, problem, cut, board, played)
            next_error = {by: formula.new(f"{cut.name} is off by {by} after wave {wave}") for by in change}
            require_sum(formula, error, change, next_error)
            counted += _extra_crossings(formula, cut, played, error, next_error)
            next_errors.append(next_error)
        errors = next_errors
    for error in errors:
        formula.add(_is_right(error))
    formula.about("the swaps to spare")
    formula.at_most(horizon - wrong_at_start.count(TRUE), counted)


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


def _extra_crossings(
    formula: Formula, cut: Cut, played: list[Literal], error: Table, next_error: Table
) -> list[Literal]:
    """The two ways in which a swap across the cut makes the plan longer, each by one."""
    is_crossed = formula.any_of(played[swap] for swap in cut.crossing)
    leaves_it_wrong = formula.all_of([is_crossed, -_is_right(next_error)])
    finds_it_right = formula.all_of([is_crossed, _is_right(error)])
    return [leaves_it_wrong, finds_it_right]
