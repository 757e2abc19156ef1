"""Plans to a target under any moves, guards, costs and `always`, by beam search.

Each tile is given a home, and a price that grows with its distance from there in the move graph. The first
beam of a try moves all the tiles at once, which gives the shortest plans. But it stalls where the last few
tiles can go home only by driving others out.

The rest is then solved in *stages*, from the far side of the board inward. A stage asks for the cells that
are done and one more. It takes all other tiles to be alike, so it has few boards to search.
"""

from array import array
from math import ceil
from random import Random

import numpy as np

from gridproof.runtime.kernels import zeros
from gridproof.solvers.moves.route import beam_kernel as kernel
from gridproof.solvers.moves.route.planner import ADVANCE
from gridproof.solvers.moves.route.tables import RouteTables
from gridproof.solvers.moves.terms import with_own_room
from gridproof.solvers.moves.terms_kernel import NONE
from gridproof.solvers.schedule.meter import Pace
from gridproof.solvers.search.beam import Beam, Room, Scorer, draw_keys, room_within
from gridproof.solvers.search.beam_kernel import Board

_BINS = 2**14
_CHOICES = 12
_MOST_SEEN = 2**21
_LEAST_WIDTH = 4
_PATIENCE = 12  # layers, besides those that a tile needs to cross the board
_STEPS_A_LAYER = 20  # of a stage, besides one for each board

_FIRST_STAGE_WIDTH = 30
_MOST_DEAD_ENDS = 12

# So many times its share a try may take.
_OVERSPENDING_FOR_FIRST_PLAN = 5
_OVERSPENDING = 1.2


class _Leg(Beam):
    """A beam from any board, until it has what the aim wants."""

    def __init__(self, tables: RouteTables, board: list[int], aim: kernel.Aim, room: Room, seed: int) -> None:
        kinds = [aim.kinds[tile] for tile in board]
        distance = sum(aim.prices[tile * tables.size + cell] for cell, tile in enumerate(board))
        notes = zeros("i", kernel.FIRST_CHANGE + tables.branching)
        notes[kernel.DISTANCE] = distance
        notes[kernel.WRONG] = sum(wanted not in (NONE, kind) for wanted, kind in zip(aim.wanted, kinds))
        notes[kernel.LAST_MOVE] = NONE
        notes[kernel.GAP_CELL] = NONE if tables.gap == NONE else board.index(tables.gap)
        self._notes_per_board = len(notes)
        self.was_full = False  # some layer had to drop boards

        keys = draw_keys(board, seed)
        keys = keys._replace(tiles=array("q", [keys.tiles[kind] for kind in aim.kinds]))
        advance = ADVANCE.given(kernel.Tables(tables.kernel_graph, with_own_room(tables.terms), aim))
        scorer = Scorer(advance, "i", _BINS, _MOST_SEEN, tables.branching, _CHOICES, _LEAST_WIDTH)
        super().__init__(scorer, tables.graph.moves, keys, Board(board, notes, distance, hash=0), room)

    @property
    def is_home(self) -> bool:
        return self.count > 0 and self.best_score == kernel.HOME

    def estimate(self) -> float:
        return -1 if self.is_home else self.layer.notes[self.best * self._notes_per_board + kernel.DISTANCE]


