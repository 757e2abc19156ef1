"""Words: products of moves and their inverses, each with the permutation that it makes.

A word is a text with a character for each letter. The inverse of a move is a letter even if the puzzle does
not allow it. A plan then spells it with moves that are allowed, as some power of the move always can.
"""

from collections.abc import Sequence
from functools import cached_property
from math import lcm

from gridproof.models.permutations import IDENTITY, MOST_CELLS, Permutation, inverse, orbits_of

Element = tuple[str, Permutation]

EMPTY: Element = ("", IDENTITY)

_KNOWN_PLANS = 3000  # the shortest, with which stretches of a plan are replaced
_LONGEST_STRETCH = 24
MOST_LETTERS = 200_000  # in a word or a plan


class TooLong(Exception):
    """The words have grown past all use."""


class Alphabet:
    """The first letters are the moves, in their order."""

    def __init__(self, moves: Sequence[Permutation]) -> None:
        self._moves = len(moves)
        known = set(moves)
        permutations = [*moves, *[undo for undo in map(inverse, moves) if undo not in known]]
        self.letters: list[Element] = [(chr(place), each) for place, each in enumerate(permutations)]
        letter_of = {permutation: letter for letter, permutation in reversed(self.letters)}
        self._opposites = "".join(letter_of[inverse(permutation)] for permutation in permutations)

    def joined(self, first: str, second: str) -> str:
        """One word after the other, without the letters that undo each other where they meet."""
        undone = 0
        most = min(len(first), len(second))
        while undone < most and first[-1 - undone] == self._opposites[ord(second[undone])]:
            undone += 1
        return first[: len(first) - undone] + second[undone:]

    def product(self, first: Element, second: Element) -> Element:
        return self.joined(first[0], second[0]), second[1].translate(first[1])

    def inverse(self, element: Element) -> Element:
        word, permutation = element
        return word[::-1].translate(self._opposites), inverse(permutation)

    def conjugate(self, element: Element, setup: Element) -> Element:
        """The setup, then the element, and then the setup undone."""
        return self.product(self.product(setup, element), self.inverse(setup))

    def commutator(self, first: Element, second: Element) -> Element:
        return self.product(self.conjugate(second, first), self.inverse(second))

    def shortest(self, count: int, letters: Sequence[Element] = ()) -> list[Element]:
        """About so many different elements, by breadth-first search, of all letters or of those given."""
        elements = [EMPTY]
        seen = {IDENTITY}
        for word, permutation in elements:  # the list grows as the search goes on
            for letter, step in letters or self.letters:
                after = step.translate(permutation)
                if after not in seen:
                    seen.add(after)
                    elements.append((word + letter, after))
            if len(elements) >= count:
                break
        return elements

    @cached_property
    def _known_plans(self) -> dict[Permutation, str]:
        allowed = self.letters[: self._moves]
        return {permutation: word for word, permutation in self.shortest(_KNOWN_PLANS, allowed)}

    @cached_property
    def _spellings(self) -> list[str]:
        """By letter: allowed moves that do the same."""
        spellings = [letter for letter, _ in self.letters[: self._moves]]
        for letter, permutation in self.letters[self._moves :]:
            period = lcm(*map(len, orbits_of([permutation], MOST_CELLS)))
            if period > MOST_LETTERS:
                raise TooLong
            spellings.append(
                self._known_plans.get(permutation) or self._opposites[ord(letter)] * (period - 1)
            )
        return spellings

    def cost(self, word: str) -> int:
        """How many allowed moves spell the word."""
        if len(self.letters) == self._moves:
            return len(word)
        return sum(len(self._spellings[ord(letter)]) for letter in word)

    def plan(self, word: str) -> list[int]:
        """The places of allowed moves that do what the word does."""
        if self.cost(word) > MOST_LETTERS:
            raise TooLong
        return list(map(ord, self._shortened(word.translate(self._spellings))))

    def _shortened(self, word: str) -> str:
        """With each loop cut out, and each stretch replaced for which a shorter one is known."""
        waiting = list(reversed(word))
        kept: list[str] = []
        boards = [IDENTITY]  # before each kept letter, and after the last
        places = {IDENTITY: 0}
        while waiting:
            kept.append(waiting.pop())
            board = self.letters[ord(kept[-1])][1].translate(boards[-1])
            first, shorter = (places[board], "") if board in places else self._shortcut(kept)
            if first == len(kept):
                places[board] = len(boards)
                boards.append(board)
                continue
            for passed in boards[first + 1 :]:
                del places[passed]
            del boards[first + 1 :], kept[first:]
            waiting += reversed(shorter)
        return "".join(kept)

    def _shortcut(self, letters: Sequence[str]) -> tuple[int, str]:
        """Where a last stretch begins that a shorter word can replace, and that word. It may be empty."""
        stretch = IDENTITY
        for length in range(1, min(len(letters), _LONGEST_STRETCH) + 1):
            stretch = stretch.translate(self.letters[ord(letters[-length])][1])
            known = self._known_plans.get(stretch)
            if known is not None and len(known) < length:
                return len(letters) - length, known
        return len(letters), ""
