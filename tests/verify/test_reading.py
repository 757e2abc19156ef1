"""The checker reads rules and moves as the solvers do, though the two share no code."""

import json
import os
from collections import Counter
from functools import partial
from itertools import product
from random import Random

import pytest

import gridproof
from gridproof.api.request import reader_for
from gridproof.models.errors import InputError
from gridproof.models.kinds import KINDS
from gridproof.models.puzzle import Puzzle
from gridproof.models.structure.costs import least_cost
from gridproof.verify.checker import terms
from gridproof.verify.checker.basics import Rejected, Unreadable
from gridproof.verify.checker.claims import MALFORMED, read_puzzle
from gridproof.verify.checker.equations import linear, sides
from tests import oracle
from tests.drawing import seeds
from tests.models import test_lookups, test_rules
from tests.support import EXAMPLES, empty, ground
from tests.trials.families import case_of


def reading_of(keys, board):
    return read_puzzle(*json.loads(json.dumps([Puzzle(**keys).to_dict(), board])))


def drawn(is_fill, count):
    for seed in seeds(count):
        case = case_of(is_fill, seed)
        if case.problem and not case.is_large:
            yield case.problem, reading_of(case.keys, case.board), Random(seed), case


def tiles_of(problem, codes):
    return tuple(map(problem.tile, codes))


def parameters(test):
    [mark] = test.pytestmark
    return mark.args[1]


def test_rules_and_costs_of_fills():
    seen = Counter()
    for problem, reading, random, case in drawn(True, 700):
        assert tuple(reading.fixed) == tuple(x if x is None else problem.tile(x) for x in problem.givens), (
            case
        )
        assert list(reading.values)[:50] == list(tiles_of(problem, problem.values[:50])), case
        seen.update(test.op == "unknown" for test in reading.conditions)
        for _ in range(12):
            codes = [random.choice(domain or problem.values) for domain in problem.domains]
            board = tiles_of(problem, codes)
            for text in set(reading.sources):
                theirs = [each for each in problem.conditions if each.rule == text]
                ours = [test for test, source in zip(reading.conditions, reading.sources) if source == text]
                holds = all(test.on(board) for test in ours)
                assert holds == all(each.holds(codes) for each in theirs), (case, text, board)
                seen["true" if holds else "false"] += 1
            assert set(reading.sources) >= {each.rule for each in problem.conditions if not each.holds(codes)}
            if problem.cost is not None and not problem.broken_condition(codes):
                assert reading.cost.on(board) == problem.cost_of(codes), (case, board)
                seen["cost"] += 1
    assert min(seen[kind] for kind in (True, False, "true", "false", "cost")) >= 200, seen


def test_moves_guards_costs_and_goals():
    seen = Counter()
    for problem, reading, random, case in drawn(False, 500):
        assert reading.least_cost >= least_cost(problem) or not problem.moves, case
        codes, plan, cost = problem.start, [], 0
        for name in random.choices(list(problem.allowed), k=10) if problem.allowed else ():
            move = problem.allowed[name]
            after = problem.after(move, codes)
            seen[after is None, bool(problem.costs)] += 1
            if after is None:
                with pytest.raises(Rejected):
                    reading.after([*plan, name])
                continue
            price = problem.cost_of_move(move, codes)
            assert price >= reading.least_cost or after == codes, case
            codes, cost = after, cost + price
            plan.append(name)
            assert reading.after(plan) == (tiles_of(problem, codes), cost), (case, plan)
            assert reading.is_goal(tiles_of(problem, codes)) == problem.is_goal(codes), (case, plan)
            seen["goal"] += problem.is_goal(codes)
        assert (list(reading._named) and set(reading._named) == set(problem.allowed)) or not problem.allowed
    assert len(seen) == 5 and min(seen.values()) >= 50, seen


def test_tiles_of_one_class_can_stand_in_for_each_other():
    merging = 0
    for _, reading, random, case in drawn(False, 500):
        merged = reading.merged
        merging += merged.start != reading.start
        for _ in range(10 * (merged.start != reading.start)):
            order = random.sample(range(reading.size), reading.size)
            one, other = (each.but(start=tuple(each.start[at] for at in order)) for each in (reading, merged))
            assert one.is_goal(one.start) == other.is_goal(other.start), case
            for move in reading.moves:
                assert price_of(one, move) == price_of(other, move), case
    assert merging >= 40


def price_of(reading, move):
    try:
        return reading.after([move.name])[1]
    except Rejected:
        return None


def test_the_linear_form_of_a_side_has_its_value():
    checked = 0
    for problem, reading, random, case in drawn(True, 400):
        board = tiles_of(problem, random.choices(problem.values, k=reading.size))
        for side in (side for test in reading.conditions for side in sides(test) if hasattr(side, "on")):
            value = value_of_form(linear(side).items(), board) if not problem.labels else None
            if value is not None:
                assert value == side.on(board), (case, board)
                checked += 1
    assert checked >= 300


