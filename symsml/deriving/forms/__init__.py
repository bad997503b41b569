"""Terms in the form that a person would write them. Nothing here knows the givens, and nothing here is trusted."""
