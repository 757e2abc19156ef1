"""Check a text DRAT proof that uses RUP steps only."""

import re
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

from gridproof.models.errors import clipped
from gridproof.runtime import kernels
from gridproof.verify import rup_kernel
from gridproof.verify.replay import Rejected
from gridproof.verify.rup_kernel import DELETE, END, POSITION, REFUTED, UNFINISHED

_BLOCK = 1 << 20
_STRIDE = 200_000  # compiled code holds back Ctrl-C, so it returns this often
_MOST_INTERPRETED = 100_000  # numbers in the stream; a smaller job is not worth compiling for


class _Codes(dict[bytes, int]):
    """The words of a proof as the kernel's numbers."""

    def __init__(self, variables: int) -> None:
        super().__init__({b"0": END, b"d": DELETE})
        self._variables = variables

    def __missing__(self, word: bytes) -> int:
        if not re.fullmatch(rb"-?[1-9][0-9]{0,9}", word) or abs(int(word)) > self._variables:
            shown = clipped(word.decode(errors="replace"), 20)
            raise Rejected(f"the proof holds {shown!r}, which is not a literal of the formula")
        return self.setdefault(word, _code(int(word)))


def _code(literal: int) -> int:
    return 2 * literal if literal > 0 else 1 - 2 * literal


def _append_proof(stream: "array[int]", proof: bytes, variables: int) -> None:
    codes, at, previous = _Codes(variables), 0, END
    while at < len(proof):
        end = proof.find(b"\n", at + _BLOCK) + 1 or len(proof)
        if end - at > 16 * _BLOCK:
            raise Rejected("the proof has a line that is far too long")
        block = re.sub(rb"(?m)^c.*", b"", proof[at:end]) if proof.find(b"c", at, end) >= 0 else proof[at:end]
        numbers = list(map(codes.__getitem__, block.split()))
        if any(number == DELETE and before != END for before, number in zip([previous, *numbers], numbers)):
            raise Rejected("the proof has a 'd' in the middle of a step")
        stream.extend(numbers)
        at, previous = end, numbers[-1] if numbers else previous


def check_proof(
    clauses: Iterable[Sequence[int]], variables: int, proof: bytes, compiled: bool | None = None
) -> None:
    """Raise Rejected unless the proof refutes the clauses, whose variables lie in 1..`variables`."""
    stream = array("i")
    for clause in clauses:
        stream.extend([*map(_code, clause), END])
    premises = len(stream)
    _append_proof(stream, proof, variables)
    if len(stream) == premises or any(stream[-2:]):
        raise Rejected("the proof does not end in the empty clause")

    literals = 2 * variables + 2
    sizes = [literals, literals, literals, 2 * len(stream), 2 * stream.count(END) + 1, 2]
    arrays: list[Any] = [stream, *map(kernels.zeros, "BBiiiiii", [literals, literals, *sizes])]
    check: kernels.Kernel = rup_kernel.check_steps
    if len(stream) > _MOST_INTERPRETED if compiled is None else compiled:
        check = kernels.Compiled(check, "the proof checker")
    else:
        arrays = list(map(list, arrays))

    verdict, state = UNFINISHED, arrays[-1]
    while verdict == UNFINISHED and state[POSITION] < len(stream):
        verdict = check(arrays[0], premises, min(state[POSITION] + _STRIDE, len(stream)), *arrays[1:])
    if verdict != REFUTED:
        step = _dimacs(arrays[0], state[POSITION])
        raise Rejected(f"the proof's step '{clipped(step)}' does not follow by unit propagation")


def _dimacs(stream: Sequence[int], at: int) -> str:
    literals = list(stream[at : at + 100])
    literals = literals[: literals.index(END)] if END in literals else literals
    return " ".join([*(f"{'-' * int(code % 2)}{code // 2}" for code in literals), "0"])
