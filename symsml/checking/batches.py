"""Checking many claims, here or on any executor."""

from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import islice
from typing import Any

from symsml.checking.claims import check
from symsml.checking.result import Result, Verdict
from symsml.errors import Code, ReadError

# One check is too short a task to be worth sending to another process.
_BATCH = 16


def check_many(items: Iterable[Any], executor: Executor | None = None) -> list[Result]:
    """The result for each item, in order. An item is a claim, or a pair of a claim and its givens.

    An item that can't be read is `unknown`, with the error as its reason, so that it does not cost the others.
    """
    if isinstance(items, str):
        raise TypeError("check_many takes a list of claims; for one claim, use check")
    pending = iter(items)
    batches = iter(lambda: list(islice(pending, _BATCH)), [])
    if executor is None:
        return [result for batch in batches for result in _check_batch(batch)]
    futures = [executor.submit(_check_batch, batch) for batch in batches]
    return [result for future in futures for result in future.result()]


def _check_batch(batch: list[Any]) -> list[Result]:
    return [_check_item(*item) if isinstance(item, tuple | list) else _check_item(item) for item in batch]


def _check_item(claim: Any, given: Any = ()) -> Result:
    try:
        return check(claim, given)
    except ReadError as error:
        return Result(Verdict.UNKNOWN, f"it can't be read: {error}", code=Code.UNREADABLE)
