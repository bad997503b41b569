"""Proves an inequality as a combination of instances of general hypotheses.

The instances may be averaged, under any condition that the problem uses, and summed over any range that the claim sums
over, where consecutive terms then cancel. A claim about step N may be shown by induction on N.
Side conditions: a sum's weights are not negative and its range is not reversed; the means that occur exist.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from symsml.algebra import Poly
from symsml.provers.optimisation import geometry
from symsml.provers.optimisation.combination import clause_of, follows
from symsml.provers.optimisation.instantiation import Instances, is_recurrence, parts_of, tidied
from symsml.provers.optimisation.lemmas import dot
from symsml.provers.order import implied
from symsml.provers.order.smt import Clause
from symsml.provers.prover import Prover
from symsml.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Call,
    Compare,
    Expectation,
    Fold,
    Implies,
    Mul,
    Node,
    Or,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import add, compare, conjuncts, fresh_name, is_equation, mul, subtract
from symsml.terms.conditions import conditions, is_integer
from symsml.terms.optimisation.nodes import with_gradients

Mean = Callable[[Term], Term]
_STEPS_PER_FACT = 60


def by_instances(
    prover: Prover, statement: Statement, described: Sequence[Statement] = (), widths: Sequence[bool] = (False, True)
) -> bool:
    """`described` are hypotheses about functions and sets, which the prover itself does not hold.

    `widths` say which searches to make: a narrow one, and a wide one with more points and more squares.
    """
    general = [tidied(with_gradients(each)) for each in (*prover.hypotheses, *described)]
    goal = tidied(with_gradients(statement))
    if isinstance(goal, Implies) and not goal.premise.random:  # What holds at some outcomes can't be averaged.
        general, goal = [*general, goal.premise], goal.conclusion
    return all(any(_shows(prover, general, part, wide) for wide in widths) for part in conjuncts(goal))


def _shows(prover: Prover, general: list[Statement], goal: Statement, wide: bool) -> bool:
    if not isinstance(goal, Compare):
        return goal in Instances(prover, general, [goal], wide).facts
    if goal.relation == "=" and not goal.shape.is_scalar:
        gap = subtract(goal.left, goal.right)
        goal = compare(dot(gap, gap), "≤", 0)
    counts = [] if wide else _counts(general, goal)
    if _combines(prover, general, goal, wide):
        return True
    return any(_by_induction(prover, general, goal, count) for count in counts)


def _combines(prover: Prover, general: list[Statement], goal: Statement, wide: bool, with_sums: bool = True) -> bool:
    target = clause_of(prover.algebra, goal)
    if target is None or target[1:]:
        return False
    gathered = _Gathering(prover, general, goal, wide, target[0].poly, with_sums)
    return follows(target[0], gathered.clauses, frozenset(gathered.quantities), prover.algebra.budget)


def _new_index(preferred: str, nodes: Sequence[Node]) -> Symbol:
    taken = {part.name for node in nodes for part in node.walk() if isinstance(part, Symbol)}
    return Symbol(fresh_name(preferred, taken), integer=True)


def _both(mean: Mean, fact: Compare) -> Compare:
    """A strict inequality is weakened, since a sum may be empty and a weight zero."""
    relation = {"<": "≤", ">": "≥"}.get(fact.relation, fact.relation)
    gap = subtract(fact.left, fact.right)
    return fact if mean(gap) is gap else Compare(relation, mean(gap), ZERO)  # type: ignore[arg-type]


class _Gathering:
    """`clauses` hold under the hypotheses. `quantities` name the vectors and the functions in them."""

    def __init__(
        self, prover: Prover, general: list[Statement], goal: Statement, wide: bool, form: Poly, with_sums: bool
    ) -> None:
        self.prover, self.general, self.wide, self.form = prover, general, wide, form
        self.clauses: list[Clause] = []
        self.quantities: set[str] = set()
        self.lowered: dict[Statement, Clause | None] = {}
        everything = [part for node in (goal, *general) for part in node.walk()]
        self.conditionings = list(dict.fromkeys(part.given for part in everything if isinstance(part, Expectation)))
        self.seeds: list[Node] = [goal]
        self.is_random = goal.random
        parts = parts_of([goal, *general])
        folds = [part for part in parts if isinstance(part, Fold) and part.operation != "product" and with_sums]
        for lower, upper in dict.fromkeys((fold.lower, fold.upper) for fold in folds if fold.upper != INFINITY):
            self._sum([fold for fold in folds if (fold.lower, fold.upper) == (lower, upper)], goal)
        if self.seeds[1:] and not wide:  # The sums have used the recurrences, at every step.
            self.general = [each for each in general if not is_recurrence(each)]
        facts, vectors = self._facts(prover, self.seeds)
        self._keep(facts)
        self._keep(list(signs(parts)))
        if goal.random or not any(each.random for each in vectors):
            self._complete(facts, vectors, lambda value: value, lambda weight: True)
        for given in self.conditionings if goal.random or wide else [each for each in self.conditionings if not each]:
            mean = _mean(given)
            self._keep([_both(mean, fact) for fact in _orders(facts) if fact.random])
            self._complete(facts, vectors, mean, lambda weight: not weight.random)

    def _keep(self, facts: Sequence[Statement]) -> None:
        self.clauses += filter(None, [self._clause(fact) for fact in facts if self.is_random or not fact.random])

    def _clause(self, fact: Statement) -> Clause | None:
        if fact not in self.lowered:
            self.prover.algebra.budget.spend(_STEPS_PER_FACT)
            self.lowered[fact] = clause_of(self.prover.algebra, fact)
        return self.lowered[fact]

    def _facts(self, prover: Prover, seeds: list[Node]) -> tuple[list[Statement], list[Term]]:
        """Scalar facts about the seeds, and the vectors whose inner products they mention."""
        found = Instances(prover, self.general, seeds, self.wide).comparisons
        parts = parts_of([*seeds, *found])
        equations = [fact for fact in found if is_equation(fact) and not fact.shape.is_scalar]
        moved = [leaf for fact in equations for side in (fact.left, fact.right) for leaf in geometry.leaves(side)]
        vectors = list(dict.fromkeys(geometry.basis(parts) + moved))
        found = [fact for fact in found if fact.shape.is_scalar]
        found += [each for equation in equations for each in geometry.projected(equation, vectors)]
        found += geometry.squares(parts if self.wide else parts_of(seeds), vectors, self.wide)
        found += geometry.lengths(self.prover.algebra, parts)
        self.quantities.update(part.name for part in parts if isinstance(part, Call))
        self.quantities.update(part.name for part in parts if isinstance(part, Symbol) and not part.shape.is_scalar)
        return found, vectors

    def _complete(self, facts: list[Statement], vectors: list[Term], mean: Mean, fixed: Callable[[Poly], bool]) -> None:
        if self.wide:
            algebra = self.prover.algebra
            clauses = [self._clause(_both(mean, fact)) for fact in _orders(facts) if fact.relation != "="]
            forms = dict.fromkeys([self.form, *[clause[0].poly for clause in clauses if clause]])
            self.clauses += geometry.completed_squares(algebra, forms, vectors, mean, fixed)

    def _sum(self, folds: list[Fold], goal: Statement) -> None:
        """Keep the sums, over the range of these folds, of the facts about one term."""
        lower, upper = folds[0].lower, folds[0].upper
        if not implied(self.prover, compare(lower, "≤", add(upper, 1))):
            return
        index = _new_index("s", [goal, *self.general])
        inside = self.prover.assuming(compare(lower, "≤", index), compare(index, "≤", upper))
        bodies = [tidied(substitute(fold.body, {fold.index: index})) for fold in folds]
        # Of the claim, only the points that are no members of a sequence matter to one term.
        outer = [p for p in parts_of([goal]) if isinstance(p, Call) and not _has_members(p)]
        facts, vectors = self._facts(inside, [*bodies, *outer])
        for fold, body in zip(folds, bodies, strict=True):
            if fold.operation != "sum":
                facts.append(compare(fold, "≤" if fold.operation == "min" else "≥", body))
        varying = [fact for fact in _orders(facts) if index.name in fact.free]
        factors = [each for body in bodies if isinstance(body, Mul) for each in body.factors]
        factors += [p for p in parts_of(varying) if isinstance(p, Symbol) and p.indices and self.wide]
        weights = [each for each in dict.fromkeys(factors) if each.shape.is_scalar and each.free >= {index.name}]
        weights = [w for w in weights if isinstance(w, Symbol) and not w.random and implied(inside, compare(w, "≥", 0))]
        averages: list[Mean] = [lambda value: value, *([_mean(())] if () in self.conditionings else [])]
        for average in averages:
            for weight in (ONE, *weights[:2]):

                def total(value: Term, average: Mean = average, weight: Term = weight) -> Term:
                    return Fold("sum", index, lower, upper, mul(weight, average(value)))

                self._keep([_both(total, fact) for fact in varying])
            for state in self._states(varying, vectors, index):
                first, last, following = (
                    tidied(substitute(state, {index: at})) for at in (lower, add(upper, 1), add(index, 1))
                )
                steps = Fold("sum", index, lower, upper, average(subtract(following, state)))
                self._keep([compare(steps, "=", average(subtract(last, first)))])
                self.seeds += [first, last]

    def _states(self, facts: list[Compare], vectors: list[Term], index: Symbol) -> Iterator[Term]:
        """The scalars that the facts mention both at one step and at the next."""
        parts = parts_of(facts)

        def recurs(part: Term) -> bool:
            return index.name not in part.free or tidied(substitute(part, {index: add(index, 1)})) in parts

        scalars = [part for part in parts if isinstance(part, Call | Symbol) and part.shape.is_scalar and part != index]
        yield from (part for part in scalars if index.name in part.free and recurs(part))
        for u, v in combinations_with_replacement(list(filter(recurs, vectors)), 2):
            if u.shape == v.shape and index.name in u.free | v.free:
                yield dot(u, v)


def _has_members(node: Node) -> bool:
    return any(isinstance(part, Symbol) and part.indices for part in parts_of([node]))


def _orders(facts: list[Statement]) -> list[Compare]:
    return [fact for fact in facts if isinstance(fact, Compare) and fact.relation in "=<>≤≥"]


def _mean(given: tuple[Term, ...]) -> Mean:
    return lambda value: Expectation(value, given) if value.random else value


def signs(parts: list[Node]) -> Iterator[Statement]:
    """What absolute values and powers are. The normal form of a root may hold an absolute value."""
    for part in parts:
        if isinstance(part, Pow) and part.shape.is_scalar and not is_integer(part.exponent):
            yield Or((compare(part.base, "<", 0), compare(Apply("abs", part.base), "=", part.base)))
        if isinstance(part, Apply) and part.function == "abs" and part.shape.is_scalar:
            yield Or((compare(part.argument, "<", 0), compare(part, "=", part.argument)))
            yield Or((compare(part.argument, ">", 0), compare(add(part, part.argument), "=", 0)))
        if isinstance(part, Pow) and part.shape.is_scalar and part.exponent.free and is_integer(part.exponent):
            yield Or((compare(part.base, "<", 0), compare(part, "≥", 0)))


def _counts(general: list[Statement], goal: Statement) -> list[Symbol]:
    """The integer that numbers a member of a sequence, if the goal relates that to the start of the sequence."""
    indices = [index for part in parts_of([goal]) if isinstance(part, Symbol) for index in part.indices]
    found = [part for part in parts_of(indices) if isinstance(part, Symbol) and part.integer and not part.indices]
    sizes = {extent for part in goal.walk() for extent in part.shape}
    is_unrolled = any(not index.free for index in indices) or Fold in goal.kinds
    is_count = is_unrolled and len(found) == 1 and not any(found[0].name in extent.free for extent in sizes)
    return found if is_count and any(map(is_recurrence, general)) else []


def _by_induction(prover: Prover, general: list[Statement], goal: Statement, count: Symbol) -> bool:
    """The goal holds with each number from 0 or 1 up to the count in its place. The hypotheses keep the count."""
    step = _new_index("m", [goal, *general])

    def at(value: Term) -> Statement:
        return tidied(substitute(goal, {count: value}))

    for start in (ZERO, ONE):
        if not implied(prover, compare(start, "≤", count)):
            continue
        between = [compare(start, "≤", step), compare(add(step, 1), "≤", count)]
        inside = prover.assuming(*between)
        needs = [(prover, at(start)), (inside, at(step)), (inside, at(add(step, 1)))]
        if all(implied(each, need) for each, case in needs for need in conditions(case)) and _combines(
            prover, general, at(start), wide=False
        ):
            after = at(add(step, 1))
            known = [*general, *between, at(step), *_last_terms(inside, at(step), step)]
            return _combines(inside, known, after, wide=False, with_sums=False)
    return False


def _last_terms(prover: Prover, statement: Statement, step: Symbol) -> Iterator[Statement]:
    """How the powers and the sums in the statement change from one step to the next."""
    ahead: dict[Symbol, Term] = {step: add(step, 1)}
    for part in parts_of([statement]):
        if isinstance(part, Pow) and step.name in part.exponent.free - part.base.free and part.shape.is_scalar:
            higher = substitute(part, ahead)
            if not prover.algebra.scalar(subtract(higher.exponent, add(part.exponent, 1))):
                yield compare(higher, "=", mul(part.base, part))
        elif isinstance(part, Fold) and part.operation in ("sum", "product") and step.name in part.upper.free:
            later = substitute(part, ahead)
            top = add(part.upper, 1)
            is_next = not prover.algebra.scalar(subtract(later.upper, top))
            if is_next and implied(prover, compare(later.lower, "≤", top)):
                join = add if part.operation == "sum" else mul
                last = tidied(substitute(later.body, {later.index: top}))
                yield compare(later, "=", join(replace(later, upper=part.upper), last))