def value_of_form(weights, board):
    """None if it has an unknown that is neither a power of a cell nor a quotient."""
    total = 0
    for unknown, weight in weights:
        match unknown:
            case "one":
                value = 1
            case int(cell), int(exponent):
                value = board[cell] ** exponent
            case frozenset(inner), "//", divisor if (dividend := value_of_form(inner, board)) is not None:
                value = dividend // divisor
            case _:
                return None
        total += weight * value
    return total


@pytest.mark.parametrize("text", parameters(test_rules.test_expressions_mean_what_python_means), ids=len)
def test_expressions_mean_what_python_means(text):
    reading = reading_of({"values": "range(-9, 10)", "minimize": text}, empty(3))
    assert reading.cost.on(test_rules.CELLS) == oracle.value_of(text, test_rules.CELLS, 3)


@pytest.mark.parametrize(
    "rule",
    [
        *parameters(test_lookups.test_python_stops_early_and_an_error_is_false),
        "[price[r1c1], 5][1] == 5",
        "[(None if r1c1 else 1) + 1, 5][1] == 5",
        "len([price[x] for x in cells]) == 2",
        "sorted(cells, reverse=True)[0] == r1c1",
        "max(*cells, 1) == min([x for x in cells if x > 1], default=1)",
    ],
)
def test_python_stops_early_and_an_error_is_false(rule):
    keys = {"values": "range(-1, 4)", "rules": [rule], "params": test_lookups.PARAMS}
    reading = reading_of(keys, [[None, None]])
    fills = set(filter(reading.is_goal, product(reading.values, repeat=2)))
    assert fills == set(
        filter(partial(holds_for, ground(keys, [[None, None]])), product(reading.values, repeat=2))
    )
    assert 0 < len(fills) < 25


def holds_for(problem, codes):
    return not problem.broken_condition(codes)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("board", ["abc def ghi", "abcd efgh", "a b c", "ab#d e#gh #jkl", "a"])
def test_each_kind_of_move(kind, board):
    keys, rows = {"moves": kind, "target": "sorted", "holes": "#"}, list(map(list, board.split()))
    theirs = {name: dict(move.trips) for name, move in ground(keys, rows).allowed.items()}
    assert {name: move.trips for name, move in reading_of(keys, rows)._named.items()} == theirs


@pytest.mark.parametrize(
    "moves, forbid",
    [
        ("swap", ["R1C2-r1c1", "r2c02"]),
        ("shift-any", ["r1x1", "u2X1", "L2x2"]),
        (["turn", "flip"], ["CW-r1c1", "FLIP-c3"]),
        ({"R1C1": ["r2c2", "r2c3"], "f": ["r1c1", "r1c2"], "F": ["r1c3", "r2c3"]}, ["r1c1", "F"]),
    ],
)
def test_forbid_takes_any_spelling(moves, forbid):
    keys, rows = {"moves": moves, "target": "sorted", "forbid": forbid}, [[1, 2, 3], [4, 5, 6]]
    assert set(reading_of(keys, rows)._named) == set(ground(keys, rows).allowed)


@pytest.mark.parametrize("instance", sorted((EXAMPLES / "gallery").glob("*-1.*")), ids=lambda path: path.stem)
def test_the_gallery(instance):
    puzzle = instance.with_name(instance.stem.removesuffix("-1") + ".toml")
    read = reader_for(puzzle, {}).instance(instance)
    reading = reading_of(read.puzzle.to_dict(), read.reading.rows)
    board = list(reading.board_of(gridproof.solve(puzzle, instance).board))
    assert reading.is_goal(board)
    for cell, value in product(range(0, reading.size, 7), list(reading.values)[:3]):
        changed = [*board[:cell], value, *board[cell + 1 :]]
        codes = read.problem.codes(reading.grid.fold(changed, reading.grid.hole))
        holds = all(test.on(changed) for test in reading.conditions)
        assert holds == (not read.problem.broken_condition(codes))


HOSTILE = [*parameters(test_rules.test_rules_cannot_run_code), *parameters(test_rules.test_limits)]


@pytest.mark.parametrize(
    "rule", [rule for rule in HOSTILE if rule.endswith("== 1") or len(rule) < 60], ids=lambda rule: rule[:30]
)
def test_a_hostile_rule_runs_no_code_and_is_refused(rule, tmp_path, monkeypatch):
    monkeypatch.setattr(terms, "_MOST_WORK", 500_000)
    rule = rule.format(tmp_path / "made")
    with pytest.raises(InputError):
        ground({"values": "range(9)", "rules": [rule]}, empty(3))
    try:
        is_met = read_puzzle({"values": "range(9)", "rules": [rule]}, empty(3)).is_goal([7] * 9)
    except (Unreadable, *MALFORMED):
        is_met = False
    assert not os.listdir(tmp_path) and (not is_met or rule == "[f(1) for f in [abs]]")
