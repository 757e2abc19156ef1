"""Check an LRAT proof: follow its hints, and search for nothing.

The clauses of the formula are numbered from 1, and the steps of the proof go on from there. A step is its
number, a clause that ends in 0, and hints that end in 0. Each hint is the number of an earlier clause.
Suppose that the step's clause is false. Each hint in turn must then have one literal left, which is so
forced, until one has none. That is a contradiction, so the clause follows from the earlier ones. The proof
ends with the empty clause, which nothing satisfies. Deletions are passed over, as a clause that is kept stays
true.

`check_steps` is all that decides. It runs as it stands or as machine code, which does not check its indices.
"""

import io
import re
from array import array
from collections.abc import Sequence

from gridproof.runtime import kernels
from gridproof.runtime.kernels import Ints
from gridproof.verify.replay import Rejected

REFUTED = 0
_STEPS_AT_ONCE = 2000  # machine code holds back Ctrl-C, so it returns this often
_MINUS, _ZERO = b"-0"
_SPACES = b" \r\n"


def check_steps(numbers: Ints, starts: Ints, false_in: Ints, first: int, stop: int) -> int:
    """REFUTED at the empty clause. Otherwise the number of the first step that is wrong, or else `stop`.

    Clause k begins at `numbers[starts[k]]`. A literal is false in step k if its place in `false_in` holds k.
    """
    variables = len(false_in) // 2
    for step in range(first, stop):
        at = starts[step]
        if numbers[at - 1] != step:
            return step
        while numbers[at] != 0:
            literal = numbers[at]
            if abs(literal) > variables or false_in[variables + literal] == step:
                return step
            false_in[variables + literal] = step
            at += 1
        is_empty = at == starts[step]

        is_contradicted = False
        at += 1
        while numbers[at] != 0:
            hint = numbers[at]
            if not 0 < hint < step:
                return step
            left = 0  # the one literal of the hint that is not false
            place = starts[hint]
            while numbers[place] != 0:
                if false_in[variables + numbers[place]] != step:
                    if left != 0:
                        return step
                    left = numbers[place]
                place += 1
            if left == 0:
                is_contradicted = True
            else:
                false_in[variables - left] = step
            at += 1

        if not is_contradicted:
            return step
        if is_empty:
            return REFUTED
        starts[step + 1] = at + 2
    return stop


def read_numbers(text: Ints, numbers: Ints, count: int) -> int:
    """Put the text's numbers after the first `count`, and count them all. No misreading could do harm."""
    value = 0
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


def _zeros(count: int) -> "array[int]":
    return array("i", [0]) * count


def _append_proof(numbers: "array[int]", proof: bytes, compiled: bool) -> None:
    if compiled:
        text = array("B", proof)
        text.extend(b"\n")
        count = len(numbers)
        numbers.extend(_zeros(1 + sum(map(proof.count, _SPACES))))  # each number ends in one
        del numbers[kernels.Compiled(read_numbers, "the proof reader")(text, numbers, count) :]
        return
    try:
        for line in io.BytesIO(proof):
            numbers.extend(map(int, line.split()))
    except (ValueError, OverflowError):
        raise Rejected("the proof has a word that is not the number of a literal or a clause") from None


def check_lrat(clauses: Sequence[Sequence[int]], variables: int, proof: bytes, compiled: bool) -> int:
    """How many steps the proof has. Raises Rejected unless it refutes the clauses."""
    if b"d" in proof:
        proof = re.sub(rb"(?m)^[0-9]+ d .*\n?", b"", proof)
    if proof.translate(None, b"0123456789-" + _SPACES):
        raise Rejected("the proof is not LRAT text")
    numbers = array("i")
    starts = array("q", [0])
    for clause in clauses:
        starts.append(len(numbers))
        numbers.extend([*set(clause), 0])
    starts.append(len(numbers) + 1)
    _append_proof(numbers, proof, compiled)
    numbers.extend([0, 0, 0])  # a step that is cut short ends here, and the next has no number

    steps = proof.count(b"\n") + (not proof.endswith(b"\n"))
    starts.extend([0] * steps)
    false_in = _zeros(2 * variables + 1)
    check = kernels.Compiled(check_steps, "the proof checker") if compiled else check_steps
    end = len(clauses) + steps + 1
    for first in range(len(clauses) + 1, end, _STEPS_AT_ONCE):
        stop = min(first + _STEPS_AT_ONCE, end)
        reached = check(numbers, starts, false_in, first, stop)
        if reached == REFUTED:
            return steps
        if reached < stop:
            raise Rejected(f"step {reached} of the proof does not follow from its hints")
    raise Rejected("the proof does not reach the empty clause")
