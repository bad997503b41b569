"""Expressions as people write them: products by juxtaposition, and only the brackets that leave no doubt.

A Latin letter is written `<a>`, so that `spelling` can rename it or give it a font.
"""

import re

from tests.fuzz.expressions import PLAIN, SCOPED, latex, lift

# How tightly a written form holds together. A part that is looser than its place asks for gets brackets.
OPERATOR, SUM, PRODUCT, CALL, ATOM = range(5)
# operation: (its LaTeX, its own level, the level asked of each part)
FORMS = {
    "add": ("<0> + <1>", SUM, [SUM, PRODUCT]),
    "sub": ("<0> - <1>", SUM, [SUM, PRODUCT]),
    "neg": ("-<0>", SUM, [PRODUCT]),
    "pow": ("<0>^{<1>}", CALL, [ATOM]),
    "transpose": (r"<0>^\top", CALL, [ATOM]),
    "inverse": ("<0>^{-1}", CALL, [ATOM]),
    "hadamard": (r"<0> \odot <1>", OPERATOR, [CALL, CALL]),
    "kronecker": (r"<0> \otimes <1>", OPERATOR, [CALL, CALL]),
    "sum": (r"\sum_{<l>=<1>}^{<2>} <0>", OPERATOR, [PRODUCT]),
    "product": (r"\prod_{<l>=<1>}^{<2>} <0>", OPERATOR, [CALL]),
    "largest": (r"\max_{<1> \le <l> \le <2>} <0>", OPERATOR, [CALL]),
    "integral": (r"\int_{<1>}^{<2>} <0> \, d<l>", OPERATOR, [PRODUCT]),
    "limit": (r"\lim_{<l> \to \infty} <0>", OPERATOR, [CALL]),
    "minimum": (r"\min_{<l>} <0>", OPERATOR, [CALL]),
    "derivative": (r"\frac{\partial}{\partial <l>} <0>", OPERATOR, [ATOM]),
}
# Written as a partial derivative, a gradient would depend on the reader's layout convention.
GRADIENT = (r"\nabla_{<l>} <0>", OPERATOR, [ATOM])
ATOMS = ("symbol", "member", "abs", "norm", "norm1", "frobenius", "blocks")
# A bracket after a digit, a transpose, a matrix or its inverse starts a factor and not an argument.
NEVER_CALLED = re.compile(r"(\d|\\top|<[ABWSMQRU]>(\^\{-1\})?)$")


def typeset(node, at_least=OPERATOR):
    text, level = _form(node)
    return text if level >= at_least else rf"\left({text}\right)"


def _form(node):
    if node.operation == "number" and node.label < 0:
        return _form(-lift(-node.label))
    if node.operation == "number":
        return latex(node), ATOM if node.label.denominator == 1 else CALL
    if node.operation == "mul":
        return _product(*node.parts), PRODUCT
    if node.operation == "derivative" and node.label in ("w", "W"):
        template, level, asked = GRADIENT
    elif node.operation in FORMS:
        template, level, asked = FORMS[node.operation]
    else:
        template, level, asked = (PLAIN | SCOPED)[node.operation][0], ATOM if node.operation in ATOMS else CALL, []
    label = str(node.label)
    text = template.replace("<l>", f"<{label}>" if len(label) == 1 else label)
    for place, part in enumerate(node.parts):
        text = text.replace(f"<{place}>", typeset(part, asked[place] if place < len(asked) else OPERATOR))
    return text, level


def _product(left, right):
    first, second = typeset(left, CALL if _may_be_inner_product(left) else PRODUCT), typeset(right, CALL)
    joins_digits = second[0].isdigit() or (second.startswith(r"\frac") and first[-1].isdigit())
    may_be_call = second.startswith(r"\left(") and not NEVER_CALLED.search(first)
    return rf"{first} \cdot {second}" if joins_digits or may_be_call else f"{first} {second}"


def _may_be_inner_product(node):
    """Such a factor keeps its brackets, since the shapes in `u^T v A` don't fit."""
    return node.operation == "mul" and any(part.label in tuple("uvw") for part in node.parts[1].walk())
