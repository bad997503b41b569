"""From a draft to the text of a file, and to other texts that a reader would take to say the same."""

import re
from dataclasses import dataclass, field, replace

from tests.fuzz.drafts import MARK

LETTER = re.compile(r"<([A-Za-z])>")
BOLD_LETTERS = "uvwABCWSMQRU"
# (letters that may be renamed, letters that they may become). The others suggest a size, a density, a label and so on.
RENAMEABLE = (("abcsruvw", "abcsruvw"), ("ABCWSMQRU", "ABCFMRW"))
# Each row is one way of writing and its synonyms. What is replaced together is in one tuple.
SYNONYMS = [
    [(r"\le ",), (r"\leq ",), (r"\leqslant ",)],
    [(r"\ge ",), (r"\geq ",)],
    [(r"^\top",), (r"^\intercal",), (r"^{\top}",), (r"^{\mathsf{T}}",), (r"\T",)],
    [(r"\mathbf",), (r"\boldsymbol",), (r"\vect",)],
    [(r"\left(", r"\right)"), ("(", ")"), (r"\bigl(", r"\bigr)")],
    [(r"\left[", r"\right]"), ("[", "]")],
    [(r"\left\|", r"\right\|"), (r"\lVert ", r"\rVert")],
    [(r"\left|", r"\right|"), (r"\lvert ", r"\rvert")],
    [(r"\frac",), (r"\dfrac",), (r"\tfrac",)],
    [(r"\dots",), (r"\ldots",)],
    [(r"\mathbb{R}",), (r"\R",)],
    [(r"\mathbb{E}",), (r"\E",)],
    [(r"\operatorname{tr}",), (r"\mathrm{tr}",), (r"\tr",)],
    [(r"\operatorname{Var}",), (r"\mathrm{Var}",), (r"\text{Var}",)],
]
MACROS = {
    r"\T": r"\newcommand{\T}{^\top}",
    r"\vect": r"\newcommand{\vect}[1]{\mathbf{#1}}",
    r"\R": r"\newcommand{\R}{\mathbb{R}}",
    r"\E": r"\newcommand{\E}{\mathbb{E}}",
    r"\tr": r"\newcommand{\tr}{\operatorname{tr}}",
}
FILLERS = {
    "markdown": ("", "<!-- Check the wording here. -->", "This material is covered in the second lecture."),
    "latex": ("", "% Check the wording here.", "This material is covered in the second lecture."),
}


@dataclass(frozen=True)
class Spelling:
    bold: bool
    # For each row of SYNONYMS, the one to write.
    commands: tuple
    letters: dict = field(default_factory=dict)
    # The lines to insert before a paragraph, by its number.
    insertions: dict = field(default_factory=dict)


def first_spelling(draft, random):
    # Where only use shows the shapes, an entry of a bold vector would look like one of several vectors.
    bold = draft.style.context != "use" and random.random() < 0.3
    return Spelling(bold, tuple(random.choice(row) if random.random() < 0.5 else row[0] for row in SYNONYMS))


def variants(draft, spelling, random):
    """Three more spellings, each named for how it differs from this one."""
    rows = zip(SYNONYMS, spelling.commands, strict=True)
    commands = tuple(random.choice([other for other in row if other != used]) for row, used in rows)
    insertions = {place: random.choice(FILLERS[draft.style.format]) for place in range(len(draft.paragraphs))}
    return {
        "letters are renamed": replace(spelling, letters=_renaming(draft, random)),
        "commands are respelled": replace(spelling, commands=commands),
        "lines are inserted": replace(spelling, insertions=insertions),
    }


def _renaming(draft, random):
    used = set(LETTER.findall("".join(draft.paragraphs)))
    letters = {}
    for sources, targets in RENAMEABLE:
        old, new = sorted(used & set(sources)), sorted(set(targets) - used)
        count = min(len(old), len(new))
        letters.update(zip(random.sample(old, count), random.sample(new, count), strict=True))
    return letters


def spell(draft, spelling):
    """The text, and the line of the claim's relation sign."""

    def letter(match):
        name = spelling.letters.get(match[1], match[1])
        return rf"\mathbf{{{name}}}" if spelling.bold and match[1] in BOLD_LETTERS else name

    paragraphs = []
    for place, paragraph in enumerate(draft.paragraphs):
        paragraphs += [spelling.insertions[place], paragraph] if place in spelling.insertions else [paragraph]
    body = LETTER.sub(letter, "\n\n".join(paragraphs))
    for row, chosen in zip(SYNONYMS, spelling.commands, strict=True):
        for old, new in zip(row[0], chosen, strict=True):
            body = body.replace(old, new)
    text = _with_preamble(body, draft.style.format)
    return text.replace(MARK, ""), text[: text.index(MARK)].count("\n") + 1


def _with_preamble(body, format):
    commands = set(re.findall(r"\\[A-Za-z]+", body))
    macros = "".join(f"{definition}\n" for name, definition in MACROS.items() if name in commands)
    if format == "markdown":
        return f"$$\n{macros}$$\n\n{body}\n" if macros else f"{body}\n"
    preamble = "\\documentclass{article}\n\\usepackage{amsmath,amssymb}\n" + macros
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"
