"""The facts that a chain or a `given` states."""

import re
from collections.abc import Iterator

from symsml.documents.loosening import is_loose
from symsml.documents.nodes import is_capital
from symsml.documents.passages import Passage
from symsml.documents.scope import Fact, Kind
from symsml.documents.symbols import IDENTITIES, Use, bare_symbol, definable, names, uses, uses_in
from symsml.formats.tokens import TEXT_COMMANDS, Tokens, compact, render, skip_spaces, text_at
from symsml.syntax.chains import Chain
from symsml.syntax.chains.conditions import has_commas
from symsml.syntax.markup import RELATIONS, nesting, split

_REAL_SPACE = re.compile(r"(?:\\math(?:bb|bf|rm|cal) ?(?:\{R\}|R)|\\R(?:e|eals)?|R|ℝ)(?![A-Za-z])")
_STARS = ("*", r"\ast", r"\star")
_QUANTITY = (
    r"(?:\\l(?:og|n)\W*)?[pqP](?:_\S+?)? ?(?:\\left)?\(|(?:E|Var|Cov|KL|H|D_\S+?) ?(?:\\left)?[(\[]"
    r"|\\(?:math(?:rm|bb)|text\w*|operatorname)\{|\\nabla|\\frac\{ ?(?:\\partial|\\mathrm\{d|d)|(?:\\left)?\\langle"
)
# The last parameter of a normal law, if it is Σ or σ² times a capital.
_COVARIANCE = (
    r"(?:\\mathcal ?\{?N\}?|N)\W.*, *(?:\\, *)?(?:\\sigma\^2 *(?=[A-HJ-Z])|(?=(?:\\\w+\{)?\\Sigma))"
    r"((?:\\\w+\{)?(?:\\Sigma|[A-Z])\}?(?:_\w|_\{\w+\})?) *(?:\\right)?\)$"
)


def given_facts(tokens: Tokens, origin: str) -> list[Fact]:
    """One fact, or one for each membership in a list such as `x, y \\in A, z \\in B`."""
    statements: list[Tokens] = []
    start = end = 0
    for piece in split(tokens, (",", ";")):
        end += len(piece) + 1
        if re.search(r"\\in *\\mathbb", render(piece)):
            statements.append(tokens[start : end - 1])
            start = end
    # What follows may be the range of an index, which must stay with its family.
    is_list_of_memberships = start > len(tokens) and not re.search(r"\\text|\\forall|=", render(tokens))
    return [_given_fact(each, origin) for each in (statements if is_list_of_memberships else [tokens])]


def _given_fact(tokens: Tokens, origin: str) -> Fact:
    """A definition is reached through its name alone, and any other given through each of its symbols."""
    symbols = tuple(use for use in uses(tokens) if text_at(tokens, use.start) not in TEXT_COMMANDS or use.start == 0)
    latex = render(tokens).strip()
    left, *others = split(tokens, tuple(RELATIONS))
    defines = ":=" in latex and bool(uses(left))
    declares = bool(re.search(r"\\in *\\mathbb", latex)) and "\\text" not in latex and len(others) == 1
    subjects = symbols[:1] if defines else uses(left) if declares else symbols
    return Fact(Kind.GIVEN, latex, origin, subjects, symbols)


def is_list(side: Tokens) -> bool:
    """Such as `1, \\ldots, n`: values that a symbol takes in turn."""
    return has_commas(side) or bool(re.fullmatch(r"\w+ *(\\[lc]?dots|\.\.\.?) *\w+", render(side)))


def is_update(chain: Chain) -> bool:
    """Such as `w = w - \\eta g`. As an equation, it would say that the change is 0."""
    if not chain.relations or chain.relations[0].text not in ("=", ":=") or not bare_symbol(chain.sides[0]):
        return False
    first, *changes = split(chain.sides[1], ("+", "-"))
    return len(changes) == 1 and compact(first) == compact(chain.sides[0]) and bool(compact(changes[0]).strip("0"))


