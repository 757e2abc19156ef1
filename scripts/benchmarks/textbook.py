"""The models that a competent user would write, as baselines. They use nothing of gridproof."""

from itertools import count, product

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

Board = list[list[int]]


def shift_it_by_sat(board: Board) -> int:
    """A variable for each step, cell and tile, and one for each step and move. Each horizon is tried."""
    side, start = len(board), [tile for row in board for tile in row]
    cells = range(side * side)
    lines = [cells[at * side : (at + 1) * side] for at in range(side)] + [
        cells[at::side] for at in range(side)
    ]
    moves = [{line[at]: line[(at + by) % side] for at in range(side)} for line in lines for by in (1, -1)]
    for horizon in count():
        pool = IDPool()
        with Solver(name="cadical195") as solver:
            for cell, tile in product(cells, cells):
                solver.add_clause([pool.id((0, cell, tile)) * (1 if start[cell] == tile else -1)])
                solver.add_clause([pool.id((horizon, cell, tile)) * (1 if cell == tile else -1)])
            for step in range(horizon):
                played = [pool.id((step, number)) for number in range(len(moves))]
                solver.append_formula(CardEnc.equals(played, vpool=pool, encoding=EncType.pairwise).clauses)
                for cell, tile in product(cells, cells):
                    now, then = pool.id((step, cell, tile)), pool.id((step + 1, cell, tile))
                    touching = [playing for playing, move in zip(played, moves) if cell in move]
                    solver.append_formula([[*touching, -now, then], [*touching, now, -then]])
                    for playing, move in zip(played, moves):
                        if cell in move:
                            there = pool.id((step + 1, move[cell], tile))
                            solver.append_formula([[-playing, -now, there], [-playing, now, -there]])
            if solver.solve():
                return horizon
    raise AssertionError
