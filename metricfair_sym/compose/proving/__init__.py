"""Stating a composition, and building its proof from the lemmas of the library."""
