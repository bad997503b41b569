"""Regular expressions that are compiled when they are first used.

Compiling all those for prose takes a tenth of a short run, and most are for words that a page does not have.
"""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, text: str, flags: int) -> None:
        self._text, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each of a pattern's attributes, which is then found directly."""
        value = getattr(re.compile(self._text, self._flags), name)
        setattr(self, name, value)
        return value


def deferred(text: str, flags: int = 0) -> re.Pattern[str]:
    """It has the methods of `re.compile(text, flags)`, but is not that object, and `re.match` does not take it."""
    return cast("re.Pattern[str]", _Deferred(text, flags))
