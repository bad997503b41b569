"""A claim and the facts that an attempt uses, as the trees that the elaborator takes, with all that was inferred."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from symsml.discourse.facts import Fact, Kind, Trait, described
from symsml.inference.calls import Calls
from symsml.inference.dependence import Dependence, variables_in
from symsml.inference.derivatives import at_points, functions_as_values, with_defined_arguments, with_functions_called
from symsml.inference.evidence import Environment, Use
from symsml.inference.opaque import OUTCOME, Abstraction, Part
from symsml.inference.randomness import averaged_by, infer_randomness, without_law
from symsml.inference.shapes import REALS, declaration, infer_shapes
from symsml.inference.usual_meanings import usual_events, usual_limits
from symsml.names.letters import LAWS
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    applications,
    arguments_of,
    bound_in,
    head,
    is_one_letter,
    is_symbol,
    is_transpose,
    letters_of,
    operators,
    signed_terms,
    symbols_in,
    varied_in,
)
from symsml.names.references import reference, without_power
from symsml.names.rewriting import rewritten, substituted
from symsml.names.shorthands.approaches import ORDER_SIGNS
from symsml.names.shorthands.increments import DELTA
from symsml.names.spelling import in_bold, is_bold, is_capital, letter
from symsml.syntax.building import bracketed, fraction, listed, name, numeral, power
from symsml.syntax.printing import printed
from symsml.syntax.tree import (
    Bracket,
    Name,
    Numeral,
    Operator,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    names_in,
    row,
)
from symsml.syntax.vocabulary import MOMENTS, TRANSPOSES
from symsml.terms import Assumption
from symsml.terms.base import ValueRecord

# The elaborator knows what these functions usually are, unless it is told that they are arbitrary.
_KNOWN_FUNCTIONS = frozenset({*"pqPNIHDV", *ORDER_SIGNS, r"\sigma", r"\pi", r"\Gamma", r"\mathcal{N}", r"\Phi"})
_RESERVED = ("e", r"\pi", r"\delta", "I")


@dataclass
class Surroundings:
    """What all attempts at one step share. `hidden` holds the parts that the elaborator was found not to read.

    They are kept by the law that was read as a plain mean, since that changes what can be read.
    """

    environment: Environment
    facts: tuple[Fact, ...]
    sides: tuple[Syntax, ...]  # of the step's chain
    hidden: defaultdict[Syntax | None, set[Part]] = field(default_factory=lambda: defaultdict(set))

    def sources_of(self, symbol: Syntax) -> frozenset[str]:
        """The letters on which a symbol depends by a formula or by the prose."""
        return Dependence(self.facts, Calls(self.sides, self.facts, self.environment)).stated_sources(symbol)


class Options(ValueRecord):
    """`law` is a subscript of means to read as a plain mean. `varying` are the variables of a proportion."""

    law: Syntax | None = None
    varying: tuple[Syntax, ...] = ()
    open_are_constant: bool = False
    stretches_shapes: bool = False


class Reading:
    """`claim` and `givens` are for the elaborator. Symbols that can't be settled raise `ShapeError` or `Undecided`."""

    def __init__(self, claim: Syntax, used: Sequence[Fact], around: Surroundings, options: Options) -> None:
        self.apart = {each: _set_apart(each) for each in options.varying if _is_shifted_member(each)}
        options = replace(options, varying=tuple(self.apart.get(each, each) for each in options.varying))
        self.options, self.around = options, around
        self.stated = [fact for fact in used if fact.kind is not Kind.TRAIT]
        written = [self._at_points(claim), *(fact.statement for fact in self.stated)]
        self.arrays = _arrays_by_entry(written, around.environment)
        self.definitions = {fact.subjects[0]: fact for fact in used if fact.kind is Kind.DEFINITION}
        self.functions = functions_as_values(self.definitions, around.facts, [*written, *around.sides])
        self.formulas = [self._respelled(tree) for tree in written]
        self.calls = Calls([*self.formulas, *around.sides], around.facts, around.environment)
        self.dependence = Dependence(around.facts, self.calls)
        self.shapes = infer_shapes(self.formulas, used, self.calls, around.sides, stretch=options.stretches_shapes)
        averaged = averaged_by(options.law, claim) if options.law else frozenset()
        laws = [mean.sub for tree in self.formulas for mean in _means(tree) if mean.sub is not None]
        self.has_plain_means = any(mean.sub is None for tree in self.formulas for mean in _means(tree))
        plain = self.formulas if self.has_plain_means else []
        self.randomness = infer_randomness(plain, used, self.dependence, self.shapes, averaged)
        # A mean that keeps its law binds the law's variables, as an integral does.
        drawn = [name(text) for law in laws for tree in self.formulas for text in sorted(averaged_by(law, tree))]
        parameters = [
            part
            for fact in used
            if fact.parameters
            for _, bracket in applications(fact.left)
            for part in arguments_of(bracket)
        ]
        # Nothing moves with the x of a fact that holds for all x.
        general = {each for fact in self.stated for part in items(fact.statement, "for")[1:] for each in items(part)}
        varied = [
            each for each in variables_in(self.formulas, self.calls) if each not in general or each in claim.walk()
        ]
        self.variables = list(dict.fromkeys([*varied, *options.varying, *parameters, *drawn]))
        hidden = set(around.hidden[options.law])
        self.abstraction = Abstraction(
            self.calls, hidden, self.variables, self.formulas, self.dependence.reach, self._is_random
        )
        for part in self._random_calls():
            hidden.add(self.abstraction.pattern(part)[0])
        if laws and not all(averaged_by(law, claim) for law in laws):
            # Nothing tells what such a law averages over, so a part under it can be hidden only with its mean.
            means = [mean for tree in self.formulas for mean in _means(tree) if mean.sub is not None]
            hidden |= {self.abstraction.pattern((mean,))[0] for mean in means if self.abstraction.has_hidden(mean.body)}
        self.claim, *statements = (self._abstracted(tree) for tree in self.formulas)
        self.inferred = dict(self._inferred([self.claim, *statements], used))
        self.givens = [
            *statements,
            *self.inferred,
            *self._quantities(),
            *(described((each,), "is the variable") for each in options.varying),
        ]

    def _at_points(self, claim: Syntax) -> Syntax:
        return at_points(claim, self.around.sides, self.around.sources_of)

    def _respelled(self, tree: Syntax) -> Syntax:
        tree = without_law(tree, self.options.law) if self.options.law else tree
        tree = with_defined_arguments(substituted(tree, self.apart) if self.apart else tree, self.definitions)
        tree = with_functions_called(tree, self.functions)
        tree = rewritten(tree, _as_transposed_gradient) if self.options.stretches_shapes else tree
        tree = rewritten(tree, self._as_power) if "T" in tree.names else tree
        return rewritten(tree, self._as_entry) if self.arrays else tree

    def _as_power(self, node: Syntax) -> Syntax:
        """The node with its T as an exponent if its base is a number, which nobody transposes."""
        if not (isinstance(node, Script) and is_name(node.sup, "T") and is_symbol(node)):
            return node
        environment, symbol = self.around.environment, without_power(node)
        about = [fact for fact in self.around.facts if symbol in fact.subjects]
        is_in_interval = any(joined(fact.statement, r"\in") and isinstance(fact.right, Bracket) for fact in about)
        is_number = any(fact.trait is Trait.SCALAR for fact in about) or environment.shows(symbol, Use.SCALAR)
        is_count = any(environment.shows(name("T"), use) for use in (Use.DISCUSSED, Use.SCALAR, Use.VALUE))
        if (
            (is_in_interval or is_number)
            and is_count
            and not any(map(is_bold, symbol.names))
            and not any(map(is_capital, symbol.names))
        ):
            return replace(node, sup=listed(r"\cdot", [name("T"), numeral(1)]))
        return node

    def _as_entry(self, node: Syntax) -> Syntax:
        named = reference(node) if isinstance(node, Script) and isinstance(node.base, Name) else None
        array = self.arrays.get(named.base) if named and named.lower and not named.words else None
        if (
            array
            and named
            and isinstance(node, Script)
            and len(named.lower) == 1 + is_capital(array)
            and self.around.environment.indexing.running(named)
        ):
            return Script(name(array, node.base.span), node.sub, node.sup, span=node.span)
        return node

    def _abstracted(self, tree: Syntax) -> Syntax:
        """The tree with a symbol for each hidden part. A declaration stays as it is."""
        is_declaration = any(fact.statement is tree and fact.kind is Kind.DECLARATION for fact in self.stated)
        return tree if is_declaration else self.abstraction.applied(tree)

    def _random_calls(self) -> Iterator[Part]:
        for tree in self.formulas if self.randomness.functions else ():
            for node in tree.walk():
                yield from (pair for pair in self.calls.found_in(node) if pair[0] in self.randomness.functions)

    def _is_random(self, part: Part) -> bool:
        if not self.has_plain_means:
            return False
        names = self.dependence.reach(names_in(part))
        if part[0] in self.randomness.functions or not names.isdisjoint(self.randomness.letters):
            return self._has_means_left(part)
        return self._has_means_left(part) and not self.options.law and not self._stands_outside(part)

    def _has_means_left(self, part: Part) -> bool:
        return any(part[0] in set(mean.body.walk()) for tree in self.formulas for mean in _means(tree))

    def _stands_outside(self, part: Part) -> bool:
        inside = sum(node == part[0] for tree in self.formulas for mean in _means(tree) for node in mean.body.walk())
        return sum(node == part[0] for tree in self.formulas for node in tree.walk()) > inside

    def _inferred(self, formulas: list[Syntax], used: Sequence[Fact]) -> Iterator[tuple[Syntax, str]]:
        """Each given that the author did not state, with the name of the rule that gives it."""
        present = {node for tree in formulas for node in tree.walk()}
        names = names_in(formulas)
        for symbol, space in self.shapes.spaces.items():
            if symbol in present or letters_of((symbol,)) <= names:
                yield declaration(symbol, space), "shape-from-use"
        yield from ((given, "call-or-product") for given in self._functions(formulas, used))
        yield from ((declaration(symbol, REALS), "ordinary-symbol") for symbol in self._scalars(formulas, used))
        yield from ((given, "matrix-root") for given in self._rooted_matrices())
        yield from ((described((symbol,), "event"), "event-from-use") for symbol in usual_events(formulas))
        yield from ((given, "usual-limit") for given in usual_limits(formulas, self.around.facts))
        if self.has_plain_means:
            found = self.randomness
            random = [*found.random, *([] if self.options.open_are_constant else found.open)]
            constant = [*found.constant, *(found.open if self.options.open_are_constant else [])]
            for symbols, word in ((random, "random"), (constant, "constant")):
                yield from (
                    (described((each,), word), f"{word}-from-use") for each in symbols if letters_of((each,)) <= names
                )
        yield from ((given, "dependence") for given in self.dependence.givens(formulas, used, self.variables))
        yield from ((given, "dependence") for given in self._silent_densities(formulas[0]))

    def _rooted_matrices(self) -> Iterator[Syntax]:
        """A matrix with the exponent 1/2 is positive semidefinite, and one with -1/2 is positive definite."""
        for symbol in (each for tree in self.formulas for each in symbols_in(tree)):
            if not (isinstance(symbol, Script) and symbol.sup):
                continue
            sign, exponent = signed_terms(symbol.sup)[0]
            is_half = exponent in (fraction(numeral(1), numeral(2)), listed("/", [numeral(1), numeral(2)]))
            if is_half and self.shapes.space_of(symbol) != REALS and not self._is_any_square(without_power(symbol)):
                words = "positive definite" if sign == "-" else "positive semidefinite"
                yield described((without_power(symbol),), words)

    def _is_any_square(self, matrix: Syntax) -> bool:
        """Whether the prose denies that it is symmetric, or calls it square and no more."""
        about = [fact for fact in self.around.facts if matrix in fact.subjects]
        traits = {fact.trait for fact in about}
        is_plain = all(fact.kind is Kind.TRAIT for fact in about) and Trait.RESTRICTED not in traits
        return Trait.NOT_SYMMETRIC in traits or (Trait.SQUARE in traits and is_plain)

    def _silent_densities(self, claim: Syntax) -> Iterator[Syntax]:
        """Givens that make each density depend on the variable of a derivative around it, if none shows it."""
        varied = varied_in(claim)
        calls = [
            pair
            for each in operators(claim, *DERIVATIVES)
            for node in each.body.walk()
            for pair in self.calls.found_in(node)
        ]
        densities = [pair for pair in calls if letters_of(pair[:1]) <= set(LAWS)]
        shown = frozenset().union(*[part.names for pair in densities for part in pair])
        if densities and varied and letters_of(varied).isdisjoint(self.dependence.reach(shown)):
            yield from (listed("depends", [function, listed(",", varied)]) for function in dict(densities))

    def _functions(self, formulas: list[Syntax], used: Sequence[Fact]) -> Iterator[Syntax]:
        """What is called is a map, and what only stands before a bracket is a number."""
        settled = {
            self.calls.environment.name(subject)
            for fact in used
            if fact.kind in (Kind.DEFINITION, Kind.DECLARATION)
            for subject in fact.subjects
        }
        settled |= {self.calls.environment.name(symbol) for symbol in self.shapes.spaces}
        bound = frozenset().union(*map(bound_in, formulas)) | self.around.environment.indexing.letters
        for function, bracket in (pair for tree in formulas for node in tree.walk() for pair in applications(node)):
            key, text = self.calls.environment.name(function), min(letters_of((function,)))
            if (
                key in settled
                or not is_one_letter(text)
                or text in STANDARD
                or text.endswith("'")
                or text in self.opaque_names
            ):
                continue
            if not self.calls.is_call(function, bracket):
                if text not in bound and text not in ("d", DELTA, *ORDER_SIGNS):
                    settled.add(key)
                    yield declaration(without_power(function), REALS)
            elif text not in _KNOWN_FUNCTIONS and key not in self.calls.values and text not in self.randomness.letters:
                settled.add(key)
                yield declaration(without_power(function), listed(r"\to", [REALS, REALS]))

    def _scalars(self, formulas: list[Syntax], used: Sequence[Fact]) -> Iterator[Syntax]:
        """The capitals that are shown to be numbers, and the letters such as e and π that the text uses as names."""
        environment = self.around.environment
        settled = {environment.name(each) for fact in used if fact.kind is Kind.DEFINITION for each in fact.subjects}
        settled |= {environment.name(symbol) for symbol in self.shapes.spaces} | self.shapes.declared
        traits = {(environment.name(fact.subjects[0]), fact.trait) for fact in self.around.facts if fact.trait}
        called = {id(function) for tree in formulas for node in tree.walk() for function, _ in applications(node)}
        for symbol in (each for tree in formulas for each in symbols_in(tree) if id(each) not in called):
            key, text = environment.name(symbol), min(letters_of((symbol,)))
            if key in settled or text in self.opaque_names or is_bold(text):
                continue
            is_named = (key, Trait.NAMED) in traits or environment.shows(symbol, Use.DEFINED)
            is_number = (key, Trait.SCALAR) in traits or any(
                environment.shows(symbol, use) for use in (Use.SCALAR, Use.RANDOM)
            )
            is_ordinary = text in _RESERVED and is_named and not _is_standard_here(text, formulas)
            is_entry = bool(symbol.children) and environment.name(name(text)) in settled
            if is_ordinary or (is_capital(text) and text not in STANDARD and is_number and not is_entry):
                settled.add(key)
                yield without_power(symbol)

    def _quantities(self) -> Iterator[Syntax]:
        for quantity in self.abstraction.quantities.values():
            space = self.shapes.space_of(quantity.node)
            yield declaration(quantity.symbol, listed(r"\to", [REALS, space]) if quantity.is_function else space)
            if quantity.is_random:
                yield described((OUTCOME if quantity.is_function else quantity.symbol,), "random")
            elif not quantity.is_function and self.randomness.letters:
                yield described((quantity.symbol,), "constant")

    def edited(self, claim: Syntax) -> Syntax | None:
        """Another claim for the same givens, or None if it has symbols or parts that they don't cover."""
        if not claim.names - {*TRANSPOSES} <= names_in(self.formulas) | set(self.arrays):
            return None
        known = dict(self.abstraction.quantities)
        result = self.abstraction.applied(self._respelled(self._at_points(claim)))
        is_covered = len(self.abstraction.quantities) == len(known)
        self.abstraction.quantities = known
        return result if is_covered else None

    def hide(self, culprit: Syntax) -> bool:
        """Treat the part at which the elaborator stopped as opaque from now on, if it is in the claim or a relation."""
        relations = [
            tree for tree, fact in zip(self.formulas[1:], self.stated, strict=True) if fact.kind is not Kind.DECLARATION
        ]
        before = set(self.abstraction.hidden)
        self.abstraction.hide(culprit, [self.formulas[0], *relations])
        self.around.hidden[self.options.law] |= self.abstraction.hidden - before
        return self.abstraction.hidden != before

    def fact_at(self, culprit: Syntax) -> Fact | None:
        """The fact that holds the node at which the elaborator stopped."""
        leaves = {id(node) for node in culprit.walk() if not node.children}
        if not leaves.isdisjoint(map(id, self.formulas[0].walk())):
            return None
        pairs = zip(self.stated, self.formulas[1:], strict=True)
        return next((fact for fact, tree in pairs if not leaves.isdisjoint(map(id, tree.walk()))), None)

    @property
    def open_symbols(self) -> list[str]:
        """Those of which nothing shows whether they are random."""
        return list(map(printed, self.randomness.open))

    @property
    def opaque(self) -> list[Part]:
        return [quantity.part for quantity in self.abstraction.quantities.values()]

    @property
    def opaque_names(self) -> tuple[str, ...]:
        return tuple(quantity.label for quantity in self.abstraction.quantities.values())

    @property
    def assumptions(self) -> list[Assumption]:
        entries = [
            Assumption(f"{plain} with a subscript is an entry of {array}", "plain-entries")
            for plain, array in self.arrays.items()
        ]
        law = (
            [Assumption(f"the mean under {printed(self.options.law)} is over all that is random", "one-law")]
            if self.options.law
            else []
        )
        inferred = [Assumption(printed(given), rule) for given, rule in self.inferred.items()]
        opaque = [
            Assumption(" ".join(map(printed, part)) + " is an unknown quantity", "opaque-part") for part in self.opaque
        ]
        return [*entries, *law, *inferred, *opaque]


