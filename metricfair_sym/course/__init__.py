"""Marking students' answers against a problem sheet."""
