"""Runs, connectedness and paths. The cells decide every new variable, so no board is listed twice."""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, IntVar

from gridproof.models.structure.path import Path

_ACCEPTED = -1
_FAILED = -2


def define_runs(model: CpModel, result: IntVar, flags: Sequence[IntVar], lengths: Sequence[int]) -> None:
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
    model: CpModel, result: IntVar, flags: Sequence[IntVar], beside: Sequence[Sequence[int]]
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


def _is_value(model: CpModel, cell: IntVar, value: int) -> IntVar:
    holds = model.new_bool_var("")
    model.add(cell == value).only_enforce_if(holds)
    model.add(cell != value).only_enforce_if(~holds)
    return holds


def require_path(model: CpModel, cells: Sequence[IntVar], first: int, path: Path) -> None:
    """The values from `first` on follow a circuit. One that is not closed returns through an extra node."""
    is_last = [_is_value(model, cell, first + len(cells) - 1) for cell in cells]
    arcs = []
    for here, there in sorted(path.steps):
        is_taken = model.new_bool_var("")
        arcs.append((here, there, is_taken))
        if path.is_closed:
            model.add(cells[there] == cells[here] + 1).only_enforce_if(is_taken, ~is_last[here])
            model.add(cells[there] == first).only_enforce_if(is_taken, is_last[here])
        else:
            model.add(cells[there] == cells[here] + 1).only_enforce_if(is_taken)
    if path.is_closed:
        never = model.new_constant(0)
        arcs += [(node, node, never) for node in range(len(cells))]  # or a cell with no step is left out
    else:
        outside = len(cells)
        for node, cell in enumerate(cells):
            arcs += [(outside, node, _is_value(model, cell, first)), (node, outside, is_last[node])]
    model.add_circuit(arcs)
