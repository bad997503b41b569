"""The route that `derive` takes. Where the rules alone would leap to the result, a route goes by what they rest on."""

from symsml.deriving.forms.arithmetic import chain, identity, links_of, plus, transposed
from symsml.deriving.forms.parts import fresh_index, is_defined, shows, subterms, swapped, tidy, vectorised
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import FACTOR, Move, condensed, last
from symsml.deriving.rules import derivatives, integrals, laws, moments, names
from symsml.deriving.rules.finishing import finished, finishing
from symsml.deriving.rules.polynomials import FACTORISE, factorised
from symsml.deriving.rules.slopes import QUADRATIC_FORM, by_arrays, pulled_back, varies
from symsml.deriving.rules.working import MOST_LINES, abridged, carried_out, in_brief, is_pending, working
from symsml.deriving.sheet import Sheet, links
from symsml.errors import attempt
from symsml.terms import Add, Derivative, Entry, Expectation, Fold, Integral, Named, Pow, Symbol, Term, Trace, Transpose
from symsml.terms.abbreviations import VARIANCE
from symsml.terms.build import compare

_MOST_SIDE_LINES = 4
# A derivative that is worked on further is only tidied if it gets this much shorter.
_CLEARLY_SHORTER = 0.75


def route(sheet: Sheet, term: Term, facts: Facts) -> list[Move]:
    """The main chain. What it rests on is written on the sheet before it."""
    lines = list(names.unfold(term, facts)) if is_defined(term) else []
    while inner := _inner_derivative(last(term, lines)):
        side = _side_lines(inner, facts)
        if not side or shows(side[-1].term, Derivative) or not sheet.chain(printed(inner), links(side)):
            break
        name = "derivative" if inner.shape.is_scalar else "gradient"
        lines.append(Move(tidy(swapped(last(term, lines), inner, side[-1].term)), f"the {name} above"))
    term = last(term, lines)
    if shows(term, Integral):
        return lines + _integrated(sheet, term, facts)
    if by_law := _by_density(sheet, term, facts):
        return lines + by_law
    if isinstance(term, Derivative) and (
        stacked := _by_general_entry(sheet, term, facts) or _through_entries(sheet, term, facts)
    ):
        return lines + stacked
    main = working(term, facts)
    if isinstance(term, Derivative) and main and not lines:
        if _backpropagate(sheet, term, facts):
            return [Move(main[-1].term, "the chain rule, from the gradient above")]
        if len(condensed(main)) == 1:
            return _in_detail(sheet, term, main, facts)
    return lines + main


def _inner_derivative(term: Term) -> Derivative | None:
    """An innermost derivative that stands under another, or under a mean, and has no bound index."""
    outer = [part for part in subterms(term) if isinstance(part, Derivative) or moments.is_moment(part)]
    inside = (part for whole in outer for part in subterms(whole) if part is not whole)
    found = (part for part in inside if isinstance(part, Derivative) and not shows(part.body, Derivative))
    return next((part for part in found if part.free <= term.free), None)


def _side_lines(inner: Derivative, facts: Facts) -> list[Move]:
    lines = condensed(carried_out(inner, facts))
    raw = last(inner, lines)
    more = condensed(finishing(raw, facts))
    more = more if length(last(raw, more)) < _CLEARLY_SHORTER * length(raw) else []
    if len(lines + more) > _MOST_SIDE_LINES:
        return in_brief(lines) + (more if len(more) < _MOST_SIDE_LINES else in_brief(more))
    return lines + more


def _integrated(sheet: Sheet, term: Term, facts: Facts) -> list[Move]:
    def closed(integral: Term) -> Term | None:
        found = attempt(sheet.space.closed_form, integral)
        return None if found is None or shows(found, Integral) else tidy(found)

    lines = carried_out(term, facts)
    for integral in [part for part in subterms(last(term, lines)) if isinstance(part, Integral)][:1]:
        whole, value = last(term, lines), closed(integral)
        if value is not None:
            found = integrals.evaluated(integral, finished(value, facts), closed, facts)
            lines += [Move(tidy(swapped(whole, integral, move.term)), move.reason) for move in found]
    return lines if shows(last(term, lines), Integral) else lines + finishing(last(term, lines), facts)


