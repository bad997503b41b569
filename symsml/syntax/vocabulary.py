"""Every spelling that has a meaning, and the one spelling that the tokenizer gives to each."""

from typing import Literal


def spellings(text: str) -> dict[str, str]:
    """Each `;`-separated entry is a canonical spelling and then its other spellings."""
    entries = [entry.split() for entry in text.split(";")]
    return {spelling: entry[0] for entry in entries for spelling in entry}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def complaint(unknown: str) -> str:
    """What to say of a command or character that no table holds."""
    return f"unknown command {unknown}" if unknown[0] == "\\" else f"unexpected character {unknown!r}"


GREEK = spellings(
    r"""\alpha α; \beta β; \gamma γ; \delta δ; \epsilon ε ϵ; \varepsilon; \zeta ζ; \eta η; \theta θ; \vartheta ϑ;
    \iota ι; \kappa κ; \lambda λ; \mu μ µ; \nu ν; \xi ξ; \pi π; \varpi; \rho ρ; \varrho; \sigma σ; \varsigma; \tau τ;
    \upsilon υ; \phi φ ϕ; \varphi; \chi χ; \psi ψ; \omega ω; \Gamma Γ; \Delta Δ; \Theta Θ; \Lambda Λ; \Xi Ξ; \Pi Π;
    \Sigma Σ; \Upsilon; \Phi Φ; \Psi Ψ; \Omega Ω; \ell ℓ; \hbar \hslash; \aleph \alef \alefsym"""
)
# KaTeX's commands for the Greek letters that look like Latin ones.
GREEK |= spellings(
    r"""A \Alpha; B \Beta; E \Epsilon; Z \Zeta; H \Eta; I \Iota; K \Kappa; M \Mu; N \Nu; O \Omicron; o \omicron; P \Rho;
    T \Tau; X \Chi"""
)

MARKS = spellings(
    r"""\infty \infin ∞; \dots \ldots \cdots \dotsc \dotsb \dotsm \dotsi \dotso \hdots \mathellipsis ... … ⋯; \vdots;
    \ddots; \iddots; \top \intercal ⊤; \dagger \dag †; \partial ∂; \emptyset \varnothing \empty ∅; \complement;
    \triangle; \$;
    \mathbb{R} \R \Reals \reals ℝ; \mathbb{N} \N \natnums ℕ; \mathbb{Z} \Z ℤ; \mathbb{C} \Complex \cnums;
    \Box \square"""
)

SIGNS = spellings(
    r"""+; - − –; \pm \plusmn ±; \mp; \cdot · ⋅ \cdotp \bullet \centerdot \sdot •; \times ×; * \ast \star ∗; / \div ÷;
    / \slash; \odot ⊙; \circ ∘; \oslash ⊘; \otimes ⊗; \cup ∪; \cap ∩; \setminus \backslash \smallsetminus; =; \equiv ≡;
    =: \eqqcolon \eqcolon; := \coloneqq \coloneq \colonequals \triangleq \doteq \defeq \eqdef ≔ ≜;
    \gets \leftarrow \longleftarrow \larr ←; \mapsto \longmapsto; \lesssim \lessapprox; \gtrsim \gtrapprox; \asymp;
    \ni \owns; \ne \neq ≠; < \lt; > \gt; \le \leq \leqslant \leqq <= ≤ ⩽; \ge \geq \geqslant \geqq >= ≥ ⩾; \succ ≻;
    \succeq \succcurlyeq ⪰ ≽; \prec ≺; \preceq \preccurlyeq ⪯ ≼; \approx \simeq \approxeq \cong \thickapprox ≈;
    \propto \varpropto ∝; \sim \thicksim ∼; \in \isin ∈; \notin ∉; \subseteq \subset \sub \sube ⊆ ⊂;
    \supseteq \supset \supe ⊇; \perp \bot \indep \Perp ⊥ ⟂ ⫫; \to \rightarrow \longrightarrow \rarr →;
    \downarrow \searrow; \uparrow \nearrow; \ll; \gg; \iff \Leftrightarrow \Longleftrightarrow \hArr \lrArr ⇔ ⟺;
    \implies \Rightarrow \Longrightarrow \rArr ⇒ ⟹; \impliedby \Leftarrow \Longleftarrow \lArr; and \land \wedge \& ∧;
    or \lor \vee ∨; not \neg \lnot ¬; for \forall ∀; , \atop 、; . \ldotp 。; : \colon \vcentcolon; \mid \shortmid ∣; !;
    ' ′ ’; ^; _; &; \\ \cr; {; }; ( \lgroup; ) \rgroup; [ \lbrack; ] \rbrack; \{ \lbrace; \} \rbrace;
    | \vert \arrowvert; \| \Vert \Arrowvert \parallel ‖ ∥; \lvert; \rvert; \lVert; \rVert; \langle \lang ⟨;
    \rangle \rang ⟩; \lfloor ⌊; \rfloor ⌋; \lceil ⌈; \rceil ⌉; \frac \dfrac \tfrac \cfrac \nicefrac \sfrac; \over;
    \binom \dbinom \tbinom; \choose; \sqrt \surd √; \substack; \underset; \overset \stackrel; \underbrace \overbrace;
    \boxed"""
) | {";": ";"}

