"""The command line, run in a folder of its own."""

from pathlib import Path

import pytest

from symsml.cli import main


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Writes the files, and gives the exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()

    def run(*arguments, files=None):
        for name, text in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text.encode())
        return main(["check", *arguments]), *capsys.readouterr()

    return run
