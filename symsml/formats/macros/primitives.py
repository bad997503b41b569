"""The built-in commands that a table row can't express: those that steer expansion, loop, or set boxes."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from symsml.formats.macros.conditionals import undecided
from symsml.formats.macros.meanings import (
    MAX_CALL_TOKENS,
    Macro,
    MacroError,
    braced,
    frozen,
    key_values,
    name_in,
    placed,
    separated,
    significant,
    spelling,
    trimmed,
    unbraced,
    written,
)
from symsml.formats.macros.quantities import read_number, skip_length, skip_sizes
from symsml.formats.tokens import Token, Tokens, words

if TYPE_CHECKING:
    from symsml.formats.macros.expander import Expander

Primitive = Callable[["Expander", Token], object]

_LONGEST_NAME, _LONGEST_RANGE = 200, 100
_TEXT_SIZES = words(r"\tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \centering")


def _expand_after(stream: "Expander", _: Token) -> None:
    first, second = stream.required(), stream.required()
    if second.text[0] != "\\" or not stream.expand(second):
        stream.push([second])
    stream.push([first])


def _command_from_name(stream: "Expander", call: Token) -> None:
    tokens: list[Token] = [call]
    while (token := stream.unexpandable()) and token.text != "\\endcsname":
        tokens.append(token)
        if len(tokens) > _LONGEST_NAME or token.text in ("$", "\\par") or token.text.startswith("\\end{"):
            stream.push([token])
            break
    if token is None or token.text != "\\endcsname":
        raise MacroError("\\csname lacks its \\endcsname")
    name = spelling(tokens).removeprefix(call.text)
    stream.push(placed([call._replace(text="\\" + (name or "relax"), depth=0)], call))


def _environment_edge(stream: "Expander", call: Token) -> bool:
    """`\\begin` or `\\end` with a name that comes from a macro, or has signs in it."""
    if stream.peek() != "{":
        return False
    name = spelling(stream.expanded(stream.argument())).strip()
    stream.push([call.spelled(f"{call.text}{{{name}}}")])
    return True


def general_text(stream: "Expander") -> Tokens:
    """The group after a command such as `\\detokenize`, which expands what stands before the brace."""
    while (token := stream.unexpandable()) and token.text == " ":
        pass
    stream.push([token] if token else [])
    return stream.argument()


def _characters(tokens: Tokens, call: Token) -> Tokens:
    """Text that stays text. A look-alike or an escape stands for each sign that would be a command again."""
    text = spelling(tokens).translate(str.maketrans("\\{}", "＼｛｝"))
    return placed([call.spelled("\\" + sign if sign in "$%#&" else sign) for sign in text], call)


def _number(stream: "Expander", call: Token) -> None:
    number = read_number(stream)
    if number is None and stream.in_math:
        raise MacroError(f"the value after {call.text} is not known")
    if call.text == "\\number" and number is not None:
        stream.push(written(str(number), call))


def _repeat(stream: "Expander", variable: Token, values: list[Tokens], body: Tokens) -> None:
    if len(values) * (len(body) + 4) > MAX_CALL_TOKENS:
        raise MacroError(f"a loop expands to more than {MAX_CALL_TOKENS:,} tokens")
    setting = (*written("\\def", variable), variable)
    stream.push(*[(*setting, *braced(unbraced(value), variable), *body) for value in values])


def _listed(stream: "Expander", tokens: Tokens) -> Tokens:
    macro = stream.own_macro(tokens[0]) if len(tokens) == 1 else None
    return placed(macro.body, tokens[0]) if macro else tokens


def _kernel_loop(stream: "Expander", call: Token) -> None:
    """`\\@for\\x:=a,b\\do{…}`, and `\\@tfor` over single tokens."""
    variable, _ = stream.required(), stream.until(":", "=")
    items = trimmed(stream.until("\\do"))
    if call.text == "\\@for":
        values = separated(_listed(stream, unbraced(items)))
    else:
        values = [(token,) for token in items if token.text not in " {}"]
    _repeat(stream, variable, [value for value in values if value], stream.argument())


def _for_each(stream: "Expander", call: Token) -> None:
    """pgffor's loop over one variable. Any other is left unread, like the picture that it draws."""
    head = trimmed(stream.until("i", "n"))
    items = separated(_listed(stream, stream.argument()))
    if stream.peek() != "{":
        return
    body = stream.argument()
    if len(head) != 1:
        raise MacroError("a \\foreach with several variables or with options is not carried out")
    if len(items) == 3 and name_in(items[1]) == "...":
        items = [written(value, call) for value in _range(name_in(items[0]), name_in(items[2]))]
    elif any(name_in(item) == "..." for item in items):
        raise MacroError("a \\foreach with this range is not carried out")
    _repeat(stream, head[0], items, body)


