"""`pytest --symsml`. Every run of pytest loads this, so it imports nothing else until the option is given."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("symsml").addoption
    add("--symsml", action="store_true", help="check the mathematics of each Markdown, LaTeX and notebook file")
    add("--symsml-strict", action="store_true", help="the same, and fail unless every step is proved or assumed")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("symsml") or config.getoption("symsml_strict"):
        from symsml.pytest_documents import Documents

        config.pluginmanager.register(Documents(strict=config.getoption("symsml_strict")), "symsml-documents")
