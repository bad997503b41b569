"""The symbols that stand for a named set, and the notation that they are printed in.

A set of indices S is a family of zeros and ones. Any other finite set is its size |S| and its members S[1], S[2], ...
"""

from dataclasses import replace

from symsml.terms.abbreviations import zeros
from symsml.terms.base import Node, Statement, Term
from symsml.terms.build import fresh_name, mul
from symsml.terms.operators import Cases, Fold
from symsml.terms.orders import replaced
from symsml.terms.scalars import ONE, Mul, Symbol
from symsml.terms.statements import TRUE, Compare

_INDICATOR, _UNNAMED = r"\mathbf{1}_{", r"\mathcal{V}_{"


def indicator_name(label: str) -> str:
    return f"{_INDICATOR}{label}}}(#)"


def indicated(name: str) -> str:
    """The set of which this names the indicator, or nothing."""
    return name.removeprefix(_INDICATOR).removesuffix("}(#)") if name.startswith(_INDICATOR) else ""


def size_name(label: str) -> str:
    return f"|{label}|"


def member_name(label: str, part: int = 0) -> str:
    """Of a member that is a tuple, `part` counts from 0."""
    return f"{label}[#]_{part + 1}" if part else f"{label}[#]"


def is_member(node: Node) -> bool:
    return isinstance(node, Symbol) and "[#]" in node.name


def values_of(letter: str) -> str:
    """A label for the values of a variable whose sum or maximum names no set."""
    return _UNNAMED + letter.rstrip("'") + "}"


def membership(test: Statement) -> tuple[Term, Symbol, bool] | None:
    """The index, the set as a symbol and whether one is in the other, if the test is of an indicator."""
    match test:
        case Compare("=", Symbol(name, _, (*places, index)), value) if indicated(name) and not value.free:
            return index, Symbol(indicated(name), indices=tuple(places)), value == ONE
    return None


def with_set_as_condition(node: Fold) -> Fold:
    """Σ_i 1_S(i) x_i, as the normal form has it, as a sum over i ∈ S."""
    factors = node.body.factors if isinstance(node.body, Mul) else (node.body,)
    for place, factor in enumerate(factors if node.operation == "sum" else ()):
        if isinstance(factor, Symbol) and indicated(factor.name) and factor.indices[-1] == node.index:
            rest = mul(*factors[:place], *factors[place + 1 :])
            return replace(node, body=Cases(((Compare("=", factor, ONE), rest), (TRUE, zeros(rest.shape)))))
    return node


def over_members(node: Fold) -> tuple[str, Term] | None:
    """What an author would write under the sign, and the body in those letters, if it runs through a listed set."""
    if not (isinstance(node.upper, Symbol) and node.upper.name.startswith("|") and node.lower == ONE):
        return None
    label = node.upper.name[1:-1]
    found = {part for part in node.body.walk() if isinstance(part, Symbol) and part.indices == (node.index,)}
    members = sorted((part for part in found if part.name.startswith(member_name(label))), key=lambda part: part.name)
    is_unnamed = label.startswith(_UNNAMED)
    letters: dict[Node, Node] = {}
    taken = {part.name for part in node.body.walk() if isinstance(part, Symbol)}
    for member, preferred in zip(members, [label[len(_UNNAMED) : -1]] if is_unnamed else "xyzuvw", strict=False):
        letters[member] = symbol = Symbol(fresh_name(preferred, taken), member.shape)
        taken.add(symbol.name)
    body = replaced(node.body, letters)
    if node.index.name in body.free or not members or members[0].name != member_name(label):
        return None
    names = [symbol.name for symbol in letters.values() if isinstance(symbol, Symbol)]
    variable = f"({', '.join(names)})" if names[1:] else names[0]
    return (variable if is_unnamed else rf"{variable} \in {label}"), body