def _range(first: str, last: str) -> list[str]:
    if re.fullmatch("[0-9]{1,4} [0-9]{1,4}", f"{first} {last}") and 0 <= int(last) - int(first) < _LONGEST_RANGE:
        return [str(number) for number in range(int(first), int(last) + 1)]
    if re.fullmatch("[a-z]{2}|[A-Z]{2}", first + last) and len(first) == 1:
        return [chr(code) for code in range(ord(first), ord(last) + 1)]
    raise MacroError("a \\foreach with this range is not carried out")


def _for_list(stream: "Expander", call: Token) -> None:
    handler, items = stream.argument(), separated(stream.argument())
    stream.push(*[(*handler, *braced(item, call)) for item in items if item])


def _contains(stream: "Expander", call: Token) -> None:
    """LaTeX's `\\in@`, which sets `\\ifin@`."""
    sought, whole = ("\0".join(["", *(t.text for t in significant(stream.argument())), ""]) for _ in range(2))
    stream.macros.assign("\\ifin@", Macro((frozen(call.spelled(f"\\if{sought in whole}".lower())),), alias=True))


def _box(stream: "Expander", call: Token) -> None:
    """A box that is scaled, moved or framed. In a formula, one that holds only a formula is that formula."""
    content = stream.argument()
    if not stream.in_math:
        stream.push(braced(content, call))
        return
    inner = trimmed(unbraced(trimmed(tuple(token for token in content if token.text not in _TEXT_SIZES))))
    edges = [token.text for token in inner if token.text in ("$", "\\(", "\\)")]
    if edges and inner[0].text == edges[0] and inner[-1].text == edges[-1] and _is_one_formula(inner):
        stream.push(inner[1:-1])
    elif inner and (inner[0].text == "\\ensuremath" or inner[0].text.startswith("\\begin{")):
        stream.push(inner)
    elif inner:
        stream.push([frozen(call.spelled("\\text"))], braced(content, call))


def _is_one_formula(tokens: Tokens) -> bool:
    return len(tokens) > 1 and all(len(separated(tokens[1:-1], edge)) == 1 for edge in ("$", "\\)"))


def _emphasised_equations(stream: "Expander", call: Token) -> None:
    """empheq's display. If its `left` key holds the start of an equation, the rows are that equation's cases."""
    left = key_values(stream.option() or ()).get("left", ())
    stream.argument()
    start = tuple(token for token in left if not token.text.startswith("\\empheq"))
    if any(token.text == "=" for token in start):
        opening = written(r"\def\@endempheq{\end{cases}\end{align}}\begin{align}", call)
        stream.push(opening, start, written(r"\begin{cases}", call))
    else:
        stream.push(written(r"\def\@endempheq{\end{align}}\begin{align}", call))


def _quantity(stream: "Expander", call: Token) -> None:
    """siunitx's number: `1.5e3` is 1.5 times 10 to the 3, and a comma is a decimal point."""
    tokens = tuple(t for t in stream.expanded(stream.argument()) if t.text not in (" ", "\\,", "{", "}"))
    tokens = tuple(token.spelled(".") if token.text == "," else token for token in tokens)
    mark = next((index for index, token in enumerate(tokens) if token.text in "eEdD"), None)
    if mark is not None and stream.in_math:
        mantissa = tokens[:mark]
        power = "\\times10^" if any(token.text.isdigit() for token in mantissa) else "10^"
        exponent = braced(tokens[mark + 1 :], call)
        tokens = (*written("(", call), *mantissa, *written(power, call), *exponent, *written(")", call))
    elif "(" in spelling(tokens) and stream.in_math:
        raise MacroError("a number with an uncertainty is not read")
    stream.push(tokens)


def _unit(stream: "Expander", call: Token) -> None:
    """Units convert into each other, which symsml doesn't know. So each stays an unknown command, but for per cent."""
    unit = stream.argument()
    if not stream.in_math:
        stream.push(written(" ".join(re.findall("[^\\\\{}$]+", name_in(unit))), call))
        return
    is_percent = name_in(unit) in ("\\percent", "\\%")
    stream.push(
        written("\\%", call) if is_percent else (call.spelled("\\siunit"), *braced(_characters(unit, call), call))
    )


def _derivative(stream: "Expander", call: Token) -> None:
    """`\\@derivative{sign}{orders}{function}{variables}`, with one order for each of the variables."""
    sign, orders, function = stream.argument(), separated(stream.argument()), stream.argument()
    variables = separated(stream.argument())
    if any(token.text == "=" for order in orders for token in order):
        orders = separated(key_values(_joined(orders, written(",", call))).get("order", ()))
    orders = [*orders, *[()] * len(variables)][: len(variables)]

    def power(order: Tokens) -> Tokens:
        return (*written("^", call), *braced(order, call)) if name_in(order) not in ("", "1") else ()

    each = [order or written("1", call) for order in orders]
    if all(re.fullmatch("[0-9]{1,3}", name_in(order)) for order in each):
        total = written(str(sum(int(name_in(order)) for order in each)), call)
    else:
        total = _joined(each, written("+", call))
    space = written(" ", call)
    below = [(*sign, *space, *unbraced(name), *power(order)) for name, order in zip(variables, orders, strict=True)]
    above = (*sign, *power(total), *space, *function)
    stream.push([frozen(call.spelled("\\frac"))], braced(above, call), braced(_joined(below, space), call))


