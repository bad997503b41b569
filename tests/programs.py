"""Programs that pip can't install."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. A test without it is skipped, or in CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
