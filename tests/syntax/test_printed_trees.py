import random
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from symsml.errors import ReadError
from symsml.syntax import building as build
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed
from symsml.syntax.tree import Bracket, Command, Name, Operator, Row, Script


def formulas():
    for path in sorted((Path(__file__).parents[1] / "claims").glob("*.toml")):
        for entries in tomllib.loads(path.read_text(encoding="utf-8")).values():
            for entry in entries:
                for text in (value for value in (*entry.values(), *entry.get("given", ())) if isinstance(value, str)):
                    try:
                        yield parse(text)
                    except ReadError:
                        continue


def unwritten(node):
    return node.map(unwritten) if node.children else type(node)(*node.fields, span=build.NOWHERE)


def ungrouped(node):
    is_group = isinstance(node, Bracket) and node.opening + node.closing == "()"
    return ungrouped(node.content) if is_group else node.map(ungrouped)


def test_every_formula_of_the_claims_parses_back_from_its_usual_spelling():
    trees = set(formulas())
    assert len(trees) > 1000
    assert [printed(tree) for tree in trees if parse(printed(unwritten(tree))) != tree] == []


def made(draw, depth):
    if depth == 0:
        return draw.choice([build.name("x"), build.name(r"\mu"), build.numeral(2), build.numeral(-13)])
    a, b = made(draw, depth - 1), made(draw, draw.randrange(depth))
    span = build.NOWHERE
    return draw.choice(
        [
            build.product(a, b),
            build.fraction(a, b),
            build.power(a, b),
            build.signed_sum([(draw.choice("+-"), a), (draw.choice("+-"), b)]),
            build.listed(draw.choice(["/", "-", r"\cdot"]), [a, b]),
            build.applied("exp", a),
            Operator("log", None, None, a, span=span),
            Operator("sum", build.name("i"), None, a, span=span),
            Script(a, None, b, span=span),
            Command("-", (a,), span=span),
            Row(tuple(build.bracketed(part) if isinstance(part, Row) else part for part in (a, b)), span=span),
        ]
    )


def test_made_trees_parse_back_with_only_brackets_added():
    draw = random.Random(0)
    for _ in range(1500):
        tree = made(draw, draw.randint(1, 4))
        assert ungrouped(parse(printed(tree))) == ungrouped(tree), printed(tree)


def test_what_was_written_is_printed_as_it_was():
    text = r"\dfrac12 \left( \bm{x}^T  y \right) \leq \ln z"
    assert printed(parse(text)) == text


def test_a_part_that_means_something_else_alone_is_spelled_out():
    assert [printed(letter) for letter in parse(r"\mathbf{xy}").factors] == [r"\mathbf{x}", r"\mathbf{y}"]


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        (r"\dfrac{1}{2}\left(x\right) \leq y", "a + b", r"\dfrac{1}{2}\left(a + b\right) \leq y"),
        (r"2x \leq y", "a + b", r"2 (a + b) \leq y"),
        (r"e^x", "a + b", "e^{a + b}"),
        (r"y - x", "a + b", "y - (a + b)"),
        (r"x y", r"\sum_i a_i", r"(\sum_i a_i) y"),
        (r"xy", r"\mu", r"\mu y"),
        (r"x^2", "a b", "(a b)^2"),
    ],
)
def test_a_replaced_part_keeps_its_meaning_and_the_text_around_it(text, new, expected):
    root = parse(text)
    (old,) = [node for node in root.walk() if isinstance(node, Name) and node.text == "x"]
    assert printed(build.replaced(root, {id(old): parse(new)})) == expected


def test_replacing_goes_by_identity_and_shares_what_is_unchanged():
    root = parse("x + x y")
    changed = build.replaced(root, {id(root.operands[0]): build.numeral(1)})
    assert changed == parse("1 + x y")
    assert changed.operands[1] is root.operands[1]


def test_a_number_after_a_factor_gets_a_dot():
    half = build.fraction(build.numeral(1), build.numeral(2))
    assert printed(build.product(build.numeral(3), half, build.name("x"))) == r"3 \cdot \frac{1}{2} x"


@pytest.mark.parametrize(("spelling", "shown"), [(r"\ln", r"\ln"), (r"\mathrm{ln}", r"\ln"), (r"\log", r"\log")])
def test_a_rebuilt_logarithm_keeps_its_spelling(spelling, shown):
    tree = parse(f"{spelling}(x)")
    assert tree == parse(r"\log(x)")
    assert printed(tree.map(lambda _: build.name("y"))) == f"{shown} y"
    assert printed(replace(tree, sup=build.numeral(2))) == f"{shown}^2(x)"
