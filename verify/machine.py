"""Run the checker's hot loops as machine code, and on every core. What they decide stays the same."""

import os
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from gridproof.models.problem import Problem
from gridproof.runtime import kernels
from gridproof.runtime.kernels import Ints
from gridproof.runtime.threads import on_each
from gridproof.verify.certificate import Certificate
from gridproof.verify.checker.basics import Machine, Table
from gridproof.verify.question import Question

_MOST_INTERPRETED = 100_000  # microseconds of work; less is not worth loading machine code for
_MOST_BYTES_KEPT = 200 << 20
_MINUS, _ZERO = b"-0"
_tables: dict[Any, Ints] = {}  # which the certificates of one puzzle share. They are never read from a file.


def read_numbers(text: Ints, numbers: Ints) -> int:
    """Write down the text's numbers, and count them. No misreading could do harm."""
    count = value = 0
    sign = 1
    is_in_number = False
    for at in range(len(text)):
        if text[at] >= _ZERO:
            value = 10 * value + text[at] - _ZERO
            is_in_number = True
        elif text[at] == _MINUS:
            sign = -1
        elif is_in_number:
            numbers[count] = sign * value
            count += 1
            value = 0
            sign = 1
            is_in_number = False
    return count


class FullMachine(Machine):
    """For the questions of one claim, which is about this problem."""

    def __init__(
        self, problem: Problem, claim: Certificate, may_compile: bool = True, cores: int | None = None
    ) -> None:
        if sum(map(len, _tables.values())) > _MOST_BYTES_KEPT:
            _tables.clear()
        self.tables = _tables if may_compile else {}
        self._problem = problem
        self._claim = claim
        self._may_compile = may_compile
        self._cores = cores or os.cpu_count() or 1

    def _is_worth_compiling(self, microseconds: float) -> bool:
        """Once LLVM is loaded, one more kernel costs next to nothing."""
        return self._may_compile and microseconds > _MOST_INTERPRETED / (50 if kernels.any_loaded() else 1)

    def kernel(self, function: Callable[..., int], microseconds: float, *first: Any) -> Callable[..., int]:
        if not self._is_worth_compiling(microseconds):
            return super().kernel(function, microseconds, *first)
        return kernels.Compiled(function, "a loop of the checker", *first)

    def each(self, function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        """Each thread takes the next item that is left, as some take far longer than others."""
        results: list[Any] = [None] * len(items)
        left = iter(range(len(items)))

        def work(_: int) -> None:
            for index in left:
                results[index] = function(items[index])

        on_each(work, range(min(self._cores, len(items)) if self._may_compile else 1))
        return results

    def numbers(self, text: bytes) -> Ints:
        if not self._is_worth_compiling(len(text) / 5):
            return super().numbers(text)
        numbers = kernels.zeros("i", 1 + sum(map(text.count, b" \r\n")))  # each ends in one of these
        del numbers[kernels.Compiled(read_numbers, "the proof reader")(array("B", text + b"\n"), numbers) :]
        return numbers

    def check_model(self, question: Any, proof: Any) -> Table:
        from gridproof.verify.modelled import check_model

        return check_model(Question.of(self._problem, self._claim, question), proof, self)
