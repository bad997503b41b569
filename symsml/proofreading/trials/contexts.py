"""Which of a step's facts to check it with. The fewest come first, since an identity needs none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from symsml.discourse.conventions import root_in
from symsml.discourse.facts import Fact, Kind, Trait, clauses_of, qualified
from symsml.discourse.quantities import Rewrite, is_quantity
from symsml.discourse.statements import opposite
from symsml.inference.calls import Calls
from symsml.inference.dependence import Dependence
from symsml.inference.usual_meanings import Counts, counts_of_sums, is_doubtful_count, usual_definitions, with_limits
from symsml.names.occurrences import (
    BINDERS,
    DERIVATIVES,
    STANDARD,
    applications,
    arguments_of,
    bound_in,
    free_letters,
    has_moment,
    has_operator,
    head,
    is_symbol,
    letters_of,
    operators,
    symbols_in,
    varied_in,
)
from symsml.names.properties import RANDOM
from symsml.names.references import reference, without_power
from symsml.names.rewriting import substituted, with_children
from symsml.names.spelling import font, is_capital, unaccented
from symsml.names.table import dimensions
from symsml.proofreading.obligations import Obligation
from symsml.syntax.building import listed, name, numeral
from symsml.syntax.printing import printed
from symsml.syntax.tree import Name, Numeral, Script, Syntax, Table, factors, is_name, joined, names_in
from symsml.syntax.vocabulary import FOLDS
from symsml.terms import Assumption
from symsml.terms.base import ValueRecord

_ROUNDS, _LARGEST, _MOST_SINGLE = 3, 400, 3


class Context(ValueRecord):
    """`facts` are handed to the elaborator, and `rewrites` are applied to the claim and to the definitions first."""

    facts: tuple[Fact, ...]
    rewrites: tuple[Fact, ...] = ()
    limits: Counts = ()  # of the sums that have none
    has_doubtful_limits: bool = False
    assumptions: tuple[Assumption, ...] = ()

    @property
    def relations(self) -> list[Fact]:
        """The equations and inequalities among several symbols that it takes from the text."""
        return [fact for fact in self.facts if _ties_symbols(fact)]


class Contexts:
    """The sets of facts with which a step is tried, in order."""

    def __init__(self, obligation: Obligation) -> None:
        self.obligation, self.indexing = obligation, obligation.environment.indexing
        claim = obligation.claim
        self.dependence = Dependence(obligation.facts, Calls([claim], obligation.facts, obligation.environment))
        self.repeated = [fact for fact in obligation.facts if restates(claim, [fact])]
        facts = [fact for fact in obligation.facts if fact not in self.repeated]
        facts = [fact for fact in facts if not _is_drawn_anew(fact, facts) and not _starts_too_late(fact, claim)]
        # The text does not fix the value of a bound name, nor of data that a derivative holds fixed.
        free = bound_in(claim) | self.dependence.observed(claim)
        self.formulas: dict[str, list[Fact]] = {}
        for fact in facts:
            if fact.kind is Kind.DEFINITION and letters_of(fact.subjects).isdisjoint(free):
                self.formulas.setdefault(self.indexing.name(fact.subjects[0]), []).append(fact)
        relations = [fact for fact in facts if fact.kind in (Kind.HYPOTHESIS, Kind.RESULT) and not fact.explicit]
        self.relations = [
            fact
            for fact in _without_contradictions(relations)
            if not fact.is_equation
            or fact.letters.isdisjoint(free - bound_in(fact.statement))
            or is_quantity(fact.left)
        ]
        self.described = [
            fact
            for fact in facts
            if fact.kind in (Kind.DECLARATION, Kind.TRAIT) or (fact.explicit and fact.kind is Kind.HYPOTHESIS)
        ]
        self.relations = [each for each in self.relations if not (each.of_one and has_operator(claim, *FOLDS))]
        self.described = [fact for fact in self.described if not _is_idle_membership(fact, claim)]
        self.described += [
            fact
            for fact in self.relations
            if fact.kind is Kind.HYPOTHESIS and (not _ties_symbols(fact) or fact.letters <= self.indexing.letters)
        ]

    @property
    def equations(self) -> list[Fact]:
        """The definitions and results that hold without a condition, in the document's order."""
        usable = {*(fact for facts in self.formulas.values() for fact in facts), *self.relations}
        return [
            fact
            for fact in self.obligation.facts
            if fact in usable and fact.is_equation and fact.relation is fact.statement and free_letters(fact.left)
        ]

    def informed(self, context: Context) -> Context:
        """The context with the hypotheses, and with the latest formula of each symbol that has none in it."""
        defined = {fact.subjects for fact in context.facts if fact.kind is Kind.DEFINITION}
        formulas = [
            each for each in self._definitions(self.obligation.claim, 0, unfold=2) if each.subjects not in defined
        ]
        supposed = [each for each in self.relations if each.kind is Kind.HYPOTHESIS and not each.particular]
        added = [each for each in self._context(formulas, supposed).facts if not each.distant]
        return replace(context, facts=tuple(dict.fromkeys((*context.facts, *added))))

    def __iter__(self) -> Iterator[Context]:
        seen: set[Context] = set()
        for context in self._all():
            if context not in seen:
                seen.add(context)
                yield context

    def _all(self) -> Iterator[Context]:
        claim, is_claim = self.obligation.claim, self.obligation.role.is_claim
        yield self._context(self._definitions(claim, 0, unfold=0))
        if is_claim or any(fact.distant for facts in self.formulas.values() for fact in facts):
            yield self._context(self._definitions(claim, 0, unfold=1))
            yield self._context(self._definitions(claim, 0, unfold=2))
        if is_claim:
            for age in range(1, max(map(len, self.formulas.values()), default=0)):
                yield self._context(self._definitions(claim, age, unfold=2))
            yield from self._with_rewrites()
        yield from self._with_relations()
        if is_claim:
            yield from self._with_usual_meanings()

    def _context(
        self, definitions: Sequence[Fact], relations: Sequence[Fact] = (), rewrites: Sequence[Fact] = ()
    ) -> Context:
        """The declarations that these facts reach are added."""
        trees = [self.obligation.claim, *(fact.statement for fact in (*definitions, *relations, *rewrites))]
        names = names_in(trees)
        names |= frozenset(rf"\mathbf{{{text}}}" for text in names)
        has_means = any(map(has_moment, trees)) or not names.isdisjoint(("P", "p"))
        described = [fact for fact in self.described if has_means or fact.explicit or not is_about_chance(fact)]
        for _ in range(2):
            reached = [fact for fact in described if not names.isdisjoint(letters_of(fact.subjects))]
            names = names.union(*[fact.statement.names for fact in reached if fact.kind is not Kind.TRAIT])
        stated = [facts[-1] for key, facts in self.formulas.items() if facts[-1].explicit and key in names]
        rows = {fact.subjects[0] for fact in reached if fact.trait is Trait.ROW}
        reached = [fact for fact in reached if fact.kind is not Kind.DECLARATION or rows.isdisjoint(fact.subjects)]
        chosen = {*_latest_declarations(reached), *definitions, *stated, *relations}
        ordered = [fact for fact in self.obligation.facts if fact in chosen]
        return Context(tuple(dict.fromkeys([*ordered, *definitions, *relations])), tuple(rewrites))

    def _definitions(self, claim: Syntax, age: int, *, unfold: int, more: Sequence[Syntax] = ()) -> list[Fact]:
        """The definitions that the claim reaches, each name by its latest formula or by one `age` before that.

        With `unfold` 0, only those of functions and of what moves with a derivative's variable. With 1, also those of
        the names that stand on one side alone. With 2, all.
        """
        sides = [set(free_letters(side)) for side in claim.children[:2]]
        varied = letters_of(varied_in(claim))
        pending = [symbol for tree in (claim, *more) for symbol in symbols_in(tree)]
        roots = [root for root in map(root_in, pending) if root and any(map(is_capital, root[0].names))]
        found: dict[Fact, None] = {}
        for symbol in pending:
            for facts in self._formulas_of(symbol):
                fact, text = facts[max(0, len(facts) - 1 - age)], min(letters_of((symbol,)))
                is_moving = text not in varied and not varied.isdisjoint(self.dependence.reach(fact.letters))
                has_default = text in STANDARD or (
                    isinstance(fact.right, Table) and any(root[0] == fact.left for root in roots)
                )
                has_default |= fact.is_value and is_name(getattr(symbol, "sup", None), "T")  # a number's transpose
                is_needed = fact.explicit or (not fact.distant and (bool(fact.parameters) or is_moving or has_default))
                is_update = _is_next_member(fact) and fact.left in claim.walk()
                is_unmatched = (text in sides[0]) != (text in sides[1]) or is_update
                is_wanted = unfold == 2 or (unfold == 1 and is_unmatched)
                if fact.distant and not (fact.parameters or is_moving):
                    # A letter may have been reused since, so its old formula must have to do with this step.
                    body, present = free_letters(fact.right), sides[0] | sides[1]
                    is_related = not self.dependence.reach(body).isdisjoint(present - {text})
                    is_wanted &= body <= present or (is_unmatched and is_related)
                if _is_next_member(fact) and not is_needed:
                    is_wanted &= len({without_power(each) for each in pending if text in each.names}) > 1
                if fact not in found and (is_needed or is_wanted):
                    found[fact] = None
                    pending += symbols_in(fact.right)
                    for side in sides:
                        side |= free_letters(fact.right) if text in side else set()
        return list(found)

    def _formulas_of(self, symbol: Syntax) -> list[list[Fact]]:
        named = reference(symbol)
        assert named is not None
        keys = (self.indexing.name(symbol), named.unprimed.plain, named.unprimed.family, named.indexed, named.base)
        wanted = keys if self.indexing.running(named) or not named.indices else keys[:3]
        found = [self.formulas[key] for key in dict.fromkeys(wanted) if key in self.formulas][:1]
        first = self.formulas.get(self.indexing.name(Script(name(named.base), numeral(0), None, span=symbol.span)))
        return found or ([first] if first and first[-1].is_value and self.indexing.running(named) else [])

    def _with_rewrites(self) -> Iterator[Context]:
        """Earlier results are put in: first those whose left side is on one side alone, then all."""
        claim = self.obligation.claim
        rules = [
            Rewrite(fact, self.indexing)
            for fact in reversed(self.relations)
            if fact.is_equation and free_letters(fact.left)
        ]
        bodies = [fact.right for fact in self._definitions(claim, 0, unfold=2)]
        direct = [rule for rule in rules if rule.occurs_in(claim.children[0]) != rule.occurs_in(claim.children[1])]
        groups = [direct, [rule for rule in rules if any(map(rule.occurs_in, (claim, *bodies)))]]
        groups += [[rule] for rule in direct[:_MOST_SINGLE] if direct[1:]]
        for group in filter(None, groups):
            facts = [rule.fact for rule in group]
            changed = self.rewritten(claim, facts)
            if len(group) > 1 or len(groups) < 3:
                facts += [
                    rule.fact
                    for rule in rules
                    if rule not in group and any(map(rule.occurs_in, (f.right for f in facts[: len(group)])))
                ]
                changed = self.rewritten(claim, facts)
            if changed.size <= _LARGEST:
                for unfold in (1, 2):
                    yield self._context(
                        self._definitions(changed, 0, unfold=unfold, more=[claim] if unfold == 2 else []), (), facts
                    )

    def rewritten(self, tree: Syntax, facts: Sequence[Fact]) -> Syntax:
        """The relation with these results put in, and then put into what they bring."""
        pending = [Rewrite(fact, self.indexing) for fact in facts]
        for _ in range(_ROUNDS):
            for rule in list(pending):
                changed = with_children(tree, rule.applied)
                if changed is not tree and changed.size <= _LARGEST:
                    tree = changed
                    pending.remove(rule)
        return tree

    def _with_relations(self) -> Iterator[Context]:
        """The equation just before comes first, then all relations together, then each alone."""
        claim, role = self.obligation.claim, self.obligation.role
        ties = [fact for fact in self.relations if _ties_symbols(fact) and self._is_usable(fact)]
        usable = [self._for_any_point(self._for_estimate(fact)) for fact in ties]
        recent = [fact for fact in usable if fact.recent]
        others = [fact for fact in usable if fact not in recent] if role.is_claim else []
        supposed = [fact for fact in others if fact.kind is Kind.HYPOTHESIS]
        groups = [
            [] if self.obligation.is_equation else supposed,
            recent[-1:],
            recent,
            *([fact] for fact in recent[:-1]),
            supposed,
            [*others, *recent],
            *([fact] for fact in others[::-1][:_MOST_SINGLE] if usable[1:]),
        ]
        for group in filter(None, groups):
            more = [fact.statement for fact in group]
            rewrites = [
                fact
                for fact in self.relations
                if fact.is_equation
                and is_quantity(fact.left)
                and fact not in group
                and not fact.particular
                and any(Rewrite(fact, self.indexing).occurs_in(tree) for tree in more)
            ]
            needed = self._definitions(claim, 0, unfold=1, more=more)
            yield self._context(needed, group, rewrites[-2:])
            yield self._context(self._definitions(claim, 0, unfold=2, more=more), group, rewrites[-2:])

    def _is_usable(self, fact: Fact) -> bool:
        """Whether the elaborator can take it as a hypothesis: it holds for all values of its indices, if it has any."""
        is_indexed = any(
            (named := reference(each)) and self.indexing.running(named) for each in symbols_in(fact.statement)
        )
        is_member = fact.particular and is_indexed and is_symbol(fact.left)
        shares = not fact.letters.isdisjoint(
            self.dependence.reach(free_letters(self.obligation.claim) | self._plain_letters())
        )
        return (
            shares
            and not (is_member or _leaves_point(self.obligation.claim, fact))
            and (fact.recent or not fact.distant)
        )

    def _plain_letters(self) -> frozenset[str]:
        return frozenset(map(unaccented, free_letters(self.obligation.claim)))

    def _for_any_point(self, fact: Fact) -> Fact:
        """A bound that was found for f(x), with nothing said of x, holds where the step has f at other points."""
        if fact.is_equation or fact.kind is not Kind.RESULT or fact.particular or fact.relation is not fact.statement:
            return fact
        claim, calls = self.obligation.claim, self.dependence.calls
        present = {without_power(each) for each in symbols_in(claim)}
        fixed = {subject for other in self.obligation.facts if other is not fact for subject in _valued(other)}
        # Another symbol of the bound may have been defined by the point.
        fixed |= {name(text) for each in symbols_in(fact.statement) for text in self.dependence.stated_sources(each)}
        points = {
            bracket.content: None
            for node in fact.statement.walk()
            for function, bracket in calls.found_in(node)
            if isinstance(bracket.content, Name) and function in present and bracket.content not in present | fixed
        }
        return fact.restated(qualified(fact.statement, [listed(",", points)])) if points else fact

    def _for_estimate(self, fact: Fact) -> Fact:
        """An equation in θ is also solved by a step that starts with θ under a hat or a star."""
        left = self.obligation.left
        named = reference(left) if is_symbol(left) and fact.recent else None
        if named is None or named.power or (named.base in fact.letters and not (named.mark or named.words)):
            return fact
        plain = name(unaccented(named.base))
        if (
            plain.text not in fact.letters
            or plain.text in free_letters(self.obligation.right)
            or left in set(fact.statement.walk())
        ):
            return fact
        unknown = (
            Script(plain, left.sub, None, span=left.span)
            if named.lower and isinstance(left, Script) and not named.words
            else plain
        )
        return fact.restated(substituted(fact.statement, {unknown: left}))

    def _with_usual_meanings(self) -> Iterator[Context]:
        claim = self.obligation.claim
        definitions = self._definitions(claim, 0, unfold=1)
        limits = counts_of_sums(claim, self.obligation.environment, self.obligation.facts)
        trees = [claim, *(fact.statement for fact in definitions), *self.obligation.sides]
        trees = [with_limits(tree, limits) for tree in trees]
        reached = frozenset().union(*[tree.names for tree in trees[: 1 + len(definitions)]])
        usual = {
            fact: rule
            for fact, rule in usual_definitions(trees, self.obligation.facts).items()
            if fact.subjects[0].names <= reached | {t.rstrip("'") for t in reached}
        }
        assumptions = [Assumption(printed(fact.statement), rule) for fact, rule in usual.items()]
        assumptions += [
            Assumption(f"{printed(index)} runs from 1 to {printed(count)}", "counted-sum") for index, count in limits
        ]
        if assumptions:
            is_doubtful = any(is_doubtful_count(*pair, claim, self.obligation.environment) for pair in limits)
            context = self._context([*definitions, *usual])
            yield replace(context, limits=limits, has_doubtful_limits=is_doubtful, assumptions=tuple(assumptions))


