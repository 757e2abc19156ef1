"""The steps of the bounded planning encoding: is there a plan that costs at most `limit`?

There is a layer of cells for each move that the limit could pay for. Each step plays exactly one move or
idles, and idle steps come last, so a shorter plan fits too. The reductions speak of steps, whatever those
cost, and are argued in `gridproof.models.reductions`.
"""

from collections import defaultdict
from itertools import pairwise

from gridproof.models.cnf.encoding import Encoding, StepRefused, Timeline, Tracks, need
from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant, require_same
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import wrong_cuts
from gridproof.models.reductions.distance import Distance, find_distance
from gridproof.models.reductions.order import members, move_order
from gridproof.models.reductions.parity import length_parity
from gridproof.models.structure.costs import horizon_for


def classes_1(encoding: Encoding) -> None:
    """The later steps encode the problem in which tiles that nothing tells apart are one."""
    encoding.before_cells()
    encoding.problem = merge_classes(encoding.move_problem())


def horizon_of(encoding: Encoding) -> int:
    """How many steps the plan has. No plan fits a negative horizon, so that makes the formula false."""
    if encoding.max_moves is None and encoding.limit is None:
        raise StepRefused("it needs a claim about the cost: a horizon cannot show that no plan exists")
    horizon = encoding.horizon = horizon_for(encoding.move_problem(), encoding.limit, encoding.max_moves)
    if horizon < 0:
        encoding.formula.add(FALSE)
    return horizon


def add_step(formula: Formula, problem: MoveProblem, timeline: Timeline) -> list[Literal]:
    """Add a step that plays one move or idles, and return the literal of each move."""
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
    """Each step leads from one board to the next, and the last board is the finished one."""
    encoding.before_cells()
    problem = encoding.move_problem()
    formula = encoding.formula
    horizon = horizon_of(encoding)
    formula.expect(horizon * sum(len(move.cells) for move in problem.moves))
    board = [constant(tile) for tile in problem.start]
    timeline = Timeline([board], encoding.played)
    for step in range(1, horizon + 1):
        played = add_step(formula, problem, timeline)
        require_guard(formula, problem, board, played)
        board = next_board(formula, problem, board, played, step)
        timeline.boards.append(board)
    encoding.timeline = timeline
    encoding.final = RuleEncoder(formula, board)


def require_guard(formula: Formula, problem: MoveProblem, board: list[Table], played: list[Literal]) -> None:
    """Under a guard on pairs, a swapped tile needs a partner that it allows. `guards@1` states others."""
    if not problem.guards or not problem.is_guarded_by_pairs:
        return
    for move, playing in zip(problem.moves, played):
        for here, there in move.trips:
            formula.expect(len(board[here]) * len(board[there]))
            for tile, is_here in board[here].items():
                partners = [
                    is_there for other, is_there in board[there].items() if problem.may_swap(tile, other)
                ]
                formula.add(-playing, -is_here, *partners)


def next_board(
    formula: Formula, problem: MoveProblem, board: list[Table], played: list[Literal], step: int
) -> list[Table]:
    """The board after a step. Each cell takes its tile from one source, itself if no move touches it."""
    bringing: list[dict[int, list[Literal]]] = [defaultdict(list) for _ in board]  # by cell, then by source
    for move, playing in zip(problem.moves, played):
        for source, cell in move.trips:
            bringing[cell][source].append(playing)
    after = []
    for cell, moves_by_source in enumerate(bringing):
        sources = {source: formula.any_of(moves) for source, moves in moves_by_source.items()}
        sources[cell] = -formula.any_of(sources.values())
        tiles = sorted({tile for source in sources for tile in board[source]})
        never_changes = not moves_by_source or len(tiles) == 1
        if never_changes:
            after.append(board[cell])
            continue
        formula.expect(2 * len(tiles) * (len(sources) + 1))
        name = problem.shape.name(cell)
        table = {tile: formula.new(f"{name} = {problem.tile(tile)!a} after step {step}") for tile in tiles}
        for source, is_chosen in sources.items():
            require_same(formula, is_chosen, board[source], table)
        for tile, is_here in table.items():
            formula.add(-is_here, *(board[source].get(tile, FALSE) for source in sources))
        formula.exactly_one(list(table.values()))
        after.append(table)
    return after


