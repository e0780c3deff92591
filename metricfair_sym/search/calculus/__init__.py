"""Inequalities in exp, log and roots, by derivatives and intervals. `methods` is the way in."""
