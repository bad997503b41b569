"""An optimisation problem as it is stated, and its Lagrangian."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symsml.deriving.forms.arithmetic import inner, minus, raised, summed, times
from symsml.deriving.forms.parts import places_of, subterms
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import NORMS, has_form
from symsml.deriving.rules.slopes import symbol_of, varies
from symsml.deriving.sheet import Sheet
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import Workspace, several
from symsml.terms import ONE, Compare, Fold, ForAll, Problem, Statement, Symbol, Term
from symsml.terms.build import conjuncts

_MULTIPLIERS = (r"\lambda", r"\nu", r"\mu", r"\alpha", r"\beta", r"\eta", r"\kappa", r"\xi", r"\omega", r"\zeta")
_STRICT = ("<", ">", "≻", "≠")


class Constraint(NamedTuple):
    """`ranges` has the limits of each index that it holds for all values of. None means that they are not stated."""

    statement: Compare
    ranges: dict[Symbol, tuple[Term, Term] | None]

    @property
    def is_equation(self) -> bool:
        return self.statement.relation == "="

    @property
    def sides(self) -> tuple[Term, Term]:
        """The one that is at most the other comes first."""
        relation, left, right = self.statement.fields
        return (right, left) if relation in "≥⪰" else (left, right)


class Program:
    """The strict inequalities only bound the domain: they become givens, and need no multiplier."""

    def __init__(
        self, objective: object, wrt: object, given: Iterable[object], subject_to: object, more: Sequence[object] = ()
    ) -> None:
        wanted, limits = several(wrt), several(subject_to)
        space = self.space = Workspace([objective, *wanted, *limits, *more], given)
        text, *rest = space.texts
        wanted_texts, limit_texts = rest[: len(wanted)], rest[len(wanted) : len(wanted) + len(limits)]
        self.more = rest[len(wanted) + len(limits) :]
        open_texts = [limit for limit in limit_texts if _is_open(space.apart(limit).claim)]
        space.given += tuple(open_texts)
        self.written = space.term(text)
        self.variables = space.unknowns(wanted_texts)
        problems = [space.apart(limit) for limit in limit_texts if limit not in open_texts]
        self.objective = space.prepared(self.written)
        self.constraints = [c for problem in problems for c in _constraints(space, problem)]
        self.facts = space.facts()
        self._validate()

    def holds_variable(self, node: Term | Statement) -> bool:
        return any(symbol_of(variable).name in node.free for variable in self.variables)

    def _validate(self) -> None:
        if not self.objective.shape.is_scalar:
            raise DerivationError("the objective must be a scalar")
        if self.objective.random:
            raise DerivationError("the objective is random: optimise its expectation")
        sides = [self.objective, *[side for constraint in self.constraints for side in constraint.sides]]
        for variable in self.variables:
            if not any(varies(side, variable) for side in sides):
                raise DerivationError(f"the objective does not depend on {printed(variable)}")
        for hypothesis in filter(self.holds_variable, self.facts.hypotheses):
            if any(isinstance(p, Compare) and p.relation == "=" and not _is_symmetry(p) for p in hypothesis.walk()):
                raise DerivationError(f"the given {printed(hypothesis)} constrains a variable: state it in subject_to")

    def multiplier(self, constraint: Constraint, sheet: Sheet) -> Symbol:
        """A new symbol, which is declared on the sheet."""
        name, indices = sheet.fresh(_MULTIPLIERS), tuple(constraint.ranges)
        slots = "#" * len(indices)
        symbol = Symbol(f"{name}_{{{slots}}}" if indices else name, constraint.statement.shape, indices)
        sheet.give(declaration(symbol), is_shown=False)
        return symbol

    def penalty(self, constraint: Constraint, multiplier: Symbol) -> Term:
        """The constraint's term in the Lagrangian."""
        gap = minus(*constraint.sides)
        total = times(multiplier, gap) if gap.shape.is_scalar else inner(multiplier, gap)
        for index, limits in reversed(constraint.ranges.items()):
            limits = limits or self._limits(index, gap)
            total = summed(index, *limits, total)
        return total

    def _limits(self, index: Symbol, gap: Term) -> tuple[Term, Term]:
        """Those of the sums, anywhere in the problem, over a family that the index picks from."""
        families = {part.name for part in subterms(gap) if isinstance(part, Symbol) and index in part.indices}
        folds = [node for whole in self.facts.written for node in whole.walk() if isinstance(node, Fold)]
        fold = next((fold for fold in folds if families & fold.free), None) or next(
            (fold for fold in folds if fold.index == index), None
        )
        if fold is None:
            raise DerivationError(rf"give the range of {index.name}, as in \text{{ for }} {index.name} = 1, \dots, n")
        return fold.lower, fold.upper


def declaration(symbol: Symbol) -> str:
    """The given that states the symbol's shape."""
    sizes = [printed(size) for size in (symbol.shape[:1] if symbol.shape.is_column else symbol.shape)]
    power = "" if symbol.shape.is_scalar else "^{" + r" \times ".join(sizes) + "}"
    return rf"{printed(symbol)} \in \mathbb{{R}}{power}"


def _is_symmetry(equation: Compare) -> bool:
    return equation.left in equation.right.children or equation.right in equation.left.children


def _is_open(statement: Statement) -> bool:
    return all(isinstance(part, Compare) and part.relation in _STRICT for part in map(_body, conjuncts(statement)))


def _body(statement: Statement) -> Statement:
    return _body(statement.body) if isinstance(statement, ForAll) else statement


def _constraints(space: Workspace, problem: Problem) -> list[Constraint]:
    found = []
    for part in conjuncts(problem.claim):
        ranges: dict[Symbol, tuple[Term, Term] | None] = {}
        while isinstance(part, ForAll):
            ranges[part.index] = (part.lower, part.upper) if part.lower and part.upper else None
            part = part.body
        for each in conjuncts(part):
            if not isinstance(each, Compare) or each.relation == "≈":
                raise DerivationError(f"a constraint is an equation or an inequality, not {printed(each)}")
            own = {index: ranges.get(index) or _stated_range(index, problem) for index in _free_indices(each)}
            found.append(Constraint(_squared(space.prepared(each)), own))
    return found


def _free_indices(statement: Compare) -> list[Symbol]:
    places: list[Term] = []
    for node in statement.walk():
        places += places_of(node)
    return list(dict.fromkeys(p for p in places if isinstance(p, Symbol) and p.name in statement.free))


def _stated_range(index: Symbol, problem: Problem) -> tuple[Term, Term] | None:
    bounds = [p for h in problem.hypotheses for p in conjuncts(h) if isinstance(p, Compare) and p.relation in "≤≥"]
    pairs = [(b.left, b.right) if b.relation == "≤" else (b.right, b.left) for b in bounds]
    lower = next((low for low, high in pairs if high == index), ONE)
    upper = next((high for low, high in pairs if low == index), None)
    return None if upper is None else (lower, upper)


def _squared(constraint: Compare) -> Compare:
    """A bound on a norm is one on its square, which is smooth."""
    if has_form(constraint.left, *NORMS) and constraint.relation in "=≤":
        return Compare(constraint.relation, raised(constraint.left, 2), raised(constraint.right, 2))
    return constraint
