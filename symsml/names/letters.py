"""What authors usually mean by a letter. Spelling is the weakest evidence, so a declaration or a use overrides it."""

LAWS = ("p", "q", "P")
# Q is also an action value or a matrix, and π a number.
DENSITIES = (*LAWS, "Q", r"\pi")
EPSILONS = (r"\epsilon", r"\varepsilon")
NOISES = (*EPSILONS, r"\xi")
LOSSES = ("L", "J", r"\ell")
FUNCTIONS = ("f", "g", "h", r"\sigma", r"\phi")
GREEK_VECTORS = (r"\theta", r"\phi", r"\omega", r"\xi")
IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathrm{I}", r"\mathrm{Id}")
ONES = (r"\mathbf{1}", r"\mathbb{1}")
