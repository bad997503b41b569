"""True identities and inequalities, as functions of any expressions of the right kinds.

A parameter's first letter gives its kind: a scalar (a, b, c), positive (p, q), a function of the index i (f, g) or a
positive one (r), a vector (u, v), a square matrix (A, B, C, D), a positive definite one (S, P), a smooth function of x
(h, k), or a random scalar (X, Y).
"""

from fractions import Fraction
from functools import partial

from tests.fuzz.expressions import make, symbol

exp, log, sqrt, absolute, sign, tanh, sin, cos, gamma, larger, smaller, step, delta = (
    partial(make, name)
    for name in ["exp", "log", "sqrt", "abs", "sign", "tanh", "sin", "cos", "gamma", "max", "min", "step", "delta"]
)
inv, tr, det, norm, norm1, fro, had, kron, vec, diag, blocks, E, Var, Cov = (
    partial(make, name)
    for name in [
        "inverse",
        "trace",
        "det",
        "norm",
        "norm1",
        "frobenius",
        "hadamard",
        "kronecker",
        "vec",
        "diag",
        "blocks",
        "mean",
        "variance",
        "covariance",
    ]
)
i, j, n, m, x, t, y, w, W, Q, R, U, M, V, G, H, K = map(symbol, "ijnmxtywWQRUMVGHK")
ID, ID_M, INFINITY, PI, SIGMA, ALPHA, LAMBDA = map(
    symbol, [r"I_n", r"I_m", r"\infty", r"\pi", r"\sigma", r"\alpha", r"\lambda"]
)
MU, RANDOM_X = symbol("a"), symbol("X")
HALF = Fraction(1, 2)


def member(name, index=i):
    return make("member", index, label=name)


def total(body, lower=1, upper=n, index="i"):
    return make("sum", body, lower, upper, label=index)


def product(body, lower=1, upper=n):
    return make("product", body, lower, upper, label="i")


def d(body, by="x"):
    return make("derivative", body, label=by)


def integral(body, lower, upper):
    return make("integral", body, lower, upper, label="x")


def given_x(body):
    return make("conditional", body, label="X")


def logistic(a):
    return 1 / (1 + exp(-a))


def mean(f):
    return total(f) / n


RHO, BETA, Z = member(r"\rho"), member(r"\beta"), member("Z")

