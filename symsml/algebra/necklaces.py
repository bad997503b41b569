"""The trace of a long product of sums, with the products that are rotations of each other counted once."""

from collections import Counter
from itertools import product
from math import prod

from symsml.budget import Budget
from symsml.terms import Add, MatMul, MatPow, Number, Term
from symsml.terms.build import meaning

_FEWEST_PRODUCTS = 32


def necklaces(matrix: Term, budget: Budget) -> dict[tuple[Term, ...], int] | None:
    """The distinct products and how often each occurs, or None if there are too few for this to pay."""
    match meaning(matrix):
        case MatPow(base, Number(count)) if count > 1 and count.denominator == 1:
            budget.spend(int(count))
            factors = (base,) * int(count)
        case MatMul(factors):
            pass
        case _:
            return None
    choices = [inner.terms if isinstance(inner := meaning(factor), Add) else (factor,) for factor in factors]
    products = prod(map(len, choices))
    if products < _FEWEST_PRODUCTS or len(set(choices)) > 1:
        return None
    budget.spend(products * len(choices) // 16)
    words = product(range(len(choices[0])), repeat=len(choices))
    classes = Counter(min([word[cut:] + word[:cut] for cut in range(len(word))]) for word in words)
    return {tuple(choices[0][letter] for letter in word): count for word, count in classes.items()}
