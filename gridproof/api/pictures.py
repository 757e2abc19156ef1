"""The pictures of a result: `html`, `svg`, and the drawing that Jupyter asks for."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from gridproof.api.keywords import optional_path
from gridproof.api.observer import observer
from gridproof.io.instances import Instance, PathLike
from gridproof.io.notation import in_notation
from gridproof.io.outputs import require_apart, require_replaceable, write_whole
from gridproof.models.errors import InputError
from gridproof.render import charts, svg
from gridproof.render.layout import Layout, layout_of
from gridproof.render.page import MAX_CELLS, page
from gridproof.render.scene import Scene
from gridproof.results import Census
from gridproof.solving.metric import with_metric
from gridproof.verify.results import AnyResult, Certified, Grid, Report

R = TypeVar("R", bound=Report)
AnyCensus = TypeVar("AnyCensus", bound=Census | Certified)

_MOST_CELLS_IN_NOTEBOOK = 2500


def drawable(result: R, draw: Callable[[], str | None]) -> R:
    """The result, which Jupyter will now show as the SVG that `draw` gives."""
    object.__setattr__(result, "_draw", draw)
    return result


def layout_for(instance: Instance) -> Layout:
    """How to draw any board of the instance: its holes, regions and clues."""
    return layout_of(instance.problem, instance.puzzle.params)


def for_notebook(scene: Scene) -> str | None:
    """The SVG of an answer, unless it would swamp a notebook."""
    return svg.answer(scene) if scene.problem.shape.size <= _MOST_CELLS_IN_NOTEBOOK else None


def _write(path: Path, picture: str | None) -> None:
    if picture is not None:
        write_whole(path, picture.encode())
        observer().wrote(path)


class Pictures:
    """The files that were asked for. They are tried here, before the work is done, rather than after.

    One is refused if it is among the files to be `spared`, cannot be written, or is of another kind.
    """

    def __init__(
        self, html: PathLike | None, svg: PathLike | None, force: bool, spared: Iterable[object]
    ) -> None:
        self.html = optional_path("html", html)
        self.svg = optional_path("svg", svg)
        self.paths = [path for path in (self.html, self.svg) if path]
        if Path("-") in self.paths:
            raise InputError("a picture needs a file's name")
        require_apart(self.paths, spared)
        for path, suffixes in (self.html, [".html", ".htm"]), (self.svg, [".svg"]):
            if path:
                require_replaceable(path, suffixes, force)

    def require_room(self, instance: Instance) -> None:
        """Refuse a board that is too large for the page."""
        shape = instance.problem.shape
        if self.html and shape.size > MAX_CELLS:
            raise InputError(f"a page plays boards of up to {MAX_CELLS:,} cells, and this is {shape}")

    def require_chart(self) -> None:
        """Refuse a page where there is no answer to play."""
        if self.html:
            raise InputError("a census has no plan for --html to play; --svg draws its chart")

    def present_census(self, instance: Instance, result: AnyCensus) -> AnyCensus:
        """Write the chart, and return the result for the caller."""
        result = with_metric(result, instance)
        draw = partial(charts.census, result)
        self.write_svg(draw)
        return drawable(result, draw)

    def write_svg(self, draw: Callable[[], str | None]) -> None:
        """Write what `draw` gives, if an SVG was asked for and there is something to show."""
        if self.svg:
            _write(self.svg, draw())

    def write_answer(self, scene: Scene) -> None:
        """Write the page and the SVG of an answer, as far as they were asked for."""
        if self.html:
            _write(self.html, page(scene))
        self.write_svg(lambda: svg.answer(scene))

    def present(
        self, instance: Instance, result: AnyResult, notation: str | None = None, board: Grid | None = None
    ) -> AnyResult:
        """Write the pictures, and return the result for the caller: in their notation, and drawable.

        The caller gets `board`, if one is given, in place of the board at which the pictures end.
        """
        result = with_metric(result, instance)
        scene = Scene(instance, result, notation)
        self.write_answer(scene)
        observer().answered(scene)
        result = replace(result, board=board or result.board)
        return drawable(in_notation(result, notation), lambda: for_notebook(scene))