def _is_drawn_anew(fact: Fact, facts: Sequence[Fact]) -> bool:
    """Whether it defines a letter in an ended section, and this one gives the letter a law with nothing of it."""
    if not (fact.distant and fact.kind is Kind.DEFINITION):
        return False
    return any(
        other.subjects == fact.subjects
        and other.letters.isdisjoint(free_letters(fact.right))
        and any(clause.kind == "law" for clause in clauses_of(other))
        for other in facts
    )


def _leaves_point(claim: Syntax, fact: Fact) -> bool:
    """Whether the fact gives f(x) at one x, and the claim needs f around it, for a derivative or an integral."""
    for function, bracket in applications(fact.left) if fact.particular and fact.is_equation else ():
        if isinstance(function, Name) and all(isinstance(each, Name) for each in arguments_of(bracket)):
            is_primed = any(text.startswith(function.text + "'") for text in claim.names)
            operands = [each.body for each in operators(claim, *DERIVATIVES, *BINDERS)]
            return is_primed or any({function.text, *bracket.names} <= body.names for body in operands)
    return False


def _is_next_member(definition: Fact) -> bool:
    """Whether it defines a member such as w_{t+1}, which the letter alone does not tell from w_t."""
    return isinstance(definition.left, Script) and joined(definition.left.sub, "+")


