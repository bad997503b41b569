"""A mix of LaTeX and SymPy as LaTeX alone: the SymPy symbols' shapes, assumptions and laws become givens."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import UndefinedFunction
from sympy.stats.rv import RandomSymbol

from symsml.elaboration.reading import read, read_term
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.symbolic.names import Owner, latex_names, law_of, owners
from symsml.symbolic.printing import Printer, refusal
from symsml.symbolic.ranges import reversible
from symsml.syntax.parser import parse
from symsml.terms import LAWS, Term

_CONSTANTS = ("e", "I", r"\pi")
# In each group, the first assumption that holds says it all.
_ASSUMPTIONS = (
    {"zero": "= 0", "positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0", "nonpositive": r"\le 0"}
    | {"nonzero": r"\ne 0"},
    {"even": r"\text{ even}", "odd": r"\text{ odd}"},
)
# For each law of `sympy.stats`, ours and its parameters.
_LAWS: dict[str, tuple[str, Callable[..., tuple[Any, ...] | None]]] = {
    "NormalDistribution": ("normal", lambda mean, deviation: (mean, deviation**2)),
    "UniformDistribution": ("uniform", lambda low, high: (low, high)),
    "ExponentialDistribution": ("exponential", lambda rate: (rate,)),
    "GammaDistribution": ("gamma", lambda shape, scale: (shape, 1 / scale)),
    "ChiSquaredDistribution": ("chi_squared", lambda k: (k,)),
    "BetaDistribution": ("beta", lambda a, b: (a, b)),
    "LaplaceDistribution": ("laplace", lambda location, scale: (location, scale)),
    "BernoulliDistribution": ("bernoulli", lambda p, *values: (p,) if values == (1, 0) else None),
    "BinomialDistribution": ("binomial", lambda n, p, *values: (n, p) if values == (1, 0) else None),
    "PoissonDistribution": ("poisson", lambda rate: (rate,)),
}


class Transcript(NamedTuple):
    """`symbols` gives the SymPy object behind each name; a family's name ends in `_`, and a function's in `(`."""

    texts: tuple[str, ...]
    given: tuple[str, ...]
    symbols: dict[str, Any]


def transcribe(items: Sequence[object], given: Iterable[object]) -> Transcript:
    everything = [item if isinstance(item, str) else _expression(item) for item in (*items, *given)]
    try:
        names = latex_names([owner for item in everything if not isinstance(item, str) for owner in owners(item)])
        transcript = _transcript(printer := Printer(names), everything, len(items))
        if printer.in_doubt and (indices := _reversible_indices(everything, printer, transcript.given)):
            return _transcript(Printer(names, indices), everything, len(items))
    except RecursionError:
        raise ReadError("the SymPy expression is nested too deeply") from None
    return transcript


def _reversible_indices(items: list[Any], printer: Printer, given: Sequence[str]) -> set[str]:
    """Those of the indices in doubt whose limits the givens do not keep in order."""
    found: set[str] = set()
    for item in (item for item in items if not isinstance(item, str)):
        try:
            if isinstance(item, sp.Expr | sp.MatrixBase):
                folds = reversible(*read_term(printer(item), given))
            else:
                problem = read(printer(item), given)
                folds = reversible(problem.claim, problem.hypotheses)
        except (ReadError, ShapeError, Undecided):
            return printer.in_doubt
        found |= {fold.index.name for fold in folds}
    # The reader may have renamed an index that is also free.
    return found if found <= set(printer.names.values()) else printer.in_doubt


def _transcript(printer: Printer, everything: list[Any], count: int) -> Transcript:
    """The first `count` are the items, and the rest the givens."""
    names, texts = printer.names, [item if isinstance(item, str) else printer(item) for item in everything]
    in_latex = [item for item in everything[count:] if isinstance(item, str)]
    declarations: dict[Owner, list[str]] = {}
    # Declaring a matrix or a law can bring in more symbols.
    while pending := [owner for owner in printer.free if owner not in declarations]:
        declarations |= {owner: _declare(printer, owner, in_latex) for owner in pending}
    facts = [fact for found in declarations.values() for fact in found]
    facts += [rf"{names[index]} \ge 0" for index in printer.from_zero]
    facts += _independence(printer, everything[count:])
    symbols = {
        name + ("_" if isinstance(owner, tuple) else "(" if isinstance(owner, UndefinedFunction) else ""): owner
        for owner, name in names.items()
    }
    return Transcript(tuple(texts[:count]), tuple(dict.fromkeys([*facts, *texts[count:]])), symbols)


def _expression(item: object) -> Any:
    if isinstance(item, bool | sp.logic.boolalg.BooleanAtom):
        raise ReadError(
            f"got a bare {item}: Python or SymPy has already decided it. "
            "Write Eq(left, right, evaluate=False), and likewise Le, Lt, Ge, Gt and Ne"
        )
    if isinstance(item, sp.Basic | sp.MatrixBase | int | float):
        return sp.sympify(item, strict=True)
    raise ReadError(f"expected LaTeX or SymPy, not {type(item).__name__}")


def _independence(printer: Printer, given: list[Any]) -> list[str]:
    """Variables that `sympy.stats` made with laws of their own are independent, unless a given relates two of them."""
    drawn = {owner: printer.names[owner] for owner in printer.free if law_of(owner)[0]}
    for item in given:
        if sum(_is_mentioned(name, [item]) if isinstance(item, str) else item.has(o) for o, name in drawn.items()) > 1:
            return []
    return [rf"{', '.join(drawn.values())} \text{{ independent}}"] if len(drawn) > 1 else []


def _reading(name: str, given: list[str]) -> Term | None:
    """What the LaTeX givens alone make of a name. Their faults are reported when the whole is read."""
    with suppress(ReadError, ShapeError, Undecided):
        return read_term(name, given)[0]
    return None


def _is_mentioned(name: str, given: list[str]) -> bool:
    with suppress(ReadError):
        return any(parse(name).names <= parse(text).names for text in given)
    return False


def _declare(printer: Printer, owner: Owner, in_latex: list[str]) -> list[str]:
    name, arity = printer.names[owner], printer.free[owner]
    if isinstance(owner, UndefinedFunction):
        if set(owner.default_assumptions.items()) - set(sp.Symbol("x", real=True).assumptions0.items()):
            raise ReadError(f"can't read the assumptions of the function {owner}")
        arguments = printer.domains[owner]
        spaces = [_space(printer, each) for each in arguments]
        if arity > 1 and not any(each.is_Matrix for each in arguments):
            spaces = [rf"\mathbb{{R}}^{{{arity}}}"]
        domain = r" \times ".join(spaces)
        return [] if _is_mentioned(name, in_latex) else [rf"{name}: {domain} \to \mathbb{{R}}"]
    symbol = owner[0] if isinstance(owner, tuple) else owner
    if arity:
        letters = [letter for letter in "ijklrsab" if letter not in printer.names.values()]
        if len(letters) < arity:
            raise ReadError(f"no letter is left for the indices of {name}")
        name += f"_{{{','.join(letters[:arity])}}}"
    facts = []
    if isinstance(symbol, RandomSymbol) and (
        law_of(symbol)[0] or not ((term := _reading(name, in_latex)) and term.random)
    ):
        facts = _randomness(printer, symbol, name)
    if isinstance(symbol, sp.MatrixSymbol):
        return [rf"{name} \in {_space(printer, symbol)}", *facts]
    plain = symbol.symbol if isinstance(symbol, RandomSymbol) else symbol
    facts += _assumptions(plain, name)
    is_left_to_latex = _is_mentioned(printer.names[owner], in_latex) and name not in _CONSTANTS
    if is_left_to_latex or plain.is_integer or owner in printer.indices:
        return facts
    return [rf"{name} \in \mathbb{{R}}", *facts]


def _space(printer: Printer, value: Any) -> str:
    if not value.is_Matrix:
        return r"\mathbb{R}"
    extent = r" \times ".join(map(printer, value.shape[:1] if value.cols == 1 else value.shape))
    return rf"\mathbb{{R}}^{{{extent}}}"


def _assumptions(symbol: Any, name: str) -> list[str]:
    stated = symbol.assumptions0
    chosen = [next((key for key in group if stated.get(key)), "real") for group in _ASSUMPTIONS]
    kept = dict.fromkeys(["real", *chosen, "integer" if stated.get("integer") else "real"], True)
    if not stated.items() <= sp.Symbol("x", **kept).assumptions0.items():
        raise refusal(symbol, "only the assumptions real, integer, even, odd and a sign are understood")
    facts = [f"{name} {group[key]}" for group, key in zip(_ASSUMPTIONS, chosen, strict=True) if key in group]
    return [rf"{name} \in \mathbb{{Z}}", *facts] if "integer" in kept else facts


def _randomness(printer: Printer, symbol: Any, name: str) -> list[str]:
    kind, arguments = law_of(symbol)
    if not kind:
        return [rf"{name} \text{{ random}}"]
    law, convert = _LAWS.get(kind, ("", lambda *_: None))
    parameters = convert(*arguments)
    if parameters is None or any(parameter.has(RandomSymbol) for parameter in parameters):
        raise refusal(symbol, f"its {kind} is not supported")
    return [rf"{name} \sim {LAWS[law].latex}({', '.join(map(printer, parameters))})"]
