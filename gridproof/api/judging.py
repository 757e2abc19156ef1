"""The verbs that judge someone else's answers."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Unpack

from gridproof.api.keywords import AnswerKeywords, as_path, require_known
from gridproof.api.observer import observer
from gridproof.api.pictures import Pictures
from gridproof.api.request import answering, begin, inputs_of, reader_for, start_search
from gridproof.io.instances import BoardLike, PathLike
from gridproof.io.notation import in_notation
from gridproof.io.puzzles import PuzzleLike
from gridproof.models.errors import InputError, clipped
from gridproof.render.scene import Scene
from gridproof.results import Judgement, Ruling
from gridproof.solving.metric import with_metric
from gridproof.solving.search import DEFAULT_SECONDS


@answering(Judgement, verdict="unknown")
def check(
    puzzle: PuzzleLike,
    board: BoardLike | None,
    answer: BoardLike,
    *,
    require_optimal: bool = False,
    strict: bool = False,
    html: PathLike | None = None,
    force: bool = False,
    stats: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Judgement:
    """Judge an answer in the contest format, given as text or as a file's path, or else as rows or moves.

    With `strict`, it must be in just that format. `html` is a page that plays it, up to its first bad move.
    """
    from gridproof.judging.check import check as check_answer
    from gridproof.judging.replaying import playable

    pictures = Pictures(html, None, force, inputs_of(puzzle, board, options, answer))
    instance, search = begin(puzzle, board, options, AnswerKeywords)
    pictures.require_room(instance)
    notation = options.get("notation")
    claim, judgement = check_answer(
        instance, search, answer, require_optimal, notation, strict, observer().warn
    )
    if pictures.paths:
        played, failure = playable(instance.problem, claim, judgement)
        pictures.write_answer(Scene(instance, played, notation, failure))
    return with_metric(in_notation(judgement, notation), instance)


def rule(
    puzzle: PuzzleLike,
    board: BoardLike,
    output: BoardLike,
    own: BoardLike | None,
    *,
    require_optimal: bool = False,
    **options: Unpack[AnswerKeywords],
) -> Ruling:
    """For `check --as`: the ruling on a contestant's output, beside the jury's own answer."""
    from gridproof.judging.jury import Jury

    instance, search = begin(puzzle, board, options, AnswerKeywords)
    return Jury(instance, search, require_optimal, options.get("notation")).rule(output, own)


def _as_command(command: Sequence[PathLike]) -> list[str]:
    are_words = isinstance(command, list | tuple) and all(
        isinstance(word, str | os.PathLike) for word in command
    )
    if not are_words or not command:
        raise InputError(
            f"the command must be a list of words, such as ['./a.out'], not {clipped(repr(command))}"
        )
    return [os.fspath(word) for word in command]


def judge(
    puzzle: PuzzleLike,
    tests: PathLike | Iterable[PathLike],
    command: Sequence[PathLike],
    *,
    require_optimal: bool = False,
    each: Callable[[Ruling], object] | None = None,
    **options: Unpack[AnswerKeywords],
) -> list[Ruling]:
    """Run the command on each test, and rule on what it prints. This is not a sandbox.

    `time_limit` is the program's, for each test. `each` is given the rulings as they are made.
    """
    from gridproof.judging import running
    from gridproof.judging.jury import Jury

    require_known(options, AnswerKeywords)
    words = _as_command(command)
    paths = [tests] if isinstance(tests, str | os.PathLike) else tests
    files = running.find_tests(as_path("a test", path) for path in paths)
    search = start_search(options)
    seconds = search.clock.limit if options.get("time_limit") else running.DEFAULT_SECONDS
    search = search.but(clock=search.clock.anew(DEFAULT_SECONDS))
    reader = reader_for(puzzle, options)
    instances = [reader.instance(Path(file)) for file in files]  # first, so that a bad test wastes no run
    search.progress.total = len(files)
    rulings = []
    for file, instance in zip(files, instances):
        observer().prepared(instance)
        jury = Jury(instance, search.aside(), require_optimal, options.get("notation"), shows_optimum=True)
        rulings.append(running.run_test(jury, file, words, seconds))
        search.progress.done = len(rulings)
        if each:
            each(rulings[-1])
    return rulings
