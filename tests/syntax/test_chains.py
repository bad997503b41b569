import pytest

from symsml.formats.tokens import render, tokenize
from symsml.syntax.chains import cut


def chains(latex):
    """Each chain that has a relation, with `|` around its relations and no spaces."""
    found = []
    for chain in cut(tokenize(latex)):
        links = "".join(f"|{r.text}|{render(side)}" for r, side in zip(chain.relations, chain.sides[1:], strict=True))
        if links and not chain.is_condition:
            found.append((render(chain.sides[0]) + links).replace(" ", ""))
    return found


@pytest.mark.parametrize(
    "latex",
    [
        "a = b + c = d.",
        r"\begin{align} a &= b + c \label{one} \\[2pt] &= d \nonumber \; . \\ \end{align}",
        r"\begin{equation}\begin{split} a ={}& b \\ & + c \\ ={}& d \end{split}\end{equation}",
        r"\begin{eqnarray*} a & = & b + \\ & & c \\ & = & d \end{eqnarray*}",
        r"\begin{multline} a = b + \\ + c = \\ = d \end{multline}",
        r"\begin{alignat}{2} a &= b + c &\quad& \text{by the rule for $x = 1$} \\ &= d && (3) \end{alignat}",
        r"\begin{aligned}[t] a &= b + c, \quad \text{since } x = 1 \\ &= d \qquad \text{(algebra)} \end{aligned}",
        r"\begin{array}{rcl} a &=& b + c \\ &=& d \end{array}",
        r"a \overset{(i)}{=} \textcolor{red}{b} + \underbrace{c}_{=1} \stackrel{\text{why}}= \boxed{d} \tag{4}",
        r"a &= b \\ &\phantom{=} + c \\ &= d \quad (x > 0)",
        r"a &= b + c \intertext{and so} &= d",
        r"a &= b + c, \\ &= d \quad \forall x",
        r"a &= b + c \\ &\quad \text{where the sum is finite} \\ &= d",
        r"a &= b + c \\ \nonumber &= d \quad (2)",
    ],
)
def test_one_chain_in_many_layouts(latex):
    assert chains(latex) == ["a|=|b+c|=|d"]


@pytest.mark.parametrize(
    "latex",
    [
        "a &= 1 & b &= 2",
        r"a &= 1 \\ b &= 2",
        r"a = 1, b = 2",
        r"a = 1 \qquad b = 2",
        r"a = 1; \; b = 2.",
        r"a = 1 \text{ and } b = 2",
        r"a = 1 \quad \text{where} \quad b = 2",
        r"a = 1 \implies b = 2",
        r"\text{Model: } a = 1 \\ \Rightarrow b = 2",
        r"\begin{gather} a = 1 \\ b = 2 \end{gather}",
        r"\begin{cases} a = 1 \\ b = 2 \end{cases}",
    ],
)
def test_two_equations(latex):
    assert chains(latex) == ["a|=|1", "b|=|2"]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"P(Z = 1) + \sum_{i=1}^n x_i", []),
        (r"a &= b \\ -c &= d", ["a|=|b", "-c|=|d"]),
        (r"a &= b \\ &- c = d", ["a|=|b-c|=|d"]),
        (r"a \le b \ne c \coloneqq d", [r"a|\leq|b|\neq|c|:=|d"]),
        (r"a \stackrel{\text{def}}{=} b", ["a|:=|b"]),
        (r"A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}", [r"A|=|\begin{pmatrix}a&b\\c&d\end{pmatrix}"]),
        (r"a &= \left( b \right. \\ &\left. + c \right) \\ &= d", [r"a|=|\left(b\right.\left.+c\right)|=|d"]),
        (r"a &= (b \\ &= c \\ &= d", ["a|=|(b|=|c|=|d"]),
        (r"a = 2 \underbrace{b + c}_{s}", ["a|=|2(b+c)"]),
        (r"a = \underbrace{b + c}_{s} + d", ["a|=|(b+c)+d"]),
        (r"x_i = 0.5, \quad i = 1, \ldots, n", ["x_i|=|0.5"]),
        (r"a = \text{bias}^2 + \text{Var}(x)", [r"a|=|\text{bias}^2+\text{Var}(x)"]),
        (r"a = <x, y>", [r"a|=|\langlex,y\rangle"]),
        (r"a &= b \\ [c] &= d", ["a|=|b", "[c]|=|d"]),
        (r"= b", ["|=|b"]),
        (r"a &= b \cdot \\ & c \\ &= d", [r"a|=|b\cdotc|=|d"]),
    ],
)
def test_sides(latex, expected):
    assert chains(latex) == expected


def test_labels_reasons_and_leads_are_kept():
    first, second = cut(tokenize(r"\label{one} a \overset{(i)}{=} b \tag{2} \\ \text{where } c = d \label{three}"))
    assert (first.labels, first.reasons) == (["one", "2"], ["(i)"])
    assert (second.labels, second.lead) == (["three"], "where")
