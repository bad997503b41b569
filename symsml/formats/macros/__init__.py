"""TeX's macro language: definitions, groups, conditionals and the packages that are macros by nature."""

from symsml.formats.macros.expander import DEFINERS, Expander, Macro, MacroError, Macros

__all__ = ["DEFINERS", "Expander", "Macro", "MacroError", "Macros"]
