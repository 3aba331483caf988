"""Labels, the review queue, the model in use, and its retraining."""
