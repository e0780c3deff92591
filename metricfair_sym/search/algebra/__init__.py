"""Refuting polynomial comparisons. `nonlinear` tries the methods, from the cheapest."""
