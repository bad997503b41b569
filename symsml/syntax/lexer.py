"""LaTeX to tokens, each with its place and in its canonical spelling."""

import re
from typing import Literal, NamedTuple

from symsml.errors import ReadError, Span
from symsml.syntax import vocabulary as known

LONGEST_FORMULA = 20_000
LONGEST_NUMBER = 400

Kind = Literal["number", "name", "operator", "words", "sign", "begin", "end", "unknown", "faulty"]

_LEXEME = re.compile(
    r"\s*(\\[A-Za-z]+|\\.|[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+|[A-Za-z]+|\.\.\.|:=|=:|[<>]=|\S)",
    re.DOTALL,
)
_BRACKET_FOLLOWS = re.compile(r"\s*(?:\\left|\\[bB]ig+l?)?\s*[(\[]")
_OPERAND_FOLLOWS = re.compile(r"(?:\s|\\[ ,])*(?:[A-Za-z0-9]|\\(?:frac|sqrt|pi|sigma|theta|lambda)\b)")
_SPACED_OPERAND = re.compile(r"(?:\s|\\[ ,])+(?:[A-Z]|\\(?:Sigma|mathbf)\b)")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]")
_SPACE = re.compile(r"(?:\\[,;:! ]|[~\s$])+")
_SWITCHED_WORD = re.compile(r"\s*\\(?:rm|sf)\s+([A-Za-z]+)\s*\}")
_KEYWORD = "|".join(map(re.escape, known.KEYWORDS))
_PHRASE = re.compile(rf"(,)?\s*(?:({_KEYWORD})(?: |$))?(.*?)(?: ?(,)? ({_KEYWORD}))?")
# The commonest signs, which have one spelling and change no neighbour.
_PLAIN_SIGNS = frozenset("()[]+-=^_")
_ENDS_CLAUSE = frozenset(["&", "\\\\", "for", "if", "and", "otherwise"])
_SUPERSCRIPTS = {"²": "2", "³": "3", "⁴": "4", "ᵀ": r"\top"}


class LimitError(ReadError):
    """The formula is too large, so no other reading would help."""


class Token(NamedTuple):
    """`gap` is the explicit space before it: 1 for a thin one, 2 for a quad."""

    kind: Kind
    text: str
    start: int
    end: int
    gap: int = 0


def tokenize(source: str, words: frozenset[str] = frozenset(), *, tolerant: bool = False) -> list[Token]:
    """`words` are runs of bare letters to take as one name. The last token is an empty sign.

    If `tolerant`, a command that no table holds is an `unknown` token, and any other error a `faulty` one.
    """
    if len(source) > LONGEST_FORMULA:
        raise LimitError(f"a formula may have at most {LONGEST_FORMULA} characters", source)
    return _Tokenizer(source, words, tolerant).run()


