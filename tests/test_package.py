"""What is installed and what is public, against what is declared."""

import re
import sys
import tomllib
from pathlib import Path

import symsml

ROOT = Path(__file__).parents[1]
DISTRIBUTIONS = {"flint": "python-flint", "z3": "z3-solver", "markdown_it": "markdown-it-py", "yaml": "pyyaml"}
# These load symsml, and not the other way round.
HOSTS = {"IPython", "pytest"}


def test_every_import_is_a_declared_dependency():
    """The development tools bring other packages along, so no other test would miss one."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = project["dependencies"] + extras["testing"] + extras["server"]
    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "symsml").rglob("*.py"))
    statements = re.findall(r"^ *(?:from (\w+)\S* import |import (\w+)\S*(?: as \w+)?(?:  #.*)?$)", source, re.M)
    imported = set(map("".join, statements)) - sys.stdlib_module_names - HOSTS - {"symsml"}
    assert {DISTRIBUTIONS.get(name, name) for name in imported} == {re.split("[<>=]", line)[0] for line in requirements}


def test_the_manual_lists_every_public_name():
    listed = (ROOT / "docs/api.md").read_text(encoding="utf-8").partition("## What is public")[2]
    assert [name for name in symsml.__all__ if f"`{name}`" not in listed or not hasattr(symsml, name)] == []
