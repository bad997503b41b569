import logging

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def failures():
    """A bug or a crash costs a user one step, but fails the test that meets it. One that expects it clears this."""
    found = []
    handler, logger = logging.Handler(), logging.getLogger("symsml.workers")
    handler.emit = lambda record: found.append(record.getMessage())
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    yield found
    logger.removeHandler(handler)
    if found:
        pytest.fail("\n".join(found), pytrace=False)
