"""The verb that makes boards."""

import re
import secrets
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Unpack, overload

from gridproof.api.keywords import GenerateKeywords, optional_path, require_known, whole_number
from gridproof.api.observer import observer
from gridproof.api.pictures import Pictures, drawable, layout_for
from gridproof.api.request import inputs_of, reader_for, start_search, warn_of_stand_ins
from gridproof.generating.generator import Generator, Order, read_template
from gridproof.io.files import require_no_file_name
from gridproof.io.instances import BoardLike, PathLike
from gridproof.io.puzzles import PuzzleLike
from gridproof.models import deadline
from gridproof.models.errors import InputError, clipped
from gridproof.render import svg as drawings
from gridproof.results import Generated

_MOST_BOARDS = 10_000_000
_MOST_MOVES = 100_000
_SEEDS = 2**53  # as many as any reader of JSON tells apart
_SOLVER_SEEDS = 2**31


def _distances(given: int | range | str | None) -> range | None:
    """One distance, or several in a row."""
    if given is None:
        return None
    ends: Sequence[object] = given, given
    if isinstance(given, range) and given and given.step == 1:
        ends = given[0], given[-1]
    elif isinstance(given, str):
        parts = re.fullmatch(r"\s*([-+]?[0-9]{1,18})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,18})\s*)?", given)
        if parts is None:
            raise InputError(f"the distance {clipped(given)!r} is not of the form 4 or 0-5")
        ends = int(parts[1]), int(parts[2] or parts[1])
    first, last = (whole_number("the distance", end, 0, _MOST_MOVES) or 0 for end in ends)
    if first > last:
        raise InputError(f"the distances {given} run backwards; write {last}-{first}")
    return range(first, last + 1)


def _seed(given: int | None, is_secret: bool) -> int:
    """Tests with a seed that anyone knows, or can find by trying, would be no secret."""
    seed = whole_number("the seed", given, 0, _SEEDS - 1)
    if seed is not None:
        return seed
    return secrets.randbelow(_SEEDS) if is_secret else 0


class Generation:
    """`generate`, one board at a time, so that a command can print millions of them."""

    def __init__(
        self,
        puzzle: PuzzleLike,
        board: BoardLike | None,
        count: int | None,
        tests: PathLike | None,
        options: GenerateKeywords,
    ) -> None:
        require_known(options, GenerateKeywords)
        require_no_file_name(board)
        inputs = inputs_of(puzzle, board, options)
        self._pictures = Pictures(None, options.get("svg"), bool(options.get("force")), inputs)
        layout = options.get("layout")
        if layout not in (None, "kattis"):
            raise InputError(f"unknown layout {layout!r}; the only one is 'kattis'")
        order = Order(
            count=whole_number("the count", count, 1, _MOST_BOARDS),
            scramble=whole_number("the scramble", options.get("scramble"), 0, _MOST_MOVES),
            distance=_distances(options.get("distance")),
            from_givens=bool(options.get("from_givens")),
            tests=optional_path("tests", tests),
            notation=options.get("notation"),
            is_package=layout is not None,
            seed=_seed(options.get("seed"), is_secret=tests is not None),
        )
        self.seed = order.seed
        self.is_one_board = order.boards == 1 and count is None and tests is None
        search = start_search(options | {"seed": order.seed % _SOLVER_SEEDS})
        with deadline.kept_by(search.clock):
            reader = reader_for(puzzle, options)
            if reader.puzzle.is_rational:
                raise InputError(
                    "the cells may be any rational numbers, so none can be drawn at random; give --values"
                )
            if board is None:
                board = observer().implied_board()
            if board is None and order.from_givens and reader.puzzle.board is None:
                raise InputError("--from-givens needs a BOARD, whose givens it drops")
            self.generator = Generator(reader.puzzle, read_template(reader, board, search), order, search)
        self.layout = layout_for(self.generator.template)
        warn_of_stand_ins(self.generator.template, order.notation)

    def __iter__(self) -> Iterator[Generated]:
        """The boards. After the last, the picture of them all is written."""
        pictured = []
        for result in self.generator:
            boards = [result.board] if result.board else []
            if self._pictures.svg:
                pictured += boards
            yield drawable(result, partial(drawings.boards, boards, layout=self.layout))
        description = self.generator.template.puzzle.description
        self._pictures.write_svg(partial(drawings.boards, pictured, description, self.layout))


@overload
def generate(
    puzzle: PuzzleLike, board: BoardLike | None = None, *, count: int, **options: Unpack[GenerateKeywords]
) -> list[Generated]: ...
@overload
def generate(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    tests: PathLike,
    count: int | None = None,
    **options: Unpack[GenerateKeywords],
) -> list[Generated]: ...
@overload
def generate(
    puzzle: PuzzleLike, board: BoardLike | None = None, **options: Unpack[GenerateKeywords]
) -> Generated: ...
def generate(
    puzzle: PuzzleLike,
    board: BoardLike | None = None,
    *,
    count: int | None = None,
    tests: PathLike | None = None,
    **options: Unpack[GenerateKeywords],
) -> Generated | list[Generated]:
    """One seeded board, or with `count`, `tests` or several distances a list.

    If one cannot be made, the last says why.
    """
    try:
        made = list(Generation(puzzle, board, count, tests, options))
    except deadline.OutOfTime as late:
        made = [Generated(index=0, status="unknown", reason=str(late))]
    is_one_board = count is None and tests is None and len(_distances(options.get("distance")) or [None]) == 1
    return made[0] if is_one_board else made
