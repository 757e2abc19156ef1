"""The inner loop of the elaborator: plain Python over arrays, which numba can also compile.

A lemma follows by reverse unit propagation (RUP) if assuming it false, and then propagating units, reaches a
conflict. The clauses that led to the conflict are the lemma's hints. Every lemma is logged with its hints,
first to last, and then joins the clauses. A literal that holds with nothing assumed is logged as a step of
its own. The premises are refuted once propagation reaches a conflict with nothing assumed.

Variable v is the literal 2v, and its negation 2v + 1, so `literal ^ 1` negates. The numbers 0 and 1 are
left for END, which closes a clause, and DELETE, which opens a deletion. A clause is known by its position
in the stream. Its first two literals are watched: the clause is read only when one of them becomes false.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

END, DELETE = 0, 1
NO_CLAUSE = -1
POSITION, ASSIGNED, PREMISES, LOGGED, LAST = range(5)  # the places in `Memory.state`
UNFINISHED, REFUTED, WRONG = 0, 1, 2  # the verdicts


class Memory(NamedTuple):
    """All that the elaborator keeps. Every array but the stream begins as zeros."""

    stream: Ints  # the premises, and then the steps of the proof
    true: Ints  # by literal: 1 if it is true
    marked: Ints  # by literal: 1 if it is in the step that is being read
    trail: Ints  # the true literals, in the order in which they became so
    first: Ints  # by literal: where its watches begin
    last: Ints  # by literal: where its watches end
    watches: Ints  # pairs of a clause and another of its literals which, if true, saves reading the clause
    table: Ints  # a hash table in which deletions find their clauses; a slot holds 0, or a position plus 1
    numbers: Ints  # by clause: its number in the LRAT proof
    reasons: Ints  # by literal: the clause that forced it
    units: Ints  # by literal: the number of the step that states it, if it holds with nothing assumed
    seen: Ints  # by variable: the last step whose hints were traced through it
    pending: Ints  # the units that the current step needs
    log: Ints  # for each step its literals, END, its hints from last to first, and END
    steps: Ints  # by number: where the step begins in the log
    # The position of the next lemma, how much of the trail holds with nothing assumed, how many premises
    # have been read, how much of the log is filled, and the number of the last step.
    state: Ints


def make_room(memory: Memory) -> None:
    """Give each literal room for a watch from every clause that it occurs in."""
    stream, first, last = memory.stream, memory.first, memory.last
    for at in range(len(stream)):
        last[stream[at]] += 2
    room = 0
    for literal in range(2, len(last)):
        first[literal] = room
        room += last[literal]
        last[literal] = first[literal]


def propagate(memory: Memory, head: int, size: int) -> tuple[int, int]:
    """Follow up `trail[head:size]`. Returns the trail's new size, and any clause that became false."""
    stream, true, trail = memory.stream, memory.true, memory.trail
    first, last, watches = memory.first, memory.last, memory.watches
    conflict = NO_CLAUSE
    while head < size and conflict == NO_CLAUSE:
        false = trail[head] ^ 1
        head += 1
        kept = first[false]  # the watches that stay are packed up to here
        for watch in range(kept, last[false], 2):
            clause, other = watches[watch], watches[watch + 1]
            if not true[other] and conflict == NO_CLAUSE:
                if stream[clause] == END:  # the clause was deleted, so its watch goes
                    continue
                other = stream[clause] ^ stream[clause + 1] ^ false  # the other watched literal
                if not true[other]:
                    at = clause + 2
                    while true[stream[at] ^ 1]:  # stops at END too, since true[END ^ 1] is never set
                        at += 1
                    literal = stream[at]
                    if literal != END:  # it is not false, so the watch moves to it
                        stream[clause], stream[clause + 1], stream[at] = other, literal, false
                        watches[last[literal]], watches[last[literal] + 1] = clause, other
                        last[literal] += 2
                        continue
                    if true[other ^ 1]:
                        conflict = clause
                    else:  # every other literal is false, so this one is forced
                        true[other] = 1
                        memory.reasons[other] = clause
                        trail[size] = other
                        size += 1
            watches[kept], watches[kept + 1] = clause, other
            kept += 2
        last[false] = kept
    return size, conflict


def read_clause(memory: Memory, clause: int) -> tuple[int, int, int]:
    """Drop repeated literals and mark the rest. Returns its end, the next step's position, and a hash."""
    stream, marked = memory.stream, memory.marked
    end = at = clause
    digest = 0  # a sum, so that the order of the literals does not matter
    while stream[at] != END:
        literal = stream[at]
        if not marked[literal]:
            marked[literal] = 1
            stream[end] = literal
            end += 1
            digest += (literal * 40503 + (literal * literal >> 3)) & 0xFFFFFFF
        at += 1
    stream[end] = END
    return end, at + 1, digest


def always_holds(memory: Memory, clause: int, end: int) -> bool:
    """Whether the marked clause has a true literal, or both a literal and its negation."""
    for at in range(clause, end):
        literal = memory.stream[at]
        if memory.true[literal] or memory.marked[literal ^ 1]:
            return True
    return False


def unmark(memory: Memory, clause: int, end: int) -> None:
    """Clear the marks that `read_clause` set."""
    for at in range(clause, end):
        memory.marked[memory.stream[at]] = 0


def delete_marked(memory: Memory, length: int, digest: int) -> None:
    """Forget the clause of the marked literals. That is always sound, and so is failing to find it."""
    stream, marked, table = memory.stream, memory.marked, memory.table
    slot = digest % len(table)
    while table[slot]:
        at = clause = table[slot] - 1
        while marked[stream[at]]:
            at += 1
        if stream[at] == END and at - clause == length:
            stream[clause] = END
            return
        slot = (slot + 1) % len(table)


