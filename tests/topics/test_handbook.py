"""The handbook is generated once, to compare it with the committed one; the other tests read the committed one."""

import os
import re
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import symsml
from symsml import Derivation
from symsml.cli import handbook, main
from symsml.deriving.breaking import broken, width
from symsml.topics import TOPICS, example
from symsml.topics.pages import page
from symsml.topics.sections import Formula, Plot, Section, Table, literal

HANDBOOK = Path(__file__).parents[2] / "docs" / "handbook"
STALE = "run: symsml handbook docs/handbook"
AWKWARD = [
    r"\input{x} $5 & 10% #1 a_b^c ~{}",
    "[a](b) *c* `d` <b>e</b> |f| &amp;",
    "1. größe ő x̄ λ² μ₄ ≥ ½ 中文 🙂",
    "- a -- b ?` \\",
]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_committed_handbook_has_every_page_with_its_text(tmp_path, monkeypatch, capsys):
    """The route of a derivation may change with the rules for steps. The next test proves the committed routes."""
    examples = {}
    monkeypatch.setattr(handbook, "example", lambda topic: examples.setdefault(topic, example(topic)))
    assert main(["handbook", str(tmp_path)]) == 0
    assert re.search(r"; (\d+) of their \1 machine-checked steps are proved", capsys.readouterr().out)
    assert contents(tmp_path).keys() == contents(HANDBOOK).keys(), STALE
    assert all(
        (tmp_path / name).read_bytes() == (HANDBOOK / name).read_bytes() for name in ("index.md", "handbook.tex")
    )
    for (topic, sections), (suffix, style) in product(examples.items(), {"md": "markdown", "tex": "latex"}.items()):
        prose = [Section(title, [part for part in parts if isinstance(part, str | Plot)]) for title, parts in sections]
        committed = iter((HANDBOOK / f"{topic}.{suffix}").read_text(encoding="utf-8").splitlines())
        expected = page(TOPICS[topic], prose, style, f"plots/{topic}-").splitlines()
        assert [line for line in expected if line and line not in committed] == [], STALE


@pytest.fixture(scope="module")
def proofread():
    return symsml.proofread(*map(str, sorted(HANDBOOK.glob("*.md"))))


def test_its_pages_are_proved_again_from_their_text_alone(proofread):
    assert proofread.summary["proved"] >= 300
    assert not any(proofread.summary.get(status) for status in ("refuted", "unread"))


def test_its_pages_raise_no_suspicion(proofread):
    assert [(step.path, step.line) for step in proofread.steps if step.status == "suspect"] == []


@pytest.fixture
def compiled(tmp_path):
    """Compiles a copy of the handbook, with this fragment in place of the topics if there is one."""
    if shutil.which("pdflatex") is None and not os.environ.get("CI"):
        pytest.skip("pdflatex is not installed")
    folder = shutil.copytree(HANDBOOK, tmp_path / "handbook")

    def run(fragment=None):
        document = folder / "handbook.tex"
        if fragment is not None:
            preamble = document.read_text(encoding="utf-8").partition(r"\maketitle")[0]
            document.write_text(preamble + fragment + r"\end{document}", encoding="utf-8")
        command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", document.name]
        for _ in range(2):
            done = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1")
            assert done.returncode == 0, done.stdout
        return re.findall("^(?:Overfull|Missing character).*", (folder / "handbook.log").read_text("latin-1"), re.M)

    return run


def test_the_document_compiles_with_no_overfull_line(compiled):
    assert compiled() == []


def test_an_overfull_line_would_be_seen(compiled):
    assert compiled(r"\noindent\rule{17cm}{1pt}")


def with_awkward_text(text):
    table = Table(literal(text), [text, Formula("|x|")], [[text, "1"], ["[", "2"]])
    return Section(literal(text), [literal(text), table, Plot("p", literal(text), None), Derivation([("x = x", text)])])


def test_users_text_and_long_lines_compile_and_fit(compiled):
    terms = [rf"\frac{{a_{{{k}}}^2}}{{{k}}}" for k in range(1, 31)]
    long, backwards = " + ".join(terms), " + ".join(terms[::-1])
    steps = [(rf"\left({long}\right)^2 = \left({backwards}\right)^2", "reorder the terms " * 12)]
    wide = Table("Wide", ["many words " * 20, "few"], [["x", "more words " * 20]])
    signs = [*map(chr, [*range(0xA0, 0x250), *range(0x370, 0x400), *range(0x2000, 0x2300)]), "⩾", "⟺", "ᵀ"]
    tall = Table("Tall", ["signs"], [[" ".join(signs[k : k + 6])] for k in range(0, len(signs), 6)])
    sections = [*map(with_awkward_text, AWKWARD), Section("Long", [Derivation(steps, [f"s := {long}"]), wide, tall])]
    assert compiled(page("Title", sections, "latex")) == []


