"""Turns a step and its facts into a claim and givens, adding what authors leave unsaid."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from symsml.documents.atoms import OUTCOME, abstract
from symsml.documents.conventions import conventional_definitions
from symsml.documents.findings import Premise
from symsml.documents.forms import Form
from symsml.documents.nodes import counters, head, is_letter, operators, symbol_key
from symsml.documents.randomness import infer_randomness
from symsml.documents.respelling import respell
from symsml.documents.scope import Fact, Kind
from symsml.documents.shapes import infer_shapes
from symsml.errors import ReadError
from symsml.notation import Syntax, parse
from symsml.notation.syntax import Name, joined

INFERRED = "inferred"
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
    def has_stray_symbol(self) -> bool:
        """Whether some symbol stands just once, and nothing could cancel or explain it. No sign can repair that."""
        claim = parse(self.claim)
        if joined(claim, r"\propto") or next(operators(claim, "partial", "nabla", "Var", "Cov", "SD"), None):
            return False
        equations = [tree for tree in parsed(self.given) if joined(tree, "=", ":=", r"\sim")]
        explained = counters(claim).union(_STANDARD, *(tree.names for tree in equations))
        counts = Counter(node.text for node in claim.walk() if isinstance(node, Name) and node.text not in explained)
        return any(n == 1 and (is_letter(name) or name.startswith(r"\mathrm{u")) for name, n in counts.items())

    def restored(self, text: str) -> str:
        """The text with the author's words in the place of each atom."""
        for atom, meaning in self.atoms:
            text = meaning.join(re.split(re.escape(atom) + r"\([^()]*\)", text))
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
    evidence = list(filter(None, map(_respelled, (*sides, form.whole))))
    written = respell([form.claim, *(fact.latex for fact in stated), *form.given])
    formulas, meanings, averaged = abstract(written, evidence, form.varying)
    inferred = conventional_definitions(formulas)
    inferred += infer_shapes([*formulas, *inferred], traits, _respelled(form.whole))
    inferred += infer_randomness([*formulas, *inferred], evidence, traits, averaged)
    premises = (
        *(Premise(fact.latex, fact.origin) for fact in stated),
        *(Premise(latex, INFERRED) for latex in inferred if OUTCOME not in latex),
        *(Premise(f"{atom} stands for {meaning}", "opaque") for atom, meaning in meanings.items()),
    )
    return Interpretation(formulas[0], (*formulas[1:], *inferred), stated, premises, tuple(meanings.items()))


@lru_cache(maxsize=256)
def _respelled(side: str) -> Syntax | None:
    return next(parsed(respell([side])), None) if side and any(parsed([side])) else None


def parsed(formulas: Sequence[str]) -> Iterator[Syntax]:
    """The syntax of those that can be parsed."""
    for formula in formulas:
        with suppress(ReadError):
            yield parse(formula)
