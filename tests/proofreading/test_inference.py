"""What a step needs that the text leaves unsaid. Each true step is proved, and the false step beside it is not."""

import pytest

from tests.proofreading.test_context import ALARMS, report, statuses

BREAK = "\n\n"
INFERRED = {
    "a substitution in notation that is not understood": (
        r"Let $r = a \oplus b$. Then $$y = \mathrm{mix}(r) + c = c + \mathrm{mix}(a \oplus #)$$",
        "b",
        "c",
    ),
    "a command that stands as a symbol": (r"$$y = (\rate + b)^2 = \rate^2 # 2 b \rate + b^2$$ $$\rate = c$$", "+", "-"),
    "a command that acts as a font": (r"$$y = \vv{a} + \vv{b} + \vv{a} = 2 \vv{#} + \vv{b}$$", "a", "b"),
    "a command that ends rows": (r"$$a = b, \eol$$ $$y = c + c = # c. \eol$$", "2", "3"),
    "e as an array": (r"$$y = (e + u)^T (e + u) = e^T e # 2 e^T u + u^T u$$", "+", "-"),
    "the root of a matrix": (r"$$y = \|S^{1/2} u\|^2 + u^\top S u = # u^\top S u$$", "2", "3"),
    "an approximation that is exact": (r"$$y = (a + b)^2 \approx a^2 # 2ab + b^2$$", "+", "-"),
    "the counts of two sums": (r"$$y = \sum_i \sum_j (a_i + b_j) = \sum_j \sum_i (b_j # a_i)$$", "+", "-"),
    "a function without its arguments": (r"Let $f(t) = t^3$. Then $$\frac{\partial f}{\partial t} = # t^2$$", "3", "2"),
    "a member of a set that plays no part": (
        r"Let $u \in \operatorname{dom} f$. $$y = u^\top (u + v) = u^\top u # u^\top v$$",
        "+",
        "-",
    ),
    "sets as events": (r"$$S = (A \cap B) \cup (A \cap C) = A \cap (B # C)$$", r"\cup", r"\cap"),
    "a count that grows": (r"$$y = 3n^2 + n = O(n#)$$", "^2", ""),
    "a step that shrinks": (r"$$y = (1 + h)^2 = 1 + 2h + O(h^#)$$", "2", "3"),
    "the sizes of a normal density": (
        r"$$y = \mathcal{N}(\mathbf{u} \mid \mathbf{m}, \mathbf{S}) = "
        r"\mathcal{N}(\mathbf{m} \mid #\mathbf{u}, \mathbf{S})$$",
        "",
        "2",
    ),
    "a domain that is no definition": (r"Let dom $f = R^n$. $$y = 2 f(x) - f(x) = # f(x)$$", "", "2"),
    "a value at a defined point": (
        r"Let $m_1 = 2a$. $$G(w) = (w - a)^2$$ $$G(m_1) = m_1^2 / 4$$ $$y = G(3a) = # a^2$$",
        "4",
        r"\frac{9}{4}",
    ),
    "a subject after the index of a for all": (
        r"Here $r_i > 0$ for all $i$ and $p_i$ are positive weights. $$y = |p_i| = # p_i$$",
        "",
        "-",
    ),
    "doubled bars": (r"$$y = \left|\left| 2 u \right|\right|^2 = # u^\top u$$", "4", "2"),
    "a standard deviation by name": (r"$$y = SD(X)^2 = # \operatorname{Var}(X)$$", "", "2"),
    "a font that ends with its operator": (r"$$y = \mathop{\rm tr} (A + A) = # \operatorname{tr} A$$", "2", "3"),
    "the later of two cases": (r"Suppose $a = b$. Now suppose $a \ne b$. $$y = \frac{a - b}{b - a} = #$$", "-1", "1"),
}


@pytest.mark.parametrize(("text", "right", "wrong"), INFERRED.values(), ids=INFERRED)
def test_the_true_step_alone_is_proved(text, right, wrong):
    def links(gap):
        findings = report(text.replace("#", gap)).findings
        return [each.judgement.status for each in findings if each.judgement.status != "assumed"]

    assert set(links(right)) == {"proved"}
    assert set(links(wrong)) - {"proved"}


def test_a_name_may_be_explained_just_after_its_display():
    text = r"$$y = (a + b)^2 = s + 2ab$$" + "\n\n#Here we let $s = a^2 + b^2$."
    assert statuses(text.replace("#", ""))[1] == "proved"
    assert statuses(text.replace("#", "# Another topic\n\n"))[1] != "proved"


def test_opposite_hypotheses_prove_nothing():
    text = r"Suppose $a > 0$ or suppose $a \le 0$. Then $$y = |a| + a = 3a$$"
    assert statuses(text)[-1] != "proved"


def test_an_index_that_the_step_fixes_is_not_summed_in_a_definition():
    text = r"$$H = \sum_{k \ne g} (v_k - v_g)^2$$ $$\frac{\partial H}{\partial v_g} = # \sum_{k \ne g} (v_k - v_g)$$"
    assert statuses(text.replace("#", "-2"))[-1] not in ALARMS
    assert statuses(text.replace("#", "2"))[-1] != "proved"


@pytest.mark.parametrize("row", [r"r^2 &= a. \label{e}", r"r^2 &= a, \label{e} \\ s^2 &= b"])
def test_a_label_after_punctuation_names_its_own_row(row):
    text = rf"# One{BREAK}Assume $$\begin{{aligned}} {row} \end{{aligned}}$${BREAK}# Two{BREAK}"
    text += r"By #, $$y = r^2 + 1 = a + 1$$"
    assert statuses(text.replace("By #", r"By \eqref{e}"))[-1] == "proved"
    assert statuses(text.replace("By #", r"By \eqref{other}"))[-1] != "proved"


