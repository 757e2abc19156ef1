import os
from random import Random

import pytest

from gridproof.models.errors import InputError
from gridproof.models.puzzle import Puzzle, from_toml
from gridproof.models.rules.bounds import bounds
from gridproof.models.rules.evaluate import evaluate
from tests import oracle
from tests.drawing import Rules, seeds
from tests.support import empty, ground

CELLS = (8, -1, 6, 3, 0, 7, 4, 9, -2)


def tree_of(text, **keys):
    return ground({"values": "range(-9, 10)", "minimize": text, **keys}, empty(3)).cost


def refusal(rule, side=3):
    with pytest.raises(InputError) as raised:
        ground({"values": "range(1, 10)", "rules": [rule]}, empty(side))
    return str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "grid[0][1] % 3 + cells[-1] // 3 + cells[0] % -3 + cells[0] // -3",
        "(cells[0] > 1) + (cells[1] > 1) + True",
        "cells[4] or cells[1] and cells[2]",
        "-cells[1] ** 2 + 2 ** 10 + cells[4] ** 0",
        "sum(i * x for i, x in enumerate(reversed(cols[1]), 1))",
        "sum(a * b for a, b in zip(diagonals[0], diagonals[1]))",
        "sum(x for row in rows[1:] for x in row[::-2] if x > 0 if x != 7)",
        "max(abs(a - b) for a, b in neighbours) + min(cells[0], 2, cells[1])",
        "number(rows[2]) + prod(cols[0]) + len(lines) + height * width + n",
        "rows[0] < rows[1] or rows[0][:2] == [8, -1] != cols[0]",
        "distinct(rows) + 2 * equal(x % 2 for x in cols[1] if x) + 4 * (cells[0] in {8, 9})",
        "sum(is_prime(x) for x in cells) + sum(primes(12)) + sum([1, 2] * 2 + [*rows[0]])",
        "all(i == 0 or cells[8 // i] < 9 for i in range(3))",
        " + ".join(["cells[0]"] * 500),
    ],
)
def test_expressions_mean_what_python_means(text):
    assert evaluate(tree_of(text), CELLS) == oracle.value_of(text, CELLS, 3)


@pytest.mark.parametrize("seed", seeds(100))
def test_random_expressions_and_their_bounds(seed):
    random = Random(seed)
    text = Rules(random, [f"cells[{c}]" for c in range(9)], ["rows[0]", "cols[1]"], is_huge=True).number(3)
    tree, domains = tree_of(text), [range(low, low + random.randint(1, 4)) for low in CELLS]
    low, high = bounds(tree, domains)
    for _ in range(10):
        cells = [random.choice(domain) for domain in domains]
        assert low <= evaluate(tree, cells) == oracle.value_of(text, cells, 3) <= high


def test_a_mistake_shows_the_rule_a_caret_and_a_suggestion():
    assert refusal("all(sum(d) == 15 for d in diagonal)").splitlines() == [
        "rule: unknown name 'diagonal'; did you mean 'diagonals'?",
        "    all(sum(d) == 15 for d in diagonal)",
        "                              ^^^^^^^^",
    ]


@pytest.mark.parametrize(
    "rule, words",
    [
        ("cells[0] = 1", "did you mean ==?"),
        ("cells[0] / 2 == 1", "use //"),
        ("cells[0] ^ 2 == 1", "use **"),
        ("summ(cells) == 1", "did you mean 'sum'?"),
        ("[x > 1 for x in cells]", "all(...)"),
        ("all([x > 1 for x in row] for row in rows)", "all(...)"),
        ("distinct(cells[0], cells[1])", "distinct([a, b])"),
        ("cells[9] == 1", "indices count from 0"),
        ("grid[0, 1] == 1", "grid[0][1]"),
        ("1 % cells[0] == 1", "a divisor must be a constant"),
        ("cells[0] % 0 == 1", "divides by zero"),
        ("cells[0] == 1.5", "integers"),
        ("cells[0] == 'a'", "without quotes"),
        ("start[0] + 1 == 2", "a blank"),
        ("all(distinct(b) for b in blocks(2, 2))", "do not tile"),
        ("sum(cells", "never closed"),
        ("{1, 2} <= {0, 1, 2}", "braces may only follow 'in'"),
        ("all(row == {1, 2, 3} for row in rows)", "braces may only follow 'in'"),
    ],
)
def test_mistakes(rule, words):
    message = refusal(rule)
    assert words in message and rule in message and message.endswith("^")


