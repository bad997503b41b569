"""Tells theorem-like blocks by their names, their attributes or their first words."""

import re

from symsml.formats.elements import BlockKind
from symsml.formats.tokens import words
from symsml.patterns import deferred

_NAMES = {
    BlockKind.THEOREM: "theorem lemma proposition corollary claim conjecture fact property criterion",
    BlockKind.ASSUMPTION: "assumption hypothesis axiom",
    BlockKind.DEFINITION: "definition",
    BlockKind.PROOF: "proof solution answer",
    BlockKind.EXAMPLE: "example exercise problem question",
    BlockKind.REMARK: "remark observation",
}
_ABBREVIATIONS = {
    BlockKind.THEOREM: "thm lem prp prop cor cnj",
    BlockKind.ASSUMPTION: "asm hyp",
    BlockKind.DEFINITION: "def defn",
    BlockKind.PROOF: "pf sol soln",
    BlockKind.EXAMPLE: "exm exr",
    BlockKind.REMARK: "rem",
}
_KINDS = {name: kind for table in (_NAMES, _ABBREVIATIONS) for kind in table for name in table[kind].split()}
ADMONITIONS = words(
    "admonition algorithm attention callout caution danger dropdown error hint important info margin note seealso"
    " sidebar tip toggle topic warning"
)

_HEAD = deferred(
    r"(?P<emphasis>[*_]{1,3}|<(?:b|strong|i|em|u)>|\\(?:textbf|textit|emph)\{)?"
    rf"(?:(?P<proof>Proof)(?: (?:of|for|sketch)\b(?:[^.:*_<}}\n]|\.\d){{0,80}}+)?"
    rf"|(?=[A-Z])(?P<name>(?i:{'|'.join(_KINDS)})))"
    r"(?![A-Za-z])(?:\.? ?(?:[A-Z]\.?)?\d++(?:[.-]\d++)*+[a-z]?+| [A-Z]\b)?+"
    r"(?: ?[(\[](?:[^()\n]|\([^()\n]*\)){0,120}?[)\]])?"
    r" ?(?P<emphasis_ends>[*_]{1,3}+|</\w+>|\})?(?P<end> ?[.:：—–]| - |[ \t]*$| \()?(?P<goes_on> [a-z])?",
    re.MULTILINE,
)
_ATTRIBUTE = deferred(r"""(?P<key>[\w.-]++)\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'|[^\s,}]*+)|(?P<word>[#.]?[\w:-]++)""")


def kind_named(name: str) -> BlockKind | None:
    """The kind of a class, directive or environment such as `lemma`, `prf:proof` or `callout-note`."""
    name = name.lower().removeprefix("prf:").rstrip("*")
    return _KINDS.get(name) or (BlockKind.REMARK if name.partition("-")[0] in ADMONITIONS else None)


def kind_titled(title: str) -> BlockKind | None:
    """The kind that a title such as "Lemma 2" or "Proof of the bound" announces."""
    head = _HEAD.match(title.strip(" \t\"'["))
    if head and (head["end"] is not None or head["proof"] or any(map(str.isdigit, head[0]))):
        return _kind_of(head)
    return None


def kind_opened(text: str, start: int, *, starts_paragraph: bool) -> BlockKind | None:
    """The kind that the words at the start of a line open: "Theorem 2." does, and "Theorem 2 shows" does not."""
    head = _HEAD.match(text, start, start + 300)
    if not head:
        return None
    is_set_off = head["emphasis"] and head["emphasis_ends"] and not head["goes_on"]
    # In the middle of a paragraph, "Theorem 2." is the end of a sentence that was wrapped.
    may_open = starts_paragraph or head["emphasis"] or (head["proof"] and head["end"])
    return _kind_of(head) if may_open and (is_set_off or head["end"] not in (None, " (")) else None


def _kind_of(head: re.Match[str]) -> BlockKind:
    return _KINDS[(head["proof"] or head["name"]).lower()]


class Attributes:
    """What pandoc writes as `{#id .class key="value"}`, knitr as `{engine, id, key=value}` and HTML in a tag."""

    def __init__(self, text: str) -> None:
        found = list(_ATTRIBUTE.finditer(text))
        self.values = {each["key"]: each["value"].strip("\"'") for each in found if each["key"]}
        self.words = [each["word"] for each in found if each["word"]]
        self.identifier = next((word[1:] for word in self.words if word[0] == "#"), self.values.get("id", ""))
        self.classes = [word[1:] for word in self.words if word[0] == "."]
        self.classes += self.values.get("class", self.values.get("className", "")).split()

    def kind(self, name: str = "", title: str = "") -> BlockKind | None:
        """The most telling of the kinds that the name, the classes, the identifier's prefix and the title give."""
        prefix, dash, _ = self.identifier.partition("-")
        names = [name, *self.classes, self.values.get("type", ""), prefix if dash else ""]
        kinds = [*map(kind_named, names), kind_titled(title or self.values.get("title", ""))]
        return min(filter(None, kinds), key=lambda kind: kind == BlockKind.REMARK, default=None)

    @property
    def hides(self) -> bool:
        is_conditional = any(key.startswith(("when-", "unless-")) for key in self.values)
        return (
            "hidden" in (*self.classes, *self.words)
            or ("content-hidden" in self.classes and not is_conditional)
            or any(self.values.get(option) in ("FALSE", "F") for option in ("echo", "include"))
            or re.search(r"display: *none", self.values.get("style", "")) is not None
        )