class Try:
    """One try, with the moves so far and the board that they lead to."""

    def __init__(self, tables: RouteTables, pace: Pace, seed: int, to_beat: int | None) -> None:
        self._tables = tables
        self._pace = pace
        self._random = Random(seed)
        self._too_long = None if to_beat is None else ceil(to_beat / tables.least_cost)
        self._most_progress = _OVERSPENDING_FOR_FIRST_PLAN if to_beat is None else _OVERSPENDING
        self.way: list[int] = []
        self._board = list(range(tables.size))
        distances = tables.graph.distances
        self._patience = _PATIENCE + int(distances[np.isfinite(distances)].max())
        if tables.gap != NONE:  # it has to walk to a tile before it can move it
            self._patience *= 2

    def _leg(self, tile_of: dict[int, int], room: Room) -> _Leg:
        aim = self._tables.aim(tile_of, self._random)
        return _Leg(self._tables, self._board, aim, room, self._random.getrandbits(32))

    def _play(self, way: list[int]) -> None:
        self.way += way
        for move in way:
            self._tables.problem.moves[move].play(self._board)

    def _expected_depth(self, tile_of: dict[int, int]) -> int:
        """That of the best plan so far, or else a guess by how far the tiles have to go."""
        tables = self._tables
        if self._too_long and not tables.problem.costs:
            return self._too_long
        far = tables.distances[list(tile_of.values()), list(tile_of)].sum()
        tiles_a_move = len(tables.graph.moves.sources) / len(tables.problem.moves)
        if tables.gap != NONE:
            tiles_a_move -= 1
        return 8 + int(1.5 * far / tiles_a_move)

    def all_at_once(self) -> bool:
        """Go as far as one beam on all the tiles does. Whether that is home."""
        tile_of = self._tables.homes(self._board, self._random)
        depth = self._expected_depth(tile_of)
        leg = self._leg(tile_of, room_within(self._pace, depth))
        while leg.should_go_on(self._patience, self._too_long):
            leg.advance_within(self._pace, layers_left=max(depth - leg.depth, 4))
        self._play(leg.way_to_best(leg.record_depth))
        return leg.is_home

    def _is_wrong(self, cell: int) -> bool:
        problem = self._tables.problem
        return problem.target is not None and problem.start[self._board[cell]] != problem.target[cell]

    def _order(self) -> list[int]:
        """The cells that the target names, farthest first from where the work is to end.

        That is at the gap's home, or where any tile will do, or else amid the cells that are still wrong.
        """
        tables = self._tables
        named = dict(tables.problem.wanted)
        free = [cell for cell in range(tables.size) if cell not in named]
        last = free or [cell for cell in named if self._is_wrong(cell)]
        centre = tables.gap_home
        if centre is None:
            centre = min(last, key=lambda cell: tables.distances[cell, last].sum())
        return sorted(named, key=lambda cell: -tables.prices[cell, centre])

    def in_stages(self) -> bool:
        """Go on by stages. Whether they reach home."""
        order = self._order()
        width = _FIRST_STAGE_WIDTH
        dead_ends = 0
        while wrong := [place for place, cell in enumerate(order) if self._is_wrong(cell)]:
            moves_left = None if self._too_long is None else self._too_long - len(self.way)
            if self._pace.progress > self._most_progress or (moves_left is not None and moves_left <= 1):
                return False
            cells = order[: wrong[1]] if len(wrong) > 1 else order
            leg = self._stage(cells, width, moves_left)
            if leg.is_home:
                self._play(leg.way_to_best(leg.depth))
                width = max(_FIRST_STAGE_WIDTH, width // 2)
            elif leg.depth + 1 == moves_left:
                return False
            elif leg.was_full:
                width = 3 * leg.capacity
            else:  # a wider beam would do no better, but other cells or homes may
                dead_ends += 1
                if dead_ends == _MOST_DEAD_ENDS:
                    return False
        return True

    def _stage(self, cells: list[int], width: int, moves_left: int | None) -> _Leg:
        """A beam for these cells alone, which has gone as far as it can."""
        homes = self._tables.homes(self._board, self._random)
        room = room_within(self._pace, 4 * self._patience)._replace(width=width)
        leg = self._leg({cell: homes[cell] for cell in cells}, room)
        self._pace.spend(10 * self._tables.size)  # for making its tables
        while leg.should_go_on(self._patience, moves_left) and self._pace.progress < self._most_progress:
            leg.advance(width)
            leg.was_full |= leg.count >= leg.capacity // 2  # repeats leave a layer short of its width
            self._pace.spend(leg.count + _STEPS_A_LAYER)
        return leg