def _joined(pieces: list[Tokens], joint: Tokens) -> Tokens:
    return tuple(token for piece in pieces for token in (*joint, *piece))[len(joint) :]


def _end_input(stream: "Expander", _: Token) -> None:
    """The file ends with this line."""
    line_end = stream.text.find("\n", stream.position, stream.end)
    if line_end >= 0 and not undecided(stream):
        stream.end = line_end


def _load(stream: "Expander", _: Token) -> None:
    for name in name_in(stream.argument()).split(","):
        stream.macros.load(name.strip())


def _at_begin_document(stream: "Expander", call: Token) -> None:
    if "\\@begindocumenthook" in stream.macros.table:
        stream.push(written("\\g@addto@macro\\@begindocumenthook", call))
    else:
        stream.push(stream.argument())


def _respelled(text: str) -> Primitive:
    return lambda stream, call: stream.push([call.spelled(text)])


def _skip_register(stream: "Expander", _: Token) -> None:
    """A command that sets a register or a character's code."""
    read_number(stream)
    stream.accept("=")


def _skip_setting(stream: "Expander", call: Token) -> None:
    _skip_register(stream, call)
    if stream.accept('"'):
        while re.fullmatch("[0-9A-F]", stream.peek()):
            stream.solid()
    elif stream.peek() == "b":
        skip_sizes(stream)
    elif not skip_length(stream, certain=False):
        read_number(stream)


def _space(stream: "Expander", call: Token) -> bool:
    """`\\hspace` parts words, and stays in a formula unless it is negative and so only a kern."""
    stream.accept("*")
    length = stream.argument()
    if not stream.in_math:
        stream.push(written(" ", call))
    elif not name_in(length).startswith("-"):
        stream.push(braced(length, call))
        return False
    return True


def _sized_box(stream: "Expander", call: Token) -> None:
    skip_sizes(stream)
    if stream.peek() == "{":
        _box(stream, call)


EXPANDABLE: dict[str, Primitive] = {
    "\\expandafter": _expand_after,
    "\\csname": _command_from_name,
    "\\begin": _environment_edge,
    "\\end": _environment_edge,
    "\\detokenize": lambda stream, call: stream.push(_characters(general_text(stream), call)),
    "\\string": lambda stream, call: stream.push(_characters((stream.required(),), call)),
    "\\expanded": lambda stream, _: stream.push(stream.expanded(general_text(stream))),
    "\\number": _number,
    "\\hspace": _space,
}
COMMANDS: dict[str, Primitive] = {
    **dict.fromkeys(words(r"\relax \protect \noexpand \long \outer \protected \loop \undefined"), lambda *_: None),
    "\\unexpanded": lambda stream, _: stream.push(general_text(stream)),
    "\\begingroup": lambda stream, _: stream.macros.open_group("\\begingroup"),
    "\\endgroup": lambda stream, _: stream.macros.close_group("\\begingroup"),
    "\\bgroup": _respelled("{"),
    "\\egroup": _respelled("}"),
    "\\endinput": _end_input,
    "\\ExplSyntaxOn": lambda stream, _: stream.skip_past("\\ExplSyntaxOff"),
    "\\require": _load,
    "\\AtBeginDocument": _at_begin_document,
    "\\@for": _kernel_loop,
    "\\@tfor": _kernel_loop,
    "\\foreach": _for_each,
    "\\forcsvlist": _for_list,
    "\\in@": _contains,
    **dict.fromkeys(
        words(r"\kern \mkern \hskip \vskip \mskip \raise \lower \moveleft \moveright \hglue \vglue"),
        lambda stream, _: skip_length(stream),
    ),
    **dict.fromkeys(words(r"\hrule \vrule"), lambda stream, _: skip_sizes(stream)),
    **dict.fromkeys(words(r"\vbox \vtop \hb@xt@"), _sized_box),
    "\\penalty": lambda stream, _: read_number(stream),
    "\\setbox": _skip_register,
    **dict.fromkeys(
        words(r"\catcode \mathcode \lccode \uccode \sfcode \delcode \chardef \mathchardef \advance \multiply \divide"),
        _skip_setting,
    ),
    "\\@box": _box,
    "\\@empheq": _emphasised_equations,
    "\\@quantity": _quantity,
    "\\@unit": _unit,
    "\\@derivative": _derivative,
}
