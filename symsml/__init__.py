"""A proofreader for the mathematics of machine learning."""
