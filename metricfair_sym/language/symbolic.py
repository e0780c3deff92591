"""Where `best` and `compose` get their SymPy values."""

from .to_sympy import to_sympy as to_sympy
