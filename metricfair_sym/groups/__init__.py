"""Group fairness on a table of people."""
