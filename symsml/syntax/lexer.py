"""LaTeX to tokens, each with its place and in its canonical spelling."""

import re
import unicodedata
from decimal import Decimal
from string import ascii_letters

from symsml.errors import ReadError, Span
from symsml.patterns import deferred
from symsml.syntax import vocabulary as known
from symsml.syntax.plain_words import plain_phrases
from symsml.syntax.standard_symbols import labelled, negated, relation, standard
from symsml.syntax.token_list import SCRIPT_FOLLOWS, Kind, LimitError, Token, TokenList, open_brackets

LONGEST_FORMULA = 20_000
LONGEST_NUMBER = 400
# Past this many tokens, a comma between digits is not worth the search for an open bracket.
LONGEST_ARITHMETIC = 500


_LEXEME = re.compile(
    r"\s*(\\[A-Za-z]+|\\.|[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+|[A-Za-z]+"
    r"|\.\.\.+|\.\.(?=\s*[,+])|:=|=:|[<>]=|\S)",
    re.DOTALL,
)
_BRACKET_FOLLOWS = re.compile(r"\s*(?:\\left|\\[bB]ig+l?)?\s*[(\[]")
_OPERAND_FOLLOWS = deferred(r"(?:\s|\\[ ,])*(?:[A-Za-z0-9]|\\(?:frac|sqrt|pi|sigma|theta|lambda)\b)")
_SPACED_OPERAND = deferred(r"(?:\s|\\[ ,])+(?:[A-Z]|\\(?:Sigma|mathbf)\b)")
_EXPONENT = deferred(r"[eE][-+]?[0-9]{1,3}(?![0-9]|\.[0-9])(?P<more>[A-Za-z^_])?")
# An e that is set as text, or with the sign in its braces, is not Euler's number.
_UPRIGHT_EXPONENT = deferred(
    r"\\(?:text[a-z]*\{[eE]\}|(?:text|math)[a-z]*\{[eE](?=[-+0-9]|\}\{)\}?)(?P<power>\{?[-+]?\}?[0-9]{1,3}\}?)"
)
_THOUSANDS = deferred(r"(?<![0-9],)[1-9][0-9]{0,2}(?P<groups>(?:,[0-9]{3})+)(?P<decimals>\.[0-9]+)?(?!,?[0-9])")
_ONE_LETTER = deferred(r"\s*\{\s*\\?([A-Za-z]+|[0-9])\s*\}")
_ALIGNMENT = deferred(r"\[[lcrtb]\]")
_ROW_SPACING = deferred(r"\[[-0-9.]+\s*[a-z]{2}\]")
_SPACE = deferred(r"(?:\\[,;:! ]|\\q?quad\b|[~\s])+")
_INLINE_MATH = deferred(r"(?<!\\)\$(.*?)\$|\\\((.*?)\\\)", re.DOTALL)
_DOLLAR = deferred(r"(?<!\\)\$")
_SWITCHED_WORD = re.compile(r"\s*\\(?:rm|sf)\s+([A-Za-z]+)\s*\}")
_REST_OF_WORD = deferred(r"\s*(?:\\(?:mathrm|text|textrm|operatorname)\{([a-z]+)\}|([a-z]+))")
_UPRIGHT_WORD = deferred(r"\\mathrm\{[^{}]{2,}\}")
_KEYWORD = "|".join(map(re.escape, known.KEYWORDS))
_PHRASE = deferred(rf"(,)?\s*(?:({_KEYWORD})(?: |$))?(.*?)(?: ?(,)? ({_KEYWORD}))?", re.IGNORECASE)
# The L of "L-smooth" is a symbol even where it is typed as text.
_HYPHENATED = deferred(r"\b(?:[A-Za-zμβ]|[0-9]+)(?=-(?:smooth|strongly|[Ll]ipschitz))")
# After "with", these go on to describe what stands before it.
_WITH_PARTS = deferred(r"^with (?=(?:rows|columns|shape|rate|scale)\b)")
_GREEK_CONSTANTS = {"μ": r"\mu", "β": r"\beta"}
# The commonest signs, which have one spelling and change no neighbour.
_PLAIN_SIGNS: dict[str, tuple[Kind, str]] = {sign: ("sign", sign) for sign in "()[]+-=^_"}
# The same of letters and digits, outside any font.
_PLAIN_OPERANDS: dict[str, tuple[Kind, str]] = {
    **{letter: ("name", letter) for letter in ascii_letters},
    **{written: ("name", letter) for written, letter in known.GREEK.items()},
    **{digit: ("number", digit) for digit in "0123456789"},
}


