"""What the traits of a function say at a few points.

Every function is finite on the whole space, so a convex one has a subgradient at each point, and `Has.slope` stands for
one choice of them: the gradient where there is one, and at a minimiser one that shows it to be a minimiser. Each
constant is positive. Smooth means that the gradient is Lipschitz, and does not imply convex.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from symsml.terms import ONE, Implies, Statement, Term
from symsml.terms import abbreviations as short
from symsml.terms.build import add, compare, meaning, mul, power, sqrt, subtract
from symsml.terms.optimisation.nodes import Has, Member


def dot(left: Term, right: Term) -> Term:
    return meaning(short.inner(left, right))


def square(value: Term) -> Term:
    return dot(value, value)


def lemmas(traits: Sequence[Has], points: Sequence[Term], with_roots: bool) -> Iterator[Statement]:
    """The traits are those of one function. Bounds on norms that are not squared come only `with_roots`."""
    function = _Function(traits, points, with_roots)
    for trait in traits:
        yield from _RULES[trait.trait](function, trait)


class _Function:
    def __init__(self, traits: Sequence[Has], points: Sequence[Term], with_roots: bool) -> None:
        self.traits, self.points, self.with_roots = traits, points, with_roots
        self.at, self.slope = traits[0].at, traits[0].slope
        self.is_convex = any(each.trait in ("convex", "strongly convex") for each in traits)

    def constants(self, trait: str) -> list[Term]:
        return [each.parameters[0] for each in self.traits if each.trait == trait]

    def excess(self, x: Term, y: Term) -> Term:
        """How far f(y) lies above the tangent at x."""
        return subtract(self.at(y), add(self.at(x), dot(self.slope(x), subtract(y, x))))

    def _contracts(self, x: Term, y: Term, change: Term, constant: Term) -> Iterator[Statement]:
        yield compare(square(change), "≤", mul(power(constant, 2), square(subtract(x, y))))
        if self.with_roots:
            yield compare(sqrt(square(change)), "≤", mul(constant, sqrt(square(subtract(x, y)))))

    def differentiable(self, trait: Has) -> Iterator[Statement]:
        yield from ()

    def convex(self, trait: Has) -> Iterator[Statement]:
        for x, y in permutations(self.points, 2):
            yield compare(self.excess(x, y), "≥" if trait.trait == "convex" else "≤", 0)

    def strongly_convex(self, trait: Has) -> Iterator[Statement]:
        (mu,) = trait.parameters
        for x, y in permutations(self.points, 2):
            yield compare(mul(2, self.excess(x, y)), "≥", mul(mu, square(subtract(y, x))))
            yield compare(mul(2, mu, self.excess(x, y)), "≤", square(subtract(self.slope(y), self.slope(x))))

    def smooth(self, trait: Has) -> Iterator[Statement]:
        (constant,) = trait.parameters
        moduli = self.constants("strongly convex")
        yield from (compare(mu, "≤", constant) for mu in moduli)
        floors = self.constants("bounded below") + self.constants("infimum")
        floors += [self.at(each.parameters[0]) for each in self.traits if each.trait == "least" and not each.region]
        for x in self.points:
            for floor in floors:  # One step of length 1/L can't go below the floor.
                yield compare(square(self.slope(x)), "≤", mul(2, constant, subtract(self.at(x), floor)))
        for x, y in permutations(self.points, 2):
            twice, bound = mul(2, self.excess(x, y)), mul(constant, square(subtract(y, x)))
            yield compare(twice, "≤", bound)
            if self.is_convex:
                yield compare(mul(constant, twice), "≥", square(subtract(self.slope(y), self.slope(x))))
            else:
                yield compare(add(twice, bound), "≥", 0)
        for x, y in combinations(self.points, 2):
            step, change = subtract(x, y), subtract(self.slope(x), self.slope(y))
            yield from self._contracts(x, y, change, constant)
            for mu in moduli:
                least = add(mul(mu, constant, square(step)), square(change))
                yield compare(mul(add(mu, constant), dot(change, step)), "≥", least)

    def lipschitz(self, trait: Has) -> Iterator[Statement]:
        (constant,) = trait.parameters
        for x, y in combinations(self.points, 2):
            change = subtract(self.at(x), self.at(y))
            if not change.shape.is_scalar:
                yield from self._contracts(x, y, change, constant)
            elif self.with_roots:
                reach = mul(constant, sqrt(square(subtract(x, y))))
                yield from (compare(change, "≤", reach), compare(add(change, reach), "≥", 0))
        if trait.value.shape.is_scalar:
            for slope in (*map(self.slope, self.points), *self.constants("subgradient")):
                yield compare(square(slope), "≤", power(constant, 2))

    def gradient_dominated(self, trait: Has) -> Iterator[Statement]:
        floors: list[Term] = [self.at(y) for y in self.points]
        # Only the least value may be named as a floor here: a mere lower bound can be far below it.
        floors += [each.parameters[0] for each in self.traits if each.trait == "infimum"]
        for x in self.points:
            for floor in floors:
                yield compare(mul(2, trait.parameters[0], subtract(self.at(x), floor)), "≤", square(self.slope(x)))

    def bounded_below(self, trait: Has) -> Iterator[Statement]:
        for x in self.points:
            yield compare(self.at(x), "≥", trait.parameters[0])
            for mu in self.constants("strongly convex") if trait.trait == "infimum" else ():
                yield compare(mul(2, mu, subtract(self.at(x), trait.parameters[0])), "≤", square(self.slope(x)))

    def least(self, trait: Has) -> Iterator[Statement]:
        (best,) = trait.parameters
        # One choice of subgradient can't show that a point is least over two different sets.
        is_alone = all(each.region == trait.region for each in self.traits if each.trait == "least")
        if not trait.region and is_alone:
            yield compare(self.slope(best), "=", short.zeros(best.shape))
        for x in self.points:
            facts = [compare(self.at(x), "≥", self.at(best))]
            facts += [compare(dot(self.slope(best), subtract(x, best)), "≥", 0)] if trait.region and is_alone else []
            yield from (Implies(Member(x, trait.region, True), fact) if trait.region else fact for fact in facts)

    def subgradient(self, trait: Has) -> Iterator[Statement]:
        slope, x = trait.parameters
        for y in self.points:
            excess = subtract(self.at(y), add(self.at(x), dot(slope, subtract(y, x))))
            yield compare(excess, "≥", 0)
            for mu in self.constants("strongly convex"):
                yield compare(mul(2, excess), "≥", mul(mu, square(subtract(y, x))))

    def projection(self, trait: Has) -> Iterator[Statement]:
        for x in self.points:
            yield Member(self.at(x), trait.region, True)
            yield Implies(Member(x, trait.region, True), compare(self.at(x), "=", x))
        for x, y in combinations(self.points, 2):
            yield from self._contracts(x, y, subtract(self.at(x), self.at(y)), ONE)


def obtuse_angles(trait: Has, points: Sequence[Term], members: Sequence[Term]) -> Iterator[Statement]:
    """Seen from its projection, a point and any member of the set lie at an obtuse angle."""
    for x in points:
        foot = trait.at(x)
        yield compare(square(subtract(x, foot)), "≥", 0)
        for member in members:
            yield compare(dot(subtract(x, foot), subtract(member, foot)), "≤", 0)
            yield compare(square(subtract(member, foot)), "≤", square(subtract(member, x)))


_RULES = {
    "differentiable": _Function.differentiable,
    "convex": _Function.convex,
    "concave": _Function.convex,
    "strongly convex": _Function.strongly_convex,
    "smooth": _Function.smooth,
    "Lipschitz": _Function.lipschitz,
    "gradient dominated": _Function.gradient_dominated,
    "bounded below": _Function.bounded_below,
    "infimum": _Function.bounded_below,
    "least": _Function.least,
    "subgradient": _Function.subgradient,
    "projection": _Function.projection,
}
