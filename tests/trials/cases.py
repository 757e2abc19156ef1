"""A drawn puzzle, with what the brute force says of it."""

from dataclasses import dataclass
from functools import cached_property

from gridproof.models.errors import InputError
from tests import oracle
from tests.support import ground

MOST_BOARDS = 5100  # that the brute force tries for a fill


@dataclass
class Case:
    """One that `is_large` is past the brute force. It was made from an answer, so it has one."""

    keys: dict
    board: list
    is_large: bool = False

    @cached_property
    def problem(self):
        """None if it is bad input, as a drawn rule may be, or is past the brute force by chance."""
        try:
            problem = ground(self.keys, self.board)
        except InputError:
            return None
        is_too_wide = self.is_fill and oracle.boards_to_try(self.keys, self.board) > MOST_BOARDS
        return None if is_too_wide and not self.is_large else problem

    @property
    def is_fill(self):
        return "values" in self.keys

    def cells(self, codes):
        """A board of the problem, as the brute force writes it."""
        return oracle.flat(self.problem.rows(codes))

    def codes(self, cells):
        width = len(self.board[0])
        return self.problem.codes([cells[at : at + width] for at in range(0, len(cells), width)])

    @cached_property
    def answers(self):
        """Each fill, or each final board of an optimal plan, with its cost as one to be minimized."""
        if self.is_fill:
            fills = oracle.fills(self.keys, self.board)
            return {cells: -cost if "maximize" in self.keys else cost for cells, cost in fills.items()}
        optimum, goals = oracle.nearest_goals(self.keys, self.board)
        return dict.fromkeys(goals, optimum)

    @cached_property
    def optimum(self):
        """None if there is no answer, or no cost."""
        return min((cost for cost in self.answers.values() if cost is not None), default=None)

    @cached_property
    def plans(self):
        """Every optimal plan."""
        return oracle.optimal_plans(self.keys, self.board)

    @cached_property
    def distances(self):
        """The optimum of each ordering of the tiles that has one."""
        return oracle.distances(self.keys, self.board)

    def is_fill_of_it(self, cells):
        """Whether these cells are a fill. It needs no search, so it serves a large case too."""
        width = len(self.board[0])
        givens = oracle.flat(self.board)
        values = oracle.value_of(self.keys["values"], givens, width, keys=self.keys)
        keeps_givens = all(given in (None, tile) for given, tile in zip(givens, cells))
        meets_rules = all(oracle.holds(rule, cells, width, givens, self.keys) for rule in self.keys["rules"])
        return keeps_givens and meets_rules and all(tile in values for tile in cells)
