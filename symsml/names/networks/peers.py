"""Letters that go together, so that where one varies a reader expects the other to vary too."""

from symsml.names.spelling import accents, is_capital, letter

_GROUPS = ("u v w", "x y z", "x t", "s t", "a b c", "f g h", "p q", "q k v", r"r \theta", r"\mu \sigma")


def are_peers(one: str, other: str) -> bool:
    """Such as u and v, X and Y, or z_1 and z_2, but neither W and x nor ŷ and y."""
    if is_capital(one) != is_capital(other) or accents(one) != accents(other):
        return False
    pair = {letter(one).lower(), letter(other).lower()}
    return len(pair) == 1 or any(pair <= set(group.split()) for group in _GROUPS)
