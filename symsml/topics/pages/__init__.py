"""A topic's worked example as text, as LaTeX and as a Markdown page."""

from collections.abc import Sequence

from symsml.topics.pages import latex, markdown, text
from symsml.topics.pages.layout import Format
from symsml.topics.sections import Part, Plot, Section, Table, literal

FORMATS = {"text": text.FORMAT, "latex": latex.FORMAT, "markdown": markdown.FORMAT}


def page(title: str, sections: Sequence[Section], style: str, images: str | None = None) -> str:
    """A plot's file is `images`, its name and `.png`. Without `images`, only its caption is given."""
    form = FORMATS[style]
    blocks = [form.title(title)]
    for section in sections:
        blocks.append(form.heading(section.title))
        stated: list[str] = []
        for part in section.parts:
            blocks.append(_block(part, form, images, stated))
    return "\n\n".join(blocks) + "\n"


def _block(part: Part, form: Format, images: str | None, stated: list[str]) -> str:
    """`stated` holds the givens of the section's last derivation."""
    match part:
        case str():
            return form.prose(part)
        case Table():
            return form.table(part)
        case Plot(name, caption) if images is not None:
            return form.figure(caption, f"{images}{name}.png")
        case Plot(name, caption):
            return form.prose(f"Plot ({literal(name)}): {caption}")
    block = form.derivation(part, stated)
    stated[:] = part.given
    return block
