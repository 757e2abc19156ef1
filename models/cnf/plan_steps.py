"""The steps of the bounded planning encoding: is there a plan of at most `limit` moves?

There is a layer of cells for each step. Each step plays exactly one move or idles, and idle steps come
last, so a shorter plan fits too. The reductions are argued in `gridproof.models.reductions`.
"""

from collections import defaultdict
from itertools import product

from gridproof.models.cnf.encoding import Encoding, Timeline, need
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import wrong_cuts
from gridproof.models.reductions.distance import find_distance
from gridproof.models.reductions.order import members, move_order
from gridproof.models.reductions.parity import length_parity


def classes_1(encoding: Encoding) -> None:
    encoding.before_cells()
    encoding.problem = merge_classes(encoding.move_problem())


def horizon_of(encoding: Encoding) -> int:
    need(encoding.limit is not None, "a claim about the cost: a horizon cannot show that no plan exists")
    if (horizon := encoding.limit or 0) < 0:
        encoding.formula.add(FALSE)
    return horizon


def add_step(formula: Formula, problem: MoveProblem, timeline: Timeline) -> list[Literal]:
    """Returns a literal for each move."""
    step = len(timeline.played) + 1
    formula.about(f"step {step}")
    played = [formula.new(f"step {step} plays {move.name!a}") for move in problem.moves]
    idle = formula.new(f"step {step} idles")
    formula.exactly_one([*played, idle])
    if timeline.idle:
        formula.add(-timeline.idle[-1], idle)
    timeline.played.append(played)
    timeline.idle.append(idle)
    return played


def layers_1(encoding: Encoding) -> None:
    encoding.before_cells()
    problem, formula, horizon = encoding.move_problem(), encoding.formula, horizon_of(encoding)
    formula.expect(horizon * sum(len(move.cycle) for move in problem.moves))
    timeline = encoding.timeline = Timeline([[constant(tile) for tile in problem.start]], encoding.played)
    for step in range(1, horizon + 1):
        played = add_step(formula, problem, timeline)
        if problem.guard is not None:
            guard(formula, problem, timeline.boards[-1], played)
        timeline.boards.append(next_board(formula, problem, timeline.boards[-1], played, step))
    encoding.final = RuleEncoder(formula, timeline.boards[-1])


def guard(formula: Formula, problem: MoveProblem, board: list[Table], played: list[Literal]) -> None:
    for move, playing in zip(problem.moves, played):
        for here, there in move.trips:
            formula.expect(len(board[here]) * len(board[there]))
            for tile, literal in board[here].items():
                partners = (x for other, x in board[there].items() if problem.may_swap(tile, other))
                formula.add(-playing, -literal, *partners)


def next_board(
    formula: Formula, problem: MoveProblem, board: list[Table], played: list[Literal], step: int
) -> list[Table]:
    """Each cell takes its tile from exactly one source, itself if no move touches it."""
    bringing: list[dict[int, list[Literal]]] = [defaultdict(list) for _ in board]
    for move, playing in zip(problem.moves, played):
        for source, cell in move.trips:
            bringing[cell][source].append(playing)
    after = []
    for cell, ways in enumerate(bringing):
        sources = {source: formula.any_of(moves) for source, moves in ways.items()}
        sources[cell] = -formula.any_of(sources.values())
        tiles = sorted({tile for source in sources for tile in board[source]})
        if not ways or len(tiles) == 1:
            after.append(board[cell])
            continue
        formula.expect(2 * len(tiles) * (len(sources) + 1))
        name = problem.shape.name(cell)
        table = {tile: formula.new(f"{name} = {problem.tile(tile)!a} after step {step}") for tile in tiles}
        for (source, chosen), (tile, here) in product(sources.items(), table.items()):
            there = board[source].get(tile, FALSE)
            formula.add(-chosen, -there, here)
            formula.add(-chosen, there, -here)
        for tile, here in table.items():
            formula.add(-here, *(board[source].get(tile, FALSE) for source in sources))
        formula.exactly_one(list(table.values()))
        after.append(table)
    return after


def order_1(encoding: Encoding) -> None:
    (problem, timeline), formula = encoding.planned(), encoding.formula
    formula.expect(len(timeline.played) * len(problem.moves) ** 2)
    order, everything = move_order(problem.moves), (1 << len(problem.moves)) - 1
    blocks = [members(mask) for mask in order.blocks]
    overlapping = [members(everything & ~mask) for mask in order.keeps]
    blocked = [FALSE] * len(problem.moves)
    for step, (before, played) in enumerate(zip(timeline.played, timeline.played[1:]), 2):
        was_blocked = blocked
        blocked = [formula.new(f"step {step} may not play {move.name!a}") for move in problem.moves]
        for move, playing in enumerate(played):
            formula.add(-blocked[move], -playing)
            formula.add(-was_blocked[move], *(before[other] for other in overlapping[move]), blocked[move])
            for other in blocks[move]:
                formula.add(-before[move], blocked[other])
    for board, played in zip(timeline.boards, timeline.played):
        for swap, playing in zip(problem.moves, played):
            if swap.is_swap:
                here, there = (board[cell] for cell in swap.cycle)
                for tile in here.keys() & there.keys():
                    formula.add(-playing, -here[tile], -there[tile])


def cuts_1(encoding: Encoding) -> None:
    """Every wrong cut is crossed, so at most `horizon - cuts` steps are not the first to cross one."""
    (problem, timeline), formula = encoding.planned(), encoding.formula
    cuts = need(wrong_cuts(problem), "a line sum that the rules fix, and moves that cross one boundary each")
    formula.about("the cuts")
    crossed, spare = [FALSE] * len(cuts), []
    for played in timeline.played:
        crossing = [formula.any_of(played[move] for move in cut.crossing) for cut in cuts]
        spare.append(-formula.any_of([formula.all_of([now, -ever]) for now, ever in zip(crossing, crossed)]))
        crossed = [formula.any_of(pair) for pair in zip(crossed, crossing)]
    for literal in crossed:
        formula.add(literal)
    formula.at_most(len(spare) - len(cuts), spare)


def distance_1(encoding: Encoding) -> None:
    """No tile stands farther from its place than there are steps left."""
    problem, timeline = encoding.planned()
    distance = need(find_distance(problem), "a target")
    for steps_left, board in enumerate(reversed(timeline.boards)):
        for cell, table in enumerate(board):
            for tile, literal in table.items():
                if distance.of_tile(tile, cell) > steps_left:
                    encoding.formula.add(-literal)
    for steps_left, places in enumerate(reversed(encoding.tracks.places if encoding.tracks else [])):
        for tile, track in places.items():
            for place, axis in zip(track, (distance.cols, distance.rows)):
                for line, literal in place.items():
                    if axis.hops[tile][line] > steps_left:
                        encoding.formula.add(-literal)


def parity_1(encoding: Encoding) -> None:
    """The plan does not end after a number of moves that has the wrong parity."""
    problem, timeline = encoding.planned()
    parity = length_parity(problem)
    need(parity is not None, "distinct tiles, one goal board, and moves that are all odd")
    idle = [FALSE, *timeline.idle, -FALSE]
    for length in range(1 - (parity or 0), len(timeline.idle) + 1, 2):
        encoding.formula.add(idle[length], -idle[length + 1])