def order_1(encoding: Encoding) -> None:
    """No step plays a move that an earlier one blocks, or swaps two equal tiles."""
    problem, timeline = encoding.planned()
    _forbid_blocked_moves(encoding.formula, problem, timeline)
    _forbid_equal_swaps(encoding.formula, problem, timeline)


def _forbid_blocked_moves(formula: Formula, problem: MoveProblem, timeline: Timeline) -> None:
    """A move blocks others, and each of those stays blocked until a move that overlaps it is played."""
    formula.expect(len(timeline.played) * len(problem.moves) ** 2)
    order = move_order(problem)
    every_move = (1 << len(problem.moves)) - 1
    blocks = [members(mask) for mask in order.blocks]
    overlapping = [members(every_move & ~mask) for mask in order.keeps]
    was_blocked = [FALSE] * len(problem.moves)
    for step, (before, played) in enumerate(pairwise(timeline.played), 2):
        blocked = [formula.new(f"step {step} may not play {move.name!a}") for move in problem.moves]
        for move, playing in enumerate(played):
            formula.add(-blocked[move], -playing)
            unblocking = [before[other] for other in overlapping[move]]
            formula.add(-was_blocked[move], *unblocking, blocked[move])
            for other in blocks[move]:
                formula.add(-before[move], blocked[other])
        was_blocked = blocked


def _forbid_equal_swaps(formula: Formula, problem: MoveProblem, timeline: Timeline) -> None:
    for board, played in zip(timeline.boards, timeline.played):
        for move, playing in zip(problem.moves, played):
            if move.is_swap:
                here, there = (board[cell] for cell in move.cells)
                for tile in here.keys() & there.keys():
                    formula.add(-playing, -here[tile], -there[tile])


def cuts_1(encoding: Encoding) -> None:
    """Every wrong cut is crossed, so at most `horizon - cuts` steps are not the first to cross one."""
    problem, timeline = encoding.planned()
    formula = encoding.formula
    cuts = need(wrong_cuts(problem), "a line sum that the rules fix, and moves that cross one boundary each")
    formula.about("the cuts")
    crossed = [FALSE] * len(cuts)  # by cut: some step so far has crossed it
    spare_steps = []
    for played in timeline.played:
        crossing = [formula.any_of(played[move] for move in cut.crossing) for cut in cuts]
        first_crossings = [formula.all_of([now, -before]) for now, before in zip(crossing, crossed)]
        spare_steps.append(-formula.any_of(first_crossings))
        crossed = [formula.any_of([before, now]) for before, now in zip(crossed, crossing)]
    for is_crossed in crossed:
        formula.add(is_crossed)
    formula.at_most(len(timeline.played) - len(cuts), spare_steps)


def distance_1(encoding: Encoding) -> None:
    """No tile stands farther from its place than there are steps left."""
    problem, timeline = encoding.planned()
    distance = need(find_distance(problem), "a target")
    if encoding.tracks:
        _forbid_far_lines(encoding.formula, encoding.tracks, distance)
    else:
        _forbid_far_cells(encoding.formula, timeline, distance)


def _forbid_far_cells(formula: Formula, timeline: Timeline, distance: Distance) -> None:
    for steps_left, board in enumerate(reversed(timeline.boards)):
        for cell, table in enumerate(board):
            for tile, is_here in table.items():
                if distance.of_tile(tile, cell) > steps_left:
                    formula.add(-is_here)


def _forbid_far_lines(formula: Formula, tracks: Tracks, distance: Distance) -> None:
    backwards = zip(reversed(tracks.columns.lines), reversed(tracks.rows.lines))
    for steps_left, (columns, rows) in enumerate(backwards):
        for tile in columns:
            for lines, axis in (columns, distance.cols), (rows, distance.rows):
                for line, is_here in lines[tile].items():
                    if axis.hops[tile][line] > steps_left:
                        formula.add(-is_here)


def parity_1(encoding: Encoding) -> None:
    """The plan does not end after a number of moves that has the wrong parity."""
    problem, timeline = encoding.planned()
    parity = length_parity(problem)
    if parity is None:
        raise StepRefused("it needs distinct tiles, one goal board, and moves that are all odd")
    # The plan has n moves if step n plays and step n + 1 idles. Step 0 plays, and one past the horizon idles.
    idle = [FALSE, *timeline.idle, TRUE]
    for length in range(len(timeline.idle) + 1):
        if length % 2 != parity:
            encoding.formula.add(idle[length], -idle[length + 1])
