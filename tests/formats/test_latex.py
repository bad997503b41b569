from pathlib import Path

import pytest

from symsml.formats import sources
from symsml.formats.elements import Formula, Notice
from symsml.formats.files import read_paths
from symsml.formats.latex import LatexProject
from symsml.formats.sources import Source
from symsml.formats.tokens import origin, render


def read(text):
    return LatexProject(Path(), Path("/nowhere")).read(Source("notes.tex", text))


def contents(elements):
    shown = [e for e in elements if isinstance(e, Formula | Notice)]
    return [e.message if isinstance(e, Notice) else render(e.tokens).strip() or e.problem for e in shown]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read_files(*paths):
    return contents(element for document in read_paths(paths) for element in document)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a$$b$ and $$c$$ \\(d\\) \\[e\\\\[2pt]\\]", ["a", "b", "c", "d", "e\\\\[2pt]"]),
        ("$a \\text{ if $b$}$", ["a \\text{ if $b$}"]),
        ("5\\% and \\$6 % $a$\n$b % c$\n$", ["b"]),
        ("\\verb|$a$| \\begin{verbatim}$b$\\end{verbatim} \\url{a%20} $c$", ["c"]),
        ("\\iffalse $a$ \\ifx\\b\\c \\fi $b$ \\fi $c$", ["c"]),
        ("$a$ \\iffalse $b$", ["a", "\\iffalse is never closed, so the rest is not checked"]),
        ("$a$ \\end{document} $b$", ["a"]),
        ("$a \n\n $b$", ["$ is never closed", "b"]),
        ("\\begin{align} a \\section{Next} $b$", ["\\begin{align} is never closed", "b"]),
    ],
)
def test_formulas(text, expected):
    assert contents(read(text)) == expected


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{a+b}", "(a+b)^2"),
        (r"\newcommand*\pow[2][2]{#2^{#1}}", r"\pow a \pow[3]{b}", "a^{2} b^{3}"),
        (r"\newcommand{\p}{a}\providecommand{\p}{b}\providecommand{\q}{c}", r"\p\q", "ac"),
        (r"\newcommand{\p}{a}\newcommand{\q}{\p}\renewcommand{\p}{b}", r"\q", "b"),
        (r"\global\long\def\swap#1#2{#2#1}", r"\swap ab", "ba"),
        (r"\def\p{a}\let\q=\p\def\p{b}", r"\q\p", "ab"),
        (r"\let\old\phi\renewcommand{\phi}{\bm\old}", r"\phi", r"\bm\phi"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname*{tr} A"),
        (r"\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}", r"\abs*{x}", r"\left\lvert x\right\rvert"),
        (r"\newcommand{\al}[1]{\alpha#1}", r"\al{x}", r"\alpha x"),
        (r"\renewcommand{\ne}{n_e}", r"\ne", "n_e"),
    ],
)
def test_macros(definitions, use, expected):
    assert contents(read(f"{definitions} ${use}$")) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b\ee",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a=b\end{eq}",
    ],
)
def test_macros_may_open_a_display(text):
    assert contents(read(text)) == [r"\begin{equation} a=b"]


def test_expanded_text_keeps_its_positions():
    text = r"\newcommand{\sq}[1]{(#1)^2} $\sq{y} = z$"
    (formula,) = read(text)
    expanded = render(formula.tokens)
    places = {character: origin(formula.tokens, expanded.index(character)).start for character in "(y2="}
    assert places == {"(": text.rindex(r"\sq"), "y": text.index("y"), "2": text.rindex(r"\sq"), "=": text.index("=")}


