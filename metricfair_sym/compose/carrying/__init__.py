"""Carrying rational polygons up a formula, through each part that shares no name with the rest."""