def _valued(fact: Fact) -> Iterable[Syntax]:
    """The symbols of whose values the fact says something."""
    if fact.kind is Kind.HYPOTHESIS:
        return symbols_in(fact.statement) if fact.relation is fact.statement else ()
    return fact.subjects if fact.kind is Kind.DEFINITION or fact.trait is Trait.RESTRICTED else ()


def _ties_symbols(fact: Fact) -> bool:
    """Whether it is an equation or a bound among several symbols, rather than the sign or the range of one."""
    if fact.kind not in (Kind.HYPOTHESIS, Kind.RESULT) or fact.explicit:
        return False
    is_range = joined(fact.statement, ",")
    is_sign = not fact.is_equation and len(fact.letters) == 1 and not fact.statement.has_operator
    return fact.kind is Kind.RESULT or not (is_range or is_sign)


def _without_contradictions(facts: list[Fact]) -> list[Fact]:
    """Two opposite bounds, such as the hypotheses of a test, are only being weighed. Of two cases, the later holds."""
    statements = [fact.statement for fact in facts]

    def is_overruled(place: int, fact: Fact) -> bool:
        contrary = opposite(fact)
        if contrary is not None and contrary.statement in statements:
            return True
        other_sign = "=" if joined(fact.statement, r"\ne") else r"\ne" if fact.is_equation else None
        return other_sign is not None and listed(other_sign, [fact.left, fact.right]) in statements[place:]

    return [fact for place, fact in enumerate(facts) if not is_overruled(place, fact)]


