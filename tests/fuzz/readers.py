"""Fuzz the readers: whatever a file holds, it gives a report in every format, with no traceback and no hang.

A file goes through the whole command line but for the provers: each step is read as notation and left there.

python -m tests.fuzz.readers latex --minutes 20
"""

import argparse
import faulthandler
import io
import json
import re
import time
import traceback
from collections import Counter
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from symsml.cli import main as symsml
from symsml.elaboration import read
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.proofreading.findings import Judgement, Status
from symsml.reports import FORMATS

HANG_SECONDS, INPUTS_PER_SEED = 60, 500
TIMES = st.sampled_from([1, 1, 1, 0, 0, 2, 3, 45, 400])


def pieces(text, *more):
    """Parted by spaces; ␣ stands for a space and ¶ for a new line."""
    return st.sampled_from([piece.replace("␣", " ").replace("¶", "\n") for piece in text.split()] + list(more))


def joined(strategy, most):
    return st.lists(strategy, min_size=1, max_size=most).map("".join)


@st.composite
def filled(draw, templates, content):
    """A template with content in the place of each §."""
    return re.sub("§", lambda _: draw(content), draw(templates))


ATOMS = pieces(r"a b x y w n i A X I 0 1 2 0.5 \lambda␣ \mathbf{w} x_i X^\top␣ A^{-1} \bar{x} \p␣ \infty␣ \mathbb{R}^n")
SHAPES = pieces(r"""§+§ §-§ §§ (§) {§} §^{§} §_{§} §' \frac{§}{§} \sqrt{§} \|§\|^2 |§| \left(§\right) E[§] f(§)
    \log␣§ \sum_{i=1}^{§}§ \prod_{§}§ \int_{§}^{§}§\,dx \nabla_{§}§ \frac{\partial␣§}{\partial␣§} \max_{§}§
    p(§\mid␣§) O(§) \mathrm{Var}(§) \operatorname{tr}(§) \lim_{§\to␣§}§ \langle␣§,§\rangle␣ §,\dots,§
    \begin{bmatrix}§&§\\§&§\end{bmatrix} \begin{cases}§&§\\§&\text{otherwise}\end{cases} \underbrace{§}_{§}
    \textcolor{red}{§} \boxed{§} \text{§} \q{§}""")
LINKS = pieces(r"""= = = &= \\&= := \le␣ < > \approx␣ \propto␣ \in␣ \sim␣ \overset{(a)}{=} \stackrel{def}{=}
    ,\quad␣ \\ && \implies␣ \iff␣ \text{␣where␣} \forall␣ \label{r}= \tag{1}\\ \intertext{so}= \\[2pt] : .""")
