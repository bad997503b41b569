"""Which of a step's facts to check it with."""

import re
from collections.abc import Iterator, Sequence

from symsml.documents.attempts import Attempt, attempt, is_slip, is_usable
from symsml.documents.forms import Form
from symsml.documents.nodes import (
    MOMENTS,
    bound_by,
    calls,
    head,
    letter,
    operators,
    parsed,
    signed_terms,
    text_of,
    variables_of,
)
from symsml.documents.questions import Question
from symsml.documents.scope import DEPENDENT, Fact, Kind
from symsml.documents.symbols import Use, free_names, names_in, uses_in
from symsml.errors import ReadError, Undecided
from symsml.notation.syntax import joined, unwrapped
from symsml.notation.vocabulary import PARAMETERS

_COSTLY = ("\\int", "\\lim", "argmax", "argmin", "\\arg")
_ABOUT_FUNCTIONS = r"\\partial|\\nabla|frac\{ ?(\\mathrm\{d\}|d)|\\int|KL|\b[pqP] ?(\\left)?\((?!1)"
_ABOUT_CHANCE = r"\\sim|\\text\{ i(nd|\.i)|\b(E|Var|Cov)\}? ?(\\left)?[(\[]|\\mathbb\{V"
_RECURRENCE = r"(\w)_\{?[tk](?:\+1)?\}? ?=.*\1_\{?[tk]"
_LOSSES = {"L", "J", r"\mathcal{L}", r"\ell"}
_DEFINITION_LOST = "a definition that the derivative depends on could not be interpreted"


def best_attempt(form: Form, question: Question, *, search: bool = False) -> Attempt:
    """The attempt that holds; or else the best explained failure; or else the first that could be read.

    Definitions are left out if they are beyond symsml, as the algebra may hold whatever a name means. Doubtful facts
    come in only if they are needed.
    """
    relevant = _relevant(form, question.facts)
    _refuse_hidden_variables(form.whole or form.claim, relevant)
    _refuse_unknown_dependence(form.claim, relevant)
    facts = [fact for fact in relevant if not _is_costly(fact, form) and is_usable(fact)]
    doubtful = [f for f in facts if f.is_doubtful and not (question.is_aside and f.kind is Kind.HYPOTHESIS)]
    attempts: list[Attempt] = []
    obstacles: list[Exception] = []

    def tried(context: list[Fact], *, hard: bool = False) -> Attempt | None:
        dropped = tuple(fact for fact in relevant if fact not in context)
        try:
            each = attempt(form, context, question.sides, search=hard)
            each = each._replace(dropped=dropped + each.dropped)
            if _loses_dependence(each, relevant):
                raise Undecided(_DEFINITION_LOST)
        except (ReadError, Undecided) as stop:
            obstacles.append(stop)
            return None
        attempts.append(each)
        return each

    undecided: list[list[Fact]] = []
    for context in _with_fewer_definitions(form, [fact for fact in facts if not fact.is_doubtful]):
        plain = tried(context)
        if plain and plain.holds:
            return plain
        is_open = plain is not None and bool(plain.result.counterexample or plain.result.reading)
        for extra in _with_fewer_hypotheses([f for f in doubtful if is_open or f.kind is Kind.DEFINITION]):
            wider = tried([fact for fact in facts if fact in context or fact in extra])
            if wider and wider.holds:
                if plain and _hides_slip(plain, extra):
                    return plain
                if not any(fact.kind is Kind.HYPOTHESIS and is_slip(fact.latex) for fact in extra):
                    return wider
                attempts.pop()
            elif wider and wider.result.counterexample:
                break
        if plain and plain.result.counterexample:
            break
        undecided += [context] * (plain is not None and is_open and not plain.fails)
    failures = [each for each in attempts if each.result.counterexample]
    if search and undecided and not failures:
        return tried(undecided[0], hard=True) or attempts[0]
    if not attempts:
        raise obstacles[0]
    return min(reversed(failures), key=lambda each: sum(map(len, each.interpretation.unmatched)), default=attempts[0])