# Binding strength of the infix signs. Factors side by side bind tighter than all of them.
QUALIFIER, SEPARATOR, IFF, IMPLIES, LIST, OR, AND, RELATION, UNION, INTERSECTION, SUM, PRODUCT = range(12)
LEVELS = {
    sign: level
    for level, signs in (
        (QUALIFIER, "for"),
        (SEPARATOR, r"\mid ; : \|"),
        (IFF, r"\iff"),
        (IMPLIES, r"\implies \impliedby"),
        (LIST, ","),
        (OR, "or"),
        (AND, "and"),
        (RELATION, r"= \equiv := =: \ne < > \le \ge \succ \succeq \prec \preceq \approx \propto \ll \gg \in \notin"),
        (RELATION, r"\sim \sim_{iid} \subseteq \supseteq \perp \to \downarrow \uparrow depends"),
        (RELATION, r"\gets \mapsto \lesssim \gtrsim \asymp \ni"),
        (UNION, r"\cup \setminus"),
        (INTERSECTION, r"\cap"),
        (SUM, r"+ - \pm \mp"),
        (PRODUCT, r"\cdot \times * / \odot \circ \oslash \otimes"),
    )
    for sign in signs.split()
} | dict.fromkeys(("row of", "column of"), RELATION)

# An operator is written as a command or as an upright word.
OPERATORS = spellings(
    """exp; log; ln; lg; sin; cos; tan tg; cot ctg cotg; sec; csc cosec; arcsin asin; arccos acos; arctan atan arctg;
    sinh; cosh; tanh; coth; sech; arsinh arcsinh asinh; artanh arctanh atanh; erf; sign sgn; abs; floor; ceil; rgamma;
    digamma; trigamma; tr Tr trace Trace; det Det; diag Diag; vec; E; Var var; Cov cov; Corr corr Cor cor;
    SD sd Std std; Pr P Prob; max maximize; min minimize; sup; inf; argmax; argmin; arg; lim; sum; prod; int; bigcup;
    bigcap; nabla"""
)
OPERATOR_SYMBOLS = {"∑": "sum", "∏": "prod", "∫": "int", "∇": "nabla", "𝔼": "E", "ℙ": "Pr", r"\intop": "int"}
INTEGRAL_SIGNS = {r"\iint": 2, r"\iiint": 3, r"\iiiint": 4, "∬": 2, "∭": 3}
# Commands that print their own name, as `\operatorname` would.
NAMED = _commands("dim ker deg gcd hom Re Im")
OPERATOR_LETTERS = {r"\mathbb{E}": "E", r"\mathbb{V}": "Var", r"\mathbb{P}": "Pr"}
MOMENTS = frozenset({"E", "Var", "Cov", "Corr", "SD", "Pr"})
FOLDS = frozenset({"sum", "prod", "bigcup", "bigcap"})
OPTIMA = frozenset({"max", "min", "sup", "inf", "argmax", "argmin"})
# The openings of the brackets that only group. Bars and angles also compute.
GROUPING = ("(", "[", "{", r"\{")
UNNAMED_CONSTANTS = tuple(
    rf"\mathrm{{{word}}}" for word in ("const", "const.", "Const", "constant", "constants", "cst")
)
# As a subscript, one of these says what a symbol depends on.
PARAMETERS = _commands("theta phi varphi psi")

# Letters with no backslash that make one word: always, before a bracket, and as a whole script.
BARE_WORDS = _words("MSE RMSE MAE RSS TSS ESS SSE SSR SST ELBO TP FP TN FN ReLU log exp sin cos tanh det argmax argmin")
BARE_FUNCTIONS = _words("tr Tr ln tan max min Var var Cov cov Corr SD Pr vec sgn erf abs KL Bias")
# In any upright font and any case, one of these is applied to what follows it, and is no factor.
FUNCTION_WORDS = _words("""sigmoid sigm logistic expit logsigmoid logit relu softplus silu swish gelu elu softmax
    logsoftmax logsumexp round clip median mode rank""")
BARE_LABELS = _words("min max old new init opt true train test out tot avg MLE MAP OLS ML")

