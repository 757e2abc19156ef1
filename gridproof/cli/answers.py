"""Print one answer as it was asked for: as JSON, in the contest format, or drawn."""

from collections.abc import Iterable, Iterator

from gridproof.cli.observer import InstanceWatcher
from gridproof.cli.output import drawing_of, note, report, show
from gridproof.io.instances import Instance, InstanceReader
from gridproof.io.writing import written
from gridproof.models.errors import InputError
from gridproof.models.problem import MoveProblem
from gridproof.render import text
from gridproof.render.scene import Scene
from gridproof.results import Applied, Census
from gridproof.verify.results import Certified, Grid, Result


class AnswerPrinter(InstanceWatcher):
    """It watches the verb, to learn the layout of the board and what a drawing of the answer shows."""

    _scene: Scene

    def __init__(self, as_json: bool, output: str | None = None, has_steps: bool = False) -> None:
        self._as_json = as_json
        self._output = output
        self._has_steps = has_steps

    def prepared(self, instance: Instance) -> None:
        super().prepared(instance)
        if self._output == "editorial" and not instance.reading.is_contest:
            raise InputError("--output editorial is for a board in the contest layout")

    def answered(self, scene: Scene) -> None:
        self._scene = scene

    def _steps(self) -> Iterable[str]:
        scene = self._scene
        if self._has_steps and scene.result.board and isinstance(scene.problem, MoveProblem):
            return text.each_step(scene)
        return ()

    def _board(self, rows: Grid) -> str:
        """As text that reads back, with or without the size that this command had."""
        puzzle = self._scene.instance.puzzle
        return written(rows, [InstanceReader(each).read for each in (puzzle, puzzle.replace(size=None))])

    def _plain(self, result: Result) -> Iterator[str]:
        if isinstance(result, Applied) and result.board:
            yield self._board(result.board)
        else:
            yield text.answer(result, self._scene.problem, self._scene.instance.reading, self._output)
        yield from self._steps()

    def print(self, result: Result) -> None:
        """Print the result that the verb returned."""
        if result.board is None:
            report(result, self._as_json, text.no_answer(result))
        elif self._as_json:
            report(result, self._as_json, "")
            for step in self._steps():
                note(*step.split("\n"))
        elif self._output is not None:
            show(self._plain(result))
        else:
            show(self._plain(result), lambda terminal: terminal.answer(self._scene, self._has_steps))

    def print_uniqueness(self, result: Result) -> None:
        """Say whether the answer is the only one, and show a second if it is not."""
        drawing = (
            drawing_of([result.second], self.layout, "not unique; another is") if result.second else None
        )
        show([f"\n{text.uniqueness(result)}"], drawing)

    def print_census(self, result: Census | Certified) -> None:
        """Print the boards at each distance, as a chart if there are any."""
        plain = text.census(result)
        if result.distances:
            report(result, self._as_json, plain, lambda terminal: terminal.census(result, self.layout))
        else:
            report(result, self._as_json, plain)
