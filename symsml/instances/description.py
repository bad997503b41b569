"""From a failing trial to the `Counterexample` that a reader sees."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.instances import chance
from symsml.instances.counterexample import Counterexample, FiniteLaw, Real, StandardLaw, show
from symsml.instances.evaluator import Evaluator
from symsml.instances.examination import Trial
from symsml.instances.formal import Formal
from symsml.instances.instance import Indices
from symsml.instances.matrices import Matrix, Value, cells_of
from symsml.instances.numbers import NoValue, Scalar, ball, is_zero
from symsml.instances.outcomes import Outcome
from symsml.instances.scope import Scope
from symsml.instances.truth import almost_surely, truth
from symsml.precision import precision
from symsml.terms import LAWS, And, Compare, Iff, Implies, Statement, Symbol

Member = tuple[Symbol, Indices]

_DIGITS = 6
_LONGEST_FRACTION_BITS = 400
_LONGEST_SIDE_BITS = 140


def plain(value: Value, digits: int = _DIGITS, longest: int = _LONGEST_FRACTION_BITS) -> Any:
    """Python data: a tuple for a column, and a tuple of rows for any other array."""
    if type(value) is Matrix:
        rows = [tuple(plain(cell, digits, longest) for cell in row) for row in value.row_lists()]
        return tuple(row[0] for row in rows) if value.columns == 1 else tuple(rows)
    if type(value) is fmpq and value.height_bits() <= longest:
        return Fraction(int(value.p), int(value.q))
    enclosure = ball(value)
    if enclosure.contains(0):
        return Fraction(0) if enclosure.is_zero() else Real("0", f"0 ± {enclosure.abs_upper().str(2, radius=False)}")
    shown = min(digits, int(enclosure.rel_accuracy_bits() * 0.3))
    if shown < 3:
        return Real(enclosure.mid().str(3, radius=False), enclosure.str(3, more=True).strip("[]").replace("+/-", "±"))
    return Real(enclosure.mid().str(shown, radius=False), str(value) if type(value) is Formal else "")


def printed(name: str, parts: tuple[Any, ...]) -> str:
    """x_{#} at 1 is x_1."""
    texts = iter(map(str, parts))
    if any(len(str(part)) > 1 for part in parts):
        name = re.sub("#(?=#)", "#,", name)
    return re.sub(r"_\{(\w)\}", r"_\1", re.sub("#", lambda _: next(texts), name))


def describe(trial: Trial, claim: Statement, note: str = "") -> Counterexample:
    """The work repeats that of the trial, which was paid for."""
    evaluator = Evaluator(trial.setting, trial.instance, Budget.apart(10**6, "showing a counterexample"), exact=True)
    symbols = {key: found for reader in trial.readers for key, found in reader.symbols.items()}
    size_names, relevant = trial.sizes, _relevant(trial)
    order = {name: k for k, name in enumerate(dict.fromkeys(name for name, _ in symbols))}
    sizes, values, members = {}, {}, []
    with precision(trial.bits):
        for name, indices in sorted(symbols, key=lambda key: (order[key[0]], key[1])):
            symbol = symbols[name, indices][0]
            if symbol.is_random:
                members += [(symbol, indices)] * (name in relevant)
            elif name in size_names and symbol.integer and not indices and name in relevant:
                sizes[name] = int(evaluator.member(symbol, (), evaluator.root))
            elif name in relevant:
                values[printed(name, indices)] = plain(evaluator.member(symbol, indices, evaluator.root))
        values |= _functions(trial)
        laws, remark = _laws(evaluator, members)
        left, right, failure = _sides(trial, claim)
    return Counterexample(sizes, values | laws, left, right, "; ".join(filter(None, (note, remark, failure))))


def _relevant(trial: Trial) -> set[str]:
    """The claim's names, and those that a chain of hypotheses ties to them by more than a size."""
    relevant, sizes = {name for name, _ in trial.readers[0].symbols}, trial.sizes
    while True:
        linked = [h.free for h in trial.setting.hypotheses if h.free & relevant - sizes]
        if not (more := set().union(*linked) - relevant):
            return relevant
        relevant |= more


def _sides(trial: Trial, claim: Statement) -> tuple[Any, Any, str]:
    evaluator = trial.readers[0]
    evaluator.budget = evaluator.math.budget = Budget.apart(10**6, "showing a counterexample")
    while isinstance(claim, And):
        claim = next(part for part in claim.parts if almost_surely(evaluator, part, evaluator.root) is False)
    if not claim.random and isinstance(claim, Compare):
        sides = trial.sides or (
            evaluator.value(claim.left, evaluator.root),
            evaluator.value(claim.right, evaluator.root),
        )
        return *_distinguished(*sides), ""
    if isinstance(claim, Implies | Iff) and not (claim.fields[0].random and claim.fields[1].random):
        left, right = (almost_surely(evaluator, part, evaluator.root) for part in claim.fields)
        return left, right, ""
    if not claim.random or not isinstance(claim, Compare):
        return None, None, "the claim is false"

    def failure(inner: Scope, outcome: Outcome) -> tuple[Any, Any] | None:
        if truth(evaluator, claim, inner) is not False:
            return None
        return _distinguished(evaluator.value(claim.left, inner), evaluator.value(claim.right, inner))

    try:
        return *next(filter(None, chance.over_outcomes(evaluator, evaluator.root, failure))), "at one outcome"
    except NoValue:
        return None, None, "the claim fails with positive probability"


def _distinguished(left: Value, right: Value) -> tuple[Any, Any]:
    """With enough digits to show the largest difference."""
    needs = []
    for a, b in zip(cells_of(left), cells_of(right), strict=True):
        if not (gap := ball(a - b)).contains(0):
            ratio = (abs(ball(a)) + abs(ball(b))).mid() / abs(gap).mid()
            needs.append(int(float(ratio.log() / arb(10).log())) + 3)
    digits = max(_DIGITS, min(needs, default=0))
    return plain(left, digits, _LONGEST_SIDE_BITS), plain(right, digits, _LONGEST_SIDE_BITS)


def _functions(trial: Trial) -> dict[str, str]:
    functions = {}
    for reader in trial.readers:
        for name, (_, counts, rows, columns) in reader.calls.items():
            letters = [f"t{k + 1}" for k in range(sum(counts))] if sum(counts) > 1 else ["t"]
            pending = iter(letters)
            arguments = [[next(pending) for _ in range(count)] for count in counts]
            cells: list[list[str]] = [[] for _ in range(rows * columns)]
            for slot in reader.read:
                if slot[0] == name and not is_zero(coefficient := trial.instance.entries[slot]):
                    cells[slot[3] * columns + slot[4]].append(_term(coefficient, [letters[k] for k in slot[1]]))
            texts = [" + ".join(terms).replace("+ -", "- ") or "0" for terms in cells]
            head = printed(name, tuple(group[0] if len(group) == 1 else show(tuple(group)) for group in arguments))
            table = tuple(tuple(texts[i * columns : (i + 1) * columns]) for i in range(rows))
            functions[head] = texts[0] if len(texts) == 1 else show(tuple(texts) if columns == 1 else table)
    return functions


def _term(coefficient: Scalar, letters: list[str]) -> str:
    powers = " ".join(letter if count == 1 else f"{letter}^{count}" for letter, count in Counter(letters).items())
    if powers and coefficient in (1, -1):
        return powers if coefficient == 1 else f"-{powers}"
    return f"{plain(coefficient)} {powers}".rstrip()


def _laws(evaluator: Evaluator, members: list[Member]) -> tuple[dict[str, Any], str]:
    groups: list[tuple[set[Hashable], list[Member]]] = []
    laws: dict[str, Any] = {}
    named: dict[Hashable, list[str]] = {}
    coupling = evaluator.instance.layout.coupling
    for symbol, indices in members:
        origins = set(chance.origins(evaluator, symbol, indices))
        if law := chance.law_of(evaluator, symbol, indices):
            title = re.sub(r"\\math\w+\{(\w+)\}", r"\1", LAWS[law[0].law].latex)
            laws[printed(symbol.name, indices)] = StandardLaw(title, tuple(map(plain, law[1])))
            if coupling != "halved" or law[0].law in chance.HALVED_LAWS:
                named.setdefault(origins.pop(), []).append(printed(symbol.name, indices))
            continue
        joined = [group for group in groups if group[0] & origins]
        groups = [group for group in groups if not group[0] & origins]
        groups.append((origins.union(*[g[0] for g in joined]), [*(m for g in joined for m in g[1]), (symbol, indices)]))
    for _, group in groups:
        law_of_group = _finite_law(evaluator, group)
        names = ", ".join(law_of_group.variables)
        laws[names if len(group) == 1 else f"({names})"] = law_of_group
    remarks = []
    for origin, together in named.items():
        partners = [printed(s.name, i) for origins, group in groups if origin in origins for s, i in group]
        if coupling == "halved" and len(together + partners) > 1:
            first = f", and gives {', '.join(partners)} the first value listed" if partners else ""
            remarks.append(f"one side of a fair coin puts {' and '.join(together)} below the median{first}")
        elif len(together) > 1:
            remarks.append(f"{' and '.join(together)} rise together, where their laws are of one kind")
    return laws, "; ".join(remarks)


def _finite_law(evaluator: Evaluator, group: list[Member]) -> FiniteLaw:
    def point(inner: Scope, outcome: Outcome) -> tuple[tuple[Any, ...], Scalar]:
        return tuple(plain(evaluator.member(*member, inner)) for member in group), outcome.weight

    chances: dict[tuple[Any, ...], Scalar] = {}
    for values, weight in chance.over_outcomes(evaluator, evaluator.root, point):
        chances[values] = chances.get(values, 0) + weight
    names = tuple(printed(symbol.name, indices) for symbol, indices in group)
    return FiniteLaw(names, tuple((plain(weight), values) for values, weight in chances.items()))
