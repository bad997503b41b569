"""The commands that bring in other files, and the options of packages and classes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from symsml.formats.elements import Notice
from symsml.formats.macros import Macro
from symsml.formats.macros.meanings import name_in, placed, spelling
from symsml.formats.sources import DocumentError, TooLarge
from symsml.formats.tokens import PARAGRAPH, Token, words

if TYPE_CHECKING:
    from symsml.formats.latex.scanner import Scanner

HOOK = "\\@begindocumenthook"
_LONGEST_NAME = 1000
_CLASS_OPTIONS = ""


def _text(scanner: "Scanner") -> str:
    return spelling(scanner.stream.expanded(scanner.stream.argument())).strip(' "\n')[:_LONGEST_NAME]


def _list(text: str) -> list[str]:
    return [name for part in text.replace(PARAGRAPH, "").split(",") if (name := part.strip())]


def _file_name(scanner: "Scanner") -> str:
    stream = scanner.stream
    if stream.peek() == "{":
        return _text(scanner)
    name, token = "", stream.solid()
    stream.push([token] if token else [])
    while len(name) < _LONGEST_NAME and (token := stream.unexpandable()) and token.text != " ":
        if token.text[0] in "\\}$":
            stream.push([token])
            break
        name += token.text
    return name.strip('"')


def _folders(scanner: "Scanner") -> list[Path]:
    return [*scanner.folders, scanner.project.folder, Path(scanner.source.path).parent]


def _read(scanner: "Scanner", command: Token, name: str, path: Path, folders: tuple[Path, ...]) -> None:
    try:
        elements = scanner.project.include(path, scanner, folders)
    except TooLarge:
        raise
    except DocumentError as error:
        elements = [Notice.at(scanner.source, command.start, f"can't include {name}: {error}", fatal=True)]
    if path.suffix in (".sty", ".cls"):
        elements = [element for element in elements if isinstance(element, Notice) and element.fatal]
    if elements:
        scanner.output.emit(*elements)


def _include(scanner: "Scanner", command: Token, name: str, searched: list[Path], folders: tuple[Path, ...]) -> None:
    found = scanner.project.find([name + ".tex", name], searched)
    if isinstance(found, Path):
        _read(scanner, command, name, found, folders)
    elif name not in _DISTRIBUTED and "\\jobname" not in name:  # TeX writes the latter itself.
        scanner.output.emit(Notice.at(scanner.source, command.start, f"{name} {found}"))


# Files that come with TeX, and hold no mathematics.
_DISTRIBUTED = words("glyphtounicode epsf epsf.tex xy xypic insbox")


def _input(scanner: "Scanner", command: Token) -> None:
    scanner.stream.option()
    above = scanner.project.above if scanner.in_preamble else []  # Several documents may share a file of macros.
    _include(scanner, command, _file_name(scanner), [*_folders(scanner), *above], scanner.folders)


def _import(scanner: "Scanner", command: Token) -> None:
    """The folder is named from the root file, or with `sub` from the folder of the last import."""
    scanner.stream.accept("*")
    folder, name = _text(scanner), _text(scanner)
    bases = _folders(scanner) if command.text.startswith("\\sub") else _folders(scanner)[len(scanner.folders) :]
    searched = [base / folder for base in bases]
    _include(scanner, command, name, searched, (searched[0],))


def _if_exists(scanner: "Scanner", command: Token) -> None:
    """A package is taken to be installed. Any other file has to be in the project."""
    stream = scanner.stream
    name, present, absent = _text(scanner), stream.argument(), stream.argument()
    found = scanner.project.find([name + ".tex", name], _folders(scanner))
    if isinstance(found, Path) and command.text == "\\InputIfFileExists":
        _read(scanner, command, name, found, scanner.folders)
    stream.push(present if isinstance(found, Path) or name.endswith((".sty", ".cls")) else absent)


def _package(scanner: "Scanner", command: Token) -> None:
    project, is_class = scanner.project, "class" in command.text.lower()
    options = _list(name_in(scanner.stream.option() or ()))
    if command.text == "\\documentclass":
        scanner.start_preamble()
        project.options[_CLASS_OPTIONS] = options
        project.macros.table.setdefault(HOOK, Macro(()))
    for name in _list(_text(scanner)):
        stem = name.rpartition("/")[2]
        project.options.setdefault(stem, []).extend(options)
        if project.macros.load(stem):
            continue
        found = project.find_style(name + (".cls" if is_class else ".sty"), _folders(scanner))
        if isinstance(found, Path) and found.resolve() not in project.inherited:
            _read(scanner, command, name, found, scanner.folders)


def _pass_options(scanner: "Scanner", _: Token) -> None:
    options = _list(_text(scanner))
    for name in _list(_text(scanner)):
        scanner.project.options.setdefault(name, []).extend(options)


def _declare_option(scanner: "Scanner", _: Token) -> None:
    name = "*" if scanner.stream.accept("*") else _text(scanner)
    scanner.declared_options[name] = scanner.stream.argument()


def _run_options(scanner: "Scanner", command: Token) -> None:
    if command.text == "\\ExecuteOptions":
        chosen = _list(_text(scanner))
    else:
        scanner.stream.accept("*")
        options = scanner.project.options
        chosen = [*options.get(_CLASS_OPTIONS, []), *options.get(Path(scanner.source.path).stem, [])]
    declared, scanner.declared_options = scanner.declared_options, {}
    scanner.stream.push(*[placed(code, command) for name, code in declared.items() if name in chosen])
    if command.text == "\\ExecuteOptions":
        scanner.declared_options = declared


FILE_COMMANDS: dict[str, Callable[["Scanner", Token], None]] = {
    **dict.fromkeys(
        words(r"\input \include \subfile \subfileinclude \includestandalone \@input \loadglsentries"), _input
    ),
    **dict.fromkeys(words(r"\import \subimport \inputfrom \subinputfrom \includefrom \subincludefrom"), _import),
    **dict.fromkeys(words(r"\IfFileExists \InputIfFileExists"), _if_exists),
    **dict.fromkeys(
        words(
            r"\usepackage \RequirePackage \RequirePackageWithOptions \documentclass \LoadClass \LoadClassWithOptions"
        ),
        _package,
    ),
    **dict.fromkeys(words(r"\PassOptionsToPackage \PassOptionsToClass"), _pass_options),
    "\\DeclareOption": _declare_option,
    **dict.fromkeys(words(r"\ExecuteOptions \ProcessOptions"), _run_options),
}
