"""Steps that one edit would mend and that are no slips, each beside a like step that is one."""

import pytest

from tests.proofreading.test_context import ALARMS, statuses

RULE = "$$U_{n+1} = U_n + h f(t_n, U_n) + 2 h^2 c$$\n\nThe other scheme has\n\n"
CASES = {
    "an increment is no factor": (
        r"We have $x_{nt} = -A^{-1} g$. $$y = \frac{M}{2} \|\Delta x_{nt}\|^2 = \frac{M}{2} \|A^{-1} g\|^2$$",
        r"We have $x_{nt} = -A^{-1} g$. $$y = \frac{M}{2} \|3 x_{nt}\|^2 = \frac{M}{2} \|A^{-1} g\|^2$$",
    ),
    "a change of variables": (
        r"$$z = p(y) = p(x) \left| \frac{dy}{dx} \right|^{-1}$$",
        r"$$z = p(x) \frac{d(x^2)}{dx} = 3 x p(x)$$",
    ),
    "a value at infinity": (
        r"$$y = t^{k - 1 - n} e^{-(a + b) t} \Big|_{t=0}^{\infty} = e^{-(a + b) t} \Big|_{t=0}^{\infty}$$",
        r"$$y = (t + 2) e^{-2t} \Big|_{t=0}^{\infty} + c = c + 2$$",
    ),
    "a variant of a formula": (
        RULE + "$$U_{n+1} = U_n + h f(t_n, U_n) + 3 h^2 c$$",
        RULE + "$$y = 2 U_{n+1} = 2 U_n + 2 h f(t_n, U_n) + 3 h^2 c$$",
    ),
    "the change is the whole step": (
        r"Here $a$ is special. $$y = (a + b)^2 k + d^2 = (a + b)^2 + d^2$$",
        r"Here $a$ is special. $$y = (a + b)^2 k + k d^2 = k (a^2 + 2ab + b^2) + d^2$$",
    ),
    "a number that the text gives": (
        r"Suppose $E[X^2] = 0.5$. $$y = E[X^2] - (E[X])^2 = 0.5 - (0.5)^2$$",
        r"Suppose $E[X^2] = 0.5$. $$y = \frac{d}{dt} (3t + c + 1) = 4$$",
    ),
    "a function that is no factor": (
        r"Let $Y = X + c$ be given. $$m = \sum_y y \, p(Y = y) = \sum_y y \, p(X = y - 2c)$$",
        r"$$m = 2 a (g(u) + b) = 2 a g(u) + a b$$",
    ),
    "a symmetry of a function": (
        r"$$D(u, v) = u^2 + 3 v$$ $$y = 2 K(a, b) + D(a, a) = a^2 + 3a + 2 K(b, a)$$",
        r"$$D(u, v) = u^2 + 3 v$$ $$y = 2 K(a, b) + D(a, a) = a^2 - 3a + 2 K(a, b)$$",
    ),
    "a bound on an unknown function": (
        r"$$y = F(\frac{a + b}{2}) - c \le \frac{F(a) + F(b)}{2} - c$$",
        r"$$y = (\frac{a + b}{2})^2 - c \ge \frac{a^2 + b^2}{2} - c$$",
    ),
    "a count with a value": (
        r"Here $c$ is special. $$R = e^c \frac{x^{n+1}}{(n+1)!} = e^c \frac{x^3}{6}$$",
        r"$$R = e^c \frac{x^{2+1}}{(2+1)!} = e^c \frac{x^3}{5}$$",
    ),
    "the mean of a member": (
        r"Here $x$ is special. $$C = E[(x_s - \mu_s)(x_t - \mu_t)] = E[x_s x_t] - \mu_s \mu_t$$",
        r"Here $x$ is special. $$C = E[(x_s - E[x_s])(x_t - E[x_t])] = E[x_s x_t] + E[x_s] E[x_t]$$",
    ),
    "a letter that is no constant": (r"So $\pi \le 1/2$.", r"So $2 \pi \le 6$."),
    "another inner product": (
        r"$$y = \langle \mathbf{u}_1, \mathbf{v}_2 \rangle = \mathbf{u}_1^T A \mathbf{v}_2$$",
        r"$$y = \langle \mathbf{u}_1, \mathbf{v}_2 \rangle = 2 \mathbf{u}_1^T \mathbf{v}_2$$",
    ),
    "a shifted sum": (
        r"$$Q_j = \sum_{i \in G} Y_{i,j} Z_j + c$$ $$y = \sum_{i \in G} Y_{i-j,j} Z_j + c = Q_j$$",
        r"$$Q_j = \sum_{i \in G} Y_{i,j} Z_j + c$$ $$y = \sum_{i \in G} Y_{i,j} Z_j - c = Q_j$$",
    ),
}


@pytest.mark.parametrize(("meant", "slipped"), CASES.values(), ids=CASES)
def test_only_the_slip_raises_an_alarm(meant, slipped):
    assert statuses(meant)[-1] not in ALARMS
    assert statuses(slipped)[-1] in ALARMS


def test_a_matrix_that_is_transposed_elsewhere_is_not_taken_as_symmetric():
    text = r"$$y = u^\top A v + u^\top b = (A u)^\top v + u^\top b = #$$"
    assert statuses(text.replace("#", r"v^\top A^\top u + b^\top u"))[1] in ALARMS
    assert statuses(text.replace("#", r"u^\top b + v^\top (A u)"))[1] == "conditional"


def test_a_letter_above_a_function_is_no_exponent():
    assert statuses(r"$$y = V^\pi(s + t) = V^\pi(s) + V^\pi(t)$$")[-1] != "proved"
    assert statuses(r"$$y = a^n (s + t) = a^n s + a^n t$$")[-1] == "proved"
