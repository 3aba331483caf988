"""The default method: an SVM blended with naive Bayes, and calibrated."""
