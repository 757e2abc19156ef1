import json
import signal
import subprocess
from pathlib import Path
from random import Random

import numpy
import pytest

import gridproof
from gridproof.batching.journal import Journal
from gridproof.models.shape import Shape
from gridproof.runtime.clock import Clock
from gridproof.runtime.jobs import Crashed, Job
from gridproof.runtime.processes import Processes
from tests import oracle
from tests.drawing import move_puzzle, seeds
from tests.liars import square
from tests.support import (
    COMMAND,
    HARDEST_SANSU,
    MODELS_AND_DIRECT,
    RANDOM_SHIFT,
    busy_members,
    command,
    eventually,
)

SANSU = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
EASY = "1 2 3\n4 5 6\n7 9 8"


def shuffles(count, tiles=range(1, 10)):
    random = Random(count)
    return [Shape(3, 3).fold(random.sample(tiles, 9)) for _ in range(count)]


def as_lines(boards):
    return "".join(json.dumps({"board": board}) + "\n" for board in boards)


def entries(text):
    return sorted(map(json.loads, text.splitlines()), key=lambda entry: entry["index"])


def test_all_classes_of_sansu_have_the_known_optima_and_sound_plans():
    """Most boards here take over the plan of an earlier, equivalent board."""
    boards = shuffles(1500)
    results = gridproof.batch("sansu", boards, workers=1)
    assert [result.index for result in results] == list(range(1500))
    for board, result in zip(boards, results):
        final = oracle.replay(SANSU, board, result.moves)
        assert result.status == "optimal" and final == oracle.flat(result.board)
        assert oracle.is_goal(SANSU, final, board) and len(result.moves) == result.cost
    for board, result in list(zip(boards, results))[-25:]:
        assert result.cost == oracle.nearest_goals(SANSU, [[tile % 3 for tile in row] for row in board])[0]


@pytest.mark.parametrize("seed", seeds(25))
def test_boards_of_any_puzzle_get_the_brute_forces_optimum(seed):
    keys, board = move_puzzle(seed)
    random, shape = Random(seed), Shape.of(board)
    boards = [shape.fold(random.sample(oracle.flat(board), shape.size)) for _ in range(8)]
    for board, result in zip(boards, gridproof.batch(gridproof.Puzzle(**keys), boards, workers=1)):
        optimum = oracle.nearest_goals(keys, board)[0]
        assert (result.status, result.cost) == ("impossible" if optimum is None else "optimal", optimum)


@pytest.mark.parametrize("forbid", [[], ["r1c2-r1c3"]])
def test_an_impossible_board_speaks_for_others_only_where_swaps_make_every_order(forbid):
    keys = {"moves": "swap", "rules": ["cells[0] * cells[1] % 3 == 2"], "forbid": forbid}
    random = Random(0)
    boards = [[random.sample(range(12), 3)] for _ in range(60)]
    costs = [result.cost for result in gridproof.batch(gridproof.Puzzle(**keys), boards, workers=1)]
    assert costs == [oracle.nearest_goals(keys, board)[0] for board in boards] and None in costs


def test_a_twin_is_only_one_under_the_same_rules():
    puzzle = gridproof.Puzzle(moves="swap", rules=["cells[0] % 2 == start[2] % 4 // 2"])
    results = gridproof.batch(puzzle, [[[1, 4, 2]], [[1, 4, 8]], [[1, 4, 2]]], workers=1)
    assert [result.cost for result in results] == [0, 1, 0]


def test_files_folders_and_json_lines_in_order(cli, tmp_path):
    (folder := tmp_path / "boards").mkdir()
    for name, text in {"10.in": "1 2 3 4 5 6 7 8 9", "2.in": EASY, "2.ans": "1", ".hidden": "?"}.items():
        (folder / name).write_text(text)
    (tmp_path / "wide.txt").write_bytes(
        ("\n" + as_lines([HARDEST_SANSU] * 2)).replace("\n", "\r\n").encode("utf-16")
    )
    code, _, err = cli("batch", "sansu", "boards", "wide.txt", "one", "-o", "boards/out", one=EASY)
    found = entries((folder / "out").read_text())
    assert [(e["source"], e["cost"]) for e in found] == [
        *[("boards/2.in", 1), ("boards/10.in", 0)],
        *[("wide.txt:2", 5), ("wide.txt:3", 5), ("one", 1)],
    ]
    assert code == 0 and err.startswith("5 boards: 5 optimal")
    assert found[0].keys() >= gridproof.solve("sansu", EASY).to_dict().keys()


def test_what_else_lies_in_a_folder(cli, tmp_path):
    (tmp_path / "f").mkdir()
    assert cli("batch", "sansu", "f", "-o", "f/out", "--prove", "f/proofs", **{"f/1.in": EASY})[0] == 0
    (tmp_path / "f/loop").symlink_to("loop")
    board, loop, result = entries(cli("batch", "sansu", "f")[1])
    assert board["cost"] == 1 and "cannot read f/loop" in loop["reason"]
    assert result["reason"] == "f/out:1: this is a result of a batch, not a board to solve"


