"""`symsml derive`: the checked derivations of a topic, on its example or the user's inputs; or those of a problem."""

import argparse
import re
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from symsml.cli import WRONG_CALL, sheets
from symsml.reports.terminal import printable
from symsml.topics import TOPICS, example

if TYPE_CHECKING:
    from symsml.topics.sections import Plot

_IMAGES = (".png", ".pdf", ".svg")
_USAGE = """%(prog)s [TOPIC] [options]
       %(prog)s --expression LATEX [--given LATEX]... [options]"""
_EXAMPLES = r"""examples:
  symsml derive ridge
  symsml derive --expression '\frac{d}{dx} x e^x'
  symsml derive --minimize '(x - a)^2 + x^2' --wrt x"""


class _Input(NamedTuple):
    """An option of `topics`. `form` is a key of `_FORMS`, and `needs` names the options that must come with it."""

    topics: tuple[str, ...]
    form: str
    help: str
    needs: tuple[str, ...] = ()


_FORMS: dict[str, dict[str, Any]] = {
    "rows": {"metavar": "ROWS"},
    "matrices": {"metavar": "ROWS", "nargs": "+"},
    "list": {"metavar": "LIST"},
    "number": {"metavar": "NUMBER"},
    "integer": {"metavar": "N", "type": int},
    "name": {"metavar": "NAME"},
    "file": {"metavar": "FILE"},
    "files": {"metavar": ("SAMPLES", "LABELS"), "nargs": 2},
}
_INPUTS = {
    "means": _Input(("discriminant",), "rows", "one mean a row", ("covariances",)),
    "covariances": _Input(("discriminant",), "matrices", "one matrix for each class, or one for all", ("means",)),
    "priors": _Input(("discriminant",), "list", "one for each class (default: equal)", ("means", "covariances")),
    "table": _Input(("id3",), "file", "a CSV file with a header", ("target",)),
    "target": _Input(("id3",), "name", "the column to predict"),
    "points": _Input(("perceptron", "svr"), "rows", "one point a row", ("labels", "targets")),
    "labels": _Input(("perceptron",), "list", "-1 and 1, or 0 and 1", ("points",)),
    "targets": _Input(("svr",), "list", "one for each point", ("points",)),
    "epsilon": _Input(("svr",), "number", "the tube's half-width"),
    "regularization": _Input(("svr",), "number", "the weight of the penalty"),
    "data": _Input(("regularization",), "files", "a file with one sample a line, and a file with their labels"),
    "seed": _Input(("regularization",), "integer", "of the random split (default: 0)"),
}


def _topic(name: str) -> str:
    if name not in TOPICS:
        advice = "For a formula of your own, write --expression before it"
        raise argparse.ArgumentTypeError(f"'{name}' is none of the topics: {', '.join(TOPICS)}. {advice}")
    return name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage, parser.epilog = _USAGE, _EXAMPLES
    add = parser.add_argument
    add("topic", nargs="?", type=_topic, metavar="TOPIC", help="without one, the topics are listed")
    add("--format", choices=["text", "latex", "markdown"], default="text", help="the output's format (default: text)")
    add("--plot", metavar="FILE", help=f"save the plot ({', '.join(_IMAGES)}); several become its panels")
    sheets.add_arguments(parser)
    group = parser.add_argument_group(
        "your own inputs", "A NUMBER is written as 3, -0.5 or 1/3, a LIST as '1, -1',\nand ROWS as '2, 1; 1, -1'."
    )
    for name, option in _INPUTS.items():
        group.add_argument(f"--{name}", help=f"{', '.join(option.topics)}: {option.help}", **_FORMS[option.form])
    # So that `--labels -1,1` and `--maximize -x^2` have values, which are not taken for options.
    parser._negative_number_matcher = re.compile(r"-[^-]")


def run(arguments: argparse.Namespace) -> int:
    named = {name: value for name in _INPUTS if (value := getattr(arguments, name)) is not None}
    if sheets.is_asked(arguments):
        is_mixed = arguments.topic is not None or arguments.plot is not None or named
        if problem := "give either a topic with its options, or a problem" if is_mixed else sheets.misuse(arguments):
            arguments.error(problem)
        return sheets.run(arguments)
    if problem := _misuse(arguments.topic, list(named), arguments.plot):
        arguments.error(problem)
    if arguments.topic is None:
        width = max(map(len, TOPICS))
        print("\n".join(f"{name:{width}}  {title}" for name, title in TOPICS.items()))
        return 0
    from symsml import Derivation
    from symsml.topics.pages import page
    from symsml.topics.sections import Plot

    try:
        sections = example(arguments.topic, **_inputs(named))
        parts = [part for section in sections for part in section.parts]
        if arguments.plot is not None:
            _save([part for part in parts if isinstance(part, Plot)], Path(arguments.plot))
    except (ValueError, ModuleNotFoundError) as error:
        print(printable(f"symsml derive: error: {error}"), file=sys.stderr)
        return WRONG_CALL
    print(page(TOPICS[arguments.topic], sections, arguments.format), end="")
    return int(not all(part for part in parts if isinstance(part, Derivation)))


def _misuse(topic: str | None, names: list[str], plot: str | None) -> str | None:
    if topic is None:
        return "name a topic for these options" if names or plot is not None else None
    own = [name for name, option in _INPUTS.items() if topic in option.topics]
    for name in names:
        if name not in own:
            takes = ", ".join(f"--{name}" for name in own) or "no inputs"
            return f"--{name} belongs to {' and '.join(_INPUTS[name].topics)}; {topic} takes {takes}"
    for name in names:
        if missing := [other for other in _INPUTS[name].needs if other in own and other not in names]:
            return f"--{name} needs --{missing[0]} too"
    if plot is not None and Path(plot).suffix.lower() not in _IMAGES:
        return f"--plot: the file's name must end in one of {', '.join(_IMAGES)}"
    return None


def _inputs(named: dict[str, Any]) -> dict[str, Any]:
    """The arguments of the topic's `example`."""
    from symsml.topics.inputs import typed_list, typed_number, typed_rows
    from symsml.topics.readers import read_table

    readers: dict[str, Any] = {"rows": typed_rows, "list": typed_list, "number": typed_number}
    readers["matrices"] = lambda texts: list(map(typed_rows, texts))
    inputs = dict(named)
    for name, value in named.items():
        if read := readers.get(_INPUTS[name].form):
            try:
                inputs[name] = read(value)
            except ValueError as error:
                raise ValueError(f"--{name}: {error}") from None
    if len(inputs.get("covariances", ())) == 1:
        inputs["covariances"] *= len(inputs["means"])
    if "table" in inputs:
        inputs["rows"] = read_table(inputs.pop("table"), inputs["target"])
    return inputs


def _save(plots: Sequence["Plot"], path: Path) -> None:
    """The image is drawn before the file is touched."""
    from symsml.topics.figures import together

    if not plots:
        raise ValueError("--plot: there is no plot for this topic with these inputs")
    image = BytesIO()
    together(plots).savefig(image, format=path.suffix[1:].lower(), dpi=180, bbox_inches="tight")
    try:
        path.write_bytes(image.getvalue())
    except OSError as error:
        raise ValueError(f"--plot: can't write {path}: {error.strerror}") from None
    print(printable(f"Wrote {path}"), file=sys.stderr)
