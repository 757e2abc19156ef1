"""The inner loop of the proof checker: plain Python over arrays, which numba can also compile.

A lemma follows by reverse unit propagation (RUP) if assuming it false, and then propagating units, reaches
a conflict. Every lemma is checked, first to last.

`stream` holds the premises and then the proof. Variable v is the literal 2v, and its negation 2v + 1. END
closes a clause, and DELETE opens a deletion. A clause is known by its position in the stream, and its first
two literals are the watched ones. `watches[first[x]:last[x]]` lists the clauses that watch x, each followed
by another of its literals which, if true, saves reading the clause.
"""

from gridproof.runtime.kernels import Ints

END, DELETE = 0, 1
POSITION, ASSIGNED = 0, 1  # the places in `state`
UNFINISHED, REFUTED, WRONG = 0, 1, 2


def make_room(stream: Ints, first: Ints, last: Ints) -> None:
    """Give each literal room for a watch from every clause that it occurs in."""
    for at in range(len(stream)):
        last[stream[at]] += 2
    room = 0
    for literal in range(2, len(last)):
        first[literal] = room
        room += last[literal]
        last[literal] = first[literal]


def propagate(
    stream: Ints, true: Ints, trail: Ints, first: Ints, last: Ints, watches: Ints, head: int, size: int
) -> tuple[int, bool]:
    """Follow up `trail[head:size]`. Returns the new size, and whether a clause became false."""
    conflict = False
    while head < size and not conflict:
        false = trail[head] ^ 1
        head += 1
        kept = first[false]
        for watch in range(kept, last[false], 2):
            clause, other = watches[watch], watches[watch + 1]
            if not true[other] and not conflict:
                if stream[clause] == END:  # deleted
                    continue
                other = stream[clause] ^ stream[clause + 1] ^ false
                if not true[other]:
                    at = clause + 2
                    while true[stream[at] ^ 1]:  # stops at END too, since true[END ^ 1] is never set
                        at += 1
                    literal = stream[at]
                    if literal != END:
                        stream[clause], stream[clause + 1], stream[at] = other, literal, false
                        watches[last[literal]], watches[last[literal] + 1] = clause, other
                        last[literal] += 2
                        continue
                    if true[other ^ 1]:
                        conflict = True
                    else:
                        true[other], trail[size] = 1, other
                        size += 1
            watches[kept], watches[kept + 1] = clause, other
            kept += 2
        last[false] = kept
    return size, conflict


def read_clause(stream: Ints, clause: int, marked: Ints) -> tuple[int, int, int]:
    """Drop repeated literals and mark the rest. Returns its end, the next step's position, and a hash."""
    end, at, digest = clause, clause, 0
    while stream[at] != END:
        literal = stream[at]
        if not marked[literal]:
            marked[literal], stream[end] = 1, literal
            digest += (literal * 40503 + (literal * literal >> 3)) & 0xFFFFFFF
            end += 1
        at += 1
    stream[end] = END
    return end, at + 1, digest


def delete_marked(stream: Ints, marked: Ints, length: int, table: Ints, digest: int) -> None:
    """Forgetting a clause is always sound, and so is failing to find it."""
    slot = digest % len(table)
    while table[slot]:
        at = clause = table[slot] - 1
        while marked[stream[at]]:
            at += 1
        if stream[at] == END and at - clause == length:
            stream[clause] = END
            return
        slot = (slot + 1) % len(table)


def check_steps(
    stream: Ints,
    premises: int,
    stop: int,
    true: Ints,
    marked: Ints,
    trail: Ints,
    first: Ints,
    last: Ints,
    watches: Ints,
    table: Ints,
    state: Ints,
) -> int:
    """Take the steps from `state[POSITION]` to `stop`. Those before `premises` are taken on trust."""
    if state[POSITION] == 0:
        make_room(stream, first, last)
    while state[POSITION] < stop:
        is_deletion = stream[state[POSITION]] == DELETE
        clause, assigned = state[POSITION] + is_deletion, state[ASSIGNED]
        end, following, digest = read_clause(stream, clause, marked)
        if is_deletion:
            delete_marked(stream, marked, end - clause, table, digest)

        open_end, holds = clause, is_deletion  # the literals that are not false go to the front
        for at in range(clause, end):
            literal = stream[at]
            holds = holds or true[literal] == 1 or marked[literal ^ 1] == 1
            marked[literal] = 0
            if not true[literal ^ 1]:
                stream[at], stream[open_end] = stream[open_end], literal
                open_end += 1

        if not holds and clause >= premises:
            size = assigned
            for at in range(clause, open_end):
                true[stream[at] ^ 1], trail[size] = 1, stream[at] ^ 1
                size += 1
            size, conflict = propagate(stream, true, trail, first, last, watches, assigned, size)
            for at in range(assigned, size):
                true[trail[at]] = 0
            if not conflict:
                return WRONG

        if not holds and open_end - clause >= 2:
            for at in range(2):
                literal = stream[clause + at]
                watches[last[literal]], watches[last[literal] + 1] = clause, stream[clause + 1 - at]
                last[literal] += 2
            slot = digest % len(table)
            while table[slot]:
                slot = (slot + 1) % len(table)
            table[slot] = clause + 1
        elif not holds:
            if open_end == clause:
                return REFUTED
            true[stream[clause]], trail[assigned] = 1, stream[clause]
            size, conflict = propagate(stream, true, trail, first, last, watches, assigned, assigned + 1)
            if conflict:
                return REFUTED
            state[ASSIGNED] = size
        state[POSITION] = following
    return UNFINISHED
