"""The ways in which a macro takes its arguments: `\\def`'s parameter text, and xparse's letters."""

from collections.abc import Iterator

from symsml.formats.macros.meanings import (
    FALSE,
    NO_VALUE,
    TRUE,
    MacroError,
    Parameter,
    braced,
    name_in,
    placed,
    separated,
    significant,
    unbraced,
    written,
)
from symsml.formats.macros.reading import Reader
from symsml.formats.tokens import Token, Tokens, argument_at


def from_parameter_text(tokens: Tokens) -> tuple[Parameter, ...]:
    """The parameters of `\\def\\pair(#1,#2)`."""
    runs: list[list[str]] = [[]]
    texts = (token.text for token in significant(tokens))
    for text in texts:
        if text != "#":
            runs[-1].append(text)
        elif next(texts, None):
            runs.append([])
        elif len(runs) > 1 and not runs[-1]:
            return (*from_parameter_text(tokens[:-3]), Parameter("l"))
    literal = tuple(text for text in runs[0] if text != " ")
    delimited = [Parameter("u", tuple(run)) if run else Parameter("m") for run in runs[1:]]
    return (Parameter("=", literal, kept=False), *delimited) if literal else tuple(delimited)


def from_letters(tokens: Tokens, environment: str = "") -> tuple[Parameter, ...]:
    """The parameters of `\\NewDocumentCommand`, such as `s O{2} m`. In the built-in tables, `-` drops an argument."""
    parameters: list[Parameter] = []
    parts = _parts(tokens)
    kept, split = True, None
    for part in parts:
        letter = name_in(part)
        if letter == "-":
            kept = False
        elif letter == ">":
            split = _processor(next(parts, ()))
        elif letter not in ("+", "!"):
            parameters += [each._replace(kept=kept, split=split) for each in _lettered(letter, parts, environment)]
            kept, split = True, None
    return tuple(parameters)


def _parts(tokens: Tokens) -> Iterator[Tokens]:
    solid = tuple(token for token in tokens if token.text[0] != "%")
    index = 0
    while True:
        part, index = argument_at(solid, index)
        if index > len(solid):
            return
        yield part


def _processor(tokens: Tokens) -> tuple[int, str] | None:
    match [name_in(part) for part in _parts(tokens)]:
        case ["\\SplitArgument", count, sign] if len(count) == 1 and count in "123456789":
            return int(count), sign
        case ["\\SplitList", sign]:
            return 0, sign
        case ["\\TrimSpaces"]:
            return None
    raise MacroError(f"the argument processor {name_in(tokens)} is not known")


def _lettered(letter: str, parts: Iterator[Tokens], environment: str) -> list[Parameter]:
    def signs(count: int) -> tuple[str, ...]:
        return tuple(name_in(next(parts, ())) for _ in range(count))

    def default() -> Tokens | None:
        return next(parts, ()) if letter.isupper() else None

    match letter:
        case "m" | "l" | "v":
            return [Parameter(letter)]
        case "s" | "t":
            return [Parameter("t", ("*",) if letter == "s" else signs(1))]
        case "o" | "O":
            return [Parameter("d", ("[", "]"), default())]
        case "d" | "D" | "r" | "R":
            return [Parameter("d", signs(2), default())]
        case "g" | "G":
            return [Parameter("g", default=default())]
        case "u":
            return [Parameter("u", tuple(token.text for token in significant(next(parts, ()))) or (" ",))]
        case "b":
            return [Parameter("b", (f"\\begin{{{environment}}}", f"\\end{{{environment}}}"))]
        case "e" | "E":
            marks = [name_in(part) for part in _parts(next(parts, ()))]
            defaults = _parts(default() or ())
            return [Parameter("e", (mark, *marks), next(defaults, None)) for mark in marks]
    raise MacroError(f"the kind of argument {letter} is not known")


def read_arguments(reader: Reader, parameters: tuple[Parameter, ...], call: Token) -> list[Tokens]:
    """If one can't be read, those before it are put back."""
    arguments: list[Tokens] = []
    scripts: dict[str, Tokens] = {}
    for parameter in parameters:
        try:
            value = _read(reader, parameter, call, scripts)
        except MacroError:
            reader.push(*[braced(argument, call) for argument in arguments])
            raise
        if not parameter.kept:
            continue
        if value is None:
            value = written(NO_VALUE, call) if parameter.default is None else placed(parameter.default, call)
        elif parameter.split:
            pieces = separated(value, parameter.split[1])
            pieces += [written(NO_VALUE, call)] * (parameter.split[0] + 1 - len(pieces))
            value = tuple(token for piece in pieces for token in braced(piece, call))
        arguments.append(value)
    return arguments


def _read(reader: Reader, parameter: Parameter, call: Token, scripts: dict[str, Tokens]) -> Tokens | None:
    """None for an argument that was left out. `scripts` holds those of `e`, which may come in any order."""
    signs = parameter.signs
    match parameter.kind:
        case "m":
            return reader.argument()
        case "[":
            option = reader.option()
            return option and unbraced(option)
        case "t":
            return written(TRUE if reader.accept(signs[0]) else FALSE, call)
        case "d" if reader.peek() == signs[0]:
            return reader.until(signs[1], opener=reader.required(), nesting=signs[0])
        case "g" if reader.peek() == "{":
            return reader.argument()
        case "e":
            while (mark := reader.peek()) in signs and mark not in scripts:
                reader.solid()
                scripts[mark] = reader.argument()
            return scripts.get(signs[0])
        case "u":
            if first := reader.solid():
                reader.push([first])
            return unbraced(reader.until(*signs))
        case "l":
            before = reader.until("{")
            reader.push(written("{", call))
            return before
        case "b":
            body = reader.until(signs[1], nesting=signs[0])
            reader.push([call.spelled(signs[1])])
            return body
        case "v":
            return reader.argument() if reader.peek() == "{" else reader.until(reader.required().text)
        case "=" if not all(map(reader.accept, signs)):
            raise MacroError(f"the macro {call.text} must be followed by {''.join(signs)}")
    return None
