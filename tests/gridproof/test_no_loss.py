"""No default loses a file, or lays one open."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import gridproof
from tests.support import COMMAND

MINE = "8 . 6\n. . .\n. . .\n"
SANSU = "1 2 3\n4 5 6\n7 9 8\n"
BEST = "1\n1 2 3\n4 5 6\n7 8 9\n"
WRITERS = [
    (["solve", "magic", "--size", "3", "--html"], ".html"),
    (["solve", "magic", "--size", "3", "--svg"], ".svg"),
    (["apply", "shiftit", "--size", "2", "--plan", "R1", "--html"], ".HTM"),
    (["census", "swapgame", "--size", "2", "--svg"], ".svg"),
    (["generate", "latin", "--size", "3", "--svg"], ".svg"),
    (["prove", "magic", "--size", "3", "-o"], ".zip"),
    (["export", "magic", "--size", "3", "-o"], ".cnf"),
    (["check", "sansu", "in", "ans", "--html"], ".html"),
    (["check", "sansu", "--as", "testlib", "in", "ans", "ans"], ".xml"),
]


@pytest.mark.parametrize("words, suffix", WRITERS)
def test_an_output_replaces_only_its_own_kind_unless_forced(words, suffix, cli):
    own = f"old{suffix}"
    code, _, err = cli(*words, "my.txt", **{"in": SANSU, "ans": BEST, "my.txt": MINE, own: MINE})
    assert code == (3 if "testlib" in words else 2) and "my.txt" in err and "--force" in err
    assert Path("my.txt").read_text() == MINE
    assert cli(*words, own)[0] == cli(*words, "my.txt", "--force")[0] == 0
    assert MINE.encode() not in (Path(own).read_bytes(), Path("my.txt").read_bytes())


def test_a_link_does_not_pass_a_board_off_as_a_page(cli, tmp_path):
    (tmp_path / "page.html").symlink_to("my.txt")
    assert cli("solve", "magic", "--size", "3", "--html", "page.html", **{"my.txt": MINE})[0] == 2


def test_force_in_python(tmp_path):
    file = tmp_path / "my.txt"
    file.write_text(MINE)
    with pytest.raises(gridproof.InputError, match="--force"):
        gridproof.prove("magic", size=3, output=file)
    gridproof.prove("magic", size=3, output=file, force=True)
    assert gridproof.verify(file).verified


@pytest.mark.parametrize("flag", ["--html", "--svg"])
def test_not_even_force_replaces_standard_input(flag, tmp_path):
    file = tmp_path / "b.html"
    file.write_text(MINE)
    with file.open() as board:
        done = subprocess.run(
            [*COMMAND, "solve", "magic", "-", flag, file, "--force"], stdin=board, capture_output=True
        )
    assert done.returncode == 2 and b"standard input" in done.stderr and file.read_text() == MINE


def test_a_report_may_replace_the_last_report_and_no_input(cli):
    words = "check", "sansu", "--as", "testlib", "in", "out", "ans"
    files = {"in": SANSU, "ans": BEST}
    for output, code in [(BEST, 0), ("", 2), ("1\n" + SANSU, 1), (BEST, 0)]:
        assert cli(*words, "report.txt", out=output, **files)[0] == code
    assert cli(*words, "notes.txt", **{"notes.txt": "my notes on the board"})[0] == 3
    for name in "in", "out", "ans":
        assert cli(*words, name, "--force")[0] == 3
    assert (Path("in").read_text(), Path("out").read_text(), Path("ans").read_text()) == (SANSU, BEST, BEST)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode(mode, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("old")
    page.chmod(mode)
    gridproof.solve("magic", size=3, html=page)
    assert stat.S_IMODE(os.stat(page).st_mode) == mode and page.read_text() != "old"


def proved_batch(cli, board, results, *flags):
    return cli("batch", "sansu", "b", "-o", results, "--prove", "P", "--workers", "1", *flags, b=board)


def test_a_resumed_batch_spares_the_certificates_of_another(cli):
    assert proved_batch(cli, SANSU, "first.jsonl")[0] == 0
    certificate = Path("P/0.zip").read_bytes()
    for flags in [], ["--resume"]:
        code, _, err = proved_batch(cli, "2 1 3\n4 5 6\n7 8 9\n", "second.jsonl", *flags)
        assert code == 2 and "another folder" in err
    assert Path("P/0.zip").read_bytes() == certificate and not Path("second.jsonl").exists()


def test_a_resumed_batch_notices_what_became_of_its_certificates(cli):
    assert proved_batch(cli, SANSU, "r.jsonl")[0] == 0
    assert "1 from before" in proved_batch(cli, SANSU, "r.jsonl", "--resume")[2]

    gridproof.prove("sansu", "2 1 3\n4 5 6\n7 8 9\n", output="P/0.zip")
    code, _, err = proved_batch(cli, SANSU, "r.jsonl", "--resume")
    assert code == 2 and "P/0.zip" in err and "another board" in err
    Path("P/0.zip").write_text("cut short")
    assert "cannot be read" in proved_batch(cli, SANSU, "r.jsonl", "--resume")[2]

    Path("P/0.zip").unlink()
    assert proved_batch(cli, SANSU, "r.jsonl", "--resume")[0] == 0
    assert gridproof.verify("P/0.zip", puzzle="sansu", board=SANSU).verified
    assert json.loads(Path("r.jsonl").read_text())["index"] == 0  # which reads only one line


def test_tests_get_a_fresh_seed_that_makes_them_again(cli):
    def made(folder, *flags):
        err = cli(
            "generate", "shiftit", "--size", "4", "--scramble", "3", "--count", "4", "--tests", folder, *flags
        )[2]
        return [path.read_text() for path in sorted(Path(folder).iterdir())], re.findall(r"--seed (\d+)", err)

    first, [seed] = made("a")
    second, [other_seed] = made("b")
    assert first != second and seed != other_seed
    assert made("c", "--seed", seed) == (first, [])
