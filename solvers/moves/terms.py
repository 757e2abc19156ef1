"""Lay a problem's guards, costs and `always` out for `terms_kernel`."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

from gridproof.models.moves import FIRST_MOVED
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree
from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.terms_kernel import NONE, Lists, Terms
from gridproof.solvers.search.program import assemble, room_for


def as_lists(lists: Sequence[Iterable[int]]) -> Lists:
    """For a kernel."""
    rows = [list(row) for row in lists]
    return Lists(array("i", accumulate(map(len, rows), initial=0)), array("i", chain(*rows)))


def watchers_of(problem: MoveProblem) -> list[dict[int, Iterable[int]]]:
    """By move: the number of each test of `always` that it may change, with the cells that the test reads."""
    reads = [tree.cells_of(condition.test) for condition in problem.always]
    return [
        {number: read for number, read in enumerate(reads) if not read.isdisjoint(move.cells)}
        for move in problem.moves
    ]


def terms_of(problem: MoveProblem, values: Sequence[int], has_guards: bool = True) -> Terms:
    """For boards that hold places in `values`. Raises Unsupported if the kernel cannot take the rules."""
    always = [condition.test for condition in problem.always]
    guards = problem.guards if has_guards else ()
    guard_routines = {id(node): routine for routine, node in enumerate(guards, len(always))}
    cost_routines = {
        id(node): routine for routine, node in enumerate(problem.costs, len(always) + len(guards))
    }
    program = assemble([*always, *guards, *problem.costs], values)
    return Terms(
        program,
        len(always),
        array("i", [guard_routines.get(id(move.guard), NONE) for move in problem.moves]),
        array("i", [cost_routines.get(id(move.cost), NONE) for move in problem.moves]),
        as_lists([sorted(move.cells) for move in problem.moves]),
        as_lists(watchers_of(problem)),
        *room_for(program),
        zeros("h", problem.shape.size + FIRST_MOVED),
    )


def undone(terms: Terms, problem: MoveProblem) -> Terms:
    """For taking the moves back. A guard then finds the tiles that it read where the move has put them."""
    ends = [dict(move.trips) for move in problem.moves]
    cells = [[end.get(cell, cell) for cell in sorted(move.cells)] for move, end in zip(problem.moves, ends)]
    return terms._replace(cells=as_lists(cells))


def with_own_room(terms: Terms) -> Terms:
    """For another thread."""
    return terms._replace(slots=terms.slots[:], items=terms.items[:], tiles=terms.tiles[:])
