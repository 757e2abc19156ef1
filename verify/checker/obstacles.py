"""`bound` and `parity`, for a puzzle with no answer: the witness is one step, which names the obstacle."""

from typing import Any

from .basics import Table, indices, require
from .equations import different_cells, summed
from .grid import is_odd
from .group import outside_group

_NO = "its witness does not hold"


def check_obstacle(puzzle: Any, step: Table) -> Table:
    cells = indices(step.get("cells", []), puzzle.size, "a cell")
    match step["kind"]:
        case "false rule":
            rules = zip(puzzle.sources, puzzle.conditions)
            return {"rule": min(text for text, test in rules if not test.cells and not test.on(()))}
        case "contradiction":  # the premises add up to say that 0 is some other number
            equation = summed(puzzle, step)
            require(equation.total and not equation.weights, _NO)
            return {"equation": equation}
        case "crowding":  # these cells must differ, and have fewer values between them
            is_open = any(puzzle.fixed[cell] is None for cell in cells)
            count = len(puzzle.values if is_open else {x for cell in cells for x in puzzle.domain(cell)})
            must_differ = any(set(cells) <= set(different_cells(test)) for test in puzzle.conditions)
            require(count < len(cells) and (must_differ or len(cells) == 1), _NO)
            return {"values": count}
        case "missing tile" | "trapped tile":  # no tile leaves these cells, and they have too few of one
            inside, tile = set(cells), step["tile"]
            require(all(x.trips[a] in inside for x in puzzle.moves for a in inside & {*x.trips}), _NO)
            has, needs = ([each[cell] for cell in cells].count(tile) for each in (puzzle.start, puzzle.fixed))
            require(has < needs and tile is not None, _NO)
            return {"has": has, "needs": needs}
        case "rotation":  # the moves only turn this ring, and no turn of it matches the target
            turns = [cells[at:] + cells[:at] for at in range(len(cells))]
            require(all([x.trips.get(cell, cell) for cell in cells] in turns for x in puzzle.moves), _NO)
            wanted = ([puzzle.fixed[cell] for cell in turn] for turn in turns or [[]])
            require(all(any(x not in (None, puzzle.start[a]) for a, x in zip(cells, w)) for w in wanted), _NO)
            return {}
        case "parity" if step["gap"] is None:
            require(puzzle.goal_is_odd() and not any(is_odd(move.trips) for move in puzzle.moves), _NO)
            return {}
        case "parity":  # each move is a swap, so odd, and changes the colour of the gap's cell
            puzzle.require_gap(step["gap"])
            colour = [(row + column) % 2 for row, column in puzzle.grid.places]
            first, last = (colour[board.index(step["gap"])] for board in (puzzle.start, puzzle.only_board))
            require(all(colour[move.cells[0]] != colour[move.cells[1]] for move in puzzle.moves), _NO)
            require(puzzle.goal_is_odd() != (first != last), _NO)
            return {"colours": (first, last)}
    return outside_group(puzzle, step)
