"""The inner loop of the local search for fills: swap values until every linear rule holds.

Each unused value sits in a *slot*, which is a blank or a place for a value that is left over. A rule's
*error* is its sum, which should be zero, or for a limit at most zero.

Each step takes a broken rule and makes the best swap that changes it. A rule's penalty is mostly for being
broken at all, so the search gathers the error into a few rules and then passes it about, until errors meet
and cancel. The swaps tried are those that about mend the rule, and those along another rule's cells, which
leave that one whole. Noise on each swap's score, and a short tabu on its slots, keep the walk from cycling.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.runtime.kernels.chance import draw

# The places in `Walk.state`.
STEPS = 0
FEWEST_BROKEN = 1
STATE_SIZE = 2

# The entries of `Rules.signs`. See `_violation`.
EQUATION = -1
LIMIT = 0

PENALTIES = 4096  # the length of `Rules.penalties`
_NEAR = 1  # how many ranks on each side of the value that would mend a rule are tried too
_NOISE = 40  # a swap's rise is blurred by a random number below this
_TENURE = 4  # a swapped slot is tabu for a random number of steps below this
_NO_SWAP = 1 << 40  # a rise above that of any swap


class Rules(NamedTuple):
    """What no step changes. The slots of rule r lie from `first_slot[r]` up to `first_slot[r + 1]`."""

    first_slot: Ints  # by rule: where it begins in the next two
    slots: Ints
    slot_weights: Ints
    first_rule: Ints  # by slot: where it begins in the next two
    rules: Ints
    rule_weights: Ints
    signs: Ints  # by rule: EQUATION or LIMIT
    values: Ints  # by rank, ascending
    ranks: Ints  # by number less the least value: the rank of the first value that is no smaller
    penalties: Ints  # by violation


class Walk(NamedTuple):
    """Where one walk stands."""

    held: Ints  # by slot: the rank of its value
    holder: Ints  # by rank: its slot
    errors: Ints  # by rule
    broken: Ints  # room for a list of the broken rules
    tabu_until: Ints  # by slot: the step from which it may change again
    best_held: Ints  # `held` when fewest rules were broken
    random: Ints
    state: Ints


def _violation(rules: Rules, rule: int, error: int) -> int:
    """The size of an equation's error, or a limit's excess. The sign spares a branch in the hottest loop."""
    return max(error, error * rules.signs[rule])


def _penalty(rules: Rules, rule: int, error: int) -> int:
    violation = _violation(rules, rule, error)
    if violation < PENALTIES:
        return rules.penalties[violation]
    # Penalties grow as a logarithm, so beyond the table those of two factors are added.
    factor = min(violation // PENALTIES, PENALTIES - 1)
    return rules.penalties[factor] + rules.penalties[PENALTIES - 1]


def _change_errors(rules: Rules, errors: Ints, slot: int, change: int) -> None:
    """Follow a change in the slot's value."""
    for at in range(rules.first_rule[slot], rules.first_rule[slot + 1]):
        errors[rules.rules[at]] += change * rules.rule_weights[at]


def _rise(rules: Rules, errors: Ints, slot: int, change: int) -> int:
    """How much a change in the slot's value would add to the penalties."""
    rise = 0
    for at in range(rules.first_rule[slot], rules.first_rule[slot + 1]):
        rule = rules.rules[at]
        error = errors[rule]
        new_error = error + change * rules.rule_weights[at]
        rise += _penalty(rules, rule, new_error) - _penalty(rules, rule, error)
    return rise


def _swap_rise(rules: Rules, walk: Walk, slot: int, other: int) -> int:
    """How much a swap would add to the penalties, with noise."""
    change = rules.values[walk.held[other]] - rules.values[walk.held[slot]]
    rise = _rise(rules, walk.errors, slot, change)
    # The slots may share a rule, so the second change is weighed with the first in place.
    _change_errors(rules, walk.errors, slot, change)
    rise += _rise(rules, walk.errors, other, -change)
    _change_errors(rules, walk.errors, slot, -change)
    return rise + draw(walk.random, _NOISE)


