"""Connectives, quantifiers, lemmas and folds, taken apart until only comparisons are left."""
