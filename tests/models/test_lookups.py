"""Indices that depend on the board, parameters of every kind, and what is said about their mistakes."""

from itertools import product

import pytest

from gridproof.models.cnf import lists
from gridproof.models.errors import InputError
from gridproof.models.rules import limits
from tests import oracle
from tests.support import empty, ground, list_here

PARAMS = {
    "price": [2, 7, 3],
    "totals": {"a": 3, "1": 4},
    "cages": [["a", "b"], ["b", "b"]],
    "strip": [[1, 2]],
    "clues": [["#", "3"], ["1", None]],
    "word": "ab",
}


def fills_of(rule, values="range(-1, 4)"):
    keys = {"values": values, "rules": [rule], "params": PARAMS}
    problem = ground(keys, [[None, None]])
    found = {cells for cells in product(*problem.domains) if not problem.broken_condition(cells)}
    return found, set(oracle.fills(keys, [[None, None]]))


@pytest.mark.parametrize(
    "rule",
    [
        "not price[r1c1] > 2",
        "not all(price[x] > 2 for x in cells)",
        "not all([price[x] > 2 for x in cells])",
        "any(price[x] == 2 for x in cells)",
        "2 in (price[x] for x in cells)",
        "not 0 < r1c1 < price[r1c2]",
        "r1c1 == 0 or price[7]",
        "any(cells[i] == 1 for i in range(3))",
        "(price[9] if r1c1 else r1c2) == 1",
        "sum(price[x] for x in cells if x < 3) == 5",
        "not where(3) == (0, 0)",
        "sum(cells[:r1c1]) == 3",
        "sum(ch == 'a' for ch in word) == r1c1 and word[r1c2] != 'a'",
        "word[r1c1] < 'xay'[r1c2]",
        "r1c1 == 1 + min(i for i, x in enumerate(cells) if x == 1)",
        "r1c1 in [len(totals), totals['a']] and 'b' not in totals",
    ],
)
def test_python_stops_early_and_an_error_is_false(rule):
    found, expected = fills_of(rule)
    assert found == expected and 0 < len(found) < 25


def test_a_number_finds_its_digits_in_a_table():
    assert fills_of("totals[r1c1] == r1c2 + 1")[0] == {(1, 3)}


@pytest.mark.parametrize("name", ["down", "rows", "cells", "sum", "n", "start", "r1c1", "blocks"])
def test_a_parameter_hides_a_built_in_name(name):
    keys = {"values": "range(4)", "rules": [f"grid[0][0] + cols[1][0] == {name}"], "params": {name: 5}}
    assert sorted(list_here("sat", ground(keys, [[None, None]]))) == [(2, 3), (3, 2)]


@pytest.mark.parametrize(
    "rule, words",
    [
        ("all(sum(cage) == totals[name] for name, cage in regions(cages))", "no entry for 'b'"),
        ("all(distinct(part) for _, part in regions(areas))", "--set areas="),
        ("all(distinct(part) for _, part in regions(strip))", "this map is 1x2, but the board is 2x2"),
        ("all(distinct(part) for _, part in regions(price))", "needs a map"),
        ("all(grid[r][c] or strip[r][c] for r, c in positions)", "off strip, which is 1x2"),
        ("r1c2 == clues[0][1]", "makes all text"),
        ("r3c1 == 1", "off the 2x2 board"),
        ("r2c2 == 1", "r2c2 is a hole"),
        ("sum(grid[1]) == 1", "a hole"),
        ("connected(rows[0])", "each of the 3 cells"),
        ("all(x == k for x, k in zip(cells, price[1:], strict=True))", "3 and 2 items"),
        ("all(a < b for a, b in zip((price[x] for x in cells), price))", "square brackets"),
        ("runs(cells) < [1]", "compared only by"),
    ],
)
def test_mistakes(rule, words):
    with pytest.raises(InputError) as raised:
        ground(
            {"values": "range(9)", "rules": [rule], "params": PARAMS, "holes": "#"},
            [[None, None], [None, "#"]],
        )
    assert words in str(raised.value) and str(raised.value).endswith("^")


@pytest.mark.parametrize(
    "rule",
    [
        "max(runs(cells)) == 1",
        "[x for x in cells if x][5] == 1",
        "all(cells[x] for x in cells)",
        "range(10**18)[r1c1] == 1",
        "len(range(r1c1)) == 1",
    ],
)
def test_limits(rule):
    with pytest.raises(InputError, match="limit"):
        ground({"values": "range(10**18)", "rules": [rule]}, empty(100))


def test_the_walk_of_one_huge_tree_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_NODES", 50_000)
    with pytest.raises(InputError, match="50,000 terms"):
        ground({"values": "range(9)", "rules": ["sum(sorted(cells)) == 1"]}, empty(100))


def test_a_cost_that_looks_past_its_list_is_refused():
    keys = {"moves": "swap", "target": "sorted", "move_cost": "price[a]", "params": PARAMS}
    assert ground(keys, [[2, 1]]).cost_of_plan(["r1c1-r1c2"]) == 3
    with pytest.raises(InputError, match="index out of range"):
        ground(keys, [[3, 1]])


@pytest.mark.parametrize("count", range(1, 11))
def test_the_sorting_network_sorts_all_zeros_and_ones(count):
    pairs = list(lists._comparators(count))
    for bits in map(list, product((0, 1), repeat=count)):
        for low, high in pairs:
            bits[low], bits[high] = sorted([bits[low], bits[high]])
        assert bits == sorted(bits)


def test_an_index_and_items_too_wide_for_tables():
    keys = {"values": "range(-3000, 3000)", "params": PARAMS}
    rules = ["price[r1c1] == sorted(cells)[1]", "cells[r1c1 % 2] > 2", "where(r1c2) == (0, 1)"]
    problem = ground({**keys, "rules": rules}, [[None, None]])
    for backend in "sat", "cpsat":
        assert sorted(list_here(backend, problem)) == [(-1, 3), (1, 7)]
