"""Every `console` block of the manual runs and prints what it shows, and so does every `pycon` block."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gridproof.models.cnf.recipe import STEPS
from tests.support import ROOT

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
        command, shown = re.fullmatch(r"(.*\n(?:>.*\n)*)([\s\S]*)", example).groups()
        script = re.sub(r"(?m)^> ?", "", command)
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


def test_links_lead_somewhere():
    links = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert links and [link for link in links if not link.exists()] == []


def test_every_step_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    assert [step for step in STEPS if f"`{step}`" not in manual] == []
