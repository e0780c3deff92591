"""The methods for polynomial comparisons that products of the facts do not refute."""
