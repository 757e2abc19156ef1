"""Change each field of each kind of certificate. Whatever still verifies must be true, by brute force."""

import io
import json
from collections import Counter
from random import Random

import pytest

import gridproof
from gridproof.models.errors import InputError
from gridproof.proving.verifying import verify_file
from gridproof.verify.checker.claims import REDUCTIONS
from tests.drawing import seeds
from tests.verify.forging import changes, is_true, members, zipped

ROWS_BY_3 = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in rows + cols)"]}
SWAPS = {"moves": "swap", "target": "sorted"}
SLIDING = {**SWAPS, "guard": "a == 0 or b == 0"}
PAIRS = {"values": "range(1, 5)", "rules": ["distinct(cells)", "equal(sum(row) for row in rows)"]}
SQUARE = {"turn": ["r1c1", "r1c2", "r1c3", "r1c4"], "flip": ["r1c1", "r1c3"]}
THREES = {"left": ["r1c1", "r1c2", "r1c3"], "right": ["r1c2", "r1c3", "r1c4"]}
BLANK = [[None, None], [None, None]]
REFUTED = {"evidence": "refutation"}
SEARCHED = {"evidence": "exhaustion"}

# The name is the kind of the witness's last step, where it has one.
CASES = {
    "cut": (ROWS_BY_3, [[1, 1, 0], [2, 0, 2]], {"at_least": 1}),
    "distance": (SWAPS, [[2, 3, 1, 1]], {"at_least": 3}),
    "length parity": (SWAPS, [[3, 2, 1]], {}),
    "arc": ({"moves": "shift-any", "target": "sorted"}, [[1, 1, 2], [1, 3, 2]], {"at_least": 2}),
    "false rule": ({"values": "range(2)", "rules": ["n == 3"]}, BLANK, {}),
    "contradiction": (PAIRS | {"rules": [*PAIRS["rules"], "sum(rows[0]) == 6"]}, BLANK, {}),
    "crowding": (PAIRS, [[2, None], [None, 2]], {}),
    "missing tile": ({"moves": "swap", "target": [[1, 1, None]]}, [[1, 2, 3]], {}),
    "trapped tile": ({**SWAPS, "forbid": ["r1c2-r1c3"]}, [[1, 3, 2, 4]], {}),
    "rotation": ({"moves": "shift", "target": "sorted"}, [[2, 1, 3]], {}),
    "parity": (SLIDING, [[0, 2], [1, 3]], {}),
    "parity of even moves": ({"moves": THREES, "target": "sorted"}, [[2, 1, 3, 4]], {}),
    "group": ({"moves": SQUARE, "target": "sorted"}, [[2, 1, 3, 4]], {}),
    "a gap's journey": (SLIDING, [[1, 3], [2, 0]], {}),
    "budget": (ROWS_BY_3, [[1, 4], [2, 5]], {"evidence": "search"}),
    "a search with costs": ({**SWAPS, "move_cost": "a + b"}, [[3, 1, 2]], {"evidence": "search"}),
    "a search for other boards": (ROWS_BY_3, [[1, 4], [2, 5]], {"count": True, "evidence": "search"}),
    "a refuted model": (SLIDING, [[1, 3], [2, 0]], REFUTED),
    "a refuted optimum": (ROWS_BY_3, [[1, 4], [2, 5]], REFUTED),
    "a refuted fill": (PAIRS, [[1, None], [4, None]], REFUTED),
    "a clash": (PAIRS, [[1, None], [4, None]], {"explain": True, **SEARCHED}),
    "a searched optimum": ({**SWAPS, "move_cost": "a + b"}, [[3, 1, 2]], SEARCHED),
    "a refuted bound": (PAIRS | {"minimize": "cells[0] + cells[2]"}, BLANK, {"at_least": 2}),
    "a unique fill": (PAIRS, [[1, None], [2, None]], {"unique": True}),
    "a unique best fill": (PAIRS | {"maximize": "3 * cells[0] + cells[2]"}, BLANK, {"unique": True}),
    "a unique final board": ({"moves": "swap", "rules": ["cells[0] == 3"]}, [[1, 2, 3]], {"unique": True}),
    "a refuted count": (PAIRS, [[1, None], [None, None]], {"count": True, **REFUTED}),
    "equation": (PAIRS, [[1, None], [None, None]], {"count": True, **SEARCHED}),
    "a count of final boards": (ROWS_BY_3, [[1, 4], [2, 5]], {"count": True, **SEARCHED}),
    "a census": (ROWS_BY_3, [[1, 4], [2, 5]], {"census": True, **SEARCHED}),
    "a census with costs": ({**SLIDING, "move_cost": "a + b"}, [[0, 1], [2, 2]], {"census": True}),
}


