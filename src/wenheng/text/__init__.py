"""Texts to term ids: folding, the lexicon, segmentation and stop words."""
