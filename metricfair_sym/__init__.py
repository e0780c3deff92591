"""Checks proofs about fair classifiers."""
