import pytest

import symsml


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        (r"\sum_{x \in S} 2 x = 2 \sum_{x \in S} x", r"\sum_{x \in S}"),
        (r"\sum_{(x, y) \in D} 2 x y = 2 \sum_{(x, y) \in D} x y", r"\sum_{(x, y) \in D}"),
        (r"\sum_{i \in C_k} 2 x_i = 2 \sum_{i \in C_k} x_i", r"\sum_{i \in C_k}"),
        (r"\max_a Q(s, a) \ge Q(s, b)", r"\max_a Q(s, a)"),
        (r"e^h = 1 + h + O(h^2)", r"\text{ as } h \to 0"),
    ],
)
def test_the_reading_is_in_the_authors_notation_and_reads_back(claim, shown):
    reading = symsml.check(claim).reading
    assert shown in reading
    assert symsml.check(reading).verdict == "proved"


@pytest.mark.parametrize(("under", "point"), [(r"x \in C", "x"), (r"i \in C", "x_i")])
def test_a_sum_over_a_set_is_differentiated(under, point):
    (answer,) = symsml.derive(rf"\frac{{\partial}}{{\partial b}} \sum_{{{under}}} ({point} - b)^2").answers
    assert symsml.check(rf"{answer} = 2 |C| b - 2 \sum_{{{under}}} {point}").verdict == "proved"