def _starts_too_late(fact: Fact, claim: Syntax) -> bool:
    """Whether it holds from k = 1 on, and the claim has an event or a sum with a smaller number."""
    values = [node.children[1] for node in claim.walk() if fact.least and joined(node, "=") and node is not claim]
    return any(isinstance(each, Numeral) and float(each.text) < fact.least for each in values)


def _is_idle_membership(fact: Fact, claim: Syntax) -> bool:
    """Whether it puts a symbol in a set such as `dom f`, which the claim does not use and which may hold arrays."""
    spaces = [clause.detail for clause in clauses_of(fact) if clause.kind == "set" and clause.detail is not None]
    names = [found.text for space in spaces if not dimensions(space) and (found := head(factors(space)[0]))]
    return not fact.explicit and any(font(text) != r"\mathbb" and text not in claim.names for text in names)


def restates(claim: Syntax, facts: Sequence[Fact]) -> bool:
    """Whether one of the facts says just what the claim says, perhaps with its sides exchanged."""
    relations = [fact for fact in facts if fact.kind not in (Kind.DECLARATION, Kind.TRAIT)]
    sides = set(claim.children[:2]) if joined(claim, "=") else set()
    return any(fact.relation == claim or (fact.is_equation and {fact.left, fact.right} == sides) for fact in relations)


def is_about_chance(fact: Fact) -> bool:
    if fact.kind is not Kind.DECLARATION:
        return False
    clauses = clauses_of(fact)
    return any(c.kind == "law" or not RANDOM.isdisjoint(c.properties) or joined(c.detail, r"\perp") for c in clauses)


def _latest_declarations(facts: list[Fact]) -> list[Fact]:
    """The facts, latest first, without any law or space of a symbol that a later one replaces."""
    kept: list[Fact] = []
    taken: set[tuple[str, Syntax]] = set()
    for fact in reversed(facts):
        clauses = clauses_of(fact)
        keys = {(c.kind, subject) for c in clauses if c.kind in ("set", "law") for subject in c.subjects}
        if fact.explicit or keys.isdisjoint(taken):
            kept.append(fact)
            taken |= keys
    return kept
