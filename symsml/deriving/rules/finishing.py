"""The rules that finish a result, and the search among them for its shortest form."""

from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, Rule, last, shortest
from symsml.deriving.rules import brackets, functions, matrices, names, polynomials, sums
from symsml.terms import Term

# These never do harm, so they are applied wherever they can be.
SURE: tuple[Rule, ...] = (
    matrices.plain_matrices,
    matrices.symmetry,
    matrices.cancel_inverse,
    matrices.absorb,
    matrices.open_trace,
    names.use_givens,
    functions.undo,
    functions.known_sign,
    functions.finite_values,
    sums.pick_term,
    sums.constant_sum,
    sums.vanishing_sum,
    brackets.collect,
)
# These are applied where the result gets shorter in the end.
OPTIONAL: tuple[Rule, ...] = (
    names.fold,
    names.logistic,
    names.recognise,
    brackets.absorb_sign,
    brackets.factor,
    brackets.expand,
    brackets.expand_fully,
    polynomials.factorise,
    matrices.cancel_in_bracket,
    matrices.complete_inverse,
    matrices.scale_inverse,
    matrices.invert_product,
    matrices.determinant,
    matrices.as_norm,
    matrices.norm_as_product,
    sums.pull_out,
    sums.split_sum,
    sums.expand_sum,
    sums.merge_sums,
    sums.swap_sums,
    sums.as_matrices,
    sums.as_outer_products,
    sums.last_term,
    sums.geometric,
    sums.split_product,
    functions.merge_logs,
    functions.split_likelihood,
    functions.log_of_power,
    functions.merge_powers,
    functions.roots,
    functions.merge_roots,
    names.unfold,
)


def finishing(term: Term, facts: Facts) -> list[Move]:
    return facts.remembered(("finishing", term), lambda: shortest(term, OPTIONAL, SURE, facts)) or []


def finished(term: Term, facts: Facts) -> Term:
    return last(term, finishing(term, facts))
