"""Where the definitions of a LaTeX document are found, and the packages that keep them."""

from pathlib import Path

import pytest

from tests.formats.test_latex import contents, read, read_files, write

MAIN = r"\documentclass{notes}\usepackage{mine}\begin{document}$\p$\end{document}"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/notes.cls": r"\def\p{a}"}, "a"),
        ({"mine.sty": r"\def\p{b}", "src/mine.sty": r"\def\p{a}"}, "a"),
        ({"src/mine.sty": r"\def\p{b}", "src/book/mine.sty": r"\def\p{a}"}, "a"),
        ({"texmf/styles/mine.sty": r"\def\p{a}"}, "a"),
        ({"styles/mine.sty": r"\def\p{a}", "old/mine.sty": r"\def\p{b}"}, r"\p"),
        ({"paper/mine.sty": r"\def\p{a}", "paper/paper.tex": ""}, r"\p"),
        ({"node_modules/mine.sty": r"\def\p{a}"}, r"\p"),
        ({"../mine.sty": r"\def\p{a}"}, r"\p"),
    ],
)
@pytest.mark.parametrize("is_relative", [False, True])
def test_a_style_elsewhere_in_the_repository(tmp_path, monkeypatch, files, expected, is_relative):
    write(tmp_path / "project", {".git/HEAD": "", "src/book/main.tex": MAIN})
    write(tmp_path / "project", files)
    monkeypatch.chdir(tmp_path / "project/src/book")
    assert read_files(Path("main.tex") if is_relative else Path.cwd() / "main.tex") == [expected]


def test_only_the_preamble_inputs_files_from_above(tmp_path):
    main = r"\documentclass{article}\input{macros}\begin{document}\input{intro} $\p$\end{document}"
    write(tmp_path, {".git/HEAD": "", "macros.tex": r"\def\p{a}", "intro.tex": "$b$", "old/main.tex": main})
    assert read_files(tmp_path / "old/main.tex") == ["intro was not found", "a"]


@pytest.mark.parametrize(("roots", "expected"), [("a", "a"), ("ab", r"\p")])
def test_an_unused_chapter_belongs_to_the_only_root_of_its_neighbours(tmp_path, roots, expected):
    write(tmp_path, {"parts/used.tex": "", "parts/unused.tex": r"$\p$", "other/unused.tex": r"$\p$"})
    write(tmp_path, {f"{name}.tex": rf"\documentclass{{book}}\def\p{{{name}}}\input{{parts/used}}" for name in roots})
    assert read_files(tmp_path / "parts/unused.tex") == [expected]
    assert read_files(tmp_path / "other/unused.tex") == [r"\p"]


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (
            r"\newglossaryentry{g}{name={\ensuremath{\gamma}}, description={in $[0, 1)$}}",
            r"\gls{g}",
            r"{\ensuremath{\gamma}}",
        ),
        (r"\newglossaryentry{r}{name={$R(s, a)$}, text={R}}", r"\gls*[hyper=false]{r} \glsname{r}", "{R} {R(s, a)}"),
        (r"\newglossaryentry{r}{name=reward, symbol={$r$}}", r"\glssymbol{r} \gls{r}", r"{r} {\text{reward}}"),
        (r"\newglossaryentry{v}{name=V}", r"\gls{v}[^\pi] + \gls{v} [x]", r"{V}^\pi + {V} [x]"),
        (r"\glsxtrnewsymbol[description={rate}]{rate}{\eta}", r"\gls{rate}", r"{\eta}"),
        (r"\newacronym{mse}{MSE}{mean squared error}", r"\gls{mse}", r"{\text{MSE}}"),
        (r"\newglossaryentry{r}{name=R}", r"\gls{absent} \glssymbol{r}", r"\gls{absent} \glssymbol{r}"),
        (r"\newglossaryentry{r}{name=R}\newcommand{\gls}[1]{#1}", r"\gls{r}", "r"),
        (r"\newcommandx\norm[1][1={0,1}]{N(#1)}", r"\norm \norm[a,b]", "N(0,1)N(a,b)"),
        (r"\newcommandx{\f}[3][1=a, 3=c]{#1#2#3}", r"\f{b}+\f[x]{y}[z]", "abc+xyz"),
        (r"\def\f#1{\IfSubStr{#1}{,}{a}{b}}", r"\f{i,j}\f{i}", "ab"),
        (r"\def\f{\@tempswatrue\if@partsw\@tempswafalse\fi\if@tempswa a\else b\fi}", r"\f", "a"),
        (r"\def\f{\mathgroup\symoperators}", r"{\f span}", r"{\rm span}"),
        ("", r"\hyperref[def]{L} \footnote{If $b$.}", r"L \tag{If $b$.}"),
        (
            r"\let\marginnote\relax \usepackage{marginnote} \let\note\marginnote",
            r"a\checkoddpage\ifoddpage\note{Why.}[1ex]\else\reversemarginpar\note{Why.}\fi",
            r"a\tag{Why.}",
        ),
    ],
)
def test_commands_of_packages(definitions, use, expected):
    [formula] = contents(read(f"{definitions} $${use}$$"))
    assert formula.replace(" ", "") == expected.replace(" ", "")


def test_a_glossary_entry_that_prints_itself_ends():
    [formula] = contents(read(r"\newglossaryentry{r}{name={\gls{r}}} $\gls{r}$"))
    assert r"\gls{r}" in formula
