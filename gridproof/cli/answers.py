"""Give one answer in every form that was asked for: JSON, the contest format, a drawing, and pictures."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from gridproof.api.pictures import Pictures, scene_of
from gridproof.cli.output import note, report, show
from gridproof.io.instances import Instance
from gridproof.io.notation import in_notation
from gridproof.models.problem import MoveProblem
from gridproof.render import text
from gridproof.verify.results import Result


def announce(written: Iterable[Path]) -> None:
    for path in written:
        note(f"wrote {path}")


def give_answer(
    instance: Instance,
    result: Result,
    pictures: Pictures,
    as_json: bool,
    notation: str | None = None,
    output: str | None = None,
    has_steps: bool = False,
) -> None:
    """The pictures come first, so that a closed pipe does not lose them."""
    announce(pictures.write(instance, result, notation))
    problem, named, scene = (
        instance.problem,
        in_notation(result, notation),
        scene_of(instance, result, notation),
    )

    def steps() -> Iterable[str]:
        is_wanted = has_steps and result.board
        return (
            text.each_step(result, scene.labels, problem)
            if is_wanted and isinstance(problem, MoveProblem)
            else ()
        )

    if as_json:
        report(named, as_json, "")
        for step in steps():
            note(step)
    else:
        is_drawn = result.board is not None and output is None
        show(
            lambda: chain([text.answer(named, problem, instance.reading, output)], steps()),
            (lambda terminal: terminal.answer(scene, has_steps)) if is_drawn else None,
        )
