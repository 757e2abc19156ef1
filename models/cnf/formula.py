"""Clauses over variables that are named by their meaning, and the gates built from them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations

from gridproof.models.errors import Unsupported

Literal = int
"""As in DIMACS: the number of a variable, or minus that number for its negation."""

TRUE, FALSE = 1, -1  # the first clause of every formula makes variable 1 true
MAX_CLAUSES = 4_000_000

_MOST_PAIRWISE = 12  # `at_most_one` has a clause for each pair of up to this many literals
_GROUP_SIZE = 5


class Formula:
    """Gates are defined in both directions, so the cells and moves decide every other variable."""

    def __init__(self, most_clauses: int = MAX_CLAUSES) -> None:
        self._most_clauses = most_clauses
        self.names = ["", "true"]  # by variable, and there is no variable 0
        self.clauses: list[list[Literal]] = [[TRUE]]
        self._topic = ""
        self._uses: dict[str, int] = {}
        self._gates: dict[tuple[Literal, ...], Literal] = {}  # each AND gate, by its sorted inputs

    def new(self, meaning: str) -> Literal:
        """Always a fresh variable, even for a meaning that is already in use."""
        use = self._uses[meaning] = self._uses.get(meaning, 0) + 1
        self.names.append(meaning if use == 1 else f"{meaning} #{use}")
        return len(self.names) - 1

    def about(self, topic: str) -> None:
        """Say what the gates that follow are for."""
        self._topic = f"helps with {topic}"

    def helper(self) -> Literal:
        """A fresh variable that is named only by the current topic."""
        return self.new(self._topic)

    def expect(self, clauses: int) -> None:
        """Refuse before building what would be too large."""
        if len(self.clauses) + clauses > self._most_clauses:
            raise Unsupported(f"the formula would have more than {self._most_clauses:,} clauses")

    def add(self, *literals: Literal) -> None:
        """Add a clause, less its constants. One that nothing can satisfy is written as FALSE alone."""
        if TRUE in literals:
            return
        clause = (
            [literal for literal in literals if literal != FALSE] if FALSE in literals else list(literals)
        )
        self.clauses.append(clause or [FALSE])

    @contextmanager
    def only_if(self, condition: Literal) -> Iterator[None]:
        """What the block adds holds only under the condition. So its gates serve nothing outside it."""
        first, gates = len(self.clauses), self._gates.copy()
        yield
        self._gates = gates
        for clause in self.clauses[first:]:
            clause.append(-condition)

    def all_of(self, literals: Iterable[Literal]) -> Literal:
        """True when all of these are. The same inputs always get the same gate."""
        inputs = set(literals) - {TRUE}
        if FALSE in inputs or any(-literal in inputs for literal in inputs):
            return FALSE
        if len(inputs) <= 1:
            return inputs.pop() if inputs else TRUE
        key = tuple(sorted(inputs))
        if key not in self._gates:
            self.expect(len(key))
            gate = self._gates[key] = self.helper()
            self.clauses += [[-gate, literal] for literal in key]
            self.clauses.append([gate, *(-literal for literal in key)])
        return self._gates[key]

    def any_of(self, literals: Iterable[Literal]) -> Literal:
        """True when at least one of these is."""
        return -self.all_of(-literal for literal in literals)

    def either(self, test: Literal, then: Literal, otherwise: Literal) -> Literal:
        """The same as `then` when the test is true, and as `otherwise` when it is not."""
        return self.any_of([self.all_of([test, then]), self.all_of([-test, otherwise])])

    def odd(self, literals: Sequence[Literal]) -> Literal:
        """True when an odd number of these few are. There is a clause for each way to set them."""
        self.expect(2 ** len(literals))
        gate = self.helper()
        for true_ones in range(2 ** len(literals)):  # as a bit mask
            differs = [-literal if true_ones >> i & 1 else literal for i, literal in enumerate(literals)]
            self.add(*differs, gate if true_ones.bit_count() % 2 else -gate)
        return gate

    def two_of(self, literals: Sequence[Literal]) -> Literal:
        """True when at least two of these three are."""
        gate = self.helper()
        for a, b in combinations(literals, 2):
            self.add(-a, -b, gate)
            self.add(a, b, -gate)
        return gate

    def at_most_one(self, literals: Iterable[Literal]) -> None:
        """Pair by pair for a few; more are split into groups, each with a gate that speaks for it."""
        live = [literal for literal in literals if literal != FALSE]
        self.expect(4 * len(live))
        if len(live) <= _MOST_PAIRWISE:
            for a, b in combinations(live, 2):
                self.add(-a, -b)
            return
        groups = [live[first : first + _GROUP_SIZE] for first in range(0, len(live), _GROUP_SIZE)]
        for group in groups:
            self.at_most_one(group)
        self.at_most_one([self.any_of(group) for group in groups])

    def exactly_one(self, literals: Sequence[Literal]) -> None:
        """Require that one of these is true, and no more."""
        self.add(*literals)
        self.at_most_one(literals)

    def at_most(self, limit: int, literals: Sequence[Literal]) -> None:
        """Require that no more than `limit` of these are true, by a sequential counter."""
        if limit < 0:
            self.add(FALSE)
        reached = [TRUE] + [FALSE] * max(limit, 0)  # by k: at least k of the literals so far are true
        for literal in literals:
            self.add(-literal, -reached[-1])
            reached = self.counting(reached, literal)

    def counting(self, reached: Sequence[Literal], literal: Literal) -> list[Literal]:
        """The counter with one more literal. `reached[k]` is true when at least k so far are."""
        newly_reached = [self.all_of([literal, one_fewer]) for one_fewer in reached[:-1]]
        return [TRUE, *(self.any_of(ways) for ways in zip(reached[1:], newly_reached))]

    def assignment(self, model: Iterable[Literal]) -> set[Literal]:
        """The true literals. A solver may leave out a variable that does not matter, which is then false."""
        stated = set(model)
        return {variable if variable in stated else -variable for variable in range(1, len(self.names))}

    def _comments(self, comments: Iterable[str]) -> Iterator[str]:
        """A comment `c var 7 MEANING` names each variable."""
        yield from (f"c {comment}\n" for comment in comments)
        yield from (f"c var {number} {name}\n" for number, name in enumerate(self.names) if number)

    def dimacs(self, comments: Iterable[str] = ()) -> Iterator[str]:
        """The lines of a DIMACS file."""
        yield from self._comments(comments)
        yield f"p cnf {len(self.names) - 1} {len(self.clauses)}\n"
        yield from (f"{' '.join(map(str, clause))} 0\n" for clause in self.clauses)

    def wcnf(self, penalties: Sequence[tuple[int, Literal]], comments: Iterable[str]) -> Iterator[str]:
        """The lines of a weighted MaxSAT file. Each of these literals costs its weight if it is true."""
        yield from self._comments(comments)
        hard = 1 + sum(weight for weight, _ in penalties)
        yield f"p wcnf {len(self.names) - 1} {len(self.clauses) + len(penalties)} {hard}\n"
        yield from (f"{hard} {' '.join(map(str, clause))} 0\n" for clause in self.clauses)
        yield from (f"{weight} {-literal} 0\n" for weight, literal in penalties)
