"""Other people's Shift It solvers, given by the paths of their programs. Their start-up is left out."""

import re
import subprocess
from collections.abc import Sequence
from itertools import product
from time import perf_counter

from benchmarks.boards import Board
from benchmarks.harness import SCRATCH
from gridproof.models.shape import Shape, flatten
from gridproof.models.structure.shifts import Shifts


def loopsolver(jar: str, boards: Sequence[Board], *flags: str) -> list[tuple[int, float]]:
    """The length and the seconds for each board. The first is solved once before, to make the tables."""
    words = ["java", "-jar", jar, *flags, "-interactive"]
    solved = []
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=SCRATCH
    ) as java:
        assert java.stdin and java.stdout
        for board in [boards[0], *boards]:
            started = perf_counter()
            print("".join(chr(ord("A") + tile) for tile in flatten(board)), file=java.stdin, flush=True)
            amounts = re.findall(r"\d[UL](\d?)", java.stdout.readline())
            solved.append((sum(int(amount or 1) for amount in amounts), perf_counter() - started))
    return solved[1:]


def _block(heading: str, cells: Sequence[int]) -> str:
    """A permutation of the tiles, as twsearch's files write it."""
    return f"{heading}\nTILES\n{' '.join(str(cell + 1) for cell in cells)}\nEnd\n"


def _symmetries(side: int) -> dict[str, list[int]]:
    """Those that generate all of a square torus's, under names by which twsearch knows them as rotations."""
    places = list(product(range(side), repeat=2))
    return {
        "Sv": [row * side + (column + 1) % side for row, column in places],
        "Qv": [column * side + side - 1 - row for row, column in places],
        "Tv": [column * side + row for row, column in places],
    }


def twsearch(program: str, boards: Sequence[Board], threads: int) -> list[tuple[int, float]]:
    """The length and the seconds for each board. All are solved once before, to grow a 4 GB table."""
    shifts = Shifts(Shape.of(boards[0]), {})
    cells = range(shifts.shape.size)
    moves = [
        _block(f"Move {chr(ord('A') + line)}", shifts.play(cells, [(line, 1)]))
        for line in range(len(shifts.lines))
    ]
    moves += [_block(f"Move {name}", cells) for name, cells in _symmetries(shifts.shape.width).items()]
    puzzle = f"Name Loopover\nSet TILES {len(cells)} 1\n{_block('Solved', cells)}{''.join(moves)}"
    (SCRATCH / "loopover.tws").write_text(puzzle)
    scrambles = [_block("Scramble S", flatten(board)) for board in [*boards, *boards]]
    (SCRATCH / "boards.scr").write_text("".join(scrambles))
    words = [program, "-q", "-M", "4096", "-t", str(threads), "--nowrite", "loopover.tws", "boards.scr"]
    printed = subprocess.run(words, capture_output=True, text=True, cwd=SCRATCH, check=True).stdout
    found = re.findall(r"Found \d+ solutions? max depth (\d+) .* in ([\d.e-]+)", printed)
    return [(int(length), float(seconds)) for length, seconds in found[-len(boards) :]]
