"""Which names stand for the functions of neural networks, by their spelling or because a given says so."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symsml.errors import Undecided
from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.letters import FUNCTIONS
from symsml.names.properties import FUNCTION_NAMES, OF_FUNCTIONS, Property
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import accents, font, letter
from symsml.syntax import building as build
from symsml.syntax.tree import Operator, Syntax, factors, joined, names_in, unwrapped
from symsml.syntax.vocabulary import spellings

# In lower case, and without the signs that join words.
_SPELLINGS = spellings(
    """sigmoid sigm logistic expit; logsigmoid; logit; relu; softplus; silu swish; gelu; softmax; logsoftmax;
    logsumexp lse; stopgradient stopgrad sg detach"""
)
_JOINERS = str.maketrans("", "", "\\_-")
_USUAL_ACTIVATIONS: dict[Property, str] = {"sigmoid": "the sigmoid", "relu": "ReLU", "tanh": "tanh"}
_ACTIVATION_LETTERS = (*FUNCTIONS, r"\varphi")
_REALS = build.name(r"\mathbb{R}")


def said_of(named: Reference, givens: Sequence[Clause]) -> list[Property]:
    """What the givens say in words of a function."""
    about = [clause for clause in givens if clause.properties and any(_is_same(n, named) for n in clause.named)]
    return [said for clause in about for said in clause.properties]


def _is_same(one: Reference, other: Reference) -> bool:
    """A word may be written with or without a capital."""
    return one.plain == other.plain or (font(one.base) == r"\mathrm" and one.plain.lower() == other.plain.lower())


def function_name(named: Reference, givens: Sequence[Clause]) -> str | None:
    """The standard function that the name stands for, unless the author defines it."""
    if said := next((said for said in said_of(named, givens) if said in FUNCTION_NAMES), None):
        return said
    if font(named.base) != r"\mathrm" or accents(named.base) or named.primes or named.words or named.mark:
        return None
    word = named.base.removeprefix(r"\mathrm{").removesuffix("}")
    return _SPELLINGS.get(word.lower().translate(_JOINERS))


def is_stated_map(clause: Clause) -> bool:
    """Whether the author gave the domain. A document's reader declares any function as one of real numbers."""
    return clause.domain is not None and (clause.domain.span != build.NOWHERE or "entrywise" in clause.properties)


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
    has_primes = "'" in "".join(names_in(claims + givens))
    if not has_primes and not any(clause.defines or clause.properties for clause in givens):
        return givens
    givens = [_about_function(clause, [*claims, *givens]) for clause in givens]
    said = [named for clause in givens if "entrywise" in clause.properties for named in clause.named]
    primed = [c for c in (*claims, *givens) if any(name.endswith("'") for name in c.names)] if has_primes else []
    if not said and not primed:
        return givens
    known = {named.plain for clause in givens if is_stated_map(clause) for named in clause.named}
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
            added.append(Clause("", "map", subjects, _REALS, ("entrywise",), domain=_REALS))
    return givens + added


def _about_function(clause: Clause, clauses: list[Clause]) -> Clause:
    """The given, with a function's bare name for its subject if it describes one.

    So it is with "σ(·) is the sigmoid", with φ = ReLU, and with "P = softmax(S) row-wise".
    """
    if clause.defines and clause.defines[1] is None and (value := bare(clause.defines[2])):
        said = tuple(each for each in FUNCTION_NAMES if each == function_name(value, ()))
        is_alias = said and _is_called(clause.defines[0], clauses)
        return (
            Clause(clause.source, "properties", clause.parts[0].children[:1], properties=said) if is_alias else clause
        )
    if not clause.properties or set(clause.properties).isdisjoint(OF_FUNCTIONS):
        return clause
    subjects: list[Syntax] = []
    for subject in clause.subjects:
        head = factors(subject)[0]
        named = bare(head)
        bodies = [c.defines[2] for c in clauses if c.defines and named and c.defines[0].plain == named.plain]
        inside = [n for body in bodies for n in body.walk() if (inner := bare(n)) and function_name(inner, ())]
        is_used = named and any(named.base in other.names for other in clauses if other is not clause)
        if not inside and (named is None or (is_used and not _is_called(named, clauses))):
            raise Undecided(f"{spelled(subject)} is described as a function, but it is given no argument")
        subjects += inside if inside and set(clause.properties).isdisjoint(FUNCTION_NAMES) else [head]
    return replace(clause, subjects=tuple(subjects))


def _is_called(named: Reference, clauses: list[Clause]) -> bool:
    uses = [use for clause in clauses for use in clause.survey.uses]
    return any(use.argument and use.reference.unprimed.base == named.base for use in uses)


def _slopes(clauses: list[Clause]) -> Iterator[Reference]:
    """The functions whose derivative scales an array entry by entry."""
    for node in scaling_factors(clauses):
        parts = factors(node)
        named = reference(parts[0]) if len(parts) == 2 and parts[1] is not unwrapped(parts[1]) else None
        if named and named.primes == 1 and not named.indices and letter(named.base) in _ACTIVATION_LETTERS:
            yield named.unprimed