def tokenize(source: str, words: frozenset[str] = frozenset(), *, tolerant: bool = False) -> list[Token]:
    """`words` are runs of bare letters, and commands, to take as one name. The last token is an empty sign.

    If `tolerant`, a command that no table holds is an `unknown` token, an operation or relation with no meaning here
    is a `binary` one, and any other error is a `faulty` one.
    """
    if len(source) > LONGEST_FORMULA:
        raise LimitError(f"a formula may have at most {LONGEST_FORMULA} characters", source)
    return _Tokenizer(source, words, tolerant).run()


class _Tokenizer(TokenList):
    def run(self) -> list[Token]:
        # In a document, words have a place of their own outside the formulas.
        phrases = {} if self.tolerant else plain_phrases(self.source, self.words)
        for start, end in phrases.items():
            self.scan_between_words(start)
            self.start, self.position = start, end
            self.phrase(" ".join(self.source[start:end].split()))
        (self.scan_between_words if phrases else self.scan)(len(self.source))
        if len(self.groups) > 1 and not self.tolerant:
            self.start = self.position
            raise self.error("expected }")
        self.drop_punctuation()
        tokens = [token for token in self.tokens if token.text]
        return [*tokens, Token("sign", "", len(self.source), len(self.source))]

    def scan_between_words(self, end: int) -> None:
        """Among plain words, dollar signs may stand around the formulas."""
        for dollar in _DOLLAR.finditer(self.source, self.position, end):
            if dollar.start() >= self.position:
                self.scan(dollar.start())
                self.position = max(self.position, dollar.end())
        self.scan(end)

    def scan(self, end: int) -> None:
        while match := _LEXEME.match(self.source, self.position, end):
            self.start, self.position = match.span(1)
            text = match[1]
            plain = _PLAIN_SIGNS.get(text)
            if plain is None and not self.groups[-1][0] and text not in self.words:
                is_cut_short = text.isdigit() and self.source.startswith(
                    (",", "e", "E", r"\text", r"\math"), self.position
                )
                plain = None if is_cut_short else _PLAIN_OPERANDS.get(text)
            if plain:
                self.tokens.append(Token(*plain, self.start, self.position, self.gap))
                self.gap = 0
                continue
            try:
                self.lexeme(text)
            except ReadError as error:
                if not self.tolerant or isinstance(error, LimitError):
                    raise
                self.emit("faulty", self.source[self.start : self.position])

    def next_lexeme(self) -> str:
        """What TeX would take as an argument."""
        match = _LEXEME.match(self.source, self.position)
        if not match:
            raise self.error("expected an argument")
        text = match[1][0] if match[1][0].isalnum() else match[1]
        self.position = match.start(1) + len(text)
        return text

    def raw_argument(self) -> str:
        text = self.next_lexeme()
        if text != "{":
            return text
        opened, depth = self.position, 1
        while depth:
            if not _LEXEME.match(self.source, self.position):
                raise self.error("expected }")
            depth += {"{": 1, "}": -1}.get(self.next_lexeme(), 0)
        return self.source[opened : self.position - 1]

    def lexeme(self, text: str) -> None:
        if text.isascii() and text.isalpha():
            self.letters(text)
        elif text[-1] in "0123456789" and text[0] != "\\":
            self.number(text)
        elif text in known.GREEK:
            self.letter(known.GREEK[text], self.current_font)
        elif text in ("{", "}"):
            self.brace(text)
        elif text in known.SIGNS or text in known.ACCENTS:
            self.sign(known.SIGNS.get(text) or known.ACCENTS.get(text, text))
        elif text in known.MARKS or text.startswith(".."):
            self.emit("name", known.MARKS.get(text, r"\dots"))
        elif text in known.OPERATOR_SYMBOLS or (text[0] == "\\" and text[1:] in known.OPERATORS):
            self.operator(known.OPERATOR_SYMBOLS.get(text) or known.OPERATORS[text[1:]])
        elif text in known.THIN_SPACES or text in known.WIDE_SPACES:
            self.gap = max(self.gap, 2 if text in known.WIDE_SPACES else 1)
        elif text not in known.INVISIBLE:
            self.command(text)

    def command(self, text: str) -> None:
        if text in known.SIZES:
            self.delimiter(text)
        elif text in known.SWITCHES:
            self.groups[-1] = (known.FONTS.get(text, r"\mathrm"), self.groups[-1][1])
        elif text in known.FONTS:
            self.font(known.FONTS[text])
        elif text in known.UPRIGHT or text in known.TEXT:
            self.upright(text in known.TEXT)
            if text.startswith(r"\operatorname"):
                self.mark_function()
        elif text in (r"\begin", r"\end"):
            self.environment(text)
        elif text == r"\prime":
            self.emit("sign", "'")
        elif text == r"\not":
            self.related(negated(relation(following := self.next_lexeme()) or following))
        elif text in known.NAMED:
            self.word(text[1:])
            self.mark_function()
        elif text in known.INTEGRAL_SIGNS:
            for _ in range(known.INTEGRAL_SIGNS[text]):
                self.operator("int")
        elif text in (r"\%", "%") and self.tokens and self.tokens[-1].kind == "number":
            self.merge("number", format(Decimal(f"{self.previous}e-2"), "f"))
        elif text in (r"\llbracket", "⟦"):
            self.unsupported("faulty", r"\llbracket")
            self.emit("sign", "[")
        elif text in (r"\rrbracket", "⟧"):
            self.emit("sign", "]")
        elif len(text) > 1 or text.isascii() or not self.composed(text):
            self.rare(text)

    def mark_function(self) -> None:
        """Note that the word just read is set as an operator. A single letter may as well be a matrix."""
        if _UPRIGHT_WORD.fullmatch(self.previous) and self.previous not in known.UNNAMED_CONSTANTS:
            self.tokens[-1] = self.tokens[-1]._replace(is_function=self.tokens[-1].end == self.position)

    def rare(self, text: str) -> None:
        """A command or character that the vocabulary lacks."""
        symbol = standard(text)
        if symbol is None and text in self.words:
            self.undefined_name(text)
        elif symbol is None:
            self.unsupported("unknown", text)
        elif symbol.kind == "known":
            self.lexeme(symbol.spelling)
        elif symbol.kind == "name":
            self.letter(symbol.spelling, self.current_font)
        elif symbol.kind != "letter":
            self.unsupported("faulty" if symbol.kind == "other" else "binary", symbol.spelling)
        elif symbol.spelling in known.MARKS:
            self.lexeme(symbol.spelling)
        elif symbol.spelling.isdigit():
            self.number(symbol.spelling, symbol.font)
        else:
            self.letter(symbol.spelling, symbol.font)

    def undefined_name(self, command: str) -> None:
        """A command that is known only to be a symbol, or a font: then its letter is a part of its name."""
        if lettered := _ONE_LETTER.match(self.source, self.position):
            command, self.position = command + lettered[1], lettered.end()
        self.emit("name", command)

    def composed(self, character: str) -> bool:
        """Take a character that Unicode composes of others: a script, a fraction or an accented letter."""
        form = _form(character)
        plain = unicodedata.normalize("NFKD", character)
        if form in ("<super>", "<sub>"):
            while _form(self.source[self.position : self.position + 1]) == form:
                self.position += 1
            script = unicodedata.normalize("NFKD", self.source[self.start : self.position])
            self.spell(["^" if form == "<super>" else "_", "{", *re.findall(r"\d+|.", script), "}"])
        elif form == "<fraction>":
            top, _, bottom = plain.partition("⁄")
            self.spell([r"\frac", "{", top, "}", "{", bottom or "1", "}"])
        elif plain.strip("′") == "":
            self.spell(list(plain))
        elif unicodedata.combining(plain[-1]) and (accent := standard(plain[-1])) and accent.spelling in known.ACCENTS:
            self.spell(list(plain[:-1]))
            if not self.tokens or self.tokens[-1].kind != "name":
                raise self.error("expected a letter under the accent")
            self.merge("name", f"{known.ACCENTS[accent.spelling]}{{{self.previous}}}")
        else:
            return False
        return True

    def spell(self, parts: list[str]) -> None:
        """Tokens that all have the place of the characters just read."""
        for part in parts:
            if part.isdigit():
                self.emit("number", part)
            elif part.isascii() and part.isalpha():
                self.letter(r"\top" if part == "T" and "^" in parts else part, "")
            elif part in known.SIGNS:
                self.emit("sign", known.SIGNS[part])
            else:
                self.lexeme(part)

    def delimiter(self, size: str) -> None:
        """Take the bracket after `\\left`, `\\big` or their like."""
        text = self.raw_argument().strip() or "."
        if size == r"\left":
            self.lefts.append(len(self.tokens))
        spelling = symbol.spelling if (symbol := standard(text)) else text
        sign = known.SIGNS.get(spelling, spelling)
        sign = known.SIDED.get(known.SIZES[size], {}).get(sign, sign)
        if size == r"\right":
            sign = self.paired(self.lefts.pop() if self.lefts else None, sign)
        if sign in known.SIGNS or sign in (r"\left.", r"\right."):
            self.emit("sign", "" if sign == "." else sign)
        elif text in known.SIZES or not _LEXEME.fullmatch(text):
            raise self.error("expected a bracket")
        elif sign:
            self.lexeme(text)

    def related(self, sign: str) -> None:
        """Take a relation, which may be one that has no meaning here."""
        if sign in known.LEVELS:
            self.emit("sign", sign)
        else:
            self.unsupported("binary", sign)

    def stacked(self, command: str) -> None:
        """A label on a relation goes with it. On anything else, it is left to the parser."""
        before = self.position
        label, base = self.raw_argument().strip(), self.raw_argument().strip()
        if known.LEVELS.get(known.SIGNS.get(base, "")) in (known.IFF, known.IMPLIES):
            self.emit("sign", known.SIGNS[base])
        elif base and (sign := relation(base)):
            self.related(labelled(sign, label))
        else:
            self.position = before
            self.emit("sign", command)

    def sign(self, text: str) -> None:
        if text in (r"\perp", r"\mid", "\\\\") and text == self.previous:
            self.merge("sign", r"\|" if text == r"\mid" else text)
        elif text in (r"\overset", r"\underset"):
            self.stacked(text)
        elif text in (r"\cup", r"\cap") and SCRIPT_FOLLOWS.match(self.source, self.position):
            self.operator("big" + text[1:])
        else:
            self.emit("sign", text)
        if text == "\\\\" and (skip := _ROW_SPACING.match(self.source, self.position)):
            self.position = skip.end()

    def operator(self, name: str) -> None:
        if self.previous == "arg" and name in ("min", "max"):
            self.merge("operator", "arg" + name)
        else:
            self.emit("operator", name)

    def brace(self, text: str) -> None:
        if text == "{" and (word := self.switched_operator()):
            self.position = word.end()
            self.operator(known.OPERATORS[word[1]])
            return
        if text == "{":
            self.open_group(self.current_font, is_token=True)
            return
        if len(self.groups) == 1:
            if not self.tolerant:
                raise self.error("this } closes nothing")
        elif not self.groups.pop()[1]:
            if self.tokens:
                self.tokens[-1] = self.tokens[-1]._replace(end=self.position)
            return
        elif self.dissolves(place := self.braces.pop()):
            return
        else:
            self.closed = place
        self.emit("sign", text)

    def switched_operator(self) -> re.Match[str] | None:
        """The rest of a group such as `{\\rm Var}`, unless it is a script or an argument."""
        word = _SWITCHED_WORD.match(self.source, self.position)
        if not word or word[1] not in known.OPERATORS:
            return None
        is_argument = self.previous in ("^", "_", r"\frac", r"\sqrt") or self.previous in known.ACCENTS
        return None if is_argument else word

    def number(self, text: str, font: str = "") -> None:
        after = self.source[self.position : self.position + 1]
        stands_alone = after not in (",", "e", "E") or self.is_argument(len(self.tokens))
        if not stands_alone and (grouped := _THOUSANDS.match(self.source, self.start)) and self.has_thousands(grouped):
            text, self.position = grouped[0], grouped.end()
        digits = text if text.isdigit() else re.sub(r"[^0-9.]", "", text)
        if len(digits) > LONGEST_NUMBER:
            problem = f"a number may have at most {LONGEST_NUMBER} digits"
            raise LimitError(problem, self.source, Span(self.start, self.position))
        if not stands_alone and (exponent := _EXPONENT.match(self.source, self.position)):
            digits = self.scientific(digits, exponent)
        elif (upright := _UPRIGHT_EXPONENT.match(self.source, self.position)) and not self.is_argument(
            len(self.tokens)
        ):
            self.position = upright.end() - (upright[0].count("}") - upright[0].count("{"))
            digits = format(Decimal(f"{digits}e{upright['power'].replace('{', '').replace('}', '')}"), "f")
        if not font and self.groups[-1][0]:
            is_numerator = [token.text for token in self.tokens[-2:]] == [r"\frac", "{"] or self.previous == r"\frac"
            font = "" if is_numerator else self.current_font
        if font in (r"\mathbf", r"\mathbb") and digits in ("0", "1"):
            self.emit("name", f"{font}{{{digits}}}")
        else:
            self.emit("number", digits)

    def has_thousands(self, number: re.Match[str]) -> bool:
        """Whether the commas in `1,200` can mark neither a list nor, as in `3,141`, decimals."""
        if ",0" in number[0] and (number[0].endswith("0") or number[0].count(",") > 1):
            return True
        if len(self.tokens) > LONGEST_ARITHMETIC:
            return False
        in_script = any(place and self.tokens[place - 1].text in ("_", "^") for place in self.braces)
        if in_script or open_brackets(self.tokens) or self.source.startswith(",", number.end()):
            return False
        if number[0].count(",") > 1:
            return number[0].index(",") < 3
        return bool(number["decimals"]) or number[0].endswith("0")

    def scientific(self, digits: str, exponent: re.Match[str]) -> str:
        """The digits of a number such as `1e-5`. In `2e-3` the letter may as well be Euler's number."""
        is_mantissa = digits == "1" or "." in digits
        if exponent["more"] and not is_mantissa:
            return digits
        self.position = exponent.end()
        if exponent["more"] or (not is_mantissa and exponent[0][:-1] in ("e-", "e+")):
            raise self.error(r"expected a power of ten written as \times 10^{k}, or spaces around the sign after e")
        return format(Decimal(digits + exponent[0]), "f")

    def letters(self, run: str) -> None:
        """Take a run of bare letters as one word if its spelling or its place shows that, and otherwise one by one."""
        font, end = self.groups[-1][0], self.position
        if self.source[self.start - 1 : end + 1] in (" and ", " or "):
            self.emit("sign", run)
            return
        if (run[1:] == "log" or (run[0] == "T" and self.previous == "^")) and not font and run not in self.words:
            self.position = self.start + 1
            self.letter(run[0], font)
            return
        applied = len(run) > 1 and not font and _BRACKET_FOLLOWS.match(self.source, end)
        label = self.source[self.start - 2 : self.start] in ("_{", "^{") and self.source[end : end + 1] == "}"
        if (
            font == r"\mathrm"
            or run in self.words
            or run in known.BARE_WORDS
            or (run == "ln" and not label and _OPERAND_FOLLOWS.match(self.source, end))
            or (run in ("tr", "Tr", "Var") and not label and _SPACED_OPERAND.match(self.source, end))
            or (run in ("min", "max", "arg") and not label and self.source.startswith(("_", r"\m"), end))
            or (label and run in known.BARE_LABELS)
            or (label and not font and self.source[self.start - 2] == "_" and _is_spelled_as_label(run))
            or (not font and not label and self.previous not in ("_", "^") and _is_spelled_as_word(run))
            or (applied and (run in known.BARE_FUNCTIONS or (len(run) > 3 and run[1:].islower())))
            or (applied and self.previous in (r"\sim", r"\sim_{iid}"))
        ):
            self.word(run)
            return
        for offset, letter in enumerate(run, self.start):
            self.start, self.position = offset, offset + 1
            self.letter(letter, self.current_font)

    def letter(self, letter: str, font: str) -> None:
        if letter[0] == "\\":
            font = r"\boldsymbol" if font == r"\mathbf" else ""
        name = f"{font}{{{letter}}}" if font else letter
        if name in known.OPERATOR_LETTERS:
            self.emit("operator", known.OPERATOR_LETTERS[name])
        else:
            self.emit("name", name)

    def font(self, font: str) -> None:
        """Take the argument of a font, which changes each letter in it and groups nothing."""
        before = self.position
        text = self.raw_argument().strip()
        if (symbol := standard(text)) and symbol.kind in ("known", "name"):
            text = symbol.spelling
        if (
            (symbol and symbol.kind == "name")
            or text in known.GREEK
            or (len(text) == 1 and text.isascii() and text.isalpha())
        ):
            if not (font == r"\mathbb" and self.blackboard_moment(text)):
                self.letter(known.GREEK.get(text, text), font)
        elif font in (r"\mathbb", r"\mathbf") and self.is_operator_word(text):
            self.operator(known.OPERATORS[text])
        elif text in ("0", "1") and font:
            self.emit("name", f"{font}{{{text}}}")
        else:
            self.position = before
            if self.next_lexeme() == "{":
                self.open_group(font or self.groups[-1][0], is_token=self.previous in ("^", "_"))
            elif font and text in known.ACCENTS:
                self.emit("sign", known.ACCENTS[text])
                self.font(font)
            elif not font or text.isdigit() or text in known.MARKS or text[1:] in known.OPERATORS:
                self.position = before
            else:
                self.unsupported("faulty", font)
                self.position = before

    def is_operator_word(self, text: str) -> bool:
        """Whether letters in a font spell an operator. Two, such as Tr, may be a product unless a bracket follows."""
        is_applied = text in known.BARE_FUNCTIONS and _BRACKET_FOLLOWS.match(self.source, self.position)
        return text in known.OPERATORS and (len(text) > 2 or bool(is_applied))

    def blackboard_moment(self, initial: str) -> bool:
        """Take the rest of `\\mathbb{V}ar`, or the `\\mathbb{C}` of `\\mathbb{C}[x, y]`, as its operator."""
        rest = _REST_OF_WORD.match(self.source, self.position)
        if rest and (word := initial + (rest[1] or rest[2])) in known.MOMENTS and word in known.BARE_FUNCTIONS:
            self.position = rest.end()
        elif initial == "C" and _BRACKET_FOLLOWS.match(self.source, self.position) and self.previous != r"\in":
            word = "Cov"
        else:
            return False
        self.operator(word)
        return True

    def upright(self, is_text: bool) -> None:
        """Take the argument of `\\mathrm`, `\\text` or their like: an operator, a name, words, or mathematics."""
        self.position += self.source.startswith("*", self.position)
        before = self.position
        raw = self.raw_argument()
        if is_text and _INLINE_MATH.search(raw):
            self.words_and_formulas(self.position - 1 - len(raw), self.position - 1)
            return
        text = _SPACE.sub(" ", raw).strip()
        word = text.replace(" ", "")
        spaced = is_text and raw != raw.strip() and self.previous not in ("_", "^", "{")
        if not text:
            self.gap = max(self.gap, 1)
        elif word in known.OPERATORS or word == "d":
            self.word(word)
        elif word == "--":
            self.emit("sign", "-")
        elif text.startswith((r"\bf ", r"\rm ", r"\it ")) or (word.isascii() and not any(map(str.isalpha, word))):
            self.position = before
            self.font("")
        elif text.lower() in known.PROSE or text in known.KEYWORDS or spaced or (is_text and " " in text):
            self.phrase(text)
        elif re.fullmatch(r"[A-Za-z](?:[A-Za-z0-9.-]|\\_)*", word):
            self.word(word)
        elif is_text:
            self.phrase(text)
        else:
            self.position = before
            self.font("")

    def words_and_formulas(self, start: int, end: int) -> None:
        """Text such as `if $x > 0$`."""
        self.position = start
        for formula in (*_INLINE_MATH.finditer(self.source, start, end), None):
            self.start, self.position = self.position, formula.start() if formula else end
            self.phrase(_SPACE.sub(" ", self.source[self.start : self.position]).strip())
            if formula:
                self.position, stop = formula.span(1 if formula[0][0] == "$" else 2)
                self.scan(stop)
                self.position = max(self.position, formula.end())
        self.position = max(self.position, end + 1)

    def word(self, word: str) -> None:
        if word in known.OPERATORS:
            self.operator(known.OPERATORS[word])
        elif word in ("d", "e", "dx", "dy", "dz", "dt", "du"):
            for letter in word:
                self.emit("name", letter, r"\mathrm{d}" if letter == "d" else "")
        else:
            self.emit("name", r"\top" if word == "T" else rf"\mathrm{{{word}}}")

    def phrase(self, text: str) -> None:
        """Take prose as one token of words, with any comma or keyword such as "for" at its ends as a sign."""
        if constant := _HYPHENATED.search(text):
            self.phrase(text[: constant.start()].strip())
            letter = constant[0]
            self.emit("number" if letter.isdigit() else "name", _GREEK_CONSTANTS.get(letter, letter))
            self.phrase(text[constant.end() :])
            return
        match = _PHRASE.fullmatch(_WITH_PARTS.sub("has ", text))
        assert match
        for place, part in enumerate(match.groups()):
            if part and place == 2:
                name = part.strip(" ,.").replace(" ", "")
                self.emit("words", part.lower().replace(".", "").strip(" ,()[]{}"), rf"\mathrm{{{name}}}")
            elif part:
                self.emit("sign", known.KEYWORDS.get(part.lower(), part))

    def environment(self, command: str) -> None:
        name = self.raw_argument().removesuffix("*")
        if command == r"\begin" and (option := _ALIGNMENT.match(self.source, self.position)):
            self.position = option.end()
        if command == r"\begin" and name == "array":
            self.raw_argument()
        self.emit("begin" if command == r"\begin" else "end", name)


