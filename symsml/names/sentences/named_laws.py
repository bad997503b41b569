"""A law and its parameters in words: `Gaussian with mean μ and variance σ²`, or `with shape a` after one."""

from typing import NamedTuple

from symsml.names.references import reference
from symsml.names.rewriting import substituted
from symsml.names.spelling import letter
from symsml.syntax.building import bracketed, fraction, name, numeral, product
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Syntax, factors, infix, items


class Law(NamedTuple):
    """`roles` are the words for each parameter, in the order in which the readers take them."""

    words: str
    spellings: tuple[str, ...]
    roles: tuple[tuple[str, ...], ...]


_CHANCE = ("probability", "parameter")
LAWS = {
    r"\mathcal{N}": Law("(?:multivariate )?(?:gaussian|normal(?:ly)?)", ("N", "Normal"), (("mean",), ("variance",))),
    r"\mathrm{Bernoulli}": Law("bernoulli", ("Bernoulli", "Bern", "Ber"), ((*_CHANCE, "mean"),)),
    r"\mathrm{Binomial}": Law("binomial", ("Binomial", "Bin", "Binom"), (("trials",), ("probability",))),
    r"\mathrm{Poisson}": Law("poisson", ("Poisson", "Pois", "Poi"), (("rate", "mean", "parameter"),)),
    r"\mathrm{Exponential}": Law("exponential(?:ly)?", ("Exponential", "Exp"), (("rate",),)),
    r"\mathrm{Gamma}": Law("gamma", ("Gamma", r"\Gamma", "Gam", "Ga"), (("shape",), ("rate",))),
    r"\mathrm{InvGamma}": Law("inverse gamma", ("InvGamma", "Inv-Gamma", "IG"), (("shape",), ("scale",))),
    r"\mathrm{Laplace}": Law("laplace", ("Laplace", "Lap"), (("location", "mean"), ("scale",))),
    r"\mathrm{Beta}": Law("beta", ("Beta",), (("first",), ("second",))),
    r"\mathrm{Dir}": Law("dirichlet", ("Dir", "Dirichlet"), (("concentration", "parameter"),)),
    r"\mathrm{Multinomial}": Law("multinomial", ("Multinomial", "Mult"), (("trials",), ("probability",))),
    r"\mathrm{Wishart}": Law("wishart", ("Wishart", "W"), (("scale",), ("degrees",))),
    r"\chi^2": Law("chi squared?", (r"\chi",), (("degrees",),)),
    "t": Law("student(?: t| #)?", ("t",), (("degrees",),)),
}
_WITH_A_SUBSCRIPT = {r"\chi^2": r"\chi^2_{A}", "t": "t_{A}"}
# The words, the role that they give, and the value in that role.
PARAMETERS = (
    ("(?:mean|expectation|expected value)(?: vector)? #", "mean", "A"),
    ("(?:variance|covariance)(?: matrix)? #", "variance", "A"),
    ("standard deviation #", "variance", "A^2"),
    ("precision(?: matrix)? #", "variance", "A^{-1}"),
    ("(?:success )?probabilit(?:y|ies)(?: of success| vector)? #", "probability", "A"),
    ("# degrees of freedom|degrees of freedom #", "degrees", "A"),
    ("# trials", "trials", "A"),
    ("parameter #", "parameter", "A"),
    *(
        (f"{role}(?: parameters?| matrix)? #", role, "A")
        for role in ("shape", "rate", "scale", "location", "concentration")
    ),
)


def written_name(law: Syntax) -> str | None:
    """The key in `LAWS` of a law as it stands after ∼."""
    head = reference(factors(law)[0])
    return next((key for key, each in LAWS.items() if head and letter(head.base) in each.spellings), None)


def built(key: str, parameters: dict[str, Syntax]) -> Syntax | None:
    """The law with these parameters, if they are just the ones that it has."""
    if key in (r"\mathrm{Gamma}", r"\mathrm{Exponential}") and "scale" in parameters:
        parameters = {role: value for role, value in parameters.items() if role != "scale"} | {
            "rate": fraction(numeral(1), parameters["scale"])
        }
    values = [parameters[role] for roles in LAWS[key].roles for role in roles if role in parameters]
    if not len(values) == len(parameters) == len(LAWS[key].roles):
        return None
    if key in _WITH_A_SUBSCRIPT:
        return substituted(parse(_WITH_A_SUBSCRIPT[key]), {name("A"): values[0]})
    return product(name(key), bracketed(infix(",", *values)))


def as_described(law: Syntax, parameters: dict[str, Syntax]) -> Syntax | None:
    """The written law as the readers must take it for the words to be true, or None if that is not clear."""
    key, (head, *rest) = written_name(law), factors(law)
    named = reference(head)
    if key is None or named is None or rest[1:]:
        return None
    written = items(rest[0].content) if rest and isinstance(rest[0], Bracket) else named.lower
    roles = LAWS[key].roles
    if len(written) != len(roles) or not all(value in written for value in parameters.values()):
        return None
    if all(role in roles[written.index(value)] for role, value in parameters.items()):
        return law
    # The words settle the order of the parameters, or whether the last is a rate or a scale.
    others = [value for value in written if value not in parameters.values()]
    if others and key == r"\mathrm{Gamma}" and parameters == {"scale": written[1]}:
        parameters = parameters | {"shape": written[0]}
    return built(key, parameters)