def _hides_slip(without: Attempt, extra: list[Fact]) -> bool:
    """A step that one sign turns into an identity has a slip, whatever the text supposes.

    So has one with a wrong coefficient on a term that the text somewhere takes to be 0.
    """
    if not without.result.counterexample or any(re.search(r"= *-", fact.latex) for fact in extra):
        return False
    vanishing = any(re.search(r"= *0$|independent|i\.i\.d", fact.latex) for fact in extra)
    thorough = vanishing and not any(without.interpretation.unmatched)
    return any(
        re.search(r"sign|(constant|factor (\d|\\frac\S+)) on the right", slip.text)
        for slip in without.slips(thorough=thorough)
    )


def _relevant(form: Form, facts: Sequence[Fact]) -> list[Fact]:
    """The text does not fix the value of a bound name, or of the parameters of a function that is differentiated.

    Laws matter only to means and probabilities.
    """
    free = {*map(letter, form.bound), *_letters(form.varying)}
    variables, mentioned = _variables(form.claim), names_in(form.claim)
    for fact in facts:
        if fact.kind is Kind.DEFINITION and fact.subjects[0].name in mentioned:
            name, *others = _head(fact)
            parameters = {_letter(use) for use in others if use.start >= name.end}
            free |= parameters if variables and variables <= parameters else set()

    def is_fixed(fact: Fact) -> bool:
        is_valued = fact.kind is Kind.DEFINITION or (form.bound and " = " in fact.latex)
        return bool(is_valued) and not free.isdisjoint(map(_letter, fact.subjects))

    facts = _reached(form, [_workable(f, form) for f in facts if f.kind is not Kind.RESULT and not is_fixed(f)])
    formulas = list(parsed([form.claim, *(fact.latex for fact in facts if ":=" in fact.latex)]))
    if not any(next(operators(tree, *MOMENTS, "Pr"), None) or tree.names & {"E", "P"} for tree in formulas):
        facts = [
            f
            for f in facts
            if f.kind is Kind.GIVEN or f.kind is Kind.DEFINITION or not re.search(_ABOUT_CHANCE, f.latex)
        ]
    return [fact for fact in facts if not _is_idle(fact, form)]


def _reached(form: Form, facts: list[Fact]) -> list[Fact]:
    """Without the definitions that only another form of the step needs."""
    hypotheses = (fact.latex for fact in facts if fact.kind not in (Kind.DEFINITION, Kind.TRAIT))
    pending = [use for latex in (form.claim, *form.given, *hypotheses) for use in uses_in(latex)]
    unused = {fact.subjects[0].name: fact for fact in facts if fact.kind is Kind.DEFINITION}
    for use in pending:
        for name in (use.name, use._replace(superscript="").name):
            pending += uses_in(unused.pop(name).latex) if name in unused else ()
    return [fact for fact in facts if fact.kind is not Kind.DEFINITION or fact.subjects[0].name not in unused]


def _is_idle(fact: Fact, form: Form) -> bool:
    """That a derivative, an integral or a density is 0 or 1, or has a sign, helps a step that has it. No more does."""
    if fact.kind is not Kind.HYPOTHESIS or not re.search(_ABOUT_FUNCTIONS, fact.latex):
        return False
    *left, _, right = fact.latex.split(" ")
    return right not in ("0", "1") or "".join(left) not in form.claim.replace(" ", "")


def _is_costly(fact: Fact, form: Form) -> bool:
    return fact.kind is not Kind.GIVEN and any(word in fact.latex and word not in form.claim for word in _COSTLY)


def _workable(fact: Fact, form: Form) -> Fact:
    return fact.outcome if fact.outcome and (_is_costly(fact, form) or not is_usable(fact)) else fact


def _with_fewer_definitions(form: Form, facts: list[Fact]) -> Iterator[list[Fact]]:
    yield facts
    mentioned = names_in(form.claim)
    direct = [f for f in facts if f.kind is not Kind.DEFINITION or f.subjects[0].name in mentioned]
    if direct != facts:
        yield direct
    undefined = [f for f in facts if f.kind is Kind.GIVEN or (f.kind is not Kind.DEFINITION and "\\sim" not in f.latex)]
    functions = [f for f in direct if f in undefined or (f.kind is Kind.DEFINITION and ") :=" in f.latex)]
    if functions not in (direct, undefined):
        yield functions
    if undefined != direct:
        yield undefined


def _with_fewer_hypotheses(doubtful: list[Fact]) -> Iterator[list[Fact]]:
    """Together they may be more than an instance can meet; a sign or a symmetry seldom is."""
    simple = [fact for fact in doubtful if not fact.ties_symbols]
    yield from [doubtful] * bool(doubtful) + [simple] * (bool(simple) and simple != doubtful)


