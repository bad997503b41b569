"""The perceptron, and how robust the classifier is that it finds."""

from symsml.topics.perceptron.drawing import plot
from symsml.topics.perceptron.training import Training, train
from symsml.topics.perceptron.working import example, margin_bound, robustness

__all__ = ["Training", "example", "margin_bound", "plot", "robustness", "train"]
