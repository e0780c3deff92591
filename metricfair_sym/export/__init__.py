"""Certificates for other checkers: Coq, and SMT solvers."""