def _by_density(sheet: Sheet, term: Term, facts: Facts) -> list[Move]:
    """Where the rules would only quote a law's moment, it is worked out from the density."""
    if not moments.is_moment(term):
        return []
    quoted, body = condensed(carried_out(term, facts)), moments.averaged(term)
    law = facts.law_of(body.base) if isinstance(body, Pow) else None
    is_quoted = bool(quoted) and not is_pending(quoted[-1].term)
    known = quoted[-1].term if is_quoted else facts.closed(term)
    if known is None or is_pending(known) or (is_quoted and quoted[1:] and (law is None or law.law == "normal")):
        return []
    if has_form(term, VARIANCE) and facts.law_of(term.arguments[0]):
        return _from_two_moments(sheet, term, facts)
    for move in laws.against_density(term, facts):
        value = finished(known, facts)
        if isinstance(move.term, Integral):
            return [
                move,
                *integrals.evaluated(move.term, value, lambda part: attempt(sheet.space.closed_form, part), facts),
            ]
        if isinstance(move.term, Fold):
            return [move, *laws.summed_up(move.term, term, value, facts)]
        return [move, *finishing(move.term, facts)]
    return []


def _from_two_moments(sheet: Sheet, variance: Term, facts: Facts) -> list[Move]:
    lines, trial = list(moments.variance_from_moments(variance, facts)), sheet.copy()
    value = last(variance, lines)
    for mean in reversed([part for part in subterms(value) if isinstance(part, Expectation)]):
        side = _by_density(trial, mean, facts)
        if not side or not trial.chain(printed(mean), links(side)):
            return []
        value = tidy(swapped(value, mean, side[-1].term))
    sheet.steps = trial.steps
    product = factorised(value, facts)
    ending = [Move(product, FACTORISE)] if product is not None and product != value else []
    return [*lines, Move(value, "the moments above"), *ending] if lines else []


def _by_general_entry(sheet: Sheet, term: Derivative, facts: Facts) -> list[Move]:
    """The gradient of what is written in a vector's entries is worked out for one entry."""
    vector = term.variable
    is_vector = isinstance(vector, Symbol) and vector.shape.is_column and not vector.shape.is_scalar
    entries = [part for part in subterms(term.body) if isinstance(part, Entry) and varies(part, vector)]
    if not (is_vector and term.body.shape.is_scalar and entries) or not isinstance(vector.shape.rows, Symbol):
        return []
    index = fresh_index({node.name for node in term.walk() if isinstance(node, Symbol)})
    slope = Derivative(term.body, Entry(vector, index))
    facts = facts.assuming(compare(1, "≤", index), compare(index, "≤", vector.shape.rows))
    lines = abridged(working(slope, facts), MOST_LINES - 2)
    if not lines or shows(lines[-1].term, Derivative):
        return []
    whole = vectorised(lines[-1].term, index, vector.shape.rows) or facts.normal(term)
    if whole is None or not sheet.verdict(printed(term), "=", printed(whole)):
        return []
    return [Move(whole, "stack the entries")] if sheet.chain(printed(slope), links(lines)) else []


def _through_entries(sheet: Sheet, term: Derivative, facts: Facts) -> list[Move]:
    """For a loss written in the entries of a named vector: the gradient by that vector, then the chain rule."""
    arrays = (node.array for node in term.body.walk() if isinstance(node, Entry) and varies(node, term.variable))
    for layer in dict.fromkeys(arrays):
        if not (isinstance(layer, Named) and is_defined(layer) and not layer.arguments):
            continue
        symbol, trial = Symbol(layer.form, layer.shape), sheet.copy()
        slope = Derivative(swapped(term.body, layer, symbol), symbol)
        stacked = [] if varies(slope.body, term.variable) else _by_general_entry(trial, slope, facts)
        if not stacked:
            continue
        result = attempt(pulled_back, swapped(stacked[-1].term, symbol, layer), layer, term.variable, facts)
        if result is not None and trial.chain(printed(slope), links(stacked)):
            sheet.steps, result = trial.steps, tidy(result)
            return [Move(result, "the chain rule, from the gradient above"), *carried_out(result, facts)]
    return []


