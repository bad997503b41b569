"""Worked topics of a first course, one module each, written with the public API and SymPy alone.

Each module's `example()` gives its worked example as titled sections.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symsml.topics.sections import Section

# A topic's name is its module's, with - for _.
TOPICS = {
    "bias-variance": "The bias-variance decomposition",
    "discriminant": "The decision boundary between Gaussian classes",
    "estimators": "Estimators of the mean and the variance",
    "ridge": "Ridge regression",
    "risk": "The test error as an estimate of the risk",
    "svr": "Support vector regression",
    "variance": "The rules for variance",
    "likelihood": "Maximum likelihood",
    "bayesian-regression": "Bayesian linear regression",
    "logistic": "Logistic and softmax regression",
    "mixtures": "Expectation maximisation for mixtures",
    "svm": "The dual of the support vector machine",
    "id3": "Decision trees by ID3",
    "perceptron": "The robustness of the perceptron",
    "regularization": "Regularization, overfitting and underfitting",
}


def example(topic: str, **inputs: Any) -> "list[Section]":
    return list(import_module(f"symsml.topics.{topic.replace('-', '_')}").example(**inputs))
