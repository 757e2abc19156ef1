"""Installed outside the checkout, from a wheel or from a git URL, gridproof is whole."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import EXAMPLES, ROOT

PACKAGES = {
    "gridproof": "gridproof",
    **{name: f"gridproof/{name}" for name in ("models", "runtime", "solvers", "verify")},
}


def succeed(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, so that builds leave nothing in it."""
    leave_out = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    return shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=leave_out)


def solves_all_three(requirement, tmp_path):
    """The new environment borrows this one's libraries, but not its gridproof."""
    venv.create(home := tmp_path / "venv")
    site = Path(sysconfig.get_path("purelib", vars={"base": home}))
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    succeed(*pip, "install", "--no-deps", requirement, cwd=tmp_path)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = succeed(
        home / "bin/python", "-c", "import gridproof.models as m; print(m.__file__)", cwd=tmp_path
    )
    assert where.startswith(str(site))
    for puzzle, backend, answer in (
        ("sansu", "sat", "5\n"),
        ("magic", "cpsat", "8 6\n"),
        ("shiftit", "auto", "2\n"),
    ):
        words = "solve", puzzle, EXAMPLES / f"{puzzle}.txt", "--backend", backend
        assert succeed(home / "bin/gridproof", *words, cwd=tmp_path).startswith(answer)


def test_the_wheel(source, tmp_path):
    succeed(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    in_tree = {
        f"{package}/{path.relative_to(source / folder)}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == in_tree
    assert "gridproof/py.typed" in in_tree
    solves_all_three(wheel, tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url(source, tmp_path):
    identity = "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"
    for words in ["init"], ["add", "."], [*identity, "commit", "--message", "Test"]:
        succeed("git", *words, cwd=source)
    solves_all_three(f"git+{source.as_uri()}", tmp_path)
