"""Claims about sums of any length: a bound on each term, added up."""
