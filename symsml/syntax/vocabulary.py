"""Every spelling that the tokenizer knows, and the one spelling that it gives to each."""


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
    \Sigma Σ; \Upsilon; \Phi Φ; \Psi Ψ; \Omega Ω; \ell ℓ"""
)

MARKS = spellings(
    r"""\infty ∞; \dots \ldots \cdots \dotsc \dotsb \dotsm \hdots ... … ⋯; \vdots; \ddots; \top \intercal ⊤; \dagger †;
    \partial ∂; \emptyset \varnothing ∅; \complement; \mathbb{R} ℝ; \mathbb{N} ℕ; \mathbb{Z} ℤ"""
)

SIGNS = spellings(
    r"""+; - − –; \pm ±; \mp; \cdot · ⋅ \cdotp \bullet; \times ×; * \ast \star ∗; / \div ÷; \odot ⊙; \circ ∘; \oslash ⊘;
    \otimes ⊗; \cup ∪; \cap ∩; \setminus \backslash; =; \equiv ≡; := \coloneqq \triangleq ≔ ≜; =: \eqqcolon;
    \ne \neq ≠; < \lt; > \gt; \le \leq \leqslant \leqq <= ≤ ⩽; \ge \geq \geqslant \geqq >= ≥ ⩾; \succ ≻;
    \succeq \succcurlyeq ⪰ ≽; \prec ≺; \preceq \preccurlyeq ⪯ ≼; \approx \simeq ≈; \propto ∝; \sim ∼ ; \in ∈; \notin ∉;
    \subseteq \subset ⊆ ⊂; \supseteq \supset ⊇; \perp \bot \indep ⊥ ⟂ ⫫; \to \rightarrow \longrightarrow →;
    \downarrow \searrow; \uparrow \nearrow; \ll; \gg; \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺;
    \implies \Rightarrow \Longrightarrow ⇒ ⟹; \impliedby \Leftarrow \Longleftarrow; and \land \wedge ∧;
    or \lor \vee ∨; not \neg \lnot ¬; for \forall ∀; ,; : \colon; \mid ∣; !; ' ′ ’; ^; _; &; \\ \cr; {; }; (; );
    [ \lbrack; ] \rbrack; \{ \lbrace; \} \rbrace; | \vert; \| \Vert \parallel ‖ ∥; \lvert; \rvert; \lVert; \rVert;
    \langle ⟨; \rangle ⟩; \lfloor ⌊; \rfloor ⌋; \lceil ⌈; \rceil ⌉; \frac \dfrac \tfrac \cfrac \nicefrac; \over;
    \binom \dbinom \tbinom; \choose; \sqrt √; \substack; \underset; \underbrace \overbrace; \boxed"""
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
        (UNION, r"\cup \setminus"),
        (INTERSECTION, r"\cap"),
        (SUM, r"+ - \pm \mp"),
        (PRODUCT, r"\cdot \times * / \odot \circ \oslash \otimes"),
    )
    for sign in signs.split()
}

# An operator is written as a command or as an upright word.
OPERATORS = spellings(
    """exp; log ln; lg; sin; cos; tan; cot; sec; csc; arcsin asin; arccos acos; arctan atan; sinh; cosh; tanh; coth;
    sech; arsinh arcsinh asinh; artanh arctanh atanh; erf; sign sgn; abs; floor; ceil; rgamma; digamma; trigamma;
    tr Tr trace Trace; det Det; diag Diag; vec; E; Var var; Cov cov; Corr corr Cor cor; SD sd Std std; Pr P Prob;
    max maximize; min minimize; sup; inf; argmax; argmin; arg; lim; sum; prod; int; bigcup; bigcap; nabla"""
)
OPERATOR_SYMBOLS = {"∑": "sum", "∏": "prod", "∫": "int", "∇": "nabla", "𝔼": "E", "ℙ": "Pr"}
OPERATOR_LETTERS = {r"\mathbb{E}": "E", r"\mathbb{V}": "Var", r"\mathbb{P}": "Pr"}
MOMENTS = frozenset({"E", "Var", "Cov", "Corr", "SD", "Pr"})
FOLDS = frozenset({"sum", "prod", "bigcup", "bigcap"})
OPTIMA = frozenset({"max", "min", "sup", "inf", "argmax", "argmin"})
# As a subscript, one of these says what a symbol depends on.
PARAMETERS = _commands("theta phi varphi psi")

# Letters with no backslash that make one word: always, before a bracket, and as a whole script.
BARE_WORDS = _words("MSE RMSE MAE RSS TSS ESS SSE SSR SST ELBO TP FP TN FN ReLU log exp sin cos tanh det")
BARE_FUNCTIONS = _words("tr Tr ln tan max min Var var Cov cov Corr Pr vec sgn erf abs KL Bias")
BARE_LABELS = _words("min max old new init opt true train test out tot avg MLE MAP OLS ML")

KEYWORDS = {
    **dict.fromkeys(("for all", "for each", "for every", "for any", "for", "whenever", "where"), "for"),
    **dict.fromkeys(("if and only if", "iff"), r"\iff"),
    **dict.fromkeys(("if", "when"), "if"),
    **dict.fromkeys(("with", "and"), "and"),
    **dict.fromkeys(("subject to", "such that", "s.t."), ":"),
    **dict.fromkeys(("depends on", "depend on", "is a function of"), "depends"),
    "or": "or",
    "implies": r"\implies",
}
PROSE = _words("""symmetric invertible nonsingular orthogonal orthonormal diagonal idempotent random independent iid
    i.i.d. i.i.d event events disjoint uncorrelated constant constants otherwise else o.w. psd even odd""")

BOLD = _commands("mathbf boldsymbol bm pmb textbf mathbfit bf")
FONTS = {r"\mathcal": r"\mathcal", r"\mathscr": r"\mathcal", r"\cal": r"\mathcal", r"\mathfrak": r"\mathfrak"}
FONTS |= dict.fromkeys(_commands("mathbb mathbbm mathds Bbb"), r"\mathbb") | dict.fromkeys(BOLD, r"\mathbf")
FONTS |= dict.fromkeys(_commands("mathop mathbin mathrel mathnormal"), "")
UPRIGHT = _commands("mathrm mathsf mathit mathtt operatorname")
TEXT = _commands("text textrm textnormal textit textsf texttt textup mbox hbox")
SWITCHES = _commands("bf cal rm sf tt")
ACCENTS = spellings(r"\hat \widehat; \bar \overline; \tilde \widetilde; \vec; \dot; \ddot; \check; \breve; \underline")

THIN_SPACES = _commands(", : ; > enspace thinspace medspace") | {"\\ ", "~", "\\\n"}
WIDE_SPACES = _commands("quad qquad")
INVISIBLE = _commands("! displaystyle textstyle scriptstyle limits nolimits nonumber notag")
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

ENVIRONMENTS = spellings("matrix pmatrix bmatrix Bmatrix smallmatrix array; determinant vmatrix; cases dcases")