def test_slips_in_a_call():
    with pytest.raises(gridproof.InputError, match="this is one board"):
        gridproof.batch("sansu", HARDEST_SANSU)
    with pytest.raises(gridproof.InputError, match="names a file"):
        gridproof.batch("sansu", [__file__])
    assert gridproof.batch("sansu", [[[1, 2], [3, "x"]]])[0].reason.startswith("boards[0], row 2: 'x'")


def test_an_array_of_objects(cli):
    array = json.dumps([{"board": EASY}, {"board": HARDEST_SANSU}], indent=1)
    assert [entry["cost"] for entry in entries(cli("batch", "sansu", "b", b=array)[1])] == [1, 5]


def test_generate_feeds_batch_through_a_pipe():
    made = command("generate", "shiftit", "--distance", 3, "--count", 4).stdout
    done = command("batch", "shiftit", "--notation", "loopover", stdin=made)
    assert [(e["cost"], e["moves"][0][-2] in "RC") for e in entries(done.stdout)] == [(3, True)] * 4


def test_a_bad_board_costs_only_its_own_line(cli, tmp_path):
    lines = [
        '{"board": [[1, 2], [3]]}',
        '{"board": ',
        "nonsense",
        '{"rows": 1}',
        '{"board": "1 1\\n2 2"}',
        "\udcff",
    ]
    text = "\n".join([*lines, json.dumps({"board": EASY})])
    (tmp_path / "b.jsonl").write_bytes(text.encode(errors="surrogateescape"))
    code, out, err = cli("batch", "sansu", "b.jsonl", "missing.txt")
    found = entries(out)
    assert [entry["status"] for entry in found] == ["error"] * 6 + ["optimal", "error"]
    assert all(entry["source"] in entry["reason"] for entry in found if entry["status"] == "error")
    assert code == 2 and "and 6 more" in err


def test_a_slow_board_holds_up_no_other(cli):
    boards = as_lines([RANDOM_SHIFT, *["3 1 2\n4 5 6"] * 10, "2 1 3\n4 5 6\n7 8 9"])
    words = "--backend", "direct", "--workers", "2", "--time-limit", "600"
    cli("puzzles", b=boards)
    with subprocess.Popen([*COMMAND, "batch", "shiftit", "b", *words], stdout=subprocess.PIPE) as process:
        quick = [json.loads(process.stdout.readline()) for _ in range(11)]
        process.kill()
    assert [entry["status"] for entry in quick] == ["optimal"] * 10 + ["impossible"]
    code, out, _ = cli("batch", "shiftit", "b", "--backend", "direct", "--effort", "300")
    assert code == 3 and [entry["status"] for entry in entries(out)[:2]] == ["unknown", "optimal"]


