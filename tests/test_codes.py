"""The manual's tables list every code and rule that a report can hold, and no others."""

import ast
import re
from pathlib import Path

from symsml.discourse.respellings import RULES as CONVENTIONS
from symsml.discourse.roles import Role
from symsml.errors import Code
from symsml.proofreading.rules import RULES

ROOT = Path(__file__).parents[1]
# The calls that name a code, each with the place of that argument.
NAMING_CALLS = {"Doubt": 0, "brackets": 0, "_property": 0, "Assumption": 1, "assume": 1, "Judgement": 1}
# These two are put together from a word and a suffix, so the source does not hold them.
COMPOSED = {"random-from-use", "constant-from-use"}


def naming_expressions(node, path):
    """The parts of this node that give a code or a rule its name."""
    if isinstance(node, ast.Call):
        place = NAMING_CALLS.get(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
        yield from () if place is None else node.args[place : place + 1]
        yield from (keyword.value for keyword in node.keywords if keyword.arg in ("code", "rule"))
    # Inference yields each given in a pair with its rule.
    elif isinstance(node, ast.Yield | ast.GeneratorExp) and path.parent.name == "inference":
        pair = node.value if isinstance(node, ast.Yield) else node.elt
        if isinstance(pair, ast.Tuple) and len(pair.elts) == 2:
            yield pair.elts[1]


def codes_in_source():
    for path in (ROOT / "symsml").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            for name in naming_expressions(node, path):
                for each in (name.body, name.orelse) if isinstance(name, ast.IfExp) else (name,):
                    if isinstance(each, ast.Constant) and re.fullmatch("[a-z][a-z-]+", str(each.value)):
                        yield each.value


def codes_in_manual():
    """The names in the first column of each table that is headed Code or Rule."""
    for page in (ROOT / "docs").glob("*.md"):
        for table in re.findall(r"^\| (?:Code|Rule) \|.*\n((?:\|.*\n)+)", page.read_text(encoding="utf-8"), re.M):
            for row in table.splitlines():
                yield from re.findall("`([a-z-]+)`", row.split("|")[1])


def test_the_manual_lists_exactly_the_codes_that_exist():
    codes = {*codes_in_source(), *COMPOSED, *(code.value for code in Code)}
    codes |= {rule.code for rule in RULES if rule.code} | {role.value for role in Role if not role.is_claim}
    codes |= {name for name, rule in CONVENTIONS.items() if rule.text}
    listed = set(codes_in_manual())
    assert sorted(codes - listed) == [], "add each to its table in docs/codes.md, documents.md or prose.md"
    assert sorted(listed - codes - set(CONVENTIONS)) == [], "the manual lists these, but nothing gives them"
