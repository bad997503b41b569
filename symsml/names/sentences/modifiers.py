"""What adjectives and nouns say of their subject, one row each."""

from symsml.names.optimisation.words import PHRASES as TRAITS
from symsml.names.properties import PHRASES as PROPERTIES
from symsml.names.sentences.entries import Entry, Kind, among_laws, of_arrays, of_functions, of_laws, of_sets
from symsml.names.sentences.named_laws import LAWS
from symsml.syntax.tree import items


def _plural(nouns: str) -> str:
    return f"(?:{nouns})(?:e?s)?"


_INPUTS = (
    "input|data(?: ?point| ?set)?|design|feature|observation|example|weight|bias|offset|intercept|slope|direction|"
    "embedding|query|querie|key|state|action|latent(?: code)?|covariate|context|centre|center|perturbation|observed|"
    "hidden"
)
_OUTPUTS = (
    "output|loss|objective|cost|risk|prediction|logit|score|(?:pre ?)?activation(?! function)|hidden state|residual|"
    "error|"
    "layer|(?:neural )?network|gradient|jacobian|hessian|update|return|advantage|(?:action |state )?value function|"
    "average|(?:sample |empirical )?mean|centroid|estimate|solution|optimum|optimal value|minimum|infimum"
)

# Pairs that do not mean what their words do: a positive sample is no number above 0.
IDIOMS = f"(?:positive|orthogonal|unit) (?!weight)(?:{_INPUTS}|{_OUTPUTS}|sample|label|target)(?:e?s)?"
# An adjective may mean something else before one of these, which a row for it has yet to reach.
HEADS: dict[Kind, str] = {
    "law": r"densit(?:y|ies)|mass functions?|distributions?|p[dm]fs?|polic(?:y|ies)|priors?|posteriors?",
    "array": "vectors?|matrix|matrices",
}

