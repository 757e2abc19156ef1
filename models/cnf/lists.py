"""Operations on lists of numbers in CNF: an item by its index, an index by its item, order, and runs.

Every variable here is a gate over earlier ones, so each result may be used in any way.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from gridproof.models.cnf.formula import FALSE, TRUE, Formula, Literal
from gridproof.models.cnf.numbers import Arithmetic, Number, Table, constant


def _as_index(arithmetic: Arithmetic, index: Number, last: int) -> Table:
    """The index as a table, with whatever is past either end counted as that end."""
    if isinstance(index, dict):
        return arithmetic.mapped(index, lambda value: max(0, min(value, last)))
    cases = [(place, arithmetic.equal(index, constant(place))) for place in range(1, last)]
    cases.append((0, arithmetic.at_most(index, constant(0))))
    cases.append((last, arithmetic.at_most(constant(last), index)))
    return arithmetic.grouped(cases)


def element(arithmetic: Arithmetic, index: Number, items: Sequence[Number]) -> Number:
    """The item at the index, among two or more."""
    formula = arithmetic.formula
    chosen = [
        (items[place], literal) for place, literal in _as_index(arithmetic, index, len(items) - 1).items()
    ]
    tables = [(item, is_chosen) for item, is_chosen in chosen if isinstance(item, dict)]
    if len(tables) < len(chosen):
        (result, _), *others = chosen
        for item, is_chosen in others:
            result = arithmetic.choice(is_chosen, item, result)
        return result
    table = arithmetic.grouped(
        (value, formula.all_of([is_chosen, holds]))
        for item, is_chosen in tables
        for value, holds in item.items()
    )
    formula.exactly_one(list(table.values()))  # this follows, but a solver would be slow to see it
    return table


def find(arithmetic: Arithmetic, items: Sequence[Number], value: Number) -> Table:
    """The index of the first item that equals the value, or the number of items."""
    formula = arithmetic.formula
    cases = []
    none_so_far = TRUE
    for place, item in enumerate(items):
        matches = arithmetic.equal(item, value)
        cases.append((place, formula.all_of([none_so_far, matches])))
        none_so_far = formula.all_of([none_so_far, -matches])
    table = arithmetic.grouped([*cases, (len(items), none_so_far)])
    formula.add(*table.values())  # this follows too
    return table


def _comparators(count: int) -> Iterator[tuple[int, int]]:
    """Batcher's odd-even merge sort: pairs of places, each of which is put in order."""
    merged = 1  # the length of the stretches that are sorted so far
    while merged < count:
        gap = merged
        while gap:
            for first, offset in product(range(gap % merged, count - gap, 2 * gap), range(gap)):
                low = first + offset
                if low + gap < count and low // (2 * merged) == (low + gap) // (2 * merged):
                    yield low, low + gap
            gap //= 2
        merged *= 2


def in_order(arithmetic: Arithmetic, items: Sequence[Number]) -> list[Number]:
    """The items, sorted."""
    numbers = list(items)
    for low, high in _comparators(len(numbers)):
        a, b = numbers[low], numbers[high]
        is_in_order = arithmetic.at_most(a, b)
        numbers[low] = arithmetic.choice(is_in_order, a, b)
        numbers[high] = arithmetic.choice(is_in_order, b, a)
    return numbers


def has_runs(formula: Formula, flags: Sequence[Literal], lengths: Sequence[int]) -> Literal:
    """True when the runs of true flags have just these lengths.

    The flags must spell a pattern such as 0 1 1 0 1 0, in which each 0 may repeat, and the outer two may be
    left out. A state says that the flags so far spell the pattern up to some place. Only the states from
    which the end can still be reached get a variable.
    """
    pattern = [False]
    for length in lengths:
        pattern += [True] * length + [False]
    layers = [{0: TRUE}]
    for step, flag in enumerate(flags, 1):
        before = layers[-1]
        earliest = max(0, len(pattern) - 2 - (len(flags) - step))
        layer = {}
        for place in range(earliest, min(step + 1, len(pattern))):
            stays = FALSE if pattern[place] else before.get(place, FALSE)
            arrives = formula.any_of([stays, before.get(place - 1, FALSE)])
            layer[place] = formula.all_of([arrives, flag if pattern[place] else -flag])
        layers.append(layer)
    holds = formula.any_of(layers[-1].values())

    # These clauses follow from the gates. With them, propagation alone finds all that the line forces.
    for flag, before, layer in zip(flags, layers, layers[1:]):
        for place, state in before.items():
            stays = FALSE if pattern[place] else layer.get(place, FALSE)
            formula.add(-holds, -state, stays, layer.get(place + 1, FALSE))
        formula.add(-holds, -flag, *(state for place, state in layer.items() if pattern[place]))
        formula.add(-holds, flag, *(state for place, state in layer.items() if not pattern[place]))
    return holds
