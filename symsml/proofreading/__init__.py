"""From a step and its facts to a status: attempts, the evidence that they give, and one table of rules."""
