import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from symsml import DerivationError
from symsml.topics.inputs import typed_list, typed_number, typed_rows
from symsml.topics.readers import read_numbers, read_table
from symsml.topics.regularization import read_data


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        'Sky,Go\n"wet, cold",no\ndry,yes\n',
        "\ufeffSky;Go\r\nwet, cold;no\r\ndry;yes",
        "Sky\tGo\rwet, cold\tno\rdry\tyes\r",
        'Walks,,\n\n,Sky , GO,\n, "wet,  cold",no,\n,,,\n,dry\xa0,yes,\n\n',
        'sep=;\n"Go";"Sky"\n"no";"wet, cold"\n"yes";"dry"\n',
    ],
)
def test_a_table_as_people_save_it(saved, text):
    assert read_table(saved(text), "Go") == [{"Sky": "wet, cold", "Go": "no"}, {"Sky": "dry", "Go": "yes"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "no column 'y': its header, on line 1, has 'a', 'b'"),
        ("a,y\n1,2\n\n1\n", "line 4: the header has 2 cells, but this row has 1"),
        ("a,y\n1,2,3\n", "line 2: the header has 2 cells, but this row has 3"),
        ("a,y\n,2\n", "line 2: the cell under 'a' is empty"),
        (",a,y\n0,1,2\n", "column 1, which has no name"),
        ("a,a,y\n1,2,3\n", "two columns are called 'a'"),
        ("a,y\n1,Yes\n2,yes\n", "line 3: 'yes' under 'y' is 'Yes' on line 2"),
        ("a,y\n1,2\na,y\n", "line 3 repeats the header"),
        ('a,y\n1,"2\n3,4\n', "line 2: .* quotation marks"),
        ("a,y\n", "no rows"),
        ("", "no table"),
        ("a,y\né,2\n".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_bad_table(saved, text, cause):
    with pytest.raises(DerivationError, match=cause):
        read_table(saved(text), "y")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("0.5 -2\n3 4\n", "x.txt"),
        ("\ufeff# pixels\r\n  5.0e-01\t−2 \r\n\r\n+3 4.", "x.txt"),
        ('"0.5",-2,\n,,\n3, 4,\n', "x.csv"),
        ("0.5;-2\n3;4\n", "x.csv"),
    ],
)
def test_numbers_as_people_save_them(saved, text, name):
    assert read_numbers(saved(text, name)).rows == [[0.5, -2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2\n\n3\n", "line 3: the first row has 2 numbers, but this row has 1"),
        ("0,5 1,5\n", "line 1: '0,5' is not a finite number"),
        ("1 2\n#DIV/0! 2\n", "line 2: '#DIV/0!'"),
        ("1 nan\n", "'nan'"),
        ("1e999\n", "'1e999'"),
        ("\n", "no numbers"),
    ],
)
def test_bad_numbers(saved, text, cause):
    with pytest.raises(DerivationError, match=cause):
        read_numbers(saved(text))


def test_labels_in_a_column_or_a_row(saved):
    samples = saved("1 2\n3 4\n", "x.txt")
    assert read_data(samples, saved("1\n0\n")) == read_data(samples, saved("1 0")) == ([[1, 2], [3, 4]], [1, 0])
    with pytest.raises(DerivationError, match="one label a line"):
        read_data(samples, samples)


@pytest.mark.parametrize(
    ("samples", "labels", "cause"),
    [
        ("0,1,2\n5,6,7\n", "0\n1\n", r"x.csv, line 1 and .*y.csv, line 1 look like the headers"),
        ("\n0\n5\n", "0\n1\n", r"x.csv, line 2 and"),
        ("0,1,2\n5,6,7\n", "1\n", r"x.csv, line 1 looks like a header"),
        ("5,6,7\n", "0\n1\n", r"y.csv, line 1 looks like a header"),
    ],
)
def test_the_header_that_pandas_writes_is_no_sample(saved, samples, labels, cause):
    with pytest.raises(DerivationError, match=cause):
        read_data(saved(samples, "x.csv"), saved(labels, "y.csv"))


@pytest.mark.parametrize(("samples", "labels"), [("0,1\n5,6\n", "1\n0\n"), ("0.0,1\n5,6\n", "0\n1\n")])
def test_a_sample_may_count_up_where_it_cannot_be_a_header(saved, samples, labels):
    assert read_data(saved(samples, "x.csv"), saved(labels, "y.csv"))[0] == [[0, 1], [5, 6]]


@given(st.fractions(-1000, 1000, max_denominator=1000) | st.decimals(-1000, 1000, places=25))
def test_a_typed_number_is_exact(number):
    assert typed_number(str(number)) == sp.Rational(*number.as_integer_ratio())


@pytest.mark.parametrize("text", ["", "1/0", "2**3", "pi", "nan", "1e99999", "1_0", "1 5", "print(1)"])
def test_other_text_is_no_number(text):
    with pytest.raises(DerivationError, match="not a number"):
        typed_number(text)


def test_typed_rows():
    assert typed_rows("1, 2; −3,4;") == typed_rows("1 2\n-3 4") == [[1, 2], [-3, 4]]
    assert typed_list("1; 2") == typed_list("1 2") == [1, 2]
    with pytest.raises(DerivationError, match="'5 1' is not a number"):
        typed_rows("0,5 1,5")
