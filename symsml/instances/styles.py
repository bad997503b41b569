"""The styles in which instances are drawn: a fixed list for a witness, and random ones for the hard search."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from symsml.instances.instance import Coupling, Dependence
from symsml.instances.sampler import Style
from symsml.instances.setting import Setting

_COUPLINGS: tuple[Coupling, ...] = ("none", "none", "shared", "halved")
_MIXES = (
    *[("generic",)] * 2,
    *[("small",)] * 3,
    ("positive",),
    ("negative",),
    ("unit",),
    ("wide",),
    ("wide", "unit"),
    ("tie",),
    ("zero",),
    ("tie", "tie", "generic"),
    ("zero", "zero", "generic"),
    ("zero", "tie"),
    ("huge",),
    ("tiny",),
    ("huge", "generic"),
    ("tiny", "generic"),
    ("huge", "tiny", "small"),
    ("landmark",),
    ("landmark", "small"),
    ("irrational", "irrational", "small"),
)


def witness_styles(setting: Setting) -> Iterator[Style]:
    """Generic ones first; then those that meet thinner domains, and last the sizes 1."""
    has_samples = bool(setting.samples or setting.conflicts)
    events = sum(bool(domain.choices) for domain in setting.domains.values())
    first = Style(outcomes=2 ** min(events, 3) if events > 1 else 2 if has_samples else 3)
    if has_samples or setting.has_random_family or setting.constrains_laws:
        first = replace(first, sizes=(2, 3, 4))  # Outcomes multiply with each member.
    if setting.constrains_laws:
        first = replace(first, dependence="exchangeable", outcomes=2 if setting.has_random_family else first.outcomes)
    yield first
    if setting.constrains_laws:
        yield Style(numbers=("unit",), sizes=(2, 3), outcomes=2, mixed=True)
    yield replace(first, numbers=("positive",), sizes=(2, 3, 4), dependence="copies", outcomes=4)
    yield replace(first, numbers=("unit",), sizes=(2, 3), dependence="copies", outcomes=2)
    yield Style(sizes=(2,), outcomes=4, mirrored=True, solved=True)
    yield Style(sizes=(2,), outcomes=4, solved=True)
    for sizes in ((4, 3, 2), (2,), (3,), (2, 3, 4)):
        for numbers in ("generic", "positive", "unit", "wide", "small", "tie"):
            yield replace(first, numbers=(numbers,), sizes=sizes, dependence="copies", outcomes=max(sizes) + 1)
    for numbers in ("generic", "positive", "unit", "small", "zero"):
        yield replace(first, numbers=(numbers,), sizes=(1,))
        yield replace(first, numbers=(numbers,), sizes=(1, 2), outcomes=1)


def search_style(random: Random, setting: Setting, round_number: int, degree: int) -> Style:
    """Sizes and supports start small and grow, up to what a remainder of this degree may need."""
    largest = max(6, min(degree + 2, 10))
    if round_number < largest:
        return Style(
            sizes=(round_number + 1,),
            outcomes=2,
            degree=largest - 1,
            dependence="copies" if setting.samples else "joint",
        )
    top = min(2 + round_number // 8, largest)
    is_cheap = round_number > 16 and random.random() < 0.5  # Most failures show at the smallest sizes.
    top = 2 if is_cheap else top
    size = random.randint(1, top)
    sizes = random.choice(((size,), (1, 2, size), tuple(range(1, top + 1)), (max(1, size - 1), size)))
    if round_number % 16 == 15:
        sizes = (2, *random.choice(((8, 12), (17, 30), (100, 1000), (10**6, 10**12), (10**30,))))
    dependences: list[Dependence] = ["joint", "joint", "copies", "exchangeable"]
    if len(setting.conflicts) > 1 or any(a == b for a, b in setting.conflicts) or setting.constrains_laws:
        dependences.append("pairwise")
    if setting.conflicts or setting.samples:
        dependences.append("entangled")
    return Style(
        numbers=("generic",) if round_number < largest + 4 else random.choice(_MIXES),
        sizes=sizes,
        in_order=False,
        structured=random.choice((0, 0, 0.5, 1)),
        outcomes=2 if is_cheap else random.choice((1, 2, 2, 2, 3, 3, 4, 8, min(degree + 2, 10), top)),
        dependence=random.choice(dependences),
        coupling=random.choice(_COUPLINGS) if setting.laws else "none",
        degree=random.choice((2, 3, 5, min(degree + 2, 8))),
        mirrored=random.random() < 0.2,
        loose=random.random() < 0.1,
    )