SCALARS = [
    lambda a, b: ((a + b) ** 2, a**2 + 2 * a * b + b**2),
    lambda a, b, c: (a * (b - c), b * a - c * a),
    lambda a, b, p, q: (a / p + b / q, (a * q + b * p) / (p * q)),
    lambda a, b: ((a**2 - b**2) / (a - b), a + b),
    lambda a, b: (exp(a + b), exp(a) * exp(b)),
    lambda p, q: (log(p * q), log(p) + log(q)),
    lambda a, p: (log(p**a), a * log(p)),
    lambda a, b, p: ((p**a) ** b, p ** (a * b)),
    lambda a, p, q: ((p * q) ** a, p**a * q**a),
    lambda a: (sqrt(a**2), absolute(a)),
    lambda a, p: (sqrt(a**2 * p), absolute(a) * sqrt(p)),
    lambda a: (log(a**2), 2 * log(absolute(a))),
    lambda p, q: (sqrt(p) - sqrt(q), (p - q) / (sqrt(p) + sqrt(q))),
    lambda a, b: ((a * b) ** n, a**n * b**n),
    lambda a: (a ** (n + 1), a * a**n),
    lambda a: (logistic(-a), 1 - logistic(a)),
    lambda a: (tanh(a), 2 * logistic(2 * a) - 1),
    lambda a: (log(1 + exp(a)) - log(1 + exp(-a)), a),
    lambda a, b: (sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)),
    lambda p: (gamma(p + 1), p * gamma(p)),
    lambda a, b: (larger(a, b) + smaller(a, b), a + b),
    lambda a, b, p: (larger(p * a, p * b), p * larger(a, b)),
    lambda a: (absolute(a), a * sign(a)),
    lambda a: (larger(a, 0), a * step(a, 0)),
    lambda a, b: (absolute(a * b), absolute(a) * absolute(b)),
    lambda a, b: (exp(y * a + (1 - y) * b), y * exp(a) + (1 - y) * exp(b)),
    lambda f, g, a: (total(a * f + g), a * total(f) + total(g)),
    lambda f, a: (total(f + a), total(f) + n * a),
    lambda f, g: (total(f) * total(g), total(total(f * g.at("i", j), index="j"))),
    lambda f: (total((f - mean(f)) ** 2), total(f**2) - n * mean(f) ** 2),
    lambda f: (total(f.at("i", i + 1) - f), f.at("i", n + 1) - f.at("i", 1)),
    lambda f: (total(f, 0), f.at("i", 0) + total(f)),
    lambda f: (total(f, 2, n + 1), total(f.at("i", i + 1))),
    lambda f: (total(f, 1, n - 1), total(f) - f.at("i", n)),
    lambda f: (total(f), total(f.at("i", n + 1 - i))),
    lambda f: (total(f) ** 2, total(f**2) + 2 * total(total(f * f.at("i", j), 1, i - 1, "j"))),
    lambda f, g: (total(total(f * g.at("i", j), 1, i, "j")), total(total(f * g.at("i", j), j), index="j")),
    lambda f, g: (total(total(delta(i, j) * f * g.at("i", j), index="j")), total(f * g)),
    lambda a, b: (total(a * i + b * i**2), a * n * (n + 1) / 2 + b * n * (n + 1) * (2 * n + 1) / 6),
    lambda a: ((1 - a) * total(a**i, 0), 1 - a ** (n + 1)),
    lambda r: (log(product(r)), total(log(r))),
    lambda f, a: (product(a * f), a**n * product(f)),
    lambda f: (product(exp(f)), exp(total(f))),
    lambda f, a: (total(RHO * (f + a)), total(RHO * f) + a),
    lambda f: (total(RHO * (f - total(RHO * f)) ** 2), total(RHO * f**2) - total(RHO * f) ** 2),
    lambda f: (total((BETA * f - 1) ** 2), total((f - BETA) ** 2)),
    lambda r, f: (total(f * r / (1 + r)), total(f) - total(f / (1 + r))),
    lambda f, a: (log(total(exp(f))), a + log(total(exp(f - a)))),
    lambda u, v: (norm(u - v) ** 2, u.T * u - 2 * (u.T * v) + norm(v) ** 2),
    lambda u, v, A: (u.T * A * v, tr(A * v * u.T)),
    lambda A, B, C: (tr(A * B * C), tr(C * A * B)),
    lambda A: (fro(A) ** 2, tr(A.T * A)),
    lambda u, v: ((u + v).T * M * (u + v), u.T * M * u + 2 * (u.T * M * v) + v.T * M * v),
    lambda u: (norm(Q * u), norm(u)),
    lambda A: (tr(U.T * A * U * U.T * U), tr(A * U * U.T)),
    lambda A, B: (det(A * B), det(B) * det(A.T)),
    lambda A, a: (det(a * A), a**n * det(A)),
    lambda S, u, v: (det(S + u * v.T), det(S) * (1 + v.T * inv(S) * u)),
    lambda A: (det(ID + A * R * R.T), det(ID_M + R.T * A * R)),
    lambda S: (log(det(inv(S))), -log(det(S))),
    lambda S, B, C, D: (det(blocks(S, B, C, D)), det(S) * det(D - C * inv(S) * B)),
    lambda A, B: (tr(kron(A, B)), tr(A) * tr(B)),
    lambda A, B: (vec(A).T * vec(B), tr(A.T * B)),
    lambda a, p: (integral(exp(-p * x**2 + a * x), -INFINITY, INFINITY), sqrt(PI / p) * exp(a**2 / (4 * p))),
    lambda p, q: (integral(x**p * exp(-q * x), 0, INFINITY), gamma(p + 1) / q ** (p + 1)),
    lambda a, b, c: (integral(c * x**2 + exp(x), a, b), c * (b**3 - a**3) / 3 + exp(b) - exp(a)),
    lambda p, q: (integral(1 / x, p, q), log(q / p)),
    lambda a, b, p: (make("limit", (a * x + b) / (p * x + 1), label="x"), a / p),
    lambda a, p: (make("minimum", p * x**2 + a * x, label="x"), -(a**2) / (4 * p)),
]
VECTORS = [
    lambda A, u, v: (A * (u + v), A * v + A * u),
    lambda u, v: (had(u, v), diag(v) * u),
    lambda u, v: (u * v.T * u, (u.T * v) * u),
    lambda S, u: (S * (inv(S) * u), u),
    lambda u: (Q * (Q.T * u), u),
]
MATRICES = [
    lambda A, B: ((A * B).T, B.T * A.T),
    lambda A, B: ((A + B) * (A - B), A * A - A * B + B * A - B * B),
    lambda A, B: (inv(A * B), inv(B) * inv(A)),
    lambda A, B: (inv(ID + A * B) * A, A * inv(ID + B * A)),
    lambda S, P: (inv(inv(S) + inv(P)), S * inv(S + P) * P),
    lambda S, P: (inv(S) - inv(P), inv(S) * (P - S) * inv(P)),
    lambda S, u: (inv(S + u * u.T), inv(S) - inv(S) * u * u.T * inv(S) / (1 + u.T * inv(S) * u)),
    lambda S, p: (inv(S + R * R.T / p), inv(S) - inv(S) * R * inv(p * ID_M + R.T * inv(S) * R) * R.T * inv(S)),
    lambda A: (inv(Q * A * Q.T), Q * inv(A) * Q.T),
    lambda A: (A * U * U.T * U * U.T, A * U * U.T),
    lambda A, u, v: (had(A, u * v.T), diag(u) * A * diag(v)),
]
# These are whole claims: their sides can't stand inside another rule.
EQUATIONS = [
    lambda A, B, C: (vec(A * B * C), kron(C.T, A) * vec(B)),
    lambda A, B, C, D: (kron(A, B) * kron(C, D), kron(A * C, B * D)),
    lambda h, k: (d(h * k), d(h) * k + h * d(k)),
    lambda h: (d(logistic(h)), logistic(h) * (1 - logistic(h)) * d(h)),
    lambda h: (d(log(1 + h**2)), 2 * h * d(h) / (1 + h**2)),
    lambda h: (d(tanh(h)), (1 - tanh(h) ** 2) * d(h)),
    lambda h, p: (d(sqrt(p + h**2)), h * d(h) / sqrt(p + h**2)),
    lambda f, g: (d(total(log(1 + exp(f * x + g)))), total(f * logistic(f * x + g))),
    lambda A, u: (d(w.T * A * w + u.T * w, "w"), (A + A.T) * w + u),
    lambda A, u: (d(norm(A * w - u) ** 2, "w"), 2 * A.T * (A * w - u)),
    lambda S, u: (d((w - u).T * inv(S) * (w - u), "w"), 2 * inv(S) * (w - u)),
    lambda A, B: (d(tr(A * W * B * W.T), "W"), A * W * B + A.T * W * B.T),
    lambda A: (d(tr(A * inv(W)), "W"), -(inv(W) * A * inv(W)).T),
    lambda A: (d(log(det(W + A)), "W"), inv(W + A).T),
    lambda A, B: (d(inv(A + x * B)), -inv(A + x * B) * B * inv(A + x * B)),
    lambda X, a, b: (Var(a * X + b), a**2 * Var(X)),
    lambda X, Y: (Var(X + Y), Var(X) + Var(Y) + 2 * Cov(X, Y)),
    lambda X, a: (E((X - a) ** 2), Var(X) + (E(X) - a) ** 2),
    lambda h, k: (E(h.at("x", RANDOM_X) * k.at("x", V)), E(h.at("x", RANDOM_X)) * E(k.at("x", V))),
    lambda X: (Var(X), E(given_x(X**2) - given_x(X) ** 2) + Var(given_x(X))),
    lambda X, h: (E(h.at("x", RANDOM_X) * given_x(X)), E(h.at("x", RANDOM_X) * X)),
    lambda f: (Var(total(f * Z)), total(f**2) * Var(member("Z", 1))),
    lambda h: (Var(mean(h.at("x", Z))), Var(h.at("x", member("Z", 1))) / n),
    lambda a: (E(total((Z - mean(Z) + a) ** 2)), (n - 1) * Var(member("Z", 1)) + n * a**2),
    lambda a: (E((G - a) ** 3), (MU - a) ** 3 + 3 * (MU - a) * SIGMA**2),
    lambda: (E(G * exp(t * G)), (MU + t * SIGMA**2) * exp(t * MU + (t * SIGMA) ** 2 / 2)),
    lambda a: (E(H * (H + a)), ALPHA * (ALPHA + 1) / LAMBDA**2 + a * ALPHA / LAMBDA),
    lambda a: (Var(a * K) + E(K * (K - 1)), a**2 * LAMBDA + LAMBDA**2),
]
# The left side is at most the right.
INEQUALITIES = [
    lambda a, b, p: (a * b, a**2 / (2 * p) + p * b**2 / 2),
    lambda a, b: (absolute(a + b), absolute(a) + absolute(b)),
    lambda p, q: (sqrt(p * q), (p + q) / 2),
    lambda p: (log(p), p - 1),
    lambda a: (1 + a, exp(a)),
    lambda a: (larger(a, 0), log(1 + exp(a))),
    lambda a: (step(0, a), larger(0, 1 - a)),
    lambda a, b: (exp(t * a + (1 - t) * b), t * exp(a) + (1 - t) * exp(b)),
    lambda f, g: (total(f * g) ** 2, total(f**2) * total(g**2)),
    lambda f: (absolute(total(f)), total(absolute(f))),
    lambda r: (total(RHO * log(r)), log(total(RHO * r))),
    lambda f: (make("largest", f, 1, n, label="i"), log(total(exp(f)))),
    lambda u, v: (u.T * v, norm(u) * norm(v)),
    lambda u, v: (norm(u + v), norm(u) + norm(v)),
    lambda u: (norm(u), norm1(u)),
    lambda u, S, P: (u.T * S * u, u.T * (S + P) * u),
    lambda u, S, P: (u.T * inv(S + P) * u, u.T * inv(S) * u),
    lambda X: (E(X) ** 2, E(X**2)),
    lambda X, Y: (Cov(X, Y) ** 2, Var(X) * Var(Y)),
    lambda X: (exp(E(X)), E(exp(X))),
    lambda X, p: (E(step(absolute(X), p)), E(X**2) / p**2),
]
