"""Minkwitz's tables: a stabiliser chain whose elements come with short words.

The cells are taken in an order that spares as many short words as it can for the later ones. A word belongs
to the *level* of the first cell that it disturbs. Words for the later levels come from three sources.

- Two words of a level that fetch the same tile to its cell: one undone, and then the other, is of a later
  level. Such pairs are tried from the shortest on.
- That alone would double the lengths every few levels. So words that move few cells are sought among
  commutators, and setup moves carry those to every level.
- What is still missing then is what remains of a random word, once the tables have undone all that they can.

Nothing here is proved complete, so the tables never say that a board has no plan.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import reduce
from heapq import nsmallest
from itertools import chain, combinations, combinations_with_replacement, groupby, islice, product
from random import Random

from gridproof.models.permutations import IDENTITY, Permutation, inverse, orbits_of
from gridproof.solvers.moves.factor.words import EMPTY, MOST_LETTERS, Alphabet, Element, TooLong

_FIRST_WORDS = 1000
_WEIGHT_A_LETTER = 0.1  # the factor by which a longer word matters less to the order of the cells
_COMMUTATOR_ROUNDS, _COMMUTATORS_A_CELL = 3, 8
_SPARSE_WORDS_AN_ORBIT = 3
_CONJUGATES_AN_ENTRY = 2
_PAIRS_A_WORD = 4
_LEVELS_AHEAD = 24  # whose words help to make those of the next
_CLOSING_WORDS = 30
_RANDOM_WORDS, _RANDOM_LETTERS_A_CELL = 24, 2


def _length(element: Element) -> int:
    return len(element[0])


def _moved(permutation: Permutation, size: int) -> list[int]:
    return [cell for cell in range(size) if permutation[cell] != cell]


def _order_of_cells(words: Sequence[Element], size: int) -> bytes:
    """Next is always the cell that is least disturbed by the words that spare the cells before it."""
    sparing = [(_WEIGHT_A_LETTER ** len(word), set(_moved(each, size))) for word, each in words]
    disturbance = dict.fromkeys(range(size), 0.0)
    for weight, cells in sparing:
        for cell in cells:
            disturbance[cell] += weight
    order = []
    while disturbance:
        chosen = min(disturbance, key=lambda cell: round(disturbance[cell], 9))
        for weight, cells in sparing:
            if chosen in cells:
                for cell in cells:
                    disturbance[cell] -= weight
        sparing = [(weight, cells) for weight, cells in sparing if chosen not in cells]
        del disturbance[chosen]
        order.append(chosen)
    return bytes(order)


def _sparsest(elements: Iterable[Element], orbits: Sequence[bytes], size: int) -> list[Element]:
    """For each orbit, a few that disturb it, and move fewer cells than any shorter one that does."""
    fronts: list[list[Element]] = [[] for _ in orbits]
    fewest = [size + 1] * len(orbits)
    unmoved = int.from_bytes(IDENTITY[:size])
    for element in sorted(elements, key=_length):
        permutation = element[1]
        moved = size - (int.from_bytes(permutation[:size]) ^ unmoved).to_bytes(size).count(0)
        for place, orbit in enumerate(orbits):
            if moved < fewest[place] and orbit.translate(permutation) != orbit:
                fewest[place] = moved
                fronts[place].append(element)
    return list(dict.fromkeys(element for front in fronts for element in front[-_SPARSE_WORDS_AN_ORBIT:]))


def _sparse_words(alphabet: Alphabet, short: Sequence[Element], size: int, random: Random) -> list[Element]:
    """Short words that move few cells."""
    orbits = [orbit for orbit in orbits_of([each for _, each in alphabet.letters], size) if len(orbit) > 1]
    sparse = _sparsest(short, orbits, size)
    for _ in range(_COMMUTATOR_ROUNDS):
        found = sparse.copy()
        for _ in range(_COMMUTATORS_A_CELL * size):
            one, other = (random.choice(random.choice([sparse, alphabet.letters])) for _ in range(2))
            setup = random.choice(random.choice([short, alphabet.letters]))
            found.append(alphabet.commutator(one, alphabet.conjugate(other, setup)))
        sparse = _sparsest(found, orbits, size)
    return sparse


def _pairs(groups: Iterable[Sequence[Element]]) -> Iterator[tuple[Element, Element]]:
    """The pairs within each group, by their length together. A group has its shortest words first."""
    by_total: dict[int, list[tuple[list[Element], list[Element]]]] = defaultdict(list)
    for group in groups:
        runs = [list(run) for _, run in groupby(group, _length)]
        for one, other in combinations_with_replacement(runs, 2):
            by_total[_length(one[0]) + _length(other[0])].append((one, other))
    for total in sorted(by_total):
        for one, other in by_total[total]:
            yield from combinations(one, 2) if one is other else product(one, other)


class WordTables:
    """The words for one set of moves. Raises TooLong if no usable ones are found."""

    def __init__(self, moves: Sequence[Permutation], size: int) -> None:
        self.alphabet = Alphabet(moves)
        self._random = Random(0)
        short = self.alphabet.shortest(_FIRST_WORDS)
        self.order = _order_of_cells(short, size)
        self._order_as_number = int.from_bytes(self.order)
        self._words: list[dict[Permutation, str]] = [{} for _ in self.order]  # by level
        self.best: list[dict[int, Element]] = [{cell: EMPTY} for cell in self.order]  # then by source
        self._letters_at = [
            [letter for letter in self.alphabet.letters if letter[1][cell] != cell] for cell in range(size)
        ]
        for element in short:
            self._file(element)
        for element in _sparse_words(self.alphabet, short, size, self._random):
            self._file_conjugates(element)

    def _level_of(self, permutation: Permutation) -> int:
        """For the identity, one past the last."""
        difference = int.from_bytes(self.order.translate(permutation)) ^ self._order_as_number
        return len(self.order) - (difference.bit_length() + 7) // 8

    def _file(self, element: Element) -> None:
        """Keep the element and its inverse, unless as short a word is known for it."""
        word, permutation = element
        level = self._level_of(permutation)
        if level == len(self.order):
            return
        words = self._words[level]
        if permutation in words and len(words[permutation]) <= len(word):
            return
        best = self.best[level]
        for own in element, self.alphabet.inverse(element):
            words[own[1]] = own[0]
            source = own[1][self.order[level]]
            if source not in best or len(word) < len(best[source][0]):
                best[source] = own

    def _file_conjugates(self, element: Element) -> None:
        """A breadth-first search by setup moves, which goes on from only a few at each level and source."""
        size = len(self.order)
        visits: dict[tuple[int, int], int] = defaultdict(int)
        seen = {element[1]}
        reached = [element]
        undoing = {letter: inverse(permutation) for letter, permutation in self.alphabet.letters}
        for current in reached:  # the list grows as the search goes on
            self._file(current)
            permutation = current[1]
            setups = dict(chain.from_iterable(self._letters_at[cell] for cell in _moved(permutation, size)))
            for letter, setup in setups.items():
                conjugate = undoing[letter].translate(permutation.translate(setup))
                if conjugate in seen:
                    continue
                level = self._level_of(conjugate)
                entry = level, conjugate[self.order[level]]
                if visits[entry] < _CONJUGATES_AN_ENTRY:
                    visits[entry] += 1
                    seen.add(conjugate)
                    reached.append(self.alphabet.conjugate(current, (letter, setup)))

    def _close(self, level: int, later: Sequence[Element]) -> None:
        """Fill and shorten the level's best words by products with each other and with some later words."""
        cell = self.order[level]
        best = self.best[level]
        openers = sorted([*best.values(), *later], key=_length)
        waiting = sorted(best.values(), key=_length)
        for fetcher in waiting:  # the list grows with each gain
            source = fetcher[1][cell]
            for opener in openers:
                known = best.get(opener[1][source])
                if known is None or len(opener[0]) + len(fetcher[0]) < len(known[0]):
                    waiting.append(self.alphabet.product(opener, fetcher))
                    self._file(waiting[-1])

    def _shortest_of(self, levels: slice, count: int) -> list[Element]:
        elements = chain.from_iterable(zip(words.values(), words) for words in self._words[levels])
        return nsmallest(count, elements, key=_length)

    def by_source(self, level: int) -> dict[int, list[Element]]:
        """The level's words, shortest first, by the cell whose tile they fetch."""
        groups = defaultdict(list)
        for element in self._shortest_of(slice(level, level + 1), len(self._words[level])):
            groups[element[1][self.order[level]]].append(element)
        return groups

    def _pair_off(self, level: int, later: list[Element], breadth: int) -> None:
        kept = [*self._shortest_of(slice(level, level + 1), breadth), *self.best[level].values()]
        self._words[level] = {permutation: word for word, permutation in kept if word}
        alphabet = self.alphabet
        groups = [*self.by_source(level).values(), later]
        for one, other in islice(_pairs(groups), _PAIRS_A_WORD * breadth):
            self._file(alphabet.product(alphabet.inverse(one), other))

    def widened(self, breadth: int) -> "WordTables":
        """A copy that has gone through the levels once more, with so many words for each."""
        wider = copy(self)
        wider._words = list(map(copy, self._words))
        wider.best = list(map(copy, self.best))
        wider._random = Random(breadth)
        wider._widen(breadth)
        return wider

    def _widen(self, breadth: int) -> None:
        for element in self.alphabet.shortest(breadth):
            self._file(element)
        for level, words in enumerate(self._words):
            if words:
                later = self._shortest_of(slice(level + 1, level + 1 + _LEVELS_AHEAD), breadth)
                self._close(level, later[:_CLOSING_WORDS])
                self._pair_off(level, later, breadth)
        self._complete()

    def _remainder(self, element: Element) -> Element | None:
        """What is left of the element at the first level that cannot undo it, if there is such a one."""
        for cell, best in zip(self.order, self.best):
            fetcher = best.get(element[1].index(cell))
            if fetcher is None:
                return element
            if fetcher[0]:
                element = self.alphabet.product(element, fetcher)
        return None

    def _random_word(self) -> Element:
        length = self._random.randint(1, _RANDOM_LETTERS_A_CELL * len(self.order))
        return reduce(self.alphabet.product, self._random.choices(self.alphabet.letters, k=length))

    def _complete(self) -> None:
        """Add what remains of random words, until the tables undo a good many in a row."""
        while True:
            remainders = [self._remainder(self._random_word()) for _ in range(_RANDOM_WORDS)]
            shortest = min(filter(None, remainders), key=_length, default=None)
            if shortest is None:
                return
            if _length(shortest) > MOST_LETTERS:
                raise TooLong
            level = self._level_of(shortest[1])
            self._file_conjugates(shortest)
            self._close(level, [element for best in self.best[level + 1 :] for element in best.values()])
