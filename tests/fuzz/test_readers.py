from collections import Counter

import pytest

from tests.fuzz.readers import READERS, fuzz


@pytest.mark.parametrize("reader", READERS)
def test_any_file_gives_a_report(reader):
    counts = Counter()
    fuzz(reader, 0, 150, counts)
    assert counts["steps read as notation"] > counts["of them unread"] > 0
