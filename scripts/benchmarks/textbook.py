"""The models that a competent user would write, as baselines. They use nothing of gridproof."""

from importlib import import_module
from itertools import count, product
from typing import Any

from ortools.sat.python import cp_model
from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

Board = list[list[int]]
Givens = list[list[int | None]]


def shift_it_by_sat(board: Board) -> int:
    """A variable for each step, cell and tile, and one for each step and move. Each horizon is tried."""
    side = len(board)
    start = [tile for row in board for tile in row]
    cells = range(side * side)
    rows = [cells[at * side : (at + 1) * side] for at in range(side)]
    columns = [cells[at::side] for at in range(side)]
    lines = rows + columns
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


def _lines(grid: list[list[Any]]) -> list[list[Any]]:
    """The rows, the columns and both diagonals."""
    side = len(grid)
    diagonals = [[grid[at][at] for at in range(side)], [grid[at][-1 - at] for at in range(side)]]
    return [*grid, *map(list, zip(*grid)), *diagonals]


def _solver(workers: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers
    return solver


def sansu(board: Board, modulus: int, workers: int) -> int:
    """An integer for each cell and step, and one swap a step. Each horizon is tried."""
    side = len(board)
    start = [tile for row in board for tile in row]
    cells = range(side * side)
    swaps = [(cell, cell + 1) for cell in cells if (cell + 1) % side]
    swaps += [(cell, cell + side) for cell in cells[:-side]]
    for horizon in count():
        model = cp_model.CpModel()
        layer = [model.new_constant(tile) for tile in start]
        for _ in range(horizon):
            before = layer
            layer = [model.new_int_var(min(start), max(start), "") for _ in cells]
            played = [model.new_bool_var("") for _ in swaps]
            model.add_exactly_one(played)
            for playing, (a, b) in zip(played, swaps):
                model.add(layer[a] == before[b]).only_enforce_if(playing)
                model.add(layer[b] == before[a]).only_enforce_if(playing)
            for cell in cells:
                untouched = [~playing for playing, swap in zip(played, swaps) if cell in swap]
                model.add(layer[cell] == before[cell]).only_enforce_if(untouched)
        for line in _lines([layer[at : at + side] for at in cells[::side]]):
            model.add(sum(line) == modulus * model.new_int_var(0, side * max(start), ""))
        if _solver(workers).solve(model) == cp_model.OPTIMAL:
            return horizon
    raise AssertionError


def _magic_model(givens: Givens) -> cp_model.CpModel:
    """An integer for each cell, all different, and the known sum on every line."""
    side = len(givens)
    model = cp_model.CpModel()
    grid = [[model.new_int_var(given or 1, given or side * side, "") for given in row] for row in givens]
    model.add_all_different(cell for row in grid for cell in row)
    for line in _lines(grid):
        model.add(sum(line) == side * (side * side + 1) // 2)
    return model


def magic(givens: Givens, workers: int) -> bool:
    """Whether CP-SAT completes the magic square."""
    return bool(_solver(workers).solve(_magic_model(givens)) == cp_model.OPTIMAL)


class _Counter(cp_model.CpSolverSolutionCallback):
    found = 0

    def on_solution_callback(self) -> None:
        self.found += 1


def count_magic(side: int) -> int:
    """The number of magic squares. It runs on one worker, since with more CP-SAT misses solutions."""
    solver = _solver(1)
    counter = _Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.solve(_magic_model([[None] * side] * side), counter)
    return counter.found


def magic_by_cpmpy(givens: Givens, workers: int) -> bool:
    """Whether the same model, written in CPMpy, completes it."""
    cpmpy = import_module("cpmpy")
    side = len(givens)
    grid = cpmpy.intvar(1, side * side, shape=(side, side))
    model = cpmpy.Model(cpmpy.AllDifferent(grid))
    model += [cpmpy.sum(line) == side * (side * side + 1) // 2 for line in _lines(grid.tolist())]
    model += [grid[y, x] == givens[y][x] for y, x in product(range(side), repeat=2) if givens[y][x]]
    return bool(model.solve(solver="ortools", num_workers=workers))
