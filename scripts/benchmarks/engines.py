"""What each engine is worth: a puzzle that it is there for, solved with it and without it."""

import json
import shlex
from argparse import Namespace
from collections.abc import Sequence
from random import Random

import tomli_w

from benchmarks.boards import completion
from benchmarks.comparing import BIMAGIC, bimagic_completion
from benchmarks.cubes import shuffled_cube
from benchmarks.harness import SCRATCH, Figures, as_text, benchmark, run, shuffled
from benchmarks.routing import sliding_boards

_SECONDS = 3
_DIRECT = "--backend direct"


def _nearly_sorted(side: int, step: int = 2) -> list[list[int]]:
    board = [[row * side + column for column in range(side)] for row in range(side)]
    for place in range(0, side - 1, step):
        board[place][place], board[place][place + 1] = board[place][place + 1], board[place][place]
    return board


def _puzzle(name: str, **keys: object) -> str:
    (SCRATCH / f"{name}.toml").write_text(tomli_w.dumps(keys))
    return shlex.quote(str(SCRATCH / f"{name}.toml"))


def _work() -> list[tuple[str, str, str, Sequence[Sequence[int | None]]]]:
    """Each engine, its work in words, the command, and the board."""
    cube, turned = shuffled_cube(3, is_coloured=True, seed=0)
    rubik = _puzzle("cube", **cube.to_dict())
    larger_cube, stirred = shuffled_cube(4, is_coloured=True, seed=0)
    revenge = _puzzle("revenge", **larger_cube.to_dict())
    slid = next(sliding_boards(6))
    colours = _puzzle("colours", moves="shift", target="sorted")
    until_magic = _puzzle("magic", moves="shift", rules=["equal(sum(line) for line in lines)"])
    no_layout = _puzzle("none", moves="shift", rules=["r1c1 * r1c2 == 17"])
    slide = _puzzle("slide", moves="swap", guard="a == 0", rules=["cells[-1] == 2"])
    slider = [[1] * 20 for _ in range(20)]
    slider[0][0], slider[-1][-1] = 2, 0
    two_colours = [[tile // 50 for tile in row] for row in shuffled(10, 1)]
    centred = [[1 if row == column == 2 else None for column in range(5)] for row in range(5)]
    large_tiles = [Random(0).sample(range(10**17, 10**17 + 99), 8)]
    return [
        ("squares", "An empty magic square of order 200", "solve magic --size 200", []),
        ("value-swaps", "A magic square of order 21, half given", "solve magic", completion(21, 0.5, 0)),
        ("set-count", "Count those of order 5 round a 1, in 10 s", "count magic --time-limit 10", centred),
        (
            "set-search",
            "A bimagic square of order 8",
            f"solve magic --rule '{BIMAGIC}'",
            bimagic_completion(0),
        ),
        ("counter", "Count the pandiagonal squares of order 5", "count pandiagonal --size 5", []),
        ("enumeration", "Repair a 4×4 board", "solve repair", shuffled(4, 0, 1)),
        ("backtracking", "An empty sudoku", "solve sudoku --size 9", []),
        ("dijkstra", "One tile slid across 20×20", f"solve {slide}", slider),
        ("shift-search", "4×4 Shift It", "solve shiftit", shuffled(4, 0)),
        ("swap-search", "9×9 sansu", "solve sansu --set modulus=9", shuffled(9, 0, 1)),
        ("pattern-search", "4×4 `twiddle`", "solve twiddle", shuffled(4, 0)),
        (
            "goal-search",
            "Shifts to a goal that has no layout",
            f"solve {no_layout} {_DIRECT}",
            shuffled(4, 0),
        ),
        ("deepening", "18×18 `swapgame`, nearly sorted", f"solve swapgame {_DIRECT}", _nearly_sorted(18)),
        ("glance", "60×60 `swapgame`, one swap from sorted", "solve swapgame", _nearly_sorted(60, step=60)),
        ("a-star", "Costs past 64 bits", "solve swapgame --size 1x8 --move-cost a*b", large_tiles),
        ("shift-sort", "60×60 Shift It", "solve shiftit", shuffled(60, 0)),
        ("swap-sort", "45×45 `swapgame`", "solve swapgame", shuffled(45, 0)),
        ("product", "6×6 `twiddle` at once", "solve twiddle --backend constructive", shuffled(6, 0)),
        ("swap-beam", "20×20 sansu", "solve sansu --set modulus=20", shuffled(20, 0, 1)),
        ("colour-beam", "10×10 shifts in two colours", f"solve {colours}", two_colours),
        ("shift-beam", "6×6 Shift It", "solve shiftit", shuffled(6, 0)),
        ("weaving", "16×16 Shift It", "solve shiftit", shuffled(16, 0)),
        ("route-beam", "6×6 `swapgame`", "solve swapgame", shuffled(6, 0)),
        ("fitted-beam", "Rubik's cube", f"solve {rubik}", turned),
        ("self-play", "6×6 `twiddle`", "solve twiddle", shuffled(6, 0)),
        ("round-trips", "6×6 shifts that need the 0", "solve shiftit --guard '0 in moved'", slid),
        ("factorising", "A cube of side 4", f"solve {revenge}", stirred),
        ("layouts", "5×5, shifted until magic", f"solve {until_magic}", shuffled(5, 0, 1)),
    ]


def _outcome(command: str, board: str) -> str:
    verb, *words = shlex.split(command)  # which may set another limit
    done = run(verb, "--time-limit", _SECONDS, *words, "--json", board=board)
    result = json.loads(done.output)
    if result["status"] == "error":
        return "refused"
    has_cost = result["status"] == "solved" and result.get("cost") is not None
    return f"`solved` at {result['cost']:,}" if has_cost else f"`{result['status']}` in {done.seconds:.2f} s"


@benchmark
def engines(options: Namespace) -> Figures:
    """Whole processes. An engine that nothing misses is to be deleted."""
    for name, work, command, rows in _work():
        board = as_text(rows) if rows else ""
        _outcome(command, board)  # compiles, if need be
        with_it, without_it = _outcome(command, board), _outcome(f"{command} --without {name}", board)
        yield f"`{name}`: {work}", f"{with_it}; without it, {without_it}"
    squares = '{"board": [[8, null, 6], [null, 5, null], [null, null, null]]}\n' * 2000
    boards = "".join(json.dumps({"board": shuffled(3, seed, 1)}) + "\n" for seed in range(2000))
    for name, puzzle, lines in ("lo-shu", "magic", squares), ("breadth-first", "sansu", boards):
        usual = run("batch", puzzle, "-", board=lines).seconds
        longer = run("batch", puzzle, "-", "--without", name, board=lines).seconds
        yield (
            f"`{name}`: A batch of 2,000 3×3 `{puzzle}` boards",
            f"{usual:.2f} s; without it, {longer:.2f} s",
        )
