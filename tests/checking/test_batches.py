from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client

import symsml

ITEMS = [(rf"\sqrt{{x^2}} = x + {k % 2}", ["x > 0"]) for k in range(40)] + ["a + b = b + a", "a + (b"]
VERDICTS = ["proved", "refuted"] * 20 + ["proved", "unknown"]


def test_results_come_in_order_and_one_bad_item_costs_only_itself():
    results = symsml.check_many(iter(ITEMS))
    assert [result.verdict for result in results] == VERDICTS
    assert "can't be read" in results[-1].reason


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_standard_executors(pool):
    with pool(2) as executor:
        assert symsml.check_many(ITEMS, executor) == symsml.check_many(ITEMS)


def test_a_dask_cluster(tmp_path):
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with Client(local_directory=tmp_path, **options) as client:
        results = symsml.check_many(ITEMS, client.get_executor())
    assert [result.verdict for result in results] == VERDICTS
    assert results[1].hints


def test_a_single_string_is_refused():
    with pytest.raises(TypeError, match="list of claims"):
        symsml.check_many("a = a")
