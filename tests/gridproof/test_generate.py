import json
from collections import Counter
from itertools import product

import pytest

import gridproof
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle, seeds
from tests.support import EXAMPLES

SHIFT = {"moves": "shift", "target": "sorted"}


def boards(puzzle, board=None, **options):
    return [made.board for made in gridproof.generate(puzzle, board, **options)]


def names_start(keys):
    return "start" in json.dumps(keys.get("rules", [])) + str(keys.get("minimize"))


@pytest.mark.parametrize("seed", [seed for seed in seeds(40) if not names_start(move_puzzle(seed)[0])])
def test_boards_of_any_move_puzzle_lie_where_they_are_said_to(seed):
    keys, model = move_puzzle(seed)
    puzzle, asked = gridproof.Puzzle(**keys), 1 + seed % 3
    for options in {}, {"scramble": asked}, {"distance": asked}:
        for made in gridproof.generate(puzzle, model, count=2, seed=seed, **options):
            if made.board is None:
                optimum = oracle.nearest_goals(keys, model)[0]
                assert made.status == "impossible" and (optimum is None or optimum < options["distance"])
                continue
            optimum = oracle.nearest_goals(keys, made.board)[0]
            assert sorted(oracle.flat(made.board)) == sorted(oracle.flat(model)) and optimum is not None
            assert optimum <= options.get("scramble", optimum) and optimum == options.get("distance", optimum)


@pytest.mark.parametrize("seed", [seed for seed in seeds(40) if not names_start(fill_puzzle(seed)[0])])
def test_a_fill_has_one_solution_and_no_spare_given(seed):
    keys, model = fill_puzzle(seed)
    keys = {key: value for key, value in keys.items() if key != "keep_givens"}
    made = gridproof.generate(gridproof.Puzzle(**keys), model, seed=seed)
    if made.board is None:
        assert made.status == "impossible" and not oracle.fills(keys, model)
        return
    assert len(oracle.fills(keys, made.board)) == 1
    for row, column in product(range(len(model)), range(len(model[0]))):
        fewer = [list(tiles) for tiles in made.board]
        fewer[row][column] = None
        assert fewer == made.board or len(oracle.fills(keys, fewer)) > 1


@pytest.mark.parametrize("puzzle, side", [("magic", 4), ("sudoku", None), ("pandiagonal", None)])
def test_presets_are_unique_by_a_model_too(puzzle, side):
    board = gridproof.generate(puzzle, size=side, seed=3).board
    assert gridproof.count(puzzle, board, backend="cpsat", limit=2).count == 1
    row, column = next((r, c) for r, tiles in enumerate(board) for c, tile in enumerate(tiles) if tile)
    board[row][column] = None
    assert gridproof.count(puzzle, board, backend="cpsat", limit=2).count == 2


@pytest.mark.parametrize(
    "puzzle, options", [("sansu", {"scramble": 3}), ("8puzzle", {}), ("latin", {"size": 4})]
)
def test_a_seed_repeats_on_any_number_of_cores(puzzle, options):
    first = boards(puzzle, count=4, seed=7, workers=1, **options)
    assert boards(puzzle, count=3, seed=7, workers=2, **options) == first[:3]
    assert boards(puzzle, count=4, seed=8, **options) != first and len(set(map(str, first))) == 4


def test_random_boards_are_solvable_and_evenly_spread():
    for puzzle in "shiftit", "8puzzle":
        made = boards(puzzle, count=90)
        tiles = [[tile for tile in oracle.flat(board) if tile] for board in made]
        assert {sum(a > b for at, a in enumerate(row) for b in row[at:]) % 2 for row in tiles} == {0}
        corners = Counter(board[0][0] for board in made)
        assert len(corners) == 9 and max(corners.values()) < 25


def test_a_walk_reaches_every_turn_of_a_one_way_move():
    ring = gridproof.Puzzle(target="sorted", size="1x5", moves={"turn": [f"r1c{c}" for c in range(1, 6)]})
    assert sorted(board[0][0] for board in boards(ring, count=5)) == [1, 2, 3, 4, 5]


