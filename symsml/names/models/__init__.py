"""The ways in which papers write a probabilistic model, each brought to one law for each plain variable."""
