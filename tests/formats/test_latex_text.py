"""What a LaTeX file gives besides its formulas, and which of its text is typeset at all."""

from pathlib import Path

import pytest

from symsml.formats.elements import BlockEdge, Boundary, Formula, Label, Notice, Prose
from symsml.formats.files import read_paths
from symsml.formats.latex import LatexProject
from symsml.formats.sources import Source
from symsml.formats.tokens import render


def read(text):
    return LatexProject(Path(), Path("/nowhere")).read(Source("notes.tex", text))


def contents(elements):
    shown = [e for e in elements if isinstance(e, Formula | Notice)]
    return [e.message if isinstance(e, Notice) else e.problem or render(e.tokens).strip() for e in shown]


def outline(text):
    """Blocks as `kind( )`, labels as `#name`, and the rest as it reads."""
    parts = []
    for element in read(text):
        match element:
            case BlockEdge(kind, opens):
                parts.append(f"{kind}(" if opens else ")")
            case Label(name):
                parts.append(f"#{name}")
            case Prose(words):
                parts.append(words.replace("\n\n", " ¶ "))
            case Formula():
                parts.append(f"${render(element.tokens)}$")
    return " ".join(" ".join(parts).split()).replace("¶ )", ")").replace(") ¶", ")").strip("¶ ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\begin{lemma}[Jensen]\label{j} $a$\end{lemma}", "theorem( #j Lemma (Jensen). $a$ )"),
        (r"\begin{proof}[Proof of \cref{j}] $a$\end{proof}", r"proof( Proof of \cref{j}. $a$ )"),
        (r"\newtheorem{x}[thm]{Standing Assumption}\begin{x}a\end{x}", "assumption( Standing Assumption. a )"),
        (r"\newtheorem*{lemma}{Remark}\begin{lemma}a\end{lemma}", "remark( Remark. a )"),
        (r"\newtheorem{x}{Gem}[section]\begin{x}a\end{x}", "theorem( Gem. a )"),
        (r"\declaretheorem[name=Example,sibling=y]{x}\begin{x}a\end{x}", "example( Example. a )"),
        (r"\declaretheorem{axiom}\begin{axiom}a\end{axiom}", "assumption( Axiom. a )"),
        (r"\spnewtheorem*{x}{Definition}{\bf}{\it}\begin{x}a\end{x}", "definition( Definition. a )"),
        (
            r"\newtcbtheorem[number within=section]{x}{Lemma}{colback=red}{th}\begin{x}{T}{l}a\end{x}",
            "theorem( #th:l Lemma (T). a )",
        ),
        (r"\begin{restatable}[T]{lemma}{\again}a\end{restatable} \again* b", "theorem( Lemma (T). a ) b"),
        (r"\newenvironment{x}{\begin{proof}[Sketch]}{\end{proof}}\begin{x}a\end{x}", "proof( Sketch. a )"),
        (r"\newenvironment{solution}{\proof}{\endproof}\begin{solution}a\end{solution}", "proof( Proof. a )"),
        (r"\newenvironment{x}{\noindent{\bf Proof:} }{\qed}\begin{x}a\end{x}", "proof( Proof: a )"),
        (r"\newenvironment{x}{\small}{}\begin{x}a\end{x}", "a"),
        (r"\begin{proof}\begin{claim}a\end{proof}b", "proof( Proof. ¶ theorem( Claim. a ) ) b"),
        (
            r"\begin{algorithm}[t]\begin{algorithmic}[1]\State $a$\end{algorithmic}\end{algorithm}",
            "definition( ¶ $a$ )",
        ),
    ],
)
def test_blocks(text, expected):
    assert outline(text) == expected


