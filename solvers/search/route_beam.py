"""Plans to a target under any moves, guards, costs and `always`, by beam search.

Each tile is given a home, and a price that grows with its distance from there in the move graph. The first
beam of a try moves all the tiles at once, which gives the shortest plans. But it stalls where the last few
tiles can go home only by driving others out.

The rest is then solved in *stages*, from the far side of the board inward. A stage asks for the cells that
are done and a few more. It takes all other tiles to be alike, so it has few boards to search.
"""

from array import array
from random import Random

import numpy as np

from gridproof.runtime import kernels
from gridproof.runtime.kernels import zeros
from gridproof.solvers.search import route_kernel as kernel
from gridproof.solvers.search.beam import Beam, Scorer, draw_keys
from gridproof.solvers.search.beam_kernel import Board
from gridproof.solvers.search.pace import Pace
from gridproof.solvers.search.program import room_for
from gridproof.solvers.search.route_kernel import NONE
from gridproof.solvers.search.route_tables import STEP, TUNE, Puzzle

_BINS = 2**14
_CHOICES = 12
_MOST_SEEN = 2**21
_MOST_BYTES = 400 * 2**20  # for the beams of all threads together
_LEAST_WIDTH = 4
_FIRST_STAGE_WIDTH = 30
_PATIENCE = 12  # layers, besides those that a tile needs to cross the board
_OVERSPENDING = 5  # times its share, that a try may take for the first plan

_advance = kernels.Compiled(kernel.advance, "the beam search for any moves")


class _Leg(Beam):
    """A beam from any board, until each cell of `tile_of` holds a tile like its own."""

    def __init__(
        self,
        puzzle: Puzzle,
        board: list[int],
        last: int,
        tile_of: dict[int, int],
        capacity: int,
        random: Random,
    ) -> None:
        size = puzzle.size
        values = puzzle.problem.start
        named = {values[tile] for tile in tile_of.values()}
        roles = (
            values if len(tile_of) == len(puzzle.problem.wanted) and puzzle.problem.costs else puzzle.roles
        )
        numbers: dict[tuple[bool, int], int] = {}
        kinds = [
            numbers.setdefault((True, value) if value in named else (False, role), len(numbers))
            for value, role in zip(values, roles)
        ]
        wanted = [kinds[tile_of[cell]] if cell in tile_of else NONE for cell in range(size)]

        prices = np.zeros((size, size), np.int32)
        homes = [home for home, tile in tile_of.items() if tile != puzzle.gap]
        tiles = [tile_of[home] for home in homes]
        jitter = 1 + TUNE["jitter"] * np.random.default_rng(random.getrandbits(32)).standard_normal(
            (len(tiles), 1)
        )
        prices[tiles] = STEP * puzzle.prices[homes] * puzzle.weights[tiles, None] * jitter
        distance = int(prices[board, range(size)].sum())
        price_of_cost = TUNE["cost"] * STEP / puzzle.usual_cost
        aim = kernel.Aim(array("i", prices.tobytes()), array("i", wanted), array("i", kinds), price_of_cost)
        room = kernel.Room(*room_for(puzzle.rules.program), tiles=zeros("h", size + 2))

        notes = zeros("i", kernel.FIRST_CHANGE + puzzle.branching)
        notes[kernel.DISTANCE] = distance
        notes[kernel.WRONG] = sum(wanted[cell] != kinds[board[cell]] for cell in tile_of)
        notes[kernel.LAST_MOVE] = NONE
        notes[kernel.GAP_CELL] = NONE if puzzle.gap == NONE else board.index(puzzle.gap)
        keys = draw_keys(board, random.getrandbits(32))
        keys = keys._replace(tiles=array("q", [keys.tiles[kind] for kind in kinds]))
        advance = _advance.given(kernel.Tables(puzzle.kernel_graph, puzzle.rules, aim, room))
        seen = min(_MOST_SEEN, 1 << (64 * capacity).bit_length())
        scorer = Scorer(advance, "i", _BINS, seen, puzzle.branching, _CHOICES)
        self._notes_per_board = len(notes)
        self.first_distance = distance
        super().__init__(scorer, puzzle.graph.moves, keys, Board(board, notes, distance, hash=0), capacity)

    @property
    def is_home(self) -> bool:
        return self.count > 0 and self.best_score == kernel.HOME

    def estimate(self) -> float:
        return -1 if self.is_home else self.layer.notes[self.best * self._notes_per_board + kernel.DISTANCE]