def _mending_rank(rules: Rules, walk: Walk, rule: int, slot: int, weight: int) -> int:
    """The rank of the value that would about mend the rule, if this slot held it."""
    wanted = rules.values[walk.held[slot]] - walk.errors[rule] // weight
    above_least = wanted - rules.values[0]
    return rules.ranks[max(0, min(above_least, len(rules.ranks) - 1))]


def _best_partner(rules: Rules, walk: Walk, rule: int, slot: int, weight: int) -> tuple[int, int]:
    """The least rise of a swap of this slot of the rule, and the other slot of that swap."""
    least_rise = _NO_SWAP
    partner = slot
    now = walk.state[STEPS]

    # The slots whose values would about mend the rule.
    mending = _mending_rank(rules, walk, rule, slot, weight)
    for rank in range(max(0, mending - _NEAR), min(mending + _NEAR + 1, len(rules.values))):
        other = walk.holder[rank]
        if other != slot and walk.tabu_until[other] <= now:
            rise = _swap_rise(rules, walk, slot, other)
            if rise < least_rise:
                least_rise = rise
                partner = other

    # The slots that share another rule with this one.
    for at in range(rules.first_rule[slot], rules.first_rule[slot + 1]):
        shared = rules.rules[at]
        if shared == rule:
            continue
        for member in range(rules.first_slot[shared], rules.first_slot[shared + 1]):
            other = rules.slots[member]
            if other != slot and walk.tabu_until[other] <= now:
                rise = _swap_rise(rules, walk, slot, other)
                if rise < least_rise:
                    least_rise = rise
                    partner = other
    return least_rise, partner


def _best_swap(rules: Rules, walk: Walk, rule: int) -> tuple[int, int]:
    """A slot of the rule, and its partner. If every swap is tabu, it is slot 0 with itself."""
    least_rise = _NO_SWAP
    best_slot = best_partner = 0
    for at in range(rules.first_slot[rule], rules.first_slot[rule + 1]):
        slot = rules.slots[at]
        if walk.tabu_until[slot] <= walk.state[STEPS]:
            rise, partner = _best_partner(rules, walk, rule, slot, rules.slot_weights[at])
            if rise < least_rise:
                least_rise = rise
                best_slot = slot
                best_partner = partner
    return best_slot, best_partner


def _swap(rules: Rules, walk: Walk, slot: int, other: int) -> None:
    rank = walk.held[slot]
    other_rank = walk.held[other]
    change = rules.values[other_rank] - rules.values[rank]
    _change_errors(rules, walk.errors, slot, change)
    _change_errors(rules, walk.errors, other, -change)
    walk.held[slot] = other_rank
    walk.held[other] = rank
    walk.holder[rank] = other
    walk.holder[other_rank] = slot


def _list_broken(rules: Rules, walk: Walk) -> int:
    """Put the broken rules in `walk.broken`, and return how many there are."""
    count = 0
    for rule in range(len(walk.errors)):
        # Every rule is written and only a broken one is kept, which spares a branch that is hard to predict.
        walk.broken[count] = rule
        count += _violation(rules, rule, walk.errors[rule]) > 0
    return count


def _keep_if_best(walk: Walk, broken: int) -> None:
    if broken < walk.state[FEWEST_BROKEN]:
        walk.state[FEWEST_BROKEN] = broken
        for slot in range(len(walk.held)):
            walk.best_held[slot] = walk.held[slot]


def search(rules: Rules, walk: Walk, steps: int) -> int:
    """Returns how many rules are broken, after so many steps or as soon as none is."""
    broken = _list_broken(rules, walk)
    _keep_if_best(walk, broken)
    for _ in range(steps):
        if broken == 0:
            break
        rule = walk.broken[draw(walk.random, broken)]
        slot, partner = _best_swap(rules, walk, rule)
        _swap(rules, walk, slot, partner)
        walk.state[STEPS] += 1
        walk.tabu_until[slot] = walk.state[STEPS] + draw(walk.random, _TENURE)
        walk.tabu_until[partner] = walk.state[STEPS] + draw(walk.random, _TENURE)
        broken = _list_broken(rules, walk)
        _keep_if_best(walk, broken)
    return broken
