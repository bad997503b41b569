"""The Python name of each symbol, and the other spellings that mean it."""

import keyword
import re
from collections import Counter
from collections.abc import Iterable

from symsml.syntax.vocabulary import GREEK

_ACCENTS = ("hat", "bar", "tilde", "vec", "dot", "ddot", "check", "breve", "underline")
_MARKS = {"'": " prime ", "*": " star ", "+": " plus ", "-": " minus "}
_FONT = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname)")
_LAMBDA = re.compile(r"^([Ll])(?:am|amb|amda|mbda|ambd)(?![A-Za-z])")


def python_names(names: Iterable[str]) -> dict[str, str]:
    """Symbols that would share a name keep their fonts, and a family then ends in its indices."""
    plain = {name: _identifier(_FONT.sub("", name)) for name in names}
    counts = Counter(map(spelling, plain.values()))
    chosen = {name: n if counts[spelling(n)] == 1 else _identifier(name.replace("#", "i")) for name, n in plain.items()}
    seen: dict[str, str] = {}
    for name, identifier in chosen.items():
        if (other := seen.setdefault(spelling(identifier), name)) != name:
            raise ValueError(f"{other} and {name} would both be called {identifier} in Python: rename one")
    return chosen


def spelling(identifier: str) -> str:
    """What is the same in `lambda_`, `lam` and `λ`, and in `x1` and `x_1`."""
    letters = "".join(GREEK.get(character, character).lstrip("\\") for character in identifier)
    return _LAMBDA.sub(r"\1ambda", letters).replace("_", "")


def _identifier(name: str) -> str:
    base, *scripts = re.split(r"(?=[_^])", re.sub(r"['*+-]", lambda mark: _MARKS[mark[0]], name))
    words = re.findall(r"[A-Za-z]+|\d+", base)
    words.sort(key=lambda word: word in _ACCENTS or word == "prime" or word.startswith("math"))
    text = "_".join([*words, *re.findall(r"[A-Za-z]+|\d+", " ".join(scripts))]).replace("mathbf", "bold")
    text = re.sub(r"(?<=[A-Za-z])_(?=\d)", "", text)
    return f"{text}_" if keyword.iskeyword(text) else text if text.isidentifier() else f"v{text}"
