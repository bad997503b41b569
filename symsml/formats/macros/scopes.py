"""The definitions in force, and the groups at whose ends they lapse."""

from dataclasses import dataclass, field

from symsml.formats.macros.library import PACKAGES, is_standard, row_macro, rows
from symsml.formats.macros.meanings import Macro
from symsml.formats.sources import Allowance

_MAX_GROUPS = 255  # as in TeX
_UNCLOSED_GROUPS = 8  # how many groups a closer may end in search of its own
_YIELDING = ("siunitx", "commath")  # These leave a name alone that has a meaning already.


@dataclass
class Macros:
    """The definitions in force, and the document's allowance, which they spend.

    Each open group has its opener, and the meanings to put back at its end.
    """

    table: dict[str, Macro] = field(default_factory=dict)
    allowance: Allowance = field(default_factory=Allowance)
    groups: list[tuple[str, dict[str, Macro | None]]] = field(default_factory=list)

    def assign(self, name: str, macro: Macro, *, everywhere: bool = False) -> None:
        if everywhere:
            for _, saved in self.groups:
                saved.pop(name, None)
        elif self.groups:
            self.groups[-1][1].setdefault(name, self.table.get(name))
        self.table[name] = macro

    def open_group(self, opener: str) -> None:
        if len(self.groups) < _MAX_GROUPS:
            self.groups.append((opener, {}))

    def close_group(self, opener: str) -> None:
        """End the innermost group with this opener, if one is open."""
        if any(each == opener for each, _ in self.groups[-_UNCLOSED_GROUPS:]):
            while self._close_innermost() != opener:
                pass

    def _close_innermost(self) -> str:
        opener, saved = self.groups.pop()
        for name, earlier in saved.items():
            if earlier is not None and not earlier.expired:
                self.table[name] = earlier
            elif is_standard(name):
                self.table.pop(name, None)
            elif name in self.table:
                # The braces may have been the argument of an unknown command. Otherwise the name has no further use.
                self.table[name] = self.table[name]._replace(expired=True)
        return opener

    def load(self, package: str) -> bool:
        """Note that a package is in use, and define its commands if they are built in. Tell whether they are."""
        if package in PACKAGES and not self.has_loaded(package):
            names = [name for name in rows(package) if package not in _YIELDING or name not in self.table]
            self.table.update({name: row_macro(package, name) for name in names})
        self.table[f"\\ver@{package}"] = Macro(())
        return package in PACKAGES

    def has_loaded(self, package: str) -> bool:
        return f"\\ver@{package}" in self.table
