"""Every `console` block of the manual runs and prints what it shows, and so does every `pycon` block."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gridproof.models.cnf.recipe import STEPS
from tests.support import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/run").write_text(f'#!/bin/sh\nexec "{ROOT}/scripts/run" "$@"')
    (tmp_path / "scripts/run").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda page: page.name)
def test_commands(page, folder):
    """A command goes on after a line that begins with '> '. In output, '...' stands for anything."""
    for example in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        typed, shown = re.fullmatch(r"(.*\n(?:>.*\n)*)([\s\S]*)", example).groups()
        script = re.sub(r"(?m)^> ?", "", typed)
        done = subprocess.run(["bash", "-c", script], input="", capture_output=True, text=True)
        printed = done.stderr if done.returncode == 2 else done.stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
            script,
            printed,
            done.stderr,
        )
        assert done.returncode == 0 or shown.startswith(("impossible", "invalid", "unknown", "error"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda page: page.name)
def test_python(page, folder):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    outcome = doctest.DocTestRunner().run(test)
    assert outcome.attempted and not outcome.failed


def test_the_engine_of_the_architecture_page_takes_one_file_and_one_line(tmp_path):
    for name in "gridproof", "models", "runtime", "solvers", "verify":
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True)
    reversed_board = "9 8 7\n6 5 4\n3 2 1\n"  # four pairs of tiles have changed places
    words = "solve", "swapgame", "-", "--moves", "swap-any", "--backend", "direct", "--effort", 1, "--json"

    def solved():
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return json.loads(command(*words, stdin=reversed_board, cwd=tmp_path, env=environment).stdout)

    assert solved()["status"] == "unknown"
    [module] = blocks(ROOT / "docs/architecture.md", "python")
    line = blocks(ROOT / "docs/architecture.md", "diff")[0].removeprefix("+")
    (tmp_path / "solvers/moves/swaps/cycles.py").write_text(module)
    table = tmp_path / "solvers/schedule/registry.py"
    table.write_text(table.read_text().replace("ENGINES = [\n", f"ENGINES = [\n{line}"))
    result = solved()
    assert (result["status"], result["cost"]) == ("optimal", 4)


def test_the_files_that_the_manual_names_exist():
    manual = "".join(page.read_text() for page in PAGES)
    named = set(re.findall(r"`((?:gridproof|models|runtime|solvers|tests|verify)/[a-z_/.]+)`", manual))
    missing = {name for name in named if not (ROOT / name).exists()}
    assert len(named) > 20 and missing == {"solvers/moves/swaps/cycles.py"}  # which the reader is to write


def test_links_lead_somewhere():
    links = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert links and [link for link in links if not link.exists()] == []


def test_every_step_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    assert [step for step in STEPS if f"`{step}`" not in manual] == []
