"""Which of a step's facts to check it with."""

from collections.abc import Iterator, Sequence

from symsml.documents.attempts import Attempt, attempt, is_usable
from symsml.documents.forms import Form
from symsml.documents.interpretation import parsed
from symsml.documents.nodes import MOMENTS, head, letter, operators, variables_of
from symsml.documents.questions import Question
from symsml.documents.scope import Fact, Kind
from symsml.documents.symbols import Use, names, uses
from symsml.documents.tokens import tokenize
from symsml.errors import ReadError, Undecided

_COSTLY = ("\\int", "\\lim", "argmax", "argmin", "\\arg")
_DEFINITION_LOST = "a definition that the derivative depends on could not be interpreted"


def best_attempt(form: Form, question: Question, *, search: bool = False) -> Attempt:
    """The attempt that holds; or else the failure with most context; or else the first that could be read.

    Definitions are left out if they are beyond symsml, as the algebra may hold whatever a name means. Hypotheses come
    in only if they are needed.
    """
    relevant = [_workable(fact, form) for fact in _relevant(form, question.facts)]
    facts = [fact for fact in relevant if is_usable(fact) and not _is_costly(fact, form)]
    hypotheses = [fact for fact in facts if fact.kind is Kind.HYPOTHESIS]
    attempts: list[Attempt] = []
    obstacles: list[Exception] = []

    def holds(context: list[Fact], *, hard: bool = False) -> bool:
        dropped = tuple(fact for fact in relevant if fact not in context)
        try:
            each = attempt(form, context, question.sides, search=hard)
            each = each._replace(dropped=dropped + each.dropped)
            if _loses_dependence(each, relevant):
                raise Undecided(_DEFINITION_LOST)
        except (ReadError, Undecided) as stop:
            obstacles.append(stop)
            return False
        attempts.append(each)
        return each.holds

    undecided: list[list[Fact]] = []
    for context in _with_fewer_definitions(form, [fact for fact in facts if fact not in hypotheses]):
        count = len(attempts)
        if holds(context):
            return attempts[-1]
        if len(attempts) == count or not (attempts[-1].result.counterexample or attempts[-1].result.reading):
            continue
        for extra in _with_fewer_hypotheses([] if question.is_aside else hypotheses):
            tried = len(attempts)
            if holds([fact for fact in facts if fact in context or fact in extra]):
                return attempts[count] if _hides_sign(attempts[count], extra) else attempts[-1]
            if len(attempts) > tried and attempts[-1].result.counterexample:
                break
        if attempts[count].result.counterexample:
            break
        undecided.append(context)
    failures = [each for each in attempts if each.result.counterexample]
    if search and undecided and not failures:
        holds(undecided[0], hard=True)
        return attempts[-1]
    if not attempts:
        raise obstacles[0]
    return failures[-1] if failures else attempts[0]


def _hides_sign(without: Attempt, hypotheses: list[Fact]) -> bool:
    """A term with the wrong sign is a slip, even if the text somewhere takes that term to be 0."""
    vanishing = any(fact.latex.endswith("= 0") for fact in hypotheses)
    return vanishing and bool(without.result.counterexample) and bool(without.hints(thorough=False))


def _relevant(form: Form, facts: Sequence[Fact]) -> list[Fact]:
    """The text does not fix the value of a bound name, or of the parameters of a function that is differentiated.

    Laws matter only to means and probabilities.
    """
    free = set(map(letter, form.bound))
    variables, mentioned = _variables(form.claim), names(tokenize(form.claim))
    for fact in facts:
        if fact.kind is Kind.DEFINITION and fact.subjects[0].name in mentioned:
            parameters = {_letter(use) for use in _head(fact)[1:] if use.start >= _head(fact)[0].end}
            free |= parameters if variables and variables <= parameters else set()
    formulas = parsed([form.claim, *(fact.latex for fact in facts if ":=" in fact.latex)])
    if not any(next(operators(tree, *MOMENTS, "Pr"), None) or tree.names & {"E", "P"} for tree in formulas):
        facts = [fact for fact in facts if fact.kind is Kind.GIVEN or "\\sim" not in fact.latex]
    valued = [fact for fact in facts if fact.kind is Kind.DEFINITION or (form.bound and " = " in fact.latex)]
    return [fact for fact in facts if fact not in valued or free.isdisjoint(map(_letter, fact.subjects))]


def _is_costly(fact: Fact, form: Form) -> bool:
    return fact.kind is not Kind.GIVEN and any(word in fact.latex and word not in form.claim for word in _COSTLY)


def _workable(fact: Fact, form: Form) -> Fact:
    return fact.outcome if fact.outcome and (_is_costly(fact, form) or not is_usable(fact)) else fact


def _with_fewer_definitions(form: Form, facts: list[Fact]) -> Iterator[list[Fact]]:
    yield facts
    mentioned = names(tokenize(form.claim))
    direct = [f for f in facts if f.kind is not Kind.DEFINITION or f.subjects[0].name in mentioned]
    if direct != facts:
        yield direct
    undefined = [f for f in facts if f.kind is Kind.GIVEN or (f.kind is not Kind.DEFINITION and "\\sim" not in f.latex)]
    functions = [f for f in direct if f in undefined or (f.kind is Kind.DEFINITION and ") :=" in f.latex)]
    if functions not in (direct, undefined):
        yield functions
    if undefined != direct:
        yield undefined


def _with_fewer_hypotheses(hypotheses: list[Fact]) -> Iterator[list[Fact]]:
    """Together they may be more than an instance can meet; a sign or a symmetry seldom is."""
    simple = [fact for fact in hypotheses if not fact.ties_symbols]
    yield from [hypotheses] * bool(hypotheses) + [simple] * (bool(simple) and simple != hypotheses)


def _loses_dependence(each: Attempt, facts: Sequence[Fact]) -> bool:
    """A name whose definition was left out would be taken as constant."""
    variables = _variables(each.form.claim) | {_letter(use) for v in each.form.varying for use in uses(tokenize(v))[:1]}
    if not variables:
        return False
    definitions = [fact for fact in facts if ":=" in fact.latex]
    hidden = {fact: set(map(_letter, fact.mentions)) - set(map(_letter, _head(fact))) for fact in definitions}
    for _ in definitions:
        variables |= {_letter(fact.subjects[0]) for fact in definitions if hidden[fact] & variables}
    return any(hidden.get(fact, set()) & variables for fact in each.dropped)


def _head(definition: Fact) -> list[Use]:
    return uses(tokenize(definition.latex.partition(":=")[0]))


def _letter(use: Use) -> str:
    return use.stem.split()[-1]


def _variables(claim: str) -> set[str]:
    """The letters by which the claim differentiates."""
    derivatives = [found for tree in parsed([claim]) for found in operators(tree, "partial", "nabla")]
    return {letter(name.text) for each in derivatives for name in map(head, variables_of(each)) if name}
