"""Finding the topics of unlabelled texts."""
