"""Helpers and evaluators over terms. They build no proof, and none is trusted."""
