"""Every example in the README and the manual runs, and prints what it shows."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted(ROOT.glob("docs/mathematics/*.md"))]
TITLED = re.compile(r'^(```+)\w+ title="(.+?)"\n(.*?)^\1$', re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


COMMANDS = [
    pytest.param(page, command, shown, id=f"{page.name}: {command[:50]}")
    for page in PAGES
    for block in blocks(page, "console")
    for command, _, shown in (part.partition("\n") for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:])
]


@pytest.fixture
def project(page, tmp_path, monkeypatch):
    """A folder with a copy of the examples, and with each file that the page shows in a block with a `title`."""
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    for _, name, text in TITLED.findall(page.read_text(encoding="utf-8")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONUTF8", "1")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_examples(page, project):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize(("page", "command", "shown"), COMMANDS)
def test_shell_examples(command, shown, project):
    done = subprocess.run([sys.executable, "-m", *shlex.split(command)], capture_output=True, encoding="utf-8")
    printed = done.stdout + done.stderr
    assert "Traceback" not in printed
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_scripts(page, project):
    for script in blocks(page, "python"):
        Path("script.py").write_text(script, encoding="utf-8")
        done = subprocess.run([sys.executable, "script.py"], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr


def prose(page):
    return re.sub(r"^(```+).*?^\1$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name} has no heading for #{anchor}"


def test_ci_runs_the_readme_test_command():
    (command,) = [line for block in blocks(PAGES[0], "sh") for line in block.splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "ipython")], ids=lambda page: page.name)
def test_the_steps_of_magic_cells_are_proved(page, project):
    from symsml.ipython import symsml as magic

    for block in blocks(page, "ipython"):
        line, _, cell = block.removeprefix("%%symsml").partition("\n")
        assert set(magic(line, cell).summary) == {"proved"}
