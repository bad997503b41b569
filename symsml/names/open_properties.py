"""What the givens leave open about a symbol although its spelling or its use suggests more than the default.

Each is a doubt, and the reading that departs from the default gets one more given.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from symsml.errors import Ambiguous
from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.letters import NOISES
from symsml.names.properties import Property
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import accents, capital, in_bold, is_capital, letter, unaccented
from symsml.names.table import Scope, dimensions
from symsml.names.uses import EXPECTATIONS, SIZED
from symsml.syntax import building as build
from symsml.syntax.tree import (
    Infix,
    Name,
    Numeral,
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
from symsml.syntax.vocabulary import MOMENTS, PARAMETERS, TRANSPOSES

_REALS = build.name(r"\mathbb{R}")
_COUNTS = frozenset("nmkdNKT")
_OF_MATRICES = ("tr", "det", "vec", "nabla", "partial", "sum")
_EULER = Doubt("reserved-letter", "open", ("e is Euler's number", "e is a variable"), r"declare e, or write \exp(1)")
_DEVIATION = Doubt(
    "deviation-is-positive", "property", (r"\sigma has any sign", r"\sigma is positive"), "say which", r"\sigma > 0"
)
# What holds for unrelated symbols holds for entries too, so this needs no second reading.
_ENTRIES = Doubt(
    "entry-by-spelling", "usual", ("a letter with subscripts is an entry of its bold or capital form",), ""
)
_DATA = "xyz"
# The x of W_x or μ_x says whose weights or mean they are. Time and parameters are never such labels.
_LABELLED, _NEVER_LABELS = ("W", "U", "V", "w", "b", r"\mu", r"\sigma", r"\Sigma"), PARAMETERS | {"t", "T", "n"}


def settled_scope(claims: list[Clause], givens: list[Clause], choices: Choices) -> Scope:
    """The table of symbols, with one value chosen for each open property."""
    scope = Scope(claims, givens)
    uses = (use for clause in scope.clauses if scope.sets and clause.survey.has_indices for use in clause.survey.uses)
    if any(_whole(scope, use.reference) for use in uses) and not choices.choose(_ENTRIES):
        claims, givens = ([c.rewritten(partial(_as_entries, scope)) for c in each] for each in (claims, givens))
        scope = Scope(claims, givens)
    _refuse_raised_steps(scope)
    rules = (_carried_variables, _constants_as_variables, _matrices, _random_variables, _counts)
    added = [clause for rule in rules for clause in rule(scope, choices)]
    return Scope(claims, givens + added) if added else scope


def _undeclared(scope: Scope, clauses: Iterable[Clause]) -> dict[str, Reference]:
    """The symbols that stand for values there and are real scalar constants only by default."""
    found = {scope.key(use.reference): use.reference for c in clauses for use in scope.uses(c) if use.role == "value"}
    return {
        key: named
        for key, named in found.items()
        if key in scope.values and not (scope.is_known(key) or key in scope.random or key in scope.integers)
    }


def _tree(named: Reference) -> Syntax:
    """The reference as a tree, without its power."""
    sub = [*named.lower, *map(build.name, named.words)]
    sup: list[Syntax] = [build.bracketed(build.listed(",", named.upper))] if named.upper else []
    sup += [build.name(named.mark)] if named.mark else []
    if not sub and not sup:
        return build.name(named.base)
    scripts = build.listed(",", sub) if sub else None, build.product(*sup) if sup else None
    return Script(build.name(named.base), *scripts, span=build.NOWHERE)


def _said(names: Iterable[Reference], said: Property) -> Clause:
    return Clause("", "properties", tuple(map(_tree, names)), properties=(said,))


def _property(rule: str, keys: Iterable[str], general: str, narrow: str, given: str, default: int = 1) -> Doubt:
    names = ", ".join(keys)
    verb = "are" if "," in names else "is"
    options = f"{names} {verb} {general}", f"{names} {verb} {narrow}"
    return Doubt(rule, "property", options, f"declare which, as in {names} {given}", f"{names} {given}", default)


def _matrices(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """A capital that multiplies another, or an array, may be a matrix."""
    if not any(is_capital(name) and not scope.is_known(name) for claim in scope.claims for name in claim.names):
        return
    capitals = {
        k: n
        for k, n in _undeclared(scope, scope.claims).items()
        if is_capital(k) and n.base not in (*SIZED, *EXPECTATIONS)
    }
    arrays = {key: sizes for key, clause in scope.sets.items() if (sizes := dimensions(clause.detail))}

    def inside(node: Syntax) -> set[str]:
        return {scope.key(named) for part in node.walk() if (named := reference(part))} & {*capitals, *arrays}

    nodes = scope.claim_nodes if capitals else []
    if any(isinstance(n, Operator) and n.name not in _OF_MATRICES and inside(n) & capitals.keys() for n in nodes):
        return
    products = [node for node in nodes if isinstance(node, Row) or joined(node, r"\cdot")]
    pairs = [
        left | right
        for node in products
        for left, right in combinations(map(inside, node.children), 2)
        if left and right
    ]
    if not (pair := next((pair for pair in pairs if len(pair) > 1 and pair & capitals.keys()), None)):
        return
    names = map(scope.written, capitals)
    if not choices.choose(_property("undeclared-capitals", names, "matrices", "scalars", r"\in \mathbb{R}")):
        unused = next(name for name in ("n", "d", "m", r"\mathrm{size}") if name not in scope.names)
        size = next((sizes[0] for key, sizes in arrays.items() if key in pair), build.name(unused))
        space = build.power(_REALS, build.listed(r"\times", (size, size)))
        yield Clause("", "set", tuple(map(_tree, capitals.values())), space)


def _random_variables(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """Beside random variables, a symbol that is spelled like one, or is updated by one, may be random too."""
    if not scope.random or not any(claim.survey.averages for claim in scope.claims):
        return
    found = {key: named for key, named in _undeclared(scope, scope.claims).items() if _seems_random(scope, key)}
    for key, definition in scope.definitions.items():
        used = {scope.key(use.reference): use.reference for use in definition.clause.survey.uses[1:]}
        before = definition.head.family
        if before != key and before in used and before not in scope.constants | scope.random:
            found |= {before: used[before]} if any(scope.key(n) in scope.random for n in used.values()) else {}
    if found and not choices.choose(
        _property("undeclared-random", map(scope.written, found), "random", "constant", r"\text{ constant}")
    ):
        yield _said(found.values(), "random")


def _seems_random(scope: Scope, key: str) -> bool:
    """Whether the undeclared symbol is spelled like the random ones, or is an argument of a covariance."""
    own, is_free, letters = letter(key), key not in scope.mentioned, set(map(letter, scope.random))
    if r"\bar" in accents(key) and Reference(unaccented(key)).indexed in scope.random:
        return False  # A sample mean needs its definition.
    if own in "UVWXYZ" or r"\hat" in accents(key) or (is_free and own in "GNRS" and any(map(is_capital, letters))):
        return True
    if own in NOISES:  # In a probability, ε is a threshold.
        return is_free and not any(is_name(n, "P") or getattr(n, "name", "") == "Pr" for n in scope.claim_nodes)
    if own in _DATA and is_free and not letters.isdisjoint(_DATA) and own.upper() not in letters:
        return True
    nodes = scope.claim_nodes if own in _DATA or is_capital(key) else []
    covaried = [part for n in nodes if isinstance(n, Operator) and n.name == "Cov" for part in items(unwrapped(n.body))]
    return any(scope.key(named) == key for named in map(bare, covaried) if named)


def _counts(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """n, k and the like are real in a proof, and integers in a refutation. There, counts and σ are positive."""
    counting = names_in(scope.claims) & {*_COUNTS, r"\sigma"}
    if not (letters := {name for name in counting if not scope.is_known(name) and name not in scope.integers}):
        return
    varied = {name for clause in scope.clauses for node in clause.survey.varied for name in node.names}
    limits = [n.sub.names for n in scope.claim_nodes if isinstance(n, Operator) and n.name == "lim" and n.sub]
    growing = {name for names in limits if r"\infty" in names for name in names}
    valued = letters & _undeclared(scope, scope.claims).keys()
    if names := sorted((valued - varied | letters & growing) & _COUNTS):
        doubt = _property("undeclared-integer", names, "real", "whole", r"\in \mathbb{N}", default=0)
        if choices.choose(doubt):
            yield _said(map(Reference, names), "integer")
            yield from (_said([Reference(name)], "positive") for name in names if name not in "km")
    if r"\sigma" in valued - scope.mentioned and choices.choose(_DEVIATION):
        yield _said([Reference(r"\sigma")], "positive")


def _constants_as_variables(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """e and π are variables if they are varied, averaged or bounded. e may be one if a given solves for it."""
    for name in ("e", r"\pi"):
        if name not in scope.names or scope.is_known(name):
            continue
        uses = (use.reference for clause in scope.clauses for use in clause.survey.uses)
        if not any(named.plain == name and named.power is None for named in uses):
            continue
        averaged = [node.body for node in scope.nodes if isinstance(node, Operator) and node.name in MOMENTS]
        averaged += [
            u.argument for c in scope.clauses for u in c.survey.uses if u.reference.base in EXPECTATIONS and u.argument
        ]
        is_variable = any(is_name(node, name) for clause in scope.clauses for node in clause.survey.varied)
        is_variable |= any(is_name(unwrapped(node), name) for node in averaged)
        for clause in scope.hypotheses:
            sides = clause.detail.operands if clause.kind == "statement" and isinstance(clause.detail, Infix) else ()
            if clause.kind == "law" and isinstance(law := clause.detail, Row):
                is_variable |= law.factors[-1].names == {name} and letter(spelled(law.factors[0])).startswith("Ber")
            elif any(is_name(side, name) for side in sides):
                is_variable |= clause.names == {name}
                if name == "e" and joined(clause.detail, "=") and not is_variable:
                    is_variable = bool(choices.choose(_EULER))
        if is_variable:
            yield _said([Reference(name)], "real")


def _carried_variables(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """x_t depends on t, and f_w on w, wherever the problem varies t or w."""
    varied = [*scope.variables, *[node for clause in scope.clauses for node in clause.survey.varied]]
    if not varied:
        return
    variables = {named.plain for node in varied if (named := reference(node))}
    uses = [
        use.reference for clause in scope.clauses if variables for use in scope.uses(clause) if use.reference.indices
    ]
    for key, named in {scope.key(named): named for named in uses}.items():
        scripts = [
            part
            for index in named.indices
            for part in index.walk()
            if isinstance(part, Name) and part.text in variables
        ]
        is_label = named.base in _LABELLED and not any(script.text in _NEVER_LABELS for script in scripts)
        is_stated = key in scope.definitions or key in scope.constants or key in scope.parameters or key in variables
        is_entry = key != named.plain or scope.owner(named) != key or named.base in (*SIZED, *EXPECTATIONS)
        if scripts and not (is_label or is_stated or is_entry):
            options = f"{key} depends on {scripts[0].text}", f"the script of {key} is only a label"
            if not choices.choose(
                Doubt("script-dependence", "usual", options, rf"define {key}, or give {key} \text{{ constant}}")
            ):
                yield Clause("", "dependence", (_tree(named),), build.listed(",", dict.fromkeys(scripts)))


def _whole(scope: Scope, named: Reference) -> str | None:
    """The letter of the declared array of which an undeclared x_i or a_{ij} is an entry by its spelling."""
    base = named.base
    is_plain = named.lower and base == letter(base) and base not in ("e", r"\delta", *SIZED) and not named.words
    if not is_plain or scope.is_known(base) or scope.is_known(scope.key(named)) or base in scope.values:
        return None
    if any(index == Numeral("0", span=index.span) for index in named.lower):
        return None
    named = named.respelled or named
    for whole, counts in ((in_bold(base), (1, 2)), (capital(base), (2,)), (in_bold(capital(base)), (2,))):
        for count, holder in enumerate(replace(named, base=whole).holders, 1):
            clause = scope.sets.get(scope.key(holder))
            if clause and count in counts and len(dimensions(clause.detail) or ()) == count:
                return whole
    return None


def _as_entries(scope: Scope, node: Syntax) -> Syntax:
    named = reference(node)
    if named and isinstance(node, Script) and isinstance(node.base, Name) and (whole := _whole(scope, named)):
        return replace(node, base=Name(whole, span=node.base.span))
    return node.map(partial(_as_entries, scope))


def _refuse_raised_steps(scope: Scope) -> None:
    """In a given such as w^{t+1} = w^t - g, the superscripts count steps."""
    for clause in scope.hypotheses:
        head = reference(clause.detail.children[0]) if clause.detail and joined(clause.detail, "=", ":=") else None
        if head and head.power and head.power.names - {*TRANSPOSES}:
            uses = [use.reference for c in scope.givens if c.kind != "set" for use in c.survey.uses]
            own = [named.power for named in uses if named.plain == head.plain]
            if all(own) and len(set(own)) > 1:
                raise Ambiguous(f"the superscripts of {head.plain} may count steps: write {head.plain}^{{(t)}}")
