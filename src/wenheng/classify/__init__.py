"""Short-text classification: a tuned linear model, and the weight-sum method."""

from wenheng.classify.base import BaseClassifier
from wenheng.classify.linear.classifier import Classifier
from wenheng.classify.results import DecidingWord, Decisions, Prediction
from wenheng.classify.semi_supervised import MIN_UNLABELLED
from wenheng.classify.weight_sum.classifier import WeightSumClassifier

load_classifier = BaseClassifier.load

__all__ = [
    "MIN_UNLABELLED",
    "BaseClassifier",
    "Classifier",
    "DecidingWord",
    "Decisions",
    "Prediction",
    "WeightSumClassifier",
    "load_classifier",
]
