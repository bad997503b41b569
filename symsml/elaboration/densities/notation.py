"""Recognising densities, divergences, entropies and means under a law, which need no declaration."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from symsml.names.letters import DENSITIES, LAWS
from symsml.names.occurrences import arguments, operators
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import accents, font, is_capital, letter
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import Bracket, Command, Operator, Row, Script, Syntax, factors, is_name, items, joined
from symsml.terms.base import NO_NAMES

# Letters that name a law wherever they take variables, and those that do only with a bar between their arguments.
_LAWS_WITH_A_BAR = ("Q", "f", "g", "r", r"\pi", r"\mu", r"\rho")
_RANDOM_VARIABLES = "UVWXYZ"
_TELLING = {*LAWS, *_LAWS_WITH_A_BAR, "H", "I", "KL", "D", "L"}
_TELLING_BESIDE_OPERATORS = {*_TELLING, "E", "MI"}
_TELLING_WORDS = ("densit", "mass function", "distribution", "pmf", "pdf", "markov", "continuous random")
_MEANS = ("E", r"\mathbf{E}", r"\mathrm{E}")


class Application(NamedTuple):
    """A name with a bracket after it. It may yet be a product."""

    head: Reference
    bracket: Bracket

    @property
    def arguments(self) -> tuple[Syntax, ...]:
        return arguments(self.bracket.content)

    @property
    def has_bar(self) -> bool:
        return joined(self.bracket.content, r"\mid")


def argument_bracket(node: Syntax) -> Bracket | None:
    """The round or square bracket that the factor is, apart from a superscript."""
    inner = node.base if isinstance(node, Script) and node.sub is None else node
    return inner if isinstance(inner, Bracket) and inner.opening + inner.closing in ("()", "[]") else None


def applications(root: Syntax) -> Iterator[Application]:
    for node in root.walk():
        if isinstance(node, Row):
            for first, second in pairwise(node.factors):
                if (bracket := argument_bracket(second)) and (head := reference(first)):
                    yield Application(head, bracket)
        elif isinstance(node, Operator) and node.name == "Pr" and (found := probability(node)):
            yield found


def probability(node: Operator) -> Application | None:
    """`\\Pr_\\theta(x)` as the application of the law P."""
    is_enclosed = isinstance(node.body, Bracket) and node.body.opening in ("(", "[", r"\{")
    if not isinstance(node.body, Bracket) or not is_enclosed:
        return None
    return Application(Reference("P", items(node.sub) if node.sub else (), power=node.sup), node.body)


def named_variables(head: Reference, written: Sequence[Syntax] | None = None) -> tuple[Syntax, ...]:
    """The variables that the subscript of p_{X | Y}(x | y) names, if it does. `written` are the arguments."""
    if not head.lower:
        return ()
    names = tuple(name for part in head.lower for name in arguments(part))
    found = [bare(name) for name in names]
    if written is not None and len(written) != len(names):
        return ()
    values = [letter(spelled(part)) for part in written] if written else [""] * len(names)
    is_each = (
        each and (letter(each.base) in _RANDOM_VARIABLES or letter(each.base).lower() == value)
        for each, value in zip(found, values, strict=True)
    )
    return names if all(is_each) else ()


def law_key(head: Reference, written: Sequence[Syntax] | None = None) -> str:
    """The spelling of a law, without the names of its variables."""
    return (
        Reference(head.base, (), head.words, head.upper, head.mark).plain
        if named_variables(head, written)
        else head.plain
    )


def is_usual_law(found: Application) -> bool:
    """Whether a reader takes it for a density with no more said."""
    head, name = found.head, letter(found.head.base)
    if r"\tilde" in accents(head.base) or head.primes or font(head.base) == r"\mathcal":
        return False  # a tilde marks what is not normalised
    letters = [letter(spelled(items(part, "=")[0])) for part in found.arguments]
    if found.has_bar:
        # Q(θ | θ') is the objective of EM.
        return name in LAWS or (name in _LAWS_WITH_A_BAR and not (name == "Q" and len(set(letters)) == 1))
    if name == "f":
        return any(is_capital(spelled(each)) for each in named_variables(head, found.arguments))
    is_action_value = (
        name == "q" and letters[0].lower() == "s" and [each.lower() for each in letters[1:]] in ([], ["a"])
    )
    return name in LAWS and not head.mark and not is_action_value


def measure(found: Application) -> Literal["divergence", "entropy", "information"] | None:
    """The quantity of information theory that the application is spelled like."""
    head, content = found.head, found.bracket.content
    name, script = letter(head.base), "".join(letter(part) for part in (*map(spelled, head.lower), *head.words))
    is_plain = not (script or head.upper or head.mark or accents(head.base) or head.primes)
    if name == "KL" or (name == "D" and (script == "KL" or (is_plain and joined(content, r"\|")))):
        return "divergence"
    if head.base == r"\mathbb{L}" and joined(content, r"\|"):
        return "divergence"  # after \mathbb{K}
    if name in ("H", "h") and is_plain and not joined(content, ";"):
        return "entropy"
    if name in ("I", "MI") and is_plain and len(items(content, ";", r"\mid")) + len(items(content)) > 2:
        return "information" if joined(content, ";") or joined(items(content, r"\mid")[0], ",") else None
    return None


def is_mean(head: Reference) -> bool:
    return head.base in _MEANS and not (head.upper or head.mark)


def averaging(root: Syntax) -> Iterator[Syntax]:
    """The subscripts of means."""
    for node in root.walk():
        if isinstance(node, (Operator, Script)) and node.sub:
            is_sign = node.name in ("E", "Var") if isinstance(node, Operator) else is_name(node.base, *_MEANS)
            if is_sign:
                yield node.sub


def law_heads(node: Syntax) -> list[tuple[Reference, Sequence[Syntax] | None]]:
    """The names in `q`, `q(z)` or `p(x) p(y)`, each with its arguments."""
    if named := reference(node):
        return [(named, None)]
    parts = factors(node)
    pairs = [(reference(a), argument_bracket(b)) for a, b in zip(parts[::2], parts[1::2], strict=False)]
    return [(head, arguments(bracket.content)) for head, bracket in pairs if head and bracket]


def laws_by_position(root: Syntax) -> Iterator[str]:
    """The laws that stand under the sign of a mean, or in a divergence or an entropy."""
    for script in averaging(root):
        for part in items(script):
            *drawn, law = items(part, r"\sim")
            for head, written in law_heads(law):
                is_named = font(head.base) in (r"\mathrm", r"\mathcal") or head.base in ("N", "U")
                if (drawn or written or letter(head.base) in DENSITIES) and not is_named:
                    yield law_key(head, written)
    for found in applications(root):
        kind = measure(found)
        for part in found.arguments if kind in ("divergence", "entropy") else ():
            for head, written in law_heads(part):
                is_named = (
                    font(head.base) in (r"\mathrm", r"\mathcal") or head.base == "N" or r"\tilde" in accents(head.base)
                )
                if not is_named and (kind == "divergence" or letter(head.base) in DENSITIES):
                    yield law_key(head, written)


def has_generic_law(root: Syntax) -> bool:
    """Whether a density has a letter that elsewhere stands for an arbitrary function."""
    return any(is_usual_law(each) and letter(each.head.base) in ("f", "g") for each in applications(root))


@remembered
def _laws_in(tree: Syntax) -> tuple[frozenset[str], bool]:
    """The letters of its usual laws, and whether it has a divergence, an entropy or a mean under a law."""
    if not _may_tell(tree):
        return NO_NAMES, False
    found = list(applications(tree))
    if not found and not any(averaging(tree)):
        return NO_NAMES, False
    laws = frozenset(each.head.base for each in found if is_usual_law(each))
    is_measured = any(measure(each) and letter(each.head.base) != "h" for each in found)
    return laws, is_measured or any(True for _ in laws_by_position(tree))


def _may_tell(tree: Syntax) -> bool:
    """Whether it has a letter or an operator that laws are written with."""
    letters = set(map(letter, tree.names))
    if not tree.has_operator:
        return not _TELLING.isdisjoint(letters)
    if not _TELLING_BESIDE_OPERATORS.isdisjoint(letters):
        return True
    return any(node.name == "Pr" or node.sub for node in operators(tree, "Pr", "E", "Var"))


@remembered
def _calls_it_a_law(given: Syntax) -> bool:
    words = [node.arguments[1] for node in given.walk() if isinstance(node, Command) and node.name == "is"]
    return any(word in spelled(each) for each in words for word in _TELLING_WORDS)


def _separates(tree: Syntax) -> bool:
    return any(joined(node, r"\perp") for node in tree.walk())


def turn(trees: Sequence[Syntax]) -> Literal["first", "last"] | None:
    """Whether to read the claim as one about densities before or after reading it in the ordinary way, if at all.

    Probabilities of declared events and random variables have rules of their own, which come first.
    """
    has_probability = False
    for tree in trees:
        laws, is_measured = _laws_in(tree)
        if is_measured or laws - {"P"} or (joined(tree, r"\mid") and _separates(tree) and _separates(trees[0])):
            return "first"
        has_probability |= bool(laws)
    if any(map(_calls_it_a_law, trees[1:])):
        return "first"
    return ("last" if trees[1:] else "first") if has_probability else None
