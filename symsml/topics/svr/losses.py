"""A convex piecewise-linear loss as a linear program."""

from collections.abc import Iterable
from itertools import combinations, product
from typing import Any, NamedTuple

import sympy as sp

from symsml import Derivation, DerivationError, check

LOSS, WIDTH = r"\max(0, |\xi| - \epsilon)", r"\epsilon \ge 0"
_XI, _MOST_PIECES = sp.Symbol("xi"), 16


class LinearProgram(NamedTuple):
    """Minimise `objective` over `slacks` under `constraints`, all SymPy. `derivation` shows that this is the loss."""

    slacks: list[Any]
    objective: Any
    constraints: list[Any]
    derivation: Derivation


def insensitive_loss() -> Derivation:
    """The ε-insensitive loss by cases is max(0, |ξ| - ε)."""
    cases = (
        r"\begin{cases} \xi - \epsilon & \text{if } \xi > \epsilon \\ -\xi - \epsilon & \text{if } \xi < -\epsilon \\ "
        r"0 & \text{otherwise} \end{cases}"
    )
    return Derivation([(f"{cases} = {LOSS}", "the distance from the tube")], [WIDTH])


def linear_program(loss: str = LOSS, given: Iterable[str] = (WIDTH,)) -> LinearProgram:
    r"""For a loss in `\xi`, in LaTeX, built from affine terms by max, absolute values, sums and factors ≥ 0.

    If the loss is the sum of two positive parts, they get the slacks ν and ν*; otherwise ν bounds all its pieces.
    """
    given = list(given)
    value = Derivation([loss, loss], given).result
    if not value.has(_XI) or value.has(sp.Symbol("nu"), sp.Symbol(r"\nu^*")):
        raise DerivationError(r"the loss must be a function of \xi, and leave the name \nu to the slacks")
    pieces = sorted(_pieces(value, given), key=lambda piece: (piece != 0, piece.coeff(_XI).could_extract_minus_sign()))
    groups = [[sp.S.Zero, piece] for piece in pieces if piece != 0]
    is_split = len(groups) == 2 and check(f"{loss} = {' + '.join(map(_largest, groups))}", given)
    bounds = dict(zip((r"\nu", r"\nu^*"), groups if is_split else [pieces], strict=False))
    minima = [
        r"\min_{\substack{" + r" \\ ".join(rf"{name} \ge {_latex(piece)}" for piece in group) + "}} " + name
        for name, group in bounds.items()
    ]
    maxima = list(map(_largest, bounds.values()))
    derivation = Derivation(
        [
            *[
                (rf"{a} \cdot {b} = 0", "one least slack is zero")
                for a, b in combinations(maxima, 2)
                if check(rf"{a} \cdot {b} = 0", given)
            ],
            (f"{loss} = {' + '.join(maxima)}", "its affine pieces"),
            (f"= {' + '.join(minima)}", "a maximum is the least upper bound"),
        ],
        given,
    )
    slacks = [sp.Symbol("nu"), sp.Symbol(r"\nu^*")][: len(bounds)]
    constraints = [
        sp.Ge(s, piece, evaluate=False) for s, group in zip(slacks, bounds.values(), strict=True) for piece in group
    ]
    return LinearProgram(slacks, sp.Add(*slacks), constraints, derivation)


def _pieces(loss: Any, given: list[str]) -> list[Any]:
    """Affine functions of ξ whose maximum is the loss."""
    factor, rest = loss.as_independent(_XI, as_Add=False)
    if _is_affine(loss):
        found = [loss]
    elif isinstance(loss, sp.Abs) and _is_affine(loss.args[0]):
        found = [loss.args[0], -loss.args[0]]
    elif isinstance(loss, sp.Max):
        found = [piece for part in loss.args for piece in _pieces(part, given)]
    elif loss.is_Add:
        found = _pieces(loss.args[0], given)
        found = list(map(sum, product(found, _pieces(sp.Add(*loss.args[1:]), given))))
    elif factor != 1 and check(rf"{sp.latex(factor)} \ge 0", given):
        found = [factor * piece for piece in _pieces(rest, given)]
    else:
        raise DerivationError(f"{loss} could not be shown to be convex and piecewise linear in xi")
    pieces = list(dict.fromkeys(sp.collect(sp.expand(piece), _XI) for piece in found))
    if len(pieces) > _MOST_PIECES:
        raise DerivationError(f"the loss has more than {_MOST_PIECES} pieces")
    return pieces


def _is_affine(term: Any) -> bool:
    return bool(term.is_polynomial(_XI) and sp.degree(term, _XI) <= 1)


def _latex(piece: Any) -> str:
    """With ξ first."""
    rest, slope = piece.as_independent(_XI, as_Add=True)
    return str(sp.latex(sp.Add(slope, rest, evaluate=False), order="none") if slope and rest else sp.latex(piece))


def _largest(pieces: list[Any]) -> str:
    return rf"\max({', '.join(map(_latex, pieces))})" if pieces[1:] else _latex(pieces[0])
