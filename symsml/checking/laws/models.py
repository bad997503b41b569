"""What the givens say of the random variables: their laws, and which are independent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf

from symsml.errors import Undecided
from symsml.terms import (
    Add,
    Array,
    Blocks,
    Distributed,
    Entry,
    Fold,
    ForAll,
    Independent,
    MatMul,
    Mul,
    Named,
    Node,
    Sample,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.drawn import Drawn
from symsml.terms.latex import latex


def sources(*nodes: Node) -> list[Symbol]:
    """The random symbols in the nodes."""
    return list(dict.fromkeys(n for node in nodes for n in node.walk() if isinstance(n, Symbol) and n.is_random))


def held(variable: Symbol) -> Symbol:
    """One value of the variable. A member gets a name of its own, since the rest of its family stays random."""
    return (
        Symbol(latex(variable), variable.shape, integer=variable.integer)
        if variable.indices and all(not index.free for index in variable.indices)
        else replace(variable, is_random=False)
    )


def random_degree(node: Node) -> float:
    """0 for a constant, 1 for an affine function of the random symbols, and more for anything else."""
    if not node.random:
        return 0
    match node:
        case Symbol():
            return inf if any(index.random for index in node.indices) else 1
        case Named(meaning=inner):
            return random_degree(inner)
        case (
            Entry(array=inner) | Array(body=inner) | Fold(operation="sum", body=inner) | Transpose(inner) | Trace(inner)
        ):
            is_only = all(child is inner or not child.random for child in node.children)
            return random_degree(inner) if is_only else inf
        case Add() | Blocks():
            return max(map(random_degree, node.children))
        case Mul() | MatMul():
            return sum(map(random_degree, node.children))
    return inf


@dataclass(frozen=True)
class Model:
    """`laws` has the one law of each variable or family, and `fixed` the hypotheses about what is not random.

    `is_plain` says that the other hypotheses are only laws and independences.
    """

    hypotheses: tuple[Statement, ...]
    laws: dict[Symbol, Drawn]
    fixed: tuple[Statement, ...]
    is_plain: bool

    def law(self, variable: Term) -> Drawn | None:
        """The law of a symbol, or the one that is stated for a general member of its family."""
        if not isinstance(variable, Symbol):
            return None
        general = [
            h.body.variable for h in self.hypotheses if isinstance(h, ForAll) and isinstance(h.body, Distributed)
        ]
        family = [self.laws[member] for member in general if member.name == variable.name]
        namesakes = [each for each in self.laws if each.name == variable.name]
        return self.laws.get(variable) or (family[0] if family and len(namesakes) == 1 else None)

    def lineage(self, variables: Iterable[Symbol]) -> list[Symbol]:
        """The variables, and all on which their laws are conditional."""
        found = list(variables)
        for variable in found:
            law = self.laws.get(variable)
            found += [parent for parent in sources(*law.given) if parent not in found] if law else []
        return found

    def sample(self, variable: Symbol) -> Sample | None:
        samples = (h for h in self.hypotheses if isinstance(h, Sample))
        return next((each for each in samples if any(m.name == variable.name for m in each.members)), None)

    def are_independent(self, variables: Sequence[Symbol]) -> bool:
        """Whether the givens make them mutually independent, with all the members of a family that they stand for."""
        if len({each.name for each in variables}) == 1 and self.sample(variables[0]):
            return True
        if len(variables) < 2:
            # An index that varies stands for several members.
            return all(not index.free for each in variables for index in each.indices) or self._is_alone(variables[0])
        for hypothesis in self.hypotheses:
            if isinstance(hypothesis, Independent):
                parts = [[each for each in variables if each in group] for group in hypothesis.groups]
                is_split = sum(map(len, parts)) == len(variables) and max(map(len, parts)) < len(variables)
                if is_split and all(map(self.are_independent, parts)):
                    return True
        return False

    def _is_alone(self, variable: Symbol) -> bool:
        return any(isinstance(h, Distributed) and h.variable == variable for h in self.hypotheses)

    def are_jointly_normal(self, *values: Term) -> bool:
        variables = sources(*values)
        is_each = all((law := self.law(each)) and law.law == "normal" and not law.given for each in variables)
        return self.is_plain and is_each and max(map(random_degree, values)) <= 1 and self.are_independent(variables)


def model_of(hypotheses: Iterable[Statement]) -> Model:
    hypotheses = tuple(hypotheses)
    laws: dict[Symbol, Drawn] = {}
    fixed, is_plain = [], True
    for hypothesis in hypotheses:
        body = hypothesis.body if isinstance(hypothesis, ForAll) else hypothesis
        law = Drawn(body.variable, body.law, body.parameters) if isinstance(body, Distributed) else hypothesis
        if isinstance(law, Drawn) and isinstance(law.value, Symbol):
            if not all(isinstance(each, Symbol) for each in law.given):
                raise Undecided("a law may be given conditionally on variables, not on expressions")
            if laws.setdefault(law.value, law) != law:
                raise Undecided("a variable may be given only one law")
        elif Drawn in hypothesis.kinds:
            raise Undecided("this law is supported for a single variable, not for a family or an expression")
        elif not sources(hypothesis):
            fixed.append(hypothesis)
        elif not isinstance(hypothesis, Independent | Sample):
            is_plain = False
    return Model(hypotheses, laws, tuple(fixed), is_plain)
