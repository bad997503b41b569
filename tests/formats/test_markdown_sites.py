"""Macros and text that a Markdown page gets from other files."""

import json
from pathlib import Path

import pytest

from symsml.formats.elements import Formula, Notice
from symsml.formats.files import read_paths
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.formats.tokens import compact

USE, DEFINITION = "\n$\\w{a} = 1$\n", r"\newcommand{\w}[1]{#1^2}"
SCRIPT = r"""MathJax = {tex: {macros: {
    // a comment
    made: prefix + "x",
    R: "{\\mathbb{R}}", /* another */
    w: ["#1^2", 1],
}}};"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Writes the files into a project, and gives the formulas and the notices of the paths."""
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")

    def read(files, *paths):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        elements = [element for document in read_paths(map(Path, paths)) for element in document]
        formulas = [(e.source.path, compact(e.tokens)) for e in elements if isinstance(e, Formula) and e.tokens]
        return formulas, [e.message for e in elements if isinstance(e, Notice)]

    return read


@pytest.mark.parametrize(
    ("page", "top", "others"),
    [
        ("a.md", "---\nmath:\n  '\\w': '#1^2'\n---", {}),
        ("a.md", "---\nmath:\n  '\\w': {macro: '#1^2', title: W}\n---", {}),
        ("a.md", f"<script>{SCRIPT}</script>", {}),
        ("a.qmd", f"---\ninclude-in-header:\n  - text: |\n      {DEFINITION}\n---", {}),
        ("a.qmd", "---\nheader-includes: \\input{m}\n---", {"m.tex": f"{DEFINITION}\n% \\def\\w{{}}"}),
        ("a.qmd", "{{< include _m.qmd >}}", {"_m.qmd": f"$${DEFINITION}$$"}),
        ("x/a.qmd", "{{< include /m.tex >}}", {"_quarto.yml": "", "m.tex": DEFINITION}),
        ("x/a.qmd", "", {"_quarto.yml": "format: {html: {include-in-header: {file: t/m.html}}}", "t/m.html": SCRIPT}),
        ("x/a.qmd", "", {"_quarto.yml": "", "x/_metadata.yml": f"header-includes: '{DEFINITION}'"}),
        ("a.md", "```{include} m.md\n```", {"m.md": DEFINITION}),
        ("x/y/z/a.md", "", {"_config.yml": "sphinx: {config: {mathjax3_config: {tex: {macros: {w: ['#1^2', 1]}}}}}"}),
        ("a.md", "", {"myst.yml": "project:\n  math:\n    '\\w': '#1^2'"}),
        ("a.md", "", {"conf.py": "mathjax3_config = {'tex': {'macros': {  # mine\n 'w': [r'#1^2', 1]}}}"}),
        ("_posts/a.md", "", {"_includes/head/math.html": f"<script>{SCRIPT}</script>"}),
        ("docs/a.md", "", {"mkdocs.yml": "x: !!python/name:a.b\nextra_javascript: [js/m.js]", "docs/js/m.js": SCRIPT}),
        ("_posts/a.md", "", {"_config.yml": "", "assets/js/mathjax-setup.js": SCRIPT}),
        ("src/a.mdx", "", {"astro.config.mjs": r'[katex, {macros: {"\\w": "#1^2"}}]'}),
        ("a.Rmd", "", {"index.Rmd": f"{DEFINITION}\n\n$c = d$\n\n```\n\\def\\w{{}}\n```"}),
        ("a.Rmd", "", {"_output.yml": "pdf_book: {includes: {in_header: p.tex}}", "p.tex": DEFINITION}),
        ("a.Rmd", "```{r, child='m.Rmd'}\n```", {"m.Rmd": DEFINITION}),
    ],
)
def test_sources_of_macros(read, page, top, others):
    assert read({page: top + USE, **others}, page) == ([(str(Path(page)), "a^2=1")], [])


