"""How one formula uses its names, found without knowing what they mean."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symsml.names.ranges import Index, Ranges, ranges, set_limits, subscripts, variable_under
from symsml.names.references import Reference, bare, reference
from symsml.syntax.tree import Bracket, Command, Infix, Name, Operator, Row, Script, Syntax, is_name, items, joined
from symsml.syntax.vocabulary import FOLDS, MOMENTS, OPTIMA

Role = Literal["value", "index", "dimension", "upper", "integer", "variable"]
Bound = dict[str, Index | None]

SIZED = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathbf{1}", r"\mathbb{1}", r"\mathbf{0}")
EXPECTATIONS = ("E", r"\mathbf{E}")


class Use(NamedTuple):
    """`bound` maps the names bound here to their index ranges; `argument` is a bracket that follows at once."""

    reference: Reference
    role: Role
    bound: Bound
    argument: Bracket | None = None


@dataclass
class Survey:
    """`uses` leaves out bound names. `folds` is keyed by each operator's `id`; `averaged` holds the X of E_X."""

    uses: list[Use] = field(default_factory=list)
    folds: dict[int, Ranges] = field(default_factory=dict)
    averaged: list[Reference] = field(default_factory=list)
    varied: list[Syntax] = field(default_factory=list)  # the variables of derivatives, integrals, limits and optima
    differentiates: bool = False
    averages: bool = False
    has_indices: bool = False


def survey(node: Syntax, role: Role = "value") -> Survey:
    surveyor = _Surveyor(_outside_folds(node))
    surveyor.visit(node, role, {})
    return surveyor.found


def bracket_of(node: Syntax) -> Bracket | None:
    """The bracket in `(x)`, `(x)^2` or `(x)!` that could hold a function's arguments."""
    while isinstance(node, Script) or (isinstance(node, Command) and node.name == "!"):
        node = node.children[0]
    return node if isinstance(node, Bracket) and node.opening in ("(", "[", r"\{") else None


def is_index_pair(named: Reference) -> bool:
    """Whether its subscripts are two index letters, which are no sizes."""
    return len(named.lower) == 2 and is_name(named.lower[0], "i", "j") and is_name(named.lower[1], *"ijkl")


def _outside_folds(node: Syntax) -> frozenset[str]:
    """The names that occur somewhere other than in a fold that has them under its sign."""
    if not node.has_operator:
        return node.names
    inner = frozenset().union(*map(_outside_folds, node.children))
    if isinstance(node, Operator) and (node.name in FOLDS or node.name in OPTIMA):
        under = node.sub.children[0] if node.sub and joined(node.sub, "=") else node.sub
        return inner - (under.names if under else subscripts(node.body))
    return inner


def runs_over_index(operator: Operator) -> bool:
    if operator.name not in OPTIMA:
        return operator.name in FOLDS or operator.name == "list"
    variable = variable_under(operator)
    if not isinstance(variable, Name) or operator.sub is None:
        return False
    counted = joined(operator.sub, r"\in") and _is_braced(operator.sub.children[1])
    counted |= (
        joined(operator.sub, r"\in") and variable.text.rstrip("'") in "acijks" and _is_named(operator.sub.children[1])
    )
    # A counting letter between two limits counts, unless they make the unit interval.
    limits = [getattr(part, "text", "") for part in items(operator.sub, r"\le")]
    counted |= (
        variable.text in "ijkmn" and len(limits) == 3 and limits[::2] != ["0", "1"] and "." not in "".join(limits)
    )
    return counted or bool(operator.sup) or r"\dots" in operator.sub.names or variable.text in subscripts(operator.body)


def _is_named(node: Syntax) -> bool:
    named = bare(node)
    return named is not None and not named.base.startswith(r"\mathbb")


def _is_braced(node: Syntax) -> bool:
    return isinstance(node, Bracket) and (node.opening == r"\{" or set_limits(node) is not None)


