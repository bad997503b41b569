from collections import Counter
from io import BytesIO

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from symsml import Derivation, DerivationError
from symsml.topics import id3
from symsml.topics.id3.working import HANDS

TABLES = st.lists(
    st.fixed_dictionaries({name: st.sampled_from("pqr") for name in ("c", "B", "a", "y")}), min_size=1, max_size=14
)


def rules(tree):
    return {tuple(path.items()): node.label for path, node in tree.nodes() if not node.branches}


def test_the_entropies_of_the_poker_hands():
    tree = id3.grow(HANDS, "Fold")
    root = {split.attribute: split.entropy for split in tree.splits}
    assert (round(float(root["Have Ace"]), 3), root["Same Suit"]) == (0.971, 1)
    assert round(float(root["Difference"]), 4) == 0.3245
    assert [split.entropy for split in tree.branches["1 or 2"].splits] == [sp.S.Half, sp.S.Half]


def test_the_tree_of_the_poker_hands():
    near = ("Difference", "1 or 2")
    assert rules(id3.grow(HANDS, "Fold")) == {
        (("Difference", "0"),): "no",
        (("Difference", "> 2"),): "yes",
        (near, ("Have Ace", "yes")): "no",
        (near, ("Have Ace", "no"), ("Same Suit", "yes")): "no",
        (near, ("Have Ace", "no"), ("Same Suit", "no")): "yes",
    }


@settings(max_examples=30)
@given(TABLES)
def test_each_split_is_the_first_with_the_most_information(rows):
    for path, node in id3.grow(rows, "y").nodes():
        here = [row for row in rows if path.items() <= row.items()]
        labels = [row["y"] for row in here]
        columns = {name: [row[name] for row in here] for name in "aBc" if len({row[name] for row in here}) > 1}
        assert node.counts == Counter(labels)
        if len(set(labels)) == 1 or not columns:
            assert node.attribute is None
            continue
        whole = entropy(list(Counter(labels).values()))
        left = {
            name: (whole - mutual_info_score(column, labels)) / float(sp.log(2)) for name, column in columns.items()
        }
        assert {split.attribute: float(split.entropy) for split in node.splits} == pytest.approx(left, abs=1e-9)
        assert node.attribute == next(name for name in left if left[name] < min(left.values()) + 1e-9)


@settings(max_examples=40)
@given(TABLES)
def test_a_row_gets_the_commonest_label_of_its_like(rows):
    tree = id3.grow(rows, "y")
    for row in rows:
        alike = Counter(other["y"] for other in rows if {**other, "y": 0} == {**row, "y": 0})
        assert alike[tree.predict(row)] == max(alike.values())


@settings(max_examples=5)
@given(TABLES)
def test_the_working_is_proved(rows):
    parts = [part for section in id3.example(rows, "y") for part in section.parts]
    assert all(part for part in parts if isinstance(part, Derivation))


def test_a_tie_between_different_groups_is_exact():
    # Both leave (4 log 4 - 3 log 3 + 3 log 3 - 2 log 2) / 7 = 6/7 bits.
    uneven = id3.Split("a", {0: {"p": 1, "q": 3}, 1: {"p": 2, "q": 1}})
    even = id3.Split("b", {0: {"p": 3, "q": 3}, 1: {"q": 1}})
    assert sp.expand(uneven.entropy) == even.entropy == sp.Rational(6, 7)
    assert not uneven.beats(even)
    assert not even.beats(uneven)


def test_an_unseen_value_gets_the_commonest_label():
    tree = id3.grow(HANDS, "Fold")
    assert tree.predict({"Difference": "1 or 2", "Have Ace": "perhaps"}) == "no"
    with pytest.raises(DerivationError, match="no column 'Difference'"):
        tree.predict({})


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "no rows"),
        ([{"a": 1}], "row 1 has no column 'y'"),
        ([{"a": 1, "y": 1}, {"y": 1}], "row 2 has no column 'a'"),
        ([{"y": 1}, {"a": 1, "y": 1}], "row 1 has no column 'a'"),
        ([{"a": float("nan"), "y": 1}], "no category"),
        ([{"a": [], "y": 1}], "no category"),
        ([["y"]], "not a mapping"),
        ([{"y": 1, **{str(k): 1 for k in range(200)}}], "the limit is 200"),
    ],
)
def test_a_bad_table(rows, cause):
    with pytest.raises(DerivationError, match=cause):
        id3.grow(rows, "y")


def test_the_figure_keeps_labels_as_text():
    figure = id3.plot(id3.grow([{r"$\no$": "$^$", "y": "a"}, {r"$\no$": "_", "y": "b"}], "y"))
    figure.savefig(BytesIO())
    assert {text.get_text() for text in figure.axes[0].texts} == {r"$\no$", "$^$", "_", "y: a\n1 of 1", "y: b\n1 of 1"}


def test_a_tree_too_wide_to_draw():
    with pytest.raises(DerivationError, match="65 leaves"):
        id3.plot(id3.grow([{"a": k, "y": k % 2} for k in range(65)], "y"))
