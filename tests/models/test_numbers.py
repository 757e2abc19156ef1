"""Arithmetic in CNF against Python's, on every value of two small cells.

A real cell has bits only if it has over a thousand values, and a random rule then seldom meets the ends of
its range. So the cells are made here, as tables and as bits.
"""

from itertools import product

import pytest

from gridproof.models.cnf.encoding import Encoding
from gridproof.models.cnf.formula import Formula
from gridproof.models.cnf.numbers import Arithmetic
from gridproof.models.cnf.rules import RuleEncoder
from tests import oracle
from tests.models.draws import boards_of
from tests.support import ground

RANGES = [range(4), range(-5, 3), range(2, 7)]
EXPRESSIONS = [
    "3 * cells[0] - 7 * cells[1] + 1",
    "cells[0] * cells[1]",
    "cells[0] ** 3",
    "cells[0] * cells[0] * cells[1]",
    "cells[0] // 3",
    "(cells[0] - cells[1]) // 2",
    "(2 * cells[0] - cells[1]) % 3",
    "(9 * cells[0] + cells[1]) % 41",
    "max(cells[0], cells[1] - 1)",
    "cells[0] + 2 if cells[0] % 2 else cells[1] - 3",
    "cells[0] - 3 if cells[0] % 2 else cells[1] + 2",
    "cells[0] + 3 <= cells[1]",
    "cells[0] - 2 <= cells[1]",
    "cells[0] == cells[1] + 3",
    "cells[0] + 3 == cells[1]",
    "distinct([cells[0], cells[1], 2])",
    "cells[0] in [-5, 0, 3, 6]",
    "cells[0] in range(-3, 6, 2)",
    "is_prime(cells[0])",
]


def in_bits(formula, values):
    return Arithmetic(formula).fresh("a cell", values[0], values[-1])


def as_table(formula, values):
    table = {value: formula.new("a value") for value in values}
    formula.exactly_one(list(table.values()))
    return table


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_an_expression_has_the_value_that_python_gives_it(text):
    for values, makers in product(RANGES, product([in_bits, as_table], repeat=2)):
        problem = ground({"values": str(values), "minimize": text}, [[None, None]])
        formula = Formula()
        cells = [make(formula, values) for make in makers]
        result = RuleEncoder(formula, cells).number(problem.cost)
        encoding = Encoding(problem, None, formula, final=RuleEncoder(formula, [*cells, result]))
        expected = {(*pair, oracle.value_of(text, pair, 2)) for pair in product(values, repeat=2)}
        assert boards_of(encoding) == expected, (values, makers)
