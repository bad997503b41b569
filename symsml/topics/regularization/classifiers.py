"""Three linear classifiers without an offset. Each maps samples, their labels and λ to the weights."""

import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from symsml.topics import ridge


class Fit(NamedTuple):
    weights: Any
    converged: bool = True


Trainer = Callable[[Any, Any, float], Fit]


def scikit_learn(module: str) -> Any:
    try:
        return import_module(f"sklearn.{module}")
    except ModuleNotFoundError as error:
        advice = "the regularization topic needs scikit-learn: pip install scikit-learn"
        raise ModuleNotFoundError(advice, name=error.name) from error


def trainers() -> dict[str, Trainer]:
    linear, svm, formula = scikit_learn("linear_model"), scikit_learn("svm"), ridge.estimator().to_numpy()

    def least_squares(samples: Any, labels: Any, strength: float) -> Fit:
        return Fit(formula(X=samples, y=labels, lambda_=strength))

    def logistic(samples: Any, labels: Any, strength: float) -> Fit:
        model = linear.LogisticRegression(C=1 / strength, solver="newton-cholesky", tol=1e-10, max_iter=200)
        return _fitted(model, samples, labels)

    def hinge(samples: Any, labels: Any, strength: float) -> Fit:
        model = svm.LinearSVC(C=1 / strength, loss="hinge", dual=True, tol=1e-6, max_iter=20_000, random_state=0)
        return _fitted(model, samples, labels)

    return {"Least squares": least_squares, "Logistic regression": logistic, "Soft-margin SVM": hinge}


def _fitted(model: Any, samples: Any, labels: Any) -> Fit:
    """The solver's warnings become one fact, which the report states."""
    stopped = scikit_learn("exceptions").ConvergenceWarning
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.set_params(fit_intercept=False).fit(samples, labels)
    return Fit(model.coef_[0], not any(issubclass(warning.category, stopped) for warning in caught or ()))
