"""The state that the steps of a recipe share while they build one formula."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import NamedTuple, TypeVar

from gridproof.models.cnf.formula import Formula, Literal
from gridproof.models.cnf.numbers import Number, Table
from gridproof.models.cnf.rules import RuleEncoder
from gridproof.models.errors import InputError
from gridproof.models.problem import FillProblem, MoveProblem, Problem

T = TypeVar("T")


class StepRefused(InputError):
    """A step's side condition fails, so it would not be sound here."""


def need(thing: T | None, what: str) -> T:
    """The thing, unless it is missing, false or empty. Then the step is refused, because it needs `what`."""
    if not thing:
        raise StepRefused(f"it needs {what}")
    return thing


@dataclass
class Timeline:
    """`boards[t][cell]` is the tile after t steps. `played[t][m]` and `idle[t]` say what step t + 1 does."""

    boards: list[list[Table]]
    played: list[list[Literal]]
    idle: list[Literal] = field(default_factory=list)


@dataclass
class Axis:
    """The column of every tile, or the row of every tile, followed through a plan.

    `lines[t][tile]` is the line that the tile is in after t steps, and `amounts[t][tile]` is by how many
    lines step t + 1 carries it on.
    """

    word: str  # "column" or "row"
    length: int  # how many such lines the board has
    lines: list[dict[int, Table]]
    amounts: list[dict[int, Table]] = field(default_factory=list)


class Tracks(NamedTuple):
    """Where each tile of a shift puzzle is after each step."""

    columns: Axis
    rows: Axis


@dataclass
class Encoding:
    """A formula that is satisfiable if the problem has an answer of cost at most `limit` (None: any cost).

    With `max_moves` or `most_waves`, that holds only for plans within those. So a certificate has neither.
    """

    problem: Problem
    limit: int | None
    formula: Formula
    max_moves: int | None = None
    most_waves: int | None = None
    horizon: int | None = None  # the most moves of a plan
    final: RuleEncoder | None = None  # reads rules on the finished board
    played: list[list[Literal]] = field(default_factory=list)  # by step or wave, and by move
    timeline: Timeline | None = None  # only where a step plays one move
    tracks: Tracks | None = None  # in place of the timeline's boards
    # In place of `played`, by cell: literals in the order of time, each with a move and its earlier plays.
    histories: dict[int, dict[Literal, tuple[str, int]]] = field(default_factory=dict)

    # A step asks these methods for what it builds on. Each refuses the step if that is absent.

    def fill_problem(self) -> FillProblem:
        """The problem, which must be a fill."""
        return need(self.problem if isinstance(self.problem, FillProblem) else None, "a fill puzzle")

    def move_problem(self) -> MoveProblem:
        """The problem, which must be a move puzzle."""
        return need(self.problem if isinstance(self.problem, MoveProblem) else None, "a move puzzle")

    def cost_limit(self) -> int:
        """The limit, which must be given."""
        if self.limit is None:
            raise StepRefused("it needs a claim about the cost")
        return self.limit

    def planned(self) -> tuple[MoveProblem, Timeline]:
        """The problem and its timeline, which an earlier step must have made."""
        return self.move_problem(), need(self.timeline, "the layers of a plan before it")

    def finished(self) -> RuleEncoder:
        """The reader of rules on the finished board, which an earlier step must have made."""
        return need(self.final, "a step before it that makes the cells")

    def before_cells(self) -> None:
        """Refuse the step if an earlier one has already made the cells."""
        need(self.final is None and self.tracks is None, "to come before the cells are made")

    def board(self, true: Container[Literal]) -> tuple[int, ...]:
        """The finished board in a model, given as its true literals."""
        return tuple(_value(cell, true) for cell in self.finished().cells)

    def deciding(self, true: Container[Literal]) -> Iterator[Literal]:
        """The true literals that spell the finished board."""
        for cell in self.finished().cells:
            if isinstance(cell, dict):
                yield cell[_value(cell, true)]
            else:
                yield from (bit if bit in true else -bit for _, bit in cell.terms)

    def playing(self, true: Container[Literal]) -> Iterator[Literal]:
        """The true literals that spell the plan."""
        return (playing for step in self.played for playing in step if playing in true)

    def plan(self, true: Container[Literal]) -> tuple[str, ...]:
        """The moves that a model plays, by name. Raises CycleError if its histories fit no order."""
        if self.histories:
            order = TopologicalSorter[tuple[str, int]]()
            for history in self.histories.values():
                plays = [play for literal, play in history.items() if literal in true]
                for place, play in enumerate(plays):
                    order.add(play, *plays[:place])
            return tuple(name for name, _ in order.static_order())
        moves = self.move_problem().moves
        return tuple(
            move.name for step in self.played for move, playing in zip(moves, step) if playing in true
        )


def _value(number: Number, true: Container[Literal]) -> int:
    if isinstance(number, dict):
        return next(value for value, literal in number.items() if literal in true)
    return number.offset + sum(weight for weight, literal in number.terms if literal in true)
