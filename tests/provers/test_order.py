# ruff: noqa: E501
"""Each row is a textbook claim, its givens, and then false neighbours that the prover itself must refuse.

A neighbour is an edit `old => new` of the claim or of the givens. The evaluator takes no part in the proofs.
"""

import re

import pytest

from symsml.budget import Budget
from symsml.elaboration import read
from symsml.provers import METHODS, Prover
from symsml.provers.order import implied

STEPS = 250_000
X = r"X \in \mathbb{R}^{n \times d}"
XY = r"x, y \in \mathbb{R}^d"
AB = r"A, B \in \mathbb{R}^{d \times d}"
SIGMOID = r"\sigma(t) := \frac{1}{1 + e^{-t}}"
SIMPLEX = r"p_k > 0; \sum_{k=1}^K p_k = 1"
RANDOM = r"X, Y \text{ random}"
EVENTS = r"A, B, C \text{ events}"
IID = r"Z_1, \dots, Z_n \text{ i.i.d.}; \bar{Z} := \frac1n \sum_{i=1}^n Z_i"
LOGITS = r"z \in \mathbb{R}^K"
HUBER = r"\delta > 0; h(r) := \begin{cases} r^2/2 & |r| \le \delta \\ \delta (|r| - \delta/2) & \text{otherwise} \end{cases}"
PINBALL = r"\tau \in (0, 1); \rho(t) := \max(\tau t, (\tau - 1) t)"

