"""`check --strict`, `--as` and `--html`, `judge`, and tests for a contest."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import gridproof
from gridproof.judging import running
from tests import oracle
from tests.support import EXAMPLES, command, is_running

BOARD = "1 2 3\n4 5 6\n7 9 8\n"
SORTED = "1 2 3\n4 5 6\n7 8 9\n"
BEST, DEAR, WRONG = f"1\n{SORTED}", f"3\n{SORTED}", f"0\n{BOARD}"
SHIFT = [[2, 3, 1], [4, 5, 6]]
TEXTS = gridproof.Puzzle(values=["a,b", "c"], size="1x2")


@pytest.mark.parametrize(
    "puzzle, board, answer, options",
    [
        ("sansu", BOARD, "1 1 2 3 4\r\n\r\n5 6\t7 8 9", {}),
        ("shiftit", SHIFT, " 1 R1 \n", {}),
        ("shiftit", SHIFT, "1\nR0\n", {"notation": "codewars"}),
        ("shiftit", SHIFT, "3\nR1\n", {"move_cost": 3}),
        ("shiftit", [[2, 1, 3]], "impossible\n", {}),
        ("shiftit", [[2, 1, 3]], "impossible: as solve says\n", {}),
        ("magic", "1\n3 7\n4 9\n", "8 6\n5\n2\n", {"format": "contest"}),
        ("swapgame", "2 1\n# 3\n", "1\n1 2\n# 3\n", {"holes": "#"}),
        (TEXTS, None, '"a,b" c', {}),
    ],
)
def test_strict_takes_the_format_with_any_white_space(puzzle, board, answer, options):
    assert gridproof.check(puzzle, board, answer, strict=True, **options).verdict in ("valid", "optimal")


@pytest.mark.parametrize(
    "puzzle, board, answer, words",
    [
        ("sansu", BOARD, BEST + "thanks\n", "'thanks' follows the end"),
        ("sansu", BOARD, "Answer:\n" + BEST, "must be an integer"),
        ("sansu", BOARD, "01\n" + SORTED, "must be an integer"),
        ("sansu", BOARD, "1\n123\n456\n789\n", "ends after 3 of 9 tiles"),
        ("sansu", BOARD, "1\nr3c3-r3c2\n", "must be written r3c2-r3c3"),
        ("sansu", BOARD, BEST.replace(" ", ", "), "must be an integer"),
        ("shiftit", SHIFT, '{"moves": ["R1"]}', "must be an integer"),
        ("shiftit", SHIFT, "1\nR1\n// done\n", "follows the end"),
        ("shiftit", [[2, 1, 3]], "IMPOSSIBLE\n", "must be an integer"),
    ],
)
def test_strict_refuses_what_a_person_may_write(puzzle, board, answer, words):
    assert gridproof.check(puzzle, board, answer).verdict == "optimal"
    strictly = gridproof.check(puzzle, board, answer, strict=True)
    assert strictly.verdict == "invalid" and words in strictly.reason


OPTIMAL = ["--require-optimal"]
OPENINGS = ["ok ", "wrong answer ", "wrong output format ", "FAIL "]


@pytest.mark.parametrize(
    "output, jury, flags, code",
    [
        (BEST, BEST, OPTIMAL, 0),
        (DEAR, BEST, [], 0),
        (BEST, DEAR, [], 0),
        (WRONG, BEST, [], 1),
        (DEAR, BEST, OPTIMAL, 1),
        (DEAR, BEST, ["--max-moves", "2"], 1),
        ("impossible", BEST, [], 1),
        (f"2\n{SORTED}", BEST, [], 1),
        ("", BEST, [], 2),
        (BEST + "0\n", BEST, [], 2),
        (None, BEST, [], 2),
        (BEST, DEAR, OPTIMAL, 3),
        (DEAR, DEAR, OPTIMAL, 3),
        (BEST, WRONG, [], 3),
        ("one", WRONG, [], 3),
        (BEST, "impossible", [], 3),
        ("impossible", "impossible", [], 3),
        (BEST, None, [], 3),
        (BEST, BEST, ["--no-such-flag"], 3),
        (BEST, BEST, ["--rule", "nonsense("], 3),
    ],
)
def test_as_testlib(output, jury, flags, code, cli):
    files = {
        name: text for name, text in {"in": BOARD, "out": output, "ans": jury}.items() if text is not None
    }
    exit_code, out, err = cli("check", "sansu", "in", "out", "ans", "--as", "testlib", *flags, **files)
    assert (exit_code, out) == (code, "") and err.startswith(OPENINGS[code])


def test_testlib_reports(cli):
    files = {"in": BOARD, "out": "<&>", "ans": BEST}
    assert cli("check", "sansu", "--as=testlib", "in", "out", "ans", "report", "-appes", **files)[0] == 2
    report = ElementTree.parse("report").getroot()
    assert report.get("outcome") == "presentation-error" and "'<&>'" in report.text


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages") / "corner"
    target = [[1, None], [None, None]]
    gridproof.generate(
        "shiftit", size=2, target=target, distance="0-2", count=3, tests=folder, layout="kattis"
    )
    return folder


def test_a_package_has_the_layout_and_a_validator_that_runs(package, tmp_path):
    assert [path.relative_to(package).as_posix() for path in sorted(package.rglob("*.in"))] == [
        "data/sample/01.in",
        "data/secret/02.in",
        "data/secret/03.in",
    ]
    assert "validation: custom" in (package / "problem.yaml").read_text()
    test = package / "data/secret/03"
    right = test.with_suffix(".ans").read_text()
    longer = right.replace("2", "4", 1) + "R1 R1"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # for a python3 of 3.10 or later
    for output, flags, code in (longer, [], 42), (longer, OPTIMAL, 43), ("what", [], 43):
        words = [
            package / "output_validators/gridproof/run",
            f"{test}.in",
            f"{test}.ans",
            f"{tmp_path}/",
            *flags,
        ]
        done = subprocess.run(
            words, input=output, text=True, env={**os.environ, "PATH": path}, capture_output=True
        )
        assert done.returncode == code, done.stderr
        assert (tmp_path / "judgemessage.txt").read_text().startswith("accepted" if code == 42 else "wrong")
    with pytest.raises(gridproof.InputError, match="already"):
        gridproof.generate("sansu", tests=package, layout="kattis")


@pytest.mark.parametrize("jury, codes", [("", [42]), (WRONG, range(1, 42))])
def test_kattis_takes_an_empty_answer_file_and_not_a_wrong_one(jury, codes, tmp_path):
    (tmp_path / "in").write_text(BOARD)
    (tmp_path / "ans").write_text(jury)
    done = command("check", "sansu", "in", "ans", "./", "--as", "kattis", stdin=BEST, cwd=tmp_path)
    assert done.returncode in codes and (tmp_path / "judgeerror.txt").exists() == bool(jury)


@pytest.mark.parametrize(
    "code, verdict, words",
    [
        (f"print({BEST!r})", "accepted", "1 move"),
        (f"print({DEAR!r})", "wrong answer", "a better answer has 1 move"),
        ("print(input())", "wrong format", "ends after"),
        ("import sys; sys.stdout.buffer.write(b'\\xff')", "wrong format", "integer"),
        ("while True: pass", "time limit", "1 s"),
        ("while True: print('y' * 999)", "output limit", "MB"),
        (f"print({BEST!r}); raise KeyError(7)", "crash", "KeyError: 7"),
        ("import os; os.kill(os.getpid(), 9)", "crash", "Killed"),
    ],
)
def test_the_verdicts_of_judge(code, verdict, words, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "most_bytes", lambda problem: 1 << 20)
    (tmp_path / "01.in").write_text(BOARD)
    limit = 1 if verdict == "time limit" else 30
    [ruling] = gridproof.judge(
        "sansu", tmp_path, [sys.executable, "-c", code], require_optimal=True, time_limit=limit
    )
    assert ruling.verdict == verdict and words in ruling.reason


def test_judge_leaves_no_process_behind(tmp_path):
    """One child stays in the program's group, and one leaves it."""
    (tmp_path / "01.in").write_text(BOARD)
    code = (
        "import subprocess\nchildren = [subprocess.Popen(['sleep', '600'], start_new_session=leaves) for "
        "leaves in (False, True)]\nprint(*(child.pid for child in children), "
        f"file=open({str(tmp_path / 'pids')!r}, 'w'))\nprint({BEST!r})"
    )
    [ruling] = gridproof.judge("sansu", tmp_path / "01.in", [sys.executable, "-c", code], time_limit=30)
    children = list(map(int, (tmp_path / "pids").read_text().split()))
    assert ruling.verdict == "accepted" and len(children) == 2 and not any(map(is_running, children))


