"""Which of a step's facts to check it with."""

import re
from collections.abc import Iterator, Sequence

from symsml.documents.attempts import Attempt, attempt, is_slip, is_usable
from symsml.documents.dependence import (
    head_symbols,
    letter_of,
    letters_of,
    loses_dependence,
    refuse_hidden_variables,
    refuse_unknown_dependence,
    variable_letters,
)
from symsml.documents.forms import Form
from symsml.documents.nodes import (
    MOMENTS,
    letter,
    operators,
    parsed,
)
from symsml.documents.questions import Question
from symsml.documents.scope import Fact, Kind
from symsml.documents.symbols import names_in, uses_in
from symsml.errors import ReadError, Undecided

_COSTLY = ("\\int", "\\lim", "argmax", "argmin", "\\arg")
_ABOUT_FUNCTIONS = r"\\partial|\\nabla|frac\{ ?(\\mathrm\{d\}|d)|\\int|KL|\b[pqP] ?(\\left)?\((?!1)"
_ABOUT_CHANCE = r"\\sim|\\text\{ i(nd|\.i)|\b(E|Var|Cov)\}? ?(\\left)?[(\[]|\\mathbb\{V"
_DEFINITION_LOST = "a definition that the derivative depends on could not be interpreted"


def best_attempt(form: Form, question: Question, *, search: bool = False) -> Attempt:
    """The attempt that holds; or else the best explained failure; or else the first that could be read.

    Definitions are left out if they are beyond symsml, as the algebra may hold whatever a name means. Doubtful facts
    come in only if they are needed.
    """
    relevant = _relevant(form, question.facts)
    refuse_hidden_variables(form.whole or form.claim, relevant)
    refuse_unknown_dependence(form.claim, relevant)
    facts = [fact for fact in relevant if not _is_costly(fact, form) and is_usable(fact)]
    doubtful = [f for f in facts if f.is_doubtful and not (question.is_aside and f.kind is Kind.HYPOTHESIS)]
    attempts: list[Attempt] = []
    obstacles: list[Exception] = []

    def tried(context: list[Fact], *, hard: bool = False) -> Attempt | None:
        dropped = tuple(fact for fact in relevant if fact not in context)
        try:
            each = attempt(form, context, question.sides, search=hard)
            each = each._replace(dropped=dropped + each.dropped)
            if loses_dependence(each, relevant):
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
    free = {*map(letter, form.bound), *letters_of(form.varying)}
    variables, mentioned = variable_letters(form.claim), names_in(form.claim)
    for fact in facts:
        if fact.kind is Kind.DEFINITION and fact.subjects[0].name in mentioned:
            name, *others = head_symbols(fact)
            parameters = {letter_of(use) for use in others if use.start >= name.end}
            free |= parameters if variables and variables <= parameters else set()

    def is_fixed(fact: Fact) -> bool:
        is_valued = fact.kind is Kind.DEFINITION or (form.bound and " = " in fact.latex)
        return bool(is_valued) and not free.isdisjoint(map(letter_of, fact.subjects))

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
