"""What each reduction is worth to the two models, by leaving out one at a time."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import gridproof
from benchmarks.harness import Figures, benchmark, require_same, shuffled
from gridproof.models.shape import Rows

_SECONDS = 10  # for each board, which is what a board counts as if it is not proved
_BOARDS = 6


def _ablated(
    title: str, puzzle: str, boards: Sequence[Rows], choices: Sequence[str], **options: Any
) -> Figures:
    """Each choice is what to leave out. The rows have the total time, and any boards that met the limit."""
    optima: list[int | None] = []
    for without in ["", *choices]:
        figures = []
        for backend in "sat", "cpsat":
            if without == "tracks" and backend == "cpsat":  # which has none
                continue
            results = [
                gridproof.solve(
                    puzzle, board, backend=backend, without=without, time_limit=_SECONDS, **options
                )
                for board in boards
            ]
            costs = [result.cost if result.status == "optimal" else None for result in results]
            optima = optima or costs
            require_same(costs, optima)
            late = f" ({costs.count(None)} late)" if None in costs else ""
            figures.append(f"`{backend}` {sum(result.seconds for result in results):.2f} s{late}")
        yield f"{title}, {f'without {without}' if without else 'all reductions'}", ", ".join(figures)


def _at_distance(puzzle: str, size: int, distance: int, **options: Any) -> list[Rows]:
    made = gridproof.generate(puzzle, size=size, distance=distance, count=_BOARDS, **options)
    return [each.board or [] for each in made]


@benchmark
def ablation(options: Namespace) -> Figures:
    """Waves take the place of order and cuts, so those are also left out one at a time without waves."""
    for backend in "sat", "cpsat":
        gridproof.solve("sansu", shuffled(3, 0, first=1), backend=backend)  # so that its worker is warm
    sansu = [shuffled(4, seed, first=1) for seed in range(_BOARDS)]
    choices = ["classes", "waves", "waves order", "waves cuts"]
    yield from _ablated("Sansu 4×4", "sansu", sansu, choices, params={"modulus": 4})
    choices = ["order", "arcs", "distance", "parity", "tracks"]
    for side, distance in (4, 10), (6, 9):
        boards = _at_distance("shiftit", side, distance)
        yield from _ablated(f"Shift It {side}×{side} at {distance} moves", "shiftit", boards, choices)
