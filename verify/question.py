"""A question of the checker's, with the solvers' reading of the same puzzle beside it.

The two readings share no code, so they number their conditions differently. No verdict rests on the way in
which they are matched here: the checker confirms a witness in its own terms, wherever that came from.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any, NamedTuple

from gridproof.models.findings import Step, Witness
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.reductions.arrangement import arrangement
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.verify.certificate import Certificate, Proof
from gridproof.verify.checker import claims, puzzle
from gridproof.verify.checker.basics import Rejected
from gridproof.verify.checker.equations import sides, summed
from gridproof.verify.checker.terms import reader, terms_in

_TRIED_BOARDS = 24  # on which two values must agree, to be taken for the same


class NoEvidence(Exception):
    """The evidence is not to be had. The message says why."""


@lru_cache(2)
def _read(text: str) -> Any:
    return claims.read_puzzle(*json.loads(text))


def reading_of(claim: Certificate) -> Any:
    """The checker's reading of the claim's puzzle."""
    return _read(json.dumps([claim.puzzle, claim.start]))


def conditions_within(problem: Problem, reading: Any, rule: int) -> list[int]:
    """The problem's conditions that are part of this one of the checker's."""
    text, cells = " ".join(reading.sources[rule].split()), reading.conditions[rule].cells
    is_one_rule = not any(" ".join(each.rule.split()) == text for each in problem.conditions)
    return [
        number
        for number, condition in enumerate(problem.conditions)
        if (is_one_rule or " ".join(condition.rule.split()) == text)
        and tree.cells_of(condition.test) <= cells
    ]


def clash_in_checkers_terms(
    problem: Problem, reading: Any, clash: dict[str, list[int]]
) -> dict[str, list[int]]:
    """Each of its rules becomes the smallest conditions of the checker's that hold it."""
    holders = defaultdict(list)
    for rule in range(len(reading.conditions)):
        for number in conditions_within(problem, reading, rule):
            holders[number].append(rule)
    rules = set()
    for number in clash["rules"]:
        choices = holders[number] or range(len(reading.conditions))
        fewest = min((len(reading.conditions[rule].cells) for rule in holders[number]), default=None)
        rules |= {rule for rule in choices if fewest in (None, len(reading.conditions[rule].cells))}
    return {"givens": clash["givens"], "rules": sorted(rules)}