def test_a_worker_that_dies_costs_only_its_own_item():
    jobs = [Job("square", square, (number,)) for number in range(8)]
    results = {job.arguments[0]: message for job, message in Processes(2).run(jobs, Clock())}
    assert "killed" in results.pop(3).cause and isinstance(results.pop(0), Crashed)
    assert results == {number: number**2 for number in (1, 2, 4, 5, 6, 7)}


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes_with_nothing_lost_or_doubled(sent, cli, tmp_path):
    boards, out = shuffles(1200), tmp_path / "out"
    (tmp_path / "b").write_text(as_lines(boards))
    process = subprocess.Popen(
        [*COMMAND, "batch", "sansu", "b", "-o", "out", "--workers", "1"],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert eventually(lambda: out.exists() and out.stat().st_size > 2000)
    process.send_signal(sent)
    assert process.wait() in (130, -9) and eventually(lambda: not busy_members(process.pid))
    before = out.read_text()
    assert cli("batch", "sansu", "b", "-o", "out")[0] == 2 and out.read_text() == before
    assert cli("batch", "sansu", "b", "-o", "out", "--resume")[0] == 0
    assert out.read_text().startswith(before) and 0 < before.count("\n") < 1200
    for index, (entry, board) in enumerate(zip(entries(out.read_text()), boards, strict=True)):
        assert entry["index"] == index and oracle.replay(SANSU, board, entry["moves"]) == oracle.flat(
            entry["board"]
        )


def test_a_file_cut_at_any_byte_resumes(tmp_path):
    boards, out = shuffles(3), tmp_path / "out"
    whole = [(r.index, r.moves) for r in gridproof.batch("sansu", boards, output=out, workers=1)]
    data = out.read_bytes()
    first = data.index(b"\n")
    for end in [0, 1, first - 1, first, first + 1, first + 2, *range(first + 9, len(data), 97), len(data)]:
        out.write_bytes(data[:end])
        resumed = gridproof.batch("sansu", boards, output=out, resume=True, workers=1)
        assert [(r.index, r.moves) for r in resumed] == whole
        assert [entry["index"] for entry in entries(out.read_text())] == [0, 1, 2]


def test_a_resume_with_other_boards_or_rules_changes_nothing(cli, tmp_path):
    cli(
        "batch",
        "sansu",
        "b",
        "-o",
        "out",
        b=as_lines(shuffles(3)),
        other=as_lines(shuffles(4)),
        notes="my notes",
    )
    before = (tmp_path / "out").read_text()
    for words in ["other"], ["b", "--set", "modulus=5"], ["b", "--unique"]:
        code, _, err = cli("batch", "sansu", *words, "-o", "out", "--resume")
        assert code == 2 and "for another board, puzzle or question" in err
    assert "not a result of a batch" in cli("batch", "sansu", "b", "-o", "notes", "--resume")[2]
    assert (tmp_path / "out").read_text() == before and (tmp_path / "notes").read_text() == "my notes"


def test_a_board_that_was_mended_is_done_again(cli, tmp_path):
    assert cli("batch", "sansu", "a", "b", "-o", "out", a="1 2\n3", b=EASY)[0] == 2
    assert cli("batch", "sansu", "a", "b", "-o", "out", "--resume")[0] == 2
    assert cli("batch", "sansu", "a", "b", "-o", "out", "--resume", a=EASY)[0] == 0
    assert [entry["cost"] for entry in entries((tmp_path / "out").read_text())] == [1, 1]


def test_two_batches_cannot_share_a_file(cli, tmp_path):
    first = Journal(tmp_path / "out", resume=False)
    assert "another batch is writing" in cli("batch", "sansu", "b", "-o", "out", "--resume", b=EASY)[2]
    first.close()


def test_certificates(cli):
    code, out, _ = cli(
        "batch", "sansu", "b", "--prove", "new/proofs", b=as_lines([HARDEST_SANSU, "1 2\n3 5", "?"])
    )
    hard, impossible, bad = entries(out)
    proved = gridproof.verify(hard["certificate"])
    assert (proved.verified, proved.start, proved.cost, hard["evidence"]) == (
        True,
        HARDEST_SANSU,
        5,
        "exhaustion",
    )
    assert gridproof.verify(impossible["certificate"]).status == "impossible"
    assert code == 2 and bad["certificate"] is None
    assert "holds certificates already" in cli("batch", "sansu", "b", "--prove", "new/proofs")[2]


@pytest.mark.parametrize("backend", MODELS_AND_DIRECT)
def test_a_named_back_end_answers_every_board(backend):
    boards = [
        numpy.array(HARDEST_SANSU),
        HARDEST_SANSU,
        {"board": EASY},
        gridproof.generate("sansu", distance=2),
    ]
    results = gridproof.batch("sansu", iter(boards), backend=backend, workers=1)
    assert [(result.backend, result.cost) for result in results] == [(backend, cost) for cost in (5, 5, 1, 2)]


@pytest.mark.parametrize(
    "words, text",
    [
        (["b", "--resume"], "needs -o FILE"),
        (["b", "-o", "b", "--resume"], "both an input and the output"),
        (["b", "--rule", "1 +"], "a rule is one Python expression"),
        (["b", "--evidence", "bound"], "needs --prove DIR"),
        (["b", "-o", "nowhere/out"], "no folder nowhere"),
        (["empty.jsonl"], "no board in the input"),
    ],
)
def test_what_is_wrong_for_every_board_is_said_once(words, text, cli):
    code, out, err = cli("batch", "sansu", *words, b=EASY, **{"empty.jsonl": "\n"})
    assert (code, out) == (2, "") and text in err


def test_results_that_were_stored_still_resume(tmp_path):
    """The golden file stands for users' own, so it is never made again."""
    golden = Path(__file__).with_name("golden")
    (out := tmp_path / "out").write_bytes(stored := (golden / "results.jsonl").read_bytes())
    results = gridproof.batch("sansu", golden / "boards.jsonl", output=out, resume=True)
    assert [result.status for result in results] == ["optimal", "impossible", "error", "optimal"]
    assert out.read_bytes().startswith(stored) and out.read_bytes().count(b"\n") == 4


@pytest.mark.parametrize(
    "text",
    [
        '{"index": 0, "status": "solved", "board": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}\n',
        '{"index": 7, "status": "error", "fingerprint": null}\n',
        '{"index": 0, "status": "solved", "fingerprint": "mine"}\n',
        '{"board": [[1, 2, 3]]},\n',
    ],
)
def test_a_resume_refuses_lines_that_no_batch_wrote(text, cli, tmp_path):
    code, _, err = cli("batch", "sansu", "b", "-o", "out", "--resume", b=EASY, out=text)
    assert code == 2 and "out, line 1: this is not a result of a batch" in err
    assert (tmp_path / "out").read_text() == text
