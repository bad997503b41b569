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


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a = b \; (3)", ["a|=|b"]),
        (r"a = 2x ~~~ (2.1)", ["a|=|2x"]),
        (r"6 = 2\,(3)", [r"6|=|2\,(3)"]),
        (r"a = \log\;(2)", [r"a|=|\log\,(2)"]),
        (r"(1) \quad a = b", ["a|=|b"]),
        (r"1) \; a = b", ["a|=|b"]),
        (r"a = b \text{ (by } c = 1)", ["a|=|b", "c|=|1"]),
        (r"a &= b \quad c = d \\ &= e", ["a|=|b|=|e", "c|=|d"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a|=|b|=|e", "c|=|d|=|f"]),
        (r"a &= b \quad \text{(why)} \\ &+ c \\ &= d", ["a|=|b+c|=|d"]),
        (r"a &= b + && \text{why} \\ & c \\ &= d", ["a|=|b+c|=|d"]),
        (r"a &= b \\ &\hookrightarrow + c", ["a|=|b+c"]),
        (r"x &= y \\ a + b \\ &= c", ["x|=|y", "a+b|=|c"]),
        (r"& x \\ &= y \\ & a + b \\ &= c", ["x|=|y", "a+b|=|c"]),
        (r"a &= b \\ &\vdots \\ &= c", ["a|=|b|=|c"]),
        (r"a = b \\ c", [r"a|=|b\qquadc"]),
        (r"a &= \left( b \right. \\ &\left. c \right) = d", [r"a|=|\left(b\right.\left.c\right)|=|d"]),
        (r"\left\{\begin{aligned} x + y &= 1 \\ x - y &= 2 \end{aligned}\right.", ["x+y|=|1", "x-y|=|2"]),
        (r"x + 1 = 2 \quad \rightarrow \quad x = 1", ["x+1|=|2", "x|=|1"]),
        (r"3 \leqq 2 \xlongequal{a} 2 \lesssim 4 \nleq 5", [r"3|\leq|2|=|2|\lesssim|4|\nleq|5"]),
        (r"X \overset{d}{=} Y \mathop{=}\limits^{\text{def}} Z", [r"X|\overset{d}{=}|Y|:=|Z"]),
        (r"a = 1,200 + 300 ＝ 1,500。", ["a|=|1,200+300|=|1,500"]),
        (r"<x, y> = \big< y, x \big>", [r"\langlex,y\rangle|=|\langley,x\rangle"]),
        (r"P(X &= x) = a \\ &= b", ["P(X=x)|=|a|=|b"]),
        (r"f(x &= a \\ &= b)", ["f(x|=|a|=|b)"]),
        (r"a = b \hspace{2pt} c \hspace{1cm} d = e", ["a|=|bc", "d|=|e"]),
        ("2⁻¹ = x⁽ⁱ⁺¹⁾", ["2⁻¹|=|x⁽ⁱ⁺¹⁾"]),
        (r"I = ]0, 1[, J = [0, 1[", ["I|=|(0,1)", "J|=|[0,1)"]),
    ],
)
def test_no_line_is_glued_to_the_wrong_neighbour(latex, expected):
    assert chains(latex) == expected


def conditions(latex):
    """The first side of each statement, with the first sides of its conditions."""
    found = cut(tokenize(latex))
    attached = [condition for chain in found for condition in chain.conditions]
    assert all(chain.is_condition == any(chain is each for each in attached) for chain in found)
    statements = [chain for chain in found if not chain.is_condition]
    return {render(chain.sides[0]): [render(each.sides[0]) for each in chain.conditions] for chain in statements}


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"x^2 \le x \text{ for } 0 \le x \le 1", {"x^2": ["0"]}),
        (r"x^2 \le x \quad \text{for $0 \le x \le 1$}", {"x^2": ["0"]}),
        (r"x^2 \le x, \; 0 \le x \le 1", {"x^2": ["0"]}),
        (r"x^2 \le x \quad for \; x < 1, x > 0", {"x^2": ["x", "x"]}),
        (r"a_{ij} = 0 \; (i \ne j), \quad a_{ii} = 1", {"a_{ij}": ["i"], "a_{ii}": []}),
        (r"x_i = 1, y_i = 2, \; i = 1, \dots, n", {"x_i": ["i"], "y_i": ["i"]}),
        (r"f = 1 \text{ if } x > 0, \quad g = 2 \text{ if } y < 0", {"f": ["x"], "g": ["y"]}),
        (r"\forall x, y \in X, \quad f(x) \le f(y)", {"f(x)": ["x, y"]}),
        (r"\forall x \quad f(x) = 0", {"f(x)": ["x"]}),
        (r"\forall k, a_k = b_k", {"a_k": ["k"]}),
        (r"\text{if } x > 0 \text{ then } |x| = x", {"|x|": ["x"]}),
        (r"a &= b \quad \text{for } x > 0 \\ &= c", {"a": ["x"]}),
        (r"a &= x && x > 0 \\ &= c && (\text{by } y = 1)", {"a": ["x"]}),
        (r"a = b \\ \text{for } i = 1, \dots, n", {"a": ["i"]}),
        (r"a = n \qquad n \text{ even}", {"a": [r"n \text{ even}"]}),
        (r"\min_x \quad & f \\ \text{s.t.} \quad & Ax = b \\ & x \ge 0", {r"\min_x f": ["Ax", "x"]}),
        (r"\min_x f \quad s.t. \quad Ax = b", {r"\min_x f": ["Ax"]}),
        (r"a = b \text{ where } b > 0 \text{ and } c = d", {"a": ["b"], "c": []}),
        (r"n = 10, \; m = 1,200", {"n": [], "m": []}),
        (r"x > 0, y > 0", {"x": [], "y": []}),
        (r"a = b, \quad a^2 \le b^2", {"a": [], "a^2": []}),
        (r"a = b \quad \text{for } c := d", {"a": [], "c": []}),
        (r"a = P\,(X > 0)", {"a": []}),
    ],
)
def test_conditions_are_chains_of_their_own(latex, expected):
    assert conditions(latex) == expected


def test_an_arrow_leads_the_next_chain():
    assert [chain.lead for chain in cut(tokenize(r"x^2 = 4 \overset{x>0}{\implies} x = 2"))] == ["", r"\implies"]


def test_the_sides_share_the_tokens_of_their_formula():
    tokens = tokenize("a + b = c")
    (chain,) = cut(tokens)
    kept = [token for side in chain.sides for token in side]
    assert kept and {*map(id, kept)} <= {*map(id, tokens)}
