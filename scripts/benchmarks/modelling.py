"""How far the two models reach, and what each reduction is worth to them."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from random import Random
from statistics import median
from typing import Any, NamedTuple

import gridproof
from benchmarks.harness import Figures, benchmark, shuffled

_ABLATION_SECONDS = 5  # for each board, which is what a board counts as if it meets the limit
_BOARDS = 6
_WAFFLE = ["stamped", "t#b#e#i", "rainbow", "i#d#s#e", "keeping", "e#r#o#h", "dashing"]


class Work(NamedTuple):
    title: str
    puzzle: Any
    boards: Sequence[Any]
    options: dict[str, Any]


def _shuffles(side: int, count: int = _BOARDS) -> list[list[list[int]]]:
    return [shuffled(side, seed, first=1) for seed in range(100, 100 + count)]


def _sansu(title: str, side: int, modulus: int = 0, count: int = _BOARDS, **options: Any) -> Work:
    options["params"] = {"modulus": modulus or side}
    return Work(f"Sansu {side}×{side}{title}", "sansu", _shuffles(side, count), options)


def _waffles() -> Work:
    def shuffle(seed: int) -> str:
        letters = list("".join(_WAFFLE).replace("#", ""))
        Random(seed).shuffle(letters)
        return "\n".join("".join(mark if mark == "#" else letters.pop() for mark in row) for row in _WAFFLE)

    puzzle = gridproof.Puzzle(moves="swap-any", holes="#", target="\n".join(_WAFFLE))
    return Work("Waffle 7×7", puzzle, [shuffle(seed) for seed in range(_BOARDS)], {})


def _shifts(side: int, distance: int) -> Work:
    made = gridproof.generate("shiftit", size=side, distance=distance, count=_BOARDS)
    return Work(f"Shift It {side}×{side} at {distance} moves", "shiftit", [each.board for each in made], {})


_TORUS = _sansu(" on the torus", 5, moves="swap-torus")
_SWAPGAME = Work("`swapgame` 4×4", "swapgame", _shuffles(4), {})
_WEIGHTED = _sansu(" at the cost `a + b`", 4, count=4, move_cost="a + b")


def _variants() -> Iterator[tuple[Work, str, float]]:
    """Each with its back ends and its time limit."""
    yield _TORUS, "cpsat sat", 30
    yield _SWAPGAME, "cpsat sat", 30
    yield (
        Work("4×4 made magic by any swaps", "magic", _shuffles(4, 4), {"moves": "swap-any"}),
        "auto cpsat",
        20,
    )
    yield _waffles(), "auto cpsat", 10
    yield _sansu(" modulo 17 by king's swaps", 4, 17, count=2, moves="swap-king"), "auto cpsat", 10
    yield _WEIGHTED, "cpsat", 30
    for side in 9, 10:
        yield _sansu("", side, count=8), "cpsat", 10


@benchmark
def variants(options: Namespace) -> Figures:
    """One board at a time, with every core."""
    for work, backends, seconds in _variants():
        for backend in backends.split():
            gridproof.solve("sansu", shuffled(3, 0, first=1), backend=backend)  # so that its worker is warm
            results = [
                gridproof.solve(work.puzzle, board, backend=backend, time_limit=seconds, **work.options)
                for board in work.boards
            ]
            times = [result.seconds for result in results]
            gaps = [f"{each.cost} (bound {each.lower_bound})" for each in results if each.status != "optimal"]
            figures = f"{len(results) - len(gaps)} of {len(results)} optimal; "
            figures += f"median {median(times):.2f} s, worst {max(times):.2f} s"
            yield f"{work.title}, `{backend}`, {seconds} s", "; ".join([figures, *gaps])


def _ablated(work: Work, choices: Sequence[str], backend: str = "sat,cpsat") -> Figures:
    """Each choice is what to leave out. The rows have the total time, and any boards that met the limit."""
    vary = {"without": ["", *choices]}
    result = gridproof.compare(
        work.puzzle, work.boards, backend=backend, vary=vary, time_limit=_ABLATION_SECONDS, **work.options
    )
    assert result.agree, result.disagreements
    for row in result.table:
        late = len(work.boards) - row["optimal"]
        figures = f"{row['total s']:.2f} s" + (
            f" ({late} late, {row['unknown']} with no plan)" if late else ""
        )
        yield f"{work.title}, without {row['without'] or 'nothing'}, `{row['backend']}`", figures


@benchmark
def ablation(options: Namespace) -> Figures:
    """Waves take the place of order and cuts, so those are also left out one at a time without waves."""
    yield from _ablated(_sansu("", 4), ["classes", "waves", "waves order", "waves cuts"])
    yield from _ablated(_sansu("", 7), ["histories"])
    yield from _ablated(_TORUS, ["seams"])
    yield from _ablated(_SWAPGAME, ["detours"])
    yield from _ablated(_waffles(), ["cycles"], "cpsat")
    yield from _ablated(_sansu(" modulo 17", 4, 17, count=2, moves="swap-king"), ["ends"])
    yield from _ablated(_shifts(4, 10), ["order", "arcs", "distance", "parity", "tracks"])