class Try:
    """One try, with the moves so far and the board that they lead to."""

    def __init__(self, puzzle: Puzzle, threads: int, pace: Pace, seed: int, to_beat: int | None) -> None:
        self._puzzle = puzzle
        self._pace = pace
        self._random = Random(seed)
        self._too_long = None if to_beat is None else -(-to_beat // puzzle.least_cost)
        self._most_progress = _OVERSPENDING if to_beat is None else 1.2
        self._threads = threads
        self.way: list[int] = []
        self.board = list(range(puzzle.size))
        distances = puzzle.graph.distances
        self._patience = _PATIENCE + int(distances[np.isfinite(distances)].max())
        if puzzle.gap != NONE:
            self._patience *= 2

    def _play(self, way: list[int]) -> None:
        self.way += way
        for move in way:
            self._puzzle.problem.moves[move].play(self.board)

    def _most_width(self, depth: int) -> int:
        puzzle = self._puzzle
        board_bytes = 2 * puzzle.size + 4 * (kernel.FIRST_CHANGE + puzzle.branching) + 12
        fitting = _MOST_BYTES // self._threads // (2 * board_bytes + 2 * puzzle.branching + 4 * depth)
        return min(fitting, 2**31 // len(puzzle.problem.moves) - 1)

    def _moves_left(self) -> int | None:
        return None if self._too_long is None else self._too_long - len(self.way)

    def all_at_once(self, share: float) -> bool:
        """Go as far as one beam on all the tiles does. Whether that is home."""
        puzzle = self._puzzle
        tile_of = puzzle.homes(self.board, self._random)
        depth = self._too_long or self._expected_depth(tile_of)
        if puzzle.problem.costs:
            depth = self._expected_depth(tile_of)
        width = max(
            _LEAST_WIDTH, min(int(share * self._pace.steps_left / depth), self._most_width(2 * depth))
        )
        capacity = min(2 * width, self._most_width(2 * depth))
        leg = _Leg(puzzle, self.board, NONE, tile_of, capacity, self._random)
        reserve = 1 - share
        while leg.should_go_on(self._patience, self._too_long):
            progress = self._pace.progress
            left = self._pace.steps_left * max(0, 1 - reserve / max(1e-9, 1 - progress))
            width = max(_LEAST_WIDTH, int(left / max(depth - leg.depth, depth / 8, 4)))
            leg.advance(min(width, leg.count * leg.branching))
            self._pace.spend(leg.count + 20)
        self._play(leg.way_to_best(leg.record_depth))
        return leg.is_home

    def _expected_depth(self, tile_of: dict[int, int]) -> int:
        graph = self._puzzle.graph
        far = np.minimum(graph.distances[list(tile_of.values()), list(tile_of)], graph.size).sum()
        trips = len(graph.moves.sources) / len(graph.undoing)
        return 8 + int(1.5 * far if self._puzzle.gap != NONE else 1.4 * far / trips)

    def _order(self) -> list[int]:
        """The cells that the target names, farthest first from where the work is to end."""
        puzzle = self._puzzle
        values = puzzle.problem.start
        wanted = dict(puzzle.problem.wanted)
        distances = np.minimum(puzzle.graph.distances, puzzle.size)
        last = [cell for cell, value in wanted.items() if puzzle.gap != NONE and value == values[puzzle.gap]]
        last = last or [cell for cell in range(puzzle.size) if cell not in wanted]
        last = last or [cell for cell, value in wanted.items() if values[self.board[cell]] != value]
        centre = min(last, key=lambda cell: distances[cell, last].sum())
        return sorted(wanted, key=lambda cell: -puzzle.prices[cell, centre])

    def in_stages(self) -> bool:
        """Go on by stages. Whether they reach home."""
        puzzle = self._puzzle
        values = puzzle.problem.start
        target = puzzle.problem.target or ()
        order = self._order()
        width = _FIRST_STAGE_WIDTH
        while True:
            wrong = [place for place, cell in enumerate(order) if values[self.board[cell]] != target[cell]]
            if not wrong:
                return True
            moves_left = self._moves_left()
            if self._pace.progress > self._most_progress or (moves_left is not None and moves_left <= 1):
                return False
            count = self._random.randint(1, int(TUNE["stage"]))
            end = wrong[count] if count < len(wrong) else len(order)
            homes = puzzle.homes(self.board, self._random)
            leg = _Leg(
                puzzle, self.board, NONE, {cell: homes[cell] for cell in order[:end]}, width, self._random
            )
            self._pace.spend(10 * puzzle.size)
            while leg.should_go_on(self._patience, moves_left) and self._pace.progress < self._most_progress:
                leg.advance(width)
                self._pace.spend(leg.count + 20)
            if leg.is_home:
                self._play(leg.way_to_best(leg.depth))
                width = max(_FIRST_STAGE_WIDTH, width // 2)
            elif leg.depth + 1 == moves_left:
                return False
            else:
                width = min(3 * width, self._most_width(4 * self._patience))
