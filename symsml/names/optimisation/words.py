"""The traits that words give to a function or a set."""

import re

from symsml.errors import ReadError
from symsml.syntax.tree import Command, Name, Syntax, Words

_TELLING = re.compile(
    r"convex|concave|#.?smooth|smooth.*#|lipschitz|minimi[sz]e|minimum of|bounded.*below|lower.bounded"
    r"|subgradient|projection.*#|pl\b"
)
_CONSTANT = r"(?: with| and)? (?:(?:lipschitz |smoothness )?constant|parameter|modulus) #"
_LIPSCHITZ = r"lipschitz(?: continuous)?"
# Tried in order at each word. A slot takes the next formula.
PHRASES = (
    (rf"# {_LIPSCHITZ} gradients?|{_LIPSCHITZ} gradients?{_CONSTANT}|# gradient lipschitz", "smooth"),
    (rf"# (?:lipschitz )?smooth|smooth{_CONSTANT}", "smooth"),
    (rf"# {_LIPSCHITZ}|{_LIPSCHITZ}{_CONSTANT}", "Lipschitz"),
    (rf"# strongly convex|strongly convex{_CONSTANT}", "strongly convex"),
    (rf"(?:satisfies )?(?:the )?(?:# pl(?: condition| inequality)?|pl (?:condition|inequality){_CONSTANT})", "PL"),
    (r"(?:bounded (?:from )?below|lower bounded) by #", "bounded below"),
    (r"(?:the )?(?:global |unique )?(?:minimi[sz]er of|minimi[sz]es) #(?: (?:over|on) #)?", "least"),
    (r"subgradient of # at #", "subgradient"),
    (r"(?:denotes )?(?:the )?(?:euclidean |orthogonal )?projection(?: operator)? onto #", "projector"),
    ("convex", "convex"),
    ("concave", "concave"),
    ("(?:continuously )?differentiable", "differentiable"),
    ("subsets? of #|sets? in #|sets?|closed|compact|non ?empty", "set"),
    ("is|are|has|have|an?|and|with|both|each|all|functions?|continuous", ""),
)


def has(subject: Syntax, trait: str, *values: Syntax) -> Command:
    return Command("has", (subject, Words(trait, span=subject.span), *values), span=subject.span)


def describes_function(words: Words) -> bool:
    return bool(_TELLING.search(words.text))


def traits(subject: Syntax, words: Words, values: tuple[Syntax, ...], source: str) -> list[Command]:
    """One `has` for each thing that the words say. Its subject is the function or the set."""
    text, pending = " ".join(words.text.replace("-", " ").replace(",", " ").split()), list(values)
    found = []
    while text:
        for pattern, trait in PHRASES:
            if match := re.match(f"(?:{pattern})(?: +|$)", text):
                taken = [pending.pop(0) for _ in range(match[0].count("#"))]
                found += [_said(subject, trait, taken)] if trait else []
                text = text[match.end() :]
                break
        else:
            problem = f"expected a property such as convex, L-smooth or G-Lipschitz, not {text.replace('#', '…')!r}"
            raise ReadError(problem, source, words.span)
    return found


def _said(subject: Syntax, trait: str, values: list[Syntax]) -> Command:
    if trait in ("least", "subgradient"):
        return has(values[0], trait, subject, *values[1:])
    if trait == "Lipschitz" and getattr(subject, "name", "") == "nabla" and isinstance(subject.children[0], Name):
        return has(subject.children[0], "smooth", *values)
    return has(subject, "gradient dominated" if trait == "PL" else trait, *values)
