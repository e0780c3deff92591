"""A composition as the user gives it, and what is found of it."""