def _loses_dependence(each: Attempt, facts: Sequence[Fact]) -> bool:
    """A name whose definition was left out would be taken as constant."""
    variables = _variables(each.form.claim) | _letters(each.form.varying)
    if not variables:
        return False
    definitions = [fact for fact in facts if ":=" in fact.latex]
    hidden = {fact: set(map(_letter, fact.mentions)) - set(map(_letter, _head(fact))) for fact in definitions}
    for _ in definitions:
        variables |= {_letter(fact.subjects[0]) for fact in definitions if hidden[fact] & variables}
    return any(hidden.get(fact, set()) & variables for fact in each.dropped)


def _refuse_hidden_variables(claim: str, facts: Sequence[Fact]) -> None:
    """With `r := 2z`, the r in a sum over z is no constant, and can't leave an integral over z."""
    sums = [each for tree in parsed([claim]) for each in operators(tree, "sum") if each.sub and not each.sup]
    if any(
        joined(each.sub, r"\in") and other.sub == each.sub.children[0] for each in sums for other in sums if each.sub
    ):
        raise Undecided("a sum with no limits may or may not run over the same set as another")
    for binder in (each for tree in parsed([claim]) for each in operators(tree, "sum", "int")):
        is_range = binder.name == "sum" and binder.sup is not None
        outside = claim[: binder.span.start] + " " + claim[binder.span.end :]
        for fact in (fact for fact in facts if fact.kind is Kind.DEFINITION and not is_range):
            hidden = {_letter(use) for use in fact.mentions if use.name in free_names(fact.latex)}
            hidden -= set(map(_letter, _head(fact)))
            name = fact.subjects[0].name
            is_exposed = name in names_in(text_of(binder, claim)) and (
                binder.name == "sum" or name in names_in(outside)
            )
            if is_exposed and not hidden.isdisjoint(map(letter, bound_by(binder))):
                raise Undecided(f"the definition {fact.latex} hides a variable that is summed or integrated over")


def _refuse_unknown_dependence(claim: str, facts: Sequence[Fact]) -> None:
    """A y that "depends on x", but has neither a definition nor arguments, is no constant beside x.

    Nor is an undefined loss, or the normaliser Z beside a parameter.
    """
    defined = {fact.subjects[0].name for fact in facts if ":=" in fact.latex}
    said = {fact.subjects[0].name for fact in facts if fact.latex == DEPENDENT}
    for derivative in (each for tree in parsed([claim]) for each in operators(tree, "partial", "nabla")):
        text = text_of(derivative, claim)
        body, variables = names_in(text_of(derivative.body, claim)), _variables(text)
        called = (names_in(text_of(function, claim)) for node in derivative.walk() for function, _ in calls(node))
        terms = {text_of(term, claim) for _, term in signed_terms(unwrapped(derivative.body))}
        # A recurrence ties its members to all that it mentions.
        tied = {
            fact.subjects[0].name
            for fact in facts
            if fact.kind is Kind.HYPOTHESIS and re.match(_RECURRENCE, fact.latex) and variables & names_in(fact.latex)
        }
        losses = {name for term in terms & _LOSSES for name in names_in(term)}
        dependent = (
            said
            | tied
            | losses
            | ({"Z"} if variables & PARAMETERS and re.search(r"\\l(og|n) ?Z|\{Z\}", text) else set())
        )
        if not body.isdisjoint(variables) and (names := (dependent & body).difference(defined, variables, *called)):
            raise Undecided(f"{min(names)} may depend on the variable: define it")


def _head(definition: Fact) -> tuple[Use, ...]:
    return uses_in(definition.latex.partition(":=")[0])


def _letter(use: Use) -> str:
    return use.stem.split()[-1]


def _letters(symbols: Sequence[str]) -> set[str]:
    return {_letter(use) for symbol in symbols for use in uses_in(symbol)[:1]}


def _variables(claim: str) -> set[str]:
    """The letters by which the claim differentiates."""
    derivatives = [found for tree in parsed([claim]) for found in operators(tree, "partial", "nabla")]
    return {letter(name.text) for each in derivatives for name in map(head, variables_of(each)) if name}