@pytest.mark.parametrize(
    "definitions",
    [
        r"\def\p{\p}",
        r"\def\p{x\q}\def\q{\p\p}",
        r"\def\q#1{\q{#1#1}}\def\p{\q x}",
        r"\def\q#1{#1#1}\def\p{\q\q}",
        r"\def\q#1{#1#1#1#1#1#1}\def\p{\q{\q{\q{\q{\q{\q{\q{\q{\q x}}}}}}}}}",
    ],
)
def test_a_runaway_macro_costs_one_formula(definitions):
    problem, good = contents(read(definitions + r" $\p = 1$ $a = b$"))
    assert "macro" in problem
    assert good == "a = b"


BOOK = {
    "main.tex": r"\documentclass{book}\usepackage{amsmath,mine}\input{setup/macros}\include{parts/one}",
    "mine.sty": r"\newcommand{\p}{a}",
    "setup/macros.tex": r"\newcommand{\q}{b}",
    "parts/one.tex": r"$\p = \q$",
}


@pytest.mark.parametrize("names", [["main.tex"], ["parts/one.tex"], ["parts"], ["."], ["parts/one.tex", "main.tex"]])
def test_a_chapter_is_read_once_with_the_macros_of_its_root(tmp_path, names):
    write(tmp_path, BOOK)
    assert read_files(*(tmp_path / name for name in names)) == ["a = b"]


def test_nothing_outside_the_project_is_included(tmp_path):
    main = rf"\input{{../other}} \input{{{tmp_path}/other.tex}} \input{{link}} \input{{absent}} $a$"
    write(tmp_path, {"other.tex": "$x$", "project/main.tex": main})
    (tmp_path / "project/link.tex").symlink_to(tmp_path / "other.tex")
    *outside, absent, formula = read_files(tmp_path / "project/main.tex")
    assert len(outside) == 3
    assert all("outside the project" in message for message in outside)
    assert (absent, formula) == ("absent was not found", "a")


def test_no_link_or_package_leads_out_of_the_project(tmp_path):
    main = r"\usepackage{../style,linked}\include{out/other}\subfile{sub/../../other} $\p$"
    write(tmp_path, {"other.tex": "$x$", "style.sty": r"\def\p{x}", "project/sub/a.txt": "", "project/main.tex": main})
    (tmp_path / "project/out").symlink_to(tmp_path)
    (tmp_path / "project/linked.sty").symlink_to(tmp_path / "style.sty")
    *outside, formula = read_files(tmp_path / "project")
    assert (["outside the project" in message for message in outside], formula) == ([True, True], r"\p")


def test_programming_in_a_package_does_not_use_up_the_document(tmp_path):
    package = r"\def\q#1{\q{#1#1}}" + r"\q x" * 100 + r"\def\p{a}"
    write(tmp_path, {"mine.sty": package, "main.tex": r"\usepackage{mine} $\p$"})
    assert read_files(tmp_path / "main.tex") == ["a"]


def test_a_repository_is_one_project(tmp_path):
    write(tmp_path, {".git/HEAD": "", "macros.tex": r"\def\p{a}", "paper/main.tex": r"\input{../macros} $\p$"})
    assert read_files(tmp_path / "paper/main.tex") == ["a"]


def test_files_that_include_each_other(tmp_path):
    write(tmp_path, {"a.tex": r"\input b $a$", "b.tex": r"\input{a} $b$"})
    assert read_files(tmp_path / "a.tex") == ["can't include a: the files include each other", "b", "a"]


def test_includes_that_multiply_are_refused(tmp_path):
    write(tmp_path, {f"{n}.tex": rf"\input{{{n + 1}}}" * 3 for n in range(15)})
    assert read_files(tmp_path / "0.tex") == ["it includes more than the limit of 1,000 files"]


def test_unreadable_files_do_not_stop_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_CHARACTERS", 100)
    write(tmp_path, {"a.md": "\0", "b.md": "x" * 101, "c.md": "$c$"})
    binary, large, formula, missing = read_files(tmp_path, tmp_path / "d.md")
    assert ("not a text" in binary, "longer than" in large, formula, "No such file" in missing) == (
        True,
        True,
        "c",
        True,
    )
