import json

import nbformat
import pytest
from nbformat import v3

from symsml.formats.elements import BlockEdge, Boundary, Formula
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_notebook
from symsml.formats.sources import DocumentError, Source
from symsml.formats.tokens import render


def read(text):
    return read_notebook(Source("n.ipynb", text), Macros())


def summary(text):
    return [
        (render(e.tokens), e.source.cell, e.source.locate(e.start)) if isinstance(e, Formula) else e for e in read(text)
    ]


@pytest.mark.parametrize("keeps_line_ends", [True, False])
def test_format_3_is_read_as_nbformat_converts_it(keeps_line_ends):
    first = [v3.new_heading_cell("Loss $a$", level=2), v3.new_code_cell("'$c = d$'")]
    second = [v3.new_text_cell("markdown", "Text\n\n$$a = b$$"), v3.new_code_cell("%%latex\n\\[e = f\\]")]
    old = v3.writes_json(v3.new_notebook(worksheets=[v3.new_worksheet(cells=cells) for cells in (first, second)]))
    old = old if keeps_line_ends else old.replace('\\n"', '"')
    assert summary(old) == summary(nbformat.writes(nbformat.reads(old, as_version=4)))
    assert {Boundary(2, "Loss $a$"), ("a = b", 3, (3, 3)), ("e = f", 4, (2, 3))} <= set(summary(old))


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ({"cell_type": "code", "source": "%%latex\n% $c = d$\n\n    \\[a = b\\]"}, 1),
        ({"cell_type": "code", "source": "%%markdown\n$a = b$\n%%"}, 1),
        ({"cell_type": "raw", "metadata": {"format": "text/latex"}, "source": "$a = b$"}, 1),
        ({"cell_type": "raw", "metadata": {}, "source": "$a = b$"}, 0),
    ],
)
def test_other_cells_count_if_they_are_typeset(cell, count):
    assert sum(isinstance(element, Formula) for element in read(json.dumps({"cells": [cell]}))) == count


def test_a_proof_runs_on_through_cells():
    cells = [{"cell_type": "markdown", "source": text} for text in ("**Proof.**", "$a$", "# Next")]
    kinds = [type(e) for e in read(json.dumps({"cells": cells})) if isinstance(e, BlockEdge | Formula | Boundary)]
    assert kinds == [BlockEdge, Formula, BlockEdge, Boundary]


def test_notebook_cells_share_macros_and_count_from_one():
    cells = [
        {"cell_type": "markdown", "source": "$\\def\\w{u}$"},
        {"cell_type": "code", "source": ["'$a = b$'"]},
        {"cell_type": "markdown", "source": ["Text\n", "$$\\w = 1$$"]},
    ]
    *_, last = read_notebook(Source("n.ipynb", json.dumps({"cells": cells})), Macros())
    assert (render(last.tokens), last.source.cell, last.source.locate(last.start)) == ("u = 1", 3, (2, 3))


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"cells": 3}', '{"cells": [1]}', '{"cells": [{"source": [1]}]}', "[" * 10**5, '{"worksheets": [1]}'],
)
def test_broken_notebooks_are_refused(text):
    with pytest.raises(DocumentError, match="not a notebook"):
        read_notebook(Source("n.ipynb", text), Macros())