@dataclass(frozen=True)
class Question:
    """Is there an answer that costs at most `limit`, and ends on none of the boards `besides`?

    `whole` is the problem of the `claim`. A census asks only about the layouts of some `tiles`.
    """

    whole: Problem
    claim: Certificate
    limit: int | None = None
    besides: frozenset[tuple[Any, ...]] = frozenset()
    tiles: tuple[Any, ...] | None = None

    @classmethod
    def of(cls, whole: Problem, claim: Certificate, asked: puzzle.Question) -> "Question":
        is_layout = isinstance(whole, MoveProblem) and not asked.puzzle.has_moves
        brief = replace(claim, others=[], proofs=())
        return cls(whole, brief, asked.limit, asked.besides, asked.puzzle.start if is_layout else None)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached: the checker's reading cannot be sent to a worker."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def reading(self) -> Any:
        """The puzzle that the checker asks about."""
        reading = reading_of(self.claim)
        if self.claim.clash:
            return reading.only(self.claim.clash)
        return reading.but(start=self.tiles).arrangement() if self.tiles else reading

    @property
    def asked(self) -> puzzle.Question:
        return puzzle.Question(self.reading, self.limit, self.besides)

    @cached_property
    def problem(self) -> Problem:
        """The same puzzle, as the solvers read it."""
        whole = self.whole
        if isinstance(whole, MoveProblem):
            return arrangement(replace(whole, start=self.codes(self.tiles))) if self.tiles else whole
        if not self.claim.clash:
            return whole
        reading = reading_of(self.claim)
        rules = {
            each for rule in self.claim.clash["rules"] for each in conditions_within(whole, reading, rule)
        }
        cells = set(self.claim.clash["givens"])
        return replace(
            whole,
            givens=tuple(given if cell in cells else None for cell, given in enumerate(whole.givens)),
            conditions=tuple(whole.conditions[rule] for rule in sorted(rules)),
        )

    def codes(self, tiles: Sequence[Any]) -> tuple[int, ...]:
        return self.whole.codes(self.whole.shape.fold(tiles))

    # The sides of equalities are matched by the cells that they read, and by their values on some boards.

    @cached_property
    def _boards(self) -> list[list[int]]:
        problem = self.problem
        values = problem.values if isinstance(problem, FillProblem) else problem.tiles
        random = Random(0)
        return [random.choices(values, k=problem.shape.size) for _ in range(_TRIED_BOARDS)]

    def _mark(self, cells: Iterable[int], value: Callable[[Any], Any]) -> Hashable:
        return frozenset(cells), *map(value, self._boards)

    def _mark_of_node(self, node: tree.Node) -> Hashable:
        return self._mark(tree.cells_of(node), evaluator(node))

    def _mark_of_side(self, side: Any) -> Hashable:
        cells = (cell for term in terms_in([side]) for cell in term.cells)
        return None if isinstance(side, list) else self._mark(cells, reader(side))

    @cached_property
    def _sides(self) -> list[list[Hashable]]:
        """The marks of the sides of each of the checker's conditions."""
        return [list(map(self._mark_of_side, sides(test))) for test in self.reading.conditions]

    @cached_property
    def _nodes(self) -> dict[Hashable, tree.Node]:
        tests = [each.test for each in self.problem.conditions if isinstance(each.test, tree.Equal)]
        return {self._mark_of_node(item): item for test in tests for item in test.items}

    @cached_property
    def _marks(self) -> dict[int, Hashable]:
        return {id(node): mark for mark, node in self._nodes.items()}

    def equality(self, rule: int, place: int) -> tree.Equal | None:
        """A premise of the checker's, as the solvers would write it."""
        marks = self._sides[rule]
        left, right = self._nodes.get(marks[place]), self._nodes.get(marks[-1])
        return tree.Equal((left, right)) if left and right else None

    def _premises(self, times: int, kind: str, number: int, place: int = 0) -> list[list[Any]]:
        if self.problem.labels:
            raise NoEvidence("the checker adds up no texts")
        if kind != "rule":
            return [[times, kind, number]]
        test = self.problem.conditions[number].test
        if not isinstance(test, tree.Equal):
            raise NoEvidence("its witness uses an equation that the puzzle does not give")
        left, right = (
            self._marks.get(id(x)) or self._mark_of_node(x) for x in (test.items[place], test.items[-1])
        )
        for rule, marks in enumerate(self._sides):
            if left in marks and right in marks:
                both = [times, "rule", rule, marks.index(left)], [-times, "rule", rule, marks.index(right)]
                return [premise for premise in both if premise[-1] != len(marks) - 1]
        raise NoEvidence(f"the checker does not read `{self.problem.show(test)}` as an equation")

    def _require_about_cells(self, step: Step) -> None:
        """The solvers see through more, such as `max([x])`, than the checker does."""
        try:
            _ = summed(self.reading, step).by_cell
        except Rejected as fault:
            raise NoEvidence(f"the checker cannot follow an equation: {fault}") from None

    def _step(self, step: Step) -> Step:
        step = dict(step)
        if "premises" in step:
            step["premises"] = [each for premise in step["premises"] for each in self._premises(*premise)]
            if step["kind"] != "contradiction":
                self._require_about_cells(step)
        if "equations" in step:
            step["equations"] = self.in_checkers_terms(step["equations"])
        for key in "tile", "gap":
            if step.get(key) is not None:
                step[key] = self.problem.tile(step[key])
        step.pop("rule", None)  # the checker looks for it
        return step

    def can_follow(self, step: Step) -> bool:
        try:
            return bool(self._step(step))
        except NoEvidence:
            return False

    def in_checkers_terms(self, witness: Witness) -> Witness:
        """A witness that was written for the solvers' reading, as a certificate's file will give it."""
        translated: Witness = json.loads(json.dumps(list(map(self._step, witness))))
        return translated


class Ground(NamedTuple):
    """A question, its proof, and the facts that the check of that has found."""

    question: Question
    proof: Proof
    facts: dict[str, Any]
