"""The inner loop of the local search for fills: swap values until every linear rule holds.

Each step takes a broken rule and makes the best swap that changes it. A rule's penalty is mostly for being
broken at all, so the search gathers the error into a few rules and then passes it about, until errors meet
and cancel. The swaps tried are those that about mend the rule, and those along another rule's cells, which
leave that one whole.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.runtime.kernels.chance import draw

STEPS, FEWEST = 0, 1  # the places in `Walk.state`
PENALTIES = 4096
_NEAR = 1


class Rules(NamedTuple):
    """A *slot* is a blank, or a place for a value that is left over. Lists are by their `first_` arrays."""

    first_slot: Ints  # by rule
    slots: Ints
    slot_weights: Ints
    first_rule: Ints  # by slot
    rules: Ints
    rule_weights: Ints
    signs: Ints  # by rule: -1 for an equation, and 0 for a limit, which only an excess breaks
    values: Ints  # ascending
    ranks: Ints  # by value less the least: the rank of the first value that is no smaller
    penalties: Ints
    noise: int
    tenure: int


class Walk(NamedTuple):
    held: Ints  # by slot: the rank of its value
    holder: Ints  # by rank
    errors: Ints
    broken: Ints  # a list of rules
    rested: Ints  # by slot: the step from which it may change again
    closest: Ints  # `held` when fewest rules were broken
    random: Ints
    state: Ints


def _penalty(rules: Rules, rule: int, error: int) -> int:
    size = max(error, error * rules.signs[rule])
    if size < PENALTIES:
        return rules.penalties[size]
    return rules.penalties[min(size // PENALTIES, PENALTIES - 1)] + rules.penalties[PENALTIES - 1]


def _add(rules: Rules, errors: Ints, slot: int, change: int) -> None:
    for at in range(rules.first_rule[slot], rules.first_rule[slot + 1]):
        errors[rules.rules[at]] += change * rules.rule_weights[at]


def _rise(rules: Rules, errors: Ints, slot: int, change: int) -> int:
    rise = 0
    for at in range(rules.first_rule[slot], rules.first_rule[slot + 1]):
        rule = rules.rules[at]
        error = errors[rule]
        rise += _penalty(rules, rule, error + change * rules.rule_weights[at]) - _penalty(rules, rule, error)
    return rise


def _swap_rise(rules: Rules, walk: Walk, slot: int, other: int) -> int:
    change = rules.values[walk.held[other]] - rules.values[walk.held[slot]]
    rise = _rise(rules, walk.errors, slot, change)
    _add(rules, walk.errors, slot, change)
    rise += _rise(rules, walk.errors, other, -change)
    _add(rules, walk.errors, slot, -change)
    return rise + draw(walk.random, rules.noise)


def _best_partner(rules: Rules, walk: Walk, rule: int, slot: int, weight: int) -> tuple[int, int]:
    """Among the values that would about mend the rule, and the slots that share another rule with it."""
    least, partner, now = 1 << 40, slot, walk.state[STEPS]
    value, error = rules.values[walk.held[slot]], walk.errors[rule]
    ideal = rules.ranks[max(0, min(value - error // weight - rules.values[0], len(rules.ranks) - 1))]
    for rank in range(max(0, ideal - _NEAR), min(ideal + _NEAR + 1, len(rules.values))):
        other = walk.holder[rank]
        if other != slot and walk.rested[other] <= now:
            rise = _swap_rise(rules, walk, slot, other)
            if rise < least:
                least, partner = rise, other
    for at in range(rules.first_rule[slot], rules.first_rule[slot + 1]):
        shared = rules.rules[at]
        for member in range(rules.first_slot[shared], rules.first_slot[shared + 1] * (shared != rule)):
            other = rules.slots[member]
            if other != slot and walk.rested[other] <= now:
                rise = _swap_rise(rules, walk, slot, other)
                if rise < least:
                    least, partner = rise, other
    return least, partner


def _swap(rules: Rules, walk: Walk, slot: int, other: int) -> None:
    first, second = walk.held[slot], walk.held[other]
    _add(rules, walk.errors, slot, rules.values[second] - rules.values[first])
    _add(rules, walk.errors, other, rules.values[first] - rules.values[second])
    walk.held[slot], walk.held[other], walk.holder[first], walk.holder[second] = second, first, other, slot


def _list_broken(rules: Rules, walk: Walk) -> int:
    count = 0
    for rule in range(len(walk.errors)):
        walk.broken[count] = rule
        count += max(walk.errors[rule], walk.errors[rule] * rules.signs[rule]) > 0
    if count < walk.state[FEWEST]:
        walk.state[FEWEST] = count
        for slot in range(len(walk.held)):
            walk.closest[slot] = walk.held[slot]
    return count


def search(rules: Rules, walk: Walk, steps: int) -> int:
    """Returns how many rules are broken, after so many steps or as soon as none is."""
    for _ in range(steps):
        count = _list_broken(rules, walk)
        if count == 0:
            return 0
        rule = walk.broken[draw(walk.random, count)]
        least, first, second = 1 << 40, 0, 0
        for at in range(rules.first_slot[rule], rules.first_slot[rule + 1]):
            slot = rules.slots[at]
            if walk.rested[slot] <= walk.state[STEPS]:
                rise, other = _best_partner(rules, walk, rule, slot, rules.slot_weights[at])
                if rise < least:
                    least, first, second = rise, slot, other
        _swap(rules, walk, first, second)
        walk.state[STEPS] += 1
        walk.rested[first] = walk.state[STEPS] + draw(walk.random, rules.tenure)
        walk.rested[second] = walk.state[STEPS] + draw(walk.random, rules.tenure)
    return _list_broken(rules, walk)
