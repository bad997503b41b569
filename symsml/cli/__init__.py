"""The command line. Each subcommand is a module with `add_arguments(parser)` and `run(arguments) -> int`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from symsml.errors import ReadError
from symsml.reports.terminal import printable

# Only the module of the subcommand that is called is imported.
SUBCOMMANDS = {
    "check": "check the steps of documents, or one claim",
    "derive": "work out a problem or a topic step by step, or list the topics",
    "handbook": "write the derivations of every topic as Markdown and LaTeX",
    "server": "run the language server, which checks documents as you type in an editor",
}

WRONG_CALL, INTERRUPTED, CLOSED_PIPE = 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("expected a positive whole number")
    return int(text)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if argv is None else list(argv))
        print(end="", flush=True)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (ReadError, OSError) as error:
        if isinstance(error, OSError):
            # Python flushes standard output once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return CLOSED_PIPE
        print(printable(f"symsml: error: {error}"), file=sys.stderr)
        return WRONG_CALL
    return status


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="symsml", description="A proofreader for the mathematics of machine learning.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if argv[:1] == [name]:
            module = import_module(f"symsml.cli.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(error=subparser.error)
            return int(module.run(subparser.parse_intermixed_args(argv[1:])))
    if not parser.parse_args(argv).version:
        parser.print_help(sys.stderr)
        parser.exit(WRONG_CALL)
    from importlib.metadata import version

    print(f"symsml {version('symsml')}")
    return 0