# fmt: off
DEFINITENESS = [
    (r"X^\top X \succeq 0", X, r"\succeq => \succ"),
    (r"X^\top X + \lambda I \succ 0", rf"{X}; \lambda > 0", r"> 0 => \ge 0"),
    (r"X^\top A X \succ 0", rf"{X}; A \in \mathbb{{R}}^{{n \times n}}; A \succ 0; X \text{{ has full column rank}}", "column => row", r"A \succ 0 => A \succeq 0"),
    (r"A + B \succ 0", rf"{AB}; A \succ 0; B \succeq 0", "A + B => A - B", "A + B => A B"),
    (r"A^{-1} \succ 0", rf"{AB}; A \succ 0", r"A \succ 0 => A = A^\top"),
    (r"A^2 \succeq 0", rf"{AB}; A = A^\top", r"A = A^\top => B = B^\top", "A^2 => A^3"),
    (r"A \odot B \succeq 0", rf"{AB}; A \succeq 0; B \succeq 0", r"B \succeq 0 => B = B^\top"),
    (r"A \otimes B \succ 0", rf"{AB}; A \succ 0; B \succ 0", r"B \succ 0 => B \succeq 0"),
    (r"X^\top \operatorname{diag}(s) X \succeq 0", rf"{X}; s \in \mathbb{{R}}^n; s_i \ge 0", r"s_i \ge 0 => s_1 \ge 0"),
    (r"\sum_{i=1}^n x_i x_i^\top \succeq 0", r"x_i \in \mathbb{R}^d", r"\succeq => \succ"),
    (r"\sum_{i=1}^n c_i K_i \succ 0", r"K_i \in \mathbb{R}^{d \times d}; K_i \succ 0; c_i > 0", r"K_i \succ 0 => K_1 \succ 0"),
    (r"\operatorname{Var}(x) \succeq 0", r"x \in \mathbb{R}^d; x \text{ random}", r"\succeq => \succ"),
    (r"E[x x^\top] \succeq E[x] E[x]^\top", r"x \in \mathbb{R}^d; x \text{ random}", r"\succeq => \preceq"),
    (r"I - X (X^\top X)^{-1} X^\top \succeq 0", X, r"\succeq => \succ", "I - => I - 2"),
    (r"P \succeq 0", r"P \in \mathbb{R}^{d \times d}; P = P^\top; P^2 = P", r"P = P^\top => d \ge 1"),
    (r"I - \frac1n u u^\top \succeq 0", r"u \in \mathbb{R}^n; u_i = 1", r"\frac1n => \frac2n"),
    (r"B^{-1} \succeq A^{-1}", rf"{AB}; A \succeq B; B \succ 0", r"B \succ 0 => B = B^\top", r"\succeq A^ => \succ A^"),
    (r"(X^\top X)^{-1} \succ (X^\top X + \lambda I)^{-1}", rf"{X}; \lambda > 0", r"> 0 => \ge 0"),
    (r"P \succeq P - P H^\top (H P H^\top + R)^{-1} H P", r"P \in \mathbb{R}^{d \times d}; H \in \mathbb{R}^{m \times d}; R \in \mathbb{R}^{m \times m}; P \succeq 0; R \succ 0", r"R \succ 0 => R = R^\top"),
    (r"P - P H^\top (H P H^\top + R)^{-1} H P \succeq 0", r"P \in \mathbb{R}^{d \times d}; H \in \mathbb{R}^{m \times d}; R \in \mathbb{R}^{m \times m}; P \succeq 0; R \succ 0", r"R \succ 0 => R = R^\top"),
    (r"\begin{pmatrix} 1 & r \\ r & 1 \end{pmatrix} \succ 0", "|r| < 1", r"< 1 => \le 1", r"\\ r => \\ 0"),
    (r"\begin{pmatrix} 2 & -1 & -1 \\ -1 & 2 & -1 \\ -1 & -1 & 2 \end{pmatrix} \succeq 0", "", r"\succeq => \succ"),
    (r"\begin{pmatrix} 0 & 0 \\ 0 & a \end{pmatrix} \succeq 0", r"a \ge 0", r"a \ge 0 => a \ge -1"),
    (r"\begin{pmatrix} A & B \\ B^\top & B^\top A^{-1} B + I \end{pmatrix} \succ 0", rf"{AB}; A \succ 0", " + I => "),
    (r"D - B^\top A^{-1} B \succ 0", rf"{AB}; D \in \mathbb{{R}}^{{d \times d}}; \begin{{pmatrix}} A & B \\ B^\top & D \end{{pmatrix}} \succ 0", r"} \succ 0 => } \succeq 0"),
    (r"\nabla_w^2 (\|y - Xw\|^2 + \lambda \|w\|^2) \succ 0", rf"{X}; y \in \mathbb{{R}}^n; w \in \mathbb{{R}}^d; \lambda > 0", r"> 0 => \ge 0"),
    (r"\nabla_w^2 \sum_{i=1}^n \log(1 + e^{-y_i w^\top x_i}) \succeq 0", r"x_i \in \mathbb{R}^d; w \in \mathbb{R}^d", r"\succeq => \succ"),
    (r"\nabla_z^2 \log \sum_{k=1}^K e^{z_k} \succeq 0", LOGITS, r"\succeq => \succ"),
    (r"\nabla_z^2 \log \sum_{k=1}^K e^{z_k} \preceq \frac12 I", LOGITS, r"\frac12 => \frac13"),
    (r"\operatorname{diag}(p) - p p^\top \succeq 0", rf"p \in \mathbb{{R}}^K; {SIMPLEX}", "= 1 => = 2"),
    (r"\frac14 X^\top X \succeq X^\top \operatorname{diag}(s \odot (\mathbf{1} - s)) X", rf"{X}; s \in \mathbb{{R}}^n", r"\frac14 => \frac15"),
    (r"\|x\|^2 I \succeq x x^\top", XY, r"\succeq => \succ"),
    (r"X A X^\top \succeq X B X^\top", rf"{X}; {AB}; A \succeq B; B \succeq 0", r"\succeq X => \succ X"),
    (r"A \succeq C", rf"{AB}; C \in \mathbb{{R}}^{{d \times d}}; A \succeq B; B \succeq C", r"B \succeq C => C \succeq B"),
    (r"\det(A + B) > 0", rf"{AB}; A \succ 0; B \succeq 0", r"A \succ 0 => A \succeq 0"),
    (r"\det(A + B) \ge \det A", rf"{AB}; A \succ 0; B \succeq 0", r"\ge => >"),
    (r"\log \det A \le \operatorname{tr}(A) - d", rf"{AB}; A \succ 0", r"\le => <"),
    (r"\operatorname{tr}(B^{-1} A) - d + \log \frac{\det B}{\det A} + (x - y)^\top B^{-1} (x - y) \ge 0", rf"{AB}; {XY}; A \succ 0; B \succ 0", r"\ge => >"),
    (r"\operatorname{tr}(AB) \ge 0", rf"{AB}; A \succeq 0; B \succeq 0", r"\ge => >", r"B \succeq 0 => B = B^\top"),
    (r"x^\top A x > 0", rf"{AB}; {XY}; A \succ 0; x \ne 0", r"x \ne 0 => y \ne 0"),
    (r"x^\top A x \ge m \|x\|^2", rf"{AB}; {XY}; A \succeq m I", r"\ge m => \ge 2m"),
    (r"(x^\top A y)^2 \le (x^\top A x)(y^\top A y)", rf"{AB}; {XY}; A \succeq 0", r"A \succeq 0 => A = A^\top"),
    (r"(x^\top y)^2 \le (x^\top A x)(y^\top A^{-1} y)", rf"{AB}; {XY}; A \succ 0", r"A \succ 0 => A = A^\top"),
    (r"(tx + (1-t)y)^\top A (tx + (1-t)y) \le t x^\top A x + (1-t) y^\top A y", rf"{AB}; {XY}; A \succeq 0; t \in [0, 1]", "[0, 1] => [0, 2]"),
    (r"\frac12 x^\top A x - y^\top x \ge -\frac12 y^\top A^{-1} y", rf"{AB}; {XY}; A \succ 0", r"-\frac12 => -\frac13"),
]

