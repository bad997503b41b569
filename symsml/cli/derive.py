"""`symsml derive`: the checked derivations of a topic."""

import argparse

from symsml.topics import TOPICS, example


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("topic", nargs="?", choices=list(TOPICS), metavar="TOPIC", help="without one, the topics are listed")
    add("--format", choices=["text", "latex", "markdown"], default="text", help="the output's format (default: text)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.topic is None:
        width = max(map(len, TOPICS))
        print("\n".join(f"{name:{width}}  {title}" for name, title in TOPICS.items()))
        return 0
    from symsml.topics.pages import page

    sections = example(arguments.topic)
    print(page(TOPICS[arguments.topic], sections, arguments.format), end="")
    return int(not all(part for section in sections for part in section.parts))
