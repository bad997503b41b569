import contextlib

import pytest
from hypothesis import given, settings

from symsml.errors import ReadError
from symsml.syntax.parser import parse
from symsml.syntax.tolerance import parse_tolerantly
from symsml.syntax.tree import Unread
from tests.syntax.test_parser import SOUP


def unread(text):
    return [node for node in parse_tolerantly(text).walk() if isinstance(node, Unread)]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r"\foo x + \foo y", [r"\foo x", r"\foo y"]),
        (r"\foo (x + y)", [r"\foo (x + y)"]),
        (r"1 - 2 a \foo b \cdot c / d + e", [r"2 a \foo b \cdot c / d"]),
        (r"-a \foo -b + c", [r"a \foo -b"]),
        (r"2 \sum_i x_i \foo y + 1", [r"2 \sum_i x_i \foo y"]),
        (r"2 \frac{\foo}{b + \baz{c}} x_{\foo}", [r"\foo", r"\baz{c}", r"\foo"]),
        (r"2 \log(\foo x) + 1", [r"\foo x"]),
        (r"p(\foo x | y) + 1", [r"\foo x"]),
        (r"\foo |a + b| + c", [r"\foo |a + b|"]),
        (r"2 |\foo a + b| + c", [r"\foo a"]),
        (r"\int \foo x \, dx + 1", [r"\foo x"]),
        (r"\begin{pmatrix} \foo & 1 \end{pmatrix}", [r"\foo"]),
        (r"1 + \begin{foo} a + b \end{foo} + 2", [r"\begin{foo} a + b \end{foo}"]),
        (r"x^a^b + 1", ["x^a^b"]),
        (r"a + 2 (b + c", ["2 (b + c"]),
        (r"-a + b) c + d", ["-a + b) c"]),
        (r"\frac{(a}{b} + c", ["(a"]),
        (r"a + \frac{b", [r"\frac{b"]),
        (r"a + b +", ["a + b +"]),
        (r"2 (-a + b \bmod n) + 1", [r"-a + b \bmod n"]),
        (r"2 \lp a + x + b \rp", [r"2 \lp a + x + b \rp"]),
        (r"\begin{cases} 1 & \text{with probability } p \\ 0 & x < 0 \end{cases}", [r"\text{with probability } p"]),
    ],
)
def test_an_unread_part_covers_all_that_it_could_act_on(text, parts):
    assert [text[slice(*node.span)] for node in unread(text)] == parts


def test_equal_parts_are_equal_nodes():
    assert unread(r"\foo \left( \bm x_{i} \right)") == unread(r"1 + \foo(\mathbf{x}_i)")
    assert unread(r"a \foo b") != unread(r"b \foo a")
    assert unread(r"\mathbf{\foo}") != unread(r"\foo")


def test_an_unread_part_knows_its_command_and_names():
    (node,) = unread(r"\foo{\hat y_i} x' + z")
    assert (node.command, node.problem, node.unpaired) == (r"\foo", r"unknown command \foo", False)
    assert node.names == {r"\hat{y}", "i", "x'"}


@pytest.mark.parametrize(
    ("text", "unpaired"),
    [
        ("(a + b", True),
        ("a + b)", True),
        ("[(a + b] c", True),
        (r"(a + b \foo", False),
        (r"\left( a \right.", False),
        (r"\foo [0, 1)", False),
    ],
)
def test_brackets_that_do_not_pair_are_flagged(text, unpaired):
    assert any(node.unpaired for node in unread(text)) == unpaired


@pytest.mark.parametrize("text", ["", "+", "(" * 500 + r"\foo" + ")" * 500, "9" * 5000])
def test_nothing_to_read_and_limits_are_errors(text):
    with pytest.raises(ReadError):
        parse_tolerantly(text)


@settings(max_examples=300)
@given(SOUP, SOUP)
def test_an_unknown_command_is_never_lost(left, right):
    text = rf"{left} \foo {right}"
    with contextlib.suppress(ReadError):
        parse(text)
        return
    assert any(r"\foo" in node.text for node in unread(text))
