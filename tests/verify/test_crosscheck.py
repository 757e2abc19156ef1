"""The back ends agree on the contest problems, and one that lies is caught."""

from itertools import islice, pairwise, permutations
from random import Random

import pytest

import gridproof
from gridproof.cli.commands import run
from gridproof.crosschecking import stretches
from gridproof.crosschecking.samples import all_boards
from gridproof.models.cnf import recipe, track_steps
from tests import oracle
from tests.liars import plant
from tests.support import EXAMPLES, HARDEST_SANSU, RANDOM_SHIFT, empty, ground

LO_SHU_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
EVERY_RUN = {"direct", "sat", "cpsat", "direct (plain)"}


def test_all_boards_of_sansu_are_one_of_each_class():
    boards = list(all_boards(ground("sansu", HARDEST_SANSU)))
    assert len({tuple(tile % 3 for tile in oracle.flat(board)) for board in boards}) == len(boards) == 1680


def test_back_ends_agree_on_sansu():
    report = gridproof.crosscheck("sansu", random=30, seed=1)
    assert report.agree and report.decided == dict.fromkeys(EVERY_RUN, 30)


def test_back_ends_agree_on_the_magic_contest():
    squares = [
        s
        for s in permutations(range(1, 10))
        if s[4] == 5 and all(sum(s[c] for c in n) == 15 for n in LO_SHU_LINES)
    ]
    solvable = [(s[1], s[3], s[5], s[6], s[7]) for s in squares]
    random = Random(1)
    for givens in [*solvable, *(tuple(random.choices(range(1, 10), k=5)) for _ in range(20))]:
        report = gridproof.crosscheck("magic", "{}\n{} {}\n{} {}".format(*givens), format="contest")
        assert report.agree and report.decided == dict.fromkeys(EVERY_RUN, 1)
        assert report.statuses == {"solved" if givens in solvable else "impossible": 1}
    assert len(solvable) == 8


@pytest.mark.parametrize("size, boards", [("2x3", 8), ("6x6", 3)])
def test_back_ends_agree_on_shift_it(size, boards):
    report = gridproof.crosscheck("shiftit", size=size, random=boards, seed=2)
    assert report.agree and report.compared == report.decided["constructive"] == boards


def test_a_board_that_no_model_can_solve_is_compared_by_stretches():
    report = gridproof.crosscheck("shiftit", RANDOM_SHIFT, effort=50, time_limit=6)
    runs = {run["method"]: run for run in report.runs}
    assert report.agree and report.compared == 1 and runs["sat"]["status"] == "unknown"
    assert runs["sat by stretches"]["cost"] <= runs["constructive"]["cost"]


def test_the_report_says_what_boards_were_drawn():
    assert "scrambles" in gridproof.crosscheck("shiftit", size=4, random=1).drawn
    assert "shuffles" in gridproof.crosscheck("shiftit", size=2, random=1).drawn


class Here:
    """Runs a job in this process, where an encoding can be broken."""

    def __init__(self, capacity):
        pass

    def run(self, jobs, clock):
        return ((job, message) for job in jobs for message in job.function(*job.arguments))


def forbids_a_move_twice_running(encoding):
    for before, after in pairwise(encoding.played):
        for first, second in zip(before, after):
            encoding.formula.add(-first, -second)


def lets_tiles_jump(formula, tile_line, shifts):
    return {amount: formula.helper() for amount in (0, *shifts)}


@pytest.mark.parametrize(
    "fault, words", [("strict", "sat model does not allow"), ("lax", "gave a wrong answer")]
)
def test_stretches_catch_a_broken_encoding(fault, words, monkeypatch):
    """Only this process has the fault, so the runs on the whole board see nothing of it."""
    monkeypatch.setattr(stretches, "Processes", Here)
    if fault == "strict":
        monkeypatch.setitem(recipe.STEPS, "arcs@1", forbids_a_move_twice_running)
    else:
        monkeypatch.setattr(track_steps, "_amount_shifted", lets_tiles_jump)
    report = gridproof.crosscheck("shiftit", [[7, 2, 9, 12], [5, 11, 3, 8], [1, 4, 10, 6]], effort=500)
    assert not report.agree and "from move" in report.disagreements[0] and words in report.disagreements[0]


def test_all_boards_of_a_small_puzzle():
    report = gridproof.crosscheck("swapgame", size="1x4", all=True)
    assert report.agree and report.distances == [1, 3, 5, 6, 5, 3, 1]  # permutations by inversions


def test_all_magic_inputs_are_in_the_contest_layout():
    assert next(islice(all_boards(ground("magic", empty(3))), 1)) == [
        [None, 1, None],
        [2, None, 3],
        [4, 5, None],
    ]


@pytest.mark.parametrize(
    "name, words",
    [
        ("wrong_answer", "gave a wrong answer"),
        ("longer_optimum", "at least 7"),
        ("false_impossible", "says impossible"),
    ],
)
def test_crosscheck_catches_a_liar(name, words, monkeypatch):
    plant(monkeypatch, name)
    report = gridproof.crosscheck("sansu", HARDEST_SANSU)
    assert not report.agree and words in report.disagreements[0]


@pytest.mark.parametrize(
    "name, words",
    [
        ("wrong_answer", ["solve", "sansu"]),
        ("wrong_answer", ["solve", "magic"]),
        ("wrong_answer", ["list", "magic"]),
        ("bound_above_its_own_plan", ["solve", "shiftit", "--plain", "--max-moves", "100"]),
        ("false_argument", ["solve", "sansu"]),
        ("bound_beyond_its_argument", ["solve", "sansu"]),
        ("longer_optimum", ["prove", "sansu", "-o", "proof.zip"]),
        ("false_impossible", ["prove", "magic", "-o", "proof.zip"]),
        ("false_impossible", ["prove", "sansu", "-o", "proof.zip"]),
    ],
)
def test_a_lie_exits_with_4_and_prints_no_answer(name, words, monkeypatch, capsys, tmp_path):
    plant(monkeypatch, name)
    monkeypatch.chdir(tmp_path)
    assert run([*words, str(EXAMPLES / f"{words[1]}.txt"), "--backend", "sat"]) == 4
    assert capsys.readouterr().out == "" and not list(tmp_path.iterdir())


def test_a_list_that_misses_a_known_answer_is_caught(monkeypatch):
    plant(monkeypatch, "lists_nothing", only_in_lists=True)
    with pytest.raises(gridproof.CheckFailed):
        gridproof.solve("magic", size=3, unique=True, backend="sat")
    with pytest.raises(gridproof.CheckFailed):
        gridproof.count("sansu", HARDEST_SANSU, backend="sat")


def test_nothing_compared_is_no_agreement(cli):
    late = gridproof.crosscheck("magic", size=300, time_limit=1e-6)  # which runs out in grounding
    alone = gridproof.crosscheck("sansu", [[1, 2, 5], [3, 4, 8], [6, 9, 7]], max_moves=1)
    for report in late, alone:
        assert (report.agree, report.compared, report.disagreements) == (False, 0, [])
    code, out, _ = cli("crosscheck", "magic", "--size", "300", "--time-limit", "0.000001")
    assert code == 3 and out.startswith("unknown: 1 board")