ARITHMETIC = [
    (r"\frac{a + b}{2} \ge \sqrt{ab}", r"a \ge 0; b \ge 0", r"a \ge 0; b \ge 0 => ab \ge 0"),
    (r"\sqrt{a + b} \le \sqrt{a} + \sqrt{b}", r"a \ge 0; b \ge 0", r"\le => <"),
    (r"x + \frac1x \ge 2", "x > 0", r"x > 0 => x \ne 0"),
    (r"p (1 - p) \le \frac14", "", r"\le => <"),
    (r"\frac{2PR}{P + R} \le \frac{P + R}{2}", "P > 0; R > 0", "R > 0 => R < 0"),
    (r"\frac{2PR}{P + R} \ge \min(P, R)", "P > 0; R > 0", r"\min => \max"),
    (r"\big| |a| - |b| \big| \le |a - b|", "", r"\le => <"),
    (r"|\max(0, a) - \max(0, b)| \le |a - b|", "", "|a - b| => |a - b|/2"),
    (r"|1 - \eta \lambda| < 1 \iff \eta < \frac{2}{\lambda}", r"\eta > 0; \lambda > 0", r"\frac{2} => \frac{1}"),
    (r"\max(0, |r| - \epsilon) = \max(0, r - \epsilon) + \max(0, -r - \epsilon)", r"\epsilon \ge 0", r"\ge 0 => \ge -1"),
    (r"u + v \ge \max(0, |r| - \epsilon)", r"u \ge r - \epsilon; v \ge -r - \epsilon; u \ge 0; v \ge 0", r"v \ge 0 => v \ge -1"),
    (r"\max(0, r - \epsilon) \max(0, -r - \epsilon) = 0", r"\epsilon \ge 0", r"\ge 0 => \ge -1"),
    (r"\operatorname{sign}(z) \max(|z| - \lambda, 0) = \max(z - \lambda, 0) + \min(z + \lambda, 0)", r"\lambda > 0", r"z + \lambda => z - \lambda"),
    (r"\rho(ta + (1-t)b) \le t \rho(a) + (1-t) \rho(b)", rf"{PINBALL}; t \in [0, 1]", r"\max => \min"),
    (r"\rho(u) \ge 0", PINBALL, "(0, 1) => (0, 2)"),
    (r"h(u) \le u^2 / 2", HUBER, "u^2 / 2 => u^2 / 3"),
    (r"\begin{cases} 1/x & x > 0 \\ 0 & \text{otherwise} \end{cases} \ge 0", "", r"\ge 0 => > 0", r"\ge 0 => \ne 0"),
    (r"\begin{cases} \sqrt{x} & x \ge 0 \\ x & \text{otherwise} \end{cases} \le \frac{1 + |x|}{2}", "", r"\le \frac{1 + |x|}{2} => \ge 0"),
    (r"\begin{cases} x & x > 0 \\ e^x - 1 & \text{otherwise} \end{cases} > -1", "", "> -1 => > -0.9"),
    (r"x = y", r"x^2 + y^2 \le 2xy", "2xy => 3xy"),
    (r"e^x - e^y = \sin(x - y)", r"x \le y; y \le x", r"y \le x => y \le x + 1"),
    (r"x^2 = y^2 \iff |x| = |y|", "", "|x| = |y| => x = y"),
    (r"n^2 \ge n", r"n \in \mathbb{Z}", r"\mathbb{Z} => \mathbb{R}"),
    (r"x - 1 < \lfloor x \rfloor", "", "x - 1 => x - 0.9"),
    (r"x^2 + x + 1 \ne 0", "", "+ 1 => - 1"),
    (r"y s > 0 \iff \operatorname{sign}(s) = y", r"y \in \{-1, 1\}", r"> 0 => \ge 0"),
    (r"e^{\pi} > \pi^e", "", "> => <"),
    (r"(1 + 10^{-20})^{10^{20}} \approx 2.718", "", "2.718 => 2.719"),
    (r"\sigma(x) > \frac12 \iff x > 0", SIGMOID, r"x > 0 => x \ge 0"),
    (r"\sigma(x) (1 - \sigma(x)) \le \frac14", SIGMOID, r"\frac14 => \frac15"),
    (r"x < y \implies \sigma(x) < \sigma(y)", SIGMOID, r"x < y => x \le y"),
    (r"|\tanh x| < 1", "", "< 1 => < 0.99"),
    (r"\log(1 + e^x) > \max(0, x)", "", r"\max(0, x) => \max(0.1, x)"),
    (r"\log(1 + e^x) \le \max(0, x) + \log 2", "", r"\le => <"),
    (r"e^{-ys} \ge \mathbb{1}[ys \le 0]", "", r"\le 0 => \le 1"),
    (r"2 e^{-2 n \epsilon^2} \le \delta \iff n \ge \frac{\log(2 / \delta)}{2 \epsilon^2}", r"\epsilon > 0; \delta > 0", r"2 / \delta => 1 / \delta"),
    (r"\log x > 2", r"x \ge 8", r"\ge 8 => \ge 7"),
    (r"\sin x + \cos x \le \sqrt{2}", "", r"\le => <"),
    (r"-y \log p - (1 - y) \log(1 - p) \ge 0", r"y \in [0, 1]; p \in (0, 1)", "[0, 1] => [0, 2]"),
]

