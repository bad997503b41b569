"""A claim or a given, split into clauses that each say one thing."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import attrgetter
from typing import Literal, TypeVar, cast

from symsml.errors import Ambiguous, ReadError, Undecided
from symsml.names.choices import Choices
from symsml.names.occurrences import arguments, head
from symsml.names.optimisation.words import describes_function, traits
from symsml.names.properties import Property, properties
from symsml.names.ranges import Index, is_dots, listed
from symsml.names.references import Reference, bare, reference
from symsml.names.shorthands.declarations import spelled_out
from symsml.names.shorthands.ellipses import as_expansion, find_run, without_dots
from symsml.names.shorthands.operator_reach import extended
from symsml.names.shorthands.spectra import as_formula
from symsml.names.uses import Role, Survey, bracket_of, survey
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    Table,
    Words,
    infix,
    is_name,
    items,
    joined,
    unwrapped,
)
from symsml.syntax.vocabulary import TRANSPOSES
from symsml.terms.base import NO_NAMES, Record, cached, union

T = TypeVar("T")
_DEFINING = (":=", "=", r"\equiv")


class Clause(Record):
    """`subjects` are in a set, have a law, are a map or depend on some variables (`detail`), or have `properties`.

    A `statement` is its `detail`. `over` are the indices with stated limits, and `conditions` the rest of
    what follows "for".
    """

    source: str
    kind: Literal["statement", "set", "law", "map", "dependence", "properties"]
    subjects: tuple[Syntax, ...] = ()
    detail: Syntax | None = None
    properties: tuple[Property, ...] = ()
    over: tuple[Index, ...] = ()
    conditions: tuple[Syntax, ...] = ()
    domain: Syntax | None = None  # of a map

    @cached
    def survey(self) -> Survey:
        parts = [*self.subjects, *filter(None, [self.detail]), *self.conditions]
        found = survey(infix(",", *parts) if parts[1:] else parts[0])
        found.has_indices |= bool(self.over)
        for index in self.over:
            limits: tuple[tuple[Syntax | None, Role], ...] = ((index.lower, "integer"), (index.upper, "upper"))
            found.uses += [use for limit, role in limits if limit for use in survey(limit, role).uses]
        return found

    @cached
    def parts(self) -> list[Syntax]:
        limits = [limit for index in self.over for limit in (index.lower, index.upper)] if self.over else []
        return list(filter(None, (*self.subjects, self.detail, *self.conditions, *limits)))

    @cached
    def nodes(self) -> list[Syntax]:
        return [node for part in self.parts for node in part.walk()]

    @cached
    def names(self) -> frozenset[str]:
        return reduce(union, map(attrgetter("names"), self.parts), NO_NAMES)

    def rewritten(self, change: Callable[[Syntax], Syntax]) -> "Clause":
        subjects, conditions = tuple(map(change, self.subjects)), tuple(map(change, self.conditions))
        return replace(self, subjects=subjects, detail=self.detail and change(self.detail), conditions=conditions)

    @cached
    def named(self) -> tuple[Reference, ...]:
        """The subjects that are symbols, and the symbols in subjects such as (x_i, y_i)."""
        return tuple(named for subject in self.subjects for part in items(unwrapped(subject)) if (named := bare(part)))

    @cached
    def defines(self) -> tuple[Reference, tuple[Reference, ...] | None, Syntax] | None:
        """The name, any parameters and the body, if the clause has the form of a definition."""
        node = self.detail
        if self.kind != "statement" or not isinstance(node, Infix) or not joined(node, *_DEFINING):
            return None
        if len(node.operands) != 2 or self.conditions:
            return None
        left, body = node.operands
        if named := bare(left):
            return named, None, body
        if isinstance(left, Row) and len(left.factors) == 2 and (named := bare(left.factors[0])):
            bracket = bracket_of(left.factors[1])
            slots = [bare(part) for part in arguments(bracket.content)] if bracket is left.factors[1] else [None]
            parameters = tuple(slot for slot in slots if slot and slot.mark != "*")  # x^* is one point
            if len(slots) == len({parameter.plain for parameter in parameters}):
                return named, parameters, body
        return None


def _prepared(node: Syntax, choices: Choices) -> Syntax:
    node = without_dots(node, node.names)
    return extended(node, node, choices)


def _qualified(node: Syntax) -> tuple[Syntax, list[Syntax]]:
    """The statement, and what "for" says of its variables."""
    if isinstance(node, Command) and node.name == "forall":
        body, rest = _qualified(node.arguments[1])
        return body, listed(node.arguments[0]) + rest
    body, *ranges = items(node, "for")
    if ranges and joined(body, r"\iff", r"\implies", r"\impliedby"):
        raise Undecided('"for" after an implication is not supported: it may cover one side or both')
    parts = items(body)
    if not (ranges or parts[1:]):
        return body, []
    for place, part in enumerate(parts[1:], 1):
        # `x_i > 0, i = 1, ..., n`
        if _is_relation(parts[place - 1]) and len(parts) > place + 2 and is_dots(parts[-2]):
            rest = listed(infix(",", *parts[place:]))
            if all(joined(statement, r"\le") for statement in rest) and (joined(part, "=") or isinstance(part, Name)):
                return infix(",", *parts[:place]), rest
    return body, [statement for part in ranges for group in items(part, ":") for statement in listed(group)]


def _is_relation(node: Syntax) -> bool:
    if isinstance(node, Infix):
        return known.LEVELS[node.signs[0].text] <= known.RELATION
    return isinstance(node, Command) and node.name in ("is", "not")


def _is_bound(node: Syntax) -> bool:
    """Such as `x > 0`, `0 < p < 1` or `i \\ne j`."""
    if not (isinstance(node, Infix) and joined(node, "<", ">", r"\le", r"\ge", r"\ne", r"\in")):
        return False
    operands = node.operands[:1] if joined(node, r"\in") else node.operands
    return all(isinstance(operand, Name | Numeral) for operand in operands)


def claim_clauses(node: Syntax, choices: Choices | None = None) -> tuple[Clause, tuple[Clause, ...]]:
    """The claim, and the givens that follow it after "for"."""
    return _remembered(node, "as_claim", _claim_clauses, choices or Choices())


def given_clauses(node: Syntax, choices: Choices | None = None) -> tuple[Clause, ...]:
    """The things that one given says."""
    return _remembered(node, "as_given", _given_clauses, choices or Choices())


def _remembered(node: Syntax, slot: str, split: Callable[[Syntax, Choices], T], choices: Choices) -> T:
    """What `split` makes of the node, kept on it unless that took a choice."""
    found: T | None = getattr(node, slot)
    if found is None:
        asked = choices.asked
        found = split(node, choices)
        if choices.asked == asked:
            setattr(node, slot, found)
    return found


def _claim_clauses(node: Syntax, choices: Choices) -> tuple[Clause, tuple[Clause, ...]]:
    text = node.source
    body, qualifiers = _qualified(_prepared(as_expansion(node, node.names), choices))
    first, *others = items(body)
    if others and _is_relation(first) and not _is_bound(first) and all(map(_is_bound, others)):
        raise Ambiguous(r"what follows the comma may be a claim or a condition: write \text{ and } or \text{ for }")
    givens = [clause for part in qualifiers if not bare(part) for clause in _clauses(text, part)]
    return Clause(text, "statement", detail=body), tuple(givens)


def _given_clauses(node: Syntax, choices: Choices) -> tuple[Clause, ...]:
    text = node.source
    body, qualifiers = _qualified(_prepared(as_formula(node), choices))
    clauses = _clauses(text, body)
    if clauses[0].defines and clauses[0].defines[1]:
        clauses[0], qualifiers = _within_range(clauses[0], clauses[1:], qualifiers)
    over: list[Index] = []
    conditions: list[Syntax] = []
    for part in qualifiers:
        match part:
            case Infix((lower, Name(name), upper), signs) if all(sign.text == r"\le" for sign in signs):
                over.append(Index(name, lower, upper))
            case Name(name):
                over.append(Index(name))
            case _:
                conditions.append(part)
    return tuple(replace(c, over=(*over, *c.over), conditions=tuple(conditions)) for c in clauses)


def _within_range(definition: Clause, others: list[Clause], qualifiers: list[Syntax]) -> tuple[Clause, list[Syntax]]:
    """`f(x) = 2x for 0 ≤ x ≤ 1` as one case with no "otherwise", and the qualifiers that are about no parameter."""
    assert definition.defines and isinstance(definition.detail, Infix)
    _, parameters, body = definition.defines
    names = {parameter.plain for parameter in parameters or ()}
    beside = [c.detail for c in others if c.kind == "statement" and c.detail and not joined(c.detail, *_DEFINING)]
    beside += [infix(r"\in", s, c.detail) for c in others if isinstance(c.detail, Bracket) for s in c.subjects]
    bounds = [part for part in (*qualifiers, *beside) if part.names & names and not bare(part) and not _is_space(part)]
    if bounds:
        cases = Table("cases", ((body, infix("and", *bounds)),), span=body.span)
        definition = replace(
            definition, detail=replace(definition.detail, operands=(definition.detail.operands[0], cases))
        )
    return definition, [part for part in qualifiers if part.names.isdisjoint(names)]


def _is_space(node: Syntax) -> bool:
    space = reference(node.children[1]) if joined(node, r"\in") else None
    return space is not None and space.plain == r"\mathbb{R}"


def with_pieces_joined(givens: list[Clause]) -> list[Clause]:
    """Definitions of one function on several ranges, as one definition by cases."""
    whole: list[Clause] = []
    places: dict[Syntax, int] = {}
    for clause in givens:
        node = clause.detail
        if clause.defines and isinstance(node, Infix) and isinstance(cases := node.operands[1], Table):
            place = places.setdefault(node.operands[0], len(whole)) if cases.kind == "cases" else len(whole)
            if place < len(whole) and len(cases.rows) == 1:
                before = cast(Table, whole[place].parts[0].children[1])
                sides = node.operands[0], replace(cases, rows=before.rows + cases.rows)
                whole[place] = replace(whole[place], detail=replace(node, operands=sides))
                continue
        whole.append(clause)
    return whole


def _clauses(source: str, node: Syntax) -> list[Clause]:
    if isinstance(node, Infix) and len(node.operands) == 2 and joined(node, ":") and joined(node.operands[1], r"\to"):
        domain, values = node.operands[1].children[:2]
        if isinstance(values, Row) and head(values.factors[0]) == Name(r"\mathbb{R}", span=values.span):
            raise ReadError(r"expected a set: write words in \text{...}", source, values.span)
        return [Clause(source, "map", items(node.operands[0]), values, domain=domain)]
    match node:
        case Infix((subject, Infix((Command("is", (arrow, *_)) as said, *rest)) as listing)) if (
            joined(node, ":") and joined(listing, "and", ",") and joined(arrow, r"\to")
        ):
            return _clauses(source, replace(node, operands=(subject, said))) + _clauses(source, infix(",", *rest))
        case Infix((subject, Command("is", (arrow, *words)) as said)) if joined(node, ":") and joined(arrow, r"\to"):
            *others, final = items(subject)
            described = infix(",", *others, replace(said, arguments=(final, *words)))
            return _clauses(source, replace(node, operands=(subject, arrow))) + _clauses(source, described)
    clauses: list[Clause] = []
    parts = [each for part in items(node) for inner in items(part, "and") for each in items(inner)]
    if len(parts) > 1 and joined(parts[0], "=") and any(map(is_dots, parts)):
        parts = listed(node)
    waiting: list[Syntax] = []
    for part in parts:
        if not _is_relation(part):
            waiting.append(part)
            continue
        if clauses and is_open_chain(clauses[-1].detail, part):
            raise Ambiguous("write each bound of a list such as 0 < a, b < 1 as a given of its own")
        clauses += _said_of(source, waiting, part)
        waiting = []
    if waiting and clauses and (last := clauses[-1]).kind == "dependence" and last.detail:
        clauses[-1] = replace(last, detail=infix(",", last.detail, *waiting))
    elif waiting:
        raise ReadError(r"expected a relation such as = or \in, or a property", source, waiting[-1].span)
    return clauses


def is_open_chain(before: Syntax | None, after: Syntax) -> bool:
    """Whether the two are the halves of `0 < a, b < 1`."""
    ordered = all(joined(part, "<", r"\le") and len(part.children) == 3 for part in (before, after) if part)
    return before is not None and ordered and isinstance(before.children[0], Numeral) and bool(bare(after.children[0]))


def _said_of(source: str, others: list[Syntax], node: Syntax) -> list[Clause]:
    """The clauses in which the relation's first operand, and the `others` before it, are the subjects."""
    if (statements := spelled_out(others, node)) is not None:
        return [clause for statement in statements for clause in _clauses(source, statement)]
    subject = node.children[0]
    if isinstance(node, Command) and node.name == "is":
        words = node.arguments[1]
        assert isinstance(words, Words)
        if describes_function(words):
            clauses = _said_of(source, others, subject) if _is_relation(subject) else []
            about = _about(source, [*others, subject.children[0] if clauses else subject])
            found = [each for part in about.subjects for each in traits(part, words, node.arguments[2:], source)]
            return [*clauses, *[replace(about, subjects=(), detail=each) for each in found]]
        said = properties(words, source)
        clauses = _said_of(source, others, subject) if _is_relation(subject) else []
        clause = clauses[0] if clauses else _about(source, [*others, subject])
        if clause.kind == "statement" and clause.detail is not None:
            clause = _about(source, [clause.detail.children[0]])
        return [*clauses, replace(clause, kind="properties", detail=None, properties=said)]
    if not isinstance(node, Infix) or known.LEVELS[node.signs[0].text] != known.RELATION:
        if others:
            raise ReadError("expected a relation", source, others[-1].span)
        return [Clause(source, "statement", detail=node)]
    clause, sign = _about(source, [*others, subject]), node.signs[0].text
    if isinstance(subject, Command) and subject.name == "is":
        raise ReadError("expected a formula, not words, before this relation", source, subject.arguments[1].span)
    if len(node.signs) == 1 and sign == "depends":
        return [replace(clause, kind="dependence", detail=node.operands[1])]
    if len(node.signs) == 1 and sign in ("row of", "column of"):
        return [replace(clause, subjects=(), detail=_slice(each, sign, node.operands[1])) for each in clause.subjects]
    if len(node.signs) == 1 and sign in (r"\in", r"\sim", r"\sim_{iid}"):
        clause = replace(clause, kind="set" if sign == r"\in" else "law", detail=node.operands[1])
        sample = replace(clause, kind="properties", detail=None, properties=("iid",))
        return [clause, sample] if sign == r"\sim_{iid}" else [clause]
    if sign in _DEFINING and len(node.signs) == 1 and (entrywise := _entrywise_function(node)):
        return [Clause(source, "statement", detail=entrywise)]
    if sign == "=:":
        return [Clause(source, "statement", detail=infix(":=", *reversed(node.operands)))]
    if others and sign == r"\perp":
        raise Undecided("write a group of independent variables as (X, Y) \\perp Z")
    statements = [replace(node, operands=(each, *node.operands[1:])) for each in clause.subjects]
    if statements[1:]:
        return [replace(clause, subjects=(), detail=statement) for statement in statements]
    return [replace(clause, subjects=(), detail=statements[0] if clause.over else node)]


