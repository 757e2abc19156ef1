"""The verb that makes boards."""

from collections.abc import Iterator
from functools import partial
from typing import Unpack, overload

from gridproof.api.keywords import GenerateKeywords, optional_path, require_known, whole_number
from gridproof.api.observer import observer
from gridproof.api.pictures import Pictures, drawable, layout_for
from gridproof.api.request import reader_for, require_inputs_spared, start_search, warn_of_stand_ins
from gridproof.generating.generator import Generator, Order, read_template
from gridproof.io.files import require_no_file_name
from gridproof.io.instances import BoardLike, PathLike
from gridproof.io.puzzles import PuzzleLike
from gridproof.models import deadline
from gridproof.models.errors import InputError
from gridproof.render import svg as drawings
from gridproof.results import Generated

_MOST_BOARDS = 10_000_000
_MOST_MOVES = 100_000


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
        self._pictures = Pictures(svg=options.get("svg"))
        require_inputs_spared(self._pictures.paths, puzzle, board, options)
        order = Order(
            count=whole_number("the count", count, 1, _MOST_BOARDS),
            scramble=whole_number("the scramble", options.get("scramble"), 0, _MOST_MOVES),
            distance=whole_number("the distance", options.get("distance"), 0, _MOST_MOVES),
            from_givens=bool(options.get("from_givens")),
            tests=optional_path("tests", tests),
            notation=options.get("notation"),
        )
        search = start_search(options)
        with deadline.kept_by(search.clock):
            reader = reader_for(puzzle, options)
            if board is None and order.from_givens and reader.puzzle.board is None:
                raise InputError("--from-givens needs a BOARD, whose givens it drops")
            if board is None:
                observer().implied_board()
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
    """One seeded board, or with `count` or `tests` a list. If one cannot be made, the last says why."""
    try:
        made = list(Generation(puzzle, board, count, tests, options))
    except deadline.OutOfTime as late:
        made = [Generated(index=0, status="unknown", reason=str(late))]
    return made[0] if count is None and tests is None else made
