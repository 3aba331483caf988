"""Short-text classification: a tuned linear model, and the weight-sum method."""

from wenheng.classify.base import BaseClassifier
from wenheng.classify.heap import MIN_HEAP
from wenheng.classify.linear import Classifier
from wenheng.classify.results import Decisions, Evidence, Prediction
from wenheng.classify.weight_sum import WeightSumClassifier

load_classifier = BaseClassifier.load

__all__ = [
    "MIN_HEAP",
    "BaseClassifier",
    "Classifier",
    "Decisions",
    "Evidence",
    "Prediction",
    "WeightSumClassifier",
    "load_classifier",
]
