"""What the phrases after "has", "with" or a preposition say of their subject, one row each."""

from symsml.names.references import bare
from symsml.names.sentences.entries import (
    Entry,
    Use,
    after,
    among_laws,
    are_own_variables,
    is_a_set,
    is_an_interval,
    is_euclidean,
    is_one,
    is_space,
    names_the_only_law,
    of_arrays,
    of_functions,
    of_laws,
    of_sets,
    opens_part,
)
from symsml.names.sentences.named_laws import PARAMETERS

_FINITE_SET = (
    r"(?:an? |the |some )?(?:same |common )?(?:finite|countable|discrete) (?:\w+ )?(?:set|alphabet|space|range|"
    r"support|vocabulary|domain)s?(?: #)?"
)
_SOME_SET = (
    r"(?:an? |the )?(?:same|common) (?:probability |sample |measurable )?(?:set|alphabet|space|support|domain)(?: #)?"
)
_SUM_TO_ONE = "(?:summing|(?:that |which )?sums?)(?: up)? to (?:one|#)"
_BY = r"(?:with respect to|wrt|in|under|for)"


def _is_geometric(use: Use) -> bool:
    return any(name.startswith(r"\mathrm{Geo") for name in use.setting.law_names(use.subjects[0]))


# What follows "has" or "with". It is about a part of the subject, so no adjective is read here.
ATTRIBUTES = (
    Entry("(?:orthonormal|linearly independent) (?:columns|rows)|full (?:column |row )?rank", words="="),
    Entry(
        "(?:strictly )?positive diagonal(?: entries| elements)?|positive entries on (?:the|its) diagonal",
        words="positive diagonal entries",
    ),
    Entry("(?:strictly )?positive (?:entries|elements|components|coordinates)", words="positive"),
    Entry("non ?negative (?:entries|elements|components|coordinates)", words="nonnegative"),
    Entry("real (?:entries|elements|components|coordinates|values)"),
    Entry(
        f"(?:entries|elements|components) {_SUM_TO_ONE}",
        says=(r"\mathbf{1}^\top S = 1",),
        when=lambda use: is_one(use) and all(map(use.setting.is_vector, use.subjects)),
    ),
    Entry(f"rows {_SUM_TO_ONE}", says=(r"S \mathbf{1} = \mathbf{1}",), when=is_one),
    Entry(f"columns {_SUM_TO_ONE}", says=(r"S^\top \mathbf{1} = \mathbf{1}",), when=is_one),
    Entry(
        "(?:iid|independent) standard (?:normal|gaussian) (?:entries|components|coordinates)",
        "random",
        says=(r"S \sim \mathcal{N}(0, I)",),
        when=lambda use: all(map(use.setting.is_vector, use.subjects)),
    ),
    Entry(
        "(?:iid|independent|random) (?:(?:standard|normal|gaussian|rademacher|#) )*(?:entries|components|"
        "coordinates|rows|columns)",
        "random",
        words="random",
        is_partial=True,
    ),
    Entry("unit (?:euclidean )?(?:norm|length)|(?:norm|length) one", words="unit norm"),
    Entry(
        "(?:euclidean )?norm (?:at most|bounded by) #", says=(r"\|S\| \le A",), when=lambda use: not of_functions(use)
    ),
    Entry("rank #", says=(r"\operatorname{rank}(S) = A",)),
    Entry("rank one", says=(r"\operatorname{rank}(S) = 1",)),
    Entry("rank at most #", says=(r"\operatorname{rank}(S) \le A",)),
    Entry("(?:zero trace|trace zero)", says=(r"\operatorname{tr}(S) = 0",)),
    Entry("non ?zero determinant", words="invertible"),
    Entry(
        "(?:size|shape|dimensions?) #",
        says=(r"S \in \mathbb{R}^{A}",),
        when=lambda use: "array" in use.kinds and not use.kinds & {"random", "named law"},
    ),
    Entry("distinct (?:entries|elements|components)|non ?empty interior", is_partial=True),
    Entry(
        "no zero (?:entries|probabilities|masses)", law="positive", when=lambda use: among_laws(use) and of_laws(use)
    ),
    Entry("eigenvalues #", words="has eigenvalues #"),
    Entry(
        "(?:positive|non ?negative|real|distinct|simple|non ?zero) (?:eigenvalues|singular values)|(?:non ?zero|"
        "non ?negative|distinct) diagonal(?: entries)?|non ?zero (?:entries|elements)",
        is_partial=True,
    ),
    Entry("# lipschitz(?: continuous)? gradients?", "function", words="# smooth"),
    Entry(
        "lipschitz(?: continuous)? gradients? with constant #|smoothness (?:constant|parameter) #",
        "function",
        words="# smooth",
    ),
    Entry("lipschitz constant #", "function", words="# lipschitz"),
    Entry("(?:global |unique )?minimi[sz]er #", says=(r"A \text{ minimizes } S",), is_partial=True, when=of_functions),
    Entry("zero mean|mean zero|zero expectation", "parameter", words="mean", says=("0",)),
    Entry("unit variance|variance one", "parameter", words="variance", says=("1",)),
    Entry("identity covariance(?: matrix)?", "parameter", words="variance", says=("I",)),
    *(Entry(pattern, "parameter", words=role, says=(value,)) for pattern, role, value in PARAMETERS),
    Entry("(?:variance|second moment) (?:at most|bounded by) #", "random", words="random", is_partial=True),
    Entry(
        r"finite (?:(?:first|second|third|fourth|and) )*(?:mean|expectation|variance|moment)s?",
        "random",
        words="random",
        law="",
    ),
    Entry("finite (?:differential )?entrop(?:y|ies)|(?:full|common|the same|same) support", law="", when=among_laws),
    Entry("finite (?:support|range)|finitely many values", "random", words="random", law="discrete", is_partial=True),
    Entry(
        "(?:joint )?(?:probability )?(?:density|mass function|distribution|law|pdf|pmf)(?: function)? #",
        "random",
        says=(r"S \sim A",),
        when=lambda use: len(use.subjects) == 1,
    ),
    Entry(
        "(?:joint )?(?:probability )?(?:density|mass function|distribution|law|pdf|pmf)(?: function)? #",
        law="",
        when=lambda use: among_laws(use) and are_own_variables(use._replace(subjects=use.values, values=use.subjects)),
    ),
    Entry("parameters # and #", "parameter", words="first second", says=("A", "B")),
    Entry("parameters? #", law="", when=lambda use: of_laws(use) and are_own_variables(use)),
    Entry("values in #", says=(r"S \in A",), when=is_a_set),
    Entry(f"values in {_FINITE_SET}", "random", words="random", law="discrete", is_partial=True),
)

