"""Claims in a text file: T or F, the claim, and its givens after ;;. A line `@NAME text` defines an abbreviation."""

import pytest


def labelled(path):
    abbreviations, cases = {}, []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        mark, text = line.split(" ", 1)
        for name in sorted(abbreviations, key=len, reverse=True):
            text = text.replace(name, abbreviations[name])
        if mark.startswith("@"):
            abbreviations[mark] = text
        else:
            claim, *given = (part.strip() for part in text.split(";;"))
            cases.append(pytest.param(mark == "T", claim, given, id=f"line {number}"))
    return cases
