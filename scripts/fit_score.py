"""Fit the weights of the beam search's score, from nothing but seeded boards.

Each round solves boards with the weights so far. At every depth, the board that led to the solution should
have ranked above others of its layer, so the new weights are those of a softmax regression that picks it
out. Weights that a symmetry of the square maps to each other are tied.
"""

import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from math import sqrt
from random import Random
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridproof.models.permutations import is_odd
from gridproof.models.shape import Shape
from gridproof.models.structure.shifts import Shifts
from gridproof.solvers.moves.fitted.games import softmax_slopes, tallies
from gridproof.solvers.moves.shifts.beam import ShiftBeam
from gridproof.solvers.moves.shifts.score import FITTED, PAIRS, Offset, Score, Weights, signed
from gridproof.solvers.moves.shifts.tables import ScoreTables
from gridproof.solvers.search.beam import Room

Array = NDArray[Any]

_RIVALS = 11  # the boards of a layer that the winner is compared with
_SCALE = 24  # whole-number weights per unit of log odds
_RIDGE = 30.0  # holds a weight that the boards say little about near its last value
_TWIST = 56  # the one weight that is not fitted
_NEWTON_STEPS = 8


@dataclass(frozen=True)
class Job:
    """The weights to fit for one kind of move on one size of board, and how much to spend on them."""

    moves: str
    side: int
    boards: int  # in each round
    width: int  # of the beam
    rounds: int

    @cached_property
    def shifts(self) -> Shifts:
        amounts = range(1, self.side) if self.moves == "shift-any" else (1, self.side - 1)
        return Shifts(Shape(self.side, self.side), dict.fromkeys(product(range(2 * self.side), amounts), ""))

    @cached_property
    def terms(self) -> dict[Offset, Array]:
        """By offset, with (0, 0) for a tile alone: the number of the weight for each displacement."""
        numbers: dict[object, int] = {}
        terms = {}
        for offset in (0, 0), (0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0):
            keys = [min(self._images(offset, (y, x))) for y, x in product(range(self.side), repeat=2)]
            terms[offset] = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        return terms

    @property
    def weight_count(self) -> int:
        return 1 + max(int(numbers.max()) for numbers in self.terms.values())

    def _images(self, *vectors: Offset) -> Iterator[tuple[Offset, ...]]:
        """The vectors under each of the eight symmetries of the square."""
        for down, across, is_transposed in product((1, -1), (1, -1), (False, True)):
            images = [(y * down % self.side, x * across % self.side) for y, x in vectors]
            yield tuple((x, y) if is_transposed else (y, x) for y, x in images)


JOBS = [
    Job("shift", 4, boards=2000, width=50, rounds=3),
    Job("shift", 5, boards=1500, width=400, rounds=4),
    Job("shift", 6, boards=1000, width=1500, rounds=5),
    Job("shift", 7, boards=400, width=1500, rounds=4),
    Job("shift", 8, boards=200, width=1500, rounds=5),
    Job("shift", 10, boards=120, width=1500, rounds=6),
    Job("shift-any", 4, boards=1000, width=50, rounds=3),
    Job("shift-any", 6, boards=400, width=400, rounds=5),
]


def _guess_from_smaller(job: Job, smaller: Weights) -> Array:
    """First weights: those of a smaller board, as the score stretches them to this one."""
    score = Score(job.shifts.shape, smaller)
    weights = np.zeros(job.weight_count)
    for at, (y, x) in enumerate(product(range(job.side), repeat=2)):
        weights[job.terms[0, 0][at]] = score.tile(y, x)
        for down, across in PAIRS.values():
            (weight,) = score.pairs((down, across), [(down - y, across - x)])
            weights[job.terms[down, across][at]] = weight
    return weights / _SCALE


def _guess_from_distances(job: Job) -> Array:
    """First weights: the distance of each tile from home, and the root of that between neighbours."""
    weights = np.zeros(job.weight_count)
    for at, (y, x) in enumerate(product(range(job.side), repeat=2)):
        if job.moves == "shift-any":
            distance = min(y, 1) + min(x, 1)  # one move covers any distance along a line
        else:
            distance = abs(signed(y, job.side)) + abs(signed(x, job.side))
        weights[job.terms[0, 0][at]] = 6 * distance
        weights[job.terms[0, 1][at]] = 9 * sqrt(distance)
    return weights / _SCALE


