import pickle
from fractions import Fraction

from symsml.terms import ONE, SCALAR, Add, Mul, Number, Shape, Symbol


def tower(name, height):
    term = Symbol(name)
    for _ in range(height):
        term = Add((Mul((term, term)), term))
    return term


def test_terms_that_share_parts_compare_without_being_written_out():
    assert tower("a", 60) == tower("a", 60)
    assert tower("a", 60) != tower("b", 60)


def test_equal_terms_hash_alike_however_they_were_built():
    spelled_out = Symbol("x", Shape(Number(Fraction(1)), ONE))
    assert {Symbol("x", SCALAR), spelled_out, pickle.loads(pickle.dumps(spelled_out))} == {Symbol("x")}


def test_a_decimal_is_not_the_number_that_it_rounds():
    assert Number(Fraction(1, 2), 1) != Number(Fraction(1, 2))
