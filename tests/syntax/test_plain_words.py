"""Words that are typed outside \\text."""

import pytest

from symsml import ReadError, check
from symsml.syntax.parser import parse


@pytest.mark.parametrize(
    ("plain", "typeset"),
    [
        ("f is L-smooth", r"f \text{ is } L\text{-smooth}"),
        (r"$f$ is $\mu$-strongly convex", r"f \text{ is } \mu\text{-strongly convex}"),
        ("x and y are independent given z", r"x \text{ and } y \text{ are independent given } z"),
        ("A symmetric", r"A \text{ symmetric}"),
        ("x^* minimizes f", r"x^* \text{ minimizes } f"),
        ("L is a function of a and b", r"L \text{ is a function of } a \text{ and } b"),
        ("x_i > 0 for all i", r"x_i > 0 \text{ for all } i"),
        ("x_i is the i-th row of X", r"x_i \text{ is the } i\text{-th row of } X"),
        ("X_i are i.i.d.", r"X_i \text{ are i.i.d.}"),
        ("A = B Cx is positive", r"A = B C x \text{ is positive}"),
        ("y = x + bias for all x", r"y = x + \mathrm{bias} \text{ for all } x"),
    ],
)
def test_they_read_as_they_do_in_text(plain, typeset):
    assert parse(plain) == parse(typeset)


@pytest.mark.parametrize(("letters", "spaced"), [("y = 2 is x", "y = 2 i s x"), ("a = b in c", "a = b i n c")])
def test_short_runs_stay_products(letters, spaced):
    assert parse(letters) == parse(spaced)


@pytest.mark.parametrize("given", ["f is not convex", "f is quasiconvex", "A is Hurwitz", "f is log-concave"])
def test_unknown_words_are_refused(given):
    with pytest.raises(ReadError):
        check("f(A) = 0", [given])
