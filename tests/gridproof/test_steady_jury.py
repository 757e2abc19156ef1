"""No output makes a jury error, no verdict depends on the clock, and a package accepts itself."""

import json
from pathlib import Path
from random import Random

import pytest

import gridproof
from gridproof.api.judging import rule
from gridproof.io.writing import spaced
from gridproof.solving.search import Search
from tests import oracle
from tests.drawing import fold, seeds


@pytest.fixture
def no_timed_search(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("a search that the clock ends")

    return lambda: monkeypatch.setattr(Search, "findings", refuse)


def far_goal(random):
    """Each line of it holds two tiles of each remainder."""
    stocks = [random.sample(range(first, 37, 3), 12) for first in (3, 1, 2)]
    return [[stocks[(row + column) % 3].pop() for column in range(6)] for row in range(6)]


@pytest.mark.parametrize("flags", [{}, {"require_optimal": True}])
def test_any_count_beside_any_goal_gets_a_verdict(flags, no_timed_search):
    random = Random(1)
    board = gridproof.generate("sansu", size=6, scramble=5, seed=1).board
    best = gridproof.solve("sansu", board)
    own = f"{best.cost}\n{spaced(best.board)}"
    no_timed_search()

    def verdict(output):
        return rule("sansu", board, output, own, **flags).verdict

    assert verdict(own) == verdict("\n".join([str(best.cost), *best.moves])) == "accepted"
    assert verdict(f"{best.cost + 60}\n{spaced(best.board)}") == ("wrong answer" if flags else "accepted")
    goal = spaced(far_goal(random))
    verdicts = {verdict(f"{count}\n{goal}") for count in (3, 66, 67, 88, 89, 10**20, 10**20 + 1)}
    assert verdicts == ({"wrong answer"} if flags else {"wrong answer", "wrong format", "accepted"})


def test_on_few_cells_every_count_is_judged_rightly(no_timed_search):
    no_timed_search()
    accepted = 0
    for seed in seeds(40):
        random = Random(seed)
        tiles = random.sample(range(1, 7), 6)
        board, count = fold(tiles, 3), random.randint(0, 8)
        distance = min(
            cost for cost, cells in oracle.cheapest({"moves": "swap"}, board) if cells == tuple(sorted(tiles))
        )
        ruling = rule("swapgame", board, f"{count}\n1 2 3\n4 5 6", None)
        is_valid = count >= distance and (count - distance) % 2 == 0
        assert ruling.verdict == ("accepted" if is_valid else "wrong answer")
        accepted += is_valid
    assert 5 <= accepted <= 35


def test_an_endless_plan_is_not_replayed():
    ruling = rule("shiftit", "2 1\n3 4", "200001\n" + "R1\n" * 200_001, "1\nR1\n")
    assert ruling.verdict == "wrong format" and "100,000 moves" in ruling.reason


def test_the_flags_of_testlib_are_taken(cli):
    words = "check", "shiftit", "in", "ans", "ans", "--testset", "tests", "--group", "1", "--as", "testlib"
    assert cli(*words, **{"in": "2 1\n3 4", "ans": "1\nR1\n"})[0] == 0


@pytest.mark.parametrize(
    "words, offers_optimum",
    [
        (["sansu", "--size", "6", "--scramble", "4"], True),
        (["shiftit", "--size", "6", "--effort", "1"], False),
        (["latin", "--size", "3"], False),
    ],
)
def test_a_package_accepts_itself(words, offers_optimum, cli, no_timed_search):
    assert cli("generate", *words, "--count", "2", "--seed", "1", "--tests", "p1", "--as", "kattis")[0] == 0
    settings = Path("p1/problem.yaml").read_text()
    assert ("--require-optimal" in settings) == offers_optimum
    no_timed_search()
    answers = sorted(Path("p1/data").glob("*/*.ans"))
    assert len(answers) == 2
    assert ("-r" in answers[0].read_text()) == ("ask for" in settings) == (words[0] == "sansu")
    for answer in answers:
        for is_required in {False, offers_optimum}:
            settings = json.loads(Path("p1/output_validators/gridproof/puzzle.json").read_text())
            puzzle = gridproof.Puzzle(**settings["puzzle"])
            ruling = rule(puzzle, answer.with_suffix(".in"), answer, answer, require_optimal=is_required)
            assert ruling.verdict == "accepted"


def test_a_package_has_a_name_that_kattis_takes(cli):
    code, _, err = cli("generate", "sansu", "--tests", "My_Sansu", "--as", "kattis")
    assert code == 2 and "such as mysansu" in err and not Path("My_Sansu").exists()


def test_solve_lists_the_swaps_on_request(cli):
    assert cli("solve", "swapgame", "b", "--output", "moves", b="2 1\n3 4")[1] == "1\nr1c1-r1c2\n"
