"""Whole processes: start-up, and how time and memory grow with the length of a document."""

import os
import subprocess
import sys
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

import symsml
from tests.benchmarks.timing import side_by_side

HEAD = r"""<!-- symsml: given X \in \mathbb{R}^{n \times d} -->
<!-- symsml: given y \in \mathbb{R}^n -->
<!-- symsml: given w \in \mathbb{R}^d -->
<!-- symsml: given Z \text{ random} -->
"""
# Five steps, one of them a definition that stays in scope.
PASSAGE = r"""
$$L_{@} := \|y - Xw\|^2 + @ \|w\|^2$$

$$\nabla_w L_{@} = 2X^\top (Xw - y) + 2 \cdot @ w = 2 (X^\top X + @ I) w - 2 X^\top y$$

$$E[(Z - @)^2] = E[Z^2] - 2 \cdot @ E[Z] + @^2 = \operatorname{Var}[Z] + (E[Z] - @)^2$$
"""


def notes(steps):
    return HEAD + "".join(PASSAGE.replace("@", str(k + 2)) for k in range(steps // 5))


def command_for(folder, steps):
    path = Path(folder) / f"notes{steps}.md"
    path.write_text(notes(steps), encoding="utf-8")
    return [sys.executable, "-m", "symsml", "check", "--strict", "--jobs", "1", str(path)]


def succeeds(command):
    return lambda: subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0


def start_up():
    # pip compiles what it installs, SymPy included, but not an editable checkout.
    compile_dir(Path(symsml.__file__).parent, quiet=1)
    with TemporaryDirectory() as folder:
        step = Path(folder) / "step.md"
        step.write_text("We expand the square: $$(a + b)^2 = a^2 + 2ab + b^2$$", encoding="utf-8")
        page = command_for(folder, 15)
        commands = [*page[:-1], str(step)], page, [sys.executable, "-c", "import sympy"]
        one, fifteen, peer = side_by_side(*map(succeeds, commands), rounds=9, clock=_children_seconds)
    yield f"processor time for a page of 1 step: {one:.2f} s, of 15 steps: {fifteen:.2f} s; import sympy {peer:.2f} s"


def _children_seconds():
    times = os.times()
    return times.children_user + times.children_system


def growth():
    before = None
    with TemporaryDirectory() as folder:
        for steps in (100, 1_000, 10_000):
            command = command_for(folder, steps)
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            seconds = usage.ru_utime + usage.ru_stime
            if status:
                raise SystemExit(f"not every one of the {steps} steps was proved")
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            ratio = f", {seconds / before:.1f} times the one before" if before else ""
            yield f"{steps} steps: {seconds:.1f} s, {megabytes:.0f} MB{ratio}"
            before = seconds
