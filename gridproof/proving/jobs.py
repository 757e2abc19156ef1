"""The witnesses of a search, from the lightest to the strongest. The checker confirms whatever they name."""

from collections.abc import Iterator, Sequence
from math import gcd, log
from typing import NamedTuple

from gridproof.models import regions
from gridproof.models.findings import Step, Witness
from gridproof.models.problem import MoveProblem
from gridproof.models.reductions import arcs, cuts, distance, parity
from gridproof.models.reductions.totals import shared_sums
from gridproof.proving.witnesses import arc_step, cut_step, journey_step
from gridproof.solvers.moves.exact.patterns import Database
from gridproof.solvers.moves.exact.pieces import find_gaps, find_pieces

_TABLE_SIZES = 2**16, 2**21, 2**25  # the most entries in one table, by stage
_MOST_ENTRIES = 10**8  # in all the tables of a stage
_MOST_CELLS_WITH_TABLES = 100
_NO_CAP = 254
_ENTRIES_A_STEP = 5  # so many entries of a table take about as long as one step of the search


class Stage(NamedTuple):
    """Some jobs, and about how many steps of the search it takes to build their tables."""

    witness: Witness
    price: int = 0


def _sums(problem: MoveProblem) -> Witness:
    """A job for each cut. Where moves cross several, the rows' sums are one job, and the columns' another."""
    shared = list(shared_sums(problem))
    if found := cuts.find_cuts(problem):
        return [cut_step(cut.lines, cut.modulus, shared) for cut in found]
    fixed = cuts.fixed_sums(problem)
    lines = regions.rows(problem.shape), regions.cols(problem.shape)
    jobs = [[fixed[line] for line in map(frozenset, each) if line in fixed] for each in lines]
    axes = distance.axes_are_apart(problem)
    if not (axes and all(jobs)):  # else one more job would join the two, which add up
        jobs.append(list(fixed.values()))
    equations = [[cut_step([line], line.modulus, shared) for line in job] for job in jobs if job]
    return [{"kind": "cut", "equations": each} for each in equations]


def _journeys(problem: MoveProblem, without: frozenset[str]) -> Witness:
    rings = None if arcs.NAME in without else arcs.find_rings(problem)
    if rings:
        named = zip(("columns", "rows"), rings)
        return [arc_step(problem, axis, ring, arc) for axis, ring in named for arc in range(ring.arcs)]
    found = None if distance.NAME in without else distance.find_distance(problem)
    axes = [("rows", found.rows), ("columns", found.cols)] if found else []
    return [journey_step(problem, name, [axis.hops[tile] for tile in problem.start]) for name, axis in axes]


def _patterns(problem: MoveProblem, most_entries: int) -> Witness:
    """The solver's own choice of patterns, and their images, which the checker tabulates one by one."""
    pieces, origins = find_pieces(problem)
    size = problem.shape.size
    longest = int(log(most_entries + 1, max(size, 2)))
    database = Database(pieces, max(len(piece.orbit) for piece in pieces.followed) ** longest)
    charges = [0] * size
    for origin, piece in zip(origins, pieces.followed):
        charges[origin] = min(piece.charges, default=1) if database.adds else 1
    unit = max(gcd(*charges), min(filter(None, charges)) // 2, max(charges) // 16)
    steps: Witness = []
    for patterns, symmetry in database.views:
        kept = [[origins[symmetry.twins.index(twin)] for twin in pattern][:longest] for pattern in patterns]
        step = {"pieces": kept, "fees": [charge // unit for charge in charges]}
        steps.append({"kind": "patterns", **step, "cap": _NO_CAP if database.adds else 1})
        if _entries(problem, steps) > _MOST_ENTRIES:
            return steps[:-1]
    return steps


def _entries(problem: MoveProblem, steps: Sequence[Step]) -> int:
    return sum(problem.shape.size ** len(pattern) for step in steps for pattern in step["pieces"])


def stages(problem: MoveProblem, without: frozenset[str]) -> Iterator[Stage]:
    """There is always a first, which needs no table."""
    witness = [] if cuts.NAME in without else _sums(problem)
    has_parity = parity.NAME not in without and parity.length_parity(problem) is not None
    ending: Witness = [{"kind": "length parity"}] if has_parity else []
    journeys = _journeys(problem, without)
    yield Stage(witness + journeys + ending)
    if distance.NAME in without or problem.shape.size > _MOST_CELLS_WITH_TABLES or arcs.find_rings(problem):
        return
    if not find_pieces(problem)[0].followed:
        return
    for most_entries in _TABLE_SIZES:
        patterns = _patterns(problem, most_entries)
        if patterns:
            # With a gap, and one price, the tables say all that the journeys do.
            kept = [] if find_gaps(problem) and not problem.costs else journeys
            yield Stage(witness + patterns + kept + ending, _entries(problem, patterns) // _ENTRIES_A_STEP)
