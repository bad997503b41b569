"""Turns a step and its facts into a claim and givens, adding what authors leave unsaid."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from symsml.documents.arrays import with_named_values
from symsml.documents.atoms import OUTCOME, abstract
from symsml.documents.conventions import conventional_definitions, conventional_functions
from symsml.documents.findings import Premise
from symsml.documents.forms import Form
from symsml.documents.nodes import counters, head, is_letter, operators, parsed, symbol_key, text_of
from symsml.documents.randomness import infer_randomness
from symsml.documents.respelling import respell
from symsml.documents.scope import Fact, Kind
from symsml.documents.shapes import infer_shapes
from symsml.documents.symbols import CONSTANTS, free_names, names_in, uses_in
from symsml.syntax.parser import parse
from symsml.syntax.tree import Name, Syntax, joined

INFERRED = "inferred"
_MEAN = r"E|[Vv]ar|[Cc]o[vr]|\{V\}|[Ss][DdTt]|langle|𝔼"
_STANDARD = ("e", "I", "T", "N", r"\pi", r"\Gamma", r"\delta", r"\mathbf{I}", r"\mathbf{1}", r"\mathcal{N}")


@dataclass(frozen=True)
class Interpretation:
    """`given` starts with one entry for each of `facts`. `premises` say the same in the author's own symbols."""

    claim: str
    given: tuple[str, ...]
    facts: tuple[Fact, ...]
    premises: tuple[Premise, ...]
    atoms: tuple[tuple[str, str], ...]

    @property
    def has_atoms(self) -> bool:
        return bool(self.atoms)

    @property
    def may_have_wrong_sign(self) -> bool:
        """No sign explains a symbol that stands just once, or symbols on both sides that the other side lacks."""
        claim = parse(self.claim)
        if joined(claim, r"\propto"):
            return True
        equations = [latex for latex in self.given if joined(parse(latex), "=")]
        tied = frozenset().union(*map(names_in, equations))
        if all(side - tied for side in self.unmatched):
            return False
        if "'" in self.claim or next(operators(claim, "partial", "nabla", "Var", "Cov", "SD"), None):
            return True
        facts = [tree for tree in parsed(self.given) if joined(tree, "=", ":=", r"\sim")]
        explained = counters(claim).union(_STANDARD, *(tree.names for tree in facts))
        counts = Counter(node.text for node in claim.walk() if isinstance(node, Name) and node.text not in explained)
        return not any(n == 1 and (is_letter(name) or name.startswith(r"\mathrm{u")) for name, n in counts.items())

    @cached_property
    def unmatched(self) -> tuple[frozenset[str], frozenset[str]]:
        """The symbols and atoms that each side has and the other lacks, once definitions and laws are unfolded."""
        meanings: dict[str, frozenset[str]] = {}
        for latex in self.given:
            if (defines := ":=" in latex) or r"\sim" in latex:
                name, *parameters = (use.name for use in uses_in(latex.partition(":=")[0]))
                meanings[name] = free_names(latex).difference([name], parameters if defines else ())
        claim = parse(self.claim)
        ignored = counters(claim).union(meanings, CONSTANTS, "ijk")
        sides = []
        for side in claim.children[:2]:
            written = free_names(text_of(side, self.claim))
            found = frozenset(base if (base := name.partition("^'")[0]) in meanings else name for name in written)
            for _ in meanings:
                found = found.union(*(meanings.get(name, ()) for name in found))
            sides.append(found - ignored)
        return sides[0] - sides[1], sides[1] - sides[0]

    @property
    def has_same_atoms(self) -> bool:
        left, right, *_ = parse(self.claim).children
        return not any(name.startswith(r"\mathrm{u") for name in left.names ^ right.names)

    def restored(self, text: str) -> str:
        """The text with the author's words in the place of each atom."""
        for atom, meaning in self.atoms:
            text = meaning.join(re.split(re.escape(atom) + r"\([^()]*\)", text))
        text = re.sub(r"\\check\{(\\\w+\{[^{}]+\}|[^{}]+)\}_\w", r"\1", text)  # a summed variable, as it was numbered
        return text.replace(OUTCOME, "the other random terms") if self.atoms else text

    @property
    def is_explicit(self) -> bool:
        """Whether nothing was guessed: all the context was given to symsml on purpose."""
        guessed = self.has_atoms or len(self.given) > len(self.facts)
        return not guessed and all(fact.kind is Kind.GIVEN for fact in self.facts)


def interpret(form: Form, facts: Sequence[Fact], sides: Sequence[str]) -> Interpretation:
    stated = tuple(fact for fact in facts if fact.kind is not Kind.TRAIT)
    traits: dict[str, set[str]] = {}
    for fact in facts:
        for tree in parsed([fact.subject] * (fact.kind is Kind.TRAIT)):
            if head(tree):
                traits.setdefault(symbol_key(tree), set()).add(fact.latex)
    evidence = list(filter(None, (_respelled(side) for side in (*sides, form.whole) if re.search(_MEAN, side))))
    written = respell([form.claim, *(fact.latex for fact in stated), *form.given])
    functions = conventional_functions(written)
    written, arrays = with_named_values([*written, *functions]) if not form.varying else ([*written, *functions], {})
    for symbol in arrays:
        traits.setdefault(symbol_key(parse(symbol)), set()).add("array")
    formulas, meanings, averaged = abstract(written, evidence, form.varying)
    meanings |= arrays
    inferred = conventional_definitions(formulas)
    inferred += infer_shapes([*formulas, *inferred], traits, _respelled(form.whole))
    inferred += infer_randomness([*formulas, *inferred], evidence, traits, averaged)
    premises = (
        *(Premise(fact.latex, fact.origin) for fact in stated),
        *(Premise(latex, INFERRED) for latex in (*functions, *inferred) if OUTCOME not in latex),
        *(Premise(f"{atom} stands for {meaning}", "opaque") for atom, meaning in meanings.items()),
    )
    return Interpretation(formulas[0], (*formulas[1:], *inferred), stated, premises, tuple(meanings.items()))


@lru_cache(maxsize=256)
def _respelled(side: str) -> Syntax | None:
    return next(parsed(respell([side])), None) if side and any(parsed([side])) else None