# Adjectives and nouns. They stand in any order, and the longest that matches is taken.
MODIFIERS = (
    # Words that add nothing.
    Entry(
        "arbitrary|any|some|given(?! #)|general|generic|known|unknown|all|each|both|also|two|three|respectively|again"
    ),
    Entry("learn(?:ed|able|t)|trainable|current|initial|well defined|holds?|everywhere|always|(?:almost surely|as)$"),
    Entry("real valued|finite dimensional|column(?= vector)"),
    Entry("(?:possibly )?rectangular|dense", "array"),
    Entry(_plural("number|value|point|element|quantity|coefficient|term")),
    Entry(_plural("variable|iterate"), "input", law=""),
    Entry("scalar valued|vector valued|scalar(?= function| loss| objective)", "function"),
    # Kinds of things.
    Entry(_plural("vector|matrix|matrice|array"), "array"),
    Entry(_plural("function|map|mapping|transformation|(?:scalar|vector) field"), "function"),
    Entry(_plural("sequence|family|familie|series"), "sequence"),
    Entry("(?:pair|triple|family|collection|sequence)s? of", "sequence"),
    Entry(
        f"(?:vectors?|matrix|matrices) of(?: the)?(?= (?:\\w+ )?(?:{_INPUTS}|{_OUTPUTS}|label|target|response|"
        f"parameter|coefficient))",
        "array",
    ),
    Entry(
        "(?:finite )?sets? of (?:indices|points|states|actions|examples|samples|labels)", words="set", is_partial=True
    ),
    Entry(_plural("(?:hyper ?)?parameter"), "constant", law="parameters"),
    Entry(_plural("random(?: variable| element)?|rv|stochastic process"), "random", words="random", law="random"),
    Entry(
        _plural("noise|estimator|sample|draw|stochastic gradient"),
        "random",
        words="random",
        law="random",
        is_partial=True,
    ),
    Entry("(?:square )?integrable", "random", words="random", law="", when=lambda use: not of_functions(use)),
    Entry("independent|(?:mutually|jointly) independent", "independence", words="independent", law="independent"),
    Entry("iid|independent(?:ly)? (?:and )?identically distributed", "independence", words="iid", law="iid"),
    Entry("conditionally independent(?= given| condition)", "independence", law="independent", when=among_laws),
    Entry("identically distributed|exchangeable|correlated|dependent", "random", words="random", is_partial=True),
    Entry("(?:possibly|not necessarily) (?:correlated|dependent|independent)", "random", words="random", law=""),
    Entry("not necessarily (?:symmetric|square|convex|invertible|orthogonal|positive|diagonal|commuting)"),
    Entry("possibly (?:non ?convex|singular|non ?symmetric|negative|rank deficient)"),
    Entry(
        "(?:possibly non ?|not necessarily )(?:smooth|differentiable)",
        is_partial=True,
        when=lambda use: not use.setting.has_calculus,
    ),
    # Numbers.
    Entry("strictly positive", words="positive", law="positive"),
    Entry("(?:strictly )?negative(?= (?:real|number|integer|scalar|constant|and|,)|$)", says=("S < 0",)),
    Entry("non ?positive", says=(r"S \le 0",)),
    Entry("natural numbers?", says=(r"S \in \mathbb{N}",), usual=r"S \ge 1"),
    Entry("reals|real numbers?", words="real"),
    Entry("binary", is_partial=True),
    Entry("fixed points?|singular (?:values?|vectors?)|time ?steps?", is_partial=True),
    Entry(
        "(?:success )?(?:probability|probabilities)",
        is_relative=True,
        says=(r"0 \le S \le 1",),
        usual="0 < S < 1",
        when=lambda use: not of_arrays(use) and not of_laws(use) and not among_laws(use),
    ),
    Entry(_plural("step ?size|learning rate|temperature|bandwidth|length ?scale"), says=("S > 0",)),
    Entry(
        _plural("discount(?: factor| rate)?|(?:momentum|decay)(?: parameter| coefficient| factor| rate)?"),
        usual="0 < S < 1",
    ),
    Entry(
        _plural("regulari[sz]ation(?: parameter| strength| weight| coefficient| constant)|ridge parameter"),
        usual="S > 0",
    ),
    Entry(
        _plural("(?:noise )?(?:variance|standard deviation)|noise level|radius|tolerance|margin"),
        usual="S > 0",
        is_relative=True,
    ),
    Entry(_plural(r"(?:batch|sample|minibatch|mini batch) size|dimension"), words="positive integer"),
    Entry(r"number of \w+", "input", says=(r"S \in \mathbb{N}",), usual=r"S \ge 1"),
    Entry("(?:time )?horizon", usual=r"S \in \mathbb{N} \text{ and } S \ge 1"),
    Entry(_plural("(?:time )?index|indice"), words="integer", is_partial=True),
    Entry(
        "distinct|even|odd|prime|small|large|sorted|ordered|summable|convergent",
        is_partial=True,
    ),
    Entry("(?:non ?)?(?:de|in)creasing", "output", is_partial=True, when=lambda use: not of_functions(use)),
    # Vectors and matrices.
    Entry("unit(?= vector)|unit (?:norm|length)", words="unit norm"),
    Entry("(?:strictly )?positive definite", words="positive definite"),
    Entry("non ?negative definite", words="positive semidefinite"),
    Entry(
        "(?:covariance|gram|kernel)(?: matrix| matrices)?",
        "array",
        words="positive semidefinite",
        usual=r"S \succ 0",
        is_relative=True,
        when=of_arrays,
    ),
    Entry("precision(?: matrix| matrices)?", "array", words="positive definite", is_relative=True, when=of_arrays),
    Entry("rotation", says=(r"\det S = 1",), words="orthogonal", when=of_arrays),
    Entry("orthogonal project(?:or|ion)s?", words="orthogonal projection", is_relative=True, when=of_arrays),
    Entry("project(?:or|ion)s?", is_partial=True, when=of_arrays),
    Entry("identity(?: matrix)?", says=("S = I",), when=of_arrays),
    Entry("(?:all )?ones vectors?|vectors? of (?:all )?ones", says=(r"S = \mathbf{1}",), when=of_arrays),
    Entry("rank one", says=(r"\operatorname{rank}(S) = 1",)),
    Entry("rank #", says=(r"\operatorname{rank}(S) = A",)),
    Entry("(?:stochastic|transition)(?= matri)", is_partial=True),
    Entry(
        "# dimensional", says=(r"S \in \mathbb{R}^{A}",), when=lambda use: not of_functions(use) and not of_laws(use)
    ),
    Entry(
        "#(?= (?:[a-z]+ )*matri)",
        says=(r"S \in \mathbb{R}^{A}",),
        when=lambda use: len(items(use.values[0], r"\times")) == 2,
    ),
    Entry(
        "sparse|low rank|rank deficient|tall|wide|banded|tridiagonal|triangular|block diagonal|toeplitz|circulant|"
        "hankel|"
        "nilpotent|diagonali[sz]able|diagonally dominant|stable|hurwitz|well conditioned|ill conditioned|irreducible|"
        "normali[sz]ed|standardi[sz]ed|whitened|linearly independent|(?:graph )?laplacian|adjacency|correlation|mask",
        is_partial=True,
        when=of_arrays,
    ),
    Entry(
        "(?:thin |reduced |compact |full )?(?:svd|singular value decomposition)(?: of #)?",
        "decomposition",
        usual=r"\operatorname{diag}(S) > 0",
    ),
    Entry("(?:eigen ?|eigenvalue |spectral )decomposition(?: of #)?", "decomposition"),
    Entry("(?:cholesky|qr|lu|polar) (?:decomposition|factori[sz]ation)(?: of #)?", is_partial=True),
    # Functions and sets. The functions in a counterexample are smooth.
    Entry(
        "continuous|measurable|proper|closed|lower semi ?continuous|lsc",
        "function",
        law="",
        when=lambda use: of_functions(use) and not of_laws(use),
    ),
    Entry("strictly convex", words="convex", is_partial=True),
    Entry("strictly concave", words="concave", is_partial=True),
    Entry(
        "(?:twice |continuously |twice continuously )?differentiable|smooth",
        law="",
        is_partial=False,
        when=lambda use: among_laws(use) and of_laws(use),
    ),
    Entry(
        "(?:strictly )?positive|non ?negative|bounded(?: (?:from )?(?:below|above))?|lower bounded|integrable|"
        "coercive|non ?convex|"
        "lipschitz(?: continuous)?|strongly convex|linear|affine|quadratic|polynomial|homogeneous|periodic",
        is_partial=True,
        when=lambda use: of_functions(use) and not (of_laws(use) and among_laws(use)),
    ),
    Entry(
        "diffeomorphisms?|bijections?|bijective|invertible|one to one|(?:strictly )?(?:monotone|monotonic|"
        "increasing|decreasing)",
        "function",
        law="invertible",
        is_partial=True,
        when=lambda use: of_functions(use) and not of_laws(use),
    ),
    Entry(
        "finite(?= |$)(?: non ?empty)?(?: sets?| alphabets?)?",
        words="finite set",
        law="",
        usual=r"|S| \ge 1",
        when=lambda use: of_sets(use) and among_laws(use),
    ),
    Entry(
        _plural("(?:state|action|sample|input|label|parameter) space|alphabet|vocabulary"),
        law="",
        is_partial=True,
        when=of_sets,
    ),
    Entry("index sets?", words="set", when=of_sets),
    Entry(
        _plural("(?:feasible|constraint|training) set|(?:mini ?)?batch|cluster|subset|domain"),
        words="set",
        is_partial=True,
        when=of_sets,
    ),
    Entry("open|bounded|polytope|polyhedron|ball|cone|subspace|countable|measurable", is_partial=True, when=of_sets),
    Entry("finite", when=lambda use: not of_sets(use) and all(map(use.setting.is_declared, use.subjects))),
    # The parts that symbols play.
    Entry(_plural(_INPUTS), "input", law=""),
    Entry(_plural("objective|(?:neural )?network|layer|potential|regulari[sz]er"), "function", when=of_functions),
    Entry(_plural("label|target|response"), "input", law="", when=of_arrays),
    Entry(_plural("label|target|response|reward|baseline"), "input", law="", is_partial=True),
    Entry(_plural(_OUTPUTS), "output", when=lambda use: not (among_laws(use) and of_laws(use))),
    # Laws that no formula specifies.
    Entry("(?:probability )?mass functions?|pmfs?", "law", law="mass function", is_partial=True),
    Entry("(?:probability )?densit(?:y|ies)(?: functions?)?|pdfs?", "law", law="density", is_partial=True),
    Entry(
        _plural(
            "(?:probability )?(?:distribution(?! function)|law)|probability measure|policy|policie|(?:approximate|"
            "variational) posterior"
        ),
        "law",
        law="distribution",
        is_partial=True,
    ),
    Entry(_plural("prior|posterior"), "law", law="distribution", is_partial=True, is_relative=True),
    Entry(
        _plural("encoder|decoder|proposal|model|conditional|approximation"),
        "law",
        law="distribution",
        when=lambda use: among_laws(use) and of_laws(use),
    ),
    Entry(
        _plural("likelihood|marginal"),
        "law",
        law="distribution",
        is_relative=True,
        when=lambda use: among_laws(use) and of_laws(use),
    ),
    Entry("true", law="", is_relative=True, when=of_laws),
    Entry(
        "joint|variational|approximate|normali[sz]ed|valid|proper|stochastic|parametric|generative|behaviou?r|"
        "target|reference|data|base|amorti[sz]ed",
        law="",
        when=lambda use: among_laws(use) and (of_laws(use) or all(map(use.setting.is_function, use.subjects))),
    ),
    Entry(
        "empirical|stationary|mean field|factori[sz]ed|deterministic|optimal|mixture|tractable|intractable|exact|"
        "old|new",
        is_partial=True,
        when=of_laws,
    ),
    Entry("positive", law="positive", when=among_laws),
    Entry(
        "discrete|categorical(?= random| variable)|finite valued",
        "random",
        words="random",
        law="discrete",
        is_partial=True,
    ),
    Entry(
        "(?:absolutely )?continuous",
        "random",
        words="random",
        law="continuous",
        is_partial=True,
        when=lambda use: of_laws(use) or not of_functions(use),
    ),
    Entry("jointly distributed", "random", words="random", law="random"),
    Entry("(?:first order )?markov(?: chains?| process)?", "independence", law="markov chain", when=among_laws),
    # Named laws.
    Entry(
        "standard (?:multivariate )?(?:normal|gaussian)s?(?: distribution| law)?",
        "random",
        says=(r"S \sim \mathcal{N}(0, I)",),
        when=of_arrays,
    ),
    Entry("standard (?:normal|gaussian)s?(?: distribution| law)?", "random", says=(r"S \sim \mathcal{N}(0, 1)",)),
    Entry(
        "rademacher",
        "random",
        says=(r"S \in \{-1, 1\}", r"\mathbb{E}[S] = 0"),
        words="random",
        when=lambda use: not of_arrays(use),
    ),
    Entry(
        "sub ?gaussian|sub ?exponential|heavy tailed|jointly (?:gaussian|normal)|unbiased",
        "random",
        words="random",
        is_partial=True,
    ),
    *(
        Entry(
            f"(?:{law.words})(?: distributed| distribution| law)?",
            "named law",
            words=name,
            when=lambda use: not any(map(use.setting.is_law, use.subjects)),
        )
        for name, law in LAWS.items()
    ),
    Entry("gaussian|normal|uniform|categorical", is_partial=True, when=of_laws),
    # What the readers know by themselves.
    *(Entry(pattern, "function", words="=") for pattern, trait in TRAITS if trait),
    *(Entry(pattern, words="=") for pattern, said in PROPERTIES if said),
    Entry("applied|acts|acting|taken|operators?|operations?", when=of_functions),
)
