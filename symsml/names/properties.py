"""The properties that words can state."""

import re
from typing import Literal

from symsml.errors import ReadError
from symsml.syntax.tree import Words

Property = Literal[
    "symmetric",
    "skew",
    "invertible",
    "singular",
    "positive definite",
    "positive semidefinite",
    "negative definite",
    "negative semidefinite",
    "orthogonal",
    "orthonormal columns",
    "orthonormal rows",
    "diagonal",
    "positive diagonal",
    "lower triangular",
    "upper triangular",
    "idempotent",
    "permutation",
    "one-hot",
    "probability vector",
    "row-stochastic",
    "column-stochastic",
    "square",
    "column rank",
    "row rank",
    "full rank",
    "unit",
    "positive",
    "nonnegative",
    "nonzero",
    "integer",
    "real",
    "constant",
    "variable",
    "random",
    "event",
    "disjoint",
    "independent",
    "pairwise independent",
    "iid",
    "uncorrelated",
    "centred",
    "set",
    "nonempty",
    "bounded",
    "differentiable",
    "twice differentiable",
    "thrice differentiable",
    "infinitely differentiable",
    "small",
    "large",
    "first order",
    "second order",
    "third order",
    "sigmoid",
    "tanh",
    "relu",
    "softplus",
    "softmax",
    "logsumexp",
    "stopgradient",
    "entrywise",
    "row-wise",
    "column-wise",
]

# Tried in order at each word, so a longer phrase comes before its beginning.
PHRASES: tuple[tuple[str, tuple[Property, ...]], ...] = (
    ("(the )?(standard )?(logistic( sigmoid)?|sigmoid)", ("sigmoid",)),
    ("(the )?(hyperbolic tangent|tanh)", ("tanh",)),
    ("(the )?(relu|rectifier|rectified linear( unit)?)", ("relu",)),
    ("(the )?softplus", ("softplus",)),
    ("(the )?softmax", ("softmax",)),
    ("(the )?log ?sum ?exp", ("logsumexp",)),
    ("(the )?(stop ?grad(ient)?|stops (the )?gradients?)", ("stopgradient",)),
    ("(the )?((element|entry|component|coordinate|point) ?wise|activation|non ?linearity)", ("entrywise",)),
    ("(the )?(row ?wise|(to|on|over|along) (each|the) rows?|row by row)", ("row-wise",)),
    ("(the )?(column ?wise|(to|on|over|along) (each|the) columns?|column by column)", ("column-wise",)),
    ("applied|acts|acting|taken|denotes|function|operator|operation", ()),
    ("(skew|anti) ?symmetric", ("skew",)),
    ("symmetric", ("symmetric",)),
    ("invertible|non ?singular", ("invertible",)),
    ("singular", ("singular",)),
    ("positive semi ?definite|psd", ("positive semidefinite",)),
    ("positive definite|spd|pd", ("positive definite",)),
    ("negative semi ?definite", ("negative semidefinite",)),
    ("negative definite", ("negative definite",)),
    ("orthonormal columns", ("orthonormal columns",)),
    ("orthonormal rows", ("orthonormal rows",)),
    ("orthogonal projection", ("symmetric", "idempotent")),
    ("orthogonal|orthonormal", ("orthogonal",)),
    ("(strictly )?positive diagonal (entries|elements)", ("positive diagonal",)),
    ("diagonal with (strictly )?positive (entries|elements)", ("diagonal", "positive diagonal")),
    ("non ?negative (entries|elements)", ("nonnegative",)),
    ("diagonal", ("diagonal",)),
    ("lower triangular", ("lower triangular",)),
    ("upper triangular", ("upper triangular",)),
    ("idempotent", ("idempotent",)),
    ("permutation", ("permutation",)),
    ("one hot( encoded)?( labels?)?", ("one-hot",)),
    ("probability vectors?|(in|on) the (probability )?simplex", ("probability vector",)),
    ("(row|right) stochastic", ("row-stochastic",)),
    ("(column|left) stochastic", ("column-stochastic",)),
    ("doubly stochastic", ("row-stochastic", "column-stochastic")),
    ("square", ("square",)),
    ("full column rank|linearly independent columns", ("column rank",)),
    ("full row rank|linearly independent rows", ("row rank",)),
    ("full rank", ("full rank",)),
    ("unit (vectors?|norm|length)", ("unit",)),
    ("positive", ("positive",)),
    ("non ?negative", ("nonnegative",)),
    ("non ?zero", ("nonzero",)),
    ("integers?", ("integer",)),
    ("real|scalars?", ("real",)),
    ("constants?|fixed|deterministic|non ?random", ("constant",)),
    ("the variables?", ("variable",)),
    ("random( variables?)?", ("random",)),
    ("events?", ("event",)),
    ("(pairwise |mutually )?(disjoint|exclusive)", ("disjoint", "event")),
    ("iid|independent(ly)? (and )?identically distributed", ("iid",)),
    ("pairwise independent", ("pairwise independent",)),
    ("(mutually |jointly )?independent", ("independent",)),
    ("(pairwise )?uncorrelated", ("uncorrelated",)),
    ("zero mean|mean zero|cent(er|r)ed", ("centred",)),
    ("finite sets?|finite|sets?", ("set",)),
    ("(uniformly )?bounded( sequences?| functions?)?", ("bounded",)),
    ("(continuously )?differentiable( functions?)?", ("differentiable",)),
    ("twice (continuously )?differentiable( functions?)?", ("twice differentiable",)),
    ("(thrice|three times) (continuously )?differentiable( functions?)?", ("thrice differentiable",)),
    ("((sufficiently )?smooth|infinitely differentiable|analytic)( functions?)?", ("infinitely differentiable",)),
    ("non ?empty", ("nonempty",)),
    ("(sufficiently |very )?small( enough)?", ("small",)),
    ("(sufficiently |very )?large( enough)?", ("large",)),
    ("(up )?to (the )?(first|linear) order( in)?", ("first order",)),
    ("(up )?to (the )?(second|quadratic) order( in)?", ("second order",)),
    ("(up )?to (the )?third order( in)?", ("third order",)),
    ("is|are|has|have|an?|and|with|of|all|both|matrix|matrices|vectors?|numbers?|variables?|almost surely|as", ()),
)

FUNCTION_NAMES: tuple[Property, ...] = ("sigmoid", "tanh", "relu", "softplus", "softmax", "logsumexp", "stopgradient")
OF_FUNCTIONS: tuple[Property, ...] = (*FUNCTION_NAMES, "entrywise", "row-wise", "column-wise")
RANDOM: frozenset[Property] = frozenset(
    {"random", "event", "independent", "pairwise independent", "iid", "uncorrelated", "centred"}
)


def properties(words: Words, source: str) -> tuple[Property, ...]:
    text = words.text.replace("-", " ").replace(",", " ")
    found: list[Property] = []
    while text:
        for pattern, said in PHRASES:
            if match := re.match(f"(?:{pattern})(?: +|$)", text):
                found += said
                text = text[match.end() :]
                break
        else:
            raise ReadError(f"expected a property such as symmetric or random, not {text!r}", source, words.span)
    if not found and "surely" not in words.text and words.text != "as":
        raise ReadError("expected a property such as symmetric or random", source, words.span)
    if "positive" in found and "diagonal" in found:
        # Its other entries are 0. "Triangular with a positive diagonal" does not call the matrix diagonal.
        is_triangular = "lower triangular" in found or "upper triangular" in found
        found = [each for each in found if each != "positive" and not (each == "diagonal" and is_triangular)]
        found.append("positive diagonal")
    return tuple(found)
