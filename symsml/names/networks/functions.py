"""Which names stand for the functions of neural networks, by their spelling or because a given says so."""

from collections.abc import Iterator, Sequence

from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.properties import FUNCTION_NAMES, Property
from symsml.names.references import Reference, reference
from symsml.names.spelling import accents, font, letter
from symsml.syntax import building as build
from symsml.syntax.tree import Operator, Syntax, factors, joined, unwrapped
from symsml.syntax.vocabulary import spellings

# In lower case, and without the signs that join words.
_SPELLINGS = spellings(
    """sigmoid sigm logistic expit; logsigmoid; logit; relu; softplus; silu swish; gelu; softmax; logsoftmax;
    logsumexp lse; stopgradient stopgrad sg detach"""
)
_JOINERS = str.maketrans("", "", "\\_-")
_USUAL_ACTIVATIONS: dict[Property, str] = {"sigmoid": "the sigmoid", "relu": "ReLU", "tanh": "tanh"}
_ACTIVATION_LETTERS = (r"\sigma", r"\phi", r"\varphi", "f", "g", "h")
_REALS = build.name(r"\mathbb{R}")


def said_of(named: Reference, givens: Sequence[Clause]) -> list[Property]:
    """What the givens say in words of a function."""
    about = [clause for clause in givens if clause.properties and any(n.plain == named.plain for n in clause.named)]
    return [said for clause in about for said in clause.properties]


def function_name(named: Reference, givens: Sequence[Clause]) -> str | None:
    """The standard function that the name stands for, unless the author defines it."""
    if said := next((said for said in said_of(named, givens) if said in FUNCTION_NAMES), None):
        return said
    if font(named.base) != r"\mathrm" or accents(named.base) or named.primes or named.words or named.mark:
        return None
    word = named.base.removeprefix(r"\mathrm{").removesuffix("}")
    return _SPELLINGS.get(word.lower().translate(_JOINERS))


def scaling_factors(clauses: Sequence[Clause]) -> Iterator[Syntax]:
    """What stands beside ⊙ or inside diag, and so must be an array."""
    for node in (node for clause in clauses for part in clause.parts for node in part.walk()):
        if joined(node, r"\odot", r"\circ"):
            yield from map(unwrapped, node.children)
        elif isinstance(node, Operator) and node.name == "diag":
            yield unwrapped(node.body)


def with_activations(claims: list[Clause], givens: list[Clause], choices: Choices) -> list[Clause]:
    """The givens, with a meaning for each activation: a function said to act on entries, or the σ of δ ⊙ σ'(z).

    A proof must hold for any function. A refutation must also hold for the usual ones.
    """
    said = [named for clause in givens if "entrywise" in clause.properties for named in clause.named]
    primed = [c for c in (*claims, *givens) if any(name.endswith("'") for name in c.names)]
    if not said and not primed:
        return givens
    known = {named.plain for clause in givens if clause.kind == "map" for named in clause.named}
    known |= {clause.defines[0].plain for clause in givens if clause.defines}
    added = []
    for name, named in {named.plain: named for named in (*said, *_slopes(primed))}.items():
        if name in known or function_name(named, givens):
            continue
        ways = (f"{name} is any function", *[f"{name} is {usual}" for usual in _USUAL_ACTIVATIONS.values()])
        pick = choices.choose(Doubt("unnamed-activation", "usual", ways, f"define {name}, or say which it is"))
        subjects = (build.name(name),)
        if pick:
            added.append(Clause("", "properties", subjects, properties=(list(_USUAL_ACTIVATIONS)[pick - 1],)))
        else:
            added.append(Clause("", "map", subjects, _REALS, domain=_REALS))
    return givens + added


def _slopes(clauses: list[Clause]) -> Iterator[Reference]:
    """The functions whose derivative scales an array entry by entry."""
    for node in scaling_factors(clauses):
        parts = factors(node)
        named = reference(parts[0]) if len(parts) == 2 and parts[1] is not unwrapped(parts[1]) else None
        if named and named.primes == 1 and not named.indices and letter(named.base) in _ACTIVATION_LETTERS:
            yield named.unprimed