@pytest.mark.parametrize(
    "rule",
    [
        "__import__('os').system('touch {}')",
        "open('{}', 'w')",
        'eval(\'open("{}", "w")\')',
        "cells.__class__ == 1",
        "(lambda: 1)()",
        "[f(1) for f in [abs]]",
        "(x := 1)",
        "f'{{cells}}' == 1",
    ],
)
def test_rules_cannot_run_code(rule, tmp_path):
    assert "^" in refusal(rule.format(tmp_path / "made"))
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    "rule",
    [
        "9**9**9 == 1",
        "cells[0] ** 10**9 == 1",
        "((cells[0] ** 64 + 1) ** 64 + 1) ** 64 == 1",
        "prod(range(1, 10**5)) == 1",
        "number(cells * 10**4) == 1",
        "sum(range(10**30)) == 1",
        "len([0] * 10**12) == 1",
        "len(primes(10**12)) == 1",
        "len(windows(10**6, 10**6, wrap=True)) == 1",
        "all(cells[0] != i + j for i in range(10**6) for j in range(10**6))",
        "distinct([i, cells[0]] for i in range(10**4))",
        "-" * 100 + "1",
        "1" + " + 1" * 30_000,
        "all(x0 > 0 for x30 in cells"
        + "".join(f" for x{i} in [max(x{i + 1}, -x{i + 1})]" for i in range(29, -1, -1))
        + ")",
    ],
    ids=lambda rule: rule[:30],
)
def test_limits(rule):
    assert "limit" in refusal(rule)


@pytest.mark.parametrize("seed", seeds(20))
def test_mangled_rules_are_grounded_or_refused(seed):
    random = Random(seed)
    pieces = [
        *"()[]{},:*-%<=' ",
        "**",
        "for x in",
        "if",
        "else",
        "not",
        "in",
        "is",
        "None",
        "start",
        "rows",
        "0",
    ]
    pieces += [
        "zip(",
        "range(",
        "min(",
        "len(",
        "blocks(",
        "windows(",
        "enumerate(",
        "reversed(",
        "10**30",
        "'a'",
    ]
    outcomes = set()
    for _ in range(100):
        text = Rules(random, ["cells[0]", "start[1]"], ["rows", "rows[0]", "start", "range(3)", "[]"]).test(2)
        for _ in range(random.randint(0, 2)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(pieces) + text[at + random.randint(0, 6) :]
        keys, board = random.choice(
            [({"values": "range(3)"}, [[None, 1]]), ({"moves": "swap"}, [["a", "b"]])]
        )
        try:
            outcomes.add(type(ground({**keys, "rules": [text]}, board)).__name__)
        except InputError:
            outcomes.add("refused")
    assert "refused" in outcomes and len(outcomes) > 1


def test_text_tiles_compare_by_code_point():
    problem = ground({"moves": "swap", "rules": ["cells[0] < 'b' and cells[1] in ['B', 'z']"]}, [["a", "B"]])
    assert problem.is_goal(problem.start) and not problem.is_goal(problem.start[::-1])


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"moves": "swap", "rulez": []}, "did you mean 'rules'?"),
        ({"moves": "swaps"}, "did you mean 'swap'?"),
        ({"rules": ["1"]}, "needs 'values'"),
        ({"moves": "swap", "values": "range(3)"}, "'values' belongs to fill puzzles"),
        ({"values": "range(3)", "guard": "a == b"}, "'guard' belongs to move puzzles"),
        ({"values": "range(3)", "rules": [1]}, "rules must be a list of texts"),
        ({"values": "range(3)", "params": {"for": 1}}, "a parameter's name"),
        ({"values": "range(3)", "size": "600x1"}, "past the limit"),
    ],
)
def test_faulty_keys(keys, words):
    with pytest.raises(InputError) as raised:
        Puzzle(**keys)
    assert words in str(raised.value)


def test_a_key_that_strays_under_params_is_pointed_out():
    with pytest.raises(InputError, match="move it above"):
        from_toml('moves = "swap"\n[params]\nmodulus = 3\ntarget = "sorted"')
