"""Check an LRAT proof: follow its hints, and search for nothing.

The clauses of the formula are numbered from 1, and the steps of the proof go on from there. A step is its
number, a clause that ends in 0, and hints that end in 0. Each hint is the number of an earlier clause.
Suppose that the step's clause is false. Each hint in turn must then have one literal left, which is so
forced, until one has none. That is a contradiction, so the clause follows from the earlier ones. The proof
ends with the empty clause, which nothing satisfies. Deletions are passed over, as a true clause stays true.
"""

import re
from array import array
from collections.abc import Sequence

from .basics import Ints, Machine, Rejected, Table, require


def check_steps(numbers: Ints, starts: Ints, false_in: Ints, first: int, stop: int) -> int:
    """0 at the empty clause. Otherwise the number of the first step that is wrong, or else `stop`.
    Clause k begins at `numbers[starts[k]]`. A literal is false in step k if `false_in` holds k for it."""
    variables = len(false_in) // 2
    for step in range(first, stop):
        at = starts[step]
        while numbers[at] != 0:
            if abs(numbers[at]) > variables or false_in[variables + numbers[at]] == step:
                return step
            false_in[variables + numbers[at]] = step
            at += 1
        left = 1  # the one literal of a hint that is not false, or 0 at the contradiction
        while numbers[at + 1] != 0:
            at += 1
            if not 0 < numbers[at] < step:
                return step
            left, place = 0, starts[numbers[at]]
            while numbers[place] != 0:
                if false_in[variables + numbers[place]] != step:
                    if left != 0:
                        return step
                    left = numbers[place]
                place += 1
            false_in[variables - left] = step
        if left != 0 or numbers[starts[step] - 1] != step:
            return step
        if numbers[starts[step]] == 0:
            return 0
        starts[step + 1] = at + 3
    return stop


def check_lrat(clauses: Sequence[Sequence[int]], variables: int, proof: bytes, machine: Machine) -> Table:
    proof = re.sub(rb"(?m)^[0-9]+ d .*\n?", b"", proof) if b"d" in proof else proof
    require(not proof.translate(None, b"0123456789- \r\n"), "the proof is not LRAT text")
    numbers, starts = array("i"), array("q", [0])
    for clause in clauses:
        starts.append(len(numbers))
        numbers.extend([*set(clause), 0])
    steps = proof.count(b"\n") + (not proof.endswith(b"\n"))
    starts.extend([len(numbers) + 1] + [0] * steps)
    numbers.extend(machine.numbers(proof))
    numbers.extend([0] * 6)  # a step that is cut short ends here, and the next has no number
    false_in = array("i", [0]) * (2 * variables + 1)
    check = machine.kernel(check_steps, len(proof) / 5)
    for first in range(len(clauses) + 1, len(starts) - 1, 2000):  # machine code holds back Ctrl-C
        reached = check(numbers, starts, false_in, first, stop := min(first + 2000, len(starts) - 1))
        if reached == 0:
            return {"variables": variables, "clauses": len(clauses), "steps": steps}
        require(reached == stop, f"step {reached} of the proof does not follow from its hints")
    raise Rejected("the proof does not reach the empty clause")
