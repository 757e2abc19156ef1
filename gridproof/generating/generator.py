"""Seeded boards for setters and teachers, and a judge's tests made of them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from gridproof.generating import kattis
from gridproof.generating.givens import NoBoard, answered, fewest_givens, only_fill, random_fill
from gridproof.generating.scrambles import Scrambler
from gridproof.io.instances import BoardLike, Instance, InstanceReader
from gridproof.io.notation import in_notation
from gridproof.io.outputs import make_folder, write_whole
from gridproof.io.writing import written
from gridproof.models import deadline, values
from gridproof.models.errors import CheckFailed, InputError, counted
from gridproof.models.problem import MoveProblem
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows, Shape
from gridproof.render import text
from gridproof.results import Generated
from gridproof.solving.search import Search, Unfinished, has_answer
from gridproof.solving.solve import solve
from gridproof.verify.results import Result

TESTS_BY_DEFAULT = 10
_GLANCE = 1000  # the effort that goes into seeing whether a size has a fill
_PATIENCE = 20  # repeats in a row, for each board so far, before the boards count as used up


@dataclass(frozen=True)
class Order:
    """Which boards are wanted. With `tests`, a folder, each is written there with its answer."""

    count: int | None = None
    scramble: int | None = None
    distance: range | None = None
    from_givens: bool = False
    tests: Path | None = None
    notation: str | None = None
    is_package: bool = False  # whether the tests are laid out for Kattis
    seed: int = 0

    def __post_init__(self) -> None:
        if self.scramble is not None and self.distance is not None:
            raise InputError("choose --scramble or --distance, not both")
        if self.is_package and not self.tests:
            raise InputError("--as kattis lays out tests, so it needs --tests DIR")
        if self.is_package and self.tests:
            kattis.require_short_name(self.tests)

    @property
    def boards(self) -> int:
        """How many to make."""
        return self.count or (TESTS_BY_DEFAULT if self.tests else len(self.distance or [None]))

    def distance_of(self, index: int) -> int | None:
        """The distances rise evenly through the range, and the last board has the greatest."""
        if self.distance is None:
            return None
        if self.boards >= len(self.distance):
            return self.distance[index * len(self.distance) // self.boards]
        steps = self.boards - 1
        return self.distance[index * (len(self.distance) - 1) // steps if steps else -1]


def read_template(reader: InstanceReader, board: BoardLike | None, search: Search) -> Instance:
    """What gives the shape and the tiles.

    A fill of no size gets its usual size if that has an answer, and else the least from 3x3 that has one.
    """
    puzzle = reader.puzzle
    if puzzle.is_fill and board is None and puzzle.board is None and puzzle.size is None:
        glance = search.aside().but(workers=1, effort=_GLANCE)
        shapes = [Shape(side, side) for side in range(3, 10)]
        if puzzle.usual_size:
            shapes.insert(0, Shape.parse(puzzle.usual_size))
        for shape in shapes:
            with suppress(InputError):
                instance = reader.instance(shape.fold([None] * shape.size))
                if glance.settle(instance.problem, until=has_answer).status != "impossible":
                    return instance
    return reader.instance(board, needs_board=False)


class Generator:
    """Iterating makes the boards of an order, which have the shape and the tiles of `template`.

    `genre` is the puzzle before an instance gave it any parameters. Those go with every board that is made.
    """

    def __init__(self, genre: Puzzle, template: Instance, order: Order, search: Search) -> None:
        self.template = template
        params = template.puzzle.params
        self._params = {name: value for name, value in params.items() if genre.params.get(name) != value}
        self._order = order
        self._search = search
        self._reader = InstanceReader(template.puzzle)
        self._random = Random(order.seed)
        self._seen: set[int] = set()
        self._may_repeat = False
        self._distance = order.distance_of(0)  # of the board that is being made
        self.made = 0
        self.unproved = 0  # tests whose answer is not proved optimal
        self.lists_swaps = order.is_package and kattis.asks_for_swaps(template.problem)
        self._require_possible()
        if order.tests:
            files = order.tests.glob("data/**/*" if order.is_package else "*")
            if any(path.suffix.lower() in (".in", ".ans") for path in files):
                raise InputError(f"{order.tests} holds tests already; choose another folder")
            if order.is_package and (order.tests / "problem.yaml").exists():
                raise InputError(f"{order.tests} holds a problem already; choose another folder")
            make_folder(order.tests)
        if order.tests and order.is_package:
            kattis.write_package(order.tests, template, order.notation)

    def _require_possible(self) -> None:
        puzzle, order = self.template.puzzle, self._order
        if puzzle.is_fill and (order.scramble is not None or order.distance is not None):
            raise InputError("--scramble and --distance count moves, and this is a fill puzzle")
        if order.from_givens and not puzzle.is_fill:
            raise InputError("--from-givens drops givens, and this is a move puzzle, which has none")
        if order.from_givens and not puzzle.keep_givens:
            raise InputError("--from-givens drops givens, and with keep_givens = false a board has none")
        if self._reader.grounder.names_start and puzzle.keep_givens:
            raise InputError(
                "boards cannot be generated for rules that name `start`, as they differ for each"
            )

    def text(self, board: Rows) -> str:
        """The board as text that reads back, whether or not the size is given again."""
        if self._params:
            return json.dumps({"board": board, "params": self._params})
        readers = [self._reader.read, InstanceReader(self.template.puzzle.replace(size=None)).read]
        return written(board, readers, self.template.reading.is_packed)

    @cached_property
    def _scrambler(self) -> Scrambler:
        assert isinstance(self.template.problem, MoveProblem)
        return Scrambler(self.template.problem, self._random)

    def _drawn(self, search: Search) -> Sequence[int | None]:
        """The code of each tile of a new board, or None for a blank."""
        problem, random = self.template.problem, self._random
        if isinstance(problem, MoveProblem):
            if self._distance is not None:
                return self._scrambler.at_distance(search, self._distance)
            if self._order.scramble is not None:
                return self._scrambler.scrambled(search, self._order.scramble)
            return self._scrambler.random(search)
        if not self.template.puzzle.keep_givens:  # a board to repair
            return [problem.values[random.randrange(values.size(problem.values))] for _ in problem.givens]
        if self._order.from_givens:
            return fewest_givens(problem, only_fill(problem, search), problem.givens, search, random)
        fill = random_fill(problem, search, random)
        return fewest_givens(problem, fill, fill, search, random)

    def _new(self, search: Search) -> Instance:
        """One that has not been drawn before, until none such turns up. Only tests may never repeat."""
        refusal = ""
        for _ in range(_PATIENCE * (len(self._seen) + 5)):
            if search.overdue:
                raise Unfinished(search.overdue)
            board = self.template.problem.rows_with_blanks(self._drawn(search))
            key = hash(repr(board))
            if key in self._seen and not self._may_repeat:
                continue
            try:
                with deadline.kept_by(search.clock):
                    instance = self._reader.instance(board)
            except InputError as error:
                refusal = f"; others failed `require`: {error}"
                continue
            self._seen.add(key)
            return instance
        if self._distance is not None and self._distance + 1 in (self._order.distance or ()):
            self._distance += 1  # the boards at this distance are used up, so the next takes their place
            return self._new(search)
        if self._order.tests or self._may_repeat or not self._seen:
            raise Unfinished(f"only {counted(len(self._seen), 'distinct board')} turned up{refusal}")
        self._may_repeat = True
        return self._new(search)

    def _answer(self, instance: Instance, search: Search) -> Result | None:
        """The board's answer, where one is needed. A test's is found on one core, so that it repeats."""
        distance = self._distance
        if distance is None:
            is_needed = self._order.tests or not instance.puzzle.keep_givens
            settles_by_time = instance.puzzle.settle_after is not None and not search.has_limit
            on_one_core = search.but(workers=1) if settles_by_time else search.repeating()
            return answered(solve(instance, on_one_core)) if is_needed else None
        if self._order.tests:
            search = search.repeating()
        result = search.settle(instance.problem)
        if result.status in ("solved", "unknown"):
            raise Unfinished(f"no board was proved to be at distance {distance}: {result.reason}")
        if result.cost != distance:
            raise CheckFailed(f"a board that was to be at distance {distance} has the optimum {result.cost}")
        return result

    def _write_test(self, tests: Path, number: int, instance: Instance, result: Result) -> None:
        order = self._order
        digits = max(2, len(str(order.boards)))
        name = str(number).zfill(digits)
        folder = tests
        if order.is_package:
            folder /= kattis.SAMPLE if number == 1 and order.boards > 1 else kattis.SECRET
        output = "moves" if self.lists_swaps else None
        answer = text.answer(in_notation(result, order.notation), instance.problem, instance.reading, output)
        write_whole(folder / f"{name}.ans", f"{answer}\n".encode())
        write_whole(folder / f"{name}.in", f"{self.text(instance.reading.rows)}\n".encode())
        if result.status == "solved" and result.cost is not None:
            self.unproved += 1
        if order.is_package:
            are_optimal = result.cost is not None and not self.unproved
            kattis.write_settings(tests, instance.problem, are_optimal)

    def __iter__(self) -> Iterator[Generated]:
        """Each board has the whole time limit. If one cannot be made, the last result says why."""
        order, progress = self._order, self._search.progress
        progress.total = order.boards if order.boards > 1 else None
        try:
            for index in range(order.boards):
                if self._distance is not None:
                    self._distance = max(self._distance, order.distance_of(index) or 0)
                instance = self._new(self._search.aside().anew())
                result = self._answer(instance, self._search.aside().anew())
                if order.tests and result:
                    self._write_test(order.tests, index + 1, instance, result)
                progress.done = self.made = index + 1
                yield Generated(
                    index=index,
                    status="solved" if order.distance is None else "optimal",
                    board=instance.reading.rows,
                    cost=self._distance,
                    params=self._params or None,
                    seed=order.seed,
                )
        except NoBoard as proof:
            yield Generated(index=self.made, status="impossible", reason=str(proof))
        except (Unfinished, deadline.OutOfTime) as stop:
            yield Generated(index=self.made, status="unknown", reason=str(stop))
