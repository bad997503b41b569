"""`symsml.proofread` and `symsml.proofread_text`."""

import json
import pickle
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import symsml

RIGHT, WRONG = "$$(a + b)^2 = a^2 + 2ab + b^2$$", "$$(1 + 2)^2 = 1 + 4 + 2^3$$"
FILES = {
    "notes/a.md": f"{RIGHT}\n\n{WRONG}\n",
    "paper.tex": r"\input{absent} \[\sqrt{x^2} = x\] \[\two + 1 = 3\]",
    "symsml.toml": "given = ['x > 0']\n[macros]\ntwo = '2'",
}


def test_the_report_is_the_commands(check):
    printed = json.loads(check("notes", "paper.tex", "--format", "json", files=FILES)[1])
    report = symsml.proofread("notes", Path("paper.tex"))
    assert report.summary == {"proved": 3, "refuted": 1}
    assert (report.steps, report.notices) == (printed["steps"], printed["notices"])
    assert report.steps[1].fixes[0].edits[0].path == str(Path("notes/a.md"))
    assert "absent" in report.notices[0].message


def test_a_report_pickles_prints_and_displays():
    report = pickle.loads(pickle.dumps(symsml.proofread_text(WRONG)))
    assert [(step.status, step.line, step.column) for step in report.steps] == [("refuted", 1, 13)]
    assert report.summary["proved"] == 0
    assert str(report).startswith("<text>:1:13: refuted")
    assert "<math" in report._repr_html_()
    assert not hasattr(report.steps[0], "verdict")


@pytest.mark.parametrize(("form", "including"), [("latex", r"\input{more}"), ("markdown", "{{< include more.tex >}}")])
def test_text_reads_no_file(check, form, including):
    Path("more.tex").write_text(WRONG)
    Path("symsml.toml").write_text("no TOML")
    report = symsml.proofread_text(f"{including}\n\n{RIGHT}", format=form)
    assert report.summary == {"proved": 1}
    assert "more" in report.notices[0].message


def test_text_is_read_as_a_saved_file_would_be():
    text = f"# Notes\n\n{RIGHT}\n\n{WRONG}\n"
    assert symsml.proofread_text("\ufeff" + text.replace("\n", "\r\n")).steps == symsml.proofread_text(text).steps


@pytest.mark.parametrize("given", ["x < 0", ["x < 0"]])
def test_givens_hold(given):
    assert symsml.proofread_text(r"$$\sqrt{x^2} = -x$$", given=given).summary == {"proved": 1}


@pytest.mark.parametrize(("form", "comment"), [("latex", "% symsml: given"), ("markdown", "<!-- symsml: given")])
def test_a_fix_is_in_the_texts_format(form, comment):
    (step,) = symsml.proofread_text("$$E[XY] = E[X] E[Y]$$", format=form).steps
    assert step.fixes[0].edits[0].text.startswith(comment)


def test_wrong_calls(check):
    with pytest.raises(ValueError, match="'markdown' or 'latex'"):
        symsml.proofread_text(RIGHT, format="rst")
    with pytest.raises(TypeError, match=r"use symsml\.proofread"):
        symsml.proofread_text(Path("a.md"))
    with pytest.raises(TypeError, match="at least one"):
        symsml.proofread()
    with pytest.raises(symsml.ReadError):
        symsml.proofread_text(RIGHT, given=["x > ("])
    assert [(notice.path, notice.fatal) for notice in symsml.proofread("-").notices] == [("-", True)]


def test_a_folder_on_a_dask_cluster(check):
    printed = json.loads(check(".", "--format", "json", files=FILES)[1])
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster, Client(cluster) as client:
        report = symsml.proofread(".", executor=client.get_executor())
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert report.steps == printed["steps"]
    assert sum(done.values()) == len(report.steps) == 4
