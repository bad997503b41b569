"""Tests of whether a step uses the notation that a default is about."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symsml.discourse.conventions import law_in
from symsml.discourse.defaults.explanations import notations
from symsml.discourse.passages import ORDERS
from symsml.names.letters import EPSILONS, IDENTITIES
from symsml.names.occurrences import (
    DERIVATIVES,
    applications,
    arguments_of,
    bound_in,
    free_letters,
    has_operator,
    head,
    is_one_letter,
    is_symbol,
    is_transpose,
    letters_of,
    operators,
    signed_terms,
    symbols_in,
    variables_of,
    varied_in,
)
from symsml.names.references import reference, without_power
from symsml.names.spelling import is_bold, is_capital, letter
from symsml.syntax.building import numeral
from symsml.syntax.lexer import tokenize
from symsml.syntax.tree import (
    Bracket,
    Command,
    Name,
    Operator,
    Script,
    Syntax,
    Unread,
    factors,
    is_name,
    items,
    joined,
    unwrapped,
)
from symsml.syntax.vocabulary import MOMENTS, OPTIMA, TRANSPOSES


class Step(NamedTuple):
    """`nodes` are those of the claim and its premises. `letters` are the symbols of which the words may speak."""

    claim: Syntax
    nodes: list[Syntax]
    letters: frozenset[str]
    fails: bool


Test = Callable[[Step], bool]


def keywords(trees: Sequence[Syntax]) -> Iterator[str]:
    """The names of the operators, laws and named functions in the trees."""
    return (keyword(node) for tree in trees for node in tree.walk())


def keyword(node: Syntax) -> str:
    """The word by which a topic knows this node, or nothing."""
    if isinstance(node, Unread):  # an operator that is only named
        return next((token.text for token in tokenize(node.text, tolerant=True)), "")
    if is_name(node, r"\dots"):
        return "dots"
    if isinstance(node, Bracket):
        return node.opening
    if isinstance(node, Name):
        word = "" if is_one_letter(node.text) else letter(node.text).lower()
        return "normal" if node.text == r"\mathcal{N}" else word
    return node.name if isinstance(node, Operator | Command) else law_in(node)[0]


def somewhere(test: Callable[[Syntax], bool]) -> Test:
    """The test that some node of the step passes this one."""
    return lambda step: any(map(test, step.nodes))


def has_keyword(*names: str) -> Test:
    """The test that some node of the step has one of these keywords."""
    return lambda step: not set(names).isdisjoint(map(keyword, step.nodes))


def has_plain_parameter(families: tuple[str, ...], node: Syntax) -> bool:
    """Whether it is such a law, and its last parameter is none like σ², Σ or 1, which leave no doubt."""
    family, parameters = law_in(node)
    if family not in families or parameters[-1] == numeral(1):
        return False
    has_power = any(isinstance(part, Script) and part.sup for part in parameters[-1].walk())
    has_power |= isinstance(parameters[-1], Command) and parameters[-1].name == "frac"  # a reciprocal
    return not has_power and not any(is_capital(text) or is_bold(text) for text in parameters[-1].names)


def has_law_of_symbol(step: Step) -> bool:
    """Whether it gives a law to a symbol of the sentence."""
    return any(joined(node, r"\sim") and step.letters & node.children[0].names for node in step.nodes)


def is_transposed_vector(node: Syntax) -> bool:
    found = head(node)
    is_small = found is not None and not is_capital(found.text)
    return is_small and isinstance(node, Script) and is_transpose(node.sup)


def is_matrix_power(node: Syntax) -> bool:
    is_power = isinstance(node, Script) and node.sub is None and node.sup is not None and not is_transpose(node.sup)
    return is_power and is_symbol(node) and any(map(is_capital, letters_of((node,))))


def repeats_index(step: Step) -> bool:
    """Whether summing over repeated indices could change it. A proof stands if all terms have the same ones."""
    terms = [term for side in step.claim.children[:2] for _, term in signed_terms(side)]
    repeated = {_repeated(term) - bound_in(step.claim) for term in terms}
    return any(repeated) and not has_operator(step.claim, "sum") and (step.fails or len(repeated) > 1)


def _repeated(term: Syntax) -> frozenset[str]:
    """The indices that stand more than once in the term."""
    references = filter(None, map(reference, symbols_in(term)))
    counts = Counter(index.text for named in references for index in named.indices if isinstance(index, Name))
    return frozenset(text for text, count in counts.items() if count > 1)


def shows_base(step: Step) -> bool:
    """Whether it has a logarithm, and a value, a derivative or an exponential that holds for one base alone."""
    if step.fails:
        return False  # Other bases are tried for it anyway.
    claim = step.claim
    is_exact = has_operator(claim, "exp", "int", *DERIVATIVES) or "e" in claim.names
    has_log = any(isinstance(node, Operator) and node.name == "log" and node.sub is None for node in claim.walk())
    return has_log and (is_exact or joined(claim, r"\approx") or not free_letters(claim))


def needs_discrete_entropy(step: Step) -> bool:
    """Whether it bounds an entropy, or has that of a function of a variable. The chain rules hold for densities too."""
    calls = [pair for node in step.claim.walk() for pair in applications(node)]
    brackets = [bracket for function, bracket in calls if letters_of((function,)) & {"H", "h", r"\mathrm{H}"}]
    is_changed = not all(is_symbol(part) for bracket in brackets for part in arguments_of(bracket))
    return bool(brackets) and (is_changed or joined(step.claim, *ORDERS))


def is_power_of_function(node: Syntax) -> bool:
    named = (reference(function) for function, _ in applications(node))
    return any(each and each.power is not None and not is_transpose(each.power) for each in named)


def differentiates_arrays(step: Step) -> bool:
    return has_operator(step.claim, "partial") and any(is_capital(text) or is_bold(text) for text in step.claim.names)


def differentiates_several(step: Step) -> bool:
    """Whether a derivative has a symbol of the sentence under it, beside its variable."""
    others = [free_letters(each.body) - letters_of(variables_of(each)) for each in operators(step.claim, "partial")]
    return any(letters & step.letters if step.letters else letters for letters in others)


def differentiates_pair(step: Step) -> bool:
    """Whether the sentence has the variable of a derivative, and another symbol under it that has no definition."""
    defined = letters_of(tuple(node.children[0] for node in step.nodes if joined(node, ":=")))
    if step.letters & defined:  # The sentence has the formula that is differentiated.
        return bool(step.letters & letters_of(varied_in(step.claim)))
    if not step.letters:
        return differentiates_several(step) or (bool(defined) and has_operator(step.claim, "partial"))
    is_varied = not step.letters.isdisjoint(letters_of(varied_in(step.claim)))
    return (
        is_varied
        and bool(step.letters - defined)
        and differentiates_several(step._replace(letters=step.letters - defined))
    )


def differentiates_definition(step: Step) -> bool:
    """Whether a derivative has under it a defined symbol of the sentence, among other things."""
    defined = letters_of(tuple(node.children[0] for node in step.nodes if joined(node, ":=")))
    inside = [each.body for each in operators(step.claim, *DERIVATIVES)]
    return any(defined & step.letters & body.names for body in inside if not is_symbol(unwrapped(body)))


def optimises_freely(step: Step) -> bool:
    """Whether an optimum over a symbol of the sentence shows no range, and is not just rewritten."""
    if all(has_operator(side, *OPTIMA) for side in step.claim.children[:2]):
        return False
    ranges = [each.sub for each in operators(step.claim, *OPTIMA) if each.sub]
    return any(is_symbol(each) and (each.names & step.letters or not step.letters) for each in ranges)


def needs_order(step: Step) -> bool:
    """Whether a symbol of the sentence is under what differs for complex numbers: a size, a root, an inequality."""
    for node in (node for node in step.nodes if node.names & step.letters):
        is_size = isinstance(node, Bracket) and node.opening in ("|", r"\|", r"\langle")
        is_function = isinstance(node, Command | Operator) and node.name in ("sqrt", "log", "Var", "Cov")
        if is_size or is_function or (node is step.claim and joined(node, *ORDERS)):
            return True
    return False


def is_factor(step: Step) -> bool:
    """Whether a symbol of the sentence stands before a bracket, and elsewhere before a symbol."""
    if has_operator(step.claim, "int"):
        return False  # An integrand is often written without its argument.
    pairs = [pair for node in step.claim.walk() for pair in pairwise(factors(node)) if is_name(pair[0], *step.letters)]
    return any(first == other and isinstance(a, Bracket) and is_symbol(b) for first, a in pairs for other, b in pairs)


def is_superscript(step: Step) -> bool:
    """Whether it has a superscript T, and the sentence has the symbol T."""
    return "T" in step.letters and any(isinstance(node, Script) and is_name(node.sup, "T") for node in step.nodes)


def has_square(step: Step) -> bool:
    """Whether a symbol of the sentence bears a superscript."""
    return any(isinstance(node, Script) and node.sup and is_name(node.base, *step.letters) for node in step.nodes)


def lacks_index(step: Step) -> bool:
    """Whether a symbol of the sentence stands with no index and no argument under a sum or a derivative."""
    bodies = [each.body for each in operators(step.claim, "sum", "prod", "int", *DERIVATIVES)]
    called = {id(function) for node in step.nodes for function, _ in applications(node)}
    plain = [each for body in bodies for each in symbols_in(body) if id(each) not in called]
    others = step.letters - bound_in(step.claim) - letters_of(varied_in(step.claim))
    return any(is_name(without_power(each), *others) for each in plain)


def spells_out_inner_product(step: Step) -> bool:
    """Whether it has angle brackets beside entries or transposes. What holds for every inner product has neither."""
    has_angles = any(isinstance(node, Bracket) and node.opening == r"\langle" for node in step.nodes)
    return has_angles and (has_operator(step.claim, "sum", "tr") or not step.claim.names.isdisjoint(TRANSPOSES))


def has_plain_norm(step: Step) -> bool:
    marked = {id(node.base) for node in step.nodes if isinstance(node, Script) and node.sub}
    return any(isinstance(node, Bracket) and node.opening == r"\|" and id(node) not in marked for node in step.nodes)


def declares_identity(node: Syntax) -> bool:
    return joined(node, r"\in") and is_name(node.children[0], *IDENTITIES)


def inverts(step: Step) -> bool:
    """Whether it has the inverse of a symbol of the sentence."""
    inverses = (node for node in step.claim.walk() if "inverse" in notations(node))
    return any(is_name(node.children[0], *step.letters) for node in inverses)


def multiplies_sizes(step: Step) -> bool:
    """Whether both sides are numbers joined by ×, as shapes are."""
    return not step.claim.names and all(joined(unwrapped(side), r"\times") for side in step.claim.children[:2])


def equates_differentials(step: Step) -> bool:
    """Whether it is like `dZ = dA (1 - A^2)`, which programs write for gradients."""
    left, right = step.claim.children[:2]
    return len(factors(left)) == 2 and is_name(factors(left)[0], "d") and "d" in right.names


def averages_member_zero(step: Step) -> bool:
    """Whether it has a moment of the member with the index 0, in a family of the sentence."""
    averaged = [each for moment in operators(step.claim, *MOMENTS) for each in symbols_in(moment.body)]
    latin = {text for text in step.letters if len(letter(text)) == 1}  # θ_0 is a true value, and no member.
    zeroth = [each for each in averaged if isinstance(each, Script) and each.sub == numeral(0)]
    return any(each.names & latin for each in zeroth)


def stands_before_symbol(step: Step) -> bool:
    """Whether a capital of the sentence stands just before a symbol, on which it may act."""
    capitals = [text for text in step.letters if is_capital(text)]
    pairs = (pair for node in step.claim.walk() for pair in pairwise(factors(node)))
    return any(is_name(first, *capitals) and is_symbol(second) for first, second in pairs)


def has_plain_mean(step: Step) -> bool:
    """Whether it has the mean of the sentence's symbols alone."""
    return any(free_letters(mean.body) <= step.letters for mean in operators(step.claim, "E"))


def has_bare_pair(step: Step) -> bool:
    """Whether it has a `(u, v)` that holds no function's arguments."""
    called = {id(bracket) for node in step.claim.walk() for _, bracket in applications(node)}
    called |= {id(node.body) for node in step.claim.walk() if isinstance(node, Operator)}
    brackets = [node for node in step.claim.walk() if isinstance(node, Bracket) and id(node) not in called]
    return any(each.opening in ("(", "[") and len(items(each.content)) == 2 for each in brackets)


def adds_exactly(step: Step) -> bool:
    """Whether it has a sum, and no δ or ε by which it would model the rounding itself."""
    has_error = not {r"\delta", *EPSILONS}.isdisjoint(map(letter, step.claim.names))
    return not has_error and any(joined(node, "+", "-") for node in step.claim.walk())
