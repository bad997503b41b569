"""A variable that a given makes a function of another: the change of variables, and means by reparameterisation.

If X = f(Z) and f is invertible, the density of X at f(z) is that of Z at z, over the volume |det Df(z)|. For any
function g, a mean over z = g(ε) is a mean over ε.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symsml.elaboration.densities.expressions import Expressions
from symsml.elaboration.densities.notation import Application, applications
from symsml.errors import Undecided
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import is_capital, letter
from symsml.syntax.tree import Bracket, Operator, Script, Syntax, factors, joined, unwrapped
from symsml.terms import Apply, Call, Named, Term
from symsml.terms.build import divide, power
from symsml.terms.densities.nodes import Density, Outcome, Variable


class Bijection(NamedTuple):
    """`target` = `function`(`source`), between values. `is_pointwise` if the given is about those very values."""

    target: Variable
    function: str
    source: Variable
    is_pointwise: bool

    def at(self, point: Term) -> Call:
        return Call(f"{self.function}(#)", (point,))

    def preimage(self, value: Term) -> Term:
        if isinstance(value, Call) and value == self.at(value.arguments[-1] if value.arguments else value):
            return value.arguments[0]
        raise Undecided(f"the inverse of {self.function} is supported only at its values")

    def volume(self, point: Term) -> Term:
        """|det Df| at the point. It is positive, and otherwise arbitrary."""
        logarithm = Call(rf"\log |\det D{self.function}(#)|", (point,))
        return Named(rf"|\det D{self.function}(#)|", (point,), Apply("exp", logarithm))


class Reader(Expressions):
    """Reads a claim about densities, with all the rules."""

    # Whether the next average is a plain mean, and whether a density is being read as the law of one.
    in_mean = in_weight = False

    @property
    def bijection(self) -> Bijection | None:
        for key, body in self.declared.transforms.items():
            calls = list(applications(body))
            is_call = len(calls) == 1 and len(factors(body)) == 2 and calls[0].bracket is factors(body)[1]
            source = bare(calls[0].bracket.content) if is_call else None
            if source and not calls[0].head.power and self.declared.has(calls[0].head.plain, "invertible"):
                return Bijection(_small(key), calls[0].head.plain, _small(source.plain), not is_capital(key))
        return None

    @property
    def is_invertible(self) -> bool:
        return self.bijection is not None

    def uses_equation(self, given: Syntax) -> bool:
        """Whether the given is an equation for a variable that is put in wherever that variable stands."""
        key = spelled(given.children[0]) if joined(given, "=", ":=") else ""
        if key not in self.declared.transforms or given.children[1] is not self.declared.transforms[key]:
            return False
        change = self.bijection
        if change is None or change.target != _small(key):
            # The equation ties the variables' laws too, and no table is drawn to that.
            is_left = any(_small(key) == _small(v.name) for d in self.usage.remaining for v in d.variables)
            self.opaque.update([key] if is_left else [])
            return not is_capital(key)
        return True

    def value(self, named: Reference) -> Term:
        variable, change = Variable(named.plain), self.bijection
        if variable in self.bound or variable in self.replaced:
            return super().value(named)
        if change and variable == change.target:
            # As f is onto, any x is f(z) for some z.
            return change.at(
                self.current(change.source)
                if change.is_pointwise
                else Variable(f"{change.function}^{{-1}}({variable.name})")
            )
        if named.plain in self.declared.transforms and not is_capital(named.plain):
            return self.unfolded(named.plain, self.declared.transforms[named.plain], {})
        if change and variable == change.source and not change.is_pointwise and change.target in self.known.mentioned:
            self.opaque.add(variable.name)  # the text may mean x = f(z)
        return super().value(named)

    def term(self, node: Syntax) -> Term:
        self.usage.mentioned.update(Variable(name) for name in node.names if not node.children)
        return super().term(node)

    def density(self, found: Application, drawn: Sequence[Variable] = ()) -> Term:
        density, change = super().density(found, drawn), self.bijection
        if not isinstance(density, Density):
            return density
        names = [_small(each.name) for each in density.variables]
        if change is None or change.target not in names or self.in_weight:
            self.usage.remaining.update([] if self.in_weight else [density])
            return density
        if density.outcomes[1:] or names[0] != change.target or change.source in names:
            raise Undecided("a change of variables is supported only for the density of the new variable alone")
        point = change.preimage(density.outcomes[0].value)
        before = Density(density.law, (Outcome(self._source_slot(change), point),), density.conditions)
        others = {each.law for written in self.known.densities.values() for each in written}
        if len(others) > 1:
            raise Undecided("a change of variables needs both densities under one letter, as in p_X and p_Z")
        self.usage.continuous.add(before.outcomes[0].variable.name)
        return Named("#", (density,), divide(before, change.volume(point)))

    def _source_slot(self, change: Bijection) -> Variable:
        known = [each for each in sorted(self.known.outcomes, key=repr) if _small(each.name) == change.source]
        return known[0] if known else change.source

    def weights(self, node: Syntax, drawn: Sequence[Variable] = ()) -> list[Density] | None:
        with self.changed(in_weight=True, replaced=self.replaced | {each: each for each in self._targets()}):
            return super().weights(node, drawn)

    def _targets(self) -> list[Variable]:
        return [_small(key) for key in self.declared.transforms]

    def mean(self, node: Operator) -> Term:
        with self.changed(in_mean=True):
            return super().mean(node)

    def total(self, bound: Sequence[Variable], read: Callable[[], Term], is_integral: bool = False) -> Term:
        self.opaque.update(each.name for each in bound if each in self._targets())
        with self.changed(in_mean=False):
            return super().total(bound, read, is_integral)

    def averaged(self, weights: Sequence[Density], read: Callable[[], Term]) -> Term:
        targets = [
            each for weight in weights for each in weight.outcomes if _small(each.variable.name) in self._targets()
        ]
        if not targets:
            self.usage.averaging.update(weights)
            return super().averaged(weights, read)
        if not self.in_mean or weights[1:] or weights[0].outcomes[1:]:
            if self.bijection:
                raise Undecided("a change of variables is supported only in a plain mean")
            self.usage.remaining.update(weights)
            return super().averaged(weights, read)
        target = _small(targets[0].variable.name)
        body = next(body for key, body in self.declared.transforms.items() if _small(key) == target)
        names = {_small(name) for name in body.names}
        sources = {
            each
            for each in self.known.averaging
            if each.outcomes and not each.outcomes[1:] and _small(each.variables[0].name) in names
        }
        laws = {each.law for each in self.known.averaging if each.outcomes and _small(each.variables[0].name) == target}
        self.usage.averaging.add(weights[0])
        is_usable = len(sources) == len(laws) == 1 and targets[0].value in (target, targets[0].variable)
        change = self.bijection
        if not is_usable or (change is None and target.name not in self.declared.transforms):
            self.usage.remaining.update(weights)
            return super().averaged(weights, read)
        (source,) = sources
        if change is None:
            self.assume(
                f"{weights[0].law.name.replace('#', '')} is the law that the equation for {target.name} gives it",
                "reparameterisation",
            )
            return super().averaged([source], read)
        inner = self.replaced | {target: change.at(source.outcomes[0].value)}
        return super().averaged([source], lambda: self._with(inner, read))

    def _with(self, replaced: dict[Variable, Term], read: Callable[[], Term]) -> Term:
        with self.changed(replaced=replaced):
            return read()

    def call(self, name: Syntax, bracket: Bracket) -> Term:
        head, change = reference(name), self.bijection
        if head and change and head.plain == change.function and head.power and spelled(head.power) == "-1":
            return change.preimage(self.term(bracket.content))
        return super().call(name, bracket)

    def magnitude(self, content: Syntax) -> Term:
        change = self.bijection
        if change is None:
            return super().magnitude(content)
        inner = unwrapped(content)
        is_determinant = isinstance(inner, Operator) and inner.name == "det"
        matrix = unwrapped(inner.body) if isinstance(inner, Operator) and is_determinant else inner
        return self._volume(change, matrix) or super().magnitude(content)

    def _volume(self, change: Bijection, matrix: Syntax) -> Term | None:
        """The absolute determinant of ∂f(z)/∂z, ∂x/∂z, f'(z), J_f(z) or ∇f(z), and of the same for the inverse."""
        if isinstance(matrix, Script) and matrix.sub is None and matrix.sup and spelled(matrix.sup) == "-1":
            inner = self._volume(change, unwrapped(matrix.base))
            return inner and power(inner, -1)
        by: Sequence[Syntax] = ()
        if isinstance(matrix, Operator) and matrix.name in ("partial", "nabla") and matrix.sup is None:
            by, matrix = matrix.variables or [part for part in [matrix.sub] if part], unwrapped(matrix.body)
            names = {change.function: 1, f"{change.function}^{{-1}}": -1, change.target.name: 1, change.source.name: -1}
        else:
            f, inverse = change.function, f"{change.function}^{{-1}}"
            names = {f"{f}'": 1, f"J_{f}": 1, f"J_{{{f}}}": 1, f"J_{{{inverse}}}": -1, f"({inverse})'": -1}
        head, *brackets = factors(matrix)
        sign = names.get(spelled(head), 0)
        written = [*by, *[unwrapped(each) for each in brackets]]
        if not sign or brackets[1:] or not written or any(each != written[0] for each in written):
            return None
        is_name = spelled(head) in (change.target.name, change.source.name)
        if is_name and (brackets or spelled(written[0]) != (change.source if sign > 0 else change.target).name):
            return None
        point = self.term(written[0])
        return change.volume(point) if sign > 0 else power(change.volume(change.preimage(point)), -1)


def _small(name: str) -> Variable:
    """The value that goes with a random variable."""
    return Variable(name.replace(letter(name), letter(name).lower(), 1) if len(letter(name)) == 1 else name)
