"""Each true claim is proved, and the slip next to it is refuted."""

import pytest

from symsml import check

N = r"\mathcal{N}"
TWO = [rf"X \sim {N}(a, s^2)", rf"Y \sim {N}(b, t^2)", r"X \perp Y"]
VECTOR = [r"\mu \in \mathbb{R}^n", r"\Sigma \in \mathbb{S}^n_{++}", rf"x \sim {N}(\mu, \Sigma)"]
SAMPLE = [r"n \ge 2", r"\sigma > 0", rf"X_1, \dots, X_n \overset{{\text{{iid}}}}{{\sim}} {N}(\mu, \sigma^2)"]
MEAN = [*SAMPLE, r"\bar{X} = \frac{1}{n} \sum_{i=1}^n X_i"]
LEVELS = [r"\sigma, \tau > 0", rf"\theta \sim {N}(\mu, \tau^2)", rf"y \mid \theta \sim {N}(\theta, \sigma^2)"]
PPCA = [
    r"W \in \mathbb{R}^{d \times k}",
    r"\sigma > 0",
    rf"z \sim {N}(0, I_k)",
    rf"x \mid z \sim {N}(Wz, \sigma^2 I_d)",
]
DIFFUSION = [
    r"a, b \in (0, 1)",
    rf"x_1 \mid x_0 \sim {N}(\sqrt{{a}} x_0, 1 - a)",
    rf"x_2 \mid x_1 \sim {N}(\sqrt{{b}} x_1, 1 - b)",
]
COIN = [r"\theta \sim \mathrm{Beta}(a, b)", r"k \mid \theta \sim \mathrm{Bin}(n, \theta)"]
COUNT = [r"\lambda \sim \mathrm{Gamma}(a, b)", r"y \mid \lambda \sim \mathrm{Poisson}(\lambda)"]
SIMPLEX = [r"\alpha \in \mathbb{R}^K", r"\theta \sim \mathrm{Dir}(\alpha)", r"s = \sum_{k=1}^K \alpha_k"]
COUNTS = [r"p \in \mathbb{R}^K", r"x \sim \mathrm{Multinomial}(n, p)"]
POISSONS = [r"X \sim \mathrm{Poisson}(a)", r"Y \sim \mathrm{Poisson}(b)", r"X \perp Y"]
GAMMAS = [r"X \sim \mathrm{Gamma}(a, c)", r"Y \sim \mathrm{Gamma}(b, c)", r"X \perp Y"]

