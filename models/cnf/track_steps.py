"""A smaller planning encoding for shift puzzles of distinct tiles: follow each tile's row and column.

A tile's column changes when its row is shifted, and its row when its column is. So each step works out how
far it carries each tile across and down, and adds that to the tile's column and row. The moves decide every
track, so no clause has to keep two tiles out of one cell.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from gridproof.models.cnf.encoding import Axis, Encoding, Timeline, Tracks, need
from gridproof.models.cnf.formula import FALSE, Formula, Literal
from gridproof.models.cnf.numbers import Table, constant
from gridproof.models.cnf.plan_steps import add_step, horizon_of
from gridproof.models.problem import MoveProblem
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.shifts import Shifts, find_shifts

NAME = "tracks@1"
_SIDE_CONDITION = "shifts, distinct tiles and one goal board"

_ParallelShifts = Mapping[int, Mapping[int, Literal]]
"""One step's shifts of rows, or of columns: by amount, and then by line, whether the step plays that."""


def has_tracks(problem: MoveProblem) -> bool:
    """Whether the moves are shifts, the tiles are distinct, and just one board meets the target."""
    tiles_are_distinct = len(problem.tiles) == problem.shape.size
    return tiles_are_distinct and find_shifts(problem) is not None and only_goal(problem) is not None


def tracks_1(encoding: Encoding) -> None:
    """Each tile starts in its cell, goes where the steps carry it, and ends in its cell of the goal."""
    encoding.before_cells()
    problem = encoding.move_problem()
    formula = encoding.formula
    horizon = horizon_of(encoding)
    need(has_tracks(problem), _SIDE_CONDITION)
    shifts = need(find_shifts(problem), _SIDE_CONDITION)
    goal = need(only_goal(problem), _SIDE_CONDITION)

    timeline = Timeline([], encoding.played)
    tracks = _tracks_at_start(problem)
    for step in range(1, horizon + 1):
        formula.expect(12 * problem.shape.size * len(problem.moves))
        played = add_step(formula, problem, timeline)
        _add_amounts(formula, tracks, shifts, played)
        _add_lines(formula, tracks, step)
    for cell, tile in enumerate(goal):
        row, column = divmod(cell, problem.shape.width)
        formula.add(tracks.columns.lines[-1][tile].get(column, FALSE))
        formula.add(tracks.rows.lines[-1][tile].get(row, FALSE))
    encoding.timeline = timeline
    encoding.tracks = tracks


def _tracks_at_start(problem: MoveProblem) -> Tracks:
    height, width = problem.shape.height, problem.shape.width
    columns = {tile: constant(cell % width) for cell, tile in enumerate(problem.start)}
    rows = {tile: constant(cell // width) for cell, tile in enumerate(problem.start)}
    return Tracks(columns=Axis("column", width, [columns]), rows=Axis("row", height, [rows]))


def _add_amounts(formula: Formula, tracks: Tracks, shifts: Shifts, played: Sequence[Literal]) -> None:
    """A tile goes across by as much as its row is shifted, and down by as much as its column is."""
    row_shifts, column_shifts = _split_shifts(shifts, played)
    columns, rows = tracks.columns.lines[-1], tracks.rows.lines[-1]
    across, down = {}, {}
    for tile in columns:
        across[tile] = _amount_shifted(formula, rows[tile], row_shifts)
        down[tile] = _amount_shifted(formula, columns[tile], column_shifts)
    tracks.columns.amounts.append(across)
    tracks.rows.amounts.append(down)


def _split_shifts(shifts: Shifts, played: Sequence[Literal]) -> tuple[_ParallelShifts, _ParallelShifts]:
    """One step's shifts of rows, and its shifts of columns."""
    height = shifts.shape.height
    of_rows: dict[int, dict[int, Literal]] = defaultdict(dict)
    of_columns: dict[int, dict[int, Literal]] = defaultdict(dict)
    for (line, amount), playing in zip(shifts.names, played):
        if line < height:
            of_rows[amount][line] = playing
        else:
            of_columns[amount][line - height] = playing
    return of_rows, of_columns


def _amount_shifted(formula: Formula, tile_line: Table, shifts: _ParallelShifts) -> Table:
    """By how much the step shifts the line that a tile is in: 0 if it leaves that line alone."""
    amounts = {}
    for amount, shift_of in shifts.items():
        goes = amounts[amount] = formula.helper()
        # The tile goes so far only if some line does,
        formula.add(-goes, *shift_of.values())
        # just when its own line does,
        for line, is_in_line in tile_line.items():
            line_goes = shift_of.get(line, FALSE)
            formula.add(-is_in_line, -line_goes, goes)
            formula.add(-is_in_line, line_goes, -goes)
        # and so, if it goes, it is in the line that does.
        for line, line_goes in shift_of.items():
            formula.add(-goes, -line_goes, tile_line.get(line, FALSE))
    stays = -formula.any_of(amounts.values())
    return {0: stays, **amounts}


def _add_lines(formula: Formula, tracks: Tracks, step: int) -> None:
    """Each tile's column and row after the step. Variables number the tiles by their cells at the start."""
    columns, rows = {}, {}
    for number, tile in enumerate(tracks.columns.lines[0], 1):
        columns[tile] = _next_line(formula, tracks.columns, tile, number, step)
        rows[tile] = _next_line(formula, tracks.rows, tile, number, step)
    tracks.columns.lines.append(columns)
    tracks.rows.lines.append(rows)


def _next_line(formula: Formula, axis: Axis, tile: int, number: int, step: int) -> Table:
    """The tile's line plus the amount that it goes, round the ring. Any two of the three decide the third."""
    before = axis.lines[-1][tile]
    amounts = axis.amounts[-1][tile]
    reachable = sorted({(line + amount) % axis.length for line in before for amount in amounts})
    after = {
        line: formula.new(f"tile {number} is in {axis.word} {line + 1} after step {step}")
        for line in reachable
    }
    for line, is_here in after.items():
        sources = [before.get((line - amount) % axis.length, FALSE) for amount in amounts]
        formula.add(-is_here, *sources)
        for goes, was_there in zip(amounts.values(), sources):
            formula.add(-goes, -was_there, is_here)
            formula.add(-goes, was_there, -is_here)
            formula.add(goes, -was_there, -is_here)
    formula.exactly_one(list(after.values()))
    return after