def test_a_cited_definition_makes_a_second_formula_a_claim():
    text = rf"# One{BREAK}$$m = (a + b)^2 \label{{e}}$${BREAK}# Two{BREAK}By \eqref{{e}}, $$m = a^2 @ 2ab + b^2$$"
    assert statuses(text.replace("@", "+"))[-1] == "proved"
    assert statuses(text.replace("@", "-"))[-1] in ALARMS


def test_an_old_definition_that_does_not_fit_costs_no_proof():
    text = rf"# One{BREAK}Let $\mu = \frac{{1}}{{D}} \sum_{{k=1}}^D x_k$.{BREAK}# Two{BREAK}"
    text += r"Let $x_t \in \mathbb{R}^d$, and assume $x_t^\top g \ge \mu \|x_t\|^2$."
    text += r"$$y = \|x_t\|^2 - x_t^\top g \le (1 @ \mu) \|x_t\|^2$$"
    assert statuses(text.replace("@", "-"))[-1] == "proved"
    assert statuses(text.replace("1 @", "-1 -"))[-1] != "proved"


def test_a_bound_for_any_point_is_used_at_an_iterate():
    text = r"# $f(x) \ge 2 g(x)$. Hence $$y = f(x_t) + c \ge 2 g(x_t) + c$$"
    assert statuses(text.replace("#", "It follows that"))[-1] == "proved"
    assert statuses(text.replace("#", "Let $x = 0$. It follows that"))[-1] != "proved"


def test_the_variable_of_a_proportion_is_no_other_member():
    text = r"$$q(x_{t-1} \mid x_0) \propto e^{-(x_{t-1} - x_0)^2} \propto e^{-x_{t-1}^2 # 2 x_0 x_{t-1}}$$"
    assert statuses(text.replace("#", "+"))[-1] == "proved"
    assert statuses(text.replace("#", "-"))[-1] != "proved"


@pytest.mark.parametrize(
    "rest",
    [
        r"\text{cst}",
        r"\text{constants}",
        r"\text{terms that are small}",
        r"\mathrm{O}(t)",
        r"\tilde{O}(t)",
        "O_p(t)",
        "c",
    ],
)
def test_two_unnamed_remainders_do_not_cancel(rest):
    text = rf"Let $$g = x^2 + {rest}$$ and $$h = y^2 + {rest}.$$ Then $$g - h = x^2 - y^2.$$"
    assert (statuses(text)[-1] == "proved") == (rest == "c")


@pytest.mark.parametrize("law", [r"\mathrm{Gaussian}", r"\mathcal{N}"])
def test_a_stated_parameter_holds_for_each_spelling_of_a_law(law):
    text = rf"Let $X \sim {law}(m, s)$, with standard deviation $s$. $$y = 2 \operatorname{{Var}}(X) = 2 s#$$"
    assert statuses(text.replace("#", "^2"))[-1] == "proved"
    assert statuses(text.replace("#", ""))[-1] != "proved"


def test_a_true_given_costs_no_proof():
    given = r"<!-- symsml: given \log p(y) = -\frac{1}{2} t y^2 -->" + BREAK
    text = r"$$\log p(y) = -\frac{1}{2} t y^2$$ $$\frac{\partial \log p(y)}{\partial t} = # \frac{1}{2} y^2$$"
    assert statuses(given + text.replace("#", "-"))[-1] == "proved"
    assert statuses(given + text.replace("#", ""))[-1] != "proved"


def test_a_given_that_leaves_a_step_undefined_is_not_left_out():
    assert statuses(r"<!-- symsml: given a = b + 0 a -->" + BREAK + r"$$y = \frac{a - b}{a - b} = 1$$")[-1] != "proved"


def test_a_matrix_of_zeros_is_no_new_name():
    text = r"$$\nabla g(\mathbf{S}) = \mathbf{O}$$ Thus $$\mathbb{E}[\nabla g(\mathbf{S})] = \mathbf{O}$$"
    assert ALARMS.isdisjoint(statuses(text))


@pytest.mark.parametrize(
    "text",
    [
        # The repair is sought in the reading in which the step failed.
        r"Let $X$ and $Y$ be scalars. $$y = \sum_s (X + Y)(s) P(s) = \sum_s (X(s) P(s) @ Y(s) P(s))$$",
        # A law ties its symbol to its parameters.
        r"Let $h \sim N(0, c)$ and $u \sim N(0, d)$. $$y = a^2 \mathrm{Var}(h) + \mathrm{Var}(u) = c a^2 @ d$$",
        rf"# One{BREAK}$$v = F h + c + u + d k$${BREAK}# Two{BREAK}Let $h = 2 g s$. $$v = F (2 g s) @ c + u + d k$$",
    ],
)
def test_a_wrong_sign_is_found(text):
    assert statuses(text.replace("@", "+"))[-1] == "proved"
    assert statuses(text.replace("@", "-"))[-1] in ALARMS


def test_a_superscript_counts_only_in_sections_that_use_it_so():
    text = rf"We go by $w^{{t+1}} = w^t - g$.{BREAK}@ $$\frac{{d}}{{dw}} (3 w^2) = 6 w$$"
    assert statuses(text.replace("@", f"# Two{BREAK}"))[-1] == "proved"
    assert statuses(text.replace("@", ""))[-1] != "proved"