# The claim with @ where it varies, what makes it true, what makes it false, and the givens.
# fmt: off
PAIRS = [
    (rf"D_{{KL}}({N}(\mu,\sigma^2) \| {N}(0,1)) = \frac12 (\mu^2 + \sigma^2 - 1 @ \log \sigma^2)", "-", "+", []),
    (rf"\mathrm{{KL}}({N}(\mu_1,\sigma_1^2) \| {N}(\mu_2,\sigma_2^2)) = \log \frac{{\sigma_2}}{{\sigma_1}}"
     r" + \frac{\sigma_1^2 + (\mu_1 - \mu_2)^2}{2 @^2} - \frac12", r"\sigma_2", r"\sigma_1", []),
    (rf"D_{{KL}}({N}(\tilde\mu_t, \sigma_t^2 I) \| {N}(\mu_\theta, \sigma_t^2 I))"
     r" = \frac{1}{@ \sigma_t^2} \|\tilde\mu_t - \mu_\theta\|^2", "2", "4", []),
    (rf"D_{{\mathrm{{KL}}}}\left({N}(\boldsymbol\mu, \sigma^2 \mathbf{{I}})"
     rf" \,\|\, {N}(\mathbf{{0}}, \mathbf{{I}})\right)"
     r" = \frac12 (\|\boldsymbol\mu\|^2 + k \sigma^2 - k - @ \log \sigma^2)", "k", "2 k", []),
    (rf"KL({N}(\mu, \Sigma) || {N}(0, I)) = \frac12 (\operatorname{{tr}} \Sigma + \mu^\top \mu - d @ \log \det \Sigma)",
     "-", "+", []),
    (rf"\mathrm{{KL}}({N}(\mu,\sigma^2) \| {N}(0,1)) = \mathbb{{E}}_{{z \sim {N}(\mu,\sigma^2)}}"
     r"[-\frac12 \log \sigma^2 - \frac{(z-\mu)^2}{2\sigma^2} @ \frac{z^2}{2}]", "+", "-", []),
    (rf"\mathbb{{E}}_{{z \sim {N}(\mu,\sigma^2)}}[z^2] = \mu^2 @ \sigma^2", "+", "-", []),
    (rf"\mathbb{{E}}_{{z \sim {N}(\mu,\sigma^2)}}[-\frac12 \log \sigma^2 - \frac{{(z-\mu)^2}}{{2\sigma^2}}"
     r" + \frac{z^2}{2}] = \frac12 (\mu^2 + \sigma^2 @ 1 - \log \sigma^2)", "-", "+", []),
    (rf"D_{{KL}}({N}(0, s I) \| {N}(0, I)) = \frac{{K}}{{2}} (s - 1 @ \log s)", "-", "+", []),
    (rf"D_{{KL}}({N}(z; \mu, 1) \| {N}(z; 0, 1)) = \mu^2 / @", "2", "4", []),
    (r"\operatorname{Var}(y) = \frac{a}{b} @", "+ a / b^2", "", COUNT),
    (r"\mathbb{E}[k] = \frac{n @}{a + b}", "a", "b", COIN),
    (r"\mathbb{E}[z] = @ p", "", "2", [r"z, p \in \mathbb{R}^K", r"z \sim \mathrm{Cat}(p)"]),
    (rf"x \sim {N}(m, @ I)", "s^2", "s", [r"m \in \mathbb{R}^d", r"x = m + s \epsilon", rf"\epsilon \sim {N}(0, I)"]),
    (r"\mathbb{E}[x_1 \mid x_2] = \mu_1 + \frac{\Sigma_{12}}{\Sigma_{@}} (x_2 - \mu_2)", "22", "11",
     [*VECTOR, r"n \ge 2"]),
    (r"\operatorname{Var}(X \mid X + Y) = \frac{s^2 @^2}{s^2 + t^2}", "t", "s", TWO),
    (rf"\nabla_\mu D_{{KL}}({N}(\mu,\sigma^2) \| {N}(0,1)) = @ \mu", "", "2", []),
    (rf"H({N}(\mu, \sigma^2)) = \frac12 \log(2 \pi @ \sigma^2)", "e", "", []),
    (r"\mathrm{KL}(\mathrm{Bern}(p) \| \mathrm{Bern}(q)) = p \log \frac{p}{q} @ (1-p) \log \frac{1-p}{1-q}",
     "+", "-", [r"p, q \in (0, 1)"]),
    (r"\mathrm{KL}(\mathrm{Poisson}(a) \| \mathrm{Poisson}(b)) = a \log \frac{a}{b} @", "+ b - a", "+ a - b",
     ["a, b > 0"]),
    (rf"X - Y \sim {N}(a - b, s^2 @ t^2)", "+", "-", TWO),
    (rf"\mu + \sigma \epsilon \sim {N}(\mu, @)", r"\sigma^2", r"\sigma", [r"\sigma > 0", rf"\epsilon \sim {N}(0, 1)"]),
    (rf"\sqrt{{a}} x_0 + \sqrt{{1 - a}} \epsilon \sim {N}(\sqrt{{a}} x_0, @ I)", "(1 - a)", r"\sqrt{1 - a}",
     [r"a \in (0, 1)", r"x_0 \in \mathbb{R}^d", rf"\epsilon \sim {N}(0, I_d)"]),
    (rf"w^\top x \sim {N}(w^\top \mu, w^\top @ w)", r"\Sigma", r"\Sigma^{-1}", [*VECTOR, r"w \in \mathbb{R}^n"]),
    (rf"x_1 \sim {N}(\mu_1, \Sigma_{{11}}@)", "", "^2", VECTOR),
    (r"(x - \mu)^\top @ (x - \mu) \sim \chi^2_n", r"\Sigma^{-1}", r"\Sigma", VECTOR),
    (rf"\bar{{X}} \sim {N}(\mu, \sigma^2 / @)", "n", "n^2", MEAN),
    (r"\frac{1}{\sigma^2} \sum_{i=1}^n (X_i - \bar{X})^2 \sim \chi^2_{@}", "n - 1", "n", MEAN),
    (rf"X \mid X + Y \sim {N}(\frac{{X + Y}}{{2}}, @)", r"\frac12", "1", [rf"X, Y \sim {N}(0, 1)", r"X \perp Y"]),
    (rf"y \sim {N}(\mu, \sigma^2 @ \tau^2)", "+", "", LEVELS),
    (r"\operatorname{Var}(\theta \mid y) = \frac{\sigma^2 @}{\sigma^2 + \tau^2}", r"\tau^2", r"\sigma^2", LEVELS),
    (r"\operatorname{Cov}(\theta, y) = @^2", r"\tau", r"\sigma", LEVELS),
    (r"\mathbb{E}[\theta \mid y = 0] = \frac{@^2 \mu}{\sigma^2 + \tau^2}", r"\sigma", r"\tau", LEVELS),
    (rf"\theta \mid y \sim {N}(\frac{{\sigma^2 \mu + \tau^2 y}}{{\sigma^2 + \tau^2}}, (1/\sigma^2 + 1/\tau^2)^{{@}})",
     "-1", "1", LEVELS),
    (rf"x \sim {N}(0, W W^\top + @ I_d)", r"\sigma^2", r"\sigma", PPCA),
    (r"\mathbb{E}[z \mid x] = W^\top (W W^\top + @ I)^{-1} x", r"\sigma^2", r"\sigma", PPCA),
    (rf"z \mid x \sim {N}((W^\top W + \sigma^2 I)^{{-1}} W^\top x, @ (W^\top W + \sigma^2 I)^{{-1}})",
     r"\sigma^2", r"\sigma^{-2}", PPCA),
    (rf"x_2 \mid x_0 \sim {N}(\sqrt{{a b}} x_0, @)", "1 - a b", "(1 - a)(1 - b)", DIFFUSION),
    (rf"x_1 \mid x_2, x_0 \sim {N}(\frac{{\sqrt{{b}} (1 - a) x_2 + \sqrt{{a}} (1 - b) x_0}}{{1 - a b}},"
     r" \frac{(1 - a)(1 - b)}{@})", "1 - a b", "a b", DIFFUSION),
    (r"\theta \mid k \sim \mathrm{Beta}(a + k, b + @)", "n - k", "n", COIN),
    (r"\mathbb{E}[\theta \mid k] = \frac{a + k}{a + b + @}", "n", "k", COIN),
    (r"\lambda \mid y \sim \mathrm{Gamma}(a + y, b + @)", "1", "y", COUNT),
    (r"x \sim t_\nu", None, None,
     [r"\nu > 0", r"\tau \sim \mathrm{Gamma}(\nu/2, \nu/2)", rf"x \mid \tau \sim {N}(0, 1/\tau)"]),
    (r"\operatorname{Var}(x) = \frac{\nu}{\nu - @}", "2", "1", [r"x \sim t_\nu", r"\nu > 2"]),
    (r"\mathbb{E}[x] = \frac{b}{@}", "a - 1", "a", [r"x \sim \mathrm{InvGamma}(a, b)", "a > 1"]),
    (r"\mathbb{E}[\theta_j] = \alpha_j / @", "s", "K", SIMPLEX),
    (r"\operatorname{Var}(\theta_j) = \frac{\alpha_j (s - \alpha_j)}{s^2 @}", "(s + 1)", "", SIMPLEX),
    (r"\theta \mid c \sim \mathrm{Dir}(\alpha + c)", None, None,
     [*SIMPLEX, r"c \mid \theta \sim \mathrm{Mult}(n, \theta)"]),
    (r"\operatorname{Cov}(x_i, x_j) = @ n p_i p_j", "-", "", [*COUNTS, r"i \ne j"]),
    (r"X + Y \sim \mathrm{Poisson}(a @ b)", "+", "", POISSONS),
    (r"X + Y \sim \mathrm{Gamma}(a + b, @ c)", "", "2", GAMMAS),
    (r"\frac{X}{X + Y} \sim \mathrm{Beta}(a, b)", None, None, GAMMAS),
    (r"X^2 + Y^2 \sim \chi^2_{@}", "2", "1", [rf"X, Y \sim {N}(0, 1)", r"X \perp Y"]),
    (r"\sum_{i=1}^n X_i \sim \mathrm{Bin}(@, p)", "n", "n + 1",
     [r"X_1, \dots, X_n \overset{\text{iid}}{\sim} \mathrm{Bern}(p)"]),
]

