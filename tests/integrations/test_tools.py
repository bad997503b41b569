"""symsml under the real pre-commit, pytest, Jupyter kernel and file system."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from threading import Timer

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.programs import program

ROOT = Path(__file__).parents[2]
WRONG, RIGHT = "$$(a+b)^2 = (a+b)(a+b) = a^2 + ab + b^2$$\n", "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"


def python(folder, *arguments, **variables):
    command, environment = [sys.executable, *arguments], os.environ | variables
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def test_pre_commit(tmp_path):
    """The hook runs the installed symsml, since building its own environment would need the network."""
    git = [
        program("git"),
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    hooks, notes = tmp_path / "hooks", tmp_path / "notes"
    for folder in (hooks, notes):
        subprocess.run([*git, "init", "-q", folder], check=True)
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    subprocess.run([*git, "add", "."], cwd=hooks, check=True)
    subprocess.run([*git, "commit", "-qm", "Add the hook"], cwd=hooks, check=True)
    revision = subprocess.check_output([*git, "rev-parse", "HEAD"], cwd=hooks, text=True).strip()
    (notes / ".pre-commit-config.yaml").write_text(
        f"repos:\n- repo: {hooks}\n  rev: '{revision}'\n  hooks:\n  - id: symsml\n    language: system\n"
    )
    (notes / "code.py").write_text(WRONG)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for text, status, shown in ((WRONG, 1, "a.md:1:24: refuted"), (RIGHT, 0, "Passed")):
        (notes / "a.md").write_text(text)
        subprocess.run([*git, "add", "."], cwd=notes, check=True)
        done = python(notes, "-m", "pre_commit", "run", PRE_COMMIT_HOME=str(tmp_path / "home"), PATH=path)
        assert (done.returncode, shown in done.stdout) == (status, True), done.stdout


def test_pytest_collects_documents(tmp_path):
    documents = {
        "wrong.md": WRONG,
        "right.tex": RIGHT,
        "old.md": WRONG,
        "words.md": "",
        "odd.md": r"$$a = \oops{a + 1}$$",
    }
    (tmp_path / "docs").mkdir()
    for name, text in documents.items():
        (tmp_path / "docs" / name).write_text(text)
    (tmp_path / "pyproject.toml").write_text("[tool.symsml]\nexclude = ['old.md']")
    done = python(tmp_path, "-m", "pytest", "--symsml", "docs/")
    assert "1 failed, 2 passed, 1 skipped" in done.stdout
    assert f"{Path('docs/wrong.md')}:1:24: refuted" in done.stdout
    assert "2 failed, 1 passed, 1 skipped" in python(tmp_path, "-m", "pytest", "--symsml-strict", "docs/").stdout


def test_pytest_reads_the_files_of_symsml_check_and_reports_each_step_once(tmp_path):
    root = "\\documentclass{article}\n\\begin{document}\n\\input{chapter}\n\\end{document}\n"
    for name, text in {"main.tex": root, "chapter.tex": WRONG, "_build/a.md": WRONG, "_site/b.md": WRONG}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for paths, outcome in (([], "1 failed, 1 skipped"), (["main.tex"], "1 failed in")):
        out = python(tmp_path, "-m", "pytest", "--symsml", "-rN", *paths).stdout
        assert (outcome in out, out.count("chapter.tex:1:24: refuted")) == (True, 1), out
    assert "1 failed in" in python(tmp_path, "-m", "pytest", "--symsml", "_build").stdout


def test_pytest_reports_a_step_of_included_markdown_once(tmp_path):
    (tmp_path / "main.qmd").write_text("{{< include part.qmd >}}")
    (tmp_path / "part.qmd").write_text(WRONG)
    for paths in ([], ["main.qmd"]):
        assert python(tmp_path, "-m", "pytest", "--symsml", "-rN", *paths).stdout.count("part.qmd:1:24: refuted") == 1


def test_ctrl_c_while_the_command_loads_is_quiet(tmp_path):
    script = (
        "import runpy, sys\n"
        "def interrupt(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'argparse':\n"
        "        raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)\n"
        "runpy.run_module('symsml', run_name='__main__')"
    )
    done = python(tmp_path, "-c", script)
    assert (done.returncode, done.stdout) == (130, "")


def test_the_plugin_costs_other_runs_nothing(tmp_path):
    (tmp_path / "wrong.md").write_text(WRONG)
    (tmp_path / "test_it.py").write_text(
        "import sys\ndef test_it():\n"
        "    assert {name for name in sys.modules if 'symsml' in name} == {'symsml', 'symsml.pytest_plugin'}\n"
    )
    done = python(tmp_path, "-m", "pytest")
    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_watch_follows_documents_macros_and_the_configuration(tmp_path):
    def save(name, text):
        (tmp_path / "saving").write_text(text)
        (tmp_path / "saving").replace(tmp_path / name)

    def report():
        lines = []
        while not (line := process.stdout.readline()).startswith("Watching"):
            assert line, lines
            lines.append(line)
        return "".join([*lines, line])

    save("a.tex", r"\usepackage{mine} $$(a+b)^2 = (a+b)(a+b) = a^2 + \two ab + b^2$$")
    save("mine.sty", r"\def\two{3}")
    with subprocess.Popen(
        [sys.executable, "-m", "symsml", "check", "--watch", "."],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        stuck = Timer(120, process.kill)
        stuck.start()
        try:
            assert "1 refuted" in report()
            save("mine.sty", r"\def\two{2}")
            assert "2 steps: 2 proved" in report()
            save("new.md", RIGHT)
            assert "3 steps: 3 proved" in (shown := report())
            assert "checked anew: 1)" in shown
            save("new.md", f"Some more words come first.\n\n{RIGHT}")
            assert "checked anew: 0)" in report()
            save("symsml.toml", "oops = 1")
            assert "oops is an unknown key" in report()
            save("symsml.toml", "exclude = ['new.md']")
            assert "2 steps: 2 proved" in report()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
        finally:
            stuck.cancel()
            process.kill()


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The last output of each code cell of the example, and of some more."""
    notebook = nbformat.read(ROOT / "docs/examples/notebook.ipynb", as_version=4)
    more = [
        "n = 'replaced'\nsymsml.Derivation(['(a+b)^2', ('a^2 + b^2', 'costs $5 <b>')])",
        "%%symsml x \\in \\mathbb{R}^{n}\n% symsml: given t > 0\n|t| + 1 = t + 1\n\n\\|x\\|^2 = x^\\top x % a comment",
        "%%symsml\nLet $t > 0$. Then \\[ |t| + 1 = t + 1. \\]",
    ]
    notebook.cells += map(new_code_cell, more)
    notebook.cells.append(new_code_cell("%%symsml x >\nx = x", metadata={"tags": ["raises-exception"]}))
    folder = tmp_path_factory.mktemp("notebook")
    client = NotebookClient(notebook, timeout=300, startup_timeout=300, resources={"metadata": {"path": folder}})
    client.execute(env=os.environ | {"IPYTHONDIR": str(folder)})
    return [cell.outputs[-1].get("data", cell.outputs[-1]) for cell in notebook.cells if cell.get("outputs")]


def test_results_and_derivations_are_typeset(outputs):
    result, derivation, array, _, failing, *_ = outputs
    assert r"\textbf{refuted:}" in result["text/latex"]
    assert r"\text{hint: missing factor} \; {2}" in result["text/latex"]
    assert r"\lambda > 0" in derivation["text/latex"]
    assert derivation["text/latex"].count(r"\checkmark") >= 4
    assert array["text/plain"] == "array([1., 2.])"
    assert r"costs \$5" in failing["text/latex"]
    assert r"\text{left side:}" in failing["text/latex"]


def test_the_cell_magic(outputs):
    example, _, bare, prose, unreadable = outputs[3:]
    assert "<math" in example["text/html"]
    assert "1 proved" in example["text/plain"]
    assert "1 refuted" in example["text/plain"]
    assert "2 steps: 2 proved" in bare["text/plain"]
    assert "1 proved" in prose["text/plain"]
    assert "expected" in str(unreadable)
