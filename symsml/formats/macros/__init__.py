"""TeX's macro language: definitions, groups, conditionals and the packages that are macros by nature."""

from symsml.formats.macros.definitions import DEFINERS
from symsml.formats.macros.expander import Expander
from symsml.formats.macros.meanings import Macro, MacroError
from symsml.formats.macros.scopes import Macros

__all__ = ["DEFINERS", "Expander", "Macro", "MacroError", "Macros"]