def _slice(member: Syntax, sign: str, matrix: Syntax) -> Syntax:
    """The definition of x_i as a row or a column of the matrix."""
    outer = member if isinstance(member, Script) and is_name(member.sup, *TRANSPOSES) else None
    if outer:
        member = unwrapped(outer.base) if outer.sub is None else replace(outer, sup=None)
    named = bare(member)
    if named is None or len(named.indices) != 1 or not isinstance(named.indices[0], Name):
        raise Undecided("name the rows or columns of a matrix with one index, as in x_i")
    marks = (Words("transposed", span=outer.span),) if outer else ()
    return infix(":=", member, Command(sign, (matrix, named.indices[0], *marks), span=matrix.span))


def _entrywise_function(node: Infix) -> Syntax | None:
    """`s(z)_i := body` defines s(z) as the vector with these entries."""
    match node.operands:
        case Row((head, Script(Bracket("(") as bracket, Name() as index, None))) as left, body:
            entries = Operator("list", index, None, body, span=body.span)
            return replace(node, operands=(Row((head, bracket), span=left.span), entries))
    return None


def _about(source: str, subjects: list[Syntax]) -> Clause:
    """`Z_1, ..., Z_n` becomes Z_i for i from 1 to n."""
    if not any(map(is_dots, subjects)):
        return Clause(source, "statement", tuple(subjects))
    taken = frozenset(letter for letter in "ijkl" if any(letter in subject.names for subject in subjects))
    endless = is_dots(subjects[-1]) and len(subjects) > 2
    run = find_run((subjects[0], subjects[-1], subjects[-2]) if endless else tuple(subjects), taken)
    if endless:
        return Clause(source, "statement", (run.pattern,), over=(Index(run.letter.text),))
    rest = subjects[: run.first] + subjects[run.last + 1 :]
    if rest:
        raise Undecided("write a run such as X_1, ..., X_n as a given of its own")
    return Clause(source, "statement", (run.pattern,), over=(Index(run.letter.text, run.lower, run.upper),))