_FUNCTION_KINDS = ("scalar", "scalar-valued", "differentiable", "smooth", "differentiable scalar")
KEYWORDS = {
    **dict.fromkeys(("for all", "for each", "for every", "for any", "for", "whenever", "where"), "for"),
    **dict.fromkeys(("if and only if", "iff"), r"\iff"),
    **dict.fromkeys(("if", "when"), "if"),
    **dict.fromkeys(("with", "and"), "and"),
    **dict.fromkeys(("subject to", "such that", "s.t."), ":"),
    **dict.fromkeys(("depends on", "depend on", "is a function of"), "depends"),
    **dict.fromkeys(("given", "conditional on", "conditioned on"), r"\mid"),
    **dict.fromkeys(("is independent of", "is conditionally independent of", "are independent of"), r"\perp"),
    **dict.fromkeys(("has density", "has the density", "has distribution", "has mass function"), r"\sim"),
    **{f"is a {kind} function of": "depends" for kind in _FUNCTION_KINDS},
    "or": "or",
    "implies": r"\implies",
}
PROSE = _words("""symmetric invertible nonsingular orthogonal orthonormal diagonal idempotent random independent iid
    i.i.d. i.i.d event events disjoint uncorrelated constant constants otherwise else o.w. psd even odd""")

TRANSPOSES = (r"\top", "T")
PRODUCT_SIGNS = frozenset({r"\cdot", r"\times", "*"})
INEQUALITIES = ("<", ">", r"\le", r"\ge")
# The operators under which a variable moves.
CALCULUS = frozenset({"partial", "nabla", "int", "lim", *OPTIMA})

BOLD = _commands("mathbf boldsymbol bm pmb textbf mathbfit mathbfup mathsfbf bf bold symbf symbfit symbfup")
FONTS = dict.fromkeys(_commands("mathcal mathscr cal scr symcal symscr EuScript"), r"\mathcal")
FONTS |= dict.fromkeys(_commands("mathfrak frak symfrak"), r"\mathfrak")
FONTS |= dict.fromkeys(_commands("mathbb mathbbm mathds Bbb symbb"), r"\mathbb") | dict.fromkeys(BOLD, r"\mathbf")
FONTS |= dict.fromkeys(
    _commands("mathop mathbin mathrel mathord mathopen mathclose mathpunct mathinner mathnormal symit it mit"), ""
)
UPRIGHT = _commands("mathrm mathsf mathit mathtt mathup mathsfit symrm symup symsf symtt operatorname")
TEXT = _commands("text textrm textnormal textit textsf texttt textup textsc textsl textmd emph mbox hbox")
SWITCHES = _commands("bf cal scr rm sf tt it mit")
ACCENTS = spellings(
    r"""\hat \widehat; \bar \overline \widebar; \tilde \widetilde; \vec \overrightarrow; \dot; \ddot; \dddot; \ddddot;
    \check \widecheck; \breve; \acute; \grave; \mathring; \underline \underbar; \utilde; \overleftarrow;
    \overleftrightarrow"""
)

THIN_SPACES = _commands(", : ; > enspace enskip thinspace medspace") | {
    "\\ ",
    "~",
    "\\\n",
    r"\thickspace",
    r"\nobreakspace",
}
WIDE_SPACES = _commands("quad qquad")
INVISIBLE = _commands("""! / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits displaylimits
    nonumber notag hline hdashline negthinspace negmedspace negthickspace nobreak allowbreak strut mathstrut""")
INVISIBLE |= frozenset("\u200b\u2060\u2061\u2062\ufeff")
SIZES = {
    rf"\{size}{suffix}": side
    for size in ("big", "Big", "bigg", "Bigg")
    for suffix, side in (("", ""), ("l", "left"), ("r", "right"), ("m", "middle"))
} | {r"\left": "left", r"\right": "right", r"\middle": "middle"}
SIDED = {
    "left": {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle", ".": r"\left."},
    "right": {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle", ".": r"\right."},
    "middle": {"|": r"\mid"},
}

ENVIRONMENTS = spellings(
    """matrix pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array; determinant vmatrix vsmallmatrix;
    cases dcases rcases"""
)

# Standard notation with no meaning here that `standard_symbols` would miss, or would take for a name.
UNSUPPORTED: dict[str, Literal["binary", "other"]] = dict.fromkeys(
    _commands("bmod pmod mod pod And bigcirc unlhd unrhd leadsto nsimeq"), "binary"
)
UNSUPPORTED |= dict.fromkeys(
    _commands("""liminf limsup varliminf varlimsup injlim projlim plim idotsint smallint bigtimes exists exist nexists
    therefore because angle measuredangle sphericalangle degree sideset prescript genfrac bordermatrix brace brack
    overparen underparen hdotsfor multicolumn ref eqref varinjlim varprojlim matrix pmatrix cases root bra ket braket
    ddag circledS""")
    | {"°", r"\#", r"\%"},
    "other",
)
EVERYTHING = frozenset().union(GREEK, MARKS, SIGNS, OPERATOR_SYMBOLS, INTEGRAL_SIGNS, NAMED, FONTS, UPRIGHT, TEXT)
EVERYTHING = EVERYTHING.union(SWITCHES, ACCENTS, THIN_SPACES, WIDE_SPACES, INVISIBLE, SIZES)
EVERYTHING |= _commands(" ".join(OPERATORS) + " begin end prime not")
