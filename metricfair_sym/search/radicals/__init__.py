"""Claims with roots, which are traded for rational bounds with fitted weights."""
