"""`--html`, `--svg`, and results that draw themselves in Jupyter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from gridproof.io.boards import Reading
from gridproof.io.files import require_writable, write_whole
from gridproof.io.instances import Instance
from gridproof.io.notation import in_notation
from gridproof.models.errors import InputError
from gridproof.models.grounding import ground_puzzle
from gridproof.models.puzzle import Puzzle
from gridproof.models.shape import Rows
from gridproof.render import svg
from gridproof.render.page import MAX_CELLS, page
from gridproof.render.scene import Scene
from gridproof.results import Census
from gridproof.verify.results import Report, Result, Verification

R = TypeVar("R", bound=Report)

_MOST_CELLS_IN_NOTEBOOK = 2500


def scene_of(instance: Instance, result: Result, notation: str | None = None) -> Scene:
    labels = in_notation(result, notation).moves or ()
    return Scene(instance.problem, instance.reading.rows, result, labels, instance.puzzle.description)


def instance_of(proved: Verification) -> Instance:
    """What a verified certificate is about."""
    puzzle, start = Puzzle(**proved.puzzle or {}), proved.start or []
    return Instance(puzzle, Reading(start), ground_puzzle(puzzle, start))


def drawing(result: R, draw: Callable[[], str | None]) -> R:
    object.__setattr__(result, "_draw", draw)
    return result


def for_notebook(instance: Instance, result: Result, notation: str | None = None) -> str | None:
    is_small = instance.problem.shape.size <= _MOST_CELLS_IN_NOTEBOOK
    return svg.answer(scene_of(instance, result, notation)) if is_small else None


@dataclass(frozen=True)
class Pictures:
    """The files that were asked for. They are tried before the work is done, rather than after."""

    html: Path | None = None
    svg: Path | None = None

    def __post_init__(self) -> None:
        for path in filter(None, [self.html, self.svg]):
            if str(path) == "-":
                raise InputError("a picture needs a file's name")
            require_writable(path)

    def require_room(self, instance: Instance) -> None:
        if self.html and instance.problem.shape.size > MAX_CELLS:
            raise InputError(
                f"a page plays boards of up to {MAX_CELLS:,} cells, and this is {instance.problem.shape}"
            )

    def write(self, instance: Instance, result: Result, notation: str | None = None) -> list[Path]:
        """Like the other methods, it returns the files that it wrote."""
        self.require_room(instance)
        if self.html:
            write_whole(self.html, page(scene_of(instance, result, notation)).encode())
        return ([self.html] if self.html else []) + self._write_svg(
            lambda: svg.answer(scene_of(instance, result, notation))
        )

    def write_census(self, result: Census) -> list[Path]:
        return self._write_svg(lambda: svg.census(result))

    def write_boards(self, boards: Sequence[Rows], description: str | None) -> list[Path]:
        return self._write_svg(lambda: svg.boards(boards, description))

    def _write_svg(self, draw: Callable[[], str | None]) -> list[Path]:
        if self.svg is None or (picture := draw()) is None:
            return []
        write_whole(self.svg, picture.encode())
        return [self.svg]