FALSE = [
    (rf"X + Y \sim {N}(a + b, s^2 + t^2)", TWO[:2]),
    (rf"X + Y \sim {N}(0, 2)", [rf"X, Y \sim {N}(0, 1)", r"\operatorname{Cov}(X, Y) = 0"]),
    (rf"X + Y + Z \sim {N}(0, 3)", [rf"X, Y, Z \sim {N}(0, 1)", r"X \perp Y", r"X \perp Z", r"Y \perp Z"]),
    (rf"X Y \sim {N}(0, 1)", [rf"X, Y \sim {N}(0, 1)", r"X \perp Y"]),
    (rf"X \sim {N}(a, a)", POISSONS),
    (r"X + Y \sim \mathrm{Poisson}(a + b)", POISSONS[:2]),
    (r"2 X \sim \mathrm{Poisson}(2 a)", POISSONS),
    (r"-X \sim \mathrm{Gamma}(a, -c)", GAMMAS),
    (r"\frac{X}{X + Y} \sim \mathrm{Beta}(b, a)", GAMMAS),
    (rf"x \sim {N}(0, 1)", [r"v \sim \mathrm{Exp}(1)", rf"x \mid v \sim {N}(0, v)"]),
    (rf"u + v \sim {N}(0, 6)", [rf"z \sim {N}(0, 1)", rf"u \mid z \sim {N}(z, 1)", rf"v \mid z \sim {N}(z, 2)"]),
    (r"\mathbb{E}[x] = 0", [r"x \sim t_1"]),
    (rf"x_2 \sim {N}(\sqrt{{a b}} x_0, 1 - a b)", DIFFUSION),
]

