"""Formulas in LaTeX, read into the parse trees that plain text gives."""
