"""The trace of a long product of sums, with the products that are rotations of each other counted once."""

from collections import Counter
from itertools import product
from math import prod

from symsml.budget import Budget
from symsml.terms import Add, MatMul, MatPow, Number, Term
from symsml.terms.build import meaning

_FEWEST_PRODUCTS, _MOST_PRODUCTS, _MOST_FACTORS = 32, 2**14, 64


def necklaces(matrix: Term, budget: Budget) -> dict[tuple[Term, ...], int] | None:
    """The distinct products and how often each occurs, or None if writing them all out would not pay."""
    choices = [inner.terms if isinstance(inner := meaning(factor), Add) else (factor,) for factor in _factors(matrix)]
    products = prod(map(len, choices))
    if not _FEWEST_PRODUCTS <= products <= _MOST_PRODUCTS or len({sums for sums in choices if sums[1:]}) > 1:
        return None
    budget.spend(products * len(choices) // 16)
    letters = list(dict.fromkeys(term for terms in choices for term in terms))
    words = product(*[[letters.index(term) for term in terms] for terms in choices])
    classes = Counter(min([word[cut:] + word[:cut] for cut in range(len(word))]) for word in words)
    return {tuple(letters[letter] for letter in word): count for word, count in classes.items()}


def _factors(matrix: Term) -> list[Term]:
    match meaning(matrix):
        case MatPow(base, Number(count)) if 1 < count <= _MOST_FACTORS and count.denominator == 1:
            return [base] * int(count)
        case MatMul(factors):
            return [inner for factor in factors for inner in _factors(factor)]
    return [matrix]
