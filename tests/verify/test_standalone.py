"""The checker as one file, which a bare Python runs."""

import ast
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace

import pytest

import gridproof
from gridproof.verify.certificate import pack
from tests.support import EXAMPLES, HARDEST_SANSU, ROOT
from tests.verify.forging import members, opened

GOLDEN = ROOT / "tests" / "verify" / "golden"


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    path = tmp_path_factory.mktemp("checker") / "check.pyz"
    gridproof.checker(path)
    return path


def checked(checker, *files):
    done = subprocess.run([sys.executable, "-I", "-S", checker, *files], capture_output=True, text=True)
    assert not done.stderr
    return done.returncode, done.stdout


def test_it_is_short_and_has_all_the_checkers_code_once(checker):
    sources = members(checker.read_bytes())
    assert sum(text.count(b"\n") for text in sources.values()) <= 2000
    module = ast.parse(sources["checker.py"])
    defined = Counter(getattr(node, "name", None) for node in module.body)
    defined.update(
        node.targets[0].id
        for node in module.body
        if isinstance(node, ast.Assign) and hasattr(node.targets[0], "id")
    )
    imports = [node for node in ast.walk(module) if isinstance(node, ast.Import | ast.ImportFrom)]
    defined.update(alias.name for node in imports for alias in node.names)
    assert {name for name, count in defined.items() if count > 1} == {None}
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert {name.partition(".")[0] for name in modules} <= sys.stdlib_module_names
    own = [ast.parse(path.read_text()) for path in (ROOT / "verify" / "checker").glob("*.py")]
    assert {node.name for each in own for node in each.body if hasattr(node, "name")} <= defined.keys()
    names = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    assert not names & {"eval", "exec", "compile", "__import__"}


def test_it_checks_each_kind_of_certificate(checker):
    files = [path for path in sorted(GOLDEN.glob("3-*.zip")) if opened(path).is_standalone]
    code, out = checked(checker, *files)
    assert code == 0 and out.count("\nverified: ") == len(files)
    assert {proof.evidence for path in files for proof in opened(path).proofs} == {
        *("bound", "parity", "search", "exhaustion", "refutation", "table")
    }


@pytest.mark.parametrize(
    "puzzle, board, options",
    [
        ("sansu", HARDEST_SANSU, {}),
        ("shiftit", EXAMPLES / "shiftit.txt", {}),
        ("magic", "8 . 6\n. . .\n. . .", {"unique": True}),
        ("magic", ". 1 .\n. . 2\n. . .", {}),
        ("sansu", "1 2\n3 6", {}),
        ("sudoku", EXAMPLES / "sudoku.txt", {"unique": True}),
    ],
)
def test_it_owns_the_formula_of_a_contest_problem(checker, puzzle, board, options, tmp_path):
    result = gridproof.prove(puzzle, board, output=tmp_path / "c.zip", evidence="refutation", **options)
    code, out = checked(checker, tmp_path / "c.zip")
    assert result.standalone and code == 0 and "checked by refutation: there is no" in out
    readme = members((tmp_path / "c.zip").read_bytes())["README.txt"].decode()
    assert f"It claims: {result.status}" in readme and "check.pyz FILE" in readme


def test_it_prints_the_puzzle_the_start_and_the_claim(checker, tmp_path):
    gridproof.prove("sansu", HARDEST_SANSU, output=tmp_path / "c.zip")
    out = checked(checker, tmp_path / "c.zip")[1]
    assert (
        '"moves": "swap"' in out and "start:\n    1 2 5\n" in out and "claim: status optimal, cost 5\n" in out
    )
    assert "there is no answer as good as 4" in out


def test_its_exit_codes(checker, tmp_path, cli):
    sound = GOLDEN / "3-search-cuts.zip"
    claim = opened(sound)
    (tmp_path / "long.zip").write_bytes(
        pack(replace(claim, cost=claim.cost + 2, moves=claim.moves[:1] * 2 + claim.moves))
    )
    (tmp_path / "text.zip").write_text("no zip")
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as file:
        file.writestr("certificate.json", members(sound.read_bytes())["certificate.json"].replace(b"%", b"@"))
    assert checked(checker, sound, "long.zip")[0] == 1
    for name in "text.zip", "odd.zip", "missing.zip":
        assert checked(checker, sound, name)[0] == 2
    assert checked(checker)[0] == 2

    words = "prove", "8puzzle", "b", "--evidence", "refutation", "-o", "model.zip"
    assert "needs the full `gridproof verify`" in cli(*words, b="1 2 3\n4 5 6\n0 7 8")[2]
    for name in "model.zip", GOLDEN / "witness-cuts.zip":
        code, out = checked(checker, name)
        assert code == 2 and "needs the full" in out and cli("verify", str(name))[0] == 0


def test_the_command_spares_a_file_of_another_kind(cli, tmp_path):
    assert cli("checker", "-o", "notes.txt", **{"notes.txt": "mine"})[0] == 2
    assert cli("checker", "-o", "check.pyz")[0] == cli("checker", "-o", "check.pyz")[0] == 0
    assert (tmp_path / "notes.txt").read_text() == "mine" and b"def establish" in (
        tmp_path / "check.pyz"
    ).read_bytes()
