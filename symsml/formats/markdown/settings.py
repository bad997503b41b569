"""Macros in YAML: a page's front matter, and the settings of MyST, Jupyter Book, Quarto, bookdown and MkDocs."""

import re
from collections.abc import Iterator

from symsml.formats.macros import Macros
from symsml.formats.markdown.definitions import DEFINER, define, define_in_html
from symsml.formats.sources import DocumentError

_TABLES = ("math", "macros", "Macros")
_FILE_LISTS = (
    *("include-in-header", "include-before-body", "header-includes", "metadata-files"),
    *("in_header", "before_body", "extra_javascript"),
)
_OF_INTEREST = rf"""\b(?:math|[Mm]acros)["']? *:(?! *(?:true|false))|{"|".join(_FILE_LISTS)}|{DEFINER}"""
MAX_YAML_CHARACTERS = 100_000
# YAML is that much slower to read than a formula, above all where its brackets nest.
_TOKENS_PER_CHARACTER, _TOKENS_PER_BRACKET = 10, 50


class SettingsError(DocumentError):
    """The YAML can't be read."""


def read_settings(text: str, macros: Macros) -> list[str]:
    """Define the macros that the YAML holds, and return the names of the files that it adds to each page."""
    if not re.search(_OF_INTEREST, text):
        return []
    if len(text) > MAX_YAML_CHARACTERS:
        raise SettingsError(f"its YAML is longer than the limit of {MAX_YAML_CHARACTERS:,} characters")
    import yaml  # Most pages define nothing there, and start faster without it.

    macros.allowance.spend(
        _TOKENS_PER_CHARACTER * len(text) + _TOKENS_PER_BRACKET * (text.count("[") + text.count("{"))
    )
    try:
        # This loader makes nothing but strings, lists and dictionaries, whatever tags the text has.
        settings = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise SettingsError(f"its YAML can't be read ({getattr(error, 'problem', None) or error})") from error
    files: list[str] = []
    for key, value in _entries(settings):
        if key in _TABLES and isinstance(value, dict):
            for name, meaning in value.items():
                _define_entry(name, meaning, macros)
        elif isinstance(value, str):
            macros.allowance.spend(len(value) // 10)
            if key in _FILE_LISTS and re.fullmatch(r"[\w ./-]+\.(?:tex|sty|html?|js|ya?ml|[qR]?md)", value):
                files.append(value)
            elif key in _FILE_LISTS:
                files += [name.removesuffix(".tex") + ".tex" for name in re.findall(r"\\input\{([^{}]+)\}", value)]
            define_in_html(value, macros)
    return files


def _entries(settings: object) -> Iterator[tuple[str, object]]:
    """Each value with the key that says what it is, in order. What aliases share is visited once."""
    pending, visited = [("", settings)], set()
    while pending:
        key, value = pending.pop()
        if id(value) not in visited:
            visited.add(id(value))
            yield key, value
            if isinstance(value, dict):
                pending += [(key if inner in ("file", "text") else inner, value[inner]) for inner in reversed(value)]
            elif isinstance(value, list):
                pending += [(key, item) for item in reversed(value)]


def _define_entry(name: str, meaning: object, macros: Macros) -> None:
    match meaning:
        case str(body) | {"macro": str(body)} | [str(body)]:
            define(name, body, None, None, macros)
        case [str(body), str(arity)]:
            define(name, body, arity, None, macros)
        case [str(body), str(arity), str(default)]:
            define(name, body, arity, default, macros)