CALCULUS = [
    (r"1 - x \le e^{-x}", "", r"\le => <"),
    (r"e^x > 1 + x", r"x \ne 0", r"x \ne 0 => x \ne 1"),
    (r"e^x \ge 1 + x + x^2/2", r"x \ge 0", r"x \ge 0 => x \ge -1"),
    (r"e^x \le 1 + x + x^2", r"x \le 1", r"x \le 1 => x \le 2"),
    (r"e^{-x} \le 1 - x + x^2/2", r"x \ge 0", "x^2/2 => x^2/3"),
    (r"e^{-x} \le 1 - x/2", r"x \in [0, 1]", "[0, 1] => [0, 2]"),
    (r"\log(1 + x) \ge \frac{x}{1 + x}", "x > -1", r"\ge => >"),
    (r"\log(1 + x) \ge x - x^2/2", r"x \ge 0", r"x \ge 0 => x > -1"),
    (r"\log(1 + x) \ge \frac{2x}{2 + x}", r"x \ge 0", r"x \ge 0 => x > -1"),
    (r"\log(1 - x) \ge -x - x^2", r"x \in [0, 1/2]", "1/2 => 0.9"),
    (r"x \log x \ge -1/e", "x > 0", "-1/e => -1/3"),
    (r"\log x < \sqrt{x}", "x > 0", r"\sqrt{x} => \sqrt{x}/2"),
    (r"\cosh x \le e^{x^2/2}", "", "x^2/2 => x^2/3"),
    (r"\log \cosh x \le |x|", "", "|x| => |x|/2"),
    (r"|\tanh x| \le |x|", "", r"\le => <"),
    (r"|\sin x| \le |x|", "", r"\le => <"),
    (r"\sin x \ge 2x/\pi", r"x \in [0, \pi/2]", r"\pi/2] => \pi]"),
    (r"|\sigma(x) - \sigma(y)| \le |x - y| / 4", SIGMOID, "/ 4 => / 5"),
    (r"(1 + x)^n \ge 1 + nx", r"x \ge -1; n \in \mathbb{N}; n \ge 1", r"x \ge -1 => x \ge -5"),
    (r"(1 + x)^r \le 1 + rx", r"x > -1; r \in [0, 1]", "[0, 1] => [0, 2]"),
    (r"(1 - \epsilon)^m \le e^{-\epsilon m}", r"\epsilon \in [0, 1]; m > 0", "m > 0 => m < 0"),
    (r"(1 + 1/n)^n \le e", "n > 0", r"\le e => \le 2.7"),
    (r"2 \sqrt{\epsilon (1 - \epsilon)} \le e^{-2 (1/2 - \epsilon)^2}", r"\epsilon \in [0, 1]", "e^{-2 => e^{-3"),
    (r"-p \log p - (1 - p) \log(1 - p) \le \log 2", r"p \in (0, 1)", r"\le => <"),
    (r"p \log \frac{p}{q} + (1 - p) \log \frac{1 - p}{1 - q} \ge 2 (p - q)^2", r"p \in (0, 1); q \in (0, 1)", r"\ge 2 => \ge 3"),
    (r"\frac12 (\mu^2 + s^2 - 1 - \log s^2) \ge 0", "s > 0", r"\ge => >"),
    (r"\log(ta + (1-t)b) \ge t \log a + (1-t) \log b", r"t \in [0, 1]; a > 0; b > 0", r"\ge => \le"),
    (r"ab \le \frac{a^p}{p} + \frac{b^q}{q}", r"a > 0; b > 0; p > 1; q := \frac{p}{p - 1}", "p > 1 => p < 0"),
    (r"xy \le e^x + y \log y - y", "y > 0", r"\le => <"),
    (r"\sum_{k=1}^n \frac1k \le 1 + \log n", "", r"\le => <"),
    (r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 2 \sqrt{T}", "", r"2 \sqrt => \sqrt"),
]

SUMS = [
    (r"|x^\top y| \le \|x\| \|y\|", XY, r"\le => <"),
    (r"\frac{x^\top y}{\|x\| \|y\|} \ge -1", XY, "-1 => 0"),
    (r"\left(\sum_{i=1}^n a_i b_i\right)^2 \le \sum_{i=1}^n a_i^2 \sum_{j=1}^n b_j^2", "", "b_j^2 => b_j"),
    (r"\|x + y\| \le \|x\| + \|y\|", XY, r"\le => <"),
    (r"\|x - z\| \le \|x - y\| + \|y - z\|", rf"{XY}; z \in \mathbb{{R}}^d", r"\| + \| => \| - \|"),
    (r"\big| \|x\| - \|y\| \big| \le \|x - y\|", XY, r"\le => <"),
    (r"\|x + y\|^2 \le 2\|x\|^2 + 2\|y\|^2", XY, r"2\|y => \|y"),
    (r"x^\top y \le \frac{\|x\|^2}{2\eta} + \frac{\eta}{2} \|y\|^2", rf"{XY}; \eta > 0", "> 0 => < 0"),
    (r"\|x + y\|_1 \le \|x\|_1 + \|y\|_1", XY, r"\le => <"),
    (r"\|x + y\|_\infty \le \|x\|_\infty + \|y\|_\infty", XY, r"\le => ="),
    (r"\|x\|_2 \le \|x\|_1", XY, r"\le => <"),
    (r"\|x\|_\infty \le \|x\|_2", XY, r"\le => <"),
    (r"\|x\|_2 \le \sqrt{d} \|x\|_\infty", XY, r"\sqrt{d} => "),
    (r"\|x\|_1 \le d \|x\|_\infty", XY, r"\le d => \le \sqrt{d}"),
    (r"|x^\top y| \le \|x\|_1 \|y\|_\infty", XY, r"\|x\|_1 => \|x\|_2"),
    (r"\|Xx\| \le \|X\|_F \|x\|", rf"{X}; {XY}", r"\le => <"),
    (r"\|AB\|_F \le \|A\|_F \|B\|_F", AB, r"\le => <"),
    (r"\operatorname{tr}(A^\top B) \le \|A\|_F \|B\|_F", AB, r"\le => <"),
    (r"\|x + y\|^2 \le \|x\|^2 + R^2", rf"{XY}; x^\top y \le 0; \|y\| \le R", r"y \le 0 => y \le 1"),
    (r"|x^\top y| \le B R", rf"{XY}; \|x\| \le B; \|y\| \le R", "B R => B R / 2"),
    (r"\|x - y\| = 0 \iff x = y", XY, r"= 0 => \le 1"),
    (r"\|X(tx + (1-t)y) - b\|^2 \le t \|Xx - b\|^2 + (1-t) \|Xy - b\|^2", rf"{X}; {XY}; b \in \mathbb{{R}}^n; t \in [0, 1]", "[0, 1] => [0, 2]"),
    (r"\sum_{i=1}^n (a_i - c)^2 \ge \sum_{i=1}^n (a_i - m)^2", r"m := \frac1n \sum_{j=1}^n a_j", r"\frac1n => \frac2n"),
    (r"\left(\frac1n \sum_{i=1}^n a_i\right)^2 \le \frac1n \sum_{i=1}^n a_i^2", "", r"\le => <"),
    (r"\left\| \frac1n \sum_{i=1}^n x_i \right\|^2 \le \frac1n \sum_{i=1}^n \|x_i\|^2", r"x_i \in \mathbb{R}^d", r"\le => <"),
    (r"\left\| \sum_{i=1}^n x_i \right\| \le \sum_{i=1}^n \|x_i\|", r"x_i \in \mathbb{R}^d", r"\le => <"),
    (r"\left| \sum_{i=1}^n a_i \right| \le \sum_{i=1}^n |a_i|", "", r"\le => ="),
    (r"\frac1n \sum_{i=1}^n a_i \le \max_{1 \le i \le n} a_i", "", r"\frac1n => "),
    (r"\sum_{k=1}^K p_k a_k \ge \min_{1 \le k \le K} a_k", SIMPLEX, "= 1 => = 2"),
    (r"\left(\prod_{i=1}^n a_i\right)^{1/n} \le \frac1n \sum_{i=1}^n a_i", "a_i > 0", r"\le => <"),
    (r"\frac{n}{\sum_{i=1}^n 1/a_i} \le \frac1n \sum_{i=1}^n a_i", "a_i > 0", r"a_i > 0 => a_i \ne 0"),
    (r"\max_k z_k \le \log \sum_{k=1}^K e^{z_k}", LOGITS, r"\le => <"),
    (r"\frac{e^{z_j}}{\sum_{k=1}^K e^{z_k}} < 1", rf"{LOGITS}; K \ge 2", r"\ge 2 => \ge 1"),
    (r"-\sum_{k=1}^K p_k \log p_k \le \log K", SIMPLEX, r"\le => <"),
    (r"-\sum_{k=1}^K p_k \log p_k \ge 0", SIMPLEX, "= 1 => = 2"),
    (r"\sum_{k=1}^K p_k (1 - p_k) \le 1 - \frac1K", SIMPLEX, r"\le => <"),
    (r"\sum_{k=1}^K p_k^2 \le 1", SIMPLEX, r"p_k > 0 => p_k > -1"),
    (r"\log \sum_{k=1}^K a_k \ge \sum_{k=1}^K p_k \log \frac{a_k}{p_k}", f"{SIMPLEX}; a_k > 0", "= 1 => = 1/2"),
    (r"\sum_{i=1}^n a_i \log \frac{a_i}{b_i} \ge \left(\sum_{i=1}^n a_i\right) \log \frac{\sum_{i=1}^n a_i}{\sum_{i=1}^n b_i}", "a_i > 0; b_i > 0", r"\ge => >"),
    (r"\exp\left(\sum_{k=1}^K p_k a_k\right) \le \sum_{k=1}^K p_k e^{a_k}", SIMPLEX, "p_k > 0 => p_k > -1"),
    (r"\sum_{i=1}^n \mathbb{1}[m_i \le 0] \le \sum_{i=1}^n \max(0, 1 - m_i)", "", r"m_i \le 0 => m_i \le 1"),
    (r"\sum_{i=1}^n |a_i| = \sum_{i=1}^n a_i \operatorname{sign}(a_i)", "", "|a_i| => a_i"),
]

PROBABILITY = [
    (r"E[X^2] \ge E[X]^2", RANDOM, r"\ge => >"),
    (r"|E[X]| \le E[|X|]", RANDOM, r"\le => ="),
    (r"E[XY]^2 \le E[X^2] E[Y^2]", RANDOM, r"E[Y^2] => E[Y]^2"),
    (r"E[e^{tX}] \ge e^{t E[X]}", RANDOM, r"\ge => \le"),
    (r"E[1/X] \ge 1/E[X]", f"{RANDOM}; X > 0", r"X > 0 => X \ne 0"),
    (r"E[\sqrt{X}] \le \sqrt{E[X]}", rf"{RANDOM}; X \ge 0", r"\le => \ge"),
    (r"E[X \log X] \ge E[X] \log E[X]", f"{RANDOM}; X > 0", r"\ge => >"),
    (r"E[\log(1 + e^X)] \ge \log(1 + e^{E[X]})", RANDOM, r"\ge => \le"),
    (r"E[\max(X, Y)] \ge \max(E[X], E[Y])", RANDOM, r"\ge => ="),
    (r"E[X] \le E[Y]", rf"{RANDOM}; X \le Y", r"E[X] \le E[Y] => X \le E[Y]"),
    (r"E[(X - c)^2] \ge \operatorname{Var}(X)", RANDOM, r"\ge => >"),
    (r"\operatorname{Var}(X + Y) \le 2 \operatorname{Var}(X) + 2 \operatorname{Var}(Y)", RANDOM, "+ 2 => +"),
    (r"\frac{|\operatorname{Cov}(X, Y)|}{\sqrt{\operatorname{Var}(X) \operatorname{Var}(Y)}} \le 1", RANDOM, r"\le => <"),
    (r"\operatorname{Var}(E[X \mid Y]) \le \operatorname{Var}(X)", RANDOM, r"\le => \ge"),
    (r"E[\operatorname{Var}(X \mid Y)] \le \operatorname{Var}(X)", RANDOM, r"\le => \ge"),
    (r"\operatorname{Var}(X) \le \frac{(b - a)^2}{4}", rf"{RANDOM}; X \in [a, b]", "{4} => {5}"),
    (r"\operatorname{Var}(\bar{Z}) \le M^2 / n", rf"{IID}; Z_i \in [0, M]", r"\text{ i.i.d.} => \text{ random}"),
    (r"\operatorname{Var}(\bar{Z}) \le \frac{M^2}{4n}", rf"{IID}; Z_i \in [0, M]", "4n => 5n"),
    (r"\operatorname{Var}(\bar{Z}) \le \frac{M^2}{4n}", rf"{IID.replace('i.i.d.', 'independent')}; Z_i \in [0, M]", "4n => 5n"),
    (r"P(|X - E[X]| \ge k s) \le \frac{1}{k^2}", rf"{RANDOM}; \operatorname{{Var}}(X) = s^2; s > 0; k > 0", "k^2 => k^3"),
    (r"P(|X - E[X]| < t) \ge 1 - \frac{\operatorname{Var}(X)}{t^2}", f"{RANDOM}; t > 0", "t > 0 => t < 0"),
    (r"P(X - E[X] \ge t) \le \frac{\operatorname{Var}(X)}{\operatorname{Var}(X) + t^2}", f"{RANDOM}; t > 0", "t > 0 => t < 0"),
    (r"P(X \ge a) \le e^{-ta} E[e^{tX}]", f"{RANDOM}; t > 0", "t > 0 => t < 0"),
    (r"P(X \ge t) \le e^{-t^2 / (2 s^2)}", r"X \sim \mathcal{N}(0, s^2); s > 0; t > 0", "2 s^2 => s^2 / 2", "t > 0 => t < 0"),
    (r"P(\bar{Z} - E[\bar{Z}] \ge t) \le e^{-2 n t^2}", rf"{IID}; Z_i \in [0, 1]; t > 0", "[0, 1] => [0, 2]", r"\text{ i.i.d.} => \text{ random}"),
    (r"P(|\bar{Z} - \mu| \ge t) \le 2 e^{-2 n t^2 / (b - a)^2}", rf"{IID}; Z_i \in [a, b]; a < b; E[Z_i] = \mu; t > 0", "e^{-2 => e^{-9", "t > 0 => t < 0"),
    (r"E[e^{sX}] \le e^{s^2 (b - a)^2 / 8}", rf"{RANDOM}; X \in [a, b]; E[X] = 0", "/ 8 => / 9", "E[X] = 0 => E[Y] = 0"),
    (r"P(X > a) \le P(X > b)", f"{RANDOM}; a > b", "a > b => a < b"),
    (r"P(X + Y > 2t) \le P(X > t) + P(Y > t)", RANDOM, "2t => t"),
    (r"P(A \cup B \cup C) \le P(A) + P(B) + P(C)", EVENTS, r"\le => ="),
    (r"P(A \cap B) \ge P(A) + P(B) - 1", EVENTS, "- 1 => - 1/2"),
    (r"P(A \cap B) \le \min(P(A), P(B))", EVENTS, r"\min(P(A), P(B)) => P(A) P(B)"),
    (r"P(A \mid B) \le 1", EVENTS, r"\le 1 => \le P(A)"),
    (r"X > 1 \implies X^2 > 1", RANDOM, "X^2 > 1 => X E[X] > 0"),
    (r"E[|X|] \ge E[X]", RANDOM, r"E[|X|] \ge E[X] => |X| \ge E[X]"),
]

MORE_THEOREMS = [
    (r"\|b - Xx\|^2 \ge \|b - X (X^\top X)^{-1} X^\top b\|^2", rf"{X}; {XY}; b \in \mathbb{{R}}^n", r"(X^\top X) => (2 X^\top X)"),
    (r"\operatorname{diag}(W \mathbf{1}) - W \succeq 0", r"W \in \mathbb{R}^{n \times n}; W_{ij} \ge 0; W = W^\top", r"W_{ij} \ge 0 => W_{ii} \ge 0"),
    (r"I - QQ^\top \succeq 0", r"Q \in \mathbb{R}^{d \times k}; Q^\top Q = I", "= I => = 2I"),
    (r"\|Q^\top x\|^2 \le \|x\|^2", rf"{XY}; Q \in \mathbb{{R}}^{{d \times k}}; Q^\top Q = I", "= I => = 2I"),
    (r"A_{ij}^2 \le A_{ii} A_{jj}", rf"{AB}; A \succeq 0", r"\le => <"),
    (r"\sum_{i=1}^d \sum_{j=1}^d a_i a_j y_i y_j A_{ij} \ge 0", rf"{AB}; A \succeq 0", "y_j => z_j"),
    (r"\operatorname{tr}(A^2) \le \operatorname{tr}(A^\top A)", AB, r"\le => \ge"),
    (r"\operatorname{tr}(AB) \le \operatorname{tr}(A) \operatorname{tr}(B)", rf"{AB}; A \succeq 0; B \succeq 0", r"B \succeq 0 => B = B^\top"),
    (r"\operatorname{tr}(A) \operatorname{tr}(A^{-1}) \ge d^2", rf"{AB}; A \succ 0", "d^2 => d^3"),
    (r"\det A \le \prod_{i=1}^d A_{ii}", rf"{AB}; A \succ 0", r"\le => <"),
    (r"\sum_{k=1}^K |p_k - q_k| \le 2", f"{SIMPLEX}; {SIMPLEX.replace('p_', 'q_')}", r"\le 2 => \le 1"),
    (r"\sum_{k=1}^K p_k z_k - \sum_{k=1}^K p_k \log p_k \le \log \sum_{k=1}^K e^{z_k}", SIMPLEX, "= 1 => = 2"),
    (r"\max_k z_k \ge 1/K", rf"{LOGITS}; \sum_{{k=1}}^K z_k = 1", r"\ge => >"),
    (r"\max_i \min_j X_{ij} \le \min_j \max_i X_{ij}", X, r"\le => ="),
    (r"E[\max_{1 \le i \le n} Z_i] \ge \max_{1 \le i \le n} E[Z_i]", r"Z_1, \dots, Z_n \text{ random}", r"\ge => \le"),
    (r"2^n \ge n + 1", r"n \in \mathbb{Z}; n \ge 0", r"\mathbb{Z} => \mathbb{R}"),
    (r"a_n \le 2^{-n} a_0", r"a_{t+1} \le a_t / 2; n \in \mathbb{N}", r"2^{-n} => 3^{-n}", r"\mathbb{N} => \mathbb{Z}"),
    (r"ab \le \frac{a^p}{p} + \frac{b^q}{q}", r"a > 0; b > 0; p > 1; q := \frac{p}{p - 1}", "p > 1 => p < 1", "p - 1 => p - 1/2", r"\le => <"),
    (r"\det(A)^{1/d} \le \operatorname{tr}(A) / d", rf"{AB}; A \succ 0", r"\le => <", "/ d => / d^2"),
    (r"\lambda > 0", rf"{AB}; {XY}; A x = \lambda x; x \ne 0; A \succ 0", r"x \ne 0 => y \ne 0", r"\succ => \succeq", "A x => A y"),
    (r"a + b + c \ge 3 \sqrt[3]{abc}", "a > 0; b > 0; c > 0", r"\ge => >"),
    (r"(1 + 1/x)^x < e", "x > 0", "^x => ^{x + 1}"),
    (r"\det(A + B) \ge \det A + \det B", rf"{AB}; A \succeq 0; B \succeq 0", r"A \succeq 0 => A = A^\top"),
    (r"2 \log \det \frac{A + B}{2} \ge \log \det A + \log \det B", rf"{AB}; A \succ 0; B \succ 0", "{2} => {3}"),
    (r"437 a + 513 b \le \sqrt{437^2 + 513^2}", "a^2 + b^2 = 1", r"\le => <"),
    (r"H_{ii} \le 1", rf"{X}; H := X (X^\top X)^{{-1}} X^\top", r"\le => <"),
    (r"(A^{-1})_{ii} A_{ii} \ge 1", rf"{AB}; A \succ 0", r"\ge => >"),
    (r"\max(x, 0) + \log(1 + e^{-|x|}) = \log(1 + e^x)", "", "-|x| => -x"),
]
# fmt: on

ROWS = DEFINITENESS + ARITHMETIC + CALCULUS + SUMS + PROBABILITY + MORE_THEOREMS


def problem_of(claim, givens):
    return read(claim, tuple(given for given in givens.split("; ") if given))


def is_proved(claim, givens, budget):
    problem = problem_of(claim, givens)
    prover = Prover(problem.hypotheses, METHODS, budget)
    prover.assume_defined(problem.claim)
    return prover.proves(problem.claim)


def neighbour(claim, givens, edit):
    old, new = edit.split(" => ")
    whole = re.compile(re.escape(old) + "(?![a-z])" * old[-1].isalpha())
    in_claim, in_givens = whole.search(claim), whole.search(givens)
    if in_givens and not (in_claim and old.startswith("\\")):
        return claim, givens[: in_givens.start()] + new + givens[in_givens.end() :]
    return claim[: in_claim.start()] + new + claim[in_claim.end() :], givens


@pytest.mark.parametrize("row", ROWS, ids=[row[0] for row in ROWS])
def test_proves_a_claim_and_refuses_its_false_neighbours(row):
    claim, givens, *edits = row
    budget = Budget(STEPS)
    assert is_proved(claim, givens, budget)
    # Enough for the rule that proved the claim to run on the neighbour, and not for a long search after it.
    steps = (STEPS - budget.left) * 9 // 8 + 1_000
    for edit in edits:
        assert not is_proved(*neighbour(claim, givens, edit), Budget(steps)), edit


@pytest.mark.parametrize(
    ("condition", "givens"),
    [
        (r"\det(X^\top X + \lambda I) \ne 0", rf"{X}; \lambda > 0"),
        (r"\sum_{i=1}^n (a_i - \frac1n \sum_{j=1}^n a_j)^2 + \lambda > 0", r"\lambda > 0"),
        (r"\|x - y\|^2 + \lambda \ne 0", rf"{XY}; \lambda > 0"),
    ],
)
def test_a_condition_is_implied_only_with_its_strict_hypothesis(condition, givens):
    for relation, expected in ((">", True), (r"\ge", False)):
        problem = problem_of(condition, givens.replace(">", relation))
        assert implied(Prover(problem.hypotheses, METHODS, Budget(10_000)), problem.claim) is expected
