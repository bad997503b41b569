"""What the claim and the other givens show of the symbols that a sentence is about."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from symsml.errors import ReadError, Undecided
from symsml.names.clauses import Clause, given_clauses
from symsml.names.letters import DENSITIES
from symsml.names.occurrences import arguments
from symsml.names.properties import RANDOM
from symsml.names.references import Reference, reference
from symsml.names.spelling import font, letter
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import Bracket, Command, Name, Operator, Row, Script, Syntax, factors, is_name, joined
from symsml.syntax.vocabulary import CALCULUS

_MARKS_OF_CALCULUS = {r"\partial", "O", "o", r"\mathcal{O}", r"\Delta", r"\delta"}
_REGULAR = ("smooth", "differentiable", "convex", "concave", "Lipschitz")


def head_of(subject: Syntax) -> Reference | None:
    """The name in `x_i` or `f(x)`."""
    first, *rest = factors(subject)
    return (
        reference(first)
        if len(rest) < 2 and all(isinstance(each, Bracket) or _is_round(each) for each in rest)
        else None
    )


def key_of(subject: Syntax) -> str:
    named = head_of(subject)
    return "" if named is None or named.power else named.family


class Setting:
    """`is_about_laws` tells whether the givens are restated for the reader of densities."""

    def __init__(self, claim: Syntax, givens: Sequence[Syntax], is_about_laws: bool) -> None:
        self.claim, self.givens, self.is_about_laws = claim, givens, is_about_laws
        self.nodes = [node for tree in (claim, *givens) for node in tree.walk()]
        self.clauses: list[Clause] = []
        for given in givens:
            with suppress(ReadError, Undecided):
                self.clauses += given_clauses(given)

    def _about(self, subject: Syntax, *kinds: str) -> list[Clause]:
        key = key_of(subject)
        return [c for c in self.clauses if key and c.kind in kinds and key in map(key_of, c.subjects)]

    def _heads(self, subject: Syntax, *signs: str) -> bool:
        """Whether it stands first in a relation with one of the signs."""
        key = key_of(subject)
        return bool(key) and any(c.detail and joined(c.detail, *signs) and _has_side(c, key) for c in self.clauses)

    def is_defined(self, subject: Syntax) -> bool:
        return self._heads(subject, "=", ":=", r"\equiv") or bool(self._about(subject, "dependence"))

    def is_declared(self, subject: Syntax) -> bool:
        """Whether a formula says what kind of thing it is, so that no default does."""
        is_bounded = self._heads(subject, "<", ">", r"\le", r"\ge", r"\subseteq")
        return is_bounded or self.is_defined(subject) or bool(self._about(subject, "set", "map", "law"))

    def is_array(self, subject: Syntax) -> bool:
        sets = [clause.detail for clause in self._about(subject, "set")]
        return any(isinstance(each, Script) and each.sup and not is_name(each.sup, "+") for each in sets)

    def is_vector(self, subject: Syntax) -> bool:
        sets = [clause.detail for clause in self._about(subject, "set")]
        return self.is_array(subject) and not any(joined(getattr(each, "sup", None), r"\times") for each in sets)

    def is_function(self, subject: Syntax) -> bool:
        return bool(self._about(subject, "map")) or any(key_of(call) == key_of(subject) != "" for call in self.calls)

    def is_set(self, subject: Syntax) -> bool:
        named = head_of(subject)
        is_calligraphic = named is not None and font(named.base) == r"\mathcal" and not self.is_function(subject)
        is_range = any(joined(node, r"\in") and node.children[1] == subject for node in self.nodes)
        return is_calligraphic or is_range or self._heads(subject, r"\subseteq")

    def is_regular(self, subject: Syntax) -> bool:
        """Whether a given says how smooth the function is."""
        said = [str(each) for clause in self._about(subject, "properties") for each in clause.properties]
        traits = [c.detail.children for c in self.clauses if isinstance(c.detail, Command) and c.detail.name == "has"]
        said += [getattr(parts[1], "text", "") for parts in traits if parts[0] == subject]
        return any(each.endswith(_REGULAR) for each in said)

    def has_settled_randomness(self, subject: Syntax) -> bool:
        said = {each for clause in self._about(subject, "properties") for each in clause.properties}
        is_variable = self.is_about_laws and self.is_variable(subject)
        is_stated = not said.isdisjoint({*RANDOM, "constant"}) or bool(self._about(subject, "law"))
        return is_stated or is_variable or self._heads(subject, ":=", "=") or self._is_size(subject)

    def _is_size(self, subject: Syntax) -> bool:
        limits = [node.sup for node in self.nodes if isinstance(node, Operator)]
        limits += [index.upper for clause in self.clauses for index in clause.over]
        return subject in limits

    def is_parameter(self, subject: Syntax) -> bool:
        """Whether it stands in a named law."""
        laws = [node.children[1] for node in self.nodes if joined(node, r"\sim", r"\sim_{iid}")]
        return any(subject.names <= law.names for law in laws)

    def law_names(self, subject: Syntax) -> set[str]:
        return {name for clause in self._about(subject, "law") if clause.detail for name in clause.detail.names}

    def is_only_called(self, name: str) -> bool:
        """Whether the letter stands nowhere but before a bracket, so that it is notation and no symbol."""
        count = sum(isinstance(node, Name) and letter(node.text) == name for node in self.nodes)
        return count == sum(letter(named.base) == name for named in map(head_of, self.calls) if named)

    @property
    def has_matrices(self) -> bool:
        return any(joined(node.sup, r"\times") for node in self.nodes if isinstance(node, Script))

    def is_variable(self, subject: Syntax) -> bool:
        """Whether it is an argument of a density or an entropy."""
        brackets = [call.factors[1] for call in self.calls if letter(key_of(call) or " ") in (*DENSITIES, "H", "I")]
        written = [each for bracket in brackets for each in arguments(bracket.children[0])]
        return key_of(subject).lower() in {key_of(each).lower() for each in written} - {""}

    def is_law(self, subject: Syntax) -> bool:
        named = head_of(subject)
        return (
            self.is_about_laws and named is not None and letter(named.base) in DENSITIES and not self.is_array(subject)
        )

    def is_used(self, subject: Syntax) -> bool:
        named = head_of(subject)
        letters = {letter(name).lower() for tree in (self.claim, *self.givens) for name in tree.names}
        return named is None or font(named.base) == r"\mathrm" or letter(named.base).lower() in letters

    @property
    def calls(self) -> list[Row]:
        """Each name with a round bracket after it."""
        rows = [node.factors for node in self.nodes if isinstance(node, Row)]
        pairs = [pair for parts in rows for pair in pairwise(parts)]
        found = [Row(pair, span=pair[0].span) for pair in pairs if _is_round(pair[1])]
        return [call for call in found if head_of(call) and not self._about(call.factors[0], "set")]

    @property
    def laws(self) -> set[str]:
        return {named.plain for call in self.calls if (named := head_of(call)) and letter(named.base) in DENSITIES}

    @property
    def has_means(self) -> bool:
        return self._has(known.MOMENTS, {"E", r"\mathbf{E}"}, (r"\sim", r"\sim_{iid}", r"\perp")) or any(
            letter(key_of(call) or " ") == "P" for call in self.calls
        )

    @property
    def has_calculus(self) -> bool:
        """Whether something varies, so that it matters what depends on it."""
        names = {name for tree in (self.claim, *self.givens) for name in tree.names}
        has_mark = any(name.endswith("'") or name.startswith((r"\dot", r"\ddot")) for name in names)
        has_differential = "d" in self.claim.names and any(
            isinstance(node, Row) and any(is_name(each, "d") for each in node.factors[:-1])
            for node in self.claim.walk()
        )
        return has_mark or has_differential or self._has(CALCULUS, _MARKS_OF_CALCULUS, (r"\propto", r"\approx"))

    @property
    def moving(self) -> set[Syntax]:
        """The variables of the derivatives, integrals and optima."""
        operators = [node for node in self.nodes if isinstance(node, Operator) and node.name in CALCULUS]
        return {each for node in operators for each in node.variables or (node.sub or node,)}

    def _has(self, operators: Iterable[str], names: Iterable[str], signs: Iterable[str]) -> bool:
        return any(
            (isinstance(node, Operator) and node.name in operators) or is_name(node, *names) or joined(node, *signs)
            for node in self.nodes
        )


def _is_round(node: Syntax) -> bool:
    return getattr(node.base if isinstance(node, Script) else node, "opening", "") == "("


def _has_side(clause: Clause, key: str) -> bool:
    """Whether the symbol is the left side of the statement, or the middle of `0 < x < 1`."""
    assert clause.detail is not None
    operands = getattr(clause.detail, "operands", ())
    return key_of(operands[len(operands) == 3 and not joined(clause.detail, "=", ":=")]) == key