def test_theorems_and_items_are_boundaries():
    text = r"\section{A}\newtheorem{x}{Lemma}\begin{x}\begin{enumerate}[(a)]\item\begin{itemize}\item\end{itemize}\item"
    assert [element.level for element in read(text) if isinstance(element, Boundary)] == [2, 10, 21, 21]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let~$A$\footnote{See $B$.} be \emph{symmetric}." + "\n\nNext", "Let $A$ be symmetric. ¶ See $B$ . ¶ Next"),
        (r"a \vspace*{-2mm}\vskip 1em plus 2pt\setlength{\parskip}{0pt}\parindent=1.5em b", "a b"),
        (r"{\color{red}a} \textcolor[rgb]{1,0,0}{b}\\[2pt] \hypersetup{colorlinks=true}c", "a b c"),
        (r"a\begin{figure}[ht]\includegraphics[width=1cm]{f}\caption[s]{b}\end{figure}c", "a ¶ b ¶ c"),
        (r"a\begin{tabular}{|>{$}c<{$}|l}b & c\\ \hline d\end{tabular}e", "a ¶ b ¶ c ¶ d ¶ e"),
        (
            r"H\"older's \citep[p.~2]{k}, by \eqref{a--b}, 5\% of \href{http://a.invalid/%20}{it}",
            r"Hölder's [citation], by \eqref{a--b}, 5% of it",
        ),
        (r"\documentclass{article}\foo{bar}\begin{document}\section*[s]{Title}a", "Title ¶ a"),
        ("$a$\n\n$b$ wo%\n  rd", "$a$ ¶ $b$ word"),
        (r"\newcommand\R{\ensuremath{\mathbb{R}}\xspace} in \R.", r"in $\mathbb{R}$ ."),
    ],
)
def test_prose_reads_as_it_is_typeset(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a$ \\endinput $b$\n$c$", ["a", "b"]),
        ("\\ifx\\p\\undefined\\else\\endinput\\fi\n$a$", ["a"]),
        (r"\excludecomment{x}\includecomment{y}\begin{x}$a$\end{x}\begin{y}$b$\end{y}", ["b"]),
        (r"\newenvironment{x}{\comment}{\endcomment}\begin{x}$a$\end{x}$b$ \comment{$c$}", ["b", "c"]),
        (r"\NewEnviron{x}{}\begin{x}$a$\end{x}$b$", ["b"]),
        (r"\lstnewenvironment{x}{}{}\begin{x}$a\end{x}$b$", ["b"]),
        (r"\newenvironment{x}{\begin{minted}{c}}{\end{minted}}\begin{x}$a\end{x}$b$", ["b"]),
        (r"\lstinline[language=C]|$a| \mintinline{c}{$a} \emph{\url{$a}} $b$", ["b"]),
        (r"\ExplSyntaxOn \cs_new:Npn \a {$} \ExplSyntaxOff $b$", ["b"]),
        (r"\begin{tikzpicture}\node{$a$};\end{tikzpicture}", []),
        (r"\begin{tikzpicture}\node{$a = b$};\end{tikzpicture}", ["the formulas in a picture are not checked"]),
        (r"\only<2>{$a$}\only<0|handout:1>{$b$}\begin{frame}<1>[t]{$c$}", ["a", "c"]),
        (r"$\alert<2>{a} \uncover<2->{+ b} \textcolor<3>{red}{c}$", [r"a + b \textcolor{red}{c}"]),
        (r"$\only<1>{a}\only<2>{b}$", ["this formula is checked only as its last slide shows it", "b"]),
        (r"$\only<+>{a}\only<+>{b}$", ["its parts replace each other on slides that are not numbered"]),
    ],
)
def test_only_what_is_typeset_is_read(text, expected):
    assert contents(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\ba#1\ea{\begin{align}#1\end{align}}\ba a\ea", r"\begin{align}a"),
        (r"\NewEnviron{x}{\begin{align}\BODY\end{align}}\begin{x}a\end{x}", r"\begin{align}a"),
        (r"\newenvironment{x-y}{\equation}{\endequation}\begin{x-y}a\end{x-y}", r"\begin{equation}a"),
        (r"\def\e{align*}\begin{\e}a\end{\e}", r"\begin{align*}a"),
        (r"\let\old\align\renewenvironment{align}{\linenomath\old}{}\begin{align}a\end{align}", r"\begin{align}a"),
        (r"\begin{empheq}[box=\fbox]{alignat=2}a\end{empheq}", r"\begin{align}a"),
        (r"\begin{empheq}[left={f=\empheqlbrace}]{align}a\end{empheq}", r"\begin{align}f=\begin{cases}a\end{cases}"),
        (r"\begin{numcases}{f=}a\end{numcases}", r"\begin{align}f=\begin{cases}a\end{cases}"),
        (r"\begin{dmath}[label={e}]a\hiderel{=}b\end{dmath}", r"\begin{equation}a=b"),
        (r"\begin{IEEEeqnarray}{rCl}a\IEEEnonumber*\end{IEEEeqnarray}", r"\begin{eqnarray}a"),
        (r"\let\[\elsewhere{\def\[{[}}\[a\]", "a"),
        ("$$\\begin{cases}a\n\n\\end{cases}$$", r"\begin{cases}a\par\end{cases}"),
        ("\\[a\n\n\\]", r"a\par"),
    ],
)
def test_displays(text, expected):
    assert contents(read(text)) == [expected]