def put_false_last(memory: Memory, clause: int, end: int) -> int:
    """Move the unassigned literals of a clause with no true one to its front, and count them."""
    stream = memory.stream
    front = clause
    for at in range(clause, end):
        if not memory.true[stream[at] ^ 1]:
            stream[at], stream[front] = stream[front], stream[at]
            front += 1
    return front - clause


def write(memory: Memory, number: int) -> None:
    memory.log[memory.state[LOGGED]] = number
    memory.state[LOGGED] += 1


def begin_step(memory: Memory, literals: Ints, first: int, stop: int) -> int:
    """Log the clause `literals[first:stop]` as the next step, and return its number."""
    memory.state[LAST] += 1
    step = memory.state[LAST]
    memory.steps[step] = memory.state[LOGGED]
    for at in range(first, stop):
        write(memory, literals[at])
        memory.seen[literals[at] >> 1] = step
    write(memory, END)
    return step


def write_hint(memory: Memory, clause: int, units: int) -> int:
    """Log the clause as a hint, and note what it rests on. Returns how many units are now pending."""
    write(memory, memory.numbers[clause])
    step = memory.state[LAST]
    while memory.stream[clause] != END:
        literal = memory.stream[clause]
        if memory.seen[literal >> 1] != step:
            memory.seen[literal >> 1] = step
            if memory.units[literal ^ 1]:
                memory.pending[units] = memory.units[literal ^ 1]
                units += 1
        clause += 1
    return units


def write_hints(memory: Memory, conflict: int, first: int, stop: int) -> None:
    """End the step with the conflict, the reasons in `trail[first:stop]` that led to it, and their units."""
    units = write_hint(memory, conflict, 0)
    for at in range(stop - 1, first - 1, -1):
        literal = memory.trail[at]
        if memory.seen[literal >> 1] == memory.state[LAST]:
            units = write_hint(memory, memory.reasons[literal], units)
    for at in range(units):
        write(memory, memory.pending[at])
    write(memory, END)


def follows(memory: Memory, clause: int, end: int, unassigned: int) -> bool:
    """The RUP test: whether assuming the clause false leads to a conflict. If so, the clause is logged."""
    true, trail = memory.true, memory.trail
    assigned = memory.state[ASSIGNED]
    for i in range(unassigned):
        negation = memory.stream[clause + i] ^ 1
        true[negation] = 1
        trail[assigned + i] = negation
    size, conflict = propagate(memory, assigned, assigned + unassigned)
    if conflict != NO_CLAUSE:
        memory.numbers[clause] = begin_step(memory, memory.stream, clause, end)
        write_hints(memory, conflict, assigned + unassigned, size)
    for at in range(assigned, size):
        true[trail[at]] = 0
    return conflict != NO_CLAUSE


def add_unit(memory: Memory, clause: int) -> int:
    """Make the clause's first literal true for good, with all that it forces. Returns any false clause."""
    literal = memory.stream[clause]
    assigned = memory.state[ASSIGNED]
    memory.true[literal] = 1
    memory.reasons[literal] = clause
    memory.trail[assigned] = literal
    size, conflict = propagate(memory, assigned, assigned + 1)
    for at in range(assigned, size):
        forced = memory.trail[at]
        step = begin_step(memory, memory.trail, at, at + 1)
        write_hints(memory, memory.reasons[forced], 0, 0)
        memory.units[forced] = step
    memory.state[ASSIGNED] = size
    return conflict


def add_clause(memory: Memory, clause: int, digest: int) -> None:
    """Watch the clause's first two literals, and enter it in the hash table."""
    stream, last, watches, table = memory.stream, memory.last, memory.watches, memory.table
    for i in range(2):
        literal, other = stream[clause + i], stream[clause + 1 - i]
        watches[last[literal]], watches[last[literal] + 1] = clause, other
        last[literal] += 2
    slot = digest % len(table)
    while table[slot]:
        slot = (slot + 1) % len(table)
    table[slot] = clause + 1


def take_steps(memory: Memory, proof_start: int, stop: int, most_logged: int) -> int:
    """Take the steps up to `stop`, or until the log is so full. Those before `proof_start` are premises."""
    stream, state = memory.stream, memory.state
    if state[POSITION] == 0:
        make_room(memory)
    while state[POSITION] < stop and state[LOGGED] <= most_logged:
        is_deletion = stream[state[POSITION]] == DELETE
        clause = state[POSITION] + 1 if is_deletion else state[POSITION]
        end, next_step, digest = read_clause(memory, clause)
        if is_deletion:
            delete_marked(memory, end - clause, digest)
        is_needed = not is_deletion and not always_holds(memory, clause, end)
        unmark(memory, clause, end)
        if clause < proof_start:
            state[PREMISES] += 1
            memory.numbers[clause] = state[PREMISES]

        if is_needed:
            unassigned = put_false_last(memory, clause, end)
            if clause >= proof_start and not follows(memory, clause, end, unassigned):
                return WRONG
            if unassigned >= 2:
                add_clause(memory, clause, digest)
            else:
                conflict = add_unit(memory, clause) if unassigned == 1 else clause
                if conflict != NO_CLAUSE:
                    begin_step(memory, stream, 0, 0)
                    write_hints(memory, conflict, 0, 0)
                    return REFUTED
        state[POSITION] = next_step
    return UNFINISHED
