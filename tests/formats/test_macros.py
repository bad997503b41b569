"""The macro language. What each row of `TYPESET` gives is what pdfLaTeX prints for it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from symsml.formats.elements import Formula, Notice
from symsml.formats.latex import LatexProject
from symsml.formats.macros import Expander, Macros, library
from symsml.formats.sources import Source
from symsml.formats.tokens import render

TYPESET = [
    # Groups
    (r"\def\p{1}{\def\p{2}}", r"\p", "1"),
    (r"\def\p{1}{\gdef\p{2}}", r"\p", "2"),
    (r"\def\p{1}{{\global\let\p=2}\def\p{3}}", r"\p", "2"),
    (r"\def\p{1}\begingroup\def\p{2}\endgroup", r"\p", "1"),
    (r"\def\p{1}\bgroup\def\p{2}\egroup", r"\p", "1"),
    (r"\def\p{1}\begin{quote}\def\p{2}\end{quote}", r"\p", "1"),
    (r"\def\p{1}\newenvironment{e}{\def\p{2}}{}\begin{e}\end{e}", r"\p", "1"),
    (r"\def\p{1}$\def\p{2}$", r"\p", "1"),
    (r"{\def\p{1}}\providecommand\p{2}", r"\p", "2"),
    # Expansion
    (r"\def\p{1}\edef\q{\p}\def\p{2}", r"\q\p", "12"),
    (r"\def\p{1}\edef\q{\noexpand\p\unexpanded{\p}}\def\p{2}", r"\q", "22"),
    (r"\def\p{1}\edef\p{\p2}\edef\p{\p3}", r"\p", "123"),
    (r"\def\q#1#2{#2#1}\def\p{12}", r"\expandafter\q\p", "21"),
    (r"\expandafter\def\csname p 1\endcsname{2}\def\q{p}", r"\csname\q\space1\endcsname", "2"),
    (r"\def\q#1{\def\p##1{#1##1}}\q1", r"\p2", "12"),
    (r"\@namedef{p1}{2}", r"\@nameuse{p1}", "2"),
    (r"\def\p{1}\g@addto@macro\p{2}", r"\p", "12"),
    (r"\def\p{\futurelet\n\q}\def\q{\ifx\n2 1\else 3\fi}", r"\p2\p4", "1234"),
    ("\\def\\p#1% a comment\n  #2{#2#1}", r"\p12", "21"),
    # Delimited parameters
    (r"\def\p(#1,#2){#2#1}", r"\p(12,34)", "3412"),
    (r"\def\p#1,#2\stop{#2#1}", r"\p{1,2},3\stop", "31,2"),
    (r"\def\p#1ab{#1#1}", r"\p 1aab", "1a1a"),
    (r"\def\p#1#{#1#1}", r"\p 12{}", "1212"),
    # Conditionals
    (r"\newif\ifp\ptrue", r"\ifp1\else2\fi", "1"),
    (r"\newif\ifp{\ptrue}", r"\ifp1\else2\fi\unless\ifp3\fi", "23"),
    (r"\newif\ifp{\global\ptrue}", r"\ifp1\else2\fi", "1"),
    (r"\newif\ifp", r"\ifp\iftrue1\else2\fi\else3\fi", "3"),
    (r"\def\p#1{\ifx\relax#1\relax0\else#1\fi}", r"\p{}\p{1}", "01"),
    (r"\def\p#1{\ifx&#1&0\else#1\fi}", r"\p{}\p{1}", "01"),
    (r"\def\p#1{\if\relax\detokenize{#1}\relax0\else1\fi}", r"\p{}\p{\alpha}", "01"),
    (r"\def\p#1{\def\t{#1}\ifx\t\empty0\else1\fi}", r"\p{}\p{a}", "01"),
    (r"\def\p{a}\def\q{a}\def\r{b}", r"\ifx\p\q1\fi\ifx\p\r2\fi", "1"),
    (r"", r"\ifx\nosuch\undefined1\fi\ifdefined\alpha2\fi\ifcsname nosuch\endcsname3\fi", "12"),
    (r"", r"\expandafter\ifx\csname nosuch\endcsname\relax1\fi\@ifundefined{sum}{2}{3}", "13"),
    (r"\def\p{12}", r"\ifnum\p>9 1\fi\ifnum-1=\p 2\fi\ifodd\p\else3\fi", "13"),
    (r"", r"\ifnum0\iffalse1\fi\iftrue2\fi=2\else a\fi b", "b"),
    (r"\def\p#1{\ifcase#1 a\or b\or c\else d\fi}", r"\p0\p2\p7", "acd"),
    (r"\def\p{\ifmmode1\else2\fi}", r"\p", "1"),
    (r"\def\p{\@ifstar12}", r"\p*\p", "12"),
    (r"\def\p{\@ifnextchar[\q{\q[0]}}\def\q[#1]{#1}", r"\p[1]\p", "10"),
    (r"\def\p#1{\ifthenelse{\equal{#1}{}}{0}{#1}}", r"\p{}\p1", "01"),
    (r"\newboolean{p}\setboolean{p}{true}", r"\ifthenelse{\boolean{p}\AND\NOT 1>2}{1}{2}", "1"),
    (r"\newtoggle{p}\toggletrue{p}", r"\iftoggle{p}{1}{2}\ifblank{ }{3}{4}\ifstrequal{a}{b}{5}{6}", "136"),
    (r"\providecommand{\max}{1}\providecommand{\p}{2}", r"\ifx\max\p\else\p\fi", "2"),
    # Loops
    (r"\@for\x:=a,b\do{\expandafter\edef\csname p\x\endcsname{\x1}}", r"\pa\pb", "a1b1"),
    (r"\def\q#1{\csdef{p#1}{#11}}\forcsvlist\q{a, b}", r"\pa\pb", "a1b1"),
    (
        r"\def\q#1{\ifx\q#1\else\@namedef{pp#1}{#1}\expandafter\q\fi}"
        r"\q abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\q",
        r"\ppa\ppZ",
        "aZ",
    ),
    # xparse
    (r"\NewDocumentCommand\p{s O{1} m}{\IfBooleanT{#1}{0}#2#3}", r"\p*[2]3\p4", "02314"),
    (r"\NewDocumentCommand\p{o d()}{\IfNoValueTF{#1}{0}{#1}\IfValueT{#2}{#2}}", r"\p(a(b))\p[1]", "0a(b)1"),
    (r"\NewDocumentCommand\p{E{^_}{{1}{2}}}{#1#2}", r"\p_a^b\p_c", "ba1c"),
    (r"\NewDocumentCommand\p{>{\SplitArgument{1}{,}}m}{\q#1}\def\q#1#2{\IfValueT{#2}{#2}#1}", r"\p{1,2}\p3", "213"),
    (r"\NewDocumentEnvironment{e}{m}{#1}{#1}", r"\begin{e}{1}2\end{e}", "121"),
    (r"\NewDocumentEnvironment{e}{b}{#1#1}{}", r"\begin{e}12\end{e}", "1212"),
]


def read(text):
    elements = LatexProject(Path(), Path("/nowhere")).read(Source("notes.tex", text))
    shown = [e for e in elements if isinstance(e, Formula | Notice)]
    return [e.message if isinstance(e, Notice) else e.problem or render(e.tokens).replace(" ", "") for e in shown]


@pytest.mark.parametrize(("definitions", "use", "printed"), TYPESET)
def test_the_macro_language(definitions, use, printed):
    assert read(f"{definitions} ${use}$")[-1].replace("{}", "") == printed


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_pdflatex_agrees(tmp_path):
    """Each row is set in a box, whose characters TeX lists in its log."""
    rows = "".join(
        rf"\let\p\undefined\let\q\undefined{{{definitions}\setbox0\hbox{{${use}$}}\showbox0 }}" + "\n"
        for definitions, use, _ in TYPESET
    )
    preamble = r"\documentclass{article}\usepackage{ifthen,etoolbox}\makeatletter\showboxdepth9 \showboxbreadth99 "
    (tmp_path / "rows.tex").write_text(preamble + rf"\begin{{document}}{rows}\end{{document}}")
    command = ["pdflatex", "-interaction=batchmode", "-draftmode", "-no-shell-escape", "rows.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    boxes = (tmp_path / "rows.log").read_text(errors="replace").split("> \\box0=")[1:]
    printed = ["".join(re.findall(r"/m/\w+/10 (.)$", box.partition("! OK")[0], re.MULTILINE)) for box in boxes]
    assert [text.replace(";", ",") for text in printed] == [row[2] for row in TYPESET]  # cmmi's comma is at ";"


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (
            r"\foreach\x in {A,...,C}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
            r"\cB",
            r"\mathcal{B}",
        ),
        (r"{\renewcommand\pi{3}}", r"\pi", r"\pi"),
        (r"\unknownhook{\newcommand\p{1}}", r"\p", "1"),
        (r"\let\abs\relax", r"\abs{x}", r"\abs{x}"),
        (r"\def\[{\left[}\def\]{\right]}", r"\[x\]", r"\left[x\right]"),
        (r"\let\old\left\renewcommand\left{\mathopen{}\mathclose\bgroup\old}", r"\left(", r"\left("),
        (r"\let\mathbb\font@bb", r"\mathbb{R}", r"\mathbb{R}"),
        (r"\DeclareMathAlphabet\bc{OMS}{cmsy}{b}{n}", r"\bc{A}", r"\boldsymbol{\mathcal{A}}"),
        (
            r"\DeclarePairedDelimiterX\p[2]\langle\rangle{#1\delimsize,#2}",
            r"\p[\big]ab",
            r"\left\langlea,b\right\rangle",
        ),
        (r"\DeclarePairedDelimiterXPP\p[1]{E}[]{_0}{\def\g{|}#1}", r"\p*{a\g b}", r"E\left[a|b\right]_0"),
        (r"", r"\resizebox{\linewidth}{!}{\small$a=b$}", "a=b"),
        (r"", r"\makebox[1cm][l]{if $a$}", r"\text{if$a$}"),
        (r"", r"a\kern-0.5em b\hskip 1em plus 2pt c\mkern2mu-d", "abc-d"),
        (r"", r"a\hspace{-1mm}b\hspace*{1cm}c", r"ab\hspace{1cm}c"),
        (r"", r"\raisebox{1pt}{$a+b$}/c", "{a+b}/c"),
        (r"", r"\mathchoice{a}{b}{c}{d}", "a"),
    ],
)
def test_what_a_formula_becomes(definitions, use, expected):
    assert read(f"{definitions} \\begin{{math}}{use}\\end{{math}}") == [expected]


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (
            r"\def\p{\protect\mathpalette{\protect\q}{\perp}}\def\q#1#2{\mathrel{\rlap{$#1#2$}\mkern2mu{#1#2}}}",
            r"\p",
            r"\perp",
        ),
        (r"\def\p{\mathrel{\rotatebox[origin=c]{90}{$\models$}}}", r"\p", r"\perp"),
        (r"\def\p{\rotatebox{180}{$\perp$}}", r"\p", r"\p"),
        (r"\def\p{\mathrel{\vcenter{\baselineskip0.5ex\hbox{.}\hbox{.}}}=}", r"\p", ":="),
        (r"\def\p{{\mathpalette\@p{}}}\def\@p#1#2{\raisebox{\depth}{$\m@th#1\intercal$}}", r"A^\p", r"A^\top"),
        (r"\def\p{\mbox{1}\hspace{-0.25em}\mbox{l}}\def\q{1\kern-3pt 1}", r"\p\q", r"\mathbb{1}\mathbb{1}"),
        (r"\def\p{{\rm I\!R}}\def\q{I\,R}", r"\p\q", r"\mathbb{R}I\,R"),
        (r"\def\p#1{[\![#1]\!]}\def\q#1{[[#1]]}", r"\p a\q a", r"\llbracketa\rrbracket[[a]]"),
        (r"\def\p#1{|\!|\kern-1pt\left\vert#1\right\vert\kern-1pt|\!|}", r"\p a", r"\operatorname{p}(a)"),
        (r"\def\p{\mathbin{\vcenter{\hbox{\scalebox{.5}{$\bullet$}}}}}", r"2\p3", r"2\cdot3"),
        (r"\def\lbar{\ooalign{$\lambda$\cr\vrule}}", r"\lbar", r"\mathrm{lbar}"),
        (r"\def\p{\ooalign{$\cup$\cr$\cdot$}}", r"a\p b", r"a\pb"),
        (r"\def\p{\mathrel{\ooalign{$=$\cr$/$}}}", r"a\p b", r"a\pb"),
        (r"\def\widebar#1{\setbox0\hbox{$#1$}\rlap{\rule{\wd0}{1pt}}#1}", r"\widebar x", r"\overline{x}"),
        (r"\def\arc#1{\vbox{\ialign{##\crcr$\frown$\crcr$#1$\crcr}}}", r"\arc x", r"\arc{x}"),
        (r"\def\p#1{\setbox0\hbox{$#1$}\box0}", r"\p{a=b}", "a=b"),
        (r"\def\p#1{\mathopen{\rlap{$\langle$}\langle}#1\mathclose{\rangle}}", r"\p x", r"\operatorname{p}(x)"),
        (r"\def\overline#1{\vbox{\hrule\hbox{$#1$}}}", r"\overline x", r"\overline{x}"),
    ],
)
def test_a_drawn_sign_is_one_sign(definitions, use, expected):
    assert read(f"{definitions} \\[{use}\\]") == [expected]


@pytest.mark.parametrize(
    ("package", "use", "expected"),
    [
        ("physics", r"\dv{x} f", r"\frac{\mathrm{d}}{\mathrm{d}x}f"),
        ("physics", r"\dv[2]{f}{x}", r"\frac{\mathrm{d}^{2}f}{\mathrm{d}x^{2}}"),
        ("physics", r"\pdv{f}{x}{y}", r"\frac{\partial^{2}f}{\partialx\partialy}"),
        ("physics", r"\log[2](8) \log[x]", r"\log^{2}(8)\log[x]"),
        ("", r"\log[2](8)", r"\log[2](8)"),
        ("physics", r"\exp{a+b} \sin\left(x\right)", r"\exp\left\{a+b\right\}\sin\left(x\right)"),
        ("physics", r"\abs\Big{x} \qty(a) \qty{b}", r"\left\lvertx\right\rvert(a)\left\{b\right\}"),
        ("physics", r"\mqty(a&b) \vb*{x} \qif", r"\begin{pmatrix}a&b\end{pmatrix}\boldsymbol{x}\quad\text{if}\quad"),
        ("physics", r"\eval{f}_0^1 \dd[2]{x} \div", r"\left.f\right|_0^1\mathrm{d}^{2}x\nabla\cdot"),
        ("", r"\norm{x} \div \grad", r"\left\lVertx\right\rVert\div\grad"),
        ("", r"\dv + \norm x", r"\dv+\normx"),
        ("derivative", r"\pdv[order={2,1}]{f}{x,y}", r"\frac{\partial^{3}f}{\partialx^{2}\partialy}"),
        ("derivative", r"\odv*{f}{x}_{0}", r"\left.\frac{\mathrm{d}}{\mathrm{d}x}f\right|_{0}"),
        ("diffcoeff", r"\diffp[n,1]f{x,y}", r"\frac{\partial^{n+1}f}{\partialx^{n}\partialy}"),
        ("diffcoeff", r"\diff**x{f} \dl x", r"\frac{\mathrm{d}}{\mathrm{d}x}f\mathrm{d}x"),
        ("commath", r"\del[2]{\pd{f}{x}}", r"\left(\frac{\partialf}{\partialx}\right)"),
        ("siunitx", r"\num{1,5e-3} \num{12 000}", r"(1.5\times10^{-3})12000"),
        ("siunitx", r"\qty{5}{\percent}", r"5\,\%"),
        ("physics,siunitx", r"\qty(a)", "(a)"),
        ("siunitx", r"\SI{1}{km}", r"1\,\siunit{km}"),
        ("", r"\nicefrac{1}{2}\sfrac34", r"\frac{1}{2}\sfrac34"),
    ],
)
def test_packages(package, use, expected):
    assert read(f"\\usepackage{{{package}}} ${use}$") == [expected]


def test_an_authors_definition_comes_before_a_packages():
    assert read(r"\providecommand\abs[1]{A} $\abs{x}$ \usepackage{physics}\renewcommand\dd{D} $\dd$") == ["A", "D"]


def test_mathjax_has_no_groups_and_loads_packages():
    macros = Macros()
    list(Expander(r"\def\p{1}{\def\p{2}}\require{physics}", macros))
    assert render(Expander(r"\p\grad", macros)) == r"2\nabla"


@pytest.mark.parametrize("table", [*sorted(library.PACKAGES), library.KERNEL, library.PROSE, library.COMMON])
def test_each_built_in_row_uses_only_the_arguments_it_has(table):
    for name in library.rows(table):
        macro = library.row_macro(table, name)
        used = re.findall(r"(?<!#)#([0-9])", render(macro.body))
        assert max(map(int, used), default=0) <= sum(parameter.kept for parameter in macro.parameters), name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\ifdraft $a$ \else $b$ \fi", ["a", "b"]),
        (r"\def\s#1{\ifdraft#1\fi} \s{$a$}", ["a"]),
        (r"\iftoggle{elsewhere}{$a$}{$b$}", ["a", "b"]),
        (r"\ifdraft\def\p{1}\else\def\p{1}\fi $\p$", ["1"]),
        (r"\ifdraft\def\p{1}\else\def\p{2}\fi $\p$", [r"the macro \p depends on \ifdraft, whose value is not known"]),
        (r"\newif\ifp\ifdraft\ptrue\fi \ifp $a$ \else $b$ \fi", ["a", "b"]),
        (r"$\ifnum\value{page}>1 a\else b\fi$ $c$", [r"the formula depends on \ifnum, whose value is not known", "c"]),
        (r"\iffalse \iftoggle{a}{b}{c} \newif\ifp $a \iff b$ % \fi" + "\n\\fi $c$", ["c"]),
    ],
)
def test_a_conditional_that_is_not_known_decides_nothing(text, expected):
    assert read(text) == expected


def test_a_runaway_macro_in_an_argument_leaves_the_rest_of_it():
    problem, good = read(r"\def\p{x\p\p}\def\q#1{\[#1\] $b$} \q{\p = 1}")
    assert ("calls itself" in problem, good) == (True, "b")


@pytest.mark.parametrize("command", [r"\expandafter\a", r"\csname ", r"\ifnum", r"\if", r"\number", r"\expanded{"])
def test_commands_that_nest_deeply_cost_one_formula(command):
    assert read("$" + command * 500 + "}" * 500 * command.count("{") + "xy$\n\n$a$")[-1] == "a"