TERMS = ATOMS | filled(SHAPES, ATOMS | filled(SHAPES, ATOMS))
CHAINS = st.tuples(TERMS, joined(st.tuples(LINKS, TERMS).map("".join), 3)).map("".join)
TEX = pieces(
    r"""$ $$ \[ \] \( \) { } ( ) [ ] ^ _ & \ \\ % # #1 #9 * ' | ␣ ¶ ¶¶ \left \right \left. \right. \text \tag
    \label \overset \underbrace \color \hspace \not \big \begin \end \begin{align} \end{align} \begin{alignat}
    \begin{array} \end{array} \begin{cases} \end{cases} \def \let \newcommand \newenvironment \DeclareMathOperator
    \DeclarePairedDelimiter \p \q \def\p{x} \def\p{\p} \def\p{} \def\p{$} \def\p{=} \let\p= \def\q#1{#1#1}
    \def\q#1{#1=} \newcommand{\q}[2][a]{#2^#1} \DeclarePairedDelimiter\q() \eqref{r} symsml:␣given␣ symsml:␣skip
    Let␣ ␣where␣ ␣and␣ ␣is␣a␣symmetric␣matrix.␣ ␣are␣independent␣ Show␣that␣ Solving␣gives␣ ␣be␣a␣random␣vector␣ ²
    ≤ α ٣ İ""",
    *"\t\r\x0b\x1c\x85\xa0\u2028\u200b\ufeff\U0001d465",
)
SHARED = r"$§$ $$§$$ ¶$$¶§¶$$¶ \[§\] \(§\) \begin{align}§\end{align} \begin{equation*}§\end{equation*} \def\p{§}"
LATEX = (
    pieces(
        SHARED
        + r""" %␣symsml:␣given␣§¶ \begin{math}§\end{math} \newenvironment{e}{\[§}{\]}\begin{e}§\end{e} {\edef\p{§}$\p$}
        \def\q#1\p{\[#1\]}\q␣§\p \NewEnviron{e}{\[\BODY\]}\begin{e}§\end{e} \ifdraft$§$\else\def\p{§}\fi
        \NewDocumentCommand\q{s␣O{§}␣d()␣e{^_}␣m}{\IfValueT{#3}{#2}#6} \ifnum1<2␣$§$\fi \ifcase1\or$§$\fi
        \ifthenelse{\equal{§}{}\OR␣1<2}{$§$}{} \foreach\p␣in{1,...,3}{$§$} \@for\p:=a,b\do{$§$} \footnote{$§$}
        \begin{lemma}[$§$]\label{r}\[§\]\end{lemma} \newtheorem{e}{Lemma}\begin{e}$§$\end{e} \caption{$§$}
        \begin{restatable}{e}{\q}$§$\end{restatable} \begin{empheq}[left={§}]{align}§\end{empheq} $\num{§}$
        \begin{IEEEeqnarray}{c}§\end{IEEEeqnarray} \[\resizebox{1cm}{!}{$§$}\] $\only<1>{§}\alert<2->{§}$
        \usepackage{physics}$\dv[§]{§}{x}\mqty(§)$ \usepackage{derivative}$\pdv*[order={1,§}]{§}{x,y}_§$
        \def\q#1{\mathrel{\ooalign{$#1$\cr§}}} \def\p{\rlap{$§$}=} \DeclarePairedDelimiterX\q[1]||{§#1}
        \[\begin{tikzpicture}§\end{tikzpicture}\] \documentclass{beamer}\AtBeginDocument{\def\p{§}}\begin{document}"""
    ),
    pieces(r"""\input \input{ \input{part} \input{notes} \input␣part␣ \include{absent} \usepackage{mine}
        \usepackage{same} \usepackage[ \documentclass{article} \begin{document} \end{document} \section{A} \part \item
        \begin{enumerate} \end{enumerate} \end{itemize} \begin{theorem} \verb \verb|$| \url{ \begin{verbatim}
        \end{verbatim} \iffalse \else \fi \ifx \if \ifnum \ifdim \ifcase \or \unless \newif \ifcsname \csname␣
        \endcsname \expandafter \noexpand \edef \global \futurelet \begingroup \endgroup \bgroup \egroup \endinput
        \string \detokenize \number \@ifnextchar \@ifstar \g@addto@macro \NewDocumentCommand \NewDocumentEnvironment
        \kern \hskip␣1pt␣plus \setbox \catcode` \vbox␣to \import{}{part} \IfFileExists \DeclareOption \ProcessOptions
        \excludecomment{e} \begin{e} \end{e} \begin{proof} \end{proof} \begin{algorithm} \begin{tabular} \footnote{
        \declaretheorem \tikz \lstinline \only< \" \ref \ensuremath \foreach \begin{comment} \ExplSyntaxOn"""),
)
MARKDOWN = (
    pieces(
        SHARED
        + r""" <!--␣symsml:␣given␣§--> ¶```math¶§¶```¶ ¶:::{math}¶:label:␣r¶§¶:::¶ {math}`§` ¶>␣$$§¶>␣§$$¶
        ¶```{math}␣§¶¶§¶```¶ ¶```{math}¶---¶label:␣r¶---¶§¶```¶ ¶-␣>␣```math¶␣␣>␣§¶␣␣>␣```¶ $$§$$␣{#eq-r}¶ $$§$$␣(r)¶
        ¶```{theorem,␣r,␣name="$§$"}¶$$§$$¶```¶ ¶:::␣{#thm-r}¶##␣T¶$$§$$¶:::¶ ¶!!!␣note␣"Lemma␣1"¶¶␣␣␣␣$$§$$¶
        ¶a.␣␣$§$¶¶␣␣␣␣$$§$$¶ ¶[^1]:␣$§$¶ ¶|␣$§$␣|␣b␣|¶|--|--|¶|␣$§$␣|¶ ![$§$](a) ^[$§$] $§`r␣d$x`$ $\\{§\\}\_1$
        <details␣class="proof">$§$</details> \begin{theorem}\label{r}$§$\end{theorem} <d-math>§</d-math>
        <script␣type="math/tex">§</script> <script>macros:␣{p:␣["§",␣1]}</script> ---¶math:¶␣␣'\p':␣'§'¶---¶
        \def\q{\begin{align}}\q␣§\end{align} ¶```{=latex}¶%␣§¶\[§\]¶```¶"""
    ),
    pieces(r"""¶#␣ ¶##␣Title¶ ¶---¶ ---¶title:␣ ¶===¶ ` `` ¶``` ¶```{note}¶ ¶```{exercise}¶ ¶~~~ ¶::: ¶>␣ ¶-␣ ¶1.␣
        ¶¶␣␣␣␣ <!-- --> <pre> </pre> {%␣comment endcomment␣%} \\[ \\] $5 $` https://a.invalid/ ¶Exercise␣1 @eq-r
        {#eq-r} &# ¶!!!␣ ¶???+␣tip¶ ¶===␣"A"¶ ¶(a)␣ ¶i.␣ ¶#.␣ ¶:␣␣␣ ¶[^a]: ¶>>␣ ¶␣␣-␣ ¶:::␣{.hidden}¶ ¶:::note¶
        ¶```{r}¶ ¶```{proof}¶ ¶**Theorem␣2.**␣ ¶Proof: ¶(r)=¶ ¶%␣ %% {/* */} <div> </div> <td> <Theorem> <script>
        ¶>␣[!note] ¶+--+¶ ¶```{solution-start}¶```¶ ¶```{solution-end}¶ {%␣math␣%} \end{math}
        ![ ^[ ]( ¶|-|¶ `r␣x` &amp; \_ \\\\ \end{proof} {{<␣include␣part.tex␣>}} {{<␣include␣notes.md␣>}}
        ¶```{include}␣absent¶```¶ \input{part} ---¶macros:␣&a␣[*a,␣ ---¶header-includes:␣mine.sty¶---¶ macros:␣{"""),
)