def with_long_reasons():
    kinked = symsml.minimize(r"\frac{1}{2} (w - z)^2 + \lambda |w|", "w", [r"\lambda > 0"])
    return [kinked, Derivation([("(a + b)^2 = a^2 + 2 a b + b^2", "multiply out the bracket " * 9), "= (b + a)^2"])]


def test_a_derivations_latex_fits_the_page_with_its_reasons(compiled):
    assert compiled("".join(rf"\[{each.latex()}\]" for each in with_long_reasons())) == []


def test_a_reason_below_its_step_is_no_step():
    square = symsml.derive(r"\operatorname{Var}[3 Z + b + c + d + f + g + h + k + l + m]", [r"Z \text{ random}"])
    assert r"&\qquad \text{[$\operatorname{Var}[a Z + b] = " in square.latex()
    report = symsml.proofread_text(f"$$\n{square.latex()}\n$$", given=square.given)
    assert len(report.steps) == len(square.steps)


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(text):
    sections = [with_awkward_text(text)]
    assert page("Title", sections, "text").count(text) == 7
    tokens = MarkdownIt("commonmark").enable("table").parse(page("Title", sections, "markdown"))
    inline = [token.children for token in tokens if token.type == "inline"]
    # The heading, the paragraph, the caption and two cells.
    assert sum([(child.type, child.content) for child in children] == [("text", text)] for children in inline) == 5


def test_a_formula_breaks_outside_brackets_where_it_can():
    product = "(a + b + c) (d + e + f)"
    assert broken(f"{product} - {product}", width(product) + 5) == [product, f"- {product}"]
    assert broken(r"\left(a + b + c + d\right)^2", 5) == [r"\biggl(a + b", r"+ c + d\biggr)^2"]
    assert broken(r"\frac{a + b + c}{2}", 1) == [r"\frac{a + b + c}{2}"]


FIRST, SECOND = {"a.md": b"1", "plots/b.png": b"1"}, {"a.md": b"2", "plots/b.png": b"2", "c.md": b"2"}


def test_its_own_files_are_replaced_and_others_left(tmp_path):
    handbook.write(tmp_path, FIRST)
    (tmp_path / "notes.md").write_bytes(b"mine")
    handbook.write(tmp_path, SECOND)
    found = contents(tmp_path)
    del found[handbook.RECORD]
    assert found == {**SECOND, "notes.md": b"mine"}


def link(path, target):
    shutil.move(path, target)
    path.symlink_to(target)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda folder: (folder / "c.md").write_bytes(b"mine"), "c.md was not written"),
        (lambda folder: (folder / "plots/b.png").write_bytes(b"mine"), "b.png .* edited"),
        (lambda folder: (folder / handbook.RECORD).write_bytes(b"\xff"), "handbook was not written"),
        (lambda folder: (folder / "c.md").mkdir(), "c.md was not written"),
        (lambda folder: (folder / "c.md").symlink_to(folder.parent / "missing"), "c.md is a symbolic link"),
        (lambda folder: link(folder / "a.md", folder.parent / "moved"), "a.md is a symbolic link"),
        (lambda folder: link(folder / "plots", folder.parent / "moved"), "plots is a symbolic link"),
    ],
)
def test_nothing_is_written_if_something_is_in_the_way(tmp_path, change, message):
    folder = tmp_path / "book"
    handbook.write(folder, FIRST)
    change(folder)
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=message):
        handbook.write(folder, SECOND)
    assert contents(tmp_path) == before


def test_a_file_is_no_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(handbook, "TOPICS", ["variance"])
    (tmp_path / "book").write_text("mine")
    with pytest.raises(SystemExit, match="2"):
        main(["handbook", str(tmp_path / "book")])
    assert "book is not a folder" in capsys.readouterr().err


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(handbook, "TOPICS", ["regularization"])
    for name in ["sklearn", *[name for name in sys.modules if name.startswith("sklearn.")]]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(SystemExit, match="2"):
        main(["handbook", str(tmp_path / "book")])
    assert "pip install scikit-learn" in capsys.readouterr().err
    assert not os.listdir(tmp_path)
