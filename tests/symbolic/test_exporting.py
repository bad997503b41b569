from dataclasses import replace

import pytest
import sympy as sp

from symsml.errors import Undecided
from symsml.symbolic import to_sympy
from symsml.terms import FUNCTIONS, Apply, Symbol


def test_a_function_that_sympy_lacks_is_written_out_or_refused(monkeypatch):
    for name in ("sinh", "erf"):
        monkeypatch.setitem(FUNCTIONS, name, replace(FUNCTIONS[name], sympy=""))
    x = sp.Symbol("x")
    assert to_sympy(Apply("sinh", Symbol("x"))).equals(sp.sinh(x))
    assert to_sympy(Apply("rgamma", Symbol("x"))) == 1 / sp.gamma(x)
    with pytest.raises(Undecided):
        to_sympy(Apply("erf", Symbol("x")))
