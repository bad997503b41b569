import json

import pytest

ROOT = r"$$\sqrt{x^2} + 1 = x + 1$$"
WRONG = "$$(a+b)^2 = (a+b)(a+b) = a^2 + ab + b^2$$"
MATRICES = r"given = ['X \in \mathbb{R}^{n \times d}', 'b \in \mathbb{R}^d']" + "\n"


def statuses(run):
    return [(step["path"], step["status"]) for step in json.loads(run[1])["steps"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("symsml.toml", "given = ['x > 0']"),
        ("symsml.toml", "\ufeff[tool.symsml]\r\ngiven = ['x > 0']\r\n"),
        ("pyproject.toml", "[project]\nname = 'notes'\n[tool.symsml]\ngiven = ['x > 0']"),
    ],
)
def test_givens_come_from_the_nearest_file_above(check, name, text):
    assert "0 proved" in check("sub/a.md", files={"sub/a.md": ROOT, "sub/pyproject.toml": "[project]"})[1]
    status, out, _ = check("--all", "sub/a.md", files={name: text})
    assert (status, "1 proved" in out) == (0, True)
    assert f"given: x > 0  ({name})" in out
    assert check("--strict", "--claim", "|x| = x")[0] == 0


def test_each_folder_has_its_own_configuration_unless_one_is_chosen(check):
    files = {"a/x.md": ROOT, "b/x.md": ROOT, "b/symsml.toml": "given = ['x > 0']"}
    found = statuses(check("--format", "json", ".", files=files))
    assert [path for path, status in found if status == "proved"] == ["b/x.md"]
    assert "2 proved" in check("--config", "b/symsml.toml", ".")[1]


def test_the_search_stops_at_the_repository(check):
    files = {"symsml.toml": "given = ['x > 0']", "inner/.git/HEAD": "", "inner/a.md": ROOT}
    assert "0 proved" in check("inner", files=files)[1]


def test_macros_reach_every_format_and_the_givens(check):
    step = r"$$\norm{v}^2 = v\T v$$"
    files = {
        "symsml.toml": "macro-files = ['tex/defs.sty']\ngiven = ['v \\in \\R^n']\n[macros]\nnorm = '\\|#1\\|'\n"
        "'\\R' = '\\mathbb{R}'",
        "tex/defs.sty": r"\newcommand{\T}{^\top}",
        "a.md": step + r"$\renewcommand{\T}{^2}$",
        "b.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": step}]}),
        "tex/root.tex": "\\documentclass{article}\n\\begin{document}\\input{chapter}\\end{document}",
        "tex/chapter.tex": step,
    }
    assert "3 steps: 3 proved" in check(".", files=files)[1]
    assert "1 step: 1 proved" in check("tex/chapter.tex")[1]
    assert check("--strict", "--given", r"u \in \R^n", "--claim", r"u\T v = v\T u")[0] == 0


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("drafts", ["a.md", "docs/old.md"]),
        ("/drafts/", ["a.md", "docs/old.md", "docs/drafts/c.md"]),
        ("docs/**/*.md", ["a.md", "drafts/b.md"]),
        ("old.*", ["a.md", "docs/drafts/c.md", "drafts/b.md"]),
    ],
)
def test_exclude(check, pattern, left):
    files = dict.fromkeys(["a.md", "drafts/b.md", "docs/old.md", "docs/drafts/c.md"], "$$a + b = b + a$$")
    run = check("--format", "json", ".", files=files | {"symsml.toml": f"exclude = ['{pattern}']"})
    assert [path for path, _ in statuses(run)] == left


def test_an_excluded_file_is_left_out_when_named_or_included(check):
    files = {"symsml.toml": "exclude = ['old.tex']", "old.tex": WRONG, "a.tex": r"\input{old}"}
    assert check("old.tex", files=files)[::2] == (0, "old.tex: note: excluded by symsml.toml\n")
    assert check("a.tex")[0] == 0
    assert check("a.tex", files={"symsml.toml": ""})[0] == 1


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (r"(Xb)'(Xb) = b'X'Xb", "proved"),
        (r"(Xb)^{\prime} X b = b^\prime X^{'} X b", "proved"),
        (r"(Xb)' = b'X' = X'b'", "refuted"),
        (r"\frac{d}{dt} f(2t) = 2 f'(2t)", "proved"),
    ],
)
def test_a_prime_for_the_transpose(check, step, status):
    files = {"a.md": f"$${step}$$", "symsml.toml": MATRICES + "conventions.prime = 'transpose'"}
    assert statuses(check("--format", "json", "a.md", files=files))[-1][1] == status


def test_a_prime_stays_on_a_defined_function(check):
    text = r"$$L(t) := t^3$$ and $$3t^2 + b^\top X b = L'(t) + b'(Xb)$$"
    files = {"a.md": text, "symsml.toml": "conventions.prime = 'transpose'"}
    assert json.loads(check("--format", "json", "a.md", files=files)[1])["steps"][-1]["status"] == "proved"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("givens = []", "tool.symsml.givens is an unknown key; the keys are given, "),
        ("given = 'x > 0'", "tool.symsml.given must be a list of strings"),
        ("given = ['x >']", "tool.symsml.given can't be read"),
        (r'given = ["\theta > 0"]', "single quotes"),
        (r'given = ["\lambda > 0"]', "single quotes"),
        ("exclude = [1]", "tool.symsml.exclude must be a list of strings"),
        ("macros = ['a']", "tool.symsml.macros must be a table"),
        ("macros.R = 1", "tool.symsml.macros.R must be a string"),
        ("macros.a_b = 'x'", "tool.symsml.macros.a_b is no name"),
        ("macros.a = '\\a'\ngiven = ['\\a > 0']", "calls itself"),
        ("macro-files = ['none.tex']", "tool.symsml.macro-files can't be read: none.tex"),
        ("conventions.primes = 'transpose'", "tool.symsml.conventions.primes is an unknown key"),
        ("conventions.prime = true", "tool.symsml.conventions.prime must be 'derivative' or 'transpose'"),
        ("given = [", "not valid TOML"),
    ],
)
def test_a_fault_is_named(check, text, message):
    status, out, error = check("a.md", files={"a.md": ROOT, "pyproject.toml": "[tool.symsml]\n" + text})
    assert (status, out) == (2, "")
    assert error.startswith("symsml: error: pyproject.toml: ")
    assert message in error
