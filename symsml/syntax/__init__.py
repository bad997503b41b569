"""TeX tokens to chains of sides, and each side to an untyped tree."""
