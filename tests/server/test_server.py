"""`symsml server`, driven as an editor drives it. The tests share one server, and each has a folder of its own."""

import asyncio
import subprocess
import sys

import pytest
import pytest_asyncio
from lsprotocol.types import DiagnosticSeverity as Severity
from pygls.exceptions import JsonRpcException

from symsml.cli import main
from tests.server.editor import editor, until

pytestmark = pytest.mark.asyncio(loop_scope="module")

RIGHT, SLIP, FALSE = "(a + b)^2 = a^2 + 2ab + b^2", "(c + d)^2 = c^2 + 3cd + d^2", "2 + 2 = 5"
RIDGE = r"""Let $X \in \mathbb{R}^{n \times d}$ and
$w \in \mathbb{R}^d$.

$$L := \|Xw\|^2$$

$$\nabla_w L = 2 X^\top X w$$

$$\operatorname{tr}(A^\top) = \operatorname{tr}(A)$$
"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def opener(tmp_path_factory):
    async with editor(tmp_path_factory.getbasetemp()) as open_file:
        yield open_file


@pytest_asyncio.fixture(loop_scope="module")
async def opened(opener, tmp_path):
    """Opens a file, and waits until it is checked."""
    (tmp_path / ".git").mkdir()
    files = []

    async def open_file(name, text, *language):
        files.append(opener(name if ":" in name else str(tmp_path / name), text, *language))
        await files[-1].checked()
        return files[-1]

    yield open_file
    for file in files:
        file.close()


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.qmd", "a.Rmd", "with space é.md"])
async def test_unsaved_text_gets_diagnostics_and_marks(opened, name):
    file = await opened(name, f"$${RIGHT}$$\n\n$${FALSE}$$\n")
    (found,) = file.diagnostics
    assert (found.severity, found.source, file.under(found.range)) == (Severity.Error, "symsml", "= 5")
    assert found.message.startswith("refuted")
    assert await file.marks() == [("✓", " a^2")]
    file.replace("= 5", "= 4")
    assert await file.checked() == 1
    assert (file.diagnostics, await file.marks()) == ([], [("✓", " a^2"), ("✓", " 4$$")])


@pytest.mark.parametrize(("language", "comment"), [("latex", "% symsml: skip"), ("markdown", "<!-- symsml: skip")])
async def test_a_text_in_no_file(opened, language, comment):
    file = await opened(f"untitled:{language}-1", f"$${FALSE}$$", language)
    await file.fix("= 5", "Skip")
    assert file.text.startswith(comment)
    assert file.diagnostics == []


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
async def test_positions_count_utf16_units_and_only_real_line_ends(opened, ending):
    file = await opened("a.md", f"\ufeff# A\u2028title\f{ending}{ending}So <!-- 😀 𝛼 é --> $${SLIP}$${ending}")
    assert file.under(file.diagnostics[0].range) == "= c^2 + 3cd + d^2"
    file.replace("é", "😀😀")
    await file.checked()
    await file.fix("3cd")
    assert file.text.endswith(f"😀 𝛼 😀😀 --> $${SLIP.replace('3', '2')}$${ending}")
    assert (file.diagnostics, await file.marks()) == ([], [("✓", " c^2")])


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
async def test_a_fix_adds_the_given_that_settles_a_step(opened, name):
    file = await opened(name, "Words.\r\n\r\n$$E[XY] = E[X] E[Y]$$\r\n")
    await file.fix("= E", "Add the given")
    assert r"symsml: given X \perp Y" in file.text
    assert file.text.count("\n") == file.text.count("\r\n") == 4
    assert (file.diagnostics, await file.marks()) == ([], [("✓", " E[X")])
    assert await file.actions("= E") == []


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize("between", [" and ", " ", "\n", "\n\n"])
@pytest.mark.parametrize("delimiters", [("$$", "$$"), (r"\begin{equation}", r"\end{equation}")])
async def test_skipping_exempts_that_formula_alone(opened, name, between, delimiters):
    file = await opened(name, "So " + between.join(each.join(delimiters) for each in ("1 + 2 = 6", FALSE, "3 + 3 = 7")))
    await file.fix("= 5", "Skip")
    assert [file.under(each.range) for each in file.diagnostics] == ["= 6", "= 7"], file.text


async def test_hover_and_definition(opened):
    file = await opened("a.md", RIDGE)
    step = await file.hover("= 2 X")
    assert step.startswith("proved")
    assert "read as: " in step
    assert (await file.hover("X w$$")).startswith("X\n  X \\in \\mathbb{R}^{n \\times d}  (line 1)")
    assert "used as a matrix  (line 8)" in await file.hover("A)$$")
    assert await file.hover("Let") is None
    assert await file.definitions("w$$") == [(file.uri, 1)]
    assert await file.definitions("L = 2") == [(file.uri, 3)]
    assert (file.uri, 3) in await file.definitions("= 2 X")


async def test_only_what_changed_is_checked_again(opened):
    file = await opened("a.md", "".join(f"# Part\n\nWe add. $${k} + 1 = {k + 1}$$\n\n" for k in range(100, 160)))
    file.replace("We add.", "We now add\ntwo numbers.")
    assert await file.checked() == 0
    file.replace("= 131", "= 132")
    assert await file.checked() == 1
    assert [file.under(each.range) for each in file.diagnostics] == ["= 132"]
    file.replace("= 132", "= 131")
    assert await file.checked() == 0


async def test_a_file_that_is_reloaded_is_shown_again(opened):
    (await opened("a.md", f"$${FALSE}$$")).close()
    assert len((await opened("a.md", f"$${FALSE}$$")).diagnostics) == 1


async def test_a_request_is_about_the_latest_text(opened):
    file = await opened("a.md", f"$${FALSE}$$")
    for digit in "6789":
        file.replace(file.text[-3], digit)
    file.replace("= 9", "= 4")
    assert (await file.hover("= 4")).startswith("proved")
    # It takes a while to settle them all, and the marks wait for that.
    file.replace("= 4$$", "= 4$$" + "".join(f"\n\n$$(x + {k})^2 = x^2 + {k}$$" for k in range(2, 200)))
    asked = asyncio.ensure_future(file.marks())
    await asyncio.sleep(0)
    file.replace(file.text, "$$1 + 1 = 2$$")
    with pytest.raises(JsonRpcException, match="Content Modified"):
        await asked
    assert await file.checked() < 50
    assert (file.diagnostics, await file.marks()) == ([], [("✓", " 2$$")])


async def test_macro_files_and_the_configuration_are_followed(opened, tmp_path):
    (tmp_path / "macros.tex").write_text(r"\def\four{5}")
    (tmp_path / "symsml.toml").write_text("macro-files = ['macros.tex']\ngiven = ['x > 0']")
    file = await opened("a.md", r"$$2 + 2 = \four$$ $$|x| = x$$")
    assert [file.under(each.range) for each in file.diagnostics] == [r"= \four"]
    assert await file.definitions("= x") == [((tmp_path / "symsml.toml").as_uri(), 0)]
    (tmp_path / "macros.tex").write_text(r"\def\four{4} ")
    await until(lambda: not file.diagnostics)
    await opened("macros.tex", r"\def\four{6}")
    await until(lambda: file.diagnostics)
    (tmp_path / "symsml.toml").write_text("oops = 1")
    await until(lambda: "oops is an unknown key" in file.diagnostics[0].message)
    (tmp_path / "symsml.toml").write_text("exclude = ['a.md']\nmacro-files = ['macros.tex']")
    await until(lambda: not file.diagnostics)


async def test_a_chapter_has_the_context_of_its_root(opened, tmp_path):
    root = "\\documentclass{article}\\def\\minus{-}\\begin{document}\n% symsml: given x < 0\n"
    (tmp_path / "main.tex").write_text(root + r"\input{one}\input{two}\end{document}")
    (tmp_path / "one.tex").write_text("")
    (tmp_path / "two.tex").write_text(f"$${FALSE}$$")
    file = await opened("one.tex", r"$$|x| = \minus x$$", "latex")
    assert await file.marks() == [("✓", r" \mi")]
    assert await file.definitions("= ") == [((tmp_path / "main.tex").as_uri(), 1)]
    other = (tmp_path / "two.tex").as_uri()
    assert len(file.client.diagnostics[other]) == 1
    file.close()
    await until(lambda: not file.client.diagnostics[other])


async def test_what_was_not_checked_is_shown(opened):
    file = await opened("a.tex", "Words\n\\input{absent}\n$$x + y$$")
    found = [(each.severity, each.range.start.line) for each in file.diagnostics]
    assert found == [(Severity.Hint, 0), (Severity.Warning, 1)]


async def test_other_files_are_left_alone(opener, tmp_path):
    file = opener(str(tmp_path / "a.sty"), f"$${FALSE}$$", "tex")
    assert (await file.hover("= 5"), await file.marks(), file.diagnostics) == (None, [], [])
    file.close()


async def test_it_ends_when_the_editor_goes():
    done = subprocess.run([sys.executable, "-m", "symsml", "server", "--stdio"], input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


async def test_without_pygls_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygls", None)
    with pytest.raises(SystemExit, match="2"):
        main(["server"])
    assert "[server]" in capsys.readouterr().err