# What follows the adjectives and nouns, or stands in their place.
COMPLEMENTS = (
    Entry("for (?:all |each |every |any )?#", "range"),
    Entry("for some #", when=lambda use: use.values[0] in use.earlier),
    Entry(
        "(?:given|condition(?:al|ed|ally) on) #",
        "condition",
        when=lambda use: among_laws(use) and "independence" in use.kinds,
    ),
    Entry("under #", when=lambda use: among_laws(use) and names_the_only_law(use)),
    Entry(
        "(?:of|in|over|for) #(?: and #)?(?: given #)?|parameteri[sz]ed by #",
        law="",
        when=lambda use: of_laws(use) and are_own_variables(use),
    ),
    Entry(
        "(?:on|over) #",
        when=lambda use: (
            (of_laws(use) or of_functions(use))
            and is_space(use.values[0])
            and (of_laws(use) or r"\mathbb{R}" in use.values[0].names)
        ),
    ),
    Entry(
        "(?:in|with respect to|wrt) #",
        when=lambda use: (
            use.last.endswith(("differentiable", "continuous"))
            and (of_laws(use) or all(map(use.setting.is_function, use.subjects)))
        ),
    ),
    Entry(
        "(?:of|in|over|for) #(?: and #)?(?: given #)?|parameteri[sz]ed by #|(?:supported )?on #",
        is_partial=True,
        when=of_laws,
    ),
    Entry("whose support (?:does not depend on|is independent of) #", when=of_laws),
    *(
        Entry(f"in the (?:shape )?{role} (?:paramete?ri[sz]ation|form|convention)", "parameter", words=role)
        for role in ("rate", "scale")
    ),
    Entry(
        "(?:uniform|uniformly distributed|(?:drawn|sampled) uniformly)(?: at random)? (?:on|over|from|in) #",
        "random",
        says=(r"S \sim \mathrm{Uniform} A",),
        when=is_an_interval,
    ),
    Entry(
        "(?:attains|achieves|has) (?:its|a) (?:global )?minimum at #",
        says=(r"A \text{ minimizes } S",),
        when=of_functions,
    ),
    Entry("depends on # only through #", words="depends"),
    Entry(_SUM_TO_ONE, "total", when=is_one),
    Entry(
        "(?:with respect to|wrt) (?:the |a )?(?:lebesgue|counting|common|same)(?: dominating| base)? measure",
        when=of_laws,
    ),
    Entry(
        "counts the (?:number of )?trials(?: (?:up to|until)(?: and including)? the first success)?",
        says=(r"S \in \{1, 2, \dots\}",),
        when=_is_geometric,
    ),
    Entry(
        "counts the (?:number of )?failures(?: before the first success)?",
        says=(r"S \in \{0, 1, \dots\}",),
        when=_is_geometric,
    ),
    Entry(
        "(?:drawn|sampled) independently (?:of|from) #",
        "random",
        says=(r"S \perp A",),
        when=lambda use: use.setting.has_settled_randomness(use.values[0]),
    ),
    Entry("in (?:this|that) order", when=after("independence")),
    Entry(
        f"(?:on|over|in|with values in|tak(?:e|es|ing) values in) {_FINITE_SET}|tak(?:e|es|ing) finitely many values",
        "random",
        words="random",
        law="discrete",
        is_partial=True,
        when=lambda use: not of_functions(use) or of_laws(use),
    ),
    Entry(f"(?:defined )?(?:on|over|with) {_SOME_SET}", when=after("law", "random")),
    Entry("(?:on|over) the (?:range|values|support|alphabet) of #", when=of_laws),
    Entry(
        "(?:tak(?:e|es|ing) values |l(?:ie|ies|ying) |contained )?in #|supported on #|belongs? to #",
        says=(r"S \in A",),
        when=is_a_set,
    ),
    Entry("on #", says=(r"S \in A",), when=lambda use: is_a_set(use) and "random" in use.kinds),
    Entry("(?:in|of) #", says=(r"S \subseteq A",), when=lambda use: of_sets(use) and is_space(use.values[0])),
    Entry("from # to #", says=(r"S : A \to B",), when=after("function")),
    Entry("of (?:size|shape|dimensions?|length) #", says=(r"S \in \mathbb{R}^{A}",), when=after("array")),
    Entry("of rank #", says=(r"\operatorname{rank}(S) = A",)),
    Entry("of rank at most #", says=(r"\operatorname{rank}(S) \le A",)),
    Entry("of (?:full (?:column |row )?rank|unit (?:norm|length))", words="="),
    Entry(f"{_BY} the (?:standard |usual )?euclidean (?:norm|distance|metric)", when=of_functions),
    Entry(f"{_BY} (?:the )?#(?: norm)?", when=lambda use: of_functions(use) and is_euclidean(use)),
    Entry(
        "(?:of|in|with respect to|wrt) #(?: alone| only)?",
        words="depends",
        when=lambda use: (
            use.last.startswith(("function", "differentiable", "loss"))
            and not of_laws(use)
            and not any(map(use.setting.is_function, use.subjects))
        ),
    ),
    Entry("(?:that |which )?(?:only )?depend(?:s|ing)? (?:only )?on #(?: alone| only)?", words="depends"),
    Entry(
        "(?:that |which )?(?:do|does) not (?:depend on|vary with) #|not depending on #|constant (?:in|"
        "with respect to|wrt) #",
        "irrelevance",
    ),
    Entry(
        "independent of #",
        says=(r"S \perp A",),
        when=lambda use: (
            len(use.subjects) == 1
            and (among_laws(use) or "random" in use.kinds or use.setting.has_settled_randomness(use.values[0]))
            and use.values[0] not in use.setting.moving
        ),
    ),
    Entry("independent of #", "irrelevance", when=lambda use: use.values[0] in use.setting.moving),
    Entry("uncorrelated with #", "random", says=(r"\operatorname{Cov}(S, A) = 0",), words="random"),
    Entry("(?:orthogonal|perpendicular) to #", says=(r"S^\top A = 0",), when=of_arrays),
    Entry("commutes? with #", says=("S A = A S",)),
    Entry("(?:strictly )?(?:greater|larger|bigger) than #", says=("S > A",)),
    Entry("(?:strictly )?(?:less|smaller) than #", says=("S < A",)),
    Entry("at least #|no (?:less|smaller) than #", says=(r"S \ge A",)),
    Entry("at most #|no (?:more|larger|greater) than #", says=(r"S \le A",)),
    Entry("strictly between # and #", says=("A < S < B",)),
    Entry("between # and #", says=(r"A \le S \le B",), usual="A < S < B"),
    Entry("equals? (?:to )?#", says=("S = A",)),
    Entry("(?:different|distinct) from #", says=(r"S \ne A",)),
    Entry("(?:tends?|goes|go) to #", says=(r"S \to A",)),
    Entry("inverse of #", says=("S = A^{-1}",), when=lambda use: opens_part(use) and not of_functions(use)),
    Entry("transpose of #", says=(r"S = A^\top",), when=opens_part),
    Entry(
        "(?:moore penrose )?pseudo ?inverse of #",
        says=("S = A^+",),
        when=lambda use: opens_part(use) and use.subjects[0].names.isdisjoint(use.values[0].names),
    ),
    Entry("(?:largest|top|maximum|maximal) eigenvalue of #", says=(r"S = \lambda_{\max}(A)",), when=opens_part),
    Entry("(?:smallest|least|minimum|minimal) eigenvalue of #", says=(r"S = \lambda_{\min}(A)",), when=opens_part),
    Entry("(?:largest|top|maximum|maximal) singular value of #", says=(r"S = \sigma_{\max}(A)",), when=opens_part),
    Entry("(?:smallest|least|minimum|minimal) singular value of #", says=(r"S = \sigma_{\min}(A)",), when=opens_part),
    Entry(
        "eigenvector of # (?:with|for|corresponding to|associated with)(?: the)?(?: corresponding|"
        " associated)? eigenvalue #",
        says=("A S = B S", r"S \ne 0"),
    ),
    Entry(
        "(?:lower triangular )?cholesky factor of #",
        says=(r"A = S S^\top",),
        words="lower triangular with positive diagonal entries",
        when=opens_part,
    ),
    Entry("(?:stationary|critical) point of #", says=(r"\nabla A(S) = 0",), when=lambda use: bool(bare(use.values[0]))),
    Entry("(?:drawn|sampled|distributed) (?:from|as|according to) #", "random", says=(r"S \sim A",)),
)