@st.composite
def damaged(draw, texts, debris):
    """Stretches of a text are replaced, repeated or cut out."""
    text = draw(texts)
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, 2000)) % (len(text) + 1)
        end = start + draw(st.integers(0, 12))
        times = draw(TIMES)
        text = text[:start] + (draw(debris) if draw(st.booleans()) else text[start:end]) * times + text[end:]
    return text


def documents(wrappers, marks):
    formulas = filled(wrappers, CHAINS)
    return damaged(joined(formulas | TEX | marks, 12), TEX | marks | LINKS | st.text(max_size=2))


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(pieces("cells source input worksheets"), inner, max_size=2)
    ),
    max_leaves=4,
)
CELL_TEXT = st.tuples(
    st.sampled_from(["", "", "", "%%latex\n", "%%markdown\n", "$\ud800 = 1$", "$$\0 = 1$$"]), documents(*MARKDOWN)
).map("".join)
CELLS = st.fixed_dictionaries(
    {
        "cell_type": pieces("markdown markdown markdown code raw heading"),
        "source": CELL_TEXT | CELL_TEXT.map(lambda text: text.splitlines(keepends=True)),
    },
    optional={"level": JSON, "metadata": JSON | st.just({"format": "text/latex"})},
)
SHEETS = st.fixed_dictionaries({"cells": st.lists(CELLS, min_size=1, max_size=3)})
NOTEBOOKS = (SHEETS | st.fixed_dictionaries({"worksheets": st.lists(SHEETS, max_size=2)})).map(json.dumps)
BROKEN_NOTEBOOKS = damaged(NOTEBOOKS, pieces(r'{ } [ ] " , \ \u 9')) | (
    JSON | st.fixed_dictionaries({"cells": st.lists(CELLS | JSON, max_size=3)})
).map(json.dumps)
READERS = {
    "latex": ("notes.tex", documents(*LATEX)),
    "markdown": ("notes.md", documents(*MARKDOWN)),
    "notebook": ("notes.ipynb", st.booleans().flatmap(lambda whole: NOTEBOOKS if whole else BROKEN_NOTEBOOKS)),
}
NEIGHBOURS = {"part.tex": r"$a = b$ \def\p{y}", "mine.sty": r"\def\q#1{(#1)}"}


def fuzz(reader, first_seed, inputs, counts, *, watchdog=False):
    """Counts the inputs, and what became of their steps."""
    name, texts = READERS[reader]

    def only_read(question):
        counts["steps read as notation"] += 1
        try:
            with suppress(ShapeError, Undecided):
                read(question.claim)
        except ReadError as error:
            counts["of them unread"] += 1
            return Judgement(Status.UNREAD, "unread", error.problem)
        return Judgement(Status.UNKNOWN, "no-proof", "not checked")

    @seed(first_seed)
    @settings(max_examples=inputs, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(texts, st.sampled_from(list(FORMATS)), st.sampled_from([b"", b"", b"\xff", b"\xe2\x82"]))
    def check(text, form, ending):
        counts["inputs"] += 1
        Path(name).write_bytes(text.encode() + (b"" if reader == "notebook" else ending))
        if reader == "latex":  # The same text is tried as a style, which is read by other rules.
            Path("same.sty").write_bytes(text.encode())
        if watchdog:
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
            status = symsml(["check", name, "--all", "--jobs", "1", "--format", form])
        counts["files refused"] += status == 2
        assert status == 0 or (status == 2 and ": error: " in errors.getvalue())
        assert "bug in symsml" not in out.getvalue()
        for step in json.loads(out.getvalue())["steps"] if form == "json" else ():
            assert 1 <= step["start_line"] <= step["line"] <= step["end_line"]

    read_here = patch("symsml.proofreading.run.run_all", lambda _, questions, *__, **___: map(only_read, questions))
    with TemporaryDirectory() as folder, chdir(folder), read_here:
        Path(".git").mkdir()
        for neighbour, text in NEIGHBOURS.items():
            Path(neighbour).write_text(text)
        check()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=list(READERS))
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments = parser.parse_args()
    counts, end = Counter(), time.monotonic() + 60 * arguments.minutes
    for number in count(arguments.first):
        try:
            fuzz(arguments.reader, number, INPUTS_PER_SEED, counts, watchdog=True)
        except Exception:
            counts["failures"] += 1
            print(f"seed {number}:", traceback.format_exc(), flush=True)
        if time.monotonic() > end:
            break
    print(f"seeds {arguments.first} to {number}, {time.process_time():.0f} s of CPU:", dict(counts))
    return int(counts["failures"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