class _Surveyor:
    def __init__(self, outside: frozenset[str]) -> None:
        self.outside, self.found = outside, Survey()

    def visit(self, node: Syntax | None, role: Role, bound: Bound, argument: Bracket | None = None) -> None:
        if node is None or not (node.names or node.has_operator):
            return
        if named := reference(node):
            self.use(node, named, role, bound, argument)
        elif isinstance(node, Operator):
            self.operator(node, bound)
        elif isinstance(node, Row):
            for part, after in zip(node.factors, (*node.factors[1:], None), strict=True):
                self.visit(part, role, bound, bracket_of(after) if after else None)
        elif isinstance(node, Script):
            self.visit(node.base, role, bound)
            self.visit(
                node.sub, "value" if isinstance(node.base, Bracket) and "|" in node.base.opening else "index", bound
            )
            self.exponent(node.sup, bound)
        else:
            if isinstance(node, Command) and node.name in ("!", "binom"):
                role = "integer"
            elif not (isinstance(node, Infix) or (isinstance(node, Bracket) and node.opening in "({")):
                role = "index" if role == "index" else "value"
            for child in node.children:
                self.visit(child, role, bound)

    def use(self, node: Syntax, named: Reference, role: Role, bound: Bound, argument: Bracket | None) -> None:
        if named.base == r"\mathbb{R}":
            self.visit(named.power, "dimension", bound)
            return
        if argument and named.base in (*EXPECTATIONS, "P"):
            self.found.averages = True
        if argument and named.base in EXPECTATIONS:
            self.average(named.lower, argument)
        if isinstance(node, Command):
            self.visit(node.arguments[0], "value", bound)
        if named.plain not in bound:
            self.found.uses.append(Use(named, role, bound, argument))
        if named.indices or role == "index":
            self.found.has_indices = True
        for index in named.indices:
            sized = (
                named.base in SIZED
                and not argument
                and not is_index_pair(named)
                and not joined(index, "=", "<", ">", r"\le", r"\ge", r"\ne")
            )
            if role not in ("dimension", "upper") or not index.names.isdisjoint(bound):
                self.visit(index, "dimension" if sized and not isinstance(index, Bracket) else "index", bound)
        if named.power:
            self.exponent(named.power, bound)

    def exponent(self, node: Syntax | None, bound: Bound) -> None:
        """A lone T or -T may be a transpose, so it does not show that T has a value."""
        if not is_name(node.arguments[0] if isinstance(node, Command) and node.name == "-" else node, "T"):
            self.visit(node, "value", bound)

    def average(self, variables: tuple[Syntax, ...], body: Syntax) -> None:
        self.found.averaged += [named for v in variables if (named := bare(v)) and v.names <= body.names]

    def operator(self, node: Operator, bound: Bound) -> None:
        if runs_over_index(node):
            self.fold(node, bound)
            return
        self.found.averages |= node.name in MOMENTS
        variables = node.variables if node.name == "int" else ()
        if node.name in OPTIMA or node.name == "lim":
            variables = tuple(filter(None, [variable_under(node)]))
        elif node.name == "E" and node.sub:
            self.average(items(node.sub), node.body)
        elif node.name in ("partial", "nabla"):
            self.found.differentiates = True
            for variable in (*node.variables, node.sub):
                self.visit(variable, "variable", bound)
            self.found.varied += filter(None, (*node.variables, node.sub))
        self.found.varied += variables
        inner = bound | {named.plain: None for variable in variables if (named := bare(variable))}
        self.visit(node.sub, "value", bound if node.name == "int" else inner)
        self.visit(node.sup, "value", bound)
        self.visit(node.body, "value", inner)

    def fold(self, node: Operator, bound: Bound) -> None:
        found = self.found.folds[id(node)] = ranges(node, self.outside.union(bound))
        for index in found.indices:
            self.visit(index.lower, "integer", bound)
            self.visit(index.upper, "upper", bound)
            for value in (*index.values, index.within):
                self.visit(value, "value", bound)
            bound = bound | {index.name: index}
        for part in (*found.conditions, node.body):
            self.visit(part, "value", bound)
