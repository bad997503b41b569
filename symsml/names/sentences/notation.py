"""Sentences that explain notation or set a convention, as `† denotes the pseudo-inverse` does.

One is understood only if it agrees with how the notation is read, or if the notation can be respelled to say it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symsml.errors import ReadError
from symsml.names.rewriting import rewritten, with_children
from symsml.names.sentences.pieces import SLOT, Piece
from symsml.names.sentences.setting import Setting
from symsml.names.shorthands.spectra import MATRIX_EXPONENTIAL
from symsml.names.spelling import letter
from symsml.syntax.building import name, numeral
from symsml.syntax.lexer import tokenize
from symsml.syntax.tree import Bracket, Command, Script, Syntax, Words, infix, is_name, is_plain_log, joined

Respelling = Callable[[Syntax], Syntax]


class Convention(NamedTuple):
    """`respell` changes the claim and all the givens, and `says` are further givens."""

    respell: Respelling | None = None
    says: tuple[Syntax, ...] = ()
    is_partial: bool = False


def _with_norms(written: tuple[Syntax | None, ...], meant: Syntax, node: Syntax) -> Syntax:
    """The tree with the subscript `meant` on each norm that has one of those `written`."""
    bars, sub, sup = (node.base, node.sub, node.sup) if isinstance(node, Script) else (node, None, None)
    if not (isinstance(bars, Bracket) and bars.opening == r"\|"):
        return with_children(node, partial(_with_norms, written, meant))
    inner = with_children(bars, partial(_with_norms, written, meant))
    if sub in written:
        return Script(inner, meant, sup, span=node.span)
    return node if inner is bars else Script(inner, sub, sup, span=node.span)


def _norms(meant: Syntax, *written: Syntax | None) -> Convention:
    return Convention(partial(_with_norms, written, meant))


def _everywhere(rule: Respelling) -> Convention:
    return Convention(partial(rewritten, rule=rule))


def _without_dagger(mark: str, node: Syntax) -> Syntax:
    return name(mark, node.span) if is_name(node, r"\dagger") else node


def _in_base(base: Syntax | None, node: Syntax) -> Syntax:
    return replace(node, sub=base, is_natural=base is None) if is_plain_log(node) else node


_AS_READ, _PARTLY = Convention(), Convention(is_partial=True)
_OPERATOR = name(r"\mathrm{op}")
_NATURAL, _BINARY = _everywhere(partial(_in_base, None)), _everywhere(partial(_in_base, numeral(2)))
_SPECTRAL = r"(?:matrix )?(?:spectral|operator|spectral operator|operator spectral) norm|largest singular value"
_EUCLIDEAN = r"(?:vector )?(?:euclidean|2|ell 2) norm|euclidean length"
_ENTRYWISE = r"(?:hadamard |(?:element|entry|component|coordinate) ?wise )+"
# The signs of a notation without its arguments, what it may be called, and what follows from that.
_GLOSSES: tuple[tuple[str, str, Convention], ...] = (
    (r"\| \|;\| \| 2", _EUCLIDEAN, _AS_READ),
    (r"\| \|", _SPECTRAL, _norms(_OPERATOR, None)),
    (r"\| \| 2", _SPECTRAL, _norms(_OPERATOR, numeral(2))),
    (r"\| \| op", _SPECTRAL, _AS_READ),
    (r"\| \|", "frobenius norm", _norms(name("F"), None)),
    (r"\| \| 2", "frobenius norm", _norms(name("F"), numeral(2))),
    (r"\| \| F", "frobenius norm", _AS_READ),
    (r"\| \| *", "(?:nuclear|trace) norm|sum of (?:the )?singular values", _AS_READ),
    (r"\| \| 1", "(?:1|ell 1) norm", _AS_READ),
    (r"\| \| \infty", r"(?:max|maximum|sup|infinity|ell infty) norm", _AS_READ),
    (
        r"\dagger",
        "(?:moore penrose )?pseudo ?inverse|moore penrose inverse",
        _everywhere(partial(_without_dagger, "+")),
    ),
    (r"\dagger", "(?:conjugate )?transpose|adjoint", _everywhere(partial(_without_dagger, r"\top"))),
    ("+", "(?:moore penrose )?pseudo ?inverse|moore penrose inverse", _AS_READ),
    ("+", "positive part", _PARTLY),
    (r"\top;T", "(?:matrix )?transpos(?:e|ition)", _AS_READ),
    ("1 / 2", "(?:unique |symmetric |principal |positive (?:semi ?)?definite |psd |matrix )+square root", _AS_READ),
    (r"\odot;\circ", f"{_ENTRYWISE}(?:product|multiplication)", _AS_READ),
    (r"\oslash", f"{_ENTRYWISE}(?:quotient|division)", _AS_READ),
    (r"\otimes", "kronecker product", _AS_READ),
    (r"\langle \rangle", "(?:euclidean |frobenius |trace )?(?:inner|dot|scalar) product", _AS_READ),
    (
        r"\succeq;\preceq;\succ;\prec",
        "(?:loewner|lowner|psd|(?:positive )?semi ?definite) (?:partial )?order(?:ing)?",
        _AS_READ,
    ),
    ("| |", "cardinality|number of elements|size|determinant", _AS_READ),
    (r"\delta", "kronecker(?: delta)?", _AS_READ),
    (
        "I",
        "(?:# )?(?:dimensional )?identity(?: matrix)?(?: of (?:size|order|dimension) #)?|mutual information",
        _AS_READ,
    ),
    ("1", "(?:all )?ones vector|vector of (?:all )?ones|indicator", _AS_READ),
    ("e", "(?:# th )?(?:standard |canonical )?(?:basis|unit|coordinate) vector", _PARTLY),
    ("H;h", "(?:shannon |differential |conditional |joint )?entropy(?: in nats)?", _AS_READ),
    ("KL;D;D KL", "(?:kl|kullback leibler)(?: divergence)?|relative entropy", _AS_READ),
    ("tr", "(?:matrix )?trace", _AS_READ),
    ("det", "determinant", _AS_READ),
    ("rank", "(?:matrix )?rank", _AS_READ),
    ("vec", "(?:column (?:wise |major |stacking )?)?vectori[sz]ation|stacks (?:the )?columns", _AS_READ),
    ("exp", "matrix exponential", Convention(says=(infix(r"\in", name(MATRIX_EXPONENTIAL), name(r"\mathbb{R}")),))),
    ("log", "natural(?: log| logarithm)?|logarithm (?:to|in) base e", _NATURAL),
    ("log", "(?:log |logarithm |taken )?(?:to |in )?(?:the )?base 2(?: log| logarithm)?|binary logarithm", _BINARY),
    (r"\lambda max", "(?:largest|maximum|maximal|top) eigenvalue", _AS_READ),
    (r"\lambda min", "(?:smallest|minimum|minimal|least) eigenvalue", _AS_READ),
    (r"\sigma max", "(?:largest|maximum|maximal|top) singular value", _AS_READ),
    (r"\sigma min", "(?:smallest|minimum|minimal|least) singular value", _AS_READ),
    (r"\sigma", "(?:# th )?(?:largest )?singular value", _AS_READ),
    (r"\lambda", "# th largest eigenvalue", _AS_READ),
    (r"\Gamma", "gamma", _AS_READ),
    ("nabla", "gradient", _AS_READ),
    ("nabla 2", "hessian(?: matrix)?", _AS_READ),
    ("E", "expectation|expected value", _AS_READ),
    ("N", "(?:multivariate )?(?:gaussian|normal)(?: density| distribution| law)?", _AS_READ),
)
_GLOSS = (
    r"(?:(?:is|are|denotes?|means?|stands? for|be) )?(?:(?:the|an?|its) )?(?:(?:usual|standard|ordinary) )?"
    r"(?:{})s?(?: function| operator| symbol)?"
    r"(?: (?:of|on|for) (?:#|(?:the )?(?:matching|appropriate|suitable) (?:size|dimension)s?|"
    r"(?:an? |the )?(?:vectors?|matrix|matrices|set)))?"
)
_CALLED = ("H", "h", "D", "N", "E", r"\lambda", r"\sigma", r"\Gamma")
_SAYS_NOTHING = frozenset(["(", ")", "[", "]", "{", "}", "^", "_", ",", ";", r"\cdot", r"\mid", ""])

_COMMON = (
    "a an the all every each any is are be has have its their of to in and as with we use used assume that throughout"
)
# Words that a sentence with no subject must have, the others that it may have, and what follows from it.
_CONVENTIONS: tuple[tuple[str, str, Convention], ...] = (
    (
        "gradients?|derivatives?",
        "same shape shapes respect matrix "
        "variable variables argument parameter parameters column vector vectors scalar",
        _AS_READ,
    ),
    ("vectors?", "column columns real", _AS_READ),
    ("jacobians?", "numerator layout convention", _AS_READ),
    ("logs?|logarithms?", "natural taken base e", _NATURAL),
    ("logs?|logarithms?", "taken base 2 two", _BINARY),
    ("entrop(?:y|ies)", "measured nats", _AS_READ),
    ("norms?", "euclidean vector", _AS_READ),
    ("norms?", "matrix frobenius", _norms(name("F"), None)),
    ("norms?", "matrix spectral operator", _norms(_OPERATOR, None)),
    (
        "densit(?:y|ies)|probabilities|distributions",
        "strictly positive everywhere exist smooth differentiable full support common",
        _AS_READ,
    ),
    (
        "exists?|finite|defined|converges?",
        "well expectations expectation moments integrals sums series inverses derivatives variances entropies terms "
        "quantities absolutely involved exist finite defined",
        _AS_READ,
    ),
    (
        "interchanged?|exchanged?|swapped|commute",
        "can may differentiation integration derivative derivatives gradient gradients integral integrals "
        "expectation expectations sum order",
        _AS_READ,
    ),
    ("regularity", "usual standard conditions hold under", _AS_READ),
    ("conformable|compatible", "matrices dimensions shapes sizes", _AS_READ),
    ("real", "matrices vectors entries numbers quantities variables scalars valued", _AS_READ),
)
_LIMIT = (
    r"(?:(?:up )?to (?:the )?(first|second|third) order ?)?(?:,? ?(?:as|when|for|in|in the limit(?: as|"
    r" of)?) (small |large )?#)"
)


def convention(pieces: Sequence[Piece], setting: Setting) -> Convention | None:
    """What the given says, if it is a sentence of this kind."""
    pieces = [piece for piece in pieces if piece.text not in "()"]
    pieces = pieces[1:] if pieces and pieces[0].text in ("where", "here", "let") else pieces
    if not pieces:
        return None
    words = [_as_word(piece) for piece in pieces]
    if pieces[0].text != SLOT:
        return _limit(pieces) or _general(words)
    signs, said = _signs(pieces[0].written), " ".join(words[1:])
    for spellings, called, found in _GLOSSES:
        if not signs.isdisjoint(spellings.split(";")) and re.fullmatch(_GLOSS.format(called), said):
            return found if _is_in_force(_texts(pieces[0].written), spellings, said, setting) else None
    return None


def _is_in_force(texts: list[str], spellings: str, said: str, setting: Setting) -> bool:
    """Whether the readers give the signs that meaning here. A lone λ_max or H is a symbol like any other."""
    if spellings == "1":
        return texts[0] == "1"
    if spellings in (r"\| \| 1", r"\| \| \infty"):
        return not setting.has_matrices
    return setting.is_only_called(texts[0]) if texts[0] in _CALLED or said.endswith("information") else True


def _as_word(piece: Piece) -> str:
    """The formulas that are parts of names, as in "ℓ₂ norm" and "base e", are words."""
    parts = _texts(piece.written) if piece.text == SLOT else []
    is_name_part = parts and all(part in (r"\ell", "1", "2", "e", r"\infty") for part in parts)
    return " ".join(parts).replace("\\", "") if is_name_part else piece.text


def _texts(written: str) -> list[str]:
    try:
        tokens = tokenize(written)
    except ReadError:
        return []
    texts = [r"\|" if token.text in (r"\lVert", r"\rVert") else token.text for token in tokens]
    return [letter(text) if text.startswith(r"\math") else text for text in texts if text not in _SAYS_NOTHING]


def _signs(written: str) -> set[str]:
    """The notation without the letters that stand for its arguments. Its first or last may be part of it."""
    texts = _texts(written)
    if not texts:
        return set()
    signs = {place for place, text in enumerate(texts) if not (len(text) == 1 and text.isalpha())}
    last = len(texts) - 1
    if texts[0] == r"\|":
        ways = [signs | {last}]  # A letter after the bars is a subscript.
    else:
        signs -= {place for place in signs if texts[place] in (r"\|", r"\Sigma")}
        ways = [signs, signs | {0}, signs | {last}]
    return {" ".join(texts[place] for place in sorted(places)) for places in ways}


def _general(words: list[str]) -> Convention | None:
    for needed, others, found in _CONVENTIONS:
        rest = [word for word in words if not re.fullmatch(needed, word) and word not in (*_COMMON.split(), ",")]
        is_about_it = any(re.fullmatch(needed, word) for word in words)
        if is_about_it and set(rest) <= set(others.split()) and not set(rest) <= {"matrix", "taken", "base"}:
            return found
    return None


def _limit(pieces: Sequence[Piece]) -> Convention | None:
    """`to first order as ε → 0`, `in the limit n → ∞` and their like."""
    match, tree = re.fullmatch(_LIMIT, " ".join(piece.text for piece in pieces)), pieces[-1].tree
    if match is None or tree is None:
        return None
    order, size = match.groups()
    if joined(tree, r"\to", r"\downarrow") and not order:
        return Convention(says=(tree,))
    if joined(tree, r"\to") and tree.children[1] == numeral(0):
        tree = tree.children[0]
    if not (order or size) or joined(tree, r"\to", r"\downarrow") or (order and size == "large "):
        return None
    words = Words(f"to {order} order" if order else size.strip(), span=tree.span)
    return Convention(says=(Command("is", (tree, words), span=tree.span),))
