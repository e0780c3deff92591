"""Witnesses that attain a bound, and so show that it is tight."""
