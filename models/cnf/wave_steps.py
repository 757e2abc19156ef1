"""The planning encoding in waves of swaps, which `gridproof.models.reductions.waves` argues for.

There is a layer of cells for each wave, a variable for each swap in it, and one for each error of each cut.
"""

from collections import defaultdict
from itertools import product

from gridproof.models.cnf.encoding import Encoding, need
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant
from gridproof.models.cnf.plan_steps import guard, horizon_of, next_board
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.cuts import Cut
from gridproof.models.reductions.waves import Waves, find_waves


def _wave(
    formula: Formula, problem: MoveProblem, waves: Waves, board: list[Table], number: int
) -> list[Literal]:
    played = [formula.new(f"wave {number} plays {move.name!a}") for move in problem.moves]
    at_cell = defaultdict(list)
    for move, playing in zip(problem.moves, played):
        here, there = (board[cell] for cell in move.cycle)
        for tile in sorted(here.keys() & there.keys()):
            formula.add(-playing, -here[tile], -there[tile])
        for cell in move.cycle:
            at_cell[cell].append(playing)
    for rivals in [*at_cell.values(), *([played[swap] for swap in cut.crossing] for cut in waves.cuts)]:
        formula.at_most_one(rivals)
    if problem.guard is not None:
        guard(formula, problem, board, played)
    return played


def _flow(
    formula: Formula, problem: MoveProblem, cut: Cut, board: list[Table], played: list[Literal]
) -> Table:
    """What the wave adds to the cut's sum."""
    flow = {amount: formula.helper() for amount in range(cut.modulus)}
    formula.at_most_one(flow.values())
    formula.add(flow[0], *(played[swap] for swap in cut.crossing))
    for swap in cut.crossing:
        inside, outside = sorted(problem.moves[swap].cycle, key=lambda cell: cell not in cut.cells)
        for (leaving, leaves), (coming, comes) in product(board[inside].items(), board[outside].items()):
            if leaving != coming:
                formula.add(-played[swap], -leaves, -comes, flow[(coming - leaving) % cut.modulus])
    return flow


def _next_error(formula: Formula, cut: Cut, error: Table, flow: Table, number: int) -> Table:
    after = {value: formula.new(f"{cut.name} is off by {value} after wave {number}") for value in flow}
    formula.exactly_one(list(after.values()))
    for (value, was), (amount, flows) in product(error.items(), flow.items()):
        now = after[(value + amount) % cut.modulus]
        formula.add(-was, -flows, now)
        formula.add(-was, -now, flows)
        formula.add(-flows, -now, was)
    return after


def waves_1(encoding: Encoding) -> None:
    encoding.before_cells()
    problem, formula, horizon = encoding.move_problem(), encoding.formula, horizon_of(encoding)
    waves = need(find_waves(problem), "swaps, and line sums that the rules fix modulo a small number")
    board = [constant(tile) for tile in problem.start]
    errors = [constant(cut.error(problem.start)) for cut in waves.cuts]
    slack, extra = horizon - sum(0 not in error for error in errors), list[Literal]()
    for number in range(1, horizon + 1):
        formula.expect(len(problem.moves) * len(problem.tiles) ** 2)
        formula.about(f"wave {number}")
        played = _wave(formula, problem, waves, board, number)
        for before in encoding.played[-1:]:
            for swap, enablers in enumerate(waves.enablers):
                formula.add(-played[swap], *(before[other] for other in enablers))
                formula.add(-played[swap], -before[swap])
        extra += [played[swap] for swap in waves.free]
        for at, (cut, error) in enumerate(zip(waves.cuts, errors)):
            errors[at] = _next_error(formula, cut, error, _flow(formula, problem, cut, board, played), number)
            crossed = formula.any_of(played[swap] for swap in cut.crossing)
            extra += [
                formula.all_of([crossed, -errors[at][0]]),
                formula.all_of([crossed, error.get(0, FALSE)]),
            ]
        board = next_board(formula, problem, board, played, number)
        encoding.played.append(played)
    for error in errors:
        formula.add(error.get(0, FALSE))
    formula.about("the swaps to spare")
    formula.at_most(slack, extra)
    encoding.final = RuleEncoder(formula, board)
