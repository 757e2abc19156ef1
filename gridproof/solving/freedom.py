"""What is said of a fill over the rationals besides its board: its letters, and how much is left open."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from gridproof.io.instances import Instance
from gridproof.models.errors import counted, listed
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.puzzle import from_toml, presets
from gridproof.models.rationals import RationalProblem, written
from gridproof.models.structure.linear import CONSTANT
from gridproof.models.structure.solutions import Solutions, solutions
from gridproof.verify.results import Result


def free_cells(problem: Problem) -> list[int]:
    """Those that may take any value, each independently of the others."""
    every = solutions(problem) if isinstance(problem, RationalProblem) else None
    return every.free if isinstance(every, Solutions) else []


def with_unknowns(instance: Instance, result: Result) -> Result:
    """The result with the value of each letter, and a word on any freedom."""
    problem, board = instance.problem, result.board
    if not isinstance(problem, RationalProblem) or board is None:
        return result
    unknowns = {
        letter: board[row][column] for letter, [(row, column), *_] in sorted(instance.reading.letters.items())
    }
    free = free_cells(problem)
    reason = f"the givens leave {counted(len(free), 'cell')} free, so this is one of infinitely many answers"
    return replace(result, unknowns=unknowns or None, reason=reason if free else result.reason)


def with_way_out(instance: Instance, result: Result) -> Result:
    """Most magic squares that people bring are not of 1 to n²."""
    problem = instance.problem
    if (
        result.status != "impossible"
        or type(problem) is not FillProblem
        or all(problem.domains)
        or problem.labels
    ):
        return result
    if not set(from_toml(presets()["anymagic"]).rules) <= set(instance.puzzle.rules):
        return result
    return replace(result, reason=f"{result.reason}; for a square of any numbers, use the preset anymagic")


def _as_text(problem: RationalProblem, function: Mapping[int, Fraction], names: Mapping[int, str]) -> str:
    def term(cell: int, weight: Fraction) -> str:
        factor = str(written(weight, problem.has_decimals))
        return {"1": "", "-1": "-"}.get(factor, f"{factor} × ") + names[cell]

    terms = [term(cell, weight) for cell, weight in sorted(function.items()) if cell != CONSTANT]
    if function[CONSTANT] or not terms:
        terms.insert(0, str(written(function[CONSTANT], problem.has_decimals)))
    return " + ".join(terms).replace("+ -", "- ")


def general_solution(instance: Instance) -> list[str]:
    """In paragraphs. It is empty unless some cell is free."""
    problem = instance.problem
    every = solutions(problem) if isinstance(problem, RationalProblem) else None
    if not isinstance(problem, RationalProblem) or not isinstance(every, Solutions) or not every.free:
        return []
    names = {cell: problem.shape.name(cell) for cell in range(problem.shape.size)}
    for letter, (place, *_) in instance.reading.letters.items():
        names[problem.shape.places.index(place)] = letter
    free = listed([names[cell] for cell in every.free], most=len(every.free))
    opening = f"Choose any number{'s' * (len(every.free) > 1)} for {free}. Every answer is then given by:"
    return [
        opening,
        *(
            f"{names[cell]} = {_as_text(problem, function, names)}"
            for cell, function in every.decided.items()
        ),
    ]