TRUE = [
    (r"\mathbb{E}[z] = p", [r"p \in \mathbb{R}^K", r"z \sim \mathrm{Cat}(p)"]),
    (rf"(X - \mu) / \sigma \sim {N}(0, 1)", [rf"X \sim {N}(\mu, \sigma)"]),
    (rf"D_{{KL}}({N}(0, \sigma) \| {N}(0, 1)) = \frac12 (\sigma^2 - 1 - \log \sigma^2)", []),
    (rf"a X + u \sim {N}(0, a^2 + s^2)", [rf"X \sim {N}(0, 1)"]),
    (rf"X + u \sim {N}(0, 2)", [rf"X \sim {N}(0, 1)"]),
    (rf"u + v \sim {N}(0, 6)", [rf"z \sim {N}(0, 1)", rf"u \mid z \sim {N}(z, 1)", rf"v \mid z \sim {N}(z, 1)"]),
    (rf"X + Y \sim {N}(m, v)", TWO),
    (r"2 X \sim \mathrm{Gamma}(a, 2 c)", GAMMAS),
    (r"y \ne 0", LEVELS),
    (r"\mathbb{E}[\lambda \mid y = j] > 0", COUNT),
    (r"\mathbb{E}[\sum_{i=1}^2 x_i] = (\sqrt{a} + \sqrt{a b}) \mathbb{E}[x_0]", DIFFUSION),
    (r"\mathbb{E}[\theta_j \mid z = m] = \frac{\alpha_j}{s + 1}",
     [*SIMPLEX, r"z \mid \theta \sim \mathrm{Cat}(\theta)", r"j \ne m"]),
    *[(rf"D_{{KL}}({N}(\mu, {spread}) \| {N}(0, {unit}))"
       r" = \frac12 \sum_{j=1}^J (\mu_j^2 + \sigma_j^2 - 1 - \log \sigma_j^2)", [])
      for spread, unit in [(r"\sigma^2", "1"), (r"\sigma^2", "I"),
                           (r"\sigma^2 I", "I"), (r"\mathrm{diag}(\sigma^2)", "I")]],
    (rf"D_{{KL}}({N}(\mu, \sigma^2 I) \| {N}(0, I)) = \frac12 (\|\mu\|^2 + L \sigma^2 - L - L \log \sigma^2)", []),
    (rf"D_{{KL}}({N}(\mu, 1) \| {N}(0, 1)) = \frac12 \mu^2 \log_2 e", []),
]
# fmt: on


@pytest.mark.parametrize(("claim", "right", "wrong", "given"), PAIRS)
def test_the_claim_is_proved_and_its_slip_refuted(claim, right, wrong, given):
    result = check(claim.replace("@", f" {right} "), given)
    assert result.verdict == "proved", result.reason
    if wrong is not None:
        result = check(claim.replace("@", f" {wrong} "), given)
        assert result.verdict == "refuted", result.reason
        assert result.counterexample


@pytest.mark.parametrize(("claim", "given"), FALSE)
def test_a_missing_side_condition_stops_the_proof(claim, given):
    assert check(claim, given).verdict != "proved"


@pytest.mark.parametrize(("claim", "given"), TRUE)
def test_what_a_reader_would_accept_is_not_refuted(claim, given):
    assert check(claim, given).verdict != "refuted"
