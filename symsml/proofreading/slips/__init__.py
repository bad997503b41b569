"""The evidence that a step which fails is a slip, and not context that was missed."""
