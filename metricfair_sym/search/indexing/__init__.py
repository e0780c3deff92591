"""A claim that is written out in like terms, as a case of one about sums of any length."""
