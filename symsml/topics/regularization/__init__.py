"""Overfitting and underfitting: three linear classifiers over a range of regularization strengths."""

from symsml.topics.regularization.drawing import plot
from symsml.topics.regularization.experiment import Curve, Experiment, sweep
from symsml.topics.regularization.working import example, read_data

__all__ = ["Curve", "Experiment", "example", "plot", "read_data", "sweep"]
