"""The boundary between two Gaussian classes in any dimension d."""

from symsml import Derivation, prove

_ODDS = r"\log \frac{\pi_1}{\pi_2}"


def linear_boundary() -> Derivation:
    """g₁ - g₂ for a shared covariance: affine in x, with the normal Σ⁻¹(μ₁ - μ₂)."""
    first, second = (_distance(k, r"\Sigma") for k in (1, 2))
    given = _given(r"\Sigma", r"\Sigma")
    distances = prove(rf"g_1 - g_2 = {second} - {first} + {_ODDS}", given)
    affine = r"\left(\Sigma^{-1} (\mu_1 - \mu_2)\right)^\top \left(x - \frac{\mu_1 + \mu_2}{2}\right)"
    return Derivation([*distances.steps, (f"= {affine} + {_ODDS}", "the quadratic terms cancel")], given)


def quadratic_boundary() -> Derivation:
    """g₁ - g₂ for any two covariances, by powers of x."""
    first, second = (_distance(k, rf"\Sigma_{k}") for k in (1, 2))
    given = _given(r"\Sigma_1", r"\Sigma_2")
    logarithms = (
        rf"\log \pi_1 - \frac{{1}}{{2}} \log \det \Sigma_1 - {first}"
        rf" - \log \pi_2 + \frac{{1}}{{2}} \log \det \Sigma_2 + {second}"
    )
    constant = rf"\frac{{1}}{{2}} \log \frac{{\det \Sigma_2}}{{\det \Sigma_1}} + {_ODDS}"
    return Derivation(
        [
            *prove(f"g_1 - g_2 = {logarithms}", given).steps,
            (
                r"= -\frac{1}{2} x^\top (\Sigma_1^{-1} - \Sigma_2^{-1}) x"
                r" + (\Sigma_1^{-1} \mu_1 - \Sigma_2^{-1} \mu_2)^\top x"
                r" - \frac{1}{2} \mu_1^\top \Sigma_1^{-1} \mu_1 + \frac{1}{2} \mu_2^\top \Sigma_2^{-1} \mu_2"
                f" + {constant}",
                "collect powers of x",
            ),
        ],
        given,
    )


def _distance(k: int, sigma: str) -> str:
    return rf"\frac{{1}}{{2}} (x - \mu_{k})^\top {sigma}^{{-1}} (x - \mu_{k})"


def _given(*covariances: str) -> list[str]:
    names = ", ".join(dict.fromkeys(covariances))
    return [
        r"x, \mu_1, \mu_2 \in \mathbb{R}^d",
        rf"{names} \in \mathbb{{R}}^{{d \times d}}",
        rf"{names} \succ 0",
        r"\pi_1, \pi_2 > 0",
        *[rf"g_{k} := \log(\pi_{k} \, \mathcal{{N}}(x; \mu_{k}, {sigma}))" for k, sigma in enumerate(covariances, 1)],
    ]