def test_a_result_is_a_board_and_tests_are_a_list(tmp_path):
    made = gridproof.generate("sansu", distance=2, tests=tmp_path)
    assert [gridproof.solve("sansu", board).cost for board in made] == [2] * 10


def test_rules_that_every_board_meets():
    puzzle = gridproof.Puzzle(moves="swap", guard="a == 1", rules=["height > 0"])
    assert sorted(oracle.flat(gridproof.generate(puzzle, scramble=2).board)) == list(range(1, 10))


def test_distances_beyond_a_census():
    for board in boards("shiftit", size="3x4", distance=3, count=3):
        assert oracle.nearest_goals(SHIFT, board)[0] == 3
    sansu = {"size": 4, "params": {"modulus": 4}}
    made = gridproof.generate("sansu", distance=6, **sansu)
    assert made.cost == gridproof.solve("sansu", made.board, backend="sat", **sansu).cost == 6


def test_a_distance_that_no_board_has(cli):
    assert cli("generate", "sansu", "--distance", "6")[:2] == (
        1,
        "impossible: no 3x3 board of these tiles is at distance 6; the hardest takes 5 moves\n",
    )
    code, out, err = cli(
        "generate", "shiftit", "--size", "4", "--distance", "40", "--count", "2", "--time-limit", "1"
    )
    assert (code, out) == (3, "") and "unknown: no board was proved" in err


def test_a_board_that_looks_like_another_form_is_written_to_read_back(cli):
    out = cli("generate", "swapgame", "--size", "1x4", "--scramble", "0")[1]
    assert out == "1 4\n1 2 3 4\n" and cli("solve", "swapgame", "b", b=out)[1] == "0\n1 2 3 4\n"


@pytest.mark.parametrize(
    "words",
    [["sansu"], ["magic", "--size", "4"], ["shiftit", str(EXAMPLES / "shiftit.txt"), "--distance", "4"]],
    ids=lambda words: words[0],
)
def test_a_judges_tests(words, cli, tmp_path):
    assert cli("generate", *words, "--tests", "t", "--count", "3", "--seed", "0")[:2] == (0, "")
    names = sorted(path.name for path in (tmp_path / "t").iterdir())
    assert names == [f"0{number}.{suffix}" for number in (1, 2, 3) for suffix in ("ans", "in")]
    assert len({(tmp_path / "t" / name).read_text() for name in names[1::2]}) == 3
    for number in "123":
        assert cli("check", words[0], f"t/0{number}.in", f"t/0{number}.ans", "--require-optimal")[0] == 0
    assert (" " in (tmp_path / "t/01.in").read_text()) == (words[0] != "shiftit")
    assert "holds tests already" in cli("generate", *words, "--tests", "t")[2]


def test_tests_never_repeat_and_a_count_repeats_only_when_it_must(cli, tmp_path):
    words = "generate", "shiftit", "--distance", "1", "--count", "14"
    code, _, err = cli(*words, "--tests", "t")
    assert code == 3 and "only 12 distinct boards" in err and len(list((tmp_path / "t").iterdir())) == 24
    made = [str(json.loads(line)["board"]) for line in cli(*words)[1].splitlines()]
    assert len(made) == 14 and len(set(made[:12])) == 12


@pytest.mark.parametrize(
    "words, text",
    [
        (["magic", "--scramble", "2"], "this is a fill puzzle"),
        (["sansu", "--scramble", "2", "--distance", "2"], "not both"),
        (["sansu", "--count", "0"], "the count must be"),
        (["sansu", "--rule", "cells[0] != start[0]"], "name `start`"),
        (["8puzzle", "--size", "4"], "the target is 3x3, but the board is 4x4; --target gives another"),
        (["sansu", "--size", "501"], "past the limit"),
    ],
)
def test_bad_orders(words, text, cli):
    code, out, err = cli("generate", *words)
    assert (code, out) == (2, "") and text in err
