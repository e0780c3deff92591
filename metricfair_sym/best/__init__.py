"""The least or greatest value of one name for which a claim holds."""