def _as_tables(job: Job, weights: Array) -> Weights:
    """The weights as the score reads them: whole numbers, with zero for no displacement."""
    tables: dict[str, Any] = {"twist": _TWIST}
    for name, offset in {"tile": (0, 0), **PAIRS}.items():
        table = weights[job.terms[offset]].reshape(job.side, job.side)
        tables[name] = np.rint(_SCALE * (table - table[0, 0])).astype(int).tolist()
    return tables


def _features(job: Job, codes: Array) -> Array:
    """How often each weight counts on each board."""
    side = job.side
    rows, columns = np.divmod(codes.reshape(-1, side, side).astype(np.int64), 2 * side)
    down = np.arange(side)[:, None] - rows
    across = np.arange(side) - columns
    counting = []
    for (y, x), numbers in job.terms.items():
        dy, dx = down, across
        if (y, x) != (0, 0):  # a pair counts by the difference between its two displacements
            dy = np.roll(down, (-y, -x), (1, 2)) - down
            dx = np.roll(across, (-y, -x), (1, 2)) - across
        counting.append(numbers[dy % side * side + dx % side].reshape(len(down), -1))
    return tallies(np.hstack(counting), job.weight_count)


def _play(job: Job, tables: ScoreTables, seed: str) -> tuple[int, Array] | None:
    """The length of a plan, and for each depth the features of the rivals less those of the winner."""
    random = Random(seed)
    size = job.side**2
    homes = random.sample(range(size), size)
    if size % 2 and is_odd(homes):  # no plan would solve it
        homes[0], homes[1] = homes[1], homes[0]
    beam = ShiftBeam(tables, homes, Room(job.width), random.getrandbits(32))
    layers = []
    while not beam.is_home:
        beam.advance(job.width)
        if beam.depth > 3 * size + 20 or not beam.count:
            return None
        layers.append(np.array(beam.layer.tiles, np.int16).reshape(-1, size)[: beam.count])
    winners = [index for index, _ in beam.lineage(beam.depth, beam.best)]
    groups = [
        layer[[winner, *random.choices(range(len(layer)), k=_RIVALS)]]
        for layer, winner in zip(layers, winners)
    ]
    features = _features(job, np.array(groups)).reshape(len(groups), 1 + _RIVALS, -1)
    return beam.depth, (features - features[:, :1])[: max(1, len(groups) - 3)]


def _regress(groups: Array, last: Array) -> Array:
    """Newton's method on the log likelihood that the first of each group is picked."""
    weights = last / 2
    for _ in range(_NEWTON_STEPS):
        gradient, curvature = softmax_slopes(groups, weights)
        curvature = curvature + _RIDGE * np.eye(len(weights))
        weights = weights + np.linalg.solve(curvature, gradient - _RIDGE * (weights - last))
    return weights


def fit(job: Job, smaller: Weights | None, seed: int) -> Weights:
    """The weights after the job's rounds, which begin from a smaller board's if there are any."""
    weights = _guess_from_smaller(job, smaller) if smaller else _guess_from_distances(job)
    for number in range(job.rounds):
        tables = ScoreTables(job.shifts, Score(job.shifts.shape, _as_tables(job, weights)))
        seeds = [f"fit {seed} {number} {board}" for board in range(job.boards)]
        with ThreadPoolExecutor(2) as threads:
            games = [game for game in threads.map(partial(_play, job, tables), seeds) if game]
        lengths = [length for length, _ in games]
        print(
            f"{job.moves} {job.side}: {len(games)} of {job.boards} solved, mean {mean(lengths):.2f}",
            flush=True,
        )
        regressed = _regress(np.concatenate([groups for _, groups in games]), weights)
        weights += (regressed - weights) / max(1, number)  # an average over the later rounds, which are noisy
    return _as_tables(job, weights)


def _as_json(fitted: dict[str, Any]) -> str:
    """Indented, but with each row of a table on one line."""
    text = json.dumps(fitted, indent=1)
    return re.sub(r"\[[^][]*\]", lambda row: str(json.loads(row[0])), text) + "\n"


def main() -> None:
    parser = ArgumentParser(
        prog="scripts/fit", description=f"Fit the score again, and rewrite {FITTED.name}."
    )
    parser.add_argument("sides", nargs="*", type=int, metavar="SIDE", help="fit only these (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    fitted = json.loads(FITTED.read_text()) if FITTED.exists() else {}
    for job in JOBS:
        if not options.sides or job.side in options.sides:
            by_side = fitted.setdefault(job.moves, {})
            smaller = [by_side[side] for side in sorted(by_side, key=int) if int(side) < job.side]
            by_side[str(job.side)] = fit(job, smaller[-1] if smaller else None, options.seed)
            FITTED.write_text(_as_json(fitted))


if __name__ == "__main__":
    main()