@pytest.fixture(scope="module")
def files_of(tmp_path_factory):
    made = {}

    def files(name):
        if name not in made:
            keys, board, options = CASES[name]
            path = tmp_path_factory.mktemp("changed") / "c.zip"
            assert gridproof.prove(gridproof.Puzzle(**keys), board, output=path, **options).certificate
            sound = members(path.read_bytes())
            made[name] = json.loads(sound.pop("certificate.json")) | {"puzzle": keys}, sound
        return made[name]

    return files


def holds(claim, files):
    """Whether it verifies. If it does, it must be true."""
    try:
        data = zipped([("certificate.json", json.dumps(claim)), *files.items()])
        result = verify_file(io.BytesIO(data), explain=True)
    except InputError:
        return False
    assert not result.verified or is_true(result), claim
    return result.verified


@pytest.mark.parametrize("name", CASES)
def test_no_change_of_a_field_proves_what_is_false(name, files_of):
    claim, files = files_of(name)
    assert holds(claim, files)
    if name in {*REDUCTIONS, "equation", "budget"}:
        assert claim["witness"][-1]["kind"] == name
    outcomes = Counter(holds(changed, files) for changed in changes(claim))
    assert outcomes[False] >= 60


@pytest.mark.parametrize("name", ["cut", "distance", "length parity", "arc", "a gap's journey"])
def test_no_change_of_a_witness_gives_too_high_a_bound(name, files_of):
    claim, files = files_of(name)
    optimum = gridproof.solve(gridproof.Puzzle(**claim["puzzle"]), claim["start"]).cost
    claim = claim | dict.fromkeys(["cost", "moves", "board"]) | {"status": "unknown"}
    assert holds(claim | {"lower_bound": 1}, files)
    for witness in changes(claim["witness"]):
        assert not holds(claim | {"lower_bound": optimum + 1, "witness": witness}, files)


SOLVABLE = {
    "contradiction": {"puzzle": PAIRS | {"rules": [*PAIRS["rules"], "sum(rows[0]) == 5"]}},
    "crowding": {"start": [[2, None], [None, 1]]},
    "missing tile": {"start": [[1, 2, 1]]},
    "trapped tile": {"puzzle": SWAPS},
    "rotation": {"start": [[2, 3, 1]]},
    "parity": {"start": [[1, 0], [2, 3]]},
    "parity of even moves": {"start": [[2, 1, 4, 3]]},
    "group": {"start": [[2, 1, 4, 3]]},
}


@pytest.mark.parametrize("name", SOLVABLE)
def test_no_change_of_a_witness_rules_out_a_puzzle_that_has_an_answer(name, files_of):
    claim, files = files_of(name)
    claim = claim | SOLVABLE[name]
    assert gridproof.solve(gridproof.Puzzle(**claim["puzzle"]), claim["start"]).board
    for witness in [claim["witness"], *changes(claim["witness"])]:
        assert not holds(claim | {"witness": witness}, files)


@pytest.mark.parametrize("name", ["a census", "a census with costs"])
def test_no_change_of_a_table_proves_what_is_false(name, files_of):
    """Goals are left out or given other tiles, and boards are counted at other distances."""
    claim, files = files_of(name)
    table = files["census.bin"]
    outcomes = Counter()
    for random in map(Random, seeds(150)):
        goals = [table[at : at + 4] for at in range(0, len(table), 4)]
        copies = claim["distances"][0] // len(goals)
        distances = list(claim["distances"])
        if random.random() < 0.4:
            goal = goals.pop(random.randrange(len(goals)))
            goals += random.choice([[], [bytes(random.choices(goal, k=4))]])
            distances[0] = copies * len(goals)
        if random.random() < 0.4:
            distances[random.randrange(len(distances))] -= copies
            distances[random.randrange(len(distances))] += copies
        outcomes[holds(claim | {"distances": distances}, files | {"census.bin": b"".join(goals)})] += 1
    assert min(outcomes[True], outcomes[False]) >= 30


def test_a_count_that_leaves_out_an_answer_is_rejected(files_of):
    for name in "a refuted count", "equation", "a count of final boards":
        claim, files = files_of(name)
        assert not holds(claim | {"count": claim["count"] - 1, "others": claim["others"][1:]}, files)
        assert not holds(claim | {"count": None, "unique": True, "others": []}, files)
        assert not holds(claim | {"count": claim["count"] + 1, "others": claim["others"] * 2}, files)
