import pickle
from dataclasses import field, replace

from symsml.terms.base import ValueRecord


class Point(ValueRecord):
    x: int
    y: int = 0
    label: str = field(default="", compare=False)


class Pair(ValueRecord):
    x: int
    y: int = 0


def test_value_records_are_equal_by_the_fields_that_compare():
    point = Point(1, 2, "here")
    assert {point, Point(1, 2, "there"), pickle.loads(pickle.dumps(point))} == {point}
    assert replace(point, y=3) != point


def test_value_records_of_two_types_differ():
    assert Point(1, 2) != Pair(1, 2)
