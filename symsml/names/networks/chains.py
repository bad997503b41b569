"""What depends on what, where a chain rule is written for quantities that have no definition.

In ∂L/∂w = ∂L/∂z ∂z/∂w, L is an unspecified function of z, and z one of w. In general a quantity is a function of the
last of the variables by which it is differentiated. This is taken only if no definition shows another way from w to L,
and the verdict lists it as an assumption.
"""

from collections.abc import Iterator

from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.networks.differentials import differentials_in
from symsml.names.networks.indexed import Restated, as_arrays, as_labels, is_inferred
from symsml.names.networks.peers import are_peers
from symsml.names.networks.slopes import Slope, slope_at, slopes_in
from symsml.names.occurrences import reach
from symsml.names.references import Reference, bare
from symsml.names.spelling import letter
from symsml.names.table import Scope
from symsml.syntax import building as build
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Operator,
    Row,
    Script,
    Syntax,
    is_name,
    items,
    joined,
    names_in,
    unwrapped,
)
from symsml.syntax.vocabulary import TRANSPOSES

_TARGETS = ("y", "t")  # data that stay fixed beside a prediction
_DIRECT = Doubt(
    "chain-of-dependence",
    "usual",
    ("each variable acts directly", "one variable acts only through another"),
    "define what is differentiated with :=",
)


def with_chains(claims: list[Clause], givens: list[Clause], choices: Choices) -> tuple[list[Clause], list[Clause]]:
    """The clauses, with a dependence for each unspecified link of a chain."""
    if not any(clause.survey.differentiates for clause in (*claims, *givens)):
        return claims, givens
    slopes = slopes_in([*claims, *_used_definitions(claims, givens)])
    if not slopes or any(s.quantity.power or s.variable.power for s in slopes):
        return claims, givens
    defined = {clause.defines[0].plain for clause in givens if clause.defines}
    if len(slopes) == 1:
        return _with_whole_family(claims, givens, slopes[0], choices)
    if all(slope.quantity.plain in defined for slope in slopes):
        return claims, givens
    graph = _Graph(claims, givens, slopes)
    if graph.links and graph.families and (restated := as_labels(graph.scope, slopes) or as_arrays(graph.scope)):
        graph = _Graph(*restated, slopes_in([*restated[0], *_used_definitions(*restated)]))
    if graph.families or not graph.links:
        if any(len(variables) > 1 for variables in graph.said.values()):
            choices.unless(_DIRECT)
        return claims, givens
    _assume(graph, choices)
    kept = [clause for clause in graph.scope.givens if not graph.is_replaced(clause)]
    return graph.scope.claims, kept + [
        Clause("", "dependence", (build.name(quantity),), build.listed(",", map(build.name, variables)))
        for quantity, variables in graph.links.items()
    ]


def _with_whole_family(claims: list[Clause], givens: list[Clause], slope: Slope, choices: Choices) -> Restated:
    """Beside ∂E/∂w_ij, a reader's "E depends on w" is about the array of the w_ij."""
    family = slope.variable.base
    said = [clause for clause in givens if is_inferred(clause) and slope.quantity in clause.named]
    if not (slope.variable.lower and any(is_name(each, family) for c in said for each in items(c.parts[-1]))):
        return claims, givens
    scope = Scope(claims, givens)
    restated = as_arrays(scope) if "#" in scope.owner(slope.variable) else None
    if restated:
        name = slope.quantity.plain
        ways = f"{name} is any function of {family}", f"more is known of {name}"
        choices.unless(Doubt("chain-of-dependence", "usual", ways, f"define {name} with :="))
    return restated or (claims, givens)