def declaration(chain: Chain, passage: Passage) -> Fact | None:
    """A membership such as `w \\in \\mathbb{R}^d`, or a law."""
    if len(chain.relations) != 1 or (relation := chain.relations[0]).text not in ("\\in", "\\sim"):
        return None
    left, right = chain.sides
    subjects = tuple(filter(None, map(bare_symbol, split(left, (",",)))))
    if not subjects or not right or any("dots" not in render(p) and not bare_symbol(p) for p in split(left, (",",))):
        return None
    origin, target = passage.origin(relation.start), render(right)
    if relation.text == "\\sim":
        independent = re.search(r"i\.?i\.?d", chain.reasons[0])
        sign = "\\overset{\\text{iid}}{\\sim}" if independent else "\\sim"
        if re.match(r"\W*(\w+\{)?(Gam|Exp).*theta", target):
            return None  # θ is a scale, and the checker's laws take a rate
        law = re.sub(rf"\( ?{re.escape(render(left))} ?(;|\||\\mid)", "(", target)
        return Fact(Kind.DECLARATION, f"{render(left)} {sign} {law}", origin, subjects, uses(right))
    if space := _REAL_SPACE.match(target):
        return Fact(Kind.DECLARATION, f"{render(left)} \\in \\mathbb{{R}}{target[space.end() :]}", origin, subjects)
    return Fact(Kind.HYPOTHESIS, f"{render(left)} \\in {target}", origin, subjects)


def traits(chain: Chain, passage: Passage) -> Iterator[Fact]:
    """A symbol that is transposed anywhere is no scalar, even in a step that does not show it.

    One that has a law is random, even if the law is not supported. The Σ of a normal law is positive definite.
    """
    if [relation.text for relation in chain.relations] == ["\\sim"] and (use := bare_symbol(chain.sides[0])):
        yield Fact(
            Kind.TRAIT, "random", passage.origin(chain.relations[0].start), (use,), subject=render(chain.sides[0])
        )
    if chain.relations and (use := bare_symbol(chain.sides[0])) and _is_column(chain.sides[1], use):
        origin = passage.origin(chain.relations[0].start)
        yield Fact(Kind.TRAIT, "vector", origin, (use,), subject=render(chain.sides[0]))
    if (
        chain.relations
        and chain.relations[0].text == "\\sim"
        and (match := re.match(_COVARIANCE, render(chain.sides[1])))
    ):
        subjects = uses_in(match[1])[:1]
        yield Fact(Kind.HYPOTHESIS, f"{match[1]} \\succ 0", passage.origin(chain.relations[0].start), subjects)
    for side in chain.sides:
        for use in uses(side):
            if use.is_transposed and "\\nabla" not in render(side[max(0, use.start - 2) : use.start]):
                subject = render(side[use.start : use.end])
                if uses_in(subject)[0].stem != use.stem:
                    continue  # it stands in an exponent
                yield Fact(Kind.TRAIT, "array", passage.origin(side[use.start].start), (use,), subject=subject)


def defined_name(chain: Chain, index: int, passage: Passage, *, on_right: bool = False) -> Fact | None:
    """The definition that a link makes, if one side is a name that the other does not mention."""
    if index >= len(chain.relations) or (relation := chain.relations[index]).text not in ("=", ":=", "=:", "\\equiv"):
        return None
    head, body = chain.sides[index : index + 2][:: -1 if on_right or relation.text == "=:" else 1]
    name = definable(head)
    if not name or not body or is_list(body) or name.name in names(body):
        return None
    if _is_one_value(head, body):
        return None
    if on_right and name.name in IDENTITIES:
        return None
    if is_loose(render(body)) or _listed_entries(body):
        return None
    if on_right and _indices(body) - names(head):
        return None
    outcome = None
    if index == 0 and chain.sides[2:] and not on_right and chain.is_equation:
        outcome = defined_name(Chain(sides=[head, chain.sides[-1]], relations=chain.relations[-1:]), 0, passage)
    latex, mentions = f"{render(head)} := {render(body)}", (*uses(body), *uses(head))
    return Fact(Kind.DEFINITION, latex, passage.origin(relation.start), (name,), mentions, outcome=outcome)


