"""What the givens leave open about a symbol although its spelling or its use suggests more than the default.

Each is a doubt, and the reading that departs from the default gets one more given.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from symsml.errors import Ambiguous
from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.properties import Property
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import accents, in_bold, is_capital, letter
from symsml.names.table import Scope, dimensions
from symsml.names.uses import EXPECTATIONS, SIZED
from symsml.syntax import building as build
from symsml.syntax.tree import Infix, Name, Numeral, Operator, Row, Script, Syntax, is_name, items, joined, unwrapped
from symsml.syntax.vocabulary import MOMENTS, PARAMETERS

_REALS = build.name(r"\mathbb{R}")
_COUNTS = ("n", "m", "k", "N", "K")
_DATA, _NOISES = "xyz", (r"\epsilon", r"\varepsilon", r"\xi")
# The x of W_x or μ_x says whose weights or mean they are. Time and parameters are never such labels.
_LABELLED, _NEVER_LABELS = ("W", "U", "V", "w", "b", r"\mu", r"\sigma", r"\Sigma"), PARAMETERS | {"t", "T", "n"}


def settled_scope(claims: list[Clause], givens: list[Clause], choices: Choices) -> Scope:
    """The table of symbols, with one value chosen for each open property."""
    scope = Scope(claims, givens)
    if entries := _entries_of_arrays(scope, choices):
        claims, givens = (
            [c.rewritten(lambda node: _renamed(node, entries)) for c in each] for each in (claims, givens)
        )
        scope = Scope(claims, givens)
    _refuse_raised_steps(scope)
    rules = (_carried_variables, _constants_as_variables, _matrices, _random_variables, _integers)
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
    """Capitals that are multiplied together, in plain algebra, may be matrices."""
    formulas = [part for claim in scope.claims for part in claim.parts if not part.has_operator]
    if not any(is_capital(name) for part in formulas for name in part.names):
        return
    capitals = {k: n for k, n in _undeclared(scope, scope.claims).items() if is_capital(k) and n.base not in SIZED}

    def inside(node: Syntax) -> set[str]:
        return {scope.key(named) for part in node.walk() if (named := reference(part))} & capitals.keys()

    products = [node for part in formulas for node in part.walk() if isinstance(node, Row) or joined(node, r"\cdot")]
    pairs = [pair for node in products for pair in combinations(map(inside, node.children), 2)]
    if not any(left and right and len(left | right) > 1 for left, right in pairs):
        return
    if not choices.choose(
        _property("undeclared-capitals", map(scope.written, capitals), "matrices", "scalars", r"\in \mathbb{R}")
    ):
        size = build.name(next(name for name in ("n", "d", "m", r"\mathrm{size}") if name not in scope.names))
        space = build.power(_REALS, build.listed(r"\times", (size, size)))
        yield Clause("", "set", tuple(map(_tree, capitals.values())), space)


def _random_variables(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """Beside random variables, a symbol that is spelled like one, or is updated by one, may be random too."""
    if not scope.random or not any(claim.survey.averages for claim in scope.claims):
        return
    letters = set(map(letter, scope.random))
    has_events = any(_is_probability(node) for claim in scope.claims for node in claim.parts[0].walk())
    spreads = [n.body for c in scope.claims for n in c.parts[0].walk() if isinstance(n, Operator) and n.name == "Cov"]
    covaried = {scope.key(named) for body in spreads for part in items(unwrapped(body)) if (named := bare(part))}
    found = {}
    for key, named in _undeclared(scope, scope.claims).items():
        own, is_free = letter(key), key not in scope.mentioned
        is_data = own in _DATA and is_free and not letters.isdisjoint(_DATA) and own.upper() not in letters
        is_noise = own in _NOISES and is_free and not has_events
        is_large = own in "UVWXYZ" or (is_free and own in "GNRS" and any(map(is_capital, letters)))
        is_covaried = key in covaried and (own in _DATA or is_capital(key))
        if r"\bar" not in accents(key) and (is_large or is_data or is_noise or is_covaried or r"\hat" in accents(key)):
            found[key] = named
    for key, definition in scope.definitions.items():
        used = {scope.key(use.reference): use.reference for use in definition.clause.survey.uses[1:]}
        before = definition.head.family
        if before != key and before in used and before not in scope.constants | scope.random:
            found |= {before: used[before]} if any(scope.key(n) in scope.random for n in used.values()) else {}
    if found and not choices.choose(
        _property("undeclared-random", map(scope.written, found), "random", "constant", r"\text{ constant}")
    ):
        yield _said(found.values(), "random")


def _is_probability(node: Syntax) -> bool:
    return is_name(node, "P") or (isinstance(node, Operator) and node.name == "Pr")


def _integers(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """n, m and k are real numbers in a proof, and integers in a refutation. A count such as n is positive too."""
    varied = [node for clause in scope.clauses for node in clause.survey.varied]
    limits = {name for claim in scope.claims for name in claim.names if name in _COUNTS}
    if not limits:
        return
    names = [
        name
        for name in _COUNTS
        if name in _undeclared(scope, scope.claims) and not any(is_name(v, name) for v in varied)
    ]
    for node in (node for claim in scope.claims if varied for node in claim.parts[0].walk()):
        if isinstance(node, Operator) and node.name == "lim" and node.sub and r"\infty" in node.sub.names:
            names += [
                name for name in limits & node.sub.names if not scope.is_known(name) and name not in scope.integers
            ]
    names = sorted(set(names))
    if names and choices.choose(_property("undeclared-integer", names, "real", "whole", r"\in \mathbb{N}", default=0)):
        yield _said(map(Reference, names), "integer")
        yield from (_said([Reference(name)], "positive") for name in names if name in "nNK")


def _constants_as_variables(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """e and π are variables if they are varied, averaged or bounded. e may be one if a given solves for it."""
    for name in ("e", r"\pi"):
        if name not in scope.names or scope.is_known(name):
            continue
        nodes = [node for clause in scope.clauses for part in clause.parts for node in part.walk()]
        averaged = [node.body for node in nodes if isinstance(node, Operator) and node.name in MOMENTS]
        averaged += [
            u.argument for c in scope.clauses for u in c.survey.uses if u.reference.base in EXPECTATIONS and u.argument
        ]
        is_variable = any(is_name(node, name) for clause in scope.clauses for node in clause.survey.varied)
        is_variable |= any(is_name(part, name) for node in averaged for part in node.children[:1])
        for clause in scope.hypotheses:
            sides = clause.detail.operands if clause.kind == "statement" and isinstance(clause.detail, Infix) else ()
            if clause.kind == "law" and isinstance(law := clause.detail, Row):
                is_variable |= law.factors[-1].names == {name} and letter(spelled(law.factors[0])).startswith("Ber")
            elif any(is_name(side, name) for side in sides):
                is_variable |= clause.names == {name}
                if name == "e" and joined(clause.detail, "=") and not is_variable:
                    doubt = Doubt(
                        "reserved-letter",
                        "open",
                        ("e is Euler's number", "e is a variable"),
                        r"give e \in \mathbb{R}, or write \exp(1)",
                    )
                    is_variable = bool(choices.choose(doubt))
        if is_variable:
            yield _said([Reference(name)], "real")


def _carried_variables(scope: Scope, choices: Choices) -> Iterator[Clause]:
    """x_t depends on t, and f_w on w, wherever the problem varies t or w."""
    varied = [*scope.variables, *[node for clause in scope.clauses for node in clause.survey.varied]]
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


def _entries_of_arrays(scope: Scope, choices: Choices) -> dict[tuple[str, int], str]:
    """The array of which an undeclared x_i or a_{ij} is an entry, by its letter and its number of subscripts."""
    arrays = {key: len(dimensions(clause.detail) or ()) for key, clause in scope.sets.items()}
    entries: dict[tuple[str, int], str] = {}
    for named in (
        use.reference for clause in scope.clauses if arrays for use in clause.survey.uses if use.reference.lower
    ):
        base, count = named.base, len((named.respelled or named).lower)
        if base != letter(base) or scope.is_known(base) or scope.is_known(scope.key(named)) or base in scope.values:
            continue
        options = [in_bold(base), *([base.upper(), in_bold(base.upper())] if count == 2 and len(base) == 1 else [])]
        whole = next((each for each in options if arrays.get(each) == count), None)
        if whole and base not in ("e", r"\delta", *SIZED) and (base, count) not in entries:
            ways = f"{named.plain} is an entry of {whole}", f"{named.plain} is a symbol of its own"
            if not choices.choose(
                Doubt("entry-by-spelling", "usual", ways, f"declare {named.plain}, or write {whole} with subscripts")
            ):
                entries[base, count] = whole
    return entries


def _renamed(node: Syntax, entries: dict[tuple[str, int], str]) -> Syntax:
    named = reference(node)
    if named and isinstance(node, Script) and isinstance(node.base, Name) and not named.words:
        whole = entries.get((named.base, len((named.respelled or named).lower)))
        if whole and not any(index == Numeral("0", span=index.span) for index in named.lower):
            return replace(node, base=Name(whole, span=node.base.span))
    return node.map(lambda child: _renamed(child, entries))


def _refuse_raised_steps(scope: Scope) -> None:
    """In a given such as w^{t+1} = w^t - g, the superscripts count steps."""
    for clause in scope.hypotheses:
        head = reference(clause.detail.children[0]) if clause.detail and joined(clause.detail, "=", ":=") else None
        if head and head.power and head.power.names - {"T", r"\top"}:
            uses = [use.reference for c in scope.givens if c.kind != "set" for use in c.survey.uses]
            own = [named.power for named in uses if named.plain == head.plain]
            if all(own) and len(set(own)) > 1:
                raise Ambiguous(f"the superscripts of {head.plain} may count steps: write {head.plain}^{{(t)}}")
