"""Makes users' text safe to print."""


def printable(text: str) -> str:
    """Each control or direction character becomes one visible character, so that the marks beneath stay aligned."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "\ufffd" for c in text)
