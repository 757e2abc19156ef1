"""Each piece of code that matches a pattern, with puzzles that it accepts and a check of what it derives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations, product
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

from gridproof.counting import symmetry
from gridproof.models import regions
from gridproof.models.permutations import count_orderings
from gridproof.models.reductions.arguments import find_obstacle, lower_bound
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.cuts import find_cuts
from gridproof.models.reductions.totals import implied_conditions
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluate
from gridproof.models.structure.linear import CONSTANT, linear_form
from gridproof.models.structure.moves import find_gap
from gridproof.models.structure.path import find_path
from gridproof.models.structure.shifts import find_shifts
from gridproof.models.structure.tiles import holds_a_range
from gridproof.solvers.fill.sums import lo_shu
from gridproof.solvers.fill.sums.fill_symmetry import symmetry_group
from gridproof.solvers.fill.sums.linear_fill import as_linear_fill
from gridproof.solvers.moves.exact import estimates
from gridproof.solvers.moves.exact.pieces import find_pieces, symmetries
from gridproof.solvers.request import AUTO, Wanted
from gridproof.solvers.schedule.meter import Meter
from gridproof.solvers.schedule.registry import CPSAT, DIRECT, SAT
from tests import oracle
from tests.support import asked, census_sizes, solve_here
from tests.trials import patterns
from tests.trials.cases import Case
from tests.trials.judging import METHODS, WORKERS, trial
from tests.trials.near_misses import near_miss
from tests.trials.thresholds import lowered

_MISSES_OF_ONE_PUZZLE = 4
_STARTS_TRIED = 8


def _require_fills(case, boards):
    assert set(map(case.cells, boards)) == set(case.answers)


def _check_path(case, random):
    problem, path = case.problem, find_path(case.problem)

    def follows_path(board):
        cells = [board.index(value) for value in problem.values]
        takes_steps = path.steps.issuperset(pairwise(cells + cells[: path.is_closed]))
        keeps_givens = all(given in (None, tile) for given, tile in zip(problem.givens, board))
        return takes_steps and keeps_givens and all(other.holds(board) for other in path.others)

    if path:
        _require_fills(case, filter(follows_path, permutations(problem.values)))


def _check_linear_form(case, random):
    form = linear_form(case.problem)

    def meets_form(board):
        def value(row):
            return sum(weight * (1 if cell == CONSTANT else board[cell]) for cell, weight in row.items())

        return (
            all(value(row) == 0 for row in form.equations)
            and all(value(row) <= 0 for row in form.limits)
            and all(value(row) % modulus == 0 for row, modulus in form.congruences)
            and all(len({board[cell] for cell in group}) == len(group) for group in form.groups)
            and all(evaluate(test, board) for test in form.others)
        )

    _require_fills(case, filter(meets_form, product(*case.problem.domains)))


def _check_totals(case, random):
    for cells in case.answers:
        assert all(condition.holds(case.codes(cells)) for condition in implied_conditions(case.problem))


def _check_lo_shu(case, random):
    """With no argument before it, which would settle most of these."""
    if lo_shu._is_magic_3x3(case.problem):
        *fills, _ = lo_shu.ENGINE.list_answers(case.problem, asked(), Meter())
        _require_fills(case, [fill.board for fill in fills])


def _keeps_fills(order, fills):
    return all(symmetry.image(board, order) in fills for board in fills)


def _group_of_blanks(problem):
    fill = as_linear_fill(problem)
    return symmetry_group(fill) if fill else []


def _check_symmetries(case, random):
    """Those by which the counter multiplies keep the fills. Those of --up-to-symmetry are all that do."""
    fills = set(map(case.codes, case.answers))
    assert all(_keeps_fills(order, fills) for order in _group_of_blanks(case.problem))
    search = SimpleNamespace(settle=partial(solve_here, DIRECT))
    kept = [order for order in regions.symmetries(case.problem.shape) if _keeps_fills(order, fills)]
    assert symmetry.of_fills(case.problem, search) == kept


def _check_arguments(case, random):
    """From other starts too, since an argument may be wrong on just a few."""
    orderings = sorted(set(permutations(oracle.flat(case.board))))
    for cells in random.sample(orderings, min(_STARTS_TRIED, len(orderings))):
        problem = replace(case.problem, start=case.codes(cells))
        if cells in case.distances:
            assert not find_obstacle(problem)
            assert lower_bound(problem).cost <= case.distances[cells]


def _check_cuts(case, random):
    cuts = find_cuts(case.problem)
    for cells, distance in case.distances.items():
        assert sum(bool(cut.error(case.codes(cells))) for cut in cuts) <= distance
    _check_arguments(case, random)


def _check_census(case, random):
    merged = merge_classes(case.problem)
    copies = count_orderings(case.problem.start) // count_orderings(merged.start)
    with lowered(random):
        sizes = census_sizes(merged)
    assert [copies * size for size in sizes] == oracle.layer_sizes(case.distances)


def _check_estimates(case, random):
    """On a random walk, so that each piece is known from its copies."""
    problem = replace(case.problem)
    with lowered(random):
        stages = estimates.stages_of(problem)
        every = [stages.estimate(stage, Meter()) for stage in [0, *stages.databases]]
    _, origins = find_pieces(problem)
    pieces = [origins.index(cell) for cell in range(len(origins))]
    board = problem.start
    for _ in range(4 * _STARTS_TRIED):
        distance = case.distances.get(case.cells(board))
        assert distance is None or all(estimates.value(each, pieces) <= distance for each in every)
        playable = [move for move in problem.moves if problem.after(move, board)]
        if not playable:
            break
        move = random.choice(playable)
        board = problem.after(move, board)
        move.play(pieces)
    _check_arguments(case, random)


def _has(*kinds):
    def has_such_a_node(problem):
        nodes = tree.nodes_of(condition.test for condition in problem.conditions)
        return any(isinstance(node, kinds) for node in nodes)

    return has_such_a_node


def _has_inverse(problem):
    return holds_a_range(problem) and not find_path(problem) and _has(tree.Find)(problem)


def _is_linear(problem):
    return all(len(tree.cells_of(test)) == 1 for test in linear_form(problem).others)


def _has_blocks_or_mirrors(problem):
    pieces, _ = find_pieces(problem)
    return len(symmetries(pieces)) > 1 or 0 < 2 * len(pieces.followed) <= problem.shape.size


class Recogniser(NamedTuple):
    """`check` looks at what it derives. Each near miss also goes to a method of one of the `backends`."""

    draw: Callable
    accepts: Callable
    backends: tuple
    check: Callable = lambda case, random: None


_ALL = CPSAT, SAT, DIRECT, AUTO
RECOGNISERS = {
    "path by neighbours": Recogniser(patterns.path_by_neighbours, find_path, (CPSAT,), _check_path),
    "path by places": Recogniser(patterns.path_by_places, find_path, (CPSAT,), _check_path),
    "inverse": Recogniser(patterns.places_of_values, _has_inverse, (CPSAT,)),
    "linear rows": Recogniser(patterns.linear_rows, _is_linear, (DIRECT,), _check_linear_form),
    "totals": Recogniser(patterns.equal_sums, implied_conditions, _ALL, _check_totals),
    "symmetries of fills": Recogniser(
        patterns.equal_sums, lambda problem: len(_group_of_blanks(problem)) > 1, (DIRECT,), _check_symmetries
    ),
    "lo shu": Recogniser(patterns.lo_shu, lo_shu._is_magic_3x3, (DIRECT,), _check_lo_shu),
    "runs": Recogniser(patterns.runs_and_pieces, _has(tree.Runs), (CPSAT, SAT)),
    "maxima": Recogniser(patterns.maxima, _has(tree.Max, tree.If, tree.Sum), (CPSAT,)),
    "cuts": Recogniser(patterns.line_sums, find_cuts, _ALL, _check_cuts),
    "classes": Recogniser(
        patterns.tile_classes, lambda problem: merge_classes(problem) is not problem, _ALL, _check_census
    ),
    "shifts": Recogniser(patterns.shifts, find_shifts, _ALL, _check_arguments),
    "gap": Recogniser(
        patterns.sliding, lambda problem: find_gap(problem) is not None, _ALL, _check_estimates
    ),
    "blocks and mirrors": Recogniser(
        patterns.blocks_and_mirrors, _has_blocks_or_mirrors, _ALL, _check_estimates
    ),
}


def near_misses(recogniser, seed):
    """An accepted puzzle, and a few that differ from it in one place."""
    random = Random(seed)
    while True:
        accepted = Case(*recogniser.draw(random))
        if accepted.problem and recogniser.accepts(accepted.problem):
            break
    misses = [Case(*near_miss(accepted.keys, accepted.board, random)) for _ in range(_MISSES_OF_ONE_PUZZLE)]
    return accepted, [miss for miss in misses if miss.problem]


def examine(recogniser, case, random):
    """How a method's trial went. Raises AssertionError if that errs, or the recogniser misreads the case."""
    try:
        recogniser.check(case, random)
    except Exception as fault:
        fault.add_note(str(case))
        raise
    methods = [method for method in METHODS if method.backend in recogniser.backends]
    if case.is_fill:  # an optimum would look at only one of the fills
        methods = [method for method in methods if method.wanted is not Wanted.OPTIMUM]
    # Most recognisers serve the special methods, so those with more needs get more of the draws.
    for method in sorted(
        methods, key=lambda method: random.random() / (1 + len(method.entries[0].engine.needs))
    ):
        outcome = trial(method, case, random, random.choice(WORKERS))
        if outcome:
            return outcome
    return None
