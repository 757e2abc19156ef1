"""The inner loop of counting and listing fills: try each blank's values in a fixed order of blanks.

A set of values is a mask of their ranks. Each step has *checks*, which bound its blank by a sum of earlier
ones. An equation's last blank is bounded from both sides, so it needs no search.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints

PAUSED, EXHAUSTED = 0, 1
DEPTH, TICKETS, NODES, FILLS, WRITTEN = 0, 1, 2, 3, 4  # the places in `Walk.state`
MOST_VALUES = 62


class Steps(NamedTuple):
    """A check is the blank's weight, the least and most of the whole sum, and where its terms end."""

    values: Ints
    from_value: Ints  # by value less the least: the mask of the values that are no smaller
    domains: Ints
    first_group: Ints
    groups: Ints
    first_check: Ints
    checks: Ints
    terms: Ints  # an earlier step, and its weight
    first_term: Ints


class Walk(NamedTuple):
    """Of the nodes at depth `split`, it takes every `parts`-th."""

    split: int
    part: int
    parts: int
    chosen: Ints  # by step: its value
    bits: Ints
    untried: Ints
    used: Ints  # by group
    fills: Ints  # the first fills found, or with `stops_when_full` the next
    stops_when_full: int
    state: Ints


def candidates(steps: Steps, walk: Walk, step: int) -> int:
    least = steps.values[0]
    low, high, term = least, steps.values[len(steps.values) - 1], steps.first_term[step]
    for check in range(steps.first_check[step], steps.first_check[step + 1], 4):
        earlier, weight = 0, steps.checks[check]
        while term < steps.checks[check + 3]:
            earlier += walk.chosen[steps.terms[term]] * steps.terms[term + 1]
            term += 2
        bottom, top = steps.checks[check + 1] - earlier, steps.checks[check + 2] - earlier
        if weight != 1:
            bottom, top = -(-bottom // weight), top // weight
        low, high = max(low, bottom), min(high, top)
    if low > high:
        return 0
    mask = steps.domains[step] & steps.from_value[low - least] & ~steps.from_value[high + 1 - least]
    for at in range(steps.first_group[step], steps.first_group[step + 1]):
        mask &= ~walk.used[steps.groups[at]]
    return mask


def _toggle(steps: Steps, walk: Walk, step: int, bit: int) -> None:
    for at in range(steps.first_group[step], steps.first_group[step + 1]):
        walk.used[steps.groups[at]] ^= bit


def search(steps: Steps, walk: Walk, nodes: int) -> int:
    """Go on for so many nodes. `walk.untried[0]` begins as the first step's candidates."""
    state, size = walk.state, len(steps.domains)
    depth, left = state[DEPTH], nodes
    while left and depth >= 0:
        mask = walk.untried[depth]
        if mask == 0:
            depth -= 1
            if depth >= 0:
                _toggle(steps, walk, depth, walk.bits[depth])
            continue
        bit = mask & -mask
        walk.untried[depth] = mask ^ bit
        if depth == walk.split:
            state[TICKETS] += 1
            if state[TICKETS] % walk.parts != walk.part:
                continue
        left -= 1
        walk.chosen[depth] = steps.values[(bit - 1).bit_count()]
        if depth + 1 < size:
            walk.bits[depth] = bit
            _toggle(steps, walk, depth, bit)
            depth += 1
            walk.untried[depth] = candidates(steps, walk, depth)
            continue
        state[FILLS] += 1
        if state[WRITTEN] < len(walk.fills):
            for step in range(size):
                walk.fills[state[WRITTEN] + step] = walk.chosen[step]
            state[WRITTEN] += size
            if walk.stops_when_full and state[WRITTEN] == len(walk.fills):
                break
    state[DEPTH] = depth
    state[NODES] += nodes - left
    return PAUSED if depth >= 0 else EXHAUSTED
