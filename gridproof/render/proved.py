"""What a certificate proves, written so that it can be read in only one way.

The certificate may be a stranger's. So a tile that is text is always in quotes, and all but the description
is in ASCII, where no letter looks like another. Only our own headings begin a line.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gridproof.models.shape import Rows, Shape, flatten
from gridproof.render import text
from gridproof.verify.results import Verification

_INDENT = " " * 4


def _block(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading}:", *(_INDENT + line for line in lines)]


def _board(heading: str, rows: Rows, blank: str = ".") -> list[str]:
    lines = [" ".join(blank if tile is None else json.dumps(tile) for tile in row) for row in rows]
    return _block(heading, lines)


def _key(key: str, value: Any) -> str:
    if key == "description":
        return f"{key} = {json.dumps(value, ensure_ascii=False)}  # not checked"
    return f"{key} = {json.dumps(value)}"


def _target(puzzle: Mapping[str, Any], start: Rows) -> list[str]:
    target = puzzle.get("target")
    if target is None:
        return []
    if target == "sorted":
        shape = Shape.of(start, puzzle.get("holes"))
        target = shape.fold(sorted(tile for tile in shape.unfold(start) if tile is not None))
    return _board("target", target, blank="?")


def _kind_of_tiles(puzzle: Mapping[str, Any], start: Rows) -> Iterator[str]:
    if any(isinstance(tile, str) and tile != puzzle.get("holes") for tile in flatten(start)):
        yield "tiles: text, not numbers"
        if puzzle.get("target") == "sorted":
            yield 'sorted: by Unicode code point, so "10" comes before "2", and "Z" before "a"'


def _answer(result: Verification) -> Iterator[str]:
    if result.metric:
        yield f"metric: {text.METRICS[result.metric]}"
    if result.moves:
        yield f"moves: {' '.join(result.moves)}"
    if result.distances is not None:
        yield f"boards at each distance, from 0: {' '.join(map(str, result.distances)) or 'none'}"
        yield f"boards that reach no goal: {result.unreachable}"
    if result.board:
        yield from _board("final board" if result.distances is None else "a hardest board", result.board)
    yield f"reductions: {' '.join(result.reductions or ['none'])}"


def verdict(result: Verification) -> str:
    """One line."""
    if not result.verified:
        return f"rejected: {result.reason}"
    claim = text.claim(result, names_metric=False)
    return f"verified: {claim}: {result.reason}" if result.reason else f"verified: {claim}"


def verification(result: Verification) -> str:
    """The verdict on a certificate, and the puzzle that it is about, which the reader must still confirm."""
    puzzle = result.puzzle or {}
    start = result.start or []
    lines = [
        text.one_line(verdict(result)),
        *_block("puzzle", [_key(key, value) for key, value in puzzle.items()]),
        *_kind_of_tiles(puzzle, start),
        *_board("start", start),
        *_target(puzzle, start),
    ]
    if result.verified:
        lines += _answer(result)
    return "\n".join(lines)


def readme(result: Verification) -> str:
    """For whoever opens the certificate's file."""
    alone = """\
Or, with nothing but Python 3.10 or later, and a checker that you can read:

    python3 -I -S check.pyz FILE

`gridproof checker -o check.pyz` writes that. Do not take it from whoever made this certificate."""
    full = "Its formula is one of gridproof's models, so the small checker cannot check it alone."
    return f"""\
This is a certificate from gridproof. It claims: {text.claim(result, names_metric=False)}.

The puzzle and its starting board are in certificate.json. Nothing checks this README, so go by what the
check prints, and see that the puzzle and the start are the ones that you have in mind.

To check it, where FILE is this zip file:

    gridproof verify FILE

{alone if result.standalone else full}
"""


def trusted(files: Sequence[Mapping[str, Any]]) -> str:
    """A table of the files whose code ran, and their totals."""
    total = {key: sum(file[key] for file in files) for key in ("lines", "used")}
    rows = [*files, {"file": f"in {len(files)} files", **total}]
    lines = [f"{row['lines']:>6,} {row['used']:>6,}  {row['file']}" for row in rows]
    heading = "trusted, with Python itself; used lines are those outside functions that never ran"
    if any(file["file"].endswith("compiler.py") for file in files):
        heading = heading.replace("Python itself", "Python, numba and LLVM")
    return "\n".join(_block(heading, [" lines   used", *lines]))
