import os

import pytest

from gridproof.cli.commands import run


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache of compiled kernels. xdist's workers share one."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIDPROOF_CACHE", str(folder / "cache"))
        yield


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def called(*words, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return run(list(words)), *capsys.readouterr()

    return called