def _form(character: str) -> str:
    """How Unicode derives the character from plain ones, such as `<super>`."""
    return unicodedata.decomposition(character).partition(" ")[0] if len(character) == 1 else ""


def _is_spelled_as_label(run: str) -> bool:
    """Whether a script such as `full` or `data` is a word. Indices come from one stretch of the alphabet."""
    are_neighbours = ord(max(run)) - ord(min(run)) < 12
    return len(run) > 2 and run.islower() and ("o" in run or (not set(run).isdisjoint("aeu") and not are_neighbours))


def _is_spelled_as_word(run: str) -> bool:
    """Whether the letters have vowels that no product has: an o, which is no variable, or several, as "bias" does."""
    if len(run) < 4 or not run.islower():
        return False
    vowels = set(run) & set("aeiou")
    has_function = any(name in run[1:] for name in ("log", "cos", "sin", "tan", "exp"))  # as in `ncosx`
    is_alphabet = max(run) <= "h" or not vowels & set("ae")  # as in `abde` and `ijuv`
    is_word = "o" in vowels or (len(vowels) > 1 and not is_alphabet)
    if not is_word or has_function:
        return False
    return [token.kind for token in tokenize(rf"\mathrm{{{run}}}")][:1] == ["name"]  # "given" and the like are no names