class _Tokenizer:
    def __init__(self, source: str, words: frozenset[str], tolerant: bool) -> None:
        self.source, self.words, self.tolerant = source, words, tolerant
        self.tokens: list[Token] = []
        self.position = self.start = self.gap = 0
        # For each open brace: the font inside it, and whether the brace is a token.
        self.groups: list[tuple[str, bool]] = [("", True)]

    def run(self) -> list[Token]:
        while match := _LEXEME.match(self.source, self.position):
            self.start, self.position = match.span(1)
            text = match[1]
            if text in _PLAIN_SIGNS:
                self.tokens.append(Token("sign", text, self.start, self.position, self.gap))
                self.gap = 0
                continue
            try:
                self.lexeme(text)
            except ReadError as error:
                if not self.tolerant or isinstance(error, LimitError):
                    raise
                self.emit("faulty", self.source[self.start : self.position])
        if len(self.groups) > 1 and not self.tolerant:
            self.start = self.position
            raise self.error("expected }")
        self.drop_punctuation()
        return [*self.tokens, Token("sign", "", len(self.source), len(self.source))]

    def error(self, problem: str) -> ReadError:
        return ReadError(problem, self.source, Span(self.start, self.position))

    def emit(self, kind: Kind, text: str) -> None:
        if kind == "end" or text in _ENDS_CLAUSE:
            self.drop_punctuation()
        self.tokens.append(Token(kind, text, self.start, self.position, self.gap))
        self.gap = 0

    def drop_punctuation(self) -> None:
        if len(self.tokens) > 1 and self.tokens[-1].text in (",", ".", ";"):
            self.tokens.pop()

    def merge(self, kind: Kind, text: str) -> None:
        last = self.tokens.pop()
        self.start, self.gap = last.start, last.gap
        self.emit(kind, text)

    @property
    def previous(self) -> str:
        return self.tokens[-1].text if self.tokens else ""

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
            self.letter(known.GREEK[text], self.groups[-1][0])
        elif text in ("{", "}"):
            self.brace(text)
        elif text in known.SIGNS or text in known.ACCENTS or text == ".":
            self.sign(known.SIGNS.get(text) or known.ACCENTS.get(text, text))
        elif text in known.MARKS:
            self.emit("name", known.MARKS[text])
        elif text in known.OPERATOR_SYMBOLS or (text[0] == "\\" and text[1:] in known.OPERATORS):
            self.operator(known.OPERATOR_SYMBOLS.get(text) or known.OPERATORS[text[1:]])
        elif text in known.THIN_SPACES or text in known.WIDE_SPACES:
            self.gap = max(self.gap, 1 + (text in known.WIDE_SPACES))
        elif text in _SUPERSCRIPTS:
            self.emit("sign", "^")
            self.emit("name" if text == "ᵀ" else "number", _SUPERSCRIPTS[text])
        elif text not in known.INVISIBLE:
            self.command(text)

    def command(self, text: str) -> None:
        if text in known.SIZES:
            delimiter = self.next_lexeme()
            delimiter = known.SIGNS.get(delimiter, delimiter)
            delimiter = known.SIDED.get(known.SIZES[text], {}).get(delimiter, delimiter)
            self.emit("sign", delimiter)
        elif text in known.SWITCHES:
            self.groups[-1] = (known.FONTS.get(text, r"\mathrm"), self.groups[-1][1])
        elif text in known.FONTS:
            self.font(known.FONTS[text])
        elif text in known.UPRIGHT or text in known.TEXT:
            self.upright(text in known.TEXT)
        elif text in (r"\begin", r"\end"):
            self.environment(text)
        elif text in (r"\overset", r"\stackrel"):
            self.labelled_relation()
        elif text == r"\prime":
            self.emit("sign", "'")
        elif text == r"\not" and (negated := {"=": r"\ne", r"\in": r"\notin"}.get(self.next_lexeme())):
            self.emit("sign", negated)
        elif self.tolerant:
            if font := self.groups[-1][0]:
                self.emit("faulty", font)
            self.emit("unknown", text)
        else:
            raise self.error(known.complaint(text))

    def sign(self, text: str) -> None:
        if text == self.previous == r"\perp":
            self.merge("sign", text)
        else:
            self.emit("sign", text)
        if text == "\\\\" and (skip := re.compile(r"\[[-0-9.]+\s*[a-z]{2}\]").match(self.source, self.position)):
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
            self.groups.append((self.groups[-1][0], True))
        elif len(self.groups) == 1:
            if not self.tolerant:
                raise self.error("this } closes nothing")
        elif not self.groups.pop()[1]:
            if self.tokens:
                self.tokens[-1] = self.tokens[-1]._replace(end=self.position)
            return
        self.emit("sign", text)

    def switched_operator(self) -> re.Match[str] | None:
        """The rest of a group such as `{\\rm Var}`, unless it is a script or an argument."""
        word = _SWITCHED_WORD.match(self.source, self.position)
        is_argument = self.previous in ("^", "_", r"\frac", r"\sqrt") or self.previous in known.ACCENTS
        return word if word and word[1] in known.OPERATORS and not is_argument else None

    def number(self, text: str) -> None:
        digits = text if text.isdigit() else re.sub(r"[^0-9.]", "", text)
        if len(digits) > LONGEST_NUMBER:
            problem = f"a number may have at most {LONGEST_NUMBER} digits"
            raise LimitError(problem, self.source, Span(self.start, self.position))
        if (digits == "1" or "." in digits) and _EXPONENT.match(self.source, self.position):
            raise self.error(r"expected a power of ten written as \times 10^{k}")
        font = self.groups[-1][0]
        if font in (r"\mathbf", r"\mathbb") and digits in ("0", "1"):
            self.emit("name", f"{font}{{{digits}}}")
        else:
            self.emit("number", digits)

    def letters(self, run: str) -> None:
        font, end = self.groups[-1][0], self.position
        if self.source[self.start - 1 : end + 1] in (" and ", " or "):
            self.emit("sign", run)
            return
        applied = len(run) > 1 and not font and _BRACKET_FOLLOWS.match(self.source, end)
        label = self.source[self.start - 2 : self.start] in ("_{", "^{") and self.source[end : end + 1] == "}"
        if (
            font == r"\mathrm"
            or run in self.words
            or run in known.BARE_WORDS
            or (run == "ln" and not label and _OPERAND_FOLLOWS.match(self.source, end))
            or (run in ("tr", "Tr", "Var") and not label and _SPACED_OPERAND.match(self.source, end))
            or (label and run in known.BARE_LABELS)
            or (applied and (run in known.BARE_FUNCTIONS or (len(run) > 3 and run[1:].islower())))
            or (applied and self.previous in (r"\sim", r"\sim_{iid}"))
        ):
            self.word(run)
            return
        for offset, letter in enumerate(run, self.start):
            self.start, self.position = offset, offset + 1
            self.letter(letter, font)

    def letter(self, letter: str, font: str) -> None:
        if letter[0] == "\\":
            font = r"\boldsymbol" if font == r"\mathbf" else ""
        name = f"{font}{{{letter}}}" if font else letter
        if name in known.OPERATOR_LETTERS:
            self.emit("operator", known.OPERATOR_LETTERS[name])
        else:
            self.emit("name", name)

    def font(self, font: str) -> None:
        """A font changes each letter in its argument, and groups nothing."""
        before = self.position
        text = self.raw_argument().strip()
        if text in known.GREEK or (len(text) == 1 and text.isascii() and text.isalpha()):
            self.letter(known.GREEK.get(text, text), font)
        elif text in ("0", "1") and font:
            self.emit("name", f"{font}{{{text}}}")
        else:
            self.position = before
            if self.next_lexeme() != "{":
                raise self.error("expected a letter or {")
            is_script = self.previous in ("^", "_")
            self.groups.append((font or self.groups[-1][0], is_script))
            if is_script:
                self.emit("sign", "{")

    def upright(self, is_text: bool) -> None:
        self.position += self.source.startswith("*", self.position)
        before = self.position
        raw = self.raw_argument()
        text = _SPACE.sub(" ", raw).strip()
        word = text.replace(" ", "")
        spaced = is_text and raw != raw.strip() and self.previous not in ("_", "^", "{")
        if not text:
            self.gap = max(self.gap, 1)
        elif word in known.OPERATORS:
            self.word(word)
        elif text.lower() in known.PROSE or text in known.KEYWORDS or spaced or (is_text and " " in text):
            self.phrase(text.lower())
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9.-]*", word):
            self.word(word)
        elif is_text:
            self.phrase(text.lower())
        else:
            self.position = before
            self.font("")

    def word(self, word: str) -> None:
        if word in known.OPERATORS:
            self.operator(known.OPERATORS[word])
        elif word in ("d", "e", "dx", "dy", "dz", "dt", "du"):
            for letter in word:
                self.emit("name", letter)
        else:
            self.emit("name", r"\top" if word == "T" else rf"\mathrm{{{word}}}")

    def phrase(self, text: str) -> None:
        match = _PHRASE.fullmatch(text)
        assert match
        for place, part in enumerate(match.groups()):
            if part and place == 2:
                self.emit("words", part.replace(".", "").strip(" ,()"))
            elif part:
                self.emit("sign", known.KEYWORDS.get(part, part))

    def environment(self, command: str) -> None:
        name = self.raw_argument()
        if command == r"\begin" and name == "array":
            self.raw_argument()
        self.emit("begin" if command == r"\begin" else "end", name)

    def labelled_relation(self) -> None:
        """A label over a relation is a reason, unless it says `iid` or `def`."""
        label = re.sub(r"\\(?:text|math)[a-z]*|[^A-Za-z]", "", self.raw_argument()).lower()
        sign = known.SIGNS.get(self.raw_argument().strip(), "")
        if known.LEVELS.get(sign) not in (known.RELATION, known.IFF, known.IMPLIES):
            raise self.error("expected a relation under the label")
        if sign == r"\sim" and label not in ("iid", "ind", "indep"):
            raise self.error(r"expected iid over \sim")
        defines = sign == "=" and label in ("def", "delta", "triangle")
        self.emit("sign", r"\sim_{iid}" if sign == r"\sim" else ":=" if defines else sign)