def _used_definitions(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """Those that differentiate, such as δ := ∂L/∂z, and that the claim uses."""
    needs = {clause.defines[0].base: set(clause.names) for clause in givens if clause.defines}
    if not needs:
        return []
    names = reach(names_in(claims), needs)
    return [c for c in givens if c.survey.differentiates and c.defines and c.defines[0].base in names]


def _assume(graph: "_Graph", choices: Choices) -> None:
    text = ", and ".join(f"{name} is a function of {', '.join(variables)}" for name, variables in graph.links.items())
    advice = rf"define {next(iter(graph.links))} with :=, or give what it \text{{ depends on }}"
    if graph.is_decisive():
        choices.choose(Doubt("chain-of-dependence", "usual", (text,), advice))
    else:
        choices.unless(
            Doubt("chain-of-dependence", "usual", (text, "the quantities depend on each other otherwise"), advice)
        )


class _Graph:
    """`links` has the variables of each unspecified quantity. It is empty unless the claim is plainly a chain."""

    def __init__(self, claims: list[Clause], givens: list[Clause], slopes: list[Slope]) -> None:
        scope = self.scope = Scope(claims, givens)
        self.slopes = slopes
        self.varied: dict[str, list[str]] = {}
        for slope in slopes:
            variables = self.varied.setdefault(self.name(slope.quantity), [])
            variables += [name for name in [self.name(slope.variable)] if name not in variables]
        ends = [named for slope in slopes for named in (slope.quantity, slope.variable)]
        self.families = any("#" in scope.owner(named) and named.base not in scope.definitions for named in ends)
        self.needs: dict[str, set[str]] = {}
        # A dependence that a document's reader inferred says that a quantity moves, and not by which way.
        self.said: dict[str, set[str]] = {}
        for definition in scope.definitions.values():
            used = {self.name(use.reference) for use in scope.uses(definition.clause) if use.role != "index"}
            name = self.name(definition.head)
            (self.said if is_inferred(definition.clause) and name in self.varied else self.needs)[name] = used - {name}
        stated = {*scope.constants, *scope.random, *scope.maps, *[key for key, _ in scope.ties]}
        self.defined = set(self.needs)
        unknown = {self.name(s.quantity) for s in slopes if scope.owner(s.quantity) not in stated} - self.defined
        self.needs |= {name: set(self.varied[name]) for name in unknown}
        links = {name: self._last(name) for name in self.varied if name in unknown and self._is_link(name)}
        is_acyclic = not any(name in self.below(name) for name in self.varied)
        self.links = links if is_acyclic and links and not self._has_other_way(links) else {}

    def name(self, named: Reference) -> str:
        """One name for a family or an array, and for all its members."""
        key = self.scope.owner(named)
        return Reference(named.base, (), named.words, named.upper, named.mark).plain if "#" in key else key

    def below(self, *names: str) -> set[str]:
        return reach(names, self.needs)

    def _is_chained(self, name: str) -> bool:
        return not self.below(*self.varied[name]).isdisjoint(self.varied[name])

    def _is_link(self, name: str) -> bool:
        """Whether it ends a chain, is a variable inside one, or has its total differential written."""
        if self._is_chained(name) or any(name in self.below(other) for other in self.varied if self._is_chained(other)):
            return True
        return any(is_name(each, name) for claim in self.scope.claims for each in differentials_in(claim.parts[0]))

    def _last(self, name: str) -> list[str]:
        """The variables that no other leads to. Beside df/dt, a ∂f/∂t shows that t also acts directly."""
        own = [slope for slope in self.slopes if self.name(slope.quantity) == name]
        total, partial = ({self.name(s.variable) for s in own if s.node.is_total is kind} for kind in (True, False))
        earlier = self.below(*self.varied[name]) - (total & partial)
        return [variable for variable in self.varied[name] if variable not in earlier]

    def _has_other_way(self, links: dict[str, list[str]]) -> bool:
        for name, last in links.items():
            inside = self.below(*last) | {*last}
            if not self.said.get(name, set()) <= inside:
                return True
            # What is defined from a variable, and is neither before nor after the last ones, may feed it too.
            bypassing = {key: set() if key in last else used for key, used in self.needs.items()}
            first = set(self.varied[name]) - set(last)
            others = [key for key in self.defined - inside if name not in self.below(key)]
            if any(not reach([key], bypassing).isdisjoint(first) for key in others):
                return True
        return any(are_peers(name, other) for name in links for other in self._fixed_beside(name, links))

    def _fixed_beside(self, name: str, links: dict[str, list[str]]) -> Iterator[str]:
        """What a definition uses beside the quantity, and would be taken as constant, as v would in L = uv."""
        for key in self.defined:
            if name in self.needs[key]:
                others = self.needs[key] - self.defined - links.keys() - self.below(name) - self.scope.constants
                yield from (each for each in others if letter(each) not in _TARGETS or letter(name) == "x")

    def is_replaced(self, clause: Clause) -> bool:
        return clause.kind == "dependence" and any(self.name(named) in self.links for named in clause.named)

    def is_decisive(self) -> bool:
        """Whether a failure is the claim's fault: each term has one loss once, passed back to one variable.

        Otherwise the author may know the loss, or a further way to it.
        """
        (name, last), *others = self.links.items()
        first = set(self.varied[name]) - set(last)
        if others or len(first) != 1 or not self.defined.issuperset(last):
            return False
        if any(self.below(variable).isdisjoint(first) for variable in last):
            return False
        statements = [claim.parts[0] for claim in self.scope.claims]
        return all(joined(each, "=") and self._degree(each, name) == 1 for each in statements)

    def _degree(self, node: Syntax, name: str) -> int | None:
        """How many derivatives of the quantity each term has as factors, if that is the same in all."""
        if (slope := slope_at(node)) and self.name(slope.quantity) == name:
            return 1
        if named := bare(node):
            definition = self.scope.definitions.get(self.scope.owner(named))
            is_slope = definition is not None and definition.clause.survey.differentiates
            return self._degree(definition.body, name) if definition and is_slope else 0
        parts = node.operands if isinstance(node, Infix) else node.children
        degrees = [self._degree(part, name) for part in parts]
        if None in degrees or not any(degrees):
            return None if None in degrees else 0
        if isinstance(node, Row) or joined(node, r"\cdot", r"\times", r"\odot", r"\circ"):
            return sum(filter(None, degrees))
        if joined(node, "=", "+", "-"):
            return degrees[0] if len(set(degrees)) == 1 else None
        return sum(filter(None, degrees)) if _is_linear(node, degrees) else None


def _is_linear(node: Syntax, degrees: list[int | None]) -> bool:
    """Whether the node is linear in the one child that has a degree."""
    if isinstance(node, Script):
        return node.sup is None or is_name(node.sup, *TRANSPOSES)
    if isinstance(node, Command):
        return node.name in ("-", "+", "frac") and not any(degrees[1:])
    if isinstance(node, Operator):
        return node.name in ("sum", "tr", "diag", "vec")
    return isinstance(node, Bracket) and unwrapped(node) is not node
