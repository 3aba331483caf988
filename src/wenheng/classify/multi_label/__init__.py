"""Any number of labels for a text: an SVM for each label, calibrated, with its own threshold."""
