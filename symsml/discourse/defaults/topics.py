"""The table of defaults, each with the words that put it in doubt."""

import re
from functools import partial
from typing import NamedTuple

from symsml.discourse.defaults import uses
from symsml.discourse.defaults.explanations import BY_ENTRY
from symsml.discourse.quantities import has_density
from symsml.discourse.sentences import FORMULA
from symsml.names.letters import IDENTITIES
from symsml.names.occurrences import (
    DERIVATIVES,
    has_operator,
    is_symbol,
    operators,
)
from symsml.names.spelling import accents, is_capital
from symsml.patterns import deferred
from symsml.syntax.building import numeral
from symsml.syntax.tree import (
    factors,
    joined,
)


class Topic(NamedTuple):
    """A default is in doubt if one sentence has `rival` words and its `subject`, in words or as a formula's `keywords`.

    The doubt is for that sentence's section, unless it `is_convention`.
    """

    text: str
    rival: re.Pattern[str]
    subject: str
    applies: uses.Test
    is_convention: bool = False
    of_symbols: bool = False


def _topic(text: str, rival: str, subject: str, applies: uses.Test, **reach: bool) -> Topic:
    return Topic(text, deferred(rf"\b(?:{rival})"), subject, applies, **reach)


_VARIANCE, _SPREADS = (
    "the second parameter of a normal law is its variance",
    r"precision|standard deviation|std\b|scale\b",
)
_HAS_PLAIN_NORMAL = uses.somewhere(partial(uses.has_plain_parameter, ("normal",)))
TOPICS = {
    "variance": _topic(_VARIANCE, _SPREADS, "normal|gaussian", _HAS_PLAIN_NORMAL),
    "variance-throughout": _topic(
        _VARIANCE,
        rf"{_SPREADS}|numpy|scipy|stan\b|bugs\b|jags|pytorch",
        r"second (argument|parameter)|(?=.*(normal|gaussian)).*(convention|notation|paramete?ri[sz]|always|as in)",
        _HAS_PLAIN_NORMAL,
        is_convention=True,
    ),
    "rate": _topic(
        "the last parameter of an exponential or gamma law is its rate",
        r"scale\b|(parameter|argument|brackets?|parenthes[ei]s)\b.*\b(mean|average|expected)\b"
        r"|mean\b.*\b(argument|brackets?|parenthes[ei]s)|(by|with) (its |an? )?mean\b|not (the|a) rate"
        r"|with (the )?(density|pdf)",
        "exponential|gamma|shape( and |.)scale|paramete?ri[sz]|not (the|a) rate",
        uses.somewhere(partial(uses.has_plain_parameter, ("exponential", "gamma"))),
    ),
    "trials": _topic(
        "a geometric variable counts the trials",
        r"fail|reject|before the first|zero|from 0|support",
        "geometric",
        uses.has_keyword("geometric"),
    ),
    "continuous": _topic(
        "a uniform law is continuous",
        r"(integers?|die|dice|discrete|whole|index)\b",
        "uniform",
        uses.has_keyword("uniform"),
    ),
    "ends": _topic(
        "the parameters of a uniform law are its ends",
        r"(half-?)?width|scale|loc(ation)?\b|radius",
        "uniform",
        uses.has_keyword("uniform"),
    ),
    "unchanged": _topic(
        "the variable has just the law that is written",
        r"truncat|clip|clamp|discard|redraw|resampl|censor|rounded|quanti[sz]|folded|rectif",
        "",
        uses.has_law_of_symbol,
        of_symbols=True,
    ),
    "columns": _topic(
        "vectors are columns",
        r"(every vector|each vector|vectors) ([a-z]+ ){0,4}(is|are|as) (an? )?rows?\b(?! of)|[a-z]+s are row vectors"
        r"|(written|treated|stored|taken) as row(s| vectors)"
        r"|row[ -]vector convention",
        "",
        uses.somewhere(uses.is_transposed_vector),
        is_convention=True,
    ),
    "row": _topic(
        "the vector is a column",
        rf"an? {FORMULA} (row|matrix)\b(?! of)|(is|as|be) an? (single )?row\b(?! of| vector)",
        r"\brow\b",
        lambda step: any(uses.is_transposed_vector(node) and node.names & step.letters for node in step.nodes),
        of_symbols=True,
    ),
    "inner-product": _topic(
        "the inner product is the standard one",
        rf"inner product ({FORMULA} )?(induced|weighted|defined by|given by|with respect to)"
        r"|(weighted|induced|fisher|mahalanobis) inner product",
        "",
        uses.spells_out_inner_product,
    ),
    "norm": _topic(
        "a plain norm is the Euclidean one",
        r"(unadorned|plain|unmarked|unsubscripted|default|every|all) norms?\b|norms? without",
        r"^(?!.*(euclid|\bl2\b|2-norm|equivalent))",
        uses.has_plain_norm,
        is_convention=True,
    ),
    "determinant": _topic(
        "bars around a matrix are its determinant",
        rf"{BY_ENTRY}|of (the|its) (entries|elements)",
        r"(?=.*\|).*(absolute|magnitude|modul)",
        uses.somewhere(lambda node: uses.keyword(node) == "|" and any(map(is_capital, node.names))),
    ),
    "total": _topic(
        "the density has the total 1",
        r"un-?normali[sz]ed|not normali[sz]ed|improper",
        "",
        lambda step: numeral(1) in step.claim.children and has_density(step.claim),
    ),
    "first-member": _topic(
        "the member with the index 0 is like those that are listed",
        r"random|samples?\b|i\.?i\.?d|independent",
        r"\bdots\b",
        uses.averages_member_zero,
        of_symbols=True,
    ),
    "moments": _topic(
        "the mean exists",
        r"cauchy(?![ -]*(schwar|sequence|–))",
        "",
        lambda step: any(mean.body.names & step.letters for mean in operators(step.claim, "E", "Var")),
        of_symbols=True,
    ),
    "sample": _topic(
        "Var is the variance of a random variable",
        r"bessel|unbiased (sample )?variance",
        "Var|Cov",
        lambda step: (
            has_operator(step.claim, "E")
            and any(each.names & step.letters for each in operators(step.claim, "Var", "Cov"))
        ),
        of_symbols=True,
    ),
    "juxtaposition": _topic(
        "symbols side by side are multiplied as numbers or matrices",
        r"quaternions?\b|juxtaposition (denotes|means|is|stands for) (?!(the |a )?(matrix |scalar |ordinary "
        r"|usual )?(multipl|product))",
        "",
        uses.somewhere(lambda node: sum(map(is_symbol, factors(node))) > 1),
    ),
    "order": _topic(
        "≽ means positive semidefinite",
        rf"{BY_ENTRY}|(every|each|all) (entry|entries|element)",
        r"(?=.*succ).*\b(means?|denotes?|writ)",
        uses.somewhere(lambda node: joined(node, r"\succeq", r"\succ", r"\preceq", r"\prec")),
    ),
    "binomial": _topic(
        "a column of two in round brackets is a binomial coefficient",
        r"column vectors?\b",
        r"^(?!.*(choose|binomial|ways|subsets))",
        uses.has_keyword("binom"),
    ),
    "mean": _topic(
        "E is a mean",
        rf"(?<={FORMULA} )(denotes?|be|is) the (\w+ ){{0,2}}(error|energy|loss|cost)\b",
        r"^(?!.*(expect|mean|averag)).*\bE\b",
        uses.has_plain_mean,
        of_symbols=True,
    ),
    "pairs": _topic(
        "a list in round brackets is a vector",
        rf"(inner|scalar) product (by |as |is written )?{FORMULA}|(?<={FORMULA} )(for|denotes"
        r"|is) the (\w+ )?inner product",
        r"\( ",
        uses.has_bare_pair,
        is_convention=True,
    ),
    "intervals": _topic(
        "a list in square brackets is a vector", r"interval (arithmetic|bound)|endpoint", "", uses.has_bare_pair
    ),
    "identity": _topic(
        "I is the identity",
        r"images?\b|intensit|information matrix|inertia",
        r"^(?!.*identity)",
        lambda step: not step.claim.names.isdisjoint(IDENTITIES) and any(map(uses.declares_identity, step.nodes)),
    ),
    "division": _topic(
        "division is exact",
        r"(integer|floor|truncating) division|division (here )?(truncates|rounds)|on integers (truncates|rounds)",
        "",
        lambda step: any(joined(node, "/") for node in step.claim.walk()),
    ),
    "whole-line": _topic(
        "an integral without limits is over the whole line",
        r"integra(ls?|tion)\b.{0,30}\b(over|from|on) (?!the (whole|entire|real))",
        r"half|positive|non-?negative|unit interval",
        lambda step: any(each.sub is None for each in operators(step.claim, "int")),
    ),
    "stacking": _topic(
        "vec stacks columns",
        r"row[ -]major|ravel|(stack|concatenat|flatten|list|read|lay)\w* (the |its |by |along )*rows"
        r"|row[ -](by[ -]row|wise)",
        r"^(?!.*column[ -]major).*(\bvec|flatten|reshape)",
        uses.has_keyword("vec"),
        is_convention=True,
    ),
    "matrix-power": _topic(
        "the power of a matrix is a product of matrices",
        BY_ENTRY,
        r"(every|all) operations?|squar|powers?\b",
        uses.somewhere(uses.is_matrix_power),
    ),
    "jacobian": _topic(
        "a Jacobian has a row for each output",
        r"rows? (per|for each|belongs? to|index|corresponds? to) (the |an? )?input"
        r"|(our|the following) convention\b.*\bentry",
        "derivative|jacobian|partial",
        uses.differentiates_arrays,
        is_convention=True,
    ),
    "softmax": _topic(
        "softmax acts on each row, with no temperature", "column|temperature", "softmax", uses.has_keyword("softmax")
    ),
    "relu": _topic(
        "ReLU is 0 below 0", r"leaky|parametric|capped|clipped|variant|short for", "relu", uses.has_keyword("relu")
    ),
    "suppressed": _topic(
        "no symbol has a hidden index or argument",
        r"(suppress|omit|drop|hid|leav)\w* (\w+ ){0,2}(ind(ex|ices)|subscript|dependence|argument)"
        r"|(is|are) different (for|in|at)|for each \w+ .{0,30} (is different|differs)|"
        r"(differs?|varies) (for|from|across)",
        "",
        uses.lacks_index,
        of_symbols=True,
    ),
    "singular": _topic(
        "the matrix has an inverse",
        r"(?<!non-)(?<!not )singular\b(?! (value|vector))|not invertible|non-?invertible|rank[ -]deficient",
        "",
        uses.inverts,
        of_symbols=True,
    ),
    "sizes": _topic("× is a product of numbers", r"shapes?\b", "", uses.multiplies_sizes),
    "adjoint": _topic(
        "d marks a differential",
        r"code\b|variable names?|backprop|backward|shorthand|holds the gradient",
        "",
        uses.equates_differentials,
    ),
    "signum": _topic("sign(0) = 0", r"zero\b|0\b|ties?\b", r"\bsign\b|\bties?\b", uses.has_keyword("sign")),
    "summation": _topic(
        "a repeated index is not summed",
        r"einstein|summation convention|(repeated|dummy) ind\w+ (are|is) (\w+ )?summed|sum\w* over repeated",
        "",
        uses.repeats_index,
        is_convention=True,
    ),
    "base": _topic("logarithms are natural", r"in (bits|decibels)\b(?! or| and)", "", uses.shows_base),
    "entropy": _topic(
        "the entropy is that of a discrete variable", "differential entrop", "", uses.needs_discrete_entropy
    ),
    "iterate": _topic(
        "a function's exponent is a power of its value",
        r"applications of|appl(y|ie[ds]|ying)\b.{0,20}\b(times|twice)|compos(ed|ition)|iterate of|denotes? iteration"
        r"|in a row|success(ion|ive)",
        "",
        uses.somewhere(uses.is_power_of_function),
    ),
    "bar": _topic(
        "a bar marks a mean",
        r"(over)?(bar|line) (denotes|means|is|stands|indicates|marks)\b(?!.*\b(mean|averag))",
        "",
        lambda step: any(r"\bar" in accents(text) for text in step.claim.names),
    ),
    "arithmetic": _topic(
        "its arithmetic is that of the real numbers",
        r"(half|single|double|finite)[ -]precision"
        r"|ieee|floating[ -]point|(b?float|fp|u?int)\d|mod(ulo|ular)?\b|(finite|galois|binary) field|field with"
        r"|gf ?\(|semiring|tropical"
        r"|boolean|(no|without) carry|xor\b|wraps? around|saturating",
        r"\b(add(ed|ing|itions?)?|arithmetic"
        r"|(all|every|each) operations?|evaluated in|multiplication|sums are"
        r"|work(ing)? (in|over|mod))\b",
        uses.adds_exactly,
    ),
    "curve": _topic(
        "the other symbols stay fixed under the derivative",
        r"(along|on) (the|this|that|an?) (\w+ )?(curve|parabola|circle|ellipse|constraint|contour|level set)\b"
        r"|(response|dependence|this) into account"
        r"|implicit(ly)? (differentiat|function|defin)|differentiat\w+ implicitly",
        "",
        uses.differentiates_several,
        of_symbols=True,
    ),
    "sharing": _topic(
        "the other symbols stay fixed under the derivative",
        r"tied\b|ties (its|the) weights|(the|very) same (parameter|weight|variable)|weight[ -](tying|sharing)",
        "",
        uses.differentiates_pair,
        of_symbols=True,
    ),
    "degrees": _topic(
        "angles are in radians",
        r"(in|takes?) degrees\b(?! of)",
        "",
        lambda step: (
            has_operator(step.claim, "sin", "cos", "tan") and has_operator(step.claim, "int", "lim", *DERIVATIVES)
        ),
    ),
    "flow": _topic(
        "the gradient flows through each definition",
        r"(torch\.)?no ?grad|detach|stop[ -]?grad|(block|stop)s? (the )?gradient",
        "",
        uses.differentiates_definition,
        of_symbols=True,
    ),
    "range": _topic(
        "the optimum is over all real numbers",
        r"restricted|confined|constrained|limited|ranges? over|feasible|admissible|must (be|lie|stay)|integers?\b"
        r"|(whole|natural) numbers?|interval|between|can only|may only",
        rf"{FORMULA}",
        uses.optimises_freely,
        of_symbols=True,
    ),
    "real": _topic(
        "its symbols are real",
        r"(?<!more )(?<!too )complex([ -](number|valued?|vector|matri|entr|scalar|amplitude|coeff|eigen|plane)|\W*$)"
        r"|(fourier|dft) coefficient|phasor",
        "",
        uses.needs_order,
        of_symbols=True,
    ),
    "operator": _topic(
        "each symbol is a factor, and no operator on what follows it",
        r"(?<!linear )operator\b(?! norm)|non-?linear",
        "",
        uses.is_factor,
        of_symbols=True,
    ),
    "shift": _topic(
        "each symbol is a factor, and none shifts an index",
        r"(lag|(back|forward)?[ -]?shift|delay|difference) operator",
        "",
        uses.stands_before_symbol,
        of_symbols=True,
    ),
    "power": _topic(
        "the superscript T is a transpose",
        rf"(?<={FORMULA}-)th power|the power (of )?{FORMULA}|(?<={FORMULA}-)step transition",
        "",
        uses.is_superscript,
        of_symbols=True,
    ),
    "square": _topic(
        "a symbol with the exponent 2 is a square",
        r"coefficient of determination|r-squared",
        "",
        uses.has_square,
        of_symbols=True,
    ),
}
