"""The inner loop of the search for layouts: annealing by trades of two tiles.

Tiles are followed by the cell that each started in. This kernel runs only compiled.
"""

from math import exp
from typing import NamedTuple

from gridproof.runtime.kernels import Ints
from gridproof.runtime.kernels.chance import draw
from gridproof.solvers.search.program_kernel import Program, run

_ODDS = 1 << 30


class Tables(NamedTuple):
    """Each routine of the program says by how much the board falls short of one condition."""

    program: Program
    first_watcher: Ints  # by cell, with one more entry to close the last
    watchers: Ints  # the routines that read each cell
    distances: Ints  # by the cell that a tile starts in, then by the one that it ends in
    free_cells: Ints  # those whose tiles may be traded, orbit by orbit
    first_partner: Ints  # by place in `free_cells`: where its orbit begins
    partners: Ints  # and how many cells that has


class State(NamedTuple):
    """One thread's layout."""

    board: Ints
    origins: Ints  # by cell
    shortfalls: Ints  # by routine
    trial: Ints  # the shortfalls of the routines that a trade touches
    touched: Ints  # those routines
    is_touched: Ints  # by routine
    slots: Ints
    items: Ints
    chance: Ints


def _trade(state: State, one: int, other: int) -> None:
    state.board[one], state.board[other] = state.board[other], state.board[one]
    state.origins[one], state.origins[other] = state.origins[other], state.origins[one]


def _list_watchers(tables: Tables, state: State, cell: int, count: int) -> int:
    for at in range(tables.first_watcher[cell], tables.first_watcher[cell + 1]):
        routine = tables.watchers[at]
        if not state.is_touched[routine]:
            state.is_touched[routine] = 1
            state.touched[count] = routine
            count += 1
    return count


def _way(tables: Tables, state: State, source: int, end: int) -> int:
    return tables.distances[state.origins[source] * len(state.board) + end]


def anneal(tables: Tables, state: State, steps: int, temperature: float, pull: float) -> int:
    """Try so many trades, or stop at a layout that meets every condition. Returns the shortfall that is left.

    A trade is made by the usual odds on the change in shortfall ÷ `temperature` + distance × `pull`.
    """
    total = 0
    for routine in range(len(state.shortfalls)):
        total += state.shortfalls[routine]
    for _ in range(steps):
        if total == 0:
            break
        place = draw(state.chance, len(tables.free_cells))
        one = tables.free_cells[place]
        other = tables.free_cells[tables.first_partner[place] + draw(state.chance, tables.partners[place])]
        if one == other:
            continue
        farther = _way(tables, state, one, other) + _way(tables, state, other, one)
        farther -= _way(tables, state, one, one) + _way(tables, state, other, other)
        count = _list_watchers(tables, state, other, _list_watchers(tables, state, one, 0))
        _trade(state, one, other)
        change = 0
        for at in range(count):
            routine = state.touched[at]
            state.is_touched[routine] = 0
            state.trial[at] = run(tables.program, routine, state.board, state.slots, state.items)
            change += state.trial[at] - state.shortfalls[routine]
        loss = change / temperature + farther * pull
        if loss <= 0 or draw(state.chance, _ODDS) < _ODDS * exp(-loss):
            total += change
            for at in range(count):
                state.shortfalls[state.touched[at]] = state.trial[at]
        else:
            _trade(state, one, other)
    return total
