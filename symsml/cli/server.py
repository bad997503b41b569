"""`symsml server`: the language server."""

import argparse
import os
from importlib.util import find_spec

from symsml.cli import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--jobs", metavar="N", type=positive, help="how many processes check steps (default: half the cores)")
    add("--stdio", action="store_true", help="speak on standard input and output, as it always does; editors pass this")


def run(arguments: argparse.Namespace) -> int:
    if find_spec("pygls") is None:
        arguments.error('the server needs pygls: install symsml with its extra, as in pip install ".[server]"')
    from symsml.server.features import serve

    serve(arguments.jobs or max(1, (os.cpu_count() or 1) // 2))
    return 0
