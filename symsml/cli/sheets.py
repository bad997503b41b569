"""`symsml derive --expression` and its like: one problem, worked out as a solution sheet."""

import argparse
import sys
from typing import NamedTuple

from symsml.reports.terminal import printable

NOT_DERIVED = 1


class _Call(NamedTuple):
    """`function` is the name in `symsml`. It must get the options in `needs`, and may get those in `takes`."""

    function: str
    help: str
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()


_CALLS = {
    "expression": _Call("derive", "work out its derivatives, means, sums, integrals and limits"),
    "prove": _Call("prove", "show that this relation holds"),
    "solve": _Call("solve", r"solve these equations, which are joined by \text{ and }", ("wrt",)),
    "minimize": _Call("minimize", "find this objective's minimiser", ("wrt",), ("subject_to",)),
    "maximize": _Call("maximize", "find this objective's maximiser", ("wrt",), ("subject_to",)),
    "complete_square": _Call("complete_square", "complete the square in this quadratic", ("wrt",)),
    "dual": _Call("dual", "find the dual of minimising this objective", ("wrt", "subject_to"), ("multipliers",)),
}
_LISTS = {
    "given": "a declaration, a definition or a hypothesis",
    "wrt": "a variable or an unknown",
    "subject_to": "a constraint",
    "multipliers": "the multiplier of a constraint, in their order",
}


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your own problem, in place of a topic")
    calls = group.add_mutually_exclusive_group()
    for name, call in _CALLS.items():
        calls.add_argument(_option(name), metavar="LATEX", help=call.help)
    for name, meaning in _LISTS.items():
        group.add_argument(_option(name), metavar="LATEX", action="append", help=f"{meaning}; may be repeated")


def _chosen(arguments: argparse.Namespace) -> str | None:
    return next((name for name in _CALLS if getattr(arguments, name) is not None), None)


def is_asked(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, name) is not None for name in (*_CALLS, *_LISTS))


def misuse(arguments: argparse.Namespace) -> str | None:
    name, listed = _chosen(arguments), [name for name in _LISTS if getattr(arguments, name)]
    if name is None:
        return f"{_option(listed[0])} needs a problem: one of {', '.join(map(_option, _CALLS))}"
    call = _CALLS[name]
    if strays := [other for other in listed if other not in ("given", *call.needs, *call.takes)]:
        return f"{_option(name)} takes no {_option(strays[0])}"
    if missing := [other for other in call.needs if other not in listed]:
        return f"{_option(name)} needs {_option(missing[0])} too"
    return None


def run(arguments: argparse.Namespace) -> int:
    import symsml
    from symsml.topics.pages import FORMATS

    name = _chosen(arguments)
    assert name is not None
    options = {option: values for option in _LISTS if (values := getattr(arguments, option))}
    try:
        derivation = getattr(symsml, _CALLS[name].function)(getattr(arguments, name), **options)
    except symsml.DerivationError as error:
        print(printable(f"symsml derive: {error}"), file=sys.stderr)
        return NOT_DERIVED
    print(printable(FORMATS[arguments.format].derivation(derivation, ())))
    return 0 if derivation else NOT_DERIVED