def _is_shifted_member(symbol: Syntax) -> bool:
    return isinstance(symbol, Script) and joined(symbol.sub, "+", "-")


def _set_apart(member: Syntax) -> Syntax:
    """The variable x_{t-1} as a symbol of its own, since the text does not mean it to be x_0 as well."""
    assert isinstance(member, Script)
    assert member.sub is not None
    return replace(member, sub=name(rf"\mathrm{{{printed(member.sub)}}}"))


def _as_transposed_gradient(node: Syntax) -> Syntax:
    """In `\\nabla_x f(x)^T v` with a scalar f, the transpose is that of the gradient, which ends there."""
    if not (isinstance(node, Operator) and node.name == "nabla" and node.sub):
        return node
    match factors(node.body):
        case (function, Script(Bracket("(") as arguments, None, mark), *rest) if is_transpose(mark) and mark:
            if is_symbol(function) and not letters_of((node.sub,)).isdisjoint(arguments.names):
                return row([power(bracketed(replace(node, body=row([function, arguments]))), mark), *rest])
    return node


def _means(tree: Syntax) -> Iterator[Operator]:
    return operators(tree, *MOMENTS)


def _is_standard_here(text: str, formulas: Sequence[Syntax]) -> bool:
    """Whether e is raised to a power that is no number, π follows a number, or I stands beside a transpose."""
    for node in (node for tree in formulas for node in tree.walk()):
        if (
            text == "e"
            and isinstance(node, Script)
            and head(node) == name("e")
            and node.sup
            and node.sup.names
            and not node.sub
        ):
            return True
        if text == "I" and isinstance(node, Script) and is_transpose(node.sup):
            return True
        if text == r"\pi" and isinstance(factors(node)[0], Numeral) and name(text) in factors(node):
            return True
    return False


def _arrays_by_entry(formulas: Sequence[Syntax], environment: Environment) -> dict[str, str]:
    """The bold arrays of which plain letters with subscripts are the entries, by those letters."""
    symbols = [node for tree in formulas for node in symbols_in(tree)]
    whole = {named.base for node in symbols if (named := reference(node)) and not named.lower}
    indexed = {named.base for node in symbols if (named := reference(node)) and environment.indexing.running(named)}
    found: dict[str, str] = {}
    for text in sorted(indexed - whole):
        if is_one_letter(text) and text == letter(text):
            arrays = [
                each for each in (in_bold(text), rf"\vec{{{text}}}", in_bold(text.upper())) if each in whole - indexed
            ]
            found.update((text, array) for array in arrays[:1])
    return found