def test_judge_fails_the_greedy_program(cli):
    cli("generate", "shiftit", "--distance", "0-5", "--count", "6", "--seed", "0", "--tests", "tests")
    greedy = [sys.executable, str(EXAMPLES / "greedy_shiftit.py")]
    code, out, err = cli("judge", "shiftit", "tests", "--time-limit", "30", "--", *greedy)
    assert code == 1 and re.search(r"02.in +accepted +[\d.]+ +1 +1\n", out) and "wrong answer" in err
    assert cli("judge", "shiftit", "tests", "--", "./no-such-program")[0] == 2
    assert cli("judge", "shiftit", "tests")[0] == 2


@pytest.mark.parametrize(
    "puzzle, distance, count, costs",
    [
        ("sansu", "0-5", 6, [0, 1, 2, 3, 4, 5]),
        ("sansu", range(1, 6), 3, [1, 3, 5]),
        ("sansu", "2-3", 4, [2, 2, 3, 3]),
        ("sansu", "3-4", None, [3, 4]),
        ("shiftit", "0-1", 4, [0, 1, 1, 1]),  # only one board is sorted
    ],
)
def test_distances_are_spread(puzzle, distance, count, costs):
    made = gridproof.generate(puzzle, distance=distance, count=count)
    keys = {"moves": "swap", "rules": ["all(sum(line) % 3 == 0 for line in lines)"]}
    keys = keys if puzzle == "sansu" else {"moves": "shift", "target": "sorted"}
    assert [each.cost for each in made] == costs
    assert [oracle.nearest_goals(keys, each.board)[0] for each in made] == costs


@pytest.mark.parametrize("distance", ["5-2", "a-b", "-1", "1-2-3"])
def test_a_bad_range_is_refused(distance, cli):
    assert cli("generate", "sansu", f"--distance={distance}")[0] == 2


def page_of(tmp_path, *arguments, **options):
    gridproof.check(*arguments, html=tmp_path / "page.html", **options)
    return json.loads(re.search(r'\{"title".*\}', (tmp_path / "page.html").read_text())[0])


def test_the_page_stops_at_the_first_bad_move(tmp_path):
    page = page_of(tmp_path, "shiftit", SHIFT, "4\nL2\nR2\nU7\nR1\n")
    assert [page["kinds"][kind]["name"] for kind in page["plan"]] == ["L2", "R2"]
    assert page["status"] == "invalid" and "move 3, 'U7'" in page["evidence"]


def test_the_page_of_a_board_a_fill_and_nonsense(tmp_path):
    assert len(page_of(tmp_path, "sansu", BOARD, BEST)["plan"]) == 1
    assert len(page_of(tmp_path, "magic", None, SORTED, size=3)["plan"]) == 9
    assert page_of(tmp_path, "sansu", BOARD, "nonsense")["plan"] == []
