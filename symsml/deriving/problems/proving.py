"""`prove`: a chain from the left side of a claim to its right, found by rewriting from both ends until they meet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from symsml.checking import check_latex
from symsml.deriving.derivation import Derivation
from symsml.deriving.forms.arithmetic import chain, identity, links_of, minus, plus, terms_of
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import shows, subterms, ungrouped
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import has_form
from symsml.deriving.problems.routes import route
from symsml.deriving.reasons import joined, split
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import FACTOR, Move, Rule, condensed, everywhere, last, shortest, successors
from symsml.deriving.rules import (
    brackets,
    derivatives,
    entries,
    functions,
    groups,
    matrices,
    moments,
    names,
    polynomials,
    sums,
)
from symsml.deriving.rules.finishing import OPTIONAL, SURE
from symsml.deriving.rules.working import abridged, carried_out, is_pending, working
from symsml.deriving.sheet import Sheet, links
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import Workspace, explaining
from symsml.terms import Add, Compare, Derivative, Entry, Expectation, Fold, MatMul, Symbol, Term, Trace
from symsml.terms.abbreviations import CONDITIONAL_VARIANCE, COVARIANCE, VARIANCE, zeros
from symsml.terms.build import conjuncts, matmul

_MOST_LINES, _LONGEST = 24, 300
# A proof of up to this many lines is not worth a search for a shorter one.
_SHORT = 5
# What a rule is called when it is read from right to left.
_BACKWARDS = {
    brackets.EXPAND: "factorise",
    brackets.EXPAND_SQUARE: "complete the square",
    brackets.COLLECT: "split a term",
    "multiply out and collect": "factorise",
    "multiply out and split the sum": "combine the sums and factorise",
    polynomials.COMMON_DENOMINATOR: "split the fraction",
    polynomials.FACTORISE: brackets.EXPAND,
    FACTOR: brackets.EXPAND,
    brackets.FACTOR_SOME: brackets.EXPAND,
    sums.SPLIT_SUM: sums.MERGE_SUMS,
    sums.MERGE_SUMS: sums.SPLIT_SUM,
    sums.PULL_OUT: "take the factors into the sum",
    functions.SPLIT_EXP: functions.MERGE_EXP,
    functions.MERGE_EXP: functions.SPLIT_EXP,
    functions.MERGE_LOGS: functions.SPLIT_LOG,
    matrices.NORM_AS_PRODUCT: matrices.AS_NORM,
    matrices.AS_NORM: matrices.NORM_AS_PRODUCT,
    "write the sum as a product of vectors": "write the product out as a sum",
    "write the product of sums as a double sum": "factorise the double sum",
    entries.WRITE_OUT: entries.WRITE_UP,
    sums.SPLIT_PRODUCT: "combine the products",
    "cancel": "extend the fraction",
}
# These would quote a result, and so are no part of a proof.
_QUOTING = (matrices.absorb, names.recognise, names.logistic)
_SURE = tuple(rule for rule in SURE if rule not in _QUOTING)
_BRIDGES = (*[rule for rule in OPTIONAL if rule not in _QUOTING], sums.as_double_sum)


def prove(claim: object, given: Iterable[object] = ()) -> Derivation:
    """Show that a relation holds, by a chain from its left side to its right.

    Raises `DerivationError`, with the checker's verdict, if the claim is not proved.
    """
    with explaining("prove this"):
        space = Workspace([claim], given)
        if not (result := check_latex(space.texts[0], space.given)):
            raise DerivationError(f"can't prove this, since it is {result}")
        statement, sheet = space.statement(space.texts[0]), Sheet(space)
        facts, parts = space.facts(), conjuncts(statement)
        sheet.keep_sizes()
        sheet.granted = result.conditions
        for part in parts:
            if not (isinstance(part, Compare) and _show(sheet, part, facts)):
                sheet.write(printed(part) if parts[1:] else space.texts[0], result.reason)
        return sheet.derivation()


def _show(sheet: Sheet, claim: Compare, facts: Facts) -> bool:
    left, right = (sheet.space.prepared(side) for side in (claim.left, claim.right))
    if claim.relation != "=":
        return _show_order(sheet, claim, left, right, facts)
    if _show_inverse(sheet, claim, left, right, facts):
        return True
    lines = _through_inverse(left, right, facts) or _by_entries(left, right, facts) or meeting(left, right, facts)
    trial = sheet.copy()
    if len(condensed(lines)) < 2 and is_pending(left):
        # The rules only quote the claim, so it is worked out from what they rest on.
        worked = route(trial, left, facts)
        lines = worked + meeting(last(left, worked), right, facts) if worked else lines
    found, start, end = links(abridged(lines)), printed(claim.left), printed(claim.right)
    if start == end or not trial.chain(start, [*found[:-1], (end, found[-1][1] if found else "rearrange")]):
        return False
    sheet.given, sheet.steps = trial.given, trial.steps
    return True


def _show_order(sheet: Sheet, claim: Compare, left: Term, right: Term, facts: Facts) -> bool:
    """The difference of the sides is brought into a form whose sign shows."""
    if claim.relation not in "<≤>≥≻⪰":
        return False
    gap = minus(right, left) if claim.relation in "<≤" else minus(left, right)
    relation = {"<": ">", "≤": "≥"}.get(claim.relation, claim.relation)
    lines = working(gap, facts)
    if not lines:
        return False
    sign = Compare(relation, lines[-1].term, zeros(gap.shape))  # type: ignore[arg-type]
    verdict = sheet.verdict(printed(sign))
    if not verdict or not sheet.chain(printed(gap), links(lines)):
        return False
    sheet.write(printed(sign), verdict.reason)
    if not are_alike(gap, left) or claim.relation != relation:
        sheet.write(printed(claim), "the sign of the difference")
    return True


def _show_inverse(sheet: Sheet, claim: Compare, left: Term, right: Term, facts: Facts) -> bool:
    """M⁻¹ = R because M R = I."""
    for one, other in ((left, right), (right, left)):
        if (matrix := matrices.inverse_of(one)) is not None and matrices.inverse_of(other) is None:
            product = MatMul((matrix, other))
            lines = meeting(chain(matrix, other), identity(matrix.shape.rows), facts)
            if sheet.chain(printed(product), links(lines)):
                sheet.write(printed(claim), "a square matrix has only one inverse")
                return True
    return False


def _through_inverse(left: Term, right: Term, facts: Facts) -> list[Move]:
    """M⁻¹B = CN⁻¹ because BN = MC. Factors that both sides start or end with are carried along."""
    ours, theirs = links_of(left), links_of(right)
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))) if ours[2:] and theirs[2:] else ():
        if are_alike(ours[end], theirs[end]):
            inside = _through_inverse(chain(*ours[rest]), chain(*theirs[rest]), facts)
            pairs = [(move.term, ours[end]) if end else (ours[end], move.term) for move in inside]
            return [Move(matmul(*pair), move.reason) for pair, move in zip(pairs, inside, strict=True)]
    for is_turned, (one, other) in enumerate(((left, right), (right, left))):
        (first, *after), (*before, final) = links_of(one), links_of(other)
        m, n = matrices.inverse_of(first), matrices.inverse_of(final)
        if m is None or n is None or not (after and before):
            continue
        if facts.holds(Compare("=", chain(*after, n), chain(m, *before))):
            middles = (*after, n), (brackets.expanded(chain(*after, n)),), (m, *before)
            forms = [MatMul((first, *middle, final)) for middle in middles]
            reasons = "insert a matrix times its inverse", brackets.EXPAND, FACTOR, matrices.CANCEL_INVERSE
            return list(map(Move, [*forms[::-1], one] if is_turned else [*forms, other], reasons))
    return []


def meeting(left: Term, right: Term, facts: Facts) -> list[Move]:
    """The lines from left to right. A rule that merely quotes the claim gives way to first principles."""
    by_definition = (
        not any(has_form(p, CONDITIONAL_VARIANCE) for p in subterms(right))
        and _has_variance(right)
        and not shows(left, Fold)
    )
    attempts = []
    for is_basic in (by_definition, not by_definition):
        lines, has_met = _from_both_ends(left, right, _rules(right, is_basic), _rules(left, False, is_goal=True), facts)
        lines = _in_two(left, lines, _rules(right, is_basic), facts) if len(condensed(lines)) == 1 else lines
        count = len(condensed(lines))
        if has_met and count > 1 and (count <= _SHORT or (is_basic and by_definition)):
            return lines
        attempts.append(((not has_met, count < 2, count), lines))
    ahead, behind = (_simplified(side, facts) for side in (left, right))
    if (direct := _joined(ahead, behind)) is not None:
        attempts.append(((False, len(condensed(direct)) < 2, len(condensed(direct))), direct))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _simplified(side: Term, facts: Facts) -> list[Move]:
    """The side, and the lines to its shortest form."""
    lines = carried_out(side, facts)
    return [Move(side, ""), *lines, *shortest(last(side, lines), _BRIDGES, _SURE, facts)]


def _has_variance(term: Term) -> bool:
    return any(has_form(part, VARIANCE, COVARIANCE) for part in subterms(term))


def _by_entries(left: Term, right: Term, facts: Facts) -> list[Move]:
    """The rules take tr(AB) and tr(BA) for the same, so that is shown entry by entry."""
    ours, theirs = (everywhere(entries.written_out, side, facts) for side in (left, right))
    if not (are_alike(left, right) and shows(left, Trace) and ours and theirs):
        return []
    return [ours, Move(theirs.term, "swap the sums, and rename their indices"), Move(right, entries.WRITE_UP)]


def _compound_variance(term: Term, facts: Facts) -> Iterator[Move]:
    if has_form(term, VARIANCE, COVARIANCE) and not all(isinstance(part, Symbol) for part in term.arguments):
        yield from moments.by_definition(term, facts)


def _unfold_under_derivative(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Derivative) and not shows(term.body, Derivative):
        yield from filter(None, [everywhere(rule, term, facts) for rule in (names.unfold, names.function_definition)])


def _rules(goal: Term, is_basic: bool, is_goal: bool = False) -> tuple[Rule, ...]:
    """In the order of preference. `is_basic` starts from the definitions of functions and of variance."""
    regroup = () if is_goal else (groups.regrouping(groups.brackets_of(goal)),)
    return (
        *((_unfold_under_derivative, _compound_variance) if is_basic else ()),
        *derivatives.RULES,
        *((moments.variance_from_moments,) if any(has_form(p, CONDITIONAL_VARIANCE) for p in subterms(goal)) else ()),
        *(() if is_goal else (groups.cross_term,)),
        *(() if is_goal or (shows(goal, Expectation) and not _has_variance(goal)) else (groups.as_variance,)),
        moments.linearity,
        *_SURE,
        moments.plain_moment,
        moments.inside_moments(names.unfold),
        *regroup,
        moments.variance_rules,
        moments.covariance_rules,
        moments.tower,
        moments.conditional_variance,
        moments.independence,
        sums.last_term,
        functions.log_density,
        *((entries.written_out,) if shows(goal, Entry) else ()),
        sums.split_product,
        sums.split_sum,
        sums.pull_out,
        matrices.determinant,
        matrices.cycle,
        *(
            (functions.power_as_exponential,)
            if any(functions.argument_of("exp", part) for part in subterms(goal))
            else ()
        ),
        functions.split_exp,
        functions.split_log,
        moments.trace_trick,
        brackets.expand,
        moments.second_moment,
        groups.drop_groups,
        matrices.norm_as_product,
        names.unfold,
        names.function_definition,
        moments.known_moment,
        moments.by_definition,
        derivatives.by_entries,
        polynomials.factorise,
    )


def _from_both_ends(
    left: Term, right: Term, forward: Sequence[Rule], backward: Sequence[Rule], facts: Facts
) -> tuple[list[Move], bool]:
    """The lines, and whether the ends met. If not, one line bridges the gap."""
    ends: tuple[list[Move], list[Move]] = [Move(left, "")], [Move(right, "")]
    for _ in range(_MOST_LINES):
        if (lines := _joined(*ends) or _bridged(*ends, facts)) is not None:
            return lines, True
        if not _advance(ends, (forward, backward), facts):
            break
    if _are_rearranged(ends[0][-1].term, ends[1][-1].term, facts):
        return [*ends[0][1:], Move(ends[1][-1].term, brackets.COLLECT), *_reversed(ends[1])], True
    ahead, behind = (_simplified(side, facts) for side in (left, right))
    if (lines := _joined(ahead, behind)) is not None:
        return lines, True
    return [*ahead[1:], Move(behind[-1].term, "simplify"), *_reversed(behind)], False


def _are_rearranged(left: Term, right: Term, facts: Facts) -> bool:
    """Whether each term of the one equals a term of the other."""
    ours, theirs = (terms_of(ungrouped(side)) for side in (left, right))
    return len(ours) == len(theirs) > 1 and all(any(facts.are_equal(a, b) for b in theirs) for a in ours)


def _in_two(left: Term, lines: list[Move], rules: Sequence[Rule], facts: Facts) -> list[Move]:
    """One line that rewrites each term and also collects them, as two."""
    for rule in rules:
        found = [everywhere(rule, part, facts) or Move(part, "") for part in terms_of(left)]
        pieces = tuple(piece for move in found for piece in terms_of(move.term))
        if are_alike(plus(*pieces), lines[-1].term) and len(pieces) > len(terms_of(lines[-1].term)):
            return [Move(Add(pieces), joined(move.reason for move in found)), Move(lines[-1].term, brackets.COLLECT)]
    return lines


def _advance(ends: tuple[list[Move], list[Move]], rules: Sequence[Sequence[Rule]], facts: Facts) -> bool:
    """One more line at either end. The terms that both ends have are left alone."""
    shared = set.intersection(*[{_name(part) for part in terms_of(lines[-1].term)} for lines in ends])
    for rule in dict.fromkeys([*rules[0], *rules[1]]):
        for lines, own in zip(ends, rules, strict=True):
            move = _on_the_rest(rule, lines[-1].term, shared, facts) if rule in own else None
            if move and length(move.term) < _LONGEST and all(move.term != earlier.term for earlier in lines):
                lines.append(move)
                facts.note_ranges(move.term)
                return True
    return False


def _on_the_rest(rule: Rule, term: Term, shared: set[str], facts: Facts) -> Move | None:
    """The rule in each term that is not shared, or else on their sum."""
    parts = terms_of(term)
    found = [None if _name(part) in shared else everywhere(rule, part, facts) for part in parts]
    if any(found):
        new = plus(*[move.term if move else part for move, part in zip(found, parts, strict=True)])
        return Move(new, joined(move.reason for move in found if move))
    kept, rest = ([part for part in parts if (_name(part) in shared) is side] for side in (True, False))
    move = everywhere(rule, plus(*rest), facts) if rest[1:] else None
    return move and Move(plus(*kept[:1], move.term, *kept[1:]), move.reason)


def _name(term: Term) -> str:
    return key(ungrouped(term))


def _joined(ahead: list[Move], behind: list[Move]) -> list[Move] | None:
    places = {_name(move.term): place for place, move in reversed(list(enumerate(behind)))}
    for count, move in enumerate(ahead, 1):
        if (place := places.get(_name(move.term))) is not None:
            return [*ahead[1:count], *_reversed(behind[: place + 1])]
    return None


def _bridged(ahead: list[Move], behind: list[Move], facts: Facts) -> list[Move] | None:
    """With one more rule of any kind, if that closes the gap."""
    for lines, other in ((ahead, behind), (behind, ahead)):
        goals = {_name(move.term) for move in other}
        term = ungrouped(lines[-1].term)
        for more in successors(term, _BRIDGES, _SURE, facts) if not shows(term, Derivative) else ():
            if any(_name(move.term) in goals for move in more):
                return _joined(ahead + more, behind) if lines is ahead else _joined(ahead, behind + more)
    return None


def _reversed(lines: list[Move]) -> list[Move]:
    """From the last term back to the first."""
    pairs = reversed(list(pairwise(lines)))
    return [
        Move(before.term, joined(_BACKWARDS.get(part, part) for part in split(after.reason))) for before, after in pairs
    ]
