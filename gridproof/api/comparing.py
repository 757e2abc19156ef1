"""The verb that runs a batch for each variant of a puzzle and each back end."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Unpack, cast
from zlib import crc32

from gridproof.api.batching import as_boards, assignment_of
from gridproof.api.keywords import (
    AnswerKeywords,
    CrosscheckKeywords,
    PuzzleKeywords,
    optional_path,
    require_known,
)
from gridproof.api.observer import observer
from gridproof.api.overrides import as_list
from gridproof.api.pictures import Pictures, drawable
from gridproof.api.request import inputs_of, start_search
from gridproof.batching.comparison import COLUMNS, Series, as_csv, compared
from gridproof.batching.inputs import Inputs
from gridproof.batching.run import require_sound, solve_all
from gridproof.io.clues import names_in, require_used
from gridproof.io.instances import BoardLike, PathLike
from gridproof.io.outputs import make_folder, require_apart, require_replaceable, write_whole
from gridproof.io.puzzles import PuzzleLike, load
from gridproof.models.errors import InputError
from gridproof.models.puzzle import Puzzle
from gridproof.render import charts
from gridproof.results import Comparison
from gridproof.solvers.schedule.registry import CPSAT, SAT

_OPTIONS = CrosscheckKeywords.__optional_keys__
_SETTINGS = _OPTIONS - PuzzleKeywords.__optional_keys__  # which leave the puzzle as it is


def _named(puzzles: Sequence[PuzzleLike]) -> dict[str, Puzzle]:
    """Each by the name of its preset or its file, or else by its place."""
    named: dict[str, Puzzle] = {}
    for place, puzzle in enumerate(puzzles, 1):
        is_name = isinstance(puzzle, str | os.PathLike) and "\n" not in str(puzzle)
        name = Path(str(puzzle)).stem if is_name else "puzzle"
        named[f"{name} #{place}" if name in named else name] = load(puzzle)
    return named


def _parameters_of(puzzle: Puzzle, options: AnswerKeywords) -> set[str]:
    changed = assignment_of(puzzle, {**options, "params": None}).puzzle
    return {*names_in(changed), *changed.params, *changed.defaults}


def _choices(vary: Any, parameters: set[str]) -> dict[str, list[Any]]:
    if not isinstance(vary, Mapping):
        raise InputError("vary must map the names of parameters to lists of values")
    require_used([name for name in vary if name not in _OPTIONS], parameters, parameters)
    choices = {name: [*each] if isinstance(each, range) else as_list(each) for name, each in vary.items()}
    for name, values in choices.items():
        if name in COLUMNS:
            raise InputError(f"--vary {name}: the results have a column of that name; rename the parameter")
        if not values or len(set(map(str, values))) < len(values):
            raise InputError(f"--vary {name} needs some values, and each only once")
    return choices


def _variants(
    puzzles: Mapping[str, Puzzle], vary: Any, options: AnswerKeywords
) -> Iterator[tuple[dict[str, Any], Puzzle, AnswerKeywords]]:
    """Each with its heading and its options. A puzzle is not varied by a parameter that only others have."""
    known = {name: _parameters_of(puzzle, options) for name, puzzle in puzzles.items()}
    parameters = set[str]().union(*known.values())
    choices = _choices(vary, parameters)
    for name, puzzle in puzzles.items():
        unused = parameters - known[name]
        for values in product(*([None] if key in unused else choices[key] for key in choices)):
            varied = dict(zip(choices, values))
            given = {**(options.get("params") or {}), **{k: varied[k] for k in varied if k in parameters}}
            changes = {key: value for key, value in varied.items() if key not in parameters}
            changes["params"] = {key: value for key, value in given.items() if key not in unused}
            yield {"puzzle": name, **varied}, puzzle, cast(AnswerKeywords, {**options, **changes})


def _file_name(name: str) -> str:
    """The name is readable, and the digest keeps apart those that differ only in what is left out of it."""
    plain = re.sub(r"[^a-z0-9=_-]", "_", name.replace(" ", "-"))
    return (
        plain
        if plain == name.replace(" ", "-") and len(plain) < 100
        else f"{plain[:80]}-{crc32(name.encode()):08x}"
    )


def _batches(
    puzzles: Mapping[str, Puzzle],
    backends: Sequence[str],
    vary: Any,
    prove: Path | None,
    options: AnswerKeywords,
) -> list[Series]:
    batches = []
    asked: dict[str, Series] = {}
    for heading, puzzle, own in _variants(puzzles, vary, options):
        assignment = replace(assignment_of(puzzle, own), stats=True)
        question = {
            key: None if key in _SETTINGS - {*assignment.puzzle.params} else heading[key] for key in heading
        }
        for backend in backends:
            search = start_search({**own, "backend": backend})
            batches.append(Series({**heading, "backend": backend}, str(question), assignment, search))
        proving = Series({**question, "backend": "prove"}, str(question), assignment, start_search(options))
        asked[proving.question] = proving
    if prove:
        for series in asked.values():
            folder = prove / _file_name(series.name.removesuffix(" prove")) if len(asked) > 1 else prove
            batches.append(replace(series, assignment=replace(series.assignment, certificates=folder)))
    return batches


def _journals(batches: Sequence[Series], folder: Path, csv: Path | None, resume: bool) -> list[Path]:
    """A file for each batch. Those of an earlier run go only if that came as far as this CSV."""
    journals = [folder / f"{_file_name(series.name)}.jsonl" for series in batches]
    for journal in [] if resume else filter(Path.exists, journals):
        if not (csv and csv.exists() and csv.stat().st_mtime >= journal.stat().st_mtime):
            raise InputError(
                f"{folder} holds earlier runs; finish them with --resume, or choose another name"
            )
    for journal in [] if resume else journals:
        journal.unlink(missing_ok=True)
    make_folder(folder)
    return journals


def compare(
    puzzle: PuzzleLike,
    boards: os.PathLike[str] | Iterable[BoardLike],
    *,
    backend: str | Sequence[str] | None = None,
    vary: Mapping[str, Any] | None = None,
    against: PuzzleLike | Sequence[PuzzleLike] | None = None,
    csv: PathLike | None = None,
    svg: PathLike | None = None,
    output: PathLike | None = None,
    resume: bool = False,
    prove: PathLike | None = None,
    scheduler: str | None = None,
    force: bool = False,
    **options: Unpack[CrosscheckKeywords],
) -> Comparison:
    """Every board on every back end, for each puzzle and each value in `vary` of a parameter or an option.

    The folder `output` keeps each batch's results as they come, for `resume`. By default it is beside `csv`.
    """
    require_known(options, CrosscheckKeywords)
    keywords = cast(AnswerKeywords, options)
    table, folder, certificates = map(optional_path, ("csv", "output", "prove"), (csv, output, prove))
    pictures = Pictures(None, svg, force, spared=())
    if table:
        require_replaceable(table, [".csv"], force)
    runs = folder or (table.with_suffix(".runs") if table and not table.is_char_device() else None)
    if resume and not runs:
        raise InputError("--resume finishes the runs that were kept, so it needs --csv FILE or -o DIR")
    written = [path for path in (table, runs, certificates, *pictures.paths) if path]
    puzzles = [puzzle, *as_list(against)]
    for each in puzzles:
        require_apart(written, inputs_of(each, None, options))
    backends = " ".join(map(str, as_list(backend))).replace(",", " ").split() or [CPSAT, SAT]
    batches = _batches(_named(puzzles), [*dict.fromkeys(backends)], vary or {}, certificates, keywords)
    for series in batches:
        require_sound(series.assignment, series.search, runs, resume)
    given = as_boards(boards)
    with observer().reading(*given):
        inputs = Inputs(given, batches[0].assignment.reader(), spared=written)
    count = sum(1 for _ in inputs)
    progress = observer().progress()
    progress.total, progress.unit = count * len(batches), "runs"
    journals = _journals(batches, runs, None if folder else table, resume) if runs else [None] * len(batches)
    for series, journal in zip(batches, journals):
        search = replace(series.search, progress=progress)
        solve_all(series.assignment, inputs, search, series.add, journal, resume and bool(journal), scheduler)

    result = compared(batches)
    if table:
        write_whole(table, as_csv(result.runs).encode())
        observer().wrote(table)
    times = {series.name: series.seconds_of_settled for series in batches}
    draw = partial(charts.solved_against_time, times, count)
    pictures.write_svg(draw)
    return drawable(result, draw)