def _backpropagate(sheet: Sheet, term: Derivative, facts: Facts) -> bool:
    """For a gradient by a matrix, write the gradients by the named vectors between it and the loss."""
    if term.variable.shape.is_column:
        return False
    layers = [node for node in term.body.walk() if isinstance(node, Named) and is_defined(node) and not node.arguments]
    count = len(sheet.steps)
    for layer in layers:
        if not layer.shape.is_scalar and varies(layer, term.variable):
            reason = "the chain rule, one layer back" if len(sheet.steps) > count else ""
            _by_layer(sheet, term.body, layer, reason, facts)
    return len(sheet.steps) > count


def _by_layer(sheet: Sheet, loss: Term, layer: Named, reason: str, facts: Facts) -> bool:
    """Write the gradient of the loss by a named array in one line, if the rules find it."""
    symbol = Symbol(layer.form, layer.shape)
    slope = Derivative(swapped(loss, layer, symbol), symbol)
    lines = in_brief(working(slope, facts))
    if not lines or shows(lines[0].term, Derivative):
        return False
    return sheet.chain(
        printed(slope), [(printed(tidy(swapped(lines[0].term, symbol, layer))), reason or lines[0].reason)]
    )


def _in_detail(sheet: Sheet, term: Derivative, main: list[Move], facts: Facts) -> list[Move]:
    """A gradient that is one standard form, with the chain rule or the product rule in it shown."""
    variable, result = term.variable, main[-1].term
    outside = derivatives.distributed(term.body, variable)
    core = next((part.body for part in subterms(outside) if isinstance(part, Derivative)), term.body)
    pairs, kind = by_arrays(core, variable) or ([], "")
    if len(pairs) == 1 and pairs[0][0] != variable and not variable.shape.is_scalar:
        array, slope = pairs[0]
        if array.shape.is_column and variable.shape.is_column:
            opened = tidy(
                swapped(outside, Derivative(core, variable), chain(transposed(Derivative(array, variable)), slope))
            )
            return [Move(opened, f"the chain rule, for {kind}"), Move(result, "the derivative of a linear map")]
        trial = sheet.copy()
        name = trial.define(trial.fresh("ruzv" if array.shape.is_column else "MUZR"), array)
        if _by_layer(trial, swapped(term.body, array, name), name, "", facts):
            sheet.given, sheet.steps = trial.given, trial.steps
            return [Move(result, "the chain rule, from the gradient above")]
    elif len(pairs) == 1 and variable.shape.is_scalar and not pairs[0][0].shape.is_column:
        matrix, slope = pairs[0]
        traced = Trace(chain(transposed(slope), Derivative(matrix, variable)))
        opened = tidy(swapped(outside, Derivative(core, variable), traced))
        return [Move(opened, f"the chain rule, for {kind}"), Move(result, "differentiate the matrix")]
    elif kind == QUADRATIC_FORM and variable.shape.is_column and not variable.shape.is_scalar:
        image = chain(*links_of(core)[1:])
        pieces = plus(image, chain(transposed(Derivative(image, variable)), variable))
        opened = tidy(swapped(outside, Derivative(core, variable), pieces))
        return [
            Move(opened, "the product rule"),
            Move(last(opened, carried_out(opened, facts)), "the derivative of a linear map"),
            Move(result, FACTOR),
        ]
    elif isinstance(core, Trace) and not variable.shape.is_scalar and (terms := _by_each_place(core, variable)):
        opened = swapped(outside, Derivative(core, variable), terms)
        return [
            Move(opened, r"the trace is cyclic, and $\nabla_W \operatorname{tr}(M W) = M^\top$"),
            Move(result, "transpose"),
        ]
    return main


def _by_each_place(trace: Trace, variable: Term) -> Term | None:
    """One term for each place of the variable in the trace, with its transpose not yet carried out."""
    factors, terms = links_of(trace.matrix), list[Term]()
    for place, link in enumerate(factors):
        if link in (variable, Transpose(variable)):
            rest = chain(identity(link.shape.columns), *factors[place + 1 :], *factors[:place])
            terms.append(Transpose(rest) if link == variable else rest)
        elif variable.free - variable.shape.rows.free - variable.shape.columns.free <= link.free:
            return None
    return Add(tuple(terms)) if terms[1:] else terms[0]
