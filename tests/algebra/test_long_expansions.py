import numpy as np
import pytest

import symsml
from symsml.algebra.readback import reader
from symsml.deriving import workspace
from tests.proving import proves

SQUARE = [r"A, B, C \in \mathbb{R}^{n \times n}"]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\operatorname{tr}((A+B)^6) = \operatorname{tr}((A+B)^5 A) + \operatorname{tr}(B (A+B)^5)",
         r"\operatorname{tr}((A+B)^6) = 2 \operatorname{tr}((A+B)^5 A)"),
        (r"\operatorname{tr}((A+B)^3 C (A+B)^2 A) = \operatorname{tr}(A (A+B)^3 C (A+B)^2)",
         r"\operatorname{tr}((A+B)^3 C (A+B)^2 A) = \operatorname{tr}((A+B)^2 C (A+B)^3 A)"),
    ],
)  # fmt: skip
def test_only_rotations_of_a_long_product_share_a_trace(true, false):
    assert proves(true, SQUARE)
    assert not proves(false, SQUARE)


def test_a_long_sum_is_still_written_out_rightly(monkeypatch):
    monkeypatch.setattr(reader, "LONG_SUM", 3)
    a, b = np.random.default_rng(0).normal(size=(2, 3, 3))
    expanded = symsml.derive(r"\nabla_t \, t \operatorname{tr}((A+B)^5)", SQUARE).to_numpy()
    assert expanded(A=a, B=b) == pytest.approx(np.trace(np.linalg.matrix_power(a + b, 5)))


def test_a_result_too_long_to_check_is_refused_with_its_length(monkeypatch):
    monkeypatch.setattr(workspace, "LONGEST_FORMULA", 10)
    with pytest.raises(symsml.DerivationError, match=r"the result has \d+ characters"):
        symsml.derive(r"\sum_{i=1}^n i^3")