def _is_one_value(head: Tokens, body: Tokens) -> bool:
    """`f(x^*) = 1`, `Q(s, a) = 0` and `x_T = 0` say nothing of other arguments or members."""
    name, *others = uses(head)
    parameters = [use for use in others if use.start >= name.end]
    is_point = len(parameters) == 1 and (parameters[0].subscript == "0" or parameters[0].superscript in _STARS)
    is_last = not parameters and name.subscript == "T"
    return is_point or (bool(parameters or is_last) and not uses(body))


def hypothesis(chain: Chain, index: int, passage: Passage) -> Fact | None:
    relation, (left, right) = chain.relations[index], chain.sides[index : index + 2]
    if relation.text in ("\\approx", "\\propto") or is_loose(render((*left, *right))) or _listed_entries(right):
        return None
    sign = "=" if relation.text in (":=", "=:", "\\equiv") else relation.text
    subjects = uses(left) or uses(right)
    return Fact(Kind.HYPOTHESIS, f"{render(left)} {sign} {render(right)}", passage.origin(relation.start), subjects)


def result(chain: Chain, passage: Passage) -> Fact | None:
    """What a chain finds a quantity to be, such as a density, its logarithm, a mean or a derivative."""
    if not chain.is_equation or not all(chain.sides):
        return None
    head, last = chain.head or chain.sides[0], chain.sides[-1]
    text, subjects = render(head), uses(head)[:1]
    if not subjects or not re.match(_QUANTITY, text) or len(split(head, ("+", "-"))) > 1:
        return None
    if is_loose(render(last)) or is_list(last) or _listed_entries(last) or compact(head) in compact(last):
        return None
    if render(last) == "0" and re.search(r"\\partial|\\nabla|\\frac", text):
        return None  # an equation to solve
    origin = passage.origin(chain.relations[-1].start)
    return Fact(Kind.RESULT, f"{text} = {render(last)}", origin, subjects, (*uses(head), *uses(last)))


def differing_parameters(left: Tokens, right: Tokens) -> list[tuple[Tokens, Tokens]]:
    """The parameters in which two laws of one family differ."""
    laws = []
    for side in (left, right):
        start = next((index for index, token in enumerate(side) if token.text in ("(", "\\left(")), 0)
        if not start or nesting(side[-1].text) >= 0:
            return []
        laws.append((compact(side[:start]), split(side[start + 1 : -1], (",",))))
    (family, before), (other, after) = laws
    if family != other or len(before) != len(after) or not re.fullmatch(r"N|\\\w+\{\w+\}", family):
        return []
    pairs = [(_trimmed(old), _trimmed(new)) for old, new in zip(before, after, strict=True)]
    return [(old, new) for old, new in pairs if old and new and compact(old) != compact(new)]


def _trimmed(tokens: Tokens) -> Tokens:
    return tokens[skip_spaces(tokens, 0) :]


def _listed_entries(side: Tokens) -> bool:
    """Such as `(w_1, \\dots, w_n)^\\top`, which only names the entries of an array or the members of a set."""
    text = render(side)
    return bool(
        re.match(r"(\\left)?(\(|\[|\\\{|\\lbrace|\\begin)", text)
        and re.search(r"(,|\\\\|&) *(\\[lcv]?dots|\.\.\.)", text)
    )


def _is_column(side: Tokens, name: Use) -> bool:
    upright = re.search(r"(\\top|T)\}*$|\\vdots", render(side))
    return bool(upright) and _listed_entries(side) and not is_capital(name.stem.split()[-1])


def _indices(tokens: Tokens) -> frozenset[str]:
    """The index letters that no sum binds."""
    text = render(tokens)
    return frozenset() if "\\sum" in text or "\\prod" in text else frozenset(re.findall(r"_\{?([ijk])", text))
