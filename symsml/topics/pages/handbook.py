"""The handbook's files: for each topic a Markdown page, a LaTeX fragment and plots; an index; and a LaTeX document."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from string import Template

from symsml.topics import TOPICS
from symsml.topics.pages import page
from symsml.topics.sections import Plot, Section

_TITLE = "Derivations for a first course in machine learning"
_PREFACE = (
    "symsml worked out most of these derivations from the statement of their problem, and checked every step as it "
    "would an author's. A proved step holds for all sizes, values and laws that satisfy its givens, wherever its "
    "sides are defined. An argument that symsml can't check is marked as not machine-checked."
)
_DOCUMENT = Template(r"""\documentclass[a4paper,fleqn]{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,array,booktabs,float,graphicx,longtable}
\usepackage{mathpazo,microtype}
\usepackage[textwidth=16cm,vmargin=2.6cm]{geometry}
\usepackage[font=small,labelfont=bf,width=14cm]{caption}
\usepackage{parskip}
\usepackage[hidelinks]{hyperref}
\linespread{1.05}
\renewcommand{\arraystretch}{1.2}
\setlength{\mathindent}{1.5em}
\setlength{\emergencystretch}{3em}
\setcounter{tocdepth}{1}
\allowdisplaybreaks[1]
\postdisplaypenalty=10000
\displaywidowpenalty=10000
\widowpenalty=10000
\clubpenalty=10000
\raggedbottom
\pagestyle{headings}

\title{$title}
\author{}
\date{}

\begin{document}
\maketitle
\thispagestyle{empty}

$preface

\tableofcontents
\clearpage

$fragments
\end{document}
""")


def files(examples: Mapping[str, Sequence[Section]]) -> dict[str, bytes]:
    """By relative path, from the sections of each topic."""
    links = [f"{number}. [{TOPICS[topic]}]({topic}.md)" for number, topic in enumerate(examples, 1)]
    in_latex = "Each page is also a LaTeX fragment, and [handbook.tex](handbook.tex) makes one document of them."
    fragments = "\n".join(rf"\input{{{topic}}}" for topic in examples)
    texts = {
        "index.md": "\n\n".join([f"# {_TITLE}", _PREFACE, "\n".join(links), in_latex]) + "\n",
        "handbook.tex": _DOCUMENT.substitute(title=_TITLE, preface=_PREFACE, fragments=fragments),
    }
    images: dict[str, bytes] = {}
    for topic, sections in examples.items():
        prefix = f"plots/{topic}-"
        texts[f"{topic}.md"] = page(TOPICS[topic], sections, "markdown", prefix)
        texts[f"{topic}.tex"] = page(TOPICS[topic], sections, "latex", prefix)
        plots = [part for section in sections for part in section.parts if isinstance(part, Plot)]
        images |= {f"{prefix}{plot.name}.png": _image(plot) for plot in plots}
    return {name: text.encode() for name, text in texts.items()} | images


def _image(plot: Plot) -> bytes:
    image = BytesIO()
    plot.draw().savefig(image, format="png", dpi=180, bbox_inches="tight", metadata={"Software": None})
    return image.getvalue()
