"""Runs, connectedness and paths.

The cells decide every new variable, so no board is listed twice. The one exception is `require_connected`.
"""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, IntVar
from ortools.sat.python.cp_model_helper import Literal

from gridproof.models.structure.path import Path
from gridproof.models.values import Values, contains

_ACCEPTED = -1
_FAILED = -2


def require_runs(model: CpModel, flags: Sequence[Literal], lengths: Sequence[int]) -> None:
    """Each run starts between its earliest place and its latest, which lie `slack` apart.

    A variable says that a run is shifted from the earliest by at least so much. No run is shifted less than
    the one before it. A flag holds just if some run has begun there, and has not yet ended.
    """
    slack = len(flags) - (sum(lengths) + len(lengths) - 1)
    covers: list[list[Literal]] = [[] for _ in flags]
    always = model.new_constant(1)
    never = model.new_constant(0)
    earliest = 0
    before: list[IntVar] = []
    for length in lengths:
        shifted = [always, *(model.new_bool_var("") for _ in range(slack)), never]
        for more, less in [*zip(shifted[2:-1], shifted[1:]), *zip(before[1:-1], shifted[1:])]:
            model.add_implication(more, less)
        for offset in range(length + slack):
            is_to_come = shifted[min(offset, slack) + 1]
            has_not_ended = shifted[max(0, offset - length + 1)]
            is_covered = model.new_bool_var("")
            flag = flags[earliest + offset]
            model.add_bool_and([~is_to_come, has_not_ended, flag]).only_enforce_if(is_covered)
            model.add_bool_or([is_covered, is_to_come, ~has_not_ended])
            covers[earliest + offset].append(is_covered)
        earliest += length + 1
        before = shifted
    for flag, cover in zip(flags, covers):
        model.add_bool_or([~flag, *cover])


def define_runs(model: CpModel, result: IntVar, flags: Sequence[Literal], lengths: Sequence[int]) -> None:
    """An automaton reads the flags, and then the result, which it accepts only if that is the truth.

    Its states are the places in a pattern such as 0 1 1 0 1 0, where each 0 may repeat. Once the flags have
    left the pattern, it stays in a state of failure.
    """
    pattern = [0]
    for length in lengths:
        pattern += [1] * length + [0]
    verdict = model.new_int_var(2, 3, "")  # symbols of its own, so that it is not taken for a flag
    model.add(verdict == 2 + result)
    transitions = [(_FAILED, 0, _FAILED), (_FAILED, 1, _FAILED), (_FAILED, 2, _ACCEPTED)]
    for place, own in enumerate(pattern):
        for symbol in 0, 1:
            if pattern[place + 1 : place + 2] == [symbol]:
                transitions.append((place, symbol, place + 1))
            else:
                transitions.append((place, symbol, place if own == symbol == 0 else _FAILED))
        has_all_runs = place >= len(pattern) - 2
        transitions.append((place, 3 if has_all_runs else 2, _ACCEPTED))
    model.add_automaton([*flags, verdict], 0, [_ACCEPTED], transitions)


def define_connected(
    model: CpModel, result: IntVar, flags: Sequence[Literal], beside: Sequence[Sequence[int]]
) -> None:
    """Each chosen node has its distance from the first, or `far` if no path of chosen nodes leads there.

    A distance is one more than the least beside it. Those equations have just one solution, since from any
    distance but `far` a chain of smaller ones leads down to the first node.
    """
    far = len(flags)
    distances = [model.new_int_var(0, far, "") for _ in flags]
    any_before = model.new_constant(0)
    strays = []
    for flag, distance, others in zip(flags, distances, beside):
        onward = model.new_int_var(1, far, "")
        model.add_min_equality(onward, [far, *(distances[other] + 1 for other in others)])
        model.add(distance == far).only_enforce_if(~flag)
        model.add(distance == 0).only_enforce_if(flag, ~any_before)
        model.add(distance == onward).only_enforce_if(flag, any_before)

        is_stray = model.new_bool_var("")
        model.add_implication(is_stray, flag)
        model.add(distance == far).only_enforce_if(is_stray)
        model.add(distance < far).only_enforce_if(flag, ~is_stray)
        strays.append(is_stray)

        any_so_far = model.new_bool_var("")
        model.add_max_equality(any_so_far, [any_before, flag])
        any_before = any_so_far
    model.add_max_equality(1 - result, strays)


def require_connected(model: CpModel, flags: Sequence[Literal], beside: Sequence[Sequence[int]]) -> None:
    """Each chosen node but the first has a parent: a chosen node beside it, of a lower rank.

    So parents lead from every chosen node to the first. One board has many such trees.
    """
    ranks = [model.new_int_var(0, len(flags), "") for _ in flags]
    any_before = model.new_constant(0)
    for flag, rank, others in zip(flags, ranks, beside):
        is_parent = [model.new_bool_var("") for _ in others]
        for other, is_chosen in zip(others, is_parent):
            model.add_bool_and([flag, flags[other]]).only_enforce_if(is_chosen)
            model.add(ranks[other] < rank).only_enforce_if(is_chosen)
        model.add_bool_or([~flag, ~any_before, *is_parent])
        any_so_far = model.new_bool_var("")
        model.add_bool_or([any_before, flag]).only_enforce_if(any_so_far)
        model.add_bool_and([~any_before, ~flag]).only_enforce_if(~any_so_far)
        any_before = any_so_far


def _is_value(model: CpModel, cell: IntVar, value: int) -> IntVar:
    holds = model.new_bool_var("")
    model.add(cell == value).only_enforce_if(holds)
    model.add(cell != value).only_enforce_if(~holds)
    return holds


def require_path(
    model: CpModel, cells: Sequence[IntVar], domains: Sequence[Values], first: int, path: Path
) -> None:
    """The values from `first` on follow a circuit. One that is not closed returns through an extra node.

    Each step adds one, but for the one that leads from the last value back to the first. So all cells differ.
    """
    last = first + len(cells) - 1
    never = model.new_constant(0)

    def holds(node: int, value: int) -> IntVar:
        return _is_value(model, cells[node], value) if contains(domains[node], value) else never

    is_last = [holds(node, last) for node in range(len(cells))]
    before = [{last if value == first else value - 1 for value in domain} for domain in domains]
    arcs = [(node, node, never) for node in range(len(cells))]  # or a cell with no step is left out
    for here, there in sorted(path.steps):
        if before[there].isdisjoint(domains[here]):
            continue
        is_taken = model.new_bool_var("")
        arcs.append((here, there, is_taken))
        rises = model.add(cells[there] == cells[here] + 1).only_enforce_if(is_taken)
        if path.is_closed:
            rises.only_enforce_if(~is_last[here])
            model.add(cells[there] == first).only_enforce_if(is_taken, is_last[here])
    if not path.is_closed:
        outside = len(cells)
        for node in range(len(cells)):
            arcs += [(outside, node, holds(node, first)), (node, outside, is_last[node])]
    model.add_circuit(arcs)