def test_a_notebook_gets_the_macros_of_its_book(read):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": USE}]})
    assert read({"a.ipynb": notebook, "myst.yml": "math: {'\\w': '#1^2'}"}, "a.ipynb")[0] == [("a.ipynb", "a^2=1")]


def test_a_macro_that_a_script_computes_stays_unknown(read):
    files = {"a.md": '<script>macros: {u: "a" + b, v: make(), w: "c"}</script> $\\u \\v \\w$'}
    assert read(files, "a.md")[0] == [("a.md", r"\u\v c")]


def test_a_page_overrides_its_site(read):
    assert read({"a.md": "\\def\\w{b} $\\w$", "myst.yml": "math: {'\\w': a}"}, "a.md")[0] == [("a.md", "b")]


@pytest.mark.parametrize("part", ["_part.qmd", "z.qmd"])
def test_an_included_file_is_read_once_in_its_place(read, part):
    files = {"a.qmd": f"{DEFINITION}\n\n{{{{< include {part} >}}}}\n\n$b$", part: USE}
    assert read(files, ".") == ([(part, "a^2=1"), ("a.qmd", "b")], [])


def test_files_that_include_each_other_are_both_read(read):
    formulas, (notice,) = read({"a.qmd": "$a$ {{< include b.qmd >}}", "b.qmd": "$b$ {{< include a.qmd >}}"}, ".")
    assert (formulas, "includes itself" in notice) == ([("a.qmd", "a"), ("b.qmd", "b")], True)


def test_the_first_chapter_is_checked_although_the_others_take_its_macros(read):
    files = {"a.Rmd": "$a$", "index.Rmd": "$b$ {{< include c.md >}}", "c.md": "$c$"}
    assert [tex for _, tex in read(files, "a.Rmd", "c.md")[0]] == ["a", "c"]
    assert [tex for _, tex in read(files, ".")[0]] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("{{< include absent.qmd >}}", "not found"),
        ("{{< include ../outside.qmd >}}", "outside the project"),
        ("```{include} m.md\n:start-line: 2\n```", "only a part"),
        pytest.param("---\nmath: " + "a" * 100_000 + "\n---", "longer than the limit", id="long"),
        ("---\nmath: {a\n---", "YAML can't be read"),
    ],
)
def test_what_is_left_out_gets_a_notice(read, top, cause):
    formulas, (notice,) = read({"a.qmd": top + "\n$b$", "../outside.qmd": "$c$", "m.md": "$c$"}, "a.qmd")
    assert (formulas, cause in notice) == ([("a.qmd", "b")], True)


def test_settings_do_not_reach_outside_the_project(read):
    files = {"a.qmd": "---\ninclude-in-header: ../m.tex\n---\n$\\w$", "../m.tex": "\\def\\w{b}"}
    assert read({**files, "../myst.yml": "math: {'\\w': b}"}, "a.qmd")[0] == [("a.qmd", "\\w")]


def test_text_without_a_site_reads_no_file(read):
    read({"m.qmd": "$a$"})
    (notice,) = read_markdown(Source("a.qmd", "{{< include m.qmd >}}"), Macros())
    assert "not included" in notice.message


def test_aliases_of_yaml_are_not_multiplied(read):
    aliases = "".join(f"k{i + 1}: &k{i + 1} [*k{i}, *k{i}]\n" for i in range(60))
    assert read({"a.md": f"---\nk0: &k0 x\n{aliases}math: {{'\\w': b}}\n---\n$\\w$"}, "a.md")[0] == [("a.md", "b")]


@pytest.mark.parametrize(
    "table",
    [
        r':macros => Dict(:R => "\\mathbb{R}", :w => ["#1^2", 1]), :w => "no macro"',
        ':macros => Dict(\n  raw"\\w" =>\n    raw"#1^2",\n),\n:w => "no macro"',
    ],
)
def test_the_macros_of_a_documenter_site(read, table):
    files = {"docs/make.jl": f"engine = MathJax3(Dict({table}))", "docs/src/page.md": USE}
    assert read(files, "docs/src/page.md") == ([("docs/src/page.md", "a^2=1")], [])
