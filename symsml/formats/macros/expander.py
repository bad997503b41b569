"""A stream of tokens in which the author's macros are defined and expanded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NoReturn

from symsml.formats.elements import MATH_ENVIRONMENTS
from symsml.formats.macros import conditionals, definitions, glossaries, primitives
from symsml.formats.macros.drawings import drawn, is_drawing
from symsml.formats.macros.library import built_in, is_common, is_standard, standard_commands
from symsml.formats.macros.meanings import (
    ENTER,
    LEAVE,
    MAX_CALL_TOKENS,
    MAX_MACRO_DEPTH,
    Macro,
    MacroError,
    frozen,
    placed,
)
from symsml.formats.macros.reading import Reader
from symsml.formats.macros.scopes import Macros
from symsml.formats.macros.signatures import read_arguments
from symsml.formats.tokens import Token, Tokens, environment_name, tokenize, words

_EXPANDABLE = primitives.EXPANDABLE | conditionals.EXPANDABLE | glossaries.EXPANDABLE
_COMMANDS = primitives.COMMANDS | definitions.DEFINERS | definitions.ASSIGNMENTS | glossaries.COMMANDS
_UNDEFINED = words(r"\relax \undefined \@undefined")
_LOOP_TOKENS = 5000
_LONGEST_KEPT = 2000

_FORMULA_ENVIRONMENT = re.compile(
    rf"\\(begin|end)\{{({MATH_ENVIRONMENTS}|math|aligned|alignedat|gathered|split|array|[dr]?cases|[pbBvV]?matrix)\*?\}}"
)
# These may be wrapped for layout, but they stay what they are.
_STRUCTURE = words(r"""\begin \end \begin{document} \end{document} \chapter \section \subsection \subsubsection
    \paragraph \item \label \ref \eqref \input \include \usepackage \RequirePackage \documentclass \par \\ \left \right
    \tag \nonumber \notag \intertext \relax \newtheorem \spnewtheorem \declaretheorem \verb""")
_STRUCTURE_IN_STYLES = re.compile(
    r"\\(part|import|subimport|subfile|lstinline|mintinline|(begin|end)\{(\w{0,20}enum\w*|itemize|description"
    r"|[Vv]erbatim|lstlisting|minted|comment|algorithm\w*)\*?\})"
)
_DELIMITERS = words(r"\[ \] \( \)")


class Expander(Reader):
    """Reads `text[position:end]`. Definitions are carried out and left out; comments are passed on.

    As made, it reads a formula as MathJax does. The reader of a LaTeX file sets `scoped`, so that braces and
    environments are groups, tells it when it is `in_math`, and says whether the file is a style or class.
    """

    macros: Macros
    in_math: bool

    def __init__(self, text: str, macros: Macros, position: int = 0, end: int | None = None) -> None:
        super().__init__(text, macros.allowance, position, end)
        self.macros = macros
        self.expands, self.in_math, self.scoped, self.in_style = True, True, False, False
        self.conditions: list[conditionals.Condition] = []
        self.everywhere = False  # after \global
        self._supplied = self._nesting = 0
        self._outer_start = self._called_at = -1

    def __iter__(self) -> Iterator[Token]:
        return iter(self.next, None)

    def as_written(self) -> Tokens | None:
        """All the tokens of a formula at once, if it has no macro, definition or comment. This is much quicker."""
        plain = _plain_tokens(self.text) if len(self.text) <= _LONGEST_KEPT else None
        if plain is None or any(map(self.own_macro, plain[1])):
            return None
        self.allowance.spend(len(plain[0]))
        return plain[0]

    def next(self) -> Token | None:
        while token := self.raw():
            text = token.text
            if text[0] == "\\":
                if self.expand(token) or self._carry_out(token):
                    continue
            elif text == "{" and self.scoped:
                self.macros.open_group(text)
            elif text == "}" and self.scoped:
                self.macros.close_group("{")
            return token if token.depth >= 0 else token._replace(depth=-token.depth)
        return None

    def _carry_out(self, token: Token) -> bool:
        """Do what a command does that is no macro. Tell whether it is used up."""
        text = token.text
        if command := _COMMANDS.get(text):
            command(self, token)
            return True
        if text.startswith((ENTER, LEAVE)):
            change = self.macros.open_group if text.startswith(ENTER) else self.macros.close_group
            change(text[len(ENTER) :])
            return self.in_math
        if self.scoped and text.startswith("\\begin{"):
            self.macros.open_group(environment_name(text))
        elif self.scoped and text.startswith("\\end{"):
            self.macros.close_group(environment_name(text))
        return False

    def define(self, command: Token) -> None:
        """Carry out the definition that starts with this token, which has just been read."""
        definitions.DEFINERS[command.text](self, command)

    def assign(self, name: str, macro: Macro, *, everywhere: bool = False) -> None:
        everywhere, self.everywhere = everywhere or self.everywhere, False
        if self._is_protected(name, macro):
            return
        earlier = self.macros.table.get(name)
        if earlier and (doubt := conditionals.undecided(self)) and earlier.essence != macro.essence:
            macro = macro._replace(doubt=doubt)
        self.macros.assign(name, macro, everywhere=everywhere)

    def _is_protected(self, name: str, macro: Macro) -> bool:
        """Whether the name keeps its standard meaning in spite of this definition."""
        if name in _STRUCTURE or name in definitions.DEFINERS or _FORMULA_ENVIRONMENT.fullmatch(name):
            return True
        uses_internals = any("@" in token.text for token in macro.body)
        if name in _DELIMITERS:
            commands = [token.text for token in macro.body if token.text[0] == "\\"]
            return uses_internals or not all(self.is_defined(c) or _FORMULA_ENVIRONMENT.match(c) for c in commands)
        if macro.alias and name in standard_commands():
            return uses_internals
        if not self.in_style:
            return False
        if name in _EXPANDABLE or name in _COMMANDS:
            return True
        if name.endswith("ref") or is_common(name):
            return uses_internals
        return bool(_STRUCTURE_IN_STYLES.fullmatch(name)) or (is_standard(name) and self.is_built_in(name))

    def is_built_in(self, name: str) -> bool:
        return name in _EXPANDABLE or name in _COMMANDS or built_in(name, in_math=False) is not None

    def is_defined(self, name: str) -> bool:
        if macro := self.macros.table.get(name):
            return not macro.expired and not _is_undefined(macro)
        known = name in _EXPANDABLE or name in _COMMANDS or name in _STRUCTURE or is_standard(name)
        return known and name not in _UNDEFINED

    def own_macro(self, token: Token) -> Macro | None:
        """What the document, or a package that it loads, has made of this token."""
        if token.depth < 0:
            return None
        text, table = token.text, self.macros.table
        if text in table or text[-1] != "}" or _FORMULA_ENVIRONMENT.match(text):
            return table.get(text)
        # To LaTeX, an environment is the two commands \name and \endname.
        edge, _, name = text[:-1].partition("{")
        if "\\" + name not in table or _STRUCTURE_IN_STYLES.fullmatch(text) or self.is_built_in(f"\\begin{{{name}}}"):
            return None
        if name == "document" or _is_undefined(table["\\" + name]):
            return None
        return table["\\" + name] if edge == "\\begin" else table.get("\\end" + name, Macro(()))

    def expand(self, token: Token, *, robust: bool = True) -> bool:
        """Put in its place what a token, which has just been read, expands to. Tell whether it does expand."""
        macro = self.own_macro(token)
        if macro is None:
            if primitive := _EXPANDABLE.get(token.text):
                with self.nested():
                    return primitive(self, token) is not False
            macro = built_in(token.text, in_math=self.in_math)
            if macro is None:
                return token.text.startswith("\\if") and conditionals.open_unknown(self, token)
            if self.in_math and is_common(token.text) and not self._has_arguments(macro):
                return False
        elif macro.alias:
            return self._expand_alias(token, macro)
        elif not self.expands:
            return False
        if macro.robust and not robust:
            return False
        self._call(token, macro)
        return True

    def _has_arguments(self, macro: Macro) -> bool:
        """A package's command that comes without the arguments it needs is some other macro, which is not at hand."""
        needs_one = any(parameter.kind == "m" for parameter in macro.parameters)
        return not needs_one or self.peek() in ("{", "[", "<", "*")

    def _expand_alias(self, token: Token, macro: Macro) -> bool:
        if _is_undefined(macro) and token.depth == 0:
            return False  # The name was cleared for a package that is not at hand.
        if macro.doubt and macro.body[0].text in ("\\iftrue", "\\iffalse"):
            conditionals.open_condition(self, token, None)
        else:
            self._refuse_doubt(token, macro)
            self.push(placed(macro.body, token))
        return True

    def _refuse_doubt(self, call: Token, macro: Macro) -> None:
        if macro.doubt and self.in_math:
            raise MacroError(f"the macro {call.text} depends on {macro.doubt}, whose value is not known")

    def _call(self, call: Token, macro: Macro) -> None:
        if call.depth == 0 and call.start > self._outer_start:
            self._outer_start, self._supplied = call.start, 0
        if abs(call.depth) >= MAX_MACRO_DEPTH:
            self._abandon(call, f"the macro {call.text} calls itself, or macros nest more than {MAX_MACRO_DEPTH} deep")
        self._refuse_doubt(call, macro)
        try:
            arguments = read_arguments(self, macro.parameters, call) if macro.arity or macro.signature else []
        except MacroError:
            if call.depth and not self.in_math:
                return  # Layout that was misread loses nothing: the arguments stay to be read as text.
            raise
        depth = abs(call.depth) + 1
        # A loop that works its way through a list in the file does not nest.
        if self.position > self._called_at and self._supplied < _LOOP_TOKENS and not self.in_math:
            depth = min(depth, 2)
        self._called_at = self.position
        if self.in_math and call.text[-1] != "}" and is_drawing(self, call, macro):
            self.push(drawn(self, call, macro, arguments))
            return
        result = self._substituted(call, placed(macro.body, call, depth), arguments)
        if call.text.startswith("\\begin{"):
            result.insert(0, frozen(call.spelled(ENTER + environment_name(call.text))))
        elif call.text.startswith("\\end{"):
            result.append(frozen(call.spelled(LEAVE + environment_name(call.text))))
        self._supplied += len(result) + 1
        self.allowance.spend(1)
        self.push(result)

    def _substituted(self, call: Token, body: Tokens, arguments: list[Tokens]) -> list[Token]:
        result: list[Token] = []
        tokens = iter(body)
        for token in tokens:
            number = next(tokens, token) if token.text == "#" else token
            if number is not token and number.text in "123456789"[: len(arguments)]:
                result += arguments[int(number.text) - 1]
            else:
                result.append(number)
            if self._supplied + len(result) > MAX_CALL_TOKENS:
                self.allowance.spend(len(result))
                self.push(*arguments)
                self._abandon(call, f"the macro {call.text} expands to more than {MAX_CALL_TOKENS:,} tokens")
        return result

    def _abandon(self, call: Token, problem: str) -> NoReturn:
        """Drop what this call has supplied. What the author wrote after it is still read, once."""
        start = min(call.start, self._outer_start)
        self.allowance.spend(len(self.pending))
        kept = (t for t in reversed(self.pending) if (t.start < start if t.depth else t.start > self._outer_start))
        once = {(token if token.depth == 0 else index): token for index, token in enumerate(kept)}
        self.pending[:] = reversed(once.values())
        self._supplied = 0
        raise MacroError(problem)

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Around a command that reads others while it is carried out."""
        if self._nesting >= MAX_MACRO_DEPTH:
            raise MacroError(f"macros nest more than {MAX_MACRO_DEPTH} deep")
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1

    def unexpandable(self) -> Token | None:
        """The next token that is no macro. Nothing is defined on the way."""
        while (token := self.raw()) and (token.text[0] == "%" or (token.text[0] == "\\" and self.expand(token))):
            pass
        return token

    def expanded(self, tokens: Tokens) -> Tokens:
        """These tokens with their macros expanded, as by `\\edef`."""
        outer = self.pending, self.end, self.conditions
        self.pending, self.end, self.conditions = [], self.position, []
        result: list[Token] = []
        try:
            self.push(tokens)
            with self.nested():
                while token := self.raw():
                    if token.text in ("\\noexpand", "\\protect"):
                        result += filter(None, [self.solid()])
                    elif token.text == "\\unexpanded":
                        result += primitives.general_text(self)
                    elif token.text[0] != "\\" or token.text[-1] == "}" or not self.expand(token, robust=False):
                        result.append(token if token.text[0] != "\\" or self.own_macro(token) else frozen(token))
        finally:
            self.pending, self.end, self.conditions = outer
        return tuple(result)


@lru_cache(maxsize=2048)
def _plain_tokens(text: str) -> tuple[Tokens, Tokens] | None:
    """The tokens, and one of each command among them, unless the expander has a meaning of its own for one."""
    tokens = tokenize(text)
    commands = {token.text: token for token in tokens if token.text[0] in "\\%"}
    for name in commands:
        is_active = name in _EXPANDABLE or name in _COMMANDS or name.startswith(("%", "\\if", ENTER, LEAVE))
        if is_active or built_in(name, in_math=True) is not None:
            return None
    return tokens, tuple(commands.values())


def _is_undefined(macro: Macro) -> bool:
    return macro.alias and macro.body[0].text in _UNDEFINED
