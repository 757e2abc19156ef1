"""Turn a text DRAT proof that uses RUP steps only into a trimmed LRAT proof. Nothing here need be trusted.

This file reads the formula and the proof into one stream of numbers, `elaborator_kernel` finds the hints, and
`trimmer_kernel` writes the steps that are needed. Kernels do not check their indices, so whatever is not a
well-formed step is refused here.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gridproof.models.errors import clipped
from gridproof.proving import trimmer_kernel
from gridproof.proving.elaborator_kernel import (
    DELETE,
    END,
    LAST,
    LOGGED,
    POSITION,
    REFUTED,
    UNFINISHED,
    Memory,
    take_steps,
)
from gridproof.runtime import kernels
from gridproof.verify.replay import Rejected

_BLOCK = 1 << 20  # bytes of the proof that are split into words at a time
_LONGEST_BLOCK = 16 * _BLOCK
_STRIDE = 200_000  # compiled code holds back Ctrl-C, so it returns after this many numbers
_MOST_INTERPRETED = 100_000  # numbers in the stream; a smaller job is not worth compiling for
_MOST_SHOWN = 100  # literals of a wrong step
# Real proofs log a few numbers for each of the stream. A forgery could ask for the square of its length.
_LOGGED_FREELY = 2**27
_MOST_LOGGED_FOR_EACH = 100


def _code(literal: int) -> int:
    """The kernel's number for a DIMACS literal."""
    return 2 * literal if literal > 0 else 1 - 2 * literal


def _literal(code: int) -> int:
    """The inverse of `_code`."""
    return -(code // 2) if code % 2 else code // 2


class _Codes(dict[bytes, int]):
    """The kernel's number for each word of a proof. A word is checked when it is first met."""

    def __init__(self, variables: int) -> None:
        super().__init__({b"0": END, b"d": DELETE})
        self._variables = variables

    def __missing__(self, word: bytes) -> int:
        if not re.fullmatch(rb"-?[1-9][0-9]{0,9}", word) or abs(int(word)) > self._variables:
            shown = clipped(word.decode(errors="replace"), 20)
            raise Rejected(f"the proof holds {shown!r}, which is not a literal of the formula")
        self[word] = _code(int(word))
        return self[word]


def _blocks(proof: bytes) -> Iterator[bytes]:
    """The proof without its comments, in blocks of whole lines, so that few words are held at once."""
    start = 0
    while start < len(proof):
        line_break = proof.find(b"\n", start + _BLOCK)
        end = len(proof) if line_break < 0 else line_break + 1
        if end - start > _LONGEST_BLOCK:
            raise Rejected("the proof has a line that is far too long")
        block = proof[start:end]
        yield re.sub(rb"(?m)^c.*", b"", block) if b"c" in block else block
        start = end


def _append_proof(stream: "array[int]", proof: bytes, variables: int) -> None:
    """Add the steps of the proof to a stream that holds the premises."""
    codes = _Codes(variables)
    for block in _blocks(proof):
        numbers = list(map(codes.__getitem__, block.split()))  # hot: a proof has millions of words
        previous = stream[-1] if stream else END
        if any(number == DELETE and before != END for before, number in pairwise([previous, *numbers])):
            raise Rejected("the proof has a 'd' in the middle of a step")
        stream.extend(numbers)


def _allocate(stream: "array[int]", variables: int) -> Memory:
    """Arrays that are large enough for anything that the stream can ask of the kernel."""
    literals = 2 * variables + 2
    clauses = stream.count(END)
    return Memory(
        stream=stream,
        true=kernels.zeros("B", literals),
        marked=kernels.zeros("B", literals),
        trail=kernels.zeros("i", literals),
        first=kernels.zeros("i", literals),
        last=kernels.zeros("i", literals),
        watches=kernels.zeros("i", 2 * len(stream)),
        table=kernels.zeros("i", 2 * clauses + 1),  # never more than half full
        numbers=kernels.zeros("i", len(stream)),
        reasons=kernels.zeros("i", literals),
        units=kernels.zeros("i", literals),
        seen=kernels.zeros("i", literals),
        pending=kernels.zeros("i", literals),
        log=array("i"),
        steps=kernels.zeros("q", clauses + variables + 2),
        state=kernels.zeros("q", 5),
    )


def _current_step(memory: Memory) -> str:
    """The step at which the kernel stopped, in DIMACS."""
    start = memory.state[POSITION]
    codes = list(memory.stream[start : start + _MOST_SHOWN])
    if END in codes:
        codes = codes[: codes.index(END)]
    return " ".join(str(_literal(code)) for code in [*codes, END])


def _runnable(kernel: kernels.Kernel, title: str, compiled: bool) -> kernels.Kernel:
    return kernels.Compiled(kernel, title) if compiled else kernel


def _find_hints(memory: Memory, proof_start: int, compiled: bool) -> None:
    """Fill the log, up to the empty clause."""
    take = _runnable(take_steps, "the elaborator", compiled)
    length = len(memory.stream)
    room = length + 4 * len(memory.true)  # more than one lemma can log, with the units that follow from it
    verdict = UNFINISHED
    while verdict == UNFINISHED and memory.state[POSITION] < length:
        if memory.state[LOGGED] > _LOGGED_FREELY + _MOST_LOGGED_FOR_EACH * length:
            raise Rejected("the proof needs far more hints than any real one")
        if memory.state[LOGGED] + room > len(memory.log):
            memory.log.extend(kernels.zeros("i", 2 * room))
        stop = min(memory.state[POSITION] + _STRIDE, length)
        verdict = take(memory, proof_start, stop, len(memory.log) - room)
    if verdict != REFUTED:
        step = clipped(_current_step(memory))
        raise Rejected(f"the proof's step '{step}' does not follow by unit propagation")


def _trimmed(memory: Memory, premises: int, compiled: bool) -> bytes:
    """The text of the steps on which the empty clause rests."""
    last = memory.state[LAST]
    steps = trimmer_kernel.Steps(memory.log, memory.steps, kernels.zeros("i", last + 1), premises, last)
    words = _runnable(trimmer_kernel.mark_needed, "the trimmer", compiled)(steps)
    longest_word = len(f"-{max(last, len(memory.true))} ")
    text = kernels.zeros("B", words * longest_word)
    length = _runnable(trimmer_kernel.write_needed, "the proof writer", compiled)(steps, text)
    return bytes(memoryview(text)[:length])


def elaborate(
    clauses: Sequence[Sequence[int]], variables: int, proof: bytes, compiled: bool | None = None
) -> bytes:
    """The LRAT text. Raises Rejected unless the proof refutes the clauses, over the variables from 1 on.

    The kernels run as machine code if the job is large, unless `compiled` says otherwise.
    """
    stream = array("i")
    for clause in clauses:
        stream.extend([*map(_code, clause), END])
    proof_start = len(stream)
    _append_proof(stream, proof, variables)
    ends_in_empty_clause = len(stream) > proof_start and all(number == END for number in stream[-2:])
    if not ends_in_empty_clause:
        raise Rejected("the proof does not end in the empty clause")

    if compiled is None:
        compiled = len(stream) > _MOST_INTERPRETED
    memory = _allocate(stream, variables)
    memory.state[LAST] = len(clauses)
    _find_hints(memory, proof_start, compiled)
    return _trimmed(memory, len(clauses), compiled)
