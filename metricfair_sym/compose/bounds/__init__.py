"""Finding and proving an upper bound on the distance of a composition."""
