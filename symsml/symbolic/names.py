"""SymPy's names in LaTeX, and back. Two different SymPy symbols never share a name."""

import re
from collections.abc import Iterator
from itertools import count
from string import ascii_uppercase
from typing import Any

from sympy import Dummy, IndexedBase, MatrixSymbol, Symbol
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.stats.rv import RandomSymbol

from symsml import terms
from symsml.elaboration import read_term
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.symbolic.classes import IndexedMatrix, RandomIndexed
from symsml.syntax.vocabulary import GREEK

# A symbol, a matrix or random symbol, an undefined function, or an `IndexedBase` or other family in a 1-tuple.
Owner = Any
_SIMPLE = re.compile(r"(\\?[A-Za-z]+|\w)(?:_?([1-9][0-9]*|0)|_\{([1-9][0-9]*|0)\})?")


def owners(node: Any) -> Iterator[Owner]:
    """What needs a name, in the order of appearance."""
    if isinstance(node, IndexedBase):
        yield (node,)
    elif isinstance(node, RandomIndexed | IndexedMatrix):
        yield (node.args[0],)
        for part in (*getattr(node, "shape", ()), *node.args[1:]):
            yield from owners(part)
    elif isinstance(node, Symbol | MatrixSymbol | RandomSymbol):
        yield node
        for part in (*getattr(node, "shape", ()), *law_of(node)[1]):
            yield from owners(part)
    else:
        yield from [node.func] if isinstance(node, AppliedUndef) else []
        for part in node.args:
            yield from owners(part)


def law_of(symbol: Any) -> tuple[str, tuple[Any, ...]]:
    """The class name and the parameters of a random symbol's law, if it has one."""
    space = symbol.pspace if isinstance(symbol, RandomSymbol) else None
    if space is None or not space.args:
        return "", ()
    law = getattr(space, "distribution", space)
    return type(law).__name__, tuple(law.args)


def latex_names(found: list[Owner]) -> dict[Owner, str]:
    """Each gets its natural name if that is free, and otherwise an upright word."""
    names: dict[Owner, str] = {}
    # `x_1` would be an entry of the vector or a member of the family x.
    holders = {_natural(_name(o)) for o in found if isinstance(o, tuple | MatrixSymbol)}
    for owner in sorted(dict.fromkeys(found), key=lambda owner: isinstance(owner, Dummy)):
        takes_more = isinstance(owner, tuple | UndefinedFunction)
        for name in _candidates(_name(owner)):
            base, scripted, _ = name.partition("_")
            is_clear = not (scripted and base in holders) and not (takes_more and re.search("[_^]", name))
            if is_clear and name not in names.values():
                names[owner] = name
                break
    return names


def _name(owner: Owner) -> str:
    if isinstance(owner, Dummy):
        # SymPy numbers the indices of its sums, and a script under a sum would be ambiguous.
        return re.sub(r"^i_\d+$", "i", owner.name)
    return str((owner[0] if isinstance(owner, tuple) else owner).name)


def _candidates(name: str) -> Iterator[str]:
    natural = _natural(name)
    yield from [natural] if natural else []
    letters = "".join(re.findall("[A-Za-z]", name))
    for number in count():
        suffix = "".join(ascii_uppercase[int(digit)] for digit in str(number - 1)) if number else ""
        if word := _as_read(rf"\mathrm{{{letters or 'v'}{suffix}}}"):
            yield word


def _natural(name: str) -> str | None:
    """`lambda` is λ and `x1` is x₁. A name that is LaTeX for one symbol is kept."""
    simple = _SIMPLE.fullmatch(name)
    if simple is None:
        return _as_read(name) if re.search(r"[\\^_'{]", name) else None
    base, digits = simple[1].replace("lamda", "lambda"), simple[2] or simple[3]
    if len(base) > 1 and base[0] != "\\":
        base = "\\" + base if "\\" + base in GREEK else rf"\mathrm{{{base}}}"
    return _as_read(f"{base}_{{{digits}}}" if digits else base)


def _as_read(text: str) -> str | None:
    """The reader's own spelling of the text, if it is one plain symbol."""
    try:
        term, hypotheses = read_term(text, [rf"{text} \in \mathbb{{R}}"])
    except (ReadError, ShapeError, Undecided):
        return None
    return term.name if isinstance(term, terms.Symbol) and not term.indices and not hypotheses else None


def sympy_name(name: str) -> str:
    """The inverse of the natural name. Any other name stays LaTeX, which SymPy prints as it is."""
    simple = _SIMPLE.fullmatch(re.sub(r"^\\mathrm\{([A-Za-z]+)\}", r"\1", name))
    short = simple[1].lstrip("\\") + (simple[2] or simple[3] or "") if simple else name
    return short if _natural(short) == name else name
