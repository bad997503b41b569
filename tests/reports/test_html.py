"""The page as Chromium lays it out. It has no script, so a second page holds it in a frame and measures it."""

import json
import os
import re
import subprocess
import sys
from html import unescape

import pytest

from symsml.checking.display import pieces, with_matrices
from symsml.reports.mathml import typeset
from tests.programs import program

LONG = " + ".join(f"a^{{{k}}}" for k in range(2, 16))
NOTES = rf"""
$$(a+b)^2 = (a+b)(a+b) = a^2 + ab + b^2$$

$$\log(uv) = \log u + \log v$$

$$a \cdot a + {LONG} = {LONG} + a^2$$

$$\frac{{p}}{{q}} = \text{{<img src=x onerror=alert(1)> </math><b>bold</b>}} + \href{{javascript:alert(1)}}{{r}}$$

$$\frac{{s}}{{t = <script>alert(1)</script>

The end of it.
"""
MEASURING = """<!DOCTYPE html><pre id="out"></pre><script>
const found = {};
for (const [name, width, scheme] of [["wide", 1000, "light"], ["phone", 360, "dark"]]) {
  const frame = document.createElement("iframe");
  frame.style = `width: ${width}px; height: 800px; color-scheme: ${scheme}`;
  frame.src = "report.html";
  frame.onload = () => {
    const page = frame.contentDocument, view = frame.contentWindow, all = (query) => [...page.querySelectorAll(query)];
    const top = (node) => node.getBoundingClientRect().top;
    const shown = () => all(".derivation").filter((d) => d.offsetHeight);
    const boxes = [page.documentElement, ...all(".formula").slice(0, 4)];
    found[name] = {
      text: page.body.innerText,
      marks: all(".step .mark").map((mark) => mark.innerText),
      open: all(".step[open]").map((step) => step.innerText),
      tags: all("body *").map((node) => node.localName),
      attributes: all("body *").flatMap((node) => node.getAttributeNames()),
      brokenLinks: all("a").filter((link) => !page.querySelector(link.getAttribute("href"))).length,
      fractions: all(".formula mfrac").map((fraction) => top(fraction.children[1]) - top(fraction.children[0])),
      overflow: Math.max(...boxes.map((n) => n.scrollWidth - n.clientWidth)),
      background: view.getComputedStyle(page.body).backgroundColor,
      requests: view.performance.getEntriesByType("resource").length,
      derivations: shown().length,
    };
    page.querySelector("label").click();
    found[name].filtered = shown().length;
    out.textContent = JSON.stringify(found);
  };
  document.body.append(frame);
}
</script>"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    browser = program("chromium", "chromium-browser", "google-chrome")
    folder = tmp_path_factory.mktemp("page")
    (folder / "notes & é.md").write_text(NOTES, encoding="utf-8")
    command = [sys.executable, "-m", "symsml", "check", "--format", "html", "notes & é.md"]
    done = subprocess.run(command, cwd=folder, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1
    (folder / "report.html").write_bytes(done.stdout)
    (folder / "measuring.html").write_text(MEASURING)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={folder / 'profile'}"]
    page = subprocess.run([*command, (folder / "measuring.html").as_uri()], capture_output=True, timeout=300).stdout
    return json.loads(unescape(re.search(r'<pre id="out">(.*?)</pre>', page.decode(), re.DOTALL)[1]))


def test_each_step_has_a_mark_in_words(seen):
    assert seen["wide"]["marks"][:4] == ["✓ proved", "✗ refuted", "✓ proved", "✓ proved"]
    assert len(seen["wide"]["marks"]) == 6
    assert "where defined:" in seen["wide"]["text"]


def test_a_failure_is_open_with_its_repair_and_counterexample(seen):
    assert re.search(r"(?s)missing factor.*Repaired step.*Counterexample.*left side:", seen["wide"]["open"][0])


def test_the_summary_links_to_the_failures(seen):
    assert re.search(r"notes & é.md\s+✗ 1 refuted.*3 proved\s+line 2", seen["wide"]["text"])
    assert seen["wide"]["brokenLinks"] == 0
    assert (seen["wide"]["derivations"], seen["wide"]["filtered"]) == (5, 2)


def test_mathematics_is_typeset(seen):
    assert seen["wide"]["fractions"][0] > 8


def test_text_stays_text_and_nothing_is_loaded(seen):
    page = seen["wide"]
    assert "<img src=x onerror=alert(1)> </math><b>bold</b>" in page["text"].replace("\xa0", " ")
    assert "<script>alert(1)</script>" in page["text"]
    assert not {"img", "script"} & set(page["tags"])
    assert not {"src", "onerror", "style"} & set(page["attributes"])
    assert page["attributes"].count("href") == page["tags"].count("a")
    assert page["requests"] == 0


def test_a_phone_needs_no_sideways_scrolling_and_may_be_dark(seen):
    assert seen["phone"]["overflow"] <= 1
    assert seen["wide"]["background"] == "rgb(255, 255, 255)"
    assert max(map(int, re.findall(r"\d+", seen["phone"]["background"]))) < 50


def test_bold_greek_keeps_its_weight():
    assert "\N{MATHEMATICAL BOLD ITALIC SMALL THETA}" in typeset(r"\boldsymbol{\theta}")


@pytest.mark.parametrize(
    ("latex", "word"),
    [(r"\arg\min_w f", "argmin"), (r"\arg \max_w f", "arg"), (r"\tr A", "tr"), (r"\sum\nolimits_i \sgn x", "sgn")],
)
def test_an_operator_is_typeset_as_a_word(latex, word):
    assert re.search(f"<mo[^>]*>{word}</mo>", re.sub(r"\s", "", typeset(latex)))
    assert "\\" not in typeset(latex)


@pytest.mark.parametrize("broken", ["x^", r"\left( x", "", r"\text{&#x3C;}"])
def test_what_cannot_be_typeset_is_shown_as_source(broken):
    assert unescape(typeset(broken)) == f"<code>{broken}</code>"


def test_letters_beside_a_sign_are_mathematics():
    assert list(pieces("write a^2 - ab for a^2 + ab"))[1::2] == [(True, "a^2 - ab"), (True, "a^2 + ab")]
    assert list(pieces("write - for +")) == [(False, "write"), (True, "-"), (False, "for"), (True, "+")]


def test_messages_are_cut_into_words_and_mathematics():
    assert list(pieces(r"lacks a factor: write \left( ab + c \right) for a")) == [
        *((False, "lacks a factor: write"), (True, r"\left( ab + c \right)"), (False, "for"), (True, "a"))
    ]
    assert with_matrices("A = [[1, 2], [3, 4]], x = [1/2, 0]") == (
        r"A = \begin{bmatrix}1 & 2 \\ 3 & 4\end{bmatrix}, x = \begin{bmatrix}1/2 \\ 0\end{bmatrix}"
    )
