"""Which environments are theorems, proofs and their like."""

import re

from symsml.formats.elements import BlockKind
from symsml.formats.tokens import Tokens, render

# The words of a title, and after the bar the names that environments have besides.
_WORDS = {
    BlockKind.PROOF: "proof solution answer derivation beweis lösung preuve démonstration demostración | pf prf sol",
    BlockKind.ASSUMPTION: "assumption condition hypothesis axiom postulate annahme hypothèse | asm assum assump hyp",
    BlockKind.DEFINITION: "definition notation convention algorithm définition definición | def defn dfn defi",
    BlockKind.EXAMPLE: "example exercise problem question beispiel aufgabe exemple exercice ejemplo | ex exa exm exer",
    BlockKind.REMARK: "remark note comment conjecture bemerkung remarque | rem rmk conj",
    BlockKind.THEOREM: """theorem lemma proposition corollary claim fact result property observation satz korollar
        théorème lemme corollaire teorema lema | thm theo lem prop cor coro corol""",
}
_TITLES = {word: kind for kind, words in _WORDS.items() for word in words.partition("|")[0].split()}
_NAMES = {word: kind for kind, words in _WORDS.items() for word in words.split() if word not in ("|", "comment")}
_WRAPPED_NAME = re.compile(
    r"(?:my|small|named|manual|inner|custom|informal|rep|boxed|sketch|ieee|appendix)?(.*?)(?:sketch|of|env|box)?s?\*?"
)
# What stands in these is an assignment, and not a claim.
ALGORITHM = re.compile(r"(algorithm(ic|2e)?|procedure|function|pseudocode)\*?")


def kind_by_name(environment: str) -> BlockKind | None:
    name = environment.lower().rstrip("*")
    if ALGORITHM.fullmatch(name):
        return BlockKind.DEFINITION
    match = _WRAPPED_NAME.fullmatch(name)
    return _NAMES.get(name) or (_NAMES.get(match[1]) if match else None)


def kind_by_title(title: Tokens, *, capitalised: bool = False) -> BlockKind | None:
    """The kind that the first telling word names. "Proof of Theorem 1" is a proof."""
    text = render(title).replace("\\proofname", " Proof ")
    for word in re.findall(r"\\(?:begin|end)\{[^}]*\}|\\?[^\W\d_]+", text):
        kind = _TITLES.get(word.lower()) or _TITLES.get(word.lower().removesuffix("s"))
        if kind and (word[0].isupper() or not capitalised):
            return kind
    return None
