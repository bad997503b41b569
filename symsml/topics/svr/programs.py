"""The regularised risk as a quadratic program, and its dual, for symbolic m and d."""

from symsml import Derivation, minimize
from symsml.topics.svr.losses import WIDTH

_PENALTY = r"\frac{\lambda}{2} \|w\|^2"
_MEAN = r"\frac{1}{m} \sum_{i=1}^m"
_DATA = (
    r"x_i \in \mathbb{R}^d",
    r"w \in \mathbb{R}^d",
    r"\lambda > 0",
    WIDTH,
    r"\xi_i := y_i - \langle w, x_i \rangle",
)
_RISK = rf"J := {_MEAN} \max(0, |\xi_i| - \epsilon) + {_PENALTY}"
_SPLIT = rf"J = {_MEAN} \left(\max(0, \xi_i - \epsilon) + \max(0, -\xi_i - \epsilon)\right) + {_PENALTY}"
_WEIGHTED = rf"\sum_{{i=1}}^m \left(\alpha_i (\xi_i - \epsilon) + \alpha_i^* (-\xi_i - \epsilon)\right) + {_PENALTY}"
_COMBINATION = r"\sum_{i=1}^m (\alpha_i - \alpha_i^*) x_i"
_DUAL = (
    r"\sum_{i=1}^m y_i (\alpha_i - \alpha_i^*) - \epsilon \sum_{i=1}^m (\alpha_i + \alpha_i^*)"
    rf" - \frac{{1}}{{2 \lambda}} \left\|{_COMBINATION}\right\|^2"
)


def quadratic_program() -> Derivation:
    """The risk J is the program's objective at the least slacks, and no feasible slacks do better."""
    return Derivation(
        [
            (_SPLIT, "the least slacks"),
            (rf"\le {_MEAN} (\nu_i + \nu_i^*) + {_PENALTY}", "any feasible slacks"),
        ],
        [
            *_DATA,
            _RISK,
            r"\nu_i \ge \xi_i - \epsilon",
            r"\nu_i^* \ge -\xi_i - \epsilon",
            r"\nu_i \ge 0",
            r"\nu_i^* \ge 0",
        ],
    )


def weak_duality() -> Derivation:
    """Multipliers in [0, 1/m] give a lower bound on the risk: the Lagrangian, with the slacks minimised out."""
    return Derivation(
        [(_SPLIT, "the least slacks"), (rf"\ge {_WEIGHTED}", "term by term")],
        [*_DATA, _RISK, r"0 \le \alpha_i \le \frac{1}{m}", r"0 \le \alpha_i^* \le \frac{1}{m}"],
    )


def dual_weights() -> Derivation:
    """The w that minimises that bound."""
    return minimize("L", wrt="w", given=[*_DATA, f"L := {_WEIGHTED}"])


def dual() -> Derivation:
    """The dual objective: the bound's value at that w, and its least."""
    square = rf"\frac{{\lambda}}{{2}} \left\|w - \frac{{1}}{{\lambda}} {_COMBINATION}\right\|^2"
    return Derivation(
        [(f"L = {_DUAL} + {square}", "complete the square"), (rf"\ge {_DUAL}", "equal at the minimiser")],
        [*_DATA, f"L := {_WEIGHTED}"],
    )