def test_different_pictures_in_a_formula_stay_different():
    (formula,) = contents(read(r"\[\begin{tikzpicture}$a$\end{tikzpicture}=\begin{tikzpicture}b\end{tikzpicture}\]"))
    left, right = formula.split("=")
    assert left != right
    assert left.startswith(r"\tikzpicture")


def test_a_collected_body_keeps_its_places():
    text = r"\NewEnviron{x}{\[\BODY+1\]}\begin{x}a\end{x}"
    (formula,) = (element for element in read(text) if isinstance(element, Formula))
    call = text.index(r"\begin")
    assert [(token.start, token.depth > 0) for token in formula.tokens] == [
        (text.index("a"), False),
        *[(call, True)] * 2,
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "main.tex": r"\import{a/}{b}",
                "a/b.tex": r"\subimport{c/}{d}\input{e}",
                "a/c/d.tex": "$d$",
                "a/e.tex": "$e$",
            },
            ["d", "e"],
        ),
        ({"main.tex": r"\IfFileExists{a.tex}{$y$}{$n$}\InputIfFileExists{b}{}{$m$}", "a.tex": ""}, ["y", "m"]),
        (
            {
                "main.tex": r"\documentclass[b]{article}\usepackage[c]{s}\begin{document}$\p\q\r\h$",
                "s.sty": r"""\DeclareOption{a}{\def\p{a}}\DeclareOption{b}{\def\q{b}}\DeclareOption{c}{\def\r{c}}
                    \DeclareOption{d}{\def\r{d}}\ExecuteOptions{a}\ProcessOptions\AtBeginDocument{\def\h{h}}\def\h{}""",
            },
            ["abch"],
        ),
        (
            {
                "main.tex": r"\documentclass{c}\caption{$a$}\[\p\IEEEnonumber\]\begin{enumerate}\item $b$",
                "c.cls": r"""\LoadClass{d}\long\def\caption#1{\@store}\def\[{\@display}\def\enumerate#1\x{}
                    \def\IEEEnonumber{\@no}$ {""",
                "d.cls": r"\def\p{p}",
            },
            ["a", "p", "b"],
        ),
        (
            {
                "main.tex": r"\usepackage{s}\begin{tabular}{c}$a$\end{tabular}\small\contents $b$",
                "s.sty": r"\def\tabular{$}\def\endtabular{$}\def\small{\@x\small}\def\contents{\input{\jobname.toc}}",
            },
            ["a", "b"],
        ),
        ({"main.tex": r"\usepackage{physics}$\grad$", "physics.sty": r"\def\grad{\@x}"}, [r"\nabla"]),
    ],
)
def test_projects(tmp_path, files, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert contents(*read_paths([tmp_path / "main.tex"])) == expected


@pytest.mark.parametrize("command", [r"\input{a/b/c/one}", r"% \include{a/b/c/one}"])
def test_a_deep_or_switched_off_chapter_gets_the_macros_of_its_root(tmp_path, command):
    (tmp_path / ".git").mkdir()
    (tmp_path / "a/b/c").mkdir(parents=True)
    (tmp_path / "main.tex").write_text(f"\\def\\p{{1}}\n\\begin{{document}}\n{command}")
    (tmp_path / "a/b/c/one.tex").write_text(r"$\p$")
    assert contents(*read_paths([tmp_path / "a/b/c/one.tex"])) == ["1"]
