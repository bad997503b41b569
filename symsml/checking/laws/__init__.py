"""Claims about named laws and hierarchical models, reduced to claims that the provers and the evaluator know."""
